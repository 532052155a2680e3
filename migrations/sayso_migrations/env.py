"""Alembic's entry point. `sayso migrate` hands it a connection whose search path is the service's schema."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
