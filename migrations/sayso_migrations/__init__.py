"""One Alembic history for each service, in the folder of its name. A released revision is never edited."""
