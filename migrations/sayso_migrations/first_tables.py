"""The tables that every service began with. Released revisions call this, so it never changes either."""

from alembic import op


def run(script: str) -> None:
    """The driver takes one statement at a time."""
    for statement in script.split(";\n"):
        if statement.strip():
            op.get_bind().exec_driver_sql(statement)


def create_outbox_and_parked() -> None:
    run("""
        CREATE TABLE outbox (
            id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            topics text[] NOT NULL,
            keys bytea[] NOT NULL,
            payloads bytea[] NOT NULL,
            headers text NOT NULL,
            created_at timestamptz NOT NULL DEFAULT now(),
            tried_at timestamptz NOT NULL DEFAULT now()
        ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
        ALTER TABLE outbox ALTER payloads SET STORAGE EXTERNAL, ALTER headers SET STORAGE EXTERNAL;
        CREATE TABLE parked (
            digest bytea PRIMARY KEY,
            topic text NOT NULL,
            key bytea NOT NULL,
            payload bytea NOT NULL,
            headers text NOT NULL,
            cause text NOT NULL,
            attempts int NOT NULL DEFAULT 0,
            parked_at timestamptz NOT NULL DEFAULT now(),
            retry_at timestamptz NOT NULL DEFAULT now()
        );
    """)
