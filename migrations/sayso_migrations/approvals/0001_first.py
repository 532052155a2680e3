"""The approvals service's first schema. Contents are `json`, which keeps their text as it was approved."""

from alembic import op

from sayso_migrations.first_tables import create_outbox_and_parked, run

revision = "0001"
down_revision = None

_EVERY_WAIT = """
    id uuid PRIMARY KEY,
    root_run_id uuid NOT NULL,
    run_id uuid NOT NULL,
    execution_step_id uuid NOT NULL,
    user_id uuid NOT NULL,
    resolved_by_user_id uuid,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    resolved_at timestamptz,
    timeout_seconds double precision,
    revision int NOT NULL,
    workspace text NOT NULL,
    user_name text NOT NULL,
    agent text,
    status text NOT NULL,
    digest text NOT NULL,
    readers text[] NOT NULL,
    deciders text[] NOT NULL,
    self_deciders text[] NOT NULL,
    approvers json NOT NULL,
    votes json NOT NULL,
    note text,
    task text,
    traceparent text,
    context json
"""

# Every wait is under exactly one of `admins` and `others`, by whether admins may decide it.
_KEEP_LISTINGS = """
    CREATE FUNCTION keep_listings() RETURNS trigger LANGUAGE plpgsql
    SET search_path FROM CURRENT AS $$
    DECLARE
        each_tag text;
        fixed text[] := ARRAY[CASE WHEN 'admins' = ANY(NEW.deciders) THEN 'admins' ELSE 'others' END,
                              'user:' || NEW.user_name, 'agent:' || coalesce(NEW.agent, '')];
    BEGIN
        IF TG_ARGV[0] = 'approval' THEN
            fixed := fixed || ('action:' || NEW.capability_name);
        END IF;
        IF TG_OP = 'UPDATE' THEN
            FOREACH each_tag IN ARRAY OLD.readers || fixed LOOP
                DELETE FROM listings WHERE workspace = OLD.workspace AND tag = each_tag
                    AND family = TG_ARGV[0] AND status = OLD.status AND id = OLD.id;
            END LOOP;
        END IF;
        INSERT INTO listings (id, workspace, tag, family, status)
        SELECT DISTINCT NEW.id, NEW.workspace, tag, TG_ARGV[0], NEW.status FROM unnest(NEW.readers || fixed) AS tag;
        RETURN NULL;
    END $$
"""


def upgrade() -> None:
    create_outbox_and_parked()
    run(f"""
        CREATE TABLE agent_plans (
            {_EVERY_WAIT},
            title text NOT NULL,
            rationale text,
            skills json NOT NULL,
            steps json NOT NULL,
            capabilities json NOT NULL,
            amendment json
        );
        CREATE TABLE agent_plan_revisions (
            plan_id uuid NOT NULL,
            revision int NOT NULL,
            steps json NOT NULL,
            votes json NOT NULL,
            note text,
            superseded_by_user_id uuid NOT NULL,
            superseded_at timestamptz NOT NULL,
            PRIMARY KEY (plan_id, revision)
        );
        COMMENT ON TABLE agent_plan_revisions IS 'What amendments replaced. agent_plans has the latest revision.';
        CREATE TABLE agent_plan_progress (
            plan_id uuid PRIMARY KEY,
            seq bigint NOT NULL,
            outcomes json NOT NULL
        ) WITH (fillfactor = 80);
        CREATE TABLE agent_plan_drift (
            plan_id uuid NOT NULL,
            step_id text NOT NULL,
            at timestamptz NOT NULL,
            drift json NOT NULL,
            PRIMARY KEY (plan_id, step_id)
        );
        CREATE TABLE approval_requests (
            {_EVERY_WAIT},
            kind text NOT NULL,
            tool_call_id text,
            message_id text,
            capability_name text NOT NULL,
            capability_id text NOT NULL,
            description text NOT NULL,
            input json,
            input_preview text,
            input_digest text NOT NULL,
            risk_level text NOT NULL,
            resolution text GENERATED ALWAYS AS (nullif(status, 'pending')) STORED
        );
        CREATE TABLE root_runs (
            id uuid PRIMARY KEY,
            erased boolean NOT NULL,
            readers text[] NOT NULL,
            withdrawn_early json NOT NULL
        );
        CREATE TABLE listings (
            id uuid NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            tag text COLLATE "C" NOT NULL,
            family text COLLATE "C" NOT NULL,
            status text COLLATE "C" NOT NULL,
            PRIMARY KEY (workspace, tag, family, status, id)
        ) WITH (autovacuum_vacuum_scale_factor = 0.02);
        COMMENT ON TABLE listings IS 'Plans and approvals by reader, agent and action. Triggers keep it.';
        CREATE TABLE notification_deliveries (
            id uuid PRIMARY KEY,
            receiver_id uuid NOT NULL,
            root_run_id uuid NOT NULL,
            created_at timestamptz NOT NULL DEFAULT now(),
            due_at timestamptz NOT NULL DEFAULT now(),
            attempts int NOT NULL DEFAULT 0,
            workspace text NOT NULL,
            notice text NOT NULL
        );
        CREATE INDEX ON notification_deliveries (receiver_id, due_at);
        CREATE INDEX ON notification_deliveries (root_run_id);
    """)
    op.execute(_KEEP_LISTINGS)
    for table, family in (("agent_plans", "plan"), ("approval_requests", "approval")):
        run(f"""
            CREATE INDEX ON {table} (root_run_id);
            CREATE INDEX ON {table} (expires_at) WHERE status = 'pending' AND expires_at IS NOT NULL;
            CREATE TRIGGER listed AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION keep_listings('{family}');
            CREATE TRIGGER relisted AFTER UPDATE ON {table} FOR EACH ROW
                WHEN (OLD.status <> NEW.status OR OLD.readers <> NEW.readers)
                EXECUTE FUNCTION keep_listings('{family}');
        """)
