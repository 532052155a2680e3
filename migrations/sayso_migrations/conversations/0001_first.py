"""The conversations service's first schema."""

from sayso_migrations.first_tables import create_outbox_and_parked, run

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_outbox_and_parked()
    run("""
        CREATE TABLE conversations (
            key uuid PRIMARY KEY,
            workspace text NOT NULL,
            user_id uuid NOT NULL,
            id text NOT NULL,
            latest uuid
        );
        CREATE INDEX conversations_by_user ON conversations (user_id, latest) WHERE latest IS NOT NULL;
        CREATE TABLE messages (
            conversation uuid NOT NULL,
            position uuid NOT NULL,
            id text NOT NULL,
            run_id uuid NOT NULL,
            role text NOT NULL,
            agent text NOT NULL,
            status text,
            title text,
            content text NOT NULL,
            created_at timestamptz NOT NULL,
            PRIMARY KEY (run_id, role)
        );
        CREATE INDEX messages_in_order ON messages (conversation, position);
        CREATE TABLE erased_runs (run_id uuid PRIMARY KEY);
        CREATE TABLE conversation_skills (
            conversation uuid NOT NULL,
            skill_id uuid NOT NULL,
            skill_name text NOT NULL,
            activated_by_run_id uuid NOT NULL,
            activated_at timestamptz NOT NULL,
            ended_at timestamptz,
            settled_at timestamptz NOT NULL,
            PRIMARY KEY (conversation, skill_id)
        );
        CREATE TABLE routines (
            id uuid PRIMARY KEY,
            workspace text NOT NULL,
            user_id uuid NOT NULL,
            name text NOT NULL,
            cron text NOT NULL,
            timezone text NOT NULL,
            agent text NOT NULL,
            input text NOT NULL,
            requested_skills text[] NOT NULL,
            plan_mode boolean NOT NULL,
            next_due_at timestamptz,
            last_due_at timestamptz,
            created_at timestamptz NOT NULL DEFAULT now()
        );
        CREATE INDEX routines_by_user ON routines (user_id, id);
        CREATE INDEX routines_by_due_time ON routines (next_due_at);
    """)
