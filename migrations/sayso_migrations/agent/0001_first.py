"""The agent service's first schema."""

from sayso_migrations.first_tables import create_outbox_and_parked, run

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_outbox_and_parked()
    run("""
        CREATE TABLE runs (
            id uuid PRIMARY KEY,
            root_id uuid NOT NULL,
            parent_id uuid,
            workspace text NOT NULL,
            user_id uuid NOT NULL,
            agent text,
            conversation_id text,
            status text NOT NULL DEFAULT 'queued',
            version int NOT NULL DEFAULT 0,
            finished_at timestamptz,
            readers text[],
            request text NOT NULL,
            progress text NOT NULL DEFAULT '{}',
            skills_kept text
        ) WITH (fillfactor = 80);
        CREATE INDEX runs_of_workspace ON runs (workspace, id) WHERE parent_id IS NULL;
        CREATE INDEX runs_of_user ON runs (user_id, id) WHERE parent_id IS NULL;
        CREATE INDEX runs_of_conversation ON runs (user_id, conversation_id, id) WHERE conversation_id IS NOT NULL;
        CREATE INDEX runs_of_reader ON runs USING gin (readers) WHERE readers IS NOT NULL;
        CREATE INDEX runs_of_root ON runs (root_id) WHERE parent_id IS NOT NULL;
        CREATE INDEX runs_of_parent ON runs (parent_id, id) WHERE parent_id IS NOT NULL;

        CREATE TABLE requests (key bytea PRIMARY KEY, run_id uuid NOT NULL, digest bytea);

        CREATE TABLE schedule (
            root_id uuid PRIMARY KEY,
            workspace text NOT NULL,
            user_id uuid NOT NULL,
            token uuid,
            due_at timestamptz,
            seq int NOT NULL DEFAULT 0,
            mail text[] NOT NULL DEFAULT '{}'
        ) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000);
        CREATE INDEX schedule_due ON schedule (workspace, due_at) WHERE due_at IS NOT NULL;

        CREATE TABLE journal (root_id uuid, seq int, records text NOT NULL, PRIMARY KEY (root_id, seq))
            WITH (toast_tuple_target = 8160);

        CREATE VIEW agent_execution_steps AS
        SELECT root_id AS execution_id,
               CAST(record ->> 'step' AS uuid) AS id,
               CAST(max(record ->> 'run') FILTER (WHERE kind = 'began') AS uuid) AS run_id,
               max(record ->> 'type') AS type,
               max(record ->> 'name') AS name,
               coalesce(max(record ->> 'status'),
                        CASE WHEN bool_or(kind = 'replied') THEN 'succeeded' ELSE 'open' END) AS status,
               max(record ->> 'reason') AS reason,
               max(record ->> 'plan_step') AS plan_step_id,
               CAST((array_agg(record ->> 'id' ORDER BY seq DESC) FILTER (WHERE kind = 'wait'))[1] AS uuid) AS wait_id,
               count(*) FILTER (WHERE kind = 'intent') AS attempts,
               (array_agg(record -> 'input') FILTER (WHERE kind = 'began'))[1] AS input,
               (array_agg(record -> 'output') FILTER (WHERE kind = 'ended'))[1] AS output,
               to_timestamp(min(CAST(record ->> 'at' AS float8))) AS started_at,
               to_timestamp(max(CAST(record ->> 'at' AS float8)) FILTER (WHERE kind IN ('ended', 'replied')))
                   AS finished_at
        FROM journal, json_array_elements(CAST(records AS json)) AS record, LATERAL (SELECT record ->> 'kind' AS kind) k
        WHERE record ->> 'step' IS NOT NULL
        GROUP BY root_id, record ->> 'step';

        CREATE TABLE contents (
            digest text, part int, parts int NOT NULL, data bytea NOT NULL, PRIMARY KEY (digest, part)
        );

        CREATE TABLE search_documents (
            scope_id uuid,
            id text,
            title text NOT NULL,
            text text NOT NULL,
            skill_ids uuid[] NOT NULL,
            words tsvector GENERATED ALWAYS AS (
                setweight(to_tsvector('english', title), 'A') || to_tsvector('english', text)) STORED,
            PRIMARY KEY (scope_id, id)
        );
        CREATE INDEX search_documents_words ON search_documents USING gin (words);
    """)
