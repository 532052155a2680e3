"""The catalog service's first schema."""

from sayso_migrations.first_tables import create_outbox_and_parked, run

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_outbox_and_parked()
    run("""
        CREATE TABLE workspaces (
            name text PRIMARY KEY,
            version bigint NOT NULL DEFAULT 0,
            floor bigint NOT NULL DEFAULT 1,
            digest text NOT NULL DEFAULT '0',
            keyring text NOT NULL,
            created_at timestamptz NOT NULL DEFAULT now()
        );
        CREATE TABLE items (
            workspace text NOT NULL REFERENCES workspaces,
            list text NOT NULL,
            name text NOT NULL,
            version bigint NOT NULL,
            item text,
            PRIMARY KEY (workspace, list, name)
        );
        CREATE INDEX items_by_version ON items (workspace, version);
        CREATE TABLE skill_versions (
            skill_id uuid NOT NULL,
            version int NOT NULL,
            record text NOT NULL,
            created_by text NOT NULL,
            created_at timestamptz NOT NULL DEFAULT now(),
            PRIMARY KEY (skill_id, version)
        );
        CREATE TABLE skill_contents (
            skill_id uuid NOT NULL,
            digest text NOT NULL,
            content bytea NOT NULL,
            PRIMARY KEY (skill_id, digest)
        );
        CREATE TABLE owed_contents (
            workspace text NOT NULL,
            skill_id uuid NOT NULL,
            digest text NOT NULL,
            PRIMARY KEY (skill_id, digest),
            FOREIGN KEY (skill_id, digest) REFERENCES skill_contents ON DELETE CASCADE
        );
        CREATE TABLE keyrings (
            fingerprint text PRIMARY KEY,
            seen_at timestamptz NOT NULL DEFAULT now()
        );
    """)
