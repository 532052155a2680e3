"""The audit service's first schema."""

from sayso_migrations.first_tables import create_outbox_and_parked, run

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_outbox_and_parked()
    # `json`, unlike `jsonb`, keeps the text exactly. No foreign keys: each would cost a look-up for every event.
    run("""
        CREATE TABLE chains (
            id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            workspace text NOT NULL UNIQUE,
            sequence bigint NOT NULL DEFAULT 0,
            hash bytea NOT NULL DEFAULT ''
        ) WITH (fillfactor = 50);
        CREATE TABLE events (
            chain bigint NOT NULL,
            sequence bigint NOT NULL,
            time timestamptz NOT NULL,
            id uuid NOT NULL UNIQUE,
            run_id uuid,
            type text COLLATE "C" NOT NULL,
            actor text COLLATE "C" NOT NULL,
            hash bytea NOT NULL,
            value json NOT NULL,
            PRIMARY KEY (chain, sequence)
        );
        CREATE INDEX events_by_run ON events (run_id) WHERE run_id IS NOT NULL;
        CREATE INDEX events_by_type ON events (chain, type, sequence);
        CREATE INDEX events_by_actor ON events (chain, actor, sequence);
        CREATE TABLE minutes (
            chain bigint NOT NULL,
            minute timestamptz NOT NULL,
            first_sequence bigint NOT NULL,
            last_sequence bigint NOT NULL,
            PRIMARY KEY (chain, minute)
        ) WITH (fillfactor = 80);
        CREATE TABLE tallies (
            chain bigint NOT NULL,
            hour timestamptz NOT NULL,
            what text COLLATE "C" NOT NULL,
            wait_ms bigint NOT NULL,
            times bigint NOT NULL,
            PRIMARY KEY (chain, hour, what, wait_ms)
        ) WITH (fillfactor = 80);
    """)
