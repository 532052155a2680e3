"""The audit service's first schema."""

from sayso_migrations.first_tables import create_outbox_and_parked

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_outbox_and_parked()
