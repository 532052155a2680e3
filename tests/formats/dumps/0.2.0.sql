-- Written by `python -m tests.formats.dump`.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA agent;
CREATE SCHEMA approvals;
CREATE SCHEMA audit;
CREATE SCHEMA catalog;
CREATE SCHEMA conversations;
CREATE FUNCTION agent.forget_folded_words() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN NEW.folded_words := NULL; RETURN NEW; END$$;
CREATE FUNCTION approvals.finish_erasing() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
    BEGIN
        NEW.sealed_input := NULL;
        NEW.original_input := NULL;
        NEW.amended_input := NULL;
        NEW.reasons := '[]';
        NEW.bound_keys := '[]';
        RETURN NEW;
    END $$;
CREATE FUNCTION approvals.keep_listings() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'approvals'
    AS $$
    DECLARE
        each_tag text;
        fixed text[] := ARRAY['user:' || NEW.user_name, 'agent:' || coalesce(NEW.agent, '')];
    BEGIN
        IF TG_ARGV[0] = 'approval' THEN
            fixed := fixed || ('action:' || NEW.capability_name);
        END IF;
        IF TG_OP = 'UPDATE' THEN
            FOREACH each_tag IN ARRAY
                OLD.readers || fixed || CASE WHEN 'admins' = ANY(OLD.deciders) THEN 'admins' ELSE 'others' END
            LOOP
                DELETE FROM listings WHERE workspace = OLD.workspace AND tag = each_tag
                    AND family = TG_ARGV[0] AND status = OLD.status AND id = OLD.id;
            END LOOP;
        END IF;
        INSERT INTO listings (id, workspace, tag, family, status)
        SELECT DISTINCT NEW.id, NEW.workspace, tag, TG_ARGV[0], NEW.status FROM unnest(
            NEW.readers || fixed || CASE WHEN 'admins' = ANY(NEW.deciders) THEN 'admins' ELSE 'others' END
        ) AS tag;
        RETURN NULL;
    END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE agent.journal (
    root_id uuid NOT NULL,
    seq integer NOT NULL,
    records text NOT NULL
)
WITH (toast_tuple_target='8160');
CREATE VIEW agent.agent_execution_steps AS
 SELECT journal.root_id AS execution_id,
    ((record.value ->> 'step'::text))::uuid AS id,
    (max((record.value ->> 'run'::text)) FILTER (WHERE (k.kind = 'began'::text)))::uuid AS run_id,
    max((record.value ->> 'type'::text)) AS type,
    max((record.value ->> 'name'::text)) AS name,
    COALESCE(max((record.value ->> 'status'::text)),
        CASE
            WHEN bool_or((k.kind = 'replied'::text)) THEN 'succeeded'::text
            ELSE 'open'::text
        END) AS status,
    max((record.value ->> 'reason'::text)) AS reason,
    max((record.value ->> 'plan_step'::text)) AS plan_step_id,
    ((array_agg((record.value ->> 'id'::text) ORDER BY journal.seq DESC) FILTER (WHERE (k.kind = 'wait'::text)))[1])::uuid AS wait_id,
    count(*) FILTER (WHERE (k.kind = 'intent'::text)) AS attempts,
    (array_agg((record.value -> 'input'::text)) FILTER (WHERE (k.kind = 'began'::text)))[1] AS input,
    (array_agg((record.value -> 'output'::text)) FILTER (WHERE (k.kind = 'ended'::text)))[1] AS output,
    to_timestamp(min(((record.value ->> 'at'::text))::double precision)) AS started_at,
    to_timestamp(max(((record.value ->> 'at'::text))::double precision) FILTER (WHERE (k.kind = ANY (ARRAY['ended'::text, 'replied'::text])))) AS finished_at
   FROM agent.journal,
    LATERAL json_array_elements((journal.records)::json) record(value),
    LATERAL ( SELECT (record.value ->> 'kind'::text) AS kind) k
  WHERE ((record.value ->> 'step'::text) IS NOT NULL)
  GROUP BY journal.root_id, (record.value ->> 'step'::text);
CREATE TABLE agent.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE agent.budget_accounts (
    id uuid NOT NULL,
    budget_id uuid NOT NULL,
    per text NOT NULL,
    used numeric NOT NULL,
    calls bigint NOT NULL,
    hides_amounts boolean NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE agent.budget_charges (
    id uuid NOT NULL,
    budget_id uuid NOT NULL,
    account_id uuid NOT NULL,
    amount numeric NOT NULL,
    at timestamp with time zone DEFAULT statement_timestamp() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='2000');
CREATE TABLE agent.budget_reservations (
    id uuid NOT NULL,
    budget_id uuid NOT NULL,
    root_id uuid,
    token uuid
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
CREATE TABLE agent.budgets (
    id uuid NOT NULL,
    workspace text NOT NULL,
    catalog_version bigint NOT NULL,
    sealed_key text NOT NULL,
    keyring text NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE agent.connection_waits (
    workspace text NOT NULL,
    credential text NOT NULL,
    owner text NOT NULL,
    attempt_id uuid NOT NULL,
    step_id uuid NOT NULL,
    root_id uuid NOT NULL
);
CREATE TABLE agent.connections (
    workspace text NOT NULL,
    credential text NOT NULL,
    owner text NOT NULL,
    catalog_version bigint NOT NULL,
    tokens text,
    connected_at timestamp with time zone,
    renewing_until timestamp with time zone
);
CREATE TABLE agent.contents (
    digest text NOT NULL,
    part integer NOT NULL,
    parts integer NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE agent.outbox (
    id bigint NOT NULL,
    topics text[] NOT NULL,
    keys bytea[] NOT NULL,
    payloads bytea[] NOT NULL,
    headers text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    tried_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE ONLY agent.outbox ALTER COLUMN payloads SET STORAGE EXTERNAL;
ALTER TABLE ONLY agent.outbox ALTER COLUMN headers SET STORAGE EXTERNAL;
ALTER TABLE agent.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME agent.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE agent.parked (
    digest bytea NOT NULL,
    topic text NOT NULL,
    key bytea NOT NULL,
    payload bytea NOT NULL,
    headers text NOT NULL,
    cause text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE agent.paused_runs (
    workspace text NOT NULL,
    agent text NOT NULL,
    root_id uuid NOT NULL
);
CREATE TABLE agent.requests (
    key bytea NOT NULL,
    run_id uuid NOT NULL,
    digest bytea
);
CREATE TABLE agent.restores (
    at timestamp with time zone NOT NULL
);
CREATE TABLE agent.run_events (
    run_id uuid NOT NULL,
    entry integer NOT NULL,
    place integer NOT NULL,
    step_id uuid,
    step_seq integer,
    step_type text,
    ends_entry boolean NOT NULL,
    ends_run boolean NOT NULL,
    body text
);
CREATE TABLE agent.run_events_heads (
    root_id uuid NOT NULL,
    entry integer NOT NULL
);
CREATE TABLE agent.runs (
    id uuid NOT NULL,
    root_id uuid NOT NULL,
    parent_id uuid,
    workspace text NOT NULL,
    user_id uuid NOT NULL,
    agent text,
    conversation_id text,
    status text DEFAULT 'queued'::text NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    finished_at timestamp with time zone,
    readers text[],
    request text NOT NULL,
    progress text DEFAULT '{}'::text NOT NULL,
    skills_kept text,
    counted boolean DEFAULT false NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE agent.schedule (
    root_id uuid NOT NULL,
    workspace text NOT NULL,
    user_id uuid NOT NULL,
    token uuid,
    due_at timestamp with time zone,
    seq integer DEFAULT 0 NOT NULL,
    mail text[] DEFAULT '{}'::text[] NOT NULL
)
WITH (fillfactor='70', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='2000');
CREATE TABLE agent.search_documents (
    scope_id uuid NOT NULL,
    id text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    skill_ids uuid[] NOT NULL,
    words tsvector GENERATED ALWAYS AS ((setweight(to_tsvector('english'::regconfig, title), 'A'::"char") || to_tsvector('english'::regconfig, text))) STORED,
    folded_words tsvector
);
CREATE TABLE agent.session_calls (
    id uuid NOT NULL,
    run_id uuid NOT NULL,
    session_id bytea NOT NULL,
    owner bytea NOT NULL,
    call_id text,
    fingerprint text NOT NULL,
    was_taken boolean NOT NULL,
    settled boolean NOT NULL,
    unsent boolean NOT NULL,
    sending_at timestamp with time zone,
    body text NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE agent.session_receipts (
    request_id uuid NOT NULL,
    run_id uuid NOT NULL,
    body text NOT NULL
);
CREATE TABLE agent.sessions (
    id bytea NOT NULL,
    run_id uuid NOT NULL,
    checkpoint_seq integer DEFAULT 0 NOT NULL,
    checkpoint_entries integer[] DEFAULT '{}'::integer[] NOT NULL,
    checkpoint text
)
WITH (fillfactor='70');
CREATE TABLE agent.sign_ins (
    state_hash text NOT NULL,
    user_id uuid NOT NULL,
    details text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE agent.undoing_runs (
    run_id uuid NOT NULL,
    number integer NOT NULL,
    undoing_id uuid NOT NULL
);
CREATE TABLE agent.usage (
    ended_at timestamp with time zone NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    credits double precision NOT NULL,
    cost double precision,
    day date NOT NULL,
    runs smallint NOT NULL,
    root_runs smallint NOT NULL,
    workspace text NOT NULL,
    requester text NOT NULL,
    agent text,
    model text
);
CREATE TABLE approvals.agent_plan_drift (
    plan_id uuid NOT NULL,
    step_id text NOT NULL,
    at timestamp with time zone NOT NULL,
    drift json NOT NULL
);
CREATE TABLE approvals.agent_plan_progress (
    plan_id uuid NOT NULL,
    seq bigint NOT NULL,
    outcomes json NOT NULL,
    counts json
)
WITH (fillfactor='80');
CREATE TABLE approvals.agent_plan_revisions (
    plan_id uuid NOT NULL,
    revision integer NOT NULL,
    steps json NOT NULL,
    votes json NOT NULL,
    note text,
    superseded_by_user_id uuid NOT NULL,
    superseded_at timestamp with time zone NOT NULL
);
COMMENT ON TABLE approvals.agent_plan_revisions IS 'What amendments replaced. agent_plans has the latest revision.';
CREATE TABLE approvals.agent_plan_values (
    plan_id uuid NOT NULL,
    step_id text NOT NULL,
    body json NOT NULL
);
CREATE TABLE approvals.agent_plans (
    id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    run_id uuid NOT NULL,
    execution_step_id uuid NOT NULL,
    user_id uuid NOT NULL,
    resolved_by_user_id uuid,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    resolved_at timestamp with time zone,
    timeout_seconds double precision,
    revision integer NOT NULL,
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
    context json,
    title text NOT NULL,
    rationale text,
    skills json NOT NULL,
    steps json NOT NULL,
    capabilities json NOT NULL,
    amendment json,
    escalates_at timestamp with time zone,
    agent_note text,
    on_failure text DEFAULT 'model'::text NOT NULL,
    allow_open_inputs boolean DEFAULT true NOT NULL,
    parent_agents text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE approvals.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE approvals.approval_requests (
    id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    run_id uuid NOT NULL,
    execution_step_id uuid NOT NULL,
    user_id uuid NOT NULL,
    resolved_by_user_id uuid,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    resolved_at timestamp with time zone,
    timeout_seconds double precision,
    revision integer NOT NULL,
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
    context json,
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
    resolution text GENERATED ALWAYS AS (NULLIF(status, 'pending'::text)) STORED,
    reasons json DEFAULT '[]'::json NOT NULL,
    amendment json,
    target text,
    amendable boolean DEFAULT false NOT NULL,
    bound_keys json DEFAULT '[]'::json NOT NULL,
    sealed_input text,
    original_input json,
    amended_input text,
    max_standing_seconds double precision,
    previous_id uuid,
    reopened_by text,
    escalates_at timestamp with time zone,
    agent_note text,
    parent_agents text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE approvals.listings (
    id uuid NOT NULL,
    workspace text NOT NULL COLLATE pg_catalog."C",
    tag text NOT NULL COLLATE pg_catalog."C",
    family text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.02');
COMMENT ON TABLE approvals.listings IS 'Plans and approvals by reader, agent and action. Triggers keep it.';
CREATE TABLE approvals.notification_deliveries (
    id uuid NOT NULL,
    receiver_id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    workspace text NOT NULL,
    notice text NOT NULL
);
CREATE TABLE approvals.notification_messages (
    id uuid NOT NULL,
    receiver_id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    recipient_id uuid,
    due_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    first_tried_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    outdated boolean DEFAULT false NOT NULL,
    workspace text NOT NULL,
    format text NOT NULL,
    family text NOT NULL,
    occasion text NOT NULL,
    group_key text NOT NULL,
    wait_ids text[] NOT NULL,
    sent json
);
CREATE TABLE approvals.notification_receivers (
    receiver_id uuid NOT NULL,
    paused_until timestamp with time zone,
    gone_url text,
    last_sent_at timestamp with time zone,
    last_failed_at timestamp with time zone,
    last_failure text
);
CREATE TABLE approvals.outbox (
    id bigint NOT NULL,
    topics text[] NOT NULL,
    keys bytea[] NOT NULL,
    payloads bytea[] NOT NULL,
    headers text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    tried_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE ONLY approvals.outbox ALTER COLUMN payloads SET STORAGE EXTERNAL;
ALTER TABLE ONLY approvals.outbox ALTER COLUMN headers SET STORAGE EXTERNAL;
ALTER TABLE approvals.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME approvals.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE approvals.parked (
    digest bytea NOT NULL,
    topic text NOT NULL,
    key bytea NOT NULL,
    payload bytea NOT NULL,
    headers text NOT NULL,
    cause text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE approvals.root_runs (
    id uuid NOT NULL,
    erased boolean NOT NULL,
    readers text[] NOT NULL,
    withdrawn_early json NOT NULL
);
CREATE TABLE approvals.standing_approvals (
    id uuid NOT NULL,
    root_run_id uuid NOT NULL,
    user_id uuid NOT NULL,
    requester_id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    seconds double precision NOT NULL,
    max_calls integer,
    calls integer NOT NULL,
    workspace text NOT NULL,
    user_name text NOT NULL,
    requester text NOT NULL,
    agent text,
    action text NOT NULL,
    action_id text NOT NULL,
    target text,
    condition text,
    ended_by text
);
CREATE TABLE audit.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE audit.chains (
    id bigint NOT NULL,
    workspace text NOT NULL,
    sequence bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT '\x'::bytea NOT NULL,
    checkpoint_sequence bigint DEFAULT 0 NOT NULL,
    checkpoint_hash text DEFAULT ''::text NOT NULL,
    checkpoint_time timestamp with time zone,
    checkpoint_signature text DEFAULT ''::text NOT NULL
)
WITH (fillfactor='50');
ALTER TABLE audit.chains ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME audit.chains_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE audit.events (
    chain bigint NOT NULL,
    sequence bigint NOT NULL,
    "time" timestamp with time zone NOT NULL,
    id uuid NOT NULL,
    run_id uuid,
    type text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL,
    value json NOT NULL
);
CREATE TABLE audit.minutes (
    chain bigint NOT NULL,
    minute timestamp with time zone NOT NULL,
    first_sequence bigint NOT NULL,
    last_sequence bigint NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE audit.outbox (
    id bigint NOT NULL,
    topics text[] NOT NULL,
    keys bytea[] NOT NULL,
    payloads bytea[] NOT NULL,
    headers text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    tried_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE ONLY audit.outbox ALTER COLUMN payloads SET STORAGE EXTERNAL;
ALTER TABLE ONLY audit.outbox ALTER COLUMN headers SET STORAGE EXTERNAL;
ALTER TABLE audit.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME audit.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE audit.parked (
    digest bytea NOT NULL,
    topic text NOT NULL,
    key bytea NOT NULL,
    payload bytea NOT NULL,
    headers text NOT NULL,
    cause text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE audit.tallies (
    chain bigint NOT NULL,
    hour timestamp with time zone NOT NULL,
    what text NOT NULL COLLATE pg_catalog."C",
    wait_ms bigint NOT NULL,
    times bigint NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE catalog.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE catalog.history (
    workspace text NOT NULL,
    id bigint NOT NULL,
    version bigint NOT NULL,
    list text NOT NULL,
    name text NOT NULL,
    change text NOT NULL,
    fields text NOT NULL,
    actor text NOT NULL,
    via text,
    at timestamp with time zone DEFAULT statement_timestamp() NOT NULL
);
ALTER TABLE catalog.history ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME catalog.history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE catalog.item_sources (
    workspace text NOT NULL,
    list text NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    item_id text NOT NULL,
    file text
);
CREATE TABLE catalog.items (
    workspace text NOT NULL,
    list text NOT NULL,
    name text NOT NULL,
    version bigint NOT NULL,
    item text
);
CREATE TABLE catalog.keyrings (
    fingerprint text NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE catalog.outbox (
    id bigint NOT NULL,
    topics text[] NOT NULL,
    keys bytea[] NOT NULL,
    payloads bytea[] NOT NULL,
    headers text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    tried_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE ONLY catalog.outbox ALTER COLUMN payloads SET STORAGE EXTERNAL;
ALTER TABLE ONLY catalog.outbox ALTER COLUMN headers SET STORAGE EXTERNAL;
ALTER TABLE catalog.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME catalog.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE catalog.owed_contents (
    workspace text NOT NULL,
    skill_id uuid NOT NULL,
    digest text NOT NULL
);
CREATE TABLE catalog.parked (
    digest bytea NOT NULL,
    topic text NOT NULL,
    key bytea NOT NULL,
    payload bytea NOT NULL,
    headers text NOT NULL,
    cause text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE catalog.skill_contents (
    skill_id uuid NOT NULL,
    digest text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE catalog.skill_imports (
    skill_id uuid NOT NULL,
    given text NOT NULL
);
CREATE TABLE catalog.skill_versions (
    skill_id uuid NOT NULL,
    version integer NOT NULL,
    record text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE catalog.tool_lists (
    id uuid NOT NULL,
    part integer NOT NULL,
    parts integer NOT NULL,
    text text NOT NULL,
    received_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE catalog.workspaces (
    name text NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    floor bigint DEFAULT 1 NOT NULL,
    digest text DEFAULT '0'::text NOT NULL,
    keyring text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE conversations.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE conversations.conversation_skills (
    conversation uuid NOT NULL,
    skill_id uuid NOT NULL,
    skill_name text NOT NULL,
    activated_by_run_id uuid NOT NULL,
    activated_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    settled_at timestamp with time zone NOT NULL
);
CREATE TABLE conversations.conversations (
    key uuid NOT NULL,
    workspace text NOT NULL,
    user_id uuid NOT NULL,
    id text NOT NULL,
    latest uuid
);
CREATE TABLE conversations.erased_runs (
    run_id uuid NOT NULL
);
CREATE TABLE conversations.messages (
    conversation uuid NOT NULL,
    "position" uuid NOT NULL,
    id text NOT NULL,
    run_id uuid NOT NULL,
    role text NOT NULL,
    agent text NOT NULL,
    status text,
    title text,
    content text NOT NULL,
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE conversations.outbox (
    id bigint NOT NULL,
    topics text[] NOT NULL,
    keys bytea[] NOT NULL,
    payloads bytea[] NOT NULL,
    headers text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    tried_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
ALTER TABLE ONLY conversations.outbox ALTER COLUMN payloads SET STORAGE EXTERNAL;
ALTER TABLE ONLY conversations.outbox ALTER COLUMN headers SET STORAGE EXTERNAL;
ALTER TABLE conversations.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME conversations.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE conversations.parked (
    digest bytea NOT NULL,
    topic text NOT NULL,
    key bytea NOT NULL,
    payload bytea NOT NULL,
    headers text NOT NULL,
    cause text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE conversations.routines (
    id uuid NOT NULL,
    workspace text NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    cron text NOT NULL,
    timezone text NOT NULL,
    agent text NOT NULL,
    input text NOT NULL,
    requested_skills text[] NOT NULL,
    plan_mode boolean NOT NULL,
    next_due_at timestamp with time zone,
    last_due_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
COPY agent.alembic_version (version_num) FROM stdin;
0010
\.
COPY agent.budget_accounts (id, budget_id, per, used, calls, hides_amounts) FROM stdin;
4f594280-8339-e23d-c364-a8051af18d50	01a2c49e-15ed-740e-85c6-9f6dd16b28bd	"budget"	80	1	f
\.
COPY agent.budget_charges (id, budget_id, account_id, amount, at) FROM stdin;
01a2c49e-5b7d-5cac-7e22-7d3fd2e3fda3	01a2c49e-15ed-740e-85c6-9f6dd16b28bd	4f594280-8339-e23d-c364-a8051af18d50	80	3000-01-01 00:00:00+00
\.
COPY agent.budget_reservations (id, budget_id, root_id, token) FROM stdin;
\.
COPY agent.budgets (id, workspace, catalog_version, sealed_key, keyring) FROM stdin;
01a2c49e-15ed-740e-85c6-9f6dd16b28bd	acme/since-0-2	6	gAAAAABrNGHi58mjKUNBokp3g8TVtA1Wg8r8rZ86AZOiCKXwmiNMJicXcKv2b0T7Fszvpr4PTpGEsFddmTbXn6_FlobwjPkBSIe7MqIMHkcWrprN2SLfXmAV1zhMKW7V9fOsYev3fEYDPM5qkeevZ0ZC6oODtvH8zWH-s3qzjrEDoTHN3zr9RDk=	0a63cdd7f208b531
\.
COPY agent.connection_waits (workspace, credential, owner, attempt_id, step_id, root_id) FROM stdin;
acme/since-0-2	e32655db320ea19574d31b9a061762b2	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-63c7-7326-be1a-201ae1875ce2	01a2c49e-63c7-7326-be1a-20198396c255	01a2c49e-63c0-77ba-ab74-8fa5b9a8228f
\.
COPY agent.connections (workspace, credential, owner, catalog_version, tokens, connected_at, renewing_until) FROM stdin;
acme/since-0-2	e32655db320ea19574d31b9a061762b2	01a2c49e-1475-73d0-8289-7d45f9d205bb	7	\N	\N	\N
\.
COPY agent.contents (digest, part, parts, data) FROM stdin;
68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98	0	1	\\x42652065786163742e
\.
COPY agent.journal (root_id, seq, records) FROM stdin;
01a2c49e-164f-772a-97ad-5c77dfc88032	2	[{"kind":"restored"}]
01a2c49e-5895-759a-b730-619153757259	5	[{"kind":"waited","id":"01a2c49e-5961-72c5-9963-80471d9ace7b"},{"kind":"ended","step":"01a2c49e-5961-72c5-9963-8045d2966bdf","at":1798595041.7427447,"status":"denied","output":"A person denied this call, so it did not run. Do not repeat it.","lesson":"denied"},{"kind":"closed"},{"kind":"undoing","is_over":false},{"kind":"began","step":"01a2c49e-59d1-7051-a731-52bd0f3de120","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.7427447,"type":"Actions","parent":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","slot":3,"name":"take_back","input":{"to":"undoing","cents":500},"target":"cbd391a928649f77ad0988d1b719c035","undoes":"01a2c49e-594b-717a-94b7-53f291d1dd51"},{"kind":"wait","id":"01a2c49e-59d1-7051-a731-52bf4156b59b","on":"approval","step":"01a2c49e-59d1-7051-a731-52bd0f3de120","digest":"e35eeea1e992ca65edbad40733bac79175c31d78a26f1b1e4fb38c76307c82f3","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]
01a2c49e-5c99-72b9-9232-c5f7eef118e2	1	[{"kind":"run","run":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","at":1798595042.4620461,"status":"running"},{"kind":"began","step":"01a2c49e-5c9e-779a-96b5-5fddeda3bd8f","run":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","at":1798595042.4620461,"type":"Prompt","name":"escalated"},{"kind":"replied","step":"01a2c49e-5c9e-779a-96b5-5fddeda3bd8f","at":1798595042.463617,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"pay_escalating","arguments":"{\\"to\\":\\"escalated\\",\\"cents\\":7}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"escalated"},{"kind":"began","step":"01a2c49e-5ca2-72bb-ae5c-6b9207d92628","run":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","at":1798595042.463617,"type":"Actions","parent":"01a2c49e-5c9e-779a-96b5-5fddeda3bd8f","slot":0,"name":"pay_escalating","input":{"to":"escalated","cents":7},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0","on":"approval","step":"01a2c49e-5ca2-72bb-ae5c-6b9207d92628","digest":"77bdd11cda1ebd8bfe5d919ea90e499c7aab7d7d42f73d2df4691ae396d7964a","approvers":[{"users":["ana"],"roles":[],"admins":false,"excludeRequester":false,"quorum":1,"escalateAfterSeconds":1.0,"escalateTo":{"users":["cleo"],"roles":[],"admins":false,"excludeRequester":false,"quorum":1}}]},{"kind":"run","run":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","at":1798595042.463617,"status":"waiting"}]
01a2c49e-62fc-726c-8098-091a13a965ed	3	[{"kind":"ended","step":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","at":1798595044.1539202,"status":"succeeded","output":{"to":"standing","cents":8}},{"kind":"began","step":"01a2c49e-633a-72df-b73c-2bd8a2e849b1","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1539202,"type":"Prompt","name":"standing"},{"kind":"replied","step":"01a2c49e-633a-72df-b73c-2bd8a2e849b1","at":1798595044.1550012,"reply":{"parts":[{"kind":"call","id":"call_1_0","name":"ask_user","arguments":"{\\"question\\":\\"Again?\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"standing"},{"kind":"began","step":"01a2c49e-633b-771a-9aa7-b588921a131f","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1550012,"type":"Chat","parent":"01a2c49e-633a-72df-b73c-2bd8a2e849b1","slot":0,"name":"ask_user","input":{"question":"Again?"}},{"kind":"wait","id":"01a2c49e-633b-771a-9aa7-b589dcf84e05","on":"question","step":"01a2c49e-633b-771a-9aa7-b588921a131f"},{"kind":"run","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1550012,"status":"waiting"}]
01a2c49e-6acf-7334-8b16-c26f2a8ee608	2	[{"kind":"waited","id":"01a2c49e-6ada-71ca-b190-2a9c974f7972"},{"kind":"began","step":"01a2c49e-6b3d-73cd-a054-e7f819845459","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":1798595046.2052557,"type":"Prompt","name":"plan","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-6b1d-71d5-adf9-dc49a297722d	2	[{"kind":"waited","id":"01a2c49e-6b21-73a6-9fb1-7895d27d2283"},{"kind":"began","step":"01a2c49e-6b46-745a-8c8d-534038300577","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":1798595046.2146292,"type":"Prompt","name":"parent","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-164f-772a-97ad-5c77dfc88032	1	[{"kind":"run","run":"01a2c49e-164f-772a-97ad-5c77dfc88032","at":1798595024.4902391,"status":"running"},{"kind":"began","step":"01a2c49e-166a-753a-a497-7696a11b57e6","run":"01a2c49e-164f-772a-97ad-5c77dfc88032","at":1798595024.4902391,"type":"Prompt","name":"restored"},{"kind":"replied","step":"01a2c49e-166a-753a-a497-7696a11b57e6","at":1798595024.4979262,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"ask_user","arguments":"{\\"question\\":\\"Go on?\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"restored"},{"kind":"began","step":"01a2c49e-1672-74bf-81fc-7c233be9499e","run":"01a2c49e-164f-772a-97ad-5c77dfc88032","at":1798595024.4979262,"type":"Chat","parent":"01a2c49e-166a-753a-a497-7696a11b57e6","slot":0,"name":"ask_user","input":{"question":"Go on?"}},{"kind":"wait","id":"01a2c49e-1672-74bf-81fc-7c24d5bf6f11","on":"question","step":"01a2c49e-1672-74bf-81fc-7c233be9499e"},{"kind":"run","run":"01a2c49e-164f-772a-97ad-5c77dfc88032","at":1798595024.4979262,"status":"waiting"}]
01a2c49e-54a1-773e-b767-bc61f13a5eef	1	[{"kind":"run","run":"01a2c49e-54a1-773e-b767-bc61f13a5eef","at":1798595040.4282248,"status":"running"},{"kind":"began","step":"01a2c49e-54ac-73c8-8732-633c7ff75216","run":"01a2c49e-54a1-773e-b767-bc61f13a5eef","at":1798595040.4282248,"type":"Prompt","name":"proposed"},{"kind":"replied","step":"01a2c49e-54ac-73c8-8732-633c7ff75216","at":1798595040.4361715,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{\\"to\\":\\"proposed\\",\\"cents\\":2},\\"id\\":\\"first\\"},{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{},\\"id\\":\\"never\\",\\"computed\\":{\\"to\\":\\"'never'\\",\\"cents\\":\\"0\\"},\\"when\\":\\"results.first.cents > 100\\"},{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{},\\"id\\":\\"again\\",\\"computed\\":{\\"to\\":\\"results.first.to\\",\\"cents\\":\\"results.first.cents * 2\\"}}]}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"proposed"},{"kind":"planMode","unasked":true},{"kind":"newerFormat"},{"kind":"began","step":"01a2c49e-54b8-71a5-950d-d3c2357d0f3d","run":"01a2c49e-54a1-773e-b767-bc61f13a5eef","at":1798595040.4361715,"type":"Plan","parent":"01a2c49e-54ac-73c8-8732-633c7ff75216","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2c49e-54b7-710f-91b6-b4e0e25b86d1","on":"plan","step":"01a2c49e-54b8-71a5-950d-d3c2357d0f3d","digest":"28d9798b75f74e3a89eab9d7b7bfc6ca2d8521199272d10be698c396f0a15aee","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"first","summary":"Call pay","capability":"pay","input":{"to":"proposed","cents":2},"open":[],"dependsOn":[],"maxCalls":1},{"id":"never","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"'never'","cents":"0"},"when":"results.first.cents > 100"},{"id":"again","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents * 2"}}],"targets":{"pay":"168ffb2e8bd35e4722050773d46f6032"},"undos":{"pay":"32321e170d68925744d1b098a7b98026"}}},{"kind":"run","run":"01a2c49e-54a1-773e-b767-bc61f13a5eef","at":1798595040.4361715,"status":"waiting"}]
01a2c49e-54e8-71ca-aeda-55072ad4e133	1	[{"kind":"run","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.5070558,"status":"running"},{"kind":"began","step":"01a2c49e-54fb-732d-8491-1972a1b7265c","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.5070558,"type":"Prompt","name":"halfway"},{"kind":"replied","step":"01a2c49e-54fb-732d-8491-1972a1b7265c","at":1798595040.5107,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{\\"to\\":\\"halfway\\",\\"cents\\":3},\\"id\\":\\"first\\"},{\\"summary\\":\\"Call pay_asking\\",\\"capability\\":\\"pay_asking\\",\\"input\\":{},\\"id\\":\\"second\\",\\"computed\\":{\\"to\\":\\"results.first.to\\",\\"cents\\":\\"results.first.cents + 1\\"}},{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{},\\"id\\":\\"third\\",\\"computed\\":{\\"to\\":\\"results.first.to\\",\\"cents\\":\\"results.first.cents * results.second.cents\\"}}]}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"halfway"},{"kind":"planMode","unasked":true},{"kind":"newerFormat"},{"kind":"began","step":"01a2c49e-5500-7799-b3c6-4aea77863ce2","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.5107,"type":"Plan","parent":"01a2c49e-54fb-732d-8491-1972a1b7265c","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2c49e-5500-7799-b3c6-4ae94483eafe","on":"plan","step":"01a2c49e-5500-7799-b3c6-4aea77863ce2","digest":"22ce14c5f8d3d52cb89af6b1fb8f7e22b012ecd6ba8b233ad2880b7d09df7443","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"first","summary":"Call pay","capability":"pay","input":{"to":"halfway","cents":3},"open":[],"dependsOn":[],"maxCalls":1},{"id":"second","summary":"Call pay_asking","capability":"pay_asking","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents + 1"}},{"id":"third","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first","second"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents * results.second.cents"}}],"targets":{"pay":"168ffb2e8bd35e4722050773d46f6032","pay_asking":"168ffb2e8bd35e4722050773d46f6032"},"undos":{"pay":"32321e170d68925744d1b098a7b98026"}}},{"kind":"run","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.5107,"status":"waiting"}]
01a2c49e-54e8-71ca-aeda-55072ad4e133	2	[{"kind":"waited","id":"01a2c49e-5500-7799-b3c6-4ae94483eafe"},{"kind":"approved","id":"01a2c49e-5500-7799-b3c6-4ae94483eafe","step":"01a2c49e-5500-7799-b3c6-4aea77863ce2","direct":true},{"kind":"ended","step":"01a2c49e-5500-7799-b3c6-4aea77863ce2","at":1798595040.6136537,"status":"succeeded","output":"A person approved the plan."},{"kind":"began","step":"01a2c49e-5566-744d-985d-221b89c03ef1","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.6136537,"type":"Actions","parent":"01a2c49e-5500-7799-b3c6-4aea77863ce2","slot":0,"name":"pay","input":{"to":"halfway","cents":3},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"first"},{"kind":"intent","step":"01a2c49e-5566-744d-985d-221b89c03ef1","at":1798595040.6136537,"ticket":"01a2c49e-5566-744d-985d-221c03480ca5"},{"kind":"run","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.6136537,"status":"running"}]
01a2c49e-54e8-71ca-aeda-55072ad4e133	3	[{"kind":"ended","step":"01a2c49e-5566-744d-985d-221b89c03ef1","at":1798595040.6287942,"status":"succeeded","output":{"to":"halfway","cents":3}},{"kind":"planStep","plan_step":"second","to":"ready","capability":"pay_asking","values":[{"to":"halfway","cents":4}]},{"kind":"began","step":"01a2c49e-5575-73eb-95d7-f98d010ad56e","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.6287942,"type":"Actions","parent":"01a2c49e-5500-7799-b3c6-4aea77863ce2","slot":1,"name":"pay_asking","input":{"to":"halfway","cents":4},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"second"},{"kind":"wait","id":"01a2c49e-5576-7075-9a66-ebf239516b62","on":"approval","step":"01a2c49e-5575-73eb-95d7-f98d010ad56e","digest":"ad5017378591db8ced359f1fbab2dd3d6253691d5435f579b5d0ffa733e86137","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-54e8-71ca-aeda-55072ad4e133","at":1798595040.6287942,"status":"waiting"}]
01a2c49e-558a-7717-9ec4-7636ca881f80	1	[{"kind":"run","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.6610873,"status":"running"},{"kind":"began","step":"01a2c49e-5595-7153-b917-68d16d8d3a76","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.6610873,"type":"Prompt","name":"each"},{"kind":"replied","step":"01a2c49e-5595-7153-b917-68d16d8d3a76","at":1798595040.662311,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call pay_asking\\",\\"capability\\":\\"pay_asking\\",\\"input\\":{},\\"id\\":\\"all\\",\\"computed\\":{\\"to\\":\\"'each'\\",\\"cents\\":\\"item\\"},\\"forEach\\":\\"[1, 2, 4]\\",\\"maxCalls\\":3},{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{},\\"id\\":\\"total\\",\\"computed\\":{\\"to\\":\\"'total'\\",\\"cents\\":\\"sum(results.all.map(each, each.cents))\\"}}]}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"each"},{"kind":"planMode","unasked":true},{"kind":"newerFormat"},{"kind":"began","step":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.662311,"type":"Plan","parent":"01a2c49e-5595-7153-b917-68d16d8d3a76","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2c49e-559c-766f-b4df-65faf0ff2d05","on":"plan","step":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","digest":"adb6cc12506de2936e698d5cc3214242444092768d2ebc22ff2280354912ede2","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"all","summary":"Call pay_asking","capability":"pay_asking","input":{},"open":[],"dependsOn":[],"maxCalls":3,"computed":{"to":"'each'","cents":"item"},"forEach":"[1, 2, 4]"},{"id":"total","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["all"],"maxCalls":1,"computed":{"to":"'total'","cents":"sum(results.all.map(each, each.cents))"}}],"targets":{"pay_asking":"168ffb2e8bd35e4722050773d46f6032","pay":"168ffb2e8bd35e4722050773d46f6032"},"undos":{"pay":"32321e170d68925744d1b098a7b98026"}}},{"kind":"run","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.662311,"status":"waiting"}]
01a2c49e-558a-7717-9ec4-7636ca881f80	3	[{"kind":"waited","id":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","voters":["01a2c49e-1475-73d0-8289-7d45f9d205bb"]},{"kind":"intent","step":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","at":1798595041.2780669,"ticket":"01a2c49e-57fe-703d-a0ba-807aded05d41"},{"kind":"run","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595041.2780669,"status":"running"}]
01a2c49e-5a3b-727d-aed0-f6346217c782	2	[{"kind":"ended","step":"01a2c49e-5a51-7300-840b-72221e4558d2","at":1798595041.899615,"status":"succeeded","output":{"to":"undone","cents":6}},{"kind":"began","step":"01a2c49e-5a74-711d-9eb7-942a5d9a1056","run":"01a2c49e-5a3b-727d-aed0-f6346217c782","at":1798595041.899615,"type":"Prompt","name":"undone"},{"kind":"replied","step":"01a2c49e-5a74-711d-9eb7-942a5d9a1056","at":1798595041.9092822,"reply":{"parts":[{"kind":"text","text":"Done"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"undone"},{"kind":"run","run":"01a2c49e-5a3b-727d-aed0-f6346217c782","at":1798595041.9092822,"status":"succeeded","output":"Done"}]
01a2c49e-5b16-75c7-9028-030cb962a9f8	1	[{"kind":"undoRequested","steps":[{"id":"1","summary":"Undo pay {\\"to\\":\\"undone\\",\\"cents\\":6}","capability":"take_back","input":{"to":"undone","cents":6},"open":[],"dependsOn":[],"maxCalls":1,"undoes":"01a2c49e-5a51-7300-840b-72221e4558d2"}],"not_undoable":[]}]
01a2c49e-5b72-7233-84e3-b17ad56da72b	1	[{"kind":"run","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.165851,"status":"running"},{"kind":"began","step":"01a2c49e-5b76-7195-b3c8-1ef2a234bfa5","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.165851,"type":"Prompt","name":"budget"},{"kind":"replied","step":"01a2c49e-5b76-7195-b3c8-1ef2a234bfa5","at":1798595042.173055,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"pay_limited","arguments":"{\\"to\\":\\"budget\\",\\"cents\\":80}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"budget"},{"kind":"began","step":"01a2c49e-5b7d-77fc-9c93-5a8ac50c82fb","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.173055,"type":"Actions","parent":"01a2c49e-5b76-7195-b3c8-1ef2a234bfa5","slot":0,"name":"pay_limited","input":{"to":"budget","cents":80},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"intent","step":"01a2c49e-5b7d-77fc-9c93-5a8ac50c82fb","at":1798595042.173055,"ticket":"01a2c49e-5b7d-77fc-9c93-5a8bd020ff5a","budgets":["01a2c49e-15ed-740e-85c6-9f6dd16b28bd"]}]
01a2c49e-5b72-7233-84e3-b17ad56da72b	2	[{"kind":"ended","step":"01a2c49e-5b7d-77fc-9c93-5a8ac50c82fb","at":1798595042.294104,"status":"succeeded","output":{"to":"budget","cents":80}},{"kind":"began","step":"01a2c49e-5bf6-741f-969b-f28febba01a7","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.294104,"type":"Prompt","name":"budget"},{"kind":"replied","step":"01a2c49e-5bf6-741f-969b-f28febba01a7","at":1798595042.295048,"reply":{"parts":[{"kind":"call","id":"call_1_0","name":"pay_limited","arguments":"{\\"to\\":\\"budget\\",\\"cents\\":50}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"budget"},{"kind":"began","step":"01a2c49e-5bf7-7288-bc90-bc3a084b89cb","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.295048,"type":"Actions","parent":"01a2c49e-5bf6-741f-969b-f28febba01a7","slot":0,"name":"pay_limited","input":{"to":"budget","cents":50},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-5bff-7697-8e7a-fceb8c76f0c0","on":"approval","step":"01a2c49e-5bf7-7288-bc90-bc3a084b89cb","digest":"73f34a4b5c9d8130e483083fdf6fd7727121ebdb6a0bad8211df88f0257fea08","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"budgets":["01a2c49e-15ed-740e-85c6-9f6dd16b28bd"]},{"kind":"run","run":"01a2c49e-5b72-7233-84e3-b17ad56da72b","at":1798595042.295048,"status":"waiting"}]
01a2c49e-62fc-726c-8098-091a13a965ed	1	[{"kind":"run","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1004262,"status":"running"},{"kind":"began","step":"01a2c49e-6304-73cf-8fd5-211aa1bd819c","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1004262,"type":"Prompt","name":"standing"},{"kind":"replied","step":"01a2c49e-6304-73cf-8fd5-211aa1bd819c","at":1798595044.1014974,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"pay_asking","arguments":"{\\"to\\":\\"standing\\",\\"cents\\":8}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"standing"},{"kind":"began","step":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1014974,"type":"Actions","parent":"01a2c49e-6304-73cf-8fd5-211aa1bd819c","slot":0,"name":"pay_asking","input":{"to":"standing","cents":8},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-6305-75db-a6e8-76e6e185f4bc","on":"approval","step":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","digest":"8ed59b2a8171692b29709dfa5d0734b9dcf87d1d43afb2cb5de22263b7d11165","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1014974,"status":"waiting"}]
01a2c49e-62fc-726c-8098-091a13a965ed	2	[{"kind":"waited","id":"01a2c49e-6305-75db-a6e8-76e6e185f4bc","voters":["01a2c49e-1475-73d0-8289-7d45f9d205bb"]},{"kind":"intent","step":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","at":1798595044.1494873,"ticket":"01a2c49e-6335-72fc-bca9-69d396963182"},{"kind":"run","run":"01a2c49e-62fc-726c-8098-091a13a965ed","at":1798595044.1494873,"status":"running"}]
01a2c49e-6427-75ce-a345-e36d6c310120	7	[{"kind":"waited","id":"01a2c49e-648f-766f-ac8d-0d656ba44857","voters":["01a2c49e-1475-73d0-8289-7d45f9d205bb"]},{"kind":"ready","step":"01a2c49e-648f-766f-ac8d-0d638938fa35","deadline":32503680000}]
01a2c49e-558a-7717-9ec4-7636ca881f80	2	[{"kind":"waited","id":"01a2c49e-559c-766f-b4df-65faf0ff2d05"},{"kind":"approved","id":"01a2c49e-559c-766f-b4df-65faf0ff2d05","step":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","direct":true},{"kind":"ended","step":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","at":1798595040.940602,"status":"succeeded","output":"A person approved the plan."},{"kind":"planStep","plan_step":"all","to":"ready","capability":"pay_asking","values":[{"to":"each","cents":1},{"to":"each","cents":2},{"to":"each","cents":4}]},{"kind":"began","step":"01a2c49e-56ae-7426-adb6-0023f1b50e41","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.940602,"type":"ForEach","parent":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","slot":0,"name":"pay_asking","input":{"items":3},"plan_step":"all"},{"kind":"began","step":"01a2c49e-56af-71e3-9928-3f22cf002ab6","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.940602,"type":"Actions","parent":"01a2c49e-56ae-7426-adb6-0023f1b50e41","slot":0,"name":"pay_asking","input":{"to":"each","cents":1},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"all"},{"kind":"wait","id":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","on":"approval","step":"01a2c49e-56af-71e3-9928-3f22cf002ab6","digest":"80cb5ce7f8b4e94364d78b3697fcc6b519b07b6bbbb0ea5a393aa63b82b1e883","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"began","step":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.940602,"type":"Actions","parent":"01a2c49e-56ae-7426-adb6-0023f1b50e41","slot":1,"name":"pay_asking","input":{"to":"each","cents":2},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"all"},{"kind":"wait","id":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","on":"approval","step":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","digest":"fbdad00da1fa028e40779b93501c74b928269f8239decf9a659bc20a77b1f347","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"began","step":"01a2c49e-56b6-74ff-b40c-a5a477521991","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595040.940602,"type":"Actions","parent":"01a2c49e-56ae-7426-adb6-0023f1b50e41","slot":2,"name":"pay_asking","input":{"to":"each","cents":4},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"all"},{"kind":"wait","id":"01a2c49e-56b7-711a-a483-94148351d12e","on":"approval","step":"01a2c49e-56b6-74ff-b40c-a5a477521991","digest":"6ebd247e4d0c380e15504a2fdd14edfb457abbd6d9df8b941caae7d95f39e5f0","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]
01a2c49e-558a-7717-9ec4-7636ca881f80	4	[{"kind":"ended","step":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","at":1798595041.306154,"status":"succeeded","output":{"to":"each","cents":2}},{"kind":"run","run":"01a2c49e-558a-7717-9ec4-7636ca881f80","at":1798595041.306154,"status":"waiting"}]
01a2c49e-5895-759a-b730-619153757259	1	[{"kind":"run","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.4377863,"status":"running"},{"kind":"began","step":"01a2c49e-589e-7335-887c-a76108b24d22","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.4377863,"type":"Prompt","name":"undoing"},{"kind":"replied","step":"01a2c49e-589e-7335-887c-a76108b24d22","at":1798595041.4398417,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{\\"to\\":\\"undoing\\",\\"cents\\":5}},{\\"summary\\":\\"Call pay\\",\\"capability\\":\\"pay\\",\\"input\\":{\\"to\\":\\"undoing\\",\\"cents\\":500}},{\\"summary\\":\\"Call pay_asking\\",\\"capability\\":\\"pay_asking\\",\\"input\\":{\\"to\\":\\"never\\",\\"cents\\":0}}],\\"onFailure\\":\\"undo\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"undoing"},{"kind":"planMode","unasked":true},{"kind":"newerFormat"},{"kind":"began","step":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.4398417,"type":"Plan","parent":"01a2c49e-589e-7335-887c-a76108b24d22","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2c49e-58a5-75c4-beec-dd90feed9b78","on":"plan","step":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","digest":"e060347734f2fa879ac78e619f4d201efb50e4d05f434e10cb6517c17be38d68","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"1","summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":5},"open":[],"dependsOn":[],"maxCalls":1},{"id":"2","summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":500},"open":[],"dependsOn":[],"maxCalls":1},{"id":"3","summary":"Call pay_asking","capability":"pay_asking","input":{"to":"never","cents":0},"open":[],"dependsOn":[],"maxCalls":1}],"targets":{"pay":"168ffb2e8bd35e4722050773d46f6032","pay_asking":"168ffb2e8bd35e4722050773d46f6032"},"onFailure":"undo","undos":{"pay":"32321e170d68925744d1b098a7b98026"}}},{"kind":"run","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.4398417,"status":"waiting"}]
01a2c49e-5895-759a-b730-619153757259	2	[{"kind":"waited","id":"01a2c49e-58a5-75c4-beec-dd90feed9b78"},{"kind":"approved","id":"01a2c49e-58a5-75c4-beec-dd90feed9b78","step":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","direct":true},{"kind":"ended","step":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","at":1798595041.586158,"status":"succeeded","output":"A person approved the plan."},{"kind":"began","step":"01a2c49e-5933-76d2-93b9-93c45b536536","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.586158,"type":"Actions","parent":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","slot":0,"name":"pay","input":{"to":"undoing","cents":5},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"1"},{"kind":"intent","step":"01a2c49e-5933-76d2-93b9-93c45b536536","at":1798595041.586158,"ticket":"01a2c49e-5933-76d2-93b9-93c51ebaa28c"},{"kind":"run","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.586158,"status":"running"}]
01a2c49e-5895-759a-b730-619153757259	3	[{"kind":"ended","step":"01a2c49e-5933-76d2-93b9-93c45b536536","at":1798595041.6107292,"status":"succeeded","output":{"to":"undoing","cents":5}},{"kind":"began","step":"01a2c49e-594b-717a-94b7-53f291d1dd51","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.6107292,"type":"Actions","parent":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","slot":1,"name":"pay","input":{"to":"undoing","cents":500},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"2"},{"kind":"intent","step":"01a2c49e-594b-717a-94b7-53f291d1dd51","at":1798595041.6107292,"ticket":"01a2c49e-594b-717a-94b7-53f300a5c7b1"}]
01a2c49e-5895-759a-b730-619153757259	4	[{"kind":"ended","step":"01a2c49e-594b-717a-94b7-53f291d1dd51","at":1798595041.6327083,"status":"succeeded","output":{"to":"undoing","cents":500}},{"kind":"began","step":"01a2c49e-5961-72c5-9963-8045d2966bdf","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.6327083,"type":"Actions","parent":"01a2c49e-58a6-73c5-9fa6-9909520b3dc4","slot":2,"name":"pay_asking","input":{"to":"never","cents":0},"target":"168ffb2e8bd35e4722050773d46f6032","plan_step":"3"},{"kind":"wait","id":"01a2c49e-5961-72c5-9963-80471d9ace7b","on":"approval","step":"01a2c49e-5961-72c5-9963-8045d2966bdf","digest":"12b98bd403be3fa6297ad4acc9e893c6020a2fe7b98a00542944561e9aa4f38f","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-5895-759a-b730-619153757259","at":1798595041.6327083,"status":"waiting"}]
01a2c49e-6b0d-7734-83b7-d6c9c015d756	2	[{"kind":"waited","id":"01a2c49e-6b11-76fe-aec0-7e1e174c6b32"},{"kind":"began","step":"01a2c49e-6b46-745a-8c8d-533f9afc08bc","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":1798595046.214105,"type":"Prompt","name":"client","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-634c-759e-8fd9-7404d0e93b82	1	[{"kind":"run","run":"01a2c49e-634c-759e-8fd9-7404d0e93b82","at":1798595044.1773179,"status":"running"},{"kind":"began","step":"01a2c49e-6351-7672-bc47-0ecb4e813b2b","run":"01a2c49e-634c-759e-8fd9-7404d0e93b82","at":1798595044.1773179,"type":"Prompt","name":"held"},{"kind":"replied","step":"01a2c49e-6351-7672-bc47-0ecb4e813b2b","at":1798595044.1793025,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"pay_asking","arguments":"{\\"to\\":\\"held\\",\\"cents\\":10}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"held"},{"kind":"began","step":"01a2c49e-6353-720c-9ae8-93740025cf43","run":"01a2c49e-634c-759e-8fd9-7404d0e93b82","at":1798595044.1793025,"type":"Actions","parent":"01a2c49e-6351-7672-bc47-0ecb4e813b2b","slot":0,"name":"pay_asking","input":{"to":"held","cents":10},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-6353-720c-9ae8-9376c3856d00","on":"approval","step":"01a2c49e-6353-720c-9ae8-93740025cf43","digest":"b98698ce2849cf863da54ac594ad7895e5aadc070ad1f8b0de07d825df0ecb09","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-634c-759e-8fd9-7404d0e93b82","at":1798595044.1793025,"status":"waiting"}]
01a2c49e-634c-759e-8fd9-7404d0e93b82	2	[{"kind":"waited","id":"01a2c49e-6353-720c-9ae8-9376c3856d00","voters":["01a2c49e-1475-73d0-8289-7d45f9d205bb"]},{"kind":"wait","id":"01a2c49e-63aa-739b-98e5-904024d508fe","on":"pause","step":"01a2c49e-6353-720c-9ae8-93740025cf43"}]
01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	1	[{"kind":"run","run":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","at":1798595044.291508,"status":"running"},{"kind":"began","step":"01a2c49e-63c3-7304-bf7b-369704f58b5a","run":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","at":1798595044.291508,"type":"Prompt","name":"connecting"},{"kind":"replied","step":"01a2c49e-63c3-7304-bf7b-369704f58b5a","at":1798595044.2952828,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"add_event","arguments":"{\\"day\\":\\"Monday\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"connecting"},{"kind":"began","step":"01a2c49e-63c7-7326-be1a-20198396c255","run":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","at":1798595044.2952828,"type":"Actions","parent":"01a2c49e-63c3-7304-bf7b-369704f58b5a","slot":0,"name":"add_event","input":{"day":"Monday"},"target":"d125a55b85f3aa1964d0460cbd6e95f2","own_credential":"calendar"},{"kind":"intent","step":"01a2c49e-63c7-7326-be1a-20198396c255","at":1798595044.2952828,"ticket":"01a2c49e-63c7-7326-be1a-201ae1875ce2"}]
01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	2	[{"kind":"lost","step":"01a2c49e-63c7-7326-be1a-20198396c255","cause":"calendar is not connected","may_have_happened":false,"needs_say_so":false},{"kind":"wait","id":"01a2c49e-63da-7544-9bdb-706722cdbd37","on":"connection","step":"01a2c49e-63c7-7326-be1a-20198396c255","connection":{"name":"calendar","url":"/w/acme/since-0-2/connections?name=calendar&user=admin"}},{"kind":"run","run":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","at":1798595044.3141632,"status":"waiting"}]
01a2c49e-6427-75ce-a345-e36d6c310120	1	[{"kind":"session"}]
01a2c49e-5a3b-727d-aed0-f6346217c782	1	[{"kind":"run","run":"01a2c49e-5a3b-727d-aed0-f6346217c782","at":1798595041.8651814,"status":"running"},{"kind":"began","step":"01a2c49e-5a49-7339-8de7-5033f4893a08","run":"01a2c49e-5a3b-727d-aed0-f6346217c782","at":1798595041.8651814,"type":"Prompt","name":"undone"},{"kind":"replied","step":"01a2c49e-5a49-7339-8de7-5033f4893a08","at":1798595041.8734243,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"pay","arguments":"{\\"to\\":\\"undone\\",\\"cents\\":6}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"undone"},{"kind":"began","step":"01a2c49e-5a51-7300-840b-72221e4558d2","run":"01a2c49e-5a3b-727d-aed0-f6346217c782","at":1798595041.8734243,"type":"Actions","parent":"01a2c49e-5a49-7339-8de7-5033f4893a08","slot":0,"name":"pay","input":{"to":"undone","cents":6},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"intent","step":"01a2c49e-5a51-7300-840b-72221e4558d2","at":1798595041.8734243,"ticket":"01a2c49e-5a52-72cf-9909-23751b4d6ee0"}]
01a2c49e-5b16-75c7-9028-030cb962a9f8	2	[{"kind":"run","run":"01a2c49e-5b16-75c7-9028-030cb962a9f8","at":1798595042.1064515,"status":"running"},{"kind":"planMode","unasked":false},{"kind":"newerFormat"},{"kind":"began","step":"01a2c49e-5b3b-7794-b5dc-aae7b9e88bcb","run":"01a2c49e-5b16-75c7-9028-030cb962a9f8","at":1798595042.1064515,"type":"Plan","name":"Undo 1 call of run 01a2c49e-5a3b-727d-aed0-f6346217c782"},{"kind":"wait","id":"01a2c49e-5b3b-7794-b5dc-aae658d95cc3","on":"plan","step":"01a2c49e-5b3b-7794-b5dc-aae7b9e88bcb","digest":"9d8f366bacde2a5ce3067385918e72cb3d5211b684ab8ca63933947b51c805f7","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"Undo 1 call of run 01a2c49e-5a3b-727d-aed0-f6346217c782","skillIds":[],"steps":[{"id":"1","summary":"Undo pay {\\"to\\":\\"undone\\",\\"cents\\":6}","capability":"take_back","input":{"to":"undone","cents":6},"open":[],"dependsOn":[],"maxCalls":1,"undoes":"01a2c49e-5a51-7300-840b-72221e4558d2"}],"targets":{"take_back":"cbd391a928649f77ad0988d1b719c035"}}},{"kind":"run","run":"01a2c49e-5b16-75c7-9028-030cb962a9f8","at":1798595042.1064515,"status":"waiting"}]
01a2c49e-5c0e-7438-879f-69df4fe0dd86	1	[{"kind":"run","run":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","at":1798595042.3254092,"status":"running"},{"kind":"began","step":"01a2c49e-5c15-77f7-8096-fd9a320326b9","run":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","at":1798595042.3254092,"type":"Prompt","name":"amended"},{"kind":"sealed","text":"gAAAAABrNGHiuJMM17ygXwM2P2zyUejGv7kh59df3Moxysoh7_2Rb15Dp4Dn8hJoPlqe8GaRedXnv2sTOEHJviNEcD_qAMo_2L0zXtvXy3XsX1Ftv6CXZTm5PIYGDrfZF3_jGMj8Xt7tYZsK8k63wJPMZmwWd_uUD2q-hzk_PbYLJ8Gtr6FaaGPRlOqgxaC5WERZbtlGqrwKI30og0lnViGXeOifmgbQiDOQb5REhmdE8Abj4sOY2oLUtE3f-d486jiLlzIpo-pOB_UrDKqWdHK4ZChpy-axp-4gm-njvdmHuXYwTU8gwvdxrMiknb7jHhhlpLVuLsXXHpl3Pn3LFenPjBVAKpA4cdqCAPxF_F2Tk3Fzi2k04SIksP2f3qvgYl-ssiEc5RbBiWtEoMEl1rMOtVbFhBfRp_lKrcCHoqV1EDKdnf8GLGdNTP-VKteihtZXTWpHJzi5wle9OsQGUBD9mcQwfbPeEg=="},{"kind":"replied","step":"01a2c49e-5c15-77f7-8096-fd9a320326b9","at":1798595042.3281267,"reply":{"parts":[{"kind":"text","text":""},{"kind":"call","id":"call_0_0","name":"pay_by_two","arguments":"{}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"amended"},{"kind":"sealed","text":"gAAAAABrNGHiINk0tg-kLVyxnv6B8pCW18iENgrghwv5vyspyxNPJXASH09ipDiYelK1UJR_uWaMOwpbGhZvjEwbP2xpa5svNPh7yyzuichs7gdP_35BbZeKAG48nGPsYF8SCzecynXe3scC8HZ5LK9mCg8GHP_F_lC0QWQ5gC8IPrBZnLHKPNmtI-9jOHWlhalzl0fM-XgvVKSej_clB3yQusQA5RRPOZw-sjLgMJSDVClruPDiV9KCJg7JsovSTLkfN25hCBPOdOXAoWaLFnoprLhs-bkPcqVOTX5PT7uuvjdfYrYjzvPS4qBRjMDjk4iF7cK4E5TxtoZKHuxSGaAv0RZYcTUnYtuWY_gd0zyMr5-EVTzmC_dcSMHVG1e0O_PqYJvffCVpEtJig7EvO57jHC73BZjUgYLhlPmk-hT1wN70OQssATpndx0DeurEDV4Bv2dIqZZ4j1Wm-IU9g0UXF0Ab59cfd6sGkVuF75_NNg9sn2I1H_bgHPBQQVMIaPsRm-KXG32Ef02PSlNn1sCK0AJ5W8AHO9cjRhx9CitJ569TqnLRJqc="},{"kind":"began","step":"01a2c49e-5c18-75b2-80c0-fefb37403b5a","run":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","at":1798595042.3281267,"type":"Actions","parent":"01a2c49e-5c15-77f7-8096-fd9a320326b9","slot":0,"name":"pay_by_two","input":{"to":"••••••","cents":90},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-5c19-7260-b8ce-e151e635fc30","on":"approval","step":"01a2c49e-5c18-75b2-80c0-fefb37403b5a","digest":"417cb6c55ac81679be7bae7c6badf745fb24a0c024e9a3371a7bb02423ce4d81","approvers":[{"users":["admin","ben"],"roles":[],"admins":false,"excludeRequester":false,"quorum":2}]},{"kind":"run","run":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","at":1798595042.3281267,"status":"waiting"}]
01a2c49e-6427-75ce-a345-e36d6c310120	2	[{"kind":"run","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.4316387,"status":"running"},{"kind":"received","id":"01a2c49e-6424-7069-a5ae-098f1a4e0f75","slot":0,"at":1798595044.4316387,"tool":"pay","fingerprint":"30ad552d8d6f602eb96130f625aafb094c61a97a3d59c989d47486a80b4e08de","call_id":"settled"},{"kind":"began","step":"01a2c49e-6454-762b-a38f-f27c548917cb","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.4316387,"type":"Actions","slot":0,"name":"pay","input":{"to":"session","cents":11},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"intent","step":"01a2c49e-6454-762b-a38f-f27c548917cb","at":1798595044.4316387,"ticket":"01a2c49e-6454-762b-a38f-f27dc55259b6"}]
01a2c49e-6427-75ce-a345-e36d6c310120	3	[{"kind":"ended","step":"01a2c49e-6454-762b-a38f-f27c548917cb","at":1798595044.4471843,"status":"succeeded","output":{"to":"session","cents":11}},{"kind":"run","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.4471843,"status":"waiting"},{"kind":"settled","slot":0,"at":1798595044.4471843}]
01a2c49e-6427-75ce-a345-e36d6c310120	4	[{"kind":"received","id":"01a2c49e-646c-75da-ad9c-8e936fdefe17","slot":1,"at":1798595044.460989,"tool":"pay_asking","fingerprint":"a5dac40eecec1bcf65042150241193d786b4d361d1c0d41321b6ae270f126132","call_id":"waiting"},{"kind":"began","step":"01a2c49e-646e-7592-8d51-2fd8512f2297","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.460989,"type":"Actions","slot":1,"name":"pay_asking","input":{"to":"session","cents":12},"target":"168ffb2e8bd35e4722050773d46f6032"},{"kind":"wait","id":"01a2c49e-646e-7592-8d51-2fda687b282c","on":"approval","step":"01a2c49e-646e-7592-8d51-2fd8512f2297","digest":"f0af085f9675e0bfb63e2687f0d039e3d26b9912cf8546ea0d0117ffc76afa01","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]
01a2c49e-6427-75ce-a345-e36d6c310120	5	[{"kind":"received","id":"01a2c49e-647d-733a-9ecb-a2c6c9c95c6f","slot":2,"at":1798595044.4791884,"tool":"shell","fingerprint":"b583023470943694e168b7a5fb8fa1b2da4dba6b7ea7869ba6664dbfc8624c62","call_id":"taken"},{"kind":"began","step":"01a2c49e-6480-7719-9cdc-c00041b2b2cd","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.4791884,"type":"Actions","slot":2,"name":"shell","input":{"command":"ls"},"target":"415e676081616fec8446df705f27a0fd"},{"kind":"intent","step":"01a2c49e-6480-7719-9cdc-c00041b2b2cd","at":1798595044.4791884,"ticket":"01a2c49e-6480-7719-9cdc-c001c121fc1e"},{"kind":"taken","step":"01a2c49e-6480-7719-9cdc-c00041b2b2cd","deadline":32503680000}]
01a2c49e-6427-75ce-a345-e36d6c310120	6	[{"kind":"received","id":"01a2c49e-648d-77f2-a659-73e8cde7984a","slot":3,"at":1798595044.4940577,"tool":"shell","fingerprint":"1371a9258553fa0c3310036e71c24d34c14ebee477512259bf6c2e3c441862cc","call_id":"ready"},{"kind":"began","step":"01a2c49e-648f-766f-ac8d-0d638938fa35","run":"01a2c49e-6427-75ce-a345-e36d6c310120","at":1798595044.4940577,"type":"Actions","slot":3,"name":"shell","input":{"command":"rm a"},"target":"415e676081616fec8446df705f27a0fd"},{"kind":"wait","id":"01a2c49e-648f-766f-ac8d-0d656ba44857","on":"approval","step":"01a2c49e-648f-766f-ac8d-0d638938fa35","digest":"ee7498f124d476d9376e7339d622712d93cde2cf54684b0214b15eca31b01932","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]
01a2c49e-6acf-7334-8b16-c26f2a8ee608	1	[{"kind":"planMode","unasked":false},{"kind":"run","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":1798595046.10561,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.10561}},{"kind":"began","step":"01a2c49e-6ada-71ca-b190-2a9ba1bf7f42","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":1798595046.10561,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6ada-71ca-b190-2a9ba1bf7f42","at":1798595046.10561,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6ada-71ca-b190-2a9c974f7972","on":"conversation","deadline":32503680000}]
01a2c49e-6ade-7738-8aec-b5bc6eebd798	1	[{"kind":"run","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":1798595046.123634,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.123634}},{"kind":"began","step":"01a2c49e-6aec-732a-bac0-9a4459f5b413","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":1798595046.123634,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6aec-732a-bac0-9a4459f5b413","at":1798595046.123634,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6aec-732a-bac0-9a459d246217","on":"conversation","deadline":32503680000}]
01a2c49e-6af0-74c5-822c-0b8aef5895d6	1	[{"kind":"run","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":1798595046.1327136,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.1327136}},{"kind":"began","step":"01a2c49e-6af7-7750-ac5b-4da5a0cc1c18","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":1798595046.1327136,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6af7-7750-ac5b-4da5a0cc1c18","at":1798595046.1327136,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6af7-7750-ac5b-4da6527bd03e","on":"conversation","deadline":32503680000}]
01a2c49e-6afc-7591-83c7-be092c0b240e	1	[{"kind":"run","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":1798595046.1440725,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.1440725}},{"kind":"began","step":"01a2c49e-6b00-72b0-8d04-e70bb0b865b2","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":1798595046.1440725,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6b00-72b0-8d04-e70bb0b865b2","at":1798595046.1440725,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6b00-72b0-8d04-e70c28e83595","on":"conversation","deadline":32503680000}]
01a2c49e-6b0d-7734-83b7-d6c9c015d756	1	[{"kind":"run","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":1798595046.1610537,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.1610537}},{"kind":"began","step":"01a2c49e-6b11-76fe-aec0-7e1d3b4f37b9","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":1798595046.1610537,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6b11-76fe-aec0-7e1d3b4f37b9","at":1798595046.1610537,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6b11-76fe-aec0-7e1e174c6b32","on":"conversation","deadline":32503680000}]
01a2c49e-6b1d-71d5-adf9-dc49a297722d	1	[{"kind":"run","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":1798595046.177054,"status":"running","history_until":0.0},{"kind":"skill","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","activation":{"use":{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798595046.177054}},{"kind":"began","step":"01a2c49e-6b21-73a6-9fb1-78941f254c7a","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":1798595046.177054,"type":"Skill","name":"Wires","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]},{"kind":"ended","step":"01a2c49e-6b21-73a6-9fb1-78941f254c7a","at":1798595046.177054,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2c49e-6b21-73a6-9fb1-7895d27d2283","on":"conversation","deadline":32503680000}]
01a2c49e-6ade-7738-8aec-b5bc6eebd798	2	[{"kind":"waited","id":"01a2c49e-6aec-732a-bac0-9a459d246217"},{"kind":"began","step":"01a2c49e-6b43-7089-9ec9-5cd4b9c0f8ba","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":1798595046.2116673,"type":"Prompt","name":"call","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-6af0-74c5-822c-0b8aef5895d6	2	[{"kind":"waited","id":"01a2c49e-6af7-7750-ac5b-4da6527bd03e"},{"kind":"began","step":"01a2c49e-6b45-7619-a292-1191c96a745f","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":1798595046.212949,"type":"Prompt","name":"retry","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-6afc-7591-83c7-be092c0b240e	2	[{"kind":"waited","id":"01a2c49e-6b00-72b0-8d04-e70c28e83595"},{"kind":"began","step":"01a2c49e-6b45-7619-a292-1192c91f45f9","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":1798595046.2135527,"type":"Prompt","name":"question","skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"]}]
01a2c49e-6acf-7334-8b16-c26f2a8ee608	3	[{"kind":"replied","step":"01a2c49e-6b3d-73cd-a054-e7f819845459","at":1798595046.2151983,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call wire\\",\\"capability\\":\\"wire\\",\\"input\\":{\\"to\\":\\"plan\\"}}]}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"plan"},{"kind":"began","step":"01a2c49e-6b4d-7797-9707-bef2a4445d11","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":1798595046.2151983,"type":"Plan","parent":"01a2c49e-6b3d-73cd-a054-e7f819845459","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2c49e-6b4c-7203-8492-cbf0744c05d9","on":"plan","step":"01a2c49e-6b4d-7797-9707-bef2a4445d11","digest":"c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"1","summary":"Call wire","capability":"wire","input":{"to":"plan"},"open":[],"dependsOn":[],"maxCalls":1}],"targets":{"wire":"f8df555024ec351deeb6c6e15eb3999d"}}},{"kind":"run","run":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":1798595046.2151983,"status":"waiting"}]
01a2c49e-6ade-7738-8aec-b5bc6eebd798	3	[{"kind":"replied","step":"01a2c49e-6b43-7089-9ec9-5cd4b9c0f8ba","at":1798595046.2241948,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"call\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"call"},{"kind":"began","step":"01a2c49e-6b50-720c-a272-b18969dd2d45","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":1798595046.2241948,"type":"Actions","parent":"01a2c49e-6b43-7089-9ec9-5cd4b9c0f8ba","slot":0,"name":"wire","input":{"to":"call"},"skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"],"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"wait","id":"01a2c49e-6b51-70fc-b765-e370cef25429","on":"approval","step":"01a2c49e-6b50-720c-a272-b18969dd2d45","digest":"5f4994430768ca664826107b3e6cb60fddf7b66cb2e972527801755e3dc76596","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":1798595046.2241948,"status":"waiting"}]
01a2c49e-6af0-74c5-822c-0b8aef5895d6	3	[{"kind":"replied","step":"01a2c49e-6b45-7619-a292-1191c96a745f","at":1798595046.2259893,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"retry\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"retry"},{"kind":"began","step":"01a2c49e-6b52-7422-8cc5-7edb96a172df","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":1798595046.2259893,"type":"Actions","parent":"01a2c49e-6b45-7619-a292-1191c96a745f","slot":0,"name":"wire","input":{"to":"retry"},"skills":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"],"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"intent","step":"01a2c49e-6b52-7422-8cc5-7edb96a172df","at":1798595046.2259893,"ticket":"01a2c49e-6b52-7422-8cc5-7edc51dcb844"}]
01a2c49e-6afc-7591-83c7-be092c0b240e	3	[{"kind":"replied","step":"01a2c49e-6b45-7619-a292-1192c91f45f9","at":1798595046.2271004,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"ask_user","arguments":"{\\"question\\":\\"To whom?\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"question"},{"kind":"began","step":"01a2c49e-6b53-77bf-ad67-c8699b2ffdd9","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":1798595046.2271004,"type":"Chat","parent":"01a2c49e-6b45-7619-a292-1192c91f45f9","slot":0,"name":"ask_user","input":{"question":"To whom?"}},{"kind":"wait","id":"01a2c49e-6b53-77bf-ad67-c86adbbdeae5","on":"question","step":"01a2c49e-6b53-77bf-ad67-c8699b2ffdd9"},{"kind":"run","run":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":1798595046.2271004,"status":"waiting"}]
01a2c49e-6b0d-7734-83b7-d6c9c015d756	3	[{"kind":"replied","step":"01a2c49e-6b46-745a-8c8d-533f9afc08bc","at":1798595046.227665,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"locate","arguments":"{}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"client"},{"kind":"began","step":"01a2c49e-6b53-77bf-ad67-c86b5c07aff4","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":1798595046.227665,"type":"ClientTools","parent":"01a2c49e-6b46-745a-8c8d-533f9afc08bc","slot":0,"name":"locate","input":{}},{"kind":"wait","id":"01a2c49e-6b53-77bf-ad67-c86cbdb216dd","on":"clientTool","step":"01a2c49e-6b53-77bf-ad67-c86b5c07aff4","deadline":32503680000},{"kind":"run","run":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":1798595046.227665,"status":"waiting"}]
01a2c49e-6b1d-71d5-adf9-dc49a297722d	3	[{"kind":"replied","step":"01a2c49e-6b46-745a-8c8d-534038300577","at":1798595046.2283218,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"delegate","arguments":"{\\"agent\\":\\"child\\",\\"task\\":\\"Wire it\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"parent"},{"kind":"began","step":"01a2c49e-6b55-7291-8a96-1ed31291571c","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":1798595046.2283218,"type":"Sub-Agent","parent":"01a2c49e-6b46-745a-8c8d-534038300577","slot":0,"name":"child","input":{"task":"Wire it"},"target":"84fe9367e59c18a1f789438a7a37eb51"},{"kind":"subRun","run":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","step":"01a2c49e-6b55-7291-8a96-1ed31291571c","at":1798595046.2283218},{"kind":"run","run":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","at":1798595046.2283218,"status":"running"},{"kind":"began","step":"01a2c49e-6b55-7291-8a96-1ed5f6af13b3","run":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","at":1798595046.2283218,"type":"Prompt","name":"child"},{"kind":"replied","step":"01a2c49e-6b55-7291-8a96-1ed5f6af13b3","at":1798595046.2322311,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"parent\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false},"model":"child"},{"kind":"began","step":"01a2c49e-6b58-75d3-aa97-ea805abc1001","run":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","at":1798595046.2322311,"type":"Actions","parent":"01a2c49e-6b55-7291-8a96-1ed5f6af13b3","slot":0,"name":"wire","input":{"to":"parent"},"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"wait","id":"01a2c49e-6b59-7033-a229-24d5484e8611","on":"approval","step":"01a2c49e-6b58-75d3-aa97-ea805abc1001","digest":"4cb305f6d51f691f7c4b56c2a36c77f682d830e5a9899f9447257ac977b29141","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","at":1798595046.2322311,"status":"waiting"},{"kind":"run","run":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":1798595046.2322311,"status":"waiting"}]
01a2c49e-6af0-74c5-822c-0b8aef5895d6	4	[{"kind":"lost","step":"01a2c49e-6b52-7422-8cc5-7edb96a172df","cause":"sayso stopped while the call was in flight","may_have_happened":true,"needs_say_so":true},{"kind":"wait","id":"01a2c49e-82fb-7796-ba6d-1ace15aa107c","on":"approval","step":"01a2c49e-6b52-7422-8cc5-7edb96a172df","digest":"043d5d46078c8951bdb168618442fb19fef3700bc7411bc2d8080fa32ef2691f","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":1798595052.2815537,"status":"waiting"}]
\.
COPY agent.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY agent.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY agent.paused_runs (workspace, agent, root_id) FROM stdin;
acme/since-0-2	held	01a2c49e-634c-759e-8fd9-7404d0e93b82
\.
COPY agent.requests (key, run_id, digest) FROM stdin;
\.
COPY agent.restores (at) FROM stdin;
2026-12-30 01:43:49.219924+00
\.
COPY agent.run_events (run_id, entry, place, step_id, step_seq, step_type, ends_entry, ends_run, body) FROM stdin;
01a2c49e-558a-7717-9ec4-7636ca881f80	1	1	01a2c49e-5595-7153-b917-68d16d8d3a76	1	Prompt	f	f	{"id":"01a2c49e-5595-7153-b917-68d16d8d3a76","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":1,"type":"Prompt","status":"succeeded","name":"each","input":null,"output":{"text":"","calls":["propose_plan"]},"reason":null,"skills":null,"planStepId":null,"undoes":null,"childRunId":null,"parentStepId":null,"waitId":null,"attempts":null,"cause":null,"startedAt":"2026-12-30T01:44:00.661087Z","finishedAt":"2026-12-30T01:44:00.662311Z"}
01a2c49e-558a-7717-9ec4-7636ca881f80	1	2	01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed	2	Plan	f	f	{"id":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":2,"type":"Plan","status":"waiting","name":"A plan","input":null,"output":null,"reason":null,"skills":null,"planStepId":null,"undoes":null,"childRunId":null,"parentStepId":"01a2c49e-5595-7153-b917-68d16d8d3a76","waitId":"01a2c49e-559c-766f-b4df-65faf0ff2d05","attempts":null,"cause":null,"startedAt":"2026-12-30T01:44:00.662311Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	1	3	\N	\N	\N	t	f	{"tags":[],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"plan","id":"01a2c49e-559c-766f-b4df-65faf0ff2d05","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	1	01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed	2	Plan	f	f	{"id":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":2,"type":"Plan","status":"succeeded","name":"A plan","input":null,"output":"A person approved the plan.","reason":null,"skills":null,"planStepId":null,"undoes":null,"childRunId":null,"parentStepId":"01a2c49e-5595-7153-b917-68d16d8d3a76","waitId":"01a2c49e-559c-766f-b4df-65faf0ff2d05","attempts":null,"cause":null,"startedAt":"2026-12-30T01:44:00.662311Z","finishedAt":"2026-12-30T01:44:00.940602Z"}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	2	01a2c49e-56ae-7426-adb6-0023f1b50e41	3	ForEach	f	f	{"id":"01a2c49e-56ae-7426-adb6-0023f1b50e41","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":3,"type":"ForEach","status":"running","name":"pay_asking","input":{"items":3},"output":null,"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed","waitId":null,"attempts":null,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	3	01a2c49e-56af-71e3-9928-3f22cf002ab6	4	Actions	f	f	{"id":"01a2c49e-56af-71e3-9928-3f22cf002ab6","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":4,"type":"Actions","status":"waiting","name":"pay_asking","input":{"to":"each","cents":1},"output":null,"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-56ae-7426-adb6-0023f1b50e41","waitId":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","attempts":0,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	4	01a2c49e-56b5-7117-ae68-e3ea9c74a171	5	Actions	f	f	{"id":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":5,"type":"Actions","status":"waiting","name":"pay_asking","input":{"to":"each","cents":2},"output":null,"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-56ae-7426-adb6-0023f1b50e41","waitId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","attempts":0,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	5	01a2c49e-56b6-74ff-b40c-a5a477521991	6	Actions	f	f	{"id":"01a2c49e-56b6-74ff-b40c-a5a477521991","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":6,"type":"Actions","status":"waiting","name":"pay_asking","input":{"to":"each","cents":4},"output":null,"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-56ae-7426-adb6-0023f1b50e41","waitId":"01a2c49e-56b7-711a-a483-94148351d12e","attempts":0,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	2	6	\N	\N	\N	t	f	{"tags":["action:pay_asking"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null},{"kind":"approval","id":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null},{"kind":"approval","id":"01a2c49e-56b7-711a-a483-94148351d12e","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	3	1	01a2c49e-56b5-7117-ae68-e3ea9c74a171	5	Actions	f	f	{"id":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":5,"type":"Actions","status":"running","name":"pay_asking","input":{"to":"each","cents":2},"output":null,"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-56ae-7426-adb6-0023f1b50e41","waitId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","attempts":1,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	3	2	\N	\N	\N	t	f	{"tags":["action:pay_asking"],"status":"running","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null},{"kind":"approval","id":"01a2c49e-56b7-711a-a483-94148351d12e","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}
01a2c49e-558a-7717-9ec4-7636ca881f80	4	1	01a2c49e-56b5-7117-ae68-e3ea9c74a171	5	Actions	f	f	{"id":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","seq":5,"type":"Actions","status":"succeeded","name":"pay_asking","input":{"to":"each","cents":2},"output":{"to":"each","cents":2},"reason":null,"skills":null,"planStepId":"all","undoes":null,"childRunId":null,"parentStepId":"01a2c49e-56ae-7426-adb6-0023f1b50e41","waitId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","attempts":1,"cause":null,"startedAt":"2026-12-30T01:44:00.940602Z","finishedAt":"2026-12-30T01:44:01.306154Z"}
01a2c49e-558a-7717-9ec4-7636ca881f80	4	2	\N	\N	\N	t	f	{"tags":["action:pay_asking"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null},{"kind":"approval","id":"01a2c49e-56b7-711a-a483-94148351d12e","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}
\.
COPY agent.run_events_heads (root_id, entry) FROM stdin;
01a2c49e-558a-7717-9ec4-7636ca881f80	4
\.
COPY agent.runs (id, root_id, parent_id, workspace, user_id, agent, conversation_id, status, version, finished_at, readers, request, progress, skills_kept, counted) FROM stdin;
01a2c49e-164f-772a-97ad-5c77dfc88032	01a2c49e-164f-772a-97ad-5c77dfc88032	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	restored	\N	waiting	1	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"restored","input":"Please help","createdAt":"2026-12-30T01:43:44.463851Z"}	{"tags":[],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"question","id":"01a2c49e-1672-74bf-81fc-7c24d5bf6f11","runId":"01a2c49e-164f-772a-97ad-5c77dfc88032","question":"Go on?","name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-54a1-773e-b767-bc61f13a5eef	01a2c49e-54a1-773e-b767-bc61f13a5eef	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	proposed	\N	waiting	1	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"proposed","input":"Please help","createdAt":"2026-12-30T01:44:00.417545Z"}	{"tags":[],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"plan","id":"01a2c49e-54b7-710f-91b6-b4e0e25b86d1","runId":"01a2c49e-54a1-773e-b767-bc61f13a5eef","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-5c0e-7438-879f-69df4fe0dd86	01a2c49e-5c0e-7438-879f-69df4fe0dd86	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	amended	\N	waiting	1	\N	{user:ben}	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"amended","input":"Please help","createdAt":"2026-12-30T01:44:02.318356Z"}	{"tags":["action:pay_by_two"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-5c19-7260-b8ce-e151e635fc30","runId":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-62fc-726c-8098-091a13a965ed	01a2c49e-62fc-726c-8098-091a13a965ed	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	standing	\N	waiting	3	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"standing","input":"Please help","createdAt":"2026-12-30T01:44:04.092089Z"}	{"tags":["action:pay_asking"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"question","id":"01a2c49e-633b-771a-9aa7-b589dcf84e05","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","question":"Again?","name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-5c99-72b9-9232-c5f7eef118e2	01a2c49e-5c99-72b9-9232-c5f7eef118e2	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	escalated	\N	waiting	1	\N	{user:ana,user:cleo}	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"escalated","input":"Please help","createdAt":"2026-12-30T01:44:02.457303Z"}	{"tags":["action:pay_escalating"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0","runId":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-634c-759e-8fd9-7404d0e93b82	01a2c49e-634c-759e-8fd9-7404d0e93b82	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	held	\N	waiting	2	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"held","input":"Please help","createdAt":"2026-12-30T01:44:04.172690Z"}	{"tags":["action:pay_asking"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"pause","id":"01a2c49e-63aa-739b-98e5-904024d508fe","runId":"01a2c49e-634c-759e-8fd9-7404d0e93b82","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-6af0-74c5-822c-0b8aef5895d6	01a2c49e-6af0-74c5-822c-0b8aef5895d6	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	retry	retry	waiting	4	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"retry","input":"Please help","requestedSkills":["Wires"],"conversationId":"retry","createdAt":"2026-12-30T01:44:06.128534Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires","action:wire"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-82fb-7796-ba6d-1ace15aa107c","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","at":"2026-12-30T01:44:06.132714Z"}]	f
01a2c49e-6acf-7334-8b16-c26f2a8ee608	01a2c49e-6acf-7334-8b16-c26f2a8ee608	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	plan	plan	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"plan","input":"Please help","requestedSkills":["Wires"],"conversationId":"plan","createdAt":"2026-12-30T01:44:06.095809Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"plan","id":"01a2c49e-6b4c-7203-8492-cbf0744c05d9","runId":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","at":"2026-12-30T01:44:06.105610Z"}]	f
01a2c49e-6ade-7738-8aec-b5bc6eebd798	01a2c49e-6ade-7738-8aec-b5bc6eebd798	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	call	call	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"call","input":"Please help","requestedSkills":["Wires"],"conversationId":"call","createdAt":"2026-12-30T01:44:06.110464Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires","action:wire"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-6b51-70fc-b765-e370cef25429","runId":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","at":"2026-12-30T01:44:06.123634Z"}]	f
01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-558a-7717-9ec4-7636ca881f80	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	each	\N	waiting	4	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"each","input":"Please help","createdAt":"2026-12-30T01:44:00.650729Z"}	{"tags":["action:pay_asking"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null},{"kind":"approval","id":"01a2c49e-56b7-711a-a483-94148351d12e","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-54e8-71ca-aeda-55072ad4e133	01a2c49e-54e8-71ca-aeda-55072ad4e133	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	halfway	\N	waiting	3	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"halfway","input":"Please help","createdAt":"2026-12-30T01:44:00.488873Z"}	{"tags":["action:pay","action:pay_asking"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-5576-7075-9a66-ebf239516b62","runId":"01a2c49e-54e8-71ca-aeda-55072ad4e133","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-6b55-7291-8a96-1ed40e3703b6	01a2c49e-6b1d-71d5-adf9-dc49a297722d	01a2c49e-6b1d-71d5-adf9-dc49a297722d	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	child	\N	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"child","action":null,"input":"Wire it","sealedInput":null,"planMode":false,"requestedSkills":[],"conversationId":null,"context":null,"clientTools":[],"requestId":null,"viaKafka":false,"undoes":null,"createdAt":"2026-12-30T01:44:06.228322Z","traceparent":null,"session":null,"keyId":null}	{"tags":[],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-6b59-7033-a229-24d5484e8611","runId":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-6afc-7591-83c7-be092c0b240e	01a2c49e-6afc-7591-83c7-be092c0b240e	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	question	question	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"question","input":"Please help","requestedSkills":["Wires"],"conversationId":"question","createdAt":"2026-12-30T01:44:06.140476Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"question","id":"01a2c49e-6b53-77bf-ad67-c86adbbdeae5","runId":"01a2c49e-6afc-7591-83c7-be092c0b240e","question":"To whom?","name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6afc-7591-83c7-be092c0b240e","at":"2026-12-30T01:44:06.144073Z"}]	f
01a2c49e-5895-759a-b730-619153757259	01a2c49e-5895-759a-b730-619153757259	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	undoing	\N	waiting	5	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"undoing","input":"Please help","createdAt":"2026-12-30T01:44:01.429751Z"}	{"tags":["action:pay","action:pay_asking","action:take_back"],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-59d1-7051-a731-52bf4156b59b","runId":"01a2c49e-5895-759a-b730-619153757259","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":2,"failed":0,"denied":1,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-5b16-75c7-9028-030cb962a9f8	01a2c49e-5b16-75c7-9028-030cb962a9f8	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	undone	\N	waiting	2	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"undone","input":"Undo run 01a2c49e-5a3b-727d-aed0-f6346217c782","undoes":"01a2c49e-5a3b-727d-aed0-f6346217c782","createdAt":"2026-12-30T01:44:02.063301Z"}	{"tags":[],"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"plan","id":"01a2c49e-5b3b-7794-b5dc-aae658d95cc3","runId":"01a2c49e-5b16-75c7-9028-030cb962a9f8","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-5a3b-727d-aed0-f6346217c782	01a2c49e-5a3b-727d-aed0-f6346217c782	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	undone	\N	succeeded	2	2026-12-30 01:44:01.909282+00	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"undone","input":"Please help","createdAt":"2026-12-30T01:44:01.851124Z"}	{"tags":["action:pay"],"status":"succeeded","planMode":false,"output":"Done","error":null,"waitingOn":[],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"byModel":{"undone":[0,0,null]},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":"2026-12-30T01:44:01.909282Z"}	\N	t
01a2c49e-5b72-7233-84e3-b17ad56da72b	01a2c49e-5b72-7233-84e3-b17ad56da72b	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	budget	\N	waiting	2	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"budget","input":"Please help","createdAt":"2026-12-30T01:44:02.162426Z"}	{"tags":["action:pay_limited"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-5bff-7697-8e7a-fceb8c76f0c0","runId":"01a2c49e-5b72-7233-84e3-b17ad56da72b","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	connecting	\N	waiting	2	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"connecting","input":"Please help","createdAt":"2026-12-30T01:44:04.288690Z"}	{"tags":["action:add_event"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"connection","id":"01a2c49e-63da-7544-9bdb-706722cdbd37","runId":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","question":null,"name":"calendar","input":null,"expiresAt":null,"url":"/w/acme/since-0-2/connections?name=calendar&user=admin"}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-6427-75ce-a345-e36d6c310120	01a2c49e-6427-75ce-a345-e36d6c310120	\N	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	session	\N	waiting	7	\N	\N	{"workspace":"acme/since-0-2","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","user":"admin","agent":"session","input":"Gateway session","createdAt":"2026-12-30T01:44:04.391855Z","session":"","keyId":"01a2c49e-63ec-77e1-8f40-ea5c628b3e8b"}	{"tags":["action:pay","action:pay_asking","action:shell"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-646e-7592-8d51-2fda687b282c","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":1,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	\N	f
01a2c49e-6b0d-7734-83b7-d6c9c015d756	01a2c49e-6b0d-7734-83b7-d6c9c015d756	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	client	client	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"client","input":"Please help","requestedSkills":["Wires"],"conversationId":"client","clientTools":[{"name":"locate","timeoutSeconds":3600.0}],"createdAt":"2026-12-30T01:44:06.157047Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"clientTool","id":"01a2c49e-6b53-77bf-ad67-c86cbdb216dd","runId":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","question":null,"name":"locate","input":{},"expiresAt":"3000-01-01T00:00:00Z"}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","at":"2026-12-30T01:44:06.161054Z"}]	f
01a2c49e-6b1d-71d5-adf9-dc49a297722d	01a2c49e-6b1d-71d5-adf9-dc49a297722d	\N	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	parent	parent	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","user":"admin","agent":"parent","input":"Please help","requestedSkills":["Wires"],"conversationId":"parent","createdAt":"2026-12-30T01:44:06.173250Z"}	{"tags":["skill:01a2c49e-6a79-727f-b3b0-6f993470a2d2","skill:Wires","action:wire"],"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2c49e-6b59-7033-a229-24d5484e8611","runId":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"calls":{"succeeded":0,"failed":0,"denied":0,"refused":0,"unknown":0},"cancelledBy":null,"finishedAt":null}	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","runId":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","at":"2026-12-30T01:44:06.177054Z"}]	f
\.
COPY agent.schedule (root_id, workspace, user_id, token, due_at, seq, mail) FROM stdin;
01a2c49e-164f-772a-97ad-5c77dfc88032	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	2	{}
01a2c49e-54a1-773e-b767-bc61f13a5eef	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	1	{}
01a2c49e-54e8-71ca-aeda-55072ad4e133	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	3	{}
01a2c49e-5b16-75c7-9028-030cb962a9f8	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	2	{}
01a2c49e-558a-7717-9ec4-7636ca881f80	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	4	{}
01a2c49e-5895-759a-b730-619153757259	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	5	{}
01a2c49e-5b72-7233-84e3-b17ad56da72b	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	2	{}
01a2c49e-5c0e-7438-879f-69df4fe0dd86	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	1	{}
01a2c49e-5c99-72b9-9232-c5f7eef118e2	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	1	{}
01a2c49e-62fc-726c-8098-091a13a965ed	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	3	{}
01a2c49e-634c-759e-8fd9-7404d0e93b82	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	2	{}
01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	\N	2	{}
01a2c49e-6af0-74c5-822c-0b8aef5895d6	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	\N	4	{}
01a2c49e-6427-75ce-a345-e36d6c310120	acme/since-0-2	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	3000-01-01 00:00:00+00	7	{}
01a2c49e-6b0d-7734-83b7-d6c9c015d756	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	3000-01-01 00:00:00+00	3	{}
01a2c49e-6acf-7334-8b16-c26f2a8ee608	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	\N	3	{}
01a2c49e-6ade-7738-8aec-b5bc6eebd798	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	\N	3	{}
01a2c49e-6afc-7591-83c7-be092c0b240e	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	\N	3	{}
01a2c49e-6b1d-71d5-adf9-dc49a297722d	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	\N	\N	3	{}
\.
COPY agent.search_documents (scope_id, id, title, text, skill_ids, folded_words) FROM stdin;
\.
COPY agent.session_calls (id, run_id, session_id, owner, call_id, fingerprint, was_taken, settled, unsent, sending_at, body) FROM stdin;
01a2c49e-646c-75da-ad9c-8e936fdefe17	01a2c49e-6427-75ce-a345-e36d6c310120	\\xdc0a70924d6f4ca74dfe736e7df17e09a242d4ddf6b2a5ae3020df7636ade795	\\xc5b2b4b726afc20fee6ffce8c3e5e865	waiting	a5dac40eecec1bcf65042150241193d786b4d361d1c0d41321b6ae270f126132	f	f	t	\N	{"id":"01a2c49e-646c-75da-ad9c-8e936fdefe17","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","tool":"pay_asking","input":{"to":"session","cents":12},"status":"waiting","message":"This call has not run. It waits for a person. Make the same call again, with the same arguments, to get its result: that will not repeat it.","waitingOn":[{"kind":"approval","id":"01a2c49e-646e-7592-8d51-2fda687b282c","runId":"01a2c49e-6427-75ce-a345-e36d6c310120"}]}
01a2c49e-6424-7069-a5ae-098f1a4e0f75	01a2c49e-6427-75ce-a345-e36d6c310120	\\xdc0a70924d6f4ca74dfe736e7df17e09a242d4ddf6b2a5ae3020df7636ade795	\\xc5b2b4b726afc20fee6ffce8c3e5e865	settled	30ad552d8d6f602eb96130f625aafb094c61a97a3d59c989d47486a80b4e08de	f	t	f	\N	{"id":"01a2c49e-6424-7069-a5ae-098f1a4e0f75","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","tool":"pay","input":{"to":"session","cents":11},"status":"succeeded","result":{"to":"session","cents":11}}
01a2c49e-647d-733a-9ecb-a2c6c9c95c6f	01a2c49e-6427-75ce-a345-e36d6c310120	\\xdc0a70924d6f4ca74dfe736e7df17e09a242d4ddf6b2a5ae3020df7636ade795	\\xc5b2b4b726afc20fee6ffce8c3e5e865	taken	b583023470943694e168b7a5fb8fa1b2da4dba6b7ea7869ba6664dbfc8624c62	t	f	t	\N	{"id":"01a2c49e-647d-733a-9ecb-a2c6c9c95c6f","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","tool":"shell","input":{"command":"ls"},"status":"running","message":"This call is running, and may have taken effect. Make the same call again, with the same arguments, to get its result: that will not repeat it."}
01a2c49e-648d-77f2-a659-73e8cde7984a	01a2c49e-6427-75ce-a345-e36d6c310120	\\xdc0a70924d6f4ca74dfe736e7df17e09a242d4ddf6b2a5ae3020df7636ade795	\\xc5b2b4b726afc20fee6ffce8c3e5e865	ready	1371a9258553fa0c3310036e71c24d34c14ebee477512259bf6c2e3c441862cc	f	f	t	\N	{"id":"01a2c49e-648d-77f2-a659-73e8cde7984a","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","tool":"shell","input":{"command":"rm a"},"status":"ready","message":"This call may run. Make the same call again to take it, and then carry it out."}
\.
COPY agent.session_receipts (request_id, run_id, body) FROM stdin;
\.
COPY agent.sessions (id, run_id, checkpoint_seq, checkpoint_entries, checkpoint) FROM stdin;
\\xdc0a70924d6f4ca74dfe736e7df17e09a242d4ddf6b2a5ae3020df7636ade795	01a2c49e-6427-75ce-a345-e36d6c310120	7	{1,4,5,6,7}	{"needed":{"1":[0],"4":[0,1,2],"5":[0,1,2,3],"6":[0,1,2],"7":[0,1]},"status":"waiting","movedAt":1798595044.4471843,"worked":0.01554560661315918,"inputTokens":0,"outputTokens":0,"credits":0,"cost":null,"callCounts":{"succeeded":1},"tags":["action:pay","action:pay_asking","action:shell"],"readers":[],"denied":[],"unknownOutcomes":[],"nextSlot":4,"activeAt":1798595044.4940577,"keptOpenUntil":0.0,"forgottenCalls":{"pay":1},"lastForgottenAt":1798595044.4316387}
\.
COPY agent.sign_ins (state_hash, user_id, details, expires_at) FROM stdin;
\.
COPY agent.undoing_runs (run_id, number, undoing_id) FROM stdin;
01a2c49e-5a3b-727d-aed0-f6346217c782	1	01a2c49e-5b16-75c7-9028-030cb962a9f8
\.
COPY agent.usage (ended_at, input_tokens, output_tokens, credits, cost, day, runs, root_runs, workspace, requester, agent, model) FROM stdin;
2026-12-30 01:44:01.909282+00	0	0	0	\N	2026-12-30	1	1	acme/since-0-2	admin	undone	undone
\.
COPY approvals.agent_plan_drift (plan_id, step_id, at, drift) FROM stdin;
\.
COPY approvals.agent_plan_progress (plan_id, seq, outcomes, counts) FROM stdin;
01a2c49e-5500-7799-b3c6-4ae94483eafe	4	["succeeded","running","pending"]	{}
01a2c49e-559c-766f-b4df-65faf0ff2d05	6	["running","pending"]	{"all":{"total":3,"succeeded":1,"failed":0,"undone":0}}
01a2c49e-58a5-75c4-beec-dd90feed9b78	7	["succeeded","succeeded","denied"]	{}
\.
COPY approvals.agent_plan_revisions (plan_id, revision, steps, votes, note, superseded_by_user_id, superseded_at) FROM stdin;
\.
COPY approvals.agent_plan_values (plan_id, step_id, body) FROM stdin;
01a2c49e-5500-7799-b3c6-4ae94483eafe	second	{"inputs":[{"to":"halfway","cents":4}],"calls":1,"cause":null}
01a2c49e-559c-766f-b4df-65faf0ff2d05	all	{"inputs":[{"to":"each","cents":1},{"to":"each","cents":2},{"to":"each","cents":4}],"calls":3,"cause":null}
\.
COPY approvals.agent_plans (id, root_run_id, run_id, execution_step_id, user_id, resolved_by_user_id, created_at, expires_at, resolved_at, timeout_seconds, revision, workspace, user_name, agent, status, digest, readers, deciders, self_deciders, approvers, votes, note, task, traceparent, context, title, rationale, skills, steps, capabilities, amendment, escalates_at, agent_note, on_failure, allow_open_inputs, parent_agents) FROM stdin;
01a2c49e-54b7-710f-91b6-b4e0e25b86d1	01a2c49e-54a1-773e-b767-bc61f13a5eef	01a2c49e-54a1-773e-b767-bc61f13a5eef	01a2c49e-54b8-71a5-950d-d3c2357d0f3d	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:00.436172+00	\N	\N	\N	1	acme/since-0-2	admin	proposed	pending	28d9798b75f74e3a89eab9d7b7bfc6ca2d8521199272d10be698c396f0a15aee	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"groups":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]	[]	\N	Please help	\N	\N	A plan	\N	[]	[{"id":"first","summary":"Call pay","capability":"pay","input":{"to":"proposed","cents":2},"open":[],"dependsOn":[],"maxCalls":1},{"id":"never","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"'never'","cents":"0"},"when":"results.first.cents > 100"},{"id":"again","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents * 2"}}]	{"pay":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":false,"reach":null,"undo":"take_back"}}	\N	\N	\N	model	t	{}
01a2c49e-5500-7799-b3c6-4ae94483eafe	01a2c49e-54e8-71ca-aeda-55072ad4e133	01a2c49e-54e8-71ca-aeda-55072ad4e133	01a2c49e-5500-7799-b3c6-4aea77863ce2	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:00.5107+00	\N	2026-12-30 01:44:00.574542+00	\N	1	acme/since-0-2	admin	halfway	approved	22ce14c5f8d3d52cb89af6b1fb8f7e22b012ecd6ba8b233ad2880b7d09df7443	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"groups":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:00.574542Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	A plan	\N	[]	[{"id":"first","summary":"Call pay","capability":"pay","input":{"to":"halfway","cents":3},"open":[],"dependsOn":[],"maxCalls":1},{"id":"second","summary":"Call pay_asking","capability":"pay_asking","input":{},"open":[],"dependsOn":["first"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents + 1"}},{"id":"third","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["first","second"],"maxCalls":1,"computed":{"to":"results.first.to","cents":"results.first.cents * results.second.cents"}}]	{"pay":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":false,"reach":null,"undo":"take_back"},"pay_asking":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null}}	\N	\N	\N	model	t	{}
01a2c49e-559c-766f-b4df-65faf0ff2d05	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-559d-73ee-b6e0-8e7b8c0b37ed	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:00.662311+00	\N	2026-12-30 01:44:00.770049+00	\N	1	acme/since-0-2	admin	each	approved	adb6cc12506de2936e698d5cc3214242444092768d2ebc22ff2280354912ede2	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"groups":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:00.770049Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	A plan	\N	[]	[{"id":"all","summary":"Call pay_asking","capability":"pay_asking","input":{},"open":[],"dependsOn":[],"maxCalls":3,"computed":{"to":"'each'","cents":"item"},"forEach":"[1, 2, 4]"},{"id":"total","summary":"Call pay","capability":"pay","input":{},"open":[],"dependsOn":["all"],"maxCalls":1,"computed":{"to":"'total'","cents":"sum(results.all.map(each, each.cents))"}}]	{"pay_asking":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null},"pay":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":false,"reach":null,"undo":"take_back"}}	\N	\N	\N	model	t	{}
01a2c49e-58a5-75c4-beec-dd90feed9b78	01a2c49e-5895-759a-b730-619153757259	01a2c49e-5895-759a-b730-619153757259	01a2c49e-58a6-73c5-9fa6-9909520b3dc4	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:01.439842+00	\N	2026-12-30 01:44:01.549614+00	\N	1	acme/since-0-2	admin	undoing	approved	e060347734f2fa879ac78e619f4d201efb50e4d05f434e10cb6517c17be38d68	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"groups":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:01.549614Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	A plan	\N	[]	[{"id":"1","summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":5},"open":[],"dependsOn":[],"maxCalls":1},{"id":"2","summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":500},"open":[],"dependsOn":[],"maxCalls":1},{"id":"3","summary":"Call pay_asking","capability":"pay_asking","input":{"to":"never","cents":0},"open":[],"dependsOn":[],"maxCalls":1}]	{"pay":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":false,"reach":null,"undo":"take_back"},"pay_asking":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null}}	\N	\N	\N	undo	t	{}
01a2c49e-5b3b-7794-b5dc-aae658d95cc3	01a2c49e-5b16-75c7-9028-030cb962a9f8	01a2c49e-5b16-75c7-9028-030cb962a9f8	01a2c49e-5b3b-7794-b5dc-aae7b9e88bcb	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:02.106452+00	\N	\N	\N	1	acme/since-0-2	admin	undone	pending	9d8f366bacde2a5ce3067385918e72cb3d5211b684ab8ca63933947b51c805f7	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"groups":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]}]	[]	\N	Undo run 01a2c49e-5a3b-727d-aed0-f6346217c782	\N	\N	Undo 1 call of run 01a2c49e-5a3b-727d-aed0-f6346217c782	\N	[]	[{"id":"1","summary":"Undo pay {\\"to\\":\\"undone\\",\\"cents\\":6}","capability":"take_back","input":{"to":"undone","cents":6},"open":[],"dependsOn":[],"maxCalls":1,"undoes":"01a2c49e-5a51-7300-840b-72221e4558d2"}]	{"take_back":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"take_back","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null}}	\N	\N	\N	model	t	{}
01a2c49e-6b4c-7203-8492-cbf0744c05d9	01a2c49e-6acf-7334-8b16-c26f2a8ee608	01a2c49e-6acf-7334-8b16-c26f2a8ee608	01a2c49e-6b4d-7797-9707-bef2a4445d11	01a2c49e-69c4-7112-8853-c282da040b3f	\N	2026-12-30 01:44:06.215198+00	\N	\N	\N	1	acme/paused	admin	plan	pending	c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	A plan	\N	[{"skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"onApproval":false}]	[{"id":"1","summary":"Call wire","capability":"wire","input":{"to":"plan"},"open":[],"dependsOn":[],"maxCalls":1}]	{"wire":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"}},"required":["to"],"title":"wire","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null}}	\N	\N	\N	model	t	{}
\.
COPY approvals.alembic_version (version_num) FROM stdin;
0008
\.
COPY approvals.approval_requests (id, root_run_id, run_id, execution_step_id, user_id, resolved_by_user_id, created_at, expires_at, resolved_at, timeout_seconds, revision, workspace, user_name, agent, status, digest, readers, deciders, self_deciders, approvers, votes, note, task, traceparent, context, kind, tool_call_id, message_id, capability_name, capability_id, description, input, input_preview, input_digest, risk_level, reasons, amendment, target, amendable, bound_keys, sealed_input, original_input, amended_input, max_standing_seconds, previous_id, reopened_by, escalates_at, agent_note, parent_agents) FROM stdin;
01a2c49e-5576-7075-9a66-ebf239516b62	01a2c49e-54e8-71ca-aeda-55072ad4e133	01a2c49e-54e8-71ca-aeda-55072ad4e133	01a2c49e-5575-73eb-95d7-f98d010ad56e	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:00.628794+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	halfway	pending	ad5017378591db8ced359f1fbab2dd3d6253691d5435f579b5d0ffa733e86137	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-54fb-732d-8491-1972a1b7265c	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"halfway","cents":4}	to: "halfway", cents: 4	bdee427f2e583ef66bb190c976eba7a6387a8ea5507644bdcd95422ac09a9d1f	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	["to","cents"]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-56b4-75b3-bf3c-fa6d5921de9d	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-56af-71e3-9928-3f22cf002ab6	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:00.940602+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	each	pending	80cb5ce7f8b4e94364d78b3697fcc6b519b07b6bbbb0ea5a393aa63b82b1e883	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-5595-7153-b917-68d16d8d3a76	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"each","cents":1}	to: "each", cents: 1	9a3745688fb3f5bc47e173ab82e47db0f415c4226b2a8387c12e3f2b2d9a59eb	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	["to","cents"]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-5c19-7260-b8ce-e151e635fc30	01a2c49e-5c0e-7438-879f-69df4fe0dd86	01a2c49e-5c0e-7438-879f-69df4fe0dd86	01a2c49e-5c18-75b2-80c0-fefb37403b5a	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:02.328127+00	3000-01-01 00:00:00+00	\N	1800	2	acme/since-0-2	admin	amended	pending	417cb6c55ac81679be7bae7c6badf745fb24a0c024e9a3371a7bb02423ce4d81	{user:admin,user:ben}	{user:admin,user:ben}	{user:admin,user:ben}	[{"users":["admin","ben"],"roles":[],"admins":false,"excludeRequester":false,"quorum":2}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:02.439806Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-5c15-77f7-8096-fd9a320326b9	pay_by_two	01a2c49e-15ea-728b-b5d2-b8e97cc100cf		{"to":"••••••","cents":45}	to: "••••••", cents: 45	4e5f7fbccbb6bb8fc23af8b359eb22d25bc2b37d709f0e6d9e4590edd26656c0	low	[{"rule":"pay_by_two","cause":"always","detail":null}]	{"user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","request_digest":"59e6c714f7cb5158768e5ad93f51f2e3c48331bd61bcb29db8f9a83ffe711f94","steps_digest":""}	168ffb2e8bd35e4722050773d46f6032	t	[]	gAAAAABrNGHi2Il4znGrZU5vdSvhb80sZUiGKXy04y5tpX9b9Alr9lmU6EaYiXyJ8ahxDKWaAyXsdyXf5BVu17-CnuSRLl0rBYSVFRZMX5emvLi9MVsRhyTgkRtQm4slR7uP-XMGLe2y	{"to":"••••••","cents":90}	gAAAAABrNGHiYBToaCRDl-zy6sXZMsE8tMKnJAfX3CQEWSDgV5xSvXvTjz5jO3gd9ILdxGru9zNcs2FCw7HGowgi8Uw1NSg9g9XxRN3oeYy2axgx68OS5FCp388GqE_KR62P8iPcaKnl	\N	\N	\N	\N	\N	{}
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	01a2c49e-5c99-72b9-9232-c5f7eef118e2	01a2c49e-5c99-72b9-9232-c5f7eef118e2	01a2c49e-5ca2-72bb-ae5c-6b9207d92628	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:02.463617+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	escalated	pending	77bdd11cda1ebd8bfe5d919ea90e499c7aab7d7d42f73d2df4691ae396d7964a	{user:ana,user:cleo}	{user:ana,user:cleo}	{user:ana,user:cleo}	[{"users":["ana"],"roles":[],"admins":false,"excludeRequester":false,"quorum":1,"escalateAfterSeconds":1.0,"escalateTo":{"users":["cleo"],"roles":[],"admins":false,"excludeRequester":false,"quorum":1},"escalated":true}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-5c9e-779a-96b5-5fddeda3bd8f	pay_escalating	01a2c49e-15ea-728b-b5d2-b8e84155d67c		{"to":"escalated","cents":7}	to: "escalated", cents: 7	841261d8b6643fe7aff251a0dbf61ff982bb19a75692c43a4ae2db493e2ed204	low	[{"rule":"pay_escalating","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
01a2c49e-6353-720c-9ae8-9376c3856d00	01a2c49e-634c-759e-8fd9-7404d0e93b82	01a2c49e-634c-759e-8fd9-7404d0e93b82	01a2c49e-6353-720c-9ae8-93740025cf43	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:04.179302+00	3000-01-01 00:00:00+00	2026-12-30 01:44:04.251347+00	1800	1	acme/since-0-2	admin	held	approved	b98698ce2849cf863da54ac594ad7895e5aadc070ad1f8b0de07d825df0ecb09	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:04.251347Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-6351-7672-bc47-0ecb4e813b2b	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"held","cents":10}	to: "held", cents: 10	4d534627c091171921c3373295a734daa3fa4b5e853fdc204cca59fc9a4f6d84	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	[]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-56b7-711a-a483-94148351d12e	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-56b6-74ff-b40c-a5a477521991	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:00.940602+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	each	pending	6ebd247e4d0c380e15504a2fdd14edfb457abbd6d9df8b941caae7d95f39e5f0	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-5595-7153-b917-68d16d8d3a76	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"each","cents":4}	to: "each", cents: 4	e874a3d0d10cb816ced07ed2135b11e9554055ff02ffe1bb204f1f60ba4015a2	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	["to","cents"]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-56b5-7117-ae68-e3eca7a8d147	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-558a-7717-9ec4-7636ca881f80	01a2c49e-56b5-7117-ae68-e3ea9c74a171	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:00.940602+00	3000-01-01 00:00:00+00	2026-12-30 01:44:01.211392+00	1800	1	acme/since-0-2	admin	each	approved	fbdad00da1fa028e40779b93501c74b928269f8239decf9a659bc20a77b1f347	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:01.211392Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-5595-7153-b917-68d16d8d3a76	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"each","cents":2}	to: "each", cents: 2	3e57e0c6641a8dd717411bff1e1ff8d5139c9a5f9b953507999b9226deffa580	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	["to","cents"]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-5961-72c5-9963-80471d9ace7b	01a2c49e-5895-759a-b730-619153757259	01a2c49e-5895-759a-b730-619153757259	01a2c49e-5961-72c5-9963-8045d2966bdf	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:01.632708+00	3000-01-01 00:00:00+00	2026-12-30 01:44:01.702598+00	1800	1	acme/since-0-2	admin	undoing	denied	12b98bd403be3fa6297ad4acc9e893c6020a2fe7b98a00542944561e9aa4f38f	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"denied","note":null,"at":"2026-12-30T01:44:01.702598Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-589e-7335-887c-a76108b24d22	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"never","cents":0}	to: "never", cents: 0	865da3f5ae130e7e66bff91268e2602b42f244db0d2b8e59da8e520f04e91082	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	["to","cents"]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-646e-7592-8d51-2fda687b282c	01a2c49e-6427-75ce-a345-e36d6c310120	01a2c49e-6427-75ce-a345-e36d6c310120	01a2c49e-646e-7592-8d51-2fd8512f2297	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:04.460989+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	session	pending	f0af085f9675e0bfb63e2687f0d039e3d26b9912cf8546ea0d0117ffc76afa01	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	\N	\N	\N	call	\N	\N	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"session","cents":12}	to: "session", cents: 12	659f3559d28af42448fe4669b0a6d8d8b438516927f3ccae643a5a1cbcff0895	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	[]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-59d1-7051-a731-52bf4156b59b	01a2c49e-5895-759a-b730-619153757259	01a2c49e-5895-759a-b730-619153757259	01a2c49e-59d1-7051-a731-52bd0f3de120	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:01.742745+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	undoing	pending	e35eeea1e992ca65edbad40733bac79175c31d78a26f1b1e4fb38c76307c82f3	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-589e-7335-887c-a76108b24d22	take_back	01a2c49e-15ea-728b-b5d2-b8eb9bdf6b84		{"to":"undoing","cents":500}	to: "undoing", cents: 500	53243de259a4b8178d777794ee1652b495a0dd0b46db37c476474fd4d7b93f10	low	[{"rule":"take_back","cause":"condition","detail":"input.cents > 100"}]	\N	cbd391a928649f77ad0988d1b719c035	f	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
01a2c49e-5bff-7697-8e7a-fceb8c76f0c0	01a2c49e-5b72-7233-84e3-b17ad56da72b	01a2c49e-5b72-7233-84e3-b17ad56da72b	01a2c49e-5bf7-7288-bc90-bc3a084b89cb	01a2c49e-1475-73d0-8289-7d45f9d205bb	\N	2026-12-30 01:44:02.295048+00	3000-01-01 00:00:00+00	\N	1800	1	acme/since-0-2	admin	budget	pending	73f34a4b5c9d8130e483083fdf6fd7727121ebdb6a0bad8211df88f0257fea08	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_1_0	01a2c49e-5bf6-741f-969b-f28febba01a7	pay_limited	01a2c49e-15ea-728b-b5d2-b8e740a55602		{"to":"budget","cents":50}	to: "budget", cents: 50	983a433684922915335a8299976bbacff28d496f2e3a7f086178005151f2410c	low	[{"rule":"per-payee","cause":"budget","detail":"it needs 50, and 20 of 100 is left for \\"budget\\""}]	\N	168ffb2e8bd35e4722050773d46f6032	t	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
01a2c49e-6305-75db-a6e8-76e6e185f4bc	01a2c49e-62fc-726c-8098-091a13a965ed	01a2c49e-62fc-726c-8098-091a13a965ed	01a2c49e-6305-75db-a6e8-76e4fde2f51d	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:04.101497+00	3000-01-01 00:00:00+00	2026-12-30 01:44:04.128365+00	1800	1	acme/since-0-2	admin	standing	approved	8ed59b2a8171692b29709dfa5d0734b9dcf87d1d43afb2cb5de22263b7d11165	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:04.128365Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":"a25c0f14f92a80d5821e27276c3135872bd0f4706877cbf1de427b626a6dff99"}]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-6304-73cf-8fd5-211aa1bd819c	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d		{"to":"standing","cents":8}	to: "standing", cents: 8	8648ea4a8100826627c02fc7f8d064066ec50599f2d3a3eab1b0065e071cebd4	low	[{"rule":"pay_asking","cause":"always","detail":null}]	\N	168ffb2e8bd35e4722050773d46f6032	t	[]	\N	\N	\N	86400	\N	\N	\N	\N	{}
01a2c49e-648f-766f-ac8d-0d656ba44857	01a2c49e-6427-75ce-a345-e36d6c310120	01a2c49e-6427-75ce-a345-e36d6c310120	01a2c49e-648f-766f-ac8d-0d638938fa35	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:04.494058+00	3000-01-01 00:00:00+00	2026-12-30 01:44:04.510468+00	1800	1	acme/since-0-2	admin	session	approved	ee7498f124d476d9376e7339d622712d93cde2cf54684b0214b15eca31b01932	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[{"user":"admin","user_id":"01a2c49e-1475-73d0-8289-7d45f9d205bb","decision":"approved","note":null,"at":"2026-12-30T01:44:04.510468Z","on_behalf_of":null,"on_behalf_of_id":null,"under":null,"via":null,"granted":null}]	\N	\N	\N	\N	call	\N	\N	shell	01a2c49e-15eb-750c-b132-9404ed473754		{"command":"rm a"}	command: "rm a"	a7ea6bbf70f57b58e6c4ddfc1e3e328a7c7de057f74079f40aab68c3bec5a0e7	low	[{"rule":"shell","cause":"condition","detail":"input.command.startsWith('rm')"}]	\N	415e676081616fec8446df705f27a0fd	t	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
01a2c49e-6b51-70fc-b765-e370cef25429	01a2c49e-6ade-7738-8aec-b5bc6eebd798	01a2c49e-6ade-7738-8aec-b5bc6eebd798	01a2c49e-6b50-720c-a272-b18969dd2d45	01a2c49e-69c4-7112-8853-c282da040b3f	\N	2026-12-30 01:44:06.224195+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	call	pending	5f4994430768ca664826107b3e6cb60fddf7b66cb2e972527801755e3dc76596	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-6b43-7089-9ec9-5cd4b9c0f8ba	wire	01a2c49e-6a78-7539-b93f-e7a1be824992		{"to":"call"}	to: "call"	342838ab9bff01ffa9b71cb39f143b5f787f925d43db9f4cbc645ca77813f7b8	low	[{"rule":"asks","cause":"condition","detail":"input.to in ['call', 'parent']"}]	\N	f8df555024ec351deeb6c6e15eb3999d	t	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
01a2c49e-6b59-7033-a229-24d5484e8611	01a2c49e-6b1d-71d5-adf9-dc49a297722d	01a2c49e-6b55-7291-8a96-1ed40e3703b6	01a2c49e-6b58-75d3-aa97-ea805abc1001	01a2c49e-69c4-7112-8853-c282da040b3f	\N	2026-12-30 01:44:06.232231+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	child	pending	4cb305f6d51f691f7c4b56c2a36c77f682d830e5a9899f9447257ac977b29141	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2c49e-6b55-7291-8a96-1ed5f6af13b3	wire	01a2c49e-6a78-7539-b93f-e7a1be824992		{"to":"parent"}	to: "parent"	bc0621601e158ed947090c8e802add6545de7d2e34a3590ab9b7cf1af4d60e82	low	[{"rule":"asks","cause":"condition","detail":"input.to in ['call', 'parent']"}]	\N	f8df555024ec351deeb6c6e15eb3999d	t	[]	\N	\N	\N	\N	\N	\N	\N	\N	{parent}
01a2c49e-82fb-7796-ba6d-1ace15aa107c	01a2c49e-6af0-74c5-822c-0b8aef5895d6	01a2c49e-6af0-74c5-822c-0b8aef5895d6	01a2c49e-6b52-7422-8cc5-7edb96a172df	01a2c49e-69c4-7112-8853-c282da040b3f	\N	2026-12-30 01:44:12.281554+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	retry	pending	043d5d46078c8951bdb168618442fb19fef3700bc7411bc2d8080fa32ef2691f	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	retry	call_0_0	01a2c49e-6b45-7619-a292-1191c96a745f	wire	01a2c49e-6a78-7539-b93f-e7a1be824992		{"to":"retry"}	to: "retry"	61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584	low	[{"rule":null,"cause":"unknown","detail":"This call was sent before, and its outcome is unknown."}]	\N	f8df555024ec351deeb6c6e15eb3999d	f	[]	\N	\N	\N	\N	\N	\N	\N	\N	{}
\.
COPY approvals.listings (id, workspace, tag, family, status) FROM stdin;
01a2c49e-54b7-710f-91b6-b4e0e25b86d1	acme/since-0-2	user:admin	plan	pending
01a2c49e-54b7-710f-91b6-b4e0e25b86d1	acme/since-0-2	admins	plan	pending
01a2c49e-54b7-710f-91b6-b4e0e25b86d1	acme/since-0-2	agent:proposed	plan	pending
01a2c49e-5500-7799-b3c6-4ae94483eafe	acme/since-0-2	agent:halfway	plan	approved
01a2c49e-5500-7799-b3c6-4ae94483eafe	acme/since-0-2	user:admin	plan	approved
01a2c49e-5500-7799-b3c6-4ae94483eafe	acme/since-0-2	admins	plan	approved
01a2c49e-5576-7075-9a66-ebf239516b62	acme/since-0-2	user:admin	approval	pending
01a2c49e-5576-7075-9a66-ebf239516b62	acme/since-0-2	admins	approval	pending
01a2c49e-5576-7075-9a66-ebf239516b62	acme/since-0-2	action:pay_asking	approval	pending
01a2c49e-5576-7075-9a66-ebf239516b62	acme/since-0-2	agent:halfway	approval	pending
01a2c49e-559c-766f-b4df-65faf0ff2d05	acme/since-0-2	user:admin	plan	approved
01a2c49e-559c-766f-b4df-65faf0ff2d05	acme/since-0-2	admins	plan	approved
01a2c49e-559c-766f-b4df-65faf0ff2d05	acme/since-0-2	agent:each	plan	approved
01a2c49e-56b4-75b3-bf3c-fa6d5921de9d	acme/since-0-2	user:admin	approval	pending
01a2c49e-56b4-75b3-bf3c-fa6d5921de9d	acme/since-0-2	admins	approval	pending
01a2c49e-56b4-75b3-bf3c-fa6d5921de9d	acme/since-0-2	action:pay_asking	approval	pending
01a2c49e-56b4-75b3-bf3c-fa6d5921de9d	acme/since-0-2	agent:each	approval	pending
01a2c49e-56b7-711a-a483-94148351d12e	acme/since-0-2	user:admin	approval	pending
01a2c49e-56b7-711a-a483-94148351d12e	acme/since-0-2	admins	approval	pending
01a2c49e-56b7-711a-a483-94148351d12e	acme/since-0-2	action:pay_asking	approval	pending
01a2c49e-56b7-711a-a483-94148351d12e	acme/since-0-2	agent:each	approval	pending
01a2c49e-56b5-7117-ae68-e3eca7a8d147	acme/since-0-2	user:admin	approval	approved
01a2c49e-56b5-7117-ae68-e3eca7a8d147	acme/since-0-2	admins	approval	approved
01a2c49e-56b5-7117-ae68-e3eca7a8d147	acme/since-0-2	action:pay_asking	approval	approved
01a2c49e-56b5-7117-ae68-e3eca7a8d147	acme/since-0-2	agent:each	approval	approved
01a2c49e-58a5-75c4-beec-dd90feed9b78	acme/since-0-2	agent:undoing	plan	approved
01a2c49e-58a5-75c4-beec-dd90feed9b78	acme/since-0-2	user:admin	plan	approved
01a2c49e-58a5-75c4-beec-dd90feed9b78	acme/since-0-2	admins	plan	approved
01a2c49e-5961-72c5-9963-80471d9ace7b	acme/since-0-2	user:admin	approval	denied
01a2c49e-5961-72c5-9963-80471d9ace7b	acme/since-0-2	admins	approval	denied
01a2c49e-5961-72c5-9963-80471d9ace7b	acme/since-0-2	action:pay_asking	approval	denied
01a2c49e-5961-72c5-9963-80471d9ace7b	acme/since-0-2	agent:undoing	approval	denied
01a2c49e-59d1-7051-a731-52bf4156b59b	acme/since-0-2	user:admin	approval	pending
01a2c49e-59d1-7051-a731-52bf4156b59b	acme/since-0-2	admins	approval	pending
01a2c49e-59d1-7051-a731-52bf4156b59b	acme/since-0-2	action:take_back	approval	pending
01a2c49e-59d1-7051-a731-52bf4156b59b	acme/since-0-2	agent:undoing	approval	pending
01a2c49e-5b3b-7794-b5dc-aae658d95cc3	acme/since-0-2	agent:undone	plan	pending
01a2c49e-5b3b-7794-b5dc-aae658d95cc3	acme/since-0-2	user:admin	plan	pending
01a2c49e-5b3b-7794-b5dc-aae658d95cc3	acme/since-0-2	admins	plan	pending
01a2c49e-5bff-7697-8e7a-fceb8c76f0c0	acme/since-0-2	agent:budget	approval	pending
01a2c49e-5bff-7697-8e7a-fceb8c76f0c0	acme/since-0-2	action:pay_limited	approval	pending
01a2c49e-5bff-7697-8e7a-fceb8c76f0c0	acme/since-0-2	user:admin	approval	pending
01a2c49e-5bff-7697-8e7a-fceb8c76f0c0	acme/since-0-2	admins	approval	pending
01a2c49e-5c19-7260-b8ce-e151e635fc30	acme/since-0-2	user:admin	approval	pending
01a2c49e-5c19-7260-b8ce-e151e635fc30	acme/since-0-2	others	approval	pending
01a2c49e-5c19-7260-b8ce-e151e635fc30	acme/since-0-2	user:ben	approval	pending
01a2c49e-5c19-7260-b8ce-e151e635fc30	acme/since-0-2	agent:amended	approval	pending
01a2c49e-5c19-7260-b8ce-e151e635fc30	acme/since-0-2	action:pay_by_two	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	agent:escalated	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	user:ana	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	user:admin	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	action:pay_escalating	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	user:cleo	approval	pending
01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0	acme/since-0-2	others	approval	pending
01a2c49e-6305-75db-a6e8-76e6e185f4bc	acme/since-0-2	user:admin	approval	approved
01a2c49e-6305-75db-a6e8-76e6e185f4bc	acme/since-0-2	admins	approval	approved
01a2c49e-6305-75db-a6e8-76e6e185f4bc	acme/since-0-2	action:pay_asking	approval	approved
01a2c49e-6305-75db-a6e8-76e6e185f4bc	acme/since-0-2	agent:standing	approval	approved
01a2c49e-6353-720c-9ae8-9376c3856d00	acme/since-0-2	agent:held	approval	approved
01a2c49e-6353-720c-9ae8-9376c3856d00	acme/since-0-2	user:admin	approval	approved
01a2c49e-6353-720c-9ae8-9376c3856d00	acme/since-0-2	admins	approval	approved
01a2c49e-6353-720c-9ae8-9376c3856d00	acme/since-0-2	action:pay_asking	approval	approved
01a2c49e-646e-7592-8d51-2fda687b282c	acme/since-0-2	user:admin	approval	pending
01a2c49e-646e-7592-8d51-2fda687b282c	acme/since-0-2	admins	approval	pending
01a2c49e-646e-7592-8d51-2fda687b282c	acme/since-0-2	action:pay_asking	approval	pending
01a2c49e-646e-7592-8d51-2fda687b282c	acme/since-0-2	agent:session	approval	pending
01a2c49e-648f-766f-ac8d-0d656ba44857	acme/since-0-2	user:admin	approval	approved
01a2c49e-648f-766f-ac8d-0d656ba44857	acme/since-0-2	admins	approval	approved
01a2c49e-648f-766f-ac8d-0d656ba44857	acme/since-0-2	action:shell	approval	approved
01a2c49e-648f-766f-ac8d-0d656ba44857	acme/since-0-2	agent:session	approval	approved
01a2c49e-6b4c-7203-8492-cbf0744c05d9	acme/paused	agent:plan	plan	pending
01a2c49e-6b4c-7203-8492-cbf0744c05d9	acme/paused	user:admin	plan	pending
01a2c49e-6b4c-7203-8492-cbf0744c05d9	acme/paused	admins	plan	pending
01a2c49e-6b51-70fc-b765-e370cef25429	acme/paused	user:admin	approval	pending
01a2c49e-6b51-70fc-b765-e370cef25429	acme/paused	admins	approval	pending
01a2c49e-6b51-70fc-b765-e370cef25429	acme/paused	agent:call	approval	pending
01a2c49e-6b51-70fc-b765-e370cef25429	acme/paused	action:wire	approval	pending
01a2c49e-6b59-7033-a229-24d5484e8611	acme/paused	agent:child	approval	pending
01a2c49e-6b59-7033-a229-24d5484e8611	acme/paused	user:admin	approval	pending
01a2c49e-6b59-7033-a229-24d5484e8611	acme/paused	admins	approval	pending
01a2c49e-6b59-7033-a229-24d5484e8611	acme/paused	action:wire	approval	pending
01a2c49e-82fb-7796-ba6d-1ace15aa107c	acme/paused	user:admin	approval	pending
01a2c49e-82fb-7796-ba6d-1ace15aa107c	acme/paused	admins	approval	pending
01a2c49e-82fb-7796-ba6d-1ace15aa107c	acme/paused	action:wire	approval	pending
01a2c49e-82fb-7796-ba6d-1ace15aa107c	acme/paused	agent:retry	approval	pending
\.
COPY approvals.notification_deliveries (id, receiver_id, root_run_id, created_at, due_at, attempts, workspace, notice) FROM stdin;
\.
COPY approvals.notification_messages (id, receiver_id, root_run_id, recipient_id, due_at, created_at, first_tried_at, attempts, outdated, workspace, format, family, occasion, group_key, wait_ids, sent) FROM stdin;
\.
COPY approvals.notification_receivers (receiver_id, paused_until, gone_url, last_sent_at, last_failed_at, last_failure) FROM stdin;
\.
COPY approvals.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY approvals.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY approvals.root_runs (id, erased, readers, withdrawn_early) FROM stdin;
01a2c49e-54a1-773e-b767-bc61f13a5eef	f	{user:admin}	{}
01a2c49e-54e8-71ca-aeda-55072ad4e133	f	{user:admin}	{}
01a2c49e-558a-7717-9ec4-7636ca881f80	f	{user:admin}	{}
01a2c49e-5895-759a-b730-619153757259	f	{user:admin}	{}
01a2c49e-5b16-75c7-9028-030cb962a9f8	f	{user:admin}	{}
01a2c49e-5b72-7233-84e3-b17ad56da72b	f	{user:admin}	{}
01a2c49e-5c0e-7438-879f-69df4fe0dd86	f	{user:admin,user:ben}	{}
01a2c49e-5c99-72b9-9232-c5f7eef118e2	f	{user:ana,user:cleo}	{}
01a2c49e-62fc-726c-8098-091a13a965ed	f	{user:admin}	{}
01a2c49e-634c-759e-8fd9-7404d0e93b82	f	{user:admin}	{}
01a2c49e-6427-75ce-a345-e36d6c310120	f	{user:admin}	{}
01a2c49e-6acf-7334-8b16-c26f2a8ee608	f	{user:admin}	{}
01a2c49e-6ade-7738-8aec-b5bc6eebd798	f	{user:admin}	{}
01a2c49e-6b1d-71d5-adf9-dc49a297722d	f	{user:admin}	{}
01a2c49e-6af0-74c5-822c-0b8aef5895d6	f	{user:admin}	{}
\.
COPY approvals.standing_approvals (id, root_run_id, user_id, requester_id, created_at, expires_at, ended_at, seconds, max_calls, calls, workspace, user_name, requester, agent, action, action_id, target, condition, ended_by) FROM stdin;
01a2c49e-6305-75db-a6e8-76e6e185f4bc	01a2c49e-62fc-726c-8098-091a13a965ed	01a2c49e-1475-73d0-8289-7d45f9d205bb	01a2c49e-1475-73d0-8289-7d45f9d205bb	2026-12-30 01:44:04.128365+00	3000-01-01 00:00:00+00	\N	86400	\N	0	acme/since-0-2	admin	admin	standing	pay_asking	01a2c49e-15e9-75d0-a056-34932a41685d	168ffb2e8bd35e4722050773d46f6032	input.cents < 10	\N
\.
COPY audit.alembic_version (version_num) FROM stdin;
0002
\.
COPY audit.chains (id, workspace, sequence, hash, checkpoint_sequence, checkpoint_hash, checkpoint_time, checkpoint_signature) FROM stdin;
32	acme/paused	22	\\x6d09408988abaaa1153e41a65fb3d893084ffad5c8e19183f4cbd3eede3d490d	0		\N	
1	acme/since-0-2	75	\\x6f2e9d0921087b380ed56a144063d083e2ab14a8441841da19c444468a8bfe7c	0		\N	
\.
COPY audit.events (chain, sequence, "time", id, run_id, type, actor, hash, value) FROM stdin;
1	1	2026-12-30 01:43:44.07209+00	01a2c49e-14c8-778b-9d3f-2ed3a6e66217	\N	sayso.catalog.changed	sayso	\\x6c8e7642517700f6e47a99b56dfea240e5ce5afe7487dd040d4a061c5f8b8323	{"specversion":"1.0","id":"01a2c49e-14c8-778b-9d3f-2ed3a6e66217","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:43:44.072090Z","datacontenttype":"application/json","data":{"actor":"sayso","version":1,"changes":[{"list":"settings","name":"settings","change":"created"},{"list":"users","name":"admin","change":"created"},{"list":"keys","name":"01a2c49e-1476-70da-835c-d8853af905cc","change":"created","key":{"user":"admin","name":"first"}}]}}
1	2	2026-12-30 01:43:44.427182+00	01a2c49e-162b-7610-b2f5-3d2ed6c5a233	\N	sayso.catalog.changed	admin	\\x7c5174da3da9e40e62ae6499af47fb6ee790f915087d8ce9b37ba10318a01903	{"specversion":"1.0","id":"01a2c49e-162b-7610-b2f5-3d2ed6c5a233","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:43:44.427182Z","datacontenttype":"application/json","data":{"actor":"admin","version":2,"changes":[{"list":"users","name":"ana","change":"created"},{"list":"users","name":"ben","change":"created"},{"list":"users","name":"cleo","change":"created"},{"list":"models","name":"restored","change":"created"},{"list":"models","name":"proposed","change":"created"},{"list":"models","name":"halfway","change":"created"},{"list":"models","name":"each","change":"created"},{"list":"models","name":"undoing","change":"created"},{"list":"models","name":"undone","change":"created"},{"list":"models","name":"budget","change":"created"},{"list":"models","name":"amended","change":"created"},{"list":"models","name":"escalated","change":"created"},{"list":"models","name":"standing","change":"created"},{"list":"models","name":"held","change":"created"},{"list":"models","name":"connecting","change":"created"},{"list":"actions","name":"pay","change":"created"},{"list":"actions","name":"pay_asking","change":"created"},{"list":"actions","name":"pay_limited","change":"created"},{"list":"actions","name":"pay_escalating","change":"created"},{"list":"actions","name":"pay_by_two","change":"created"},{"list":"actions","name":"add_event","change":"created"},{"list":"actions","name":"take_back","change":"created"},{"list":"actions","name":"shell","change":"created"},{"list":"credentials","name":"calendar","change":"created"},{"list":"agents","name":"restored","change":"created"},{"list":"agents","name":"proposed","change":"created"},{"list":"agents","name":"halfway","change":"created"},{"list":"agents","name":"each","change":"created"},{"list":"agents","name":"undoing","change":"created"},{"list":"agents","name":"undone","change":"created"},{"list":"agents","name":"budget","change":"created"},{"list":"agents","name":"amended","change":"created"},{"list":"agents","name":"escalated","change":"created"},{"list":"agents","name":"standing","change":"created"},{"list":"agents","name":"held","change":"created"},{"list":"agents","name":"connecting","change":"created"},{"list":"agents","name":"session","change":"created"},{"list":"toolPolicy","name":"pay_asking","change":"created"},{"list":"toolPolicy","name":"pay_by_two","change":"created"},{"list":"toolPolicy","name":"pay_escalating","change":"created"},{"list":"toolPolicy","name":"take_back","change":"created"},{"list":"toolPolicy","name":"shell","change":"created"},{"list":"budgets","name":"per-payee","change":"created"}]}}
1	3	2026-12-30 01:43:44.49953+00	01a2c49e-1673-718e-9d8e-eb8eacdb0504	01a2c49e-164f-772a-97ad-5c77dfc88032	sayso.run.started	admin	\\x6e59595920e586c91dbb86573e65c98e75a3008d8b1b124669d08755e455e16d	{"specversion":"1.0","id":"01a2c49e-1673-718e-9d8e-eb8eacdb0504","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-164f-772a-97ad-5c77dfc88032","time":"2026-12-30T01:43:44.499530Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-164f-772a-97ad-5c77dfc88032","agent":"restored","planMode":false}}
1	4	2026-12-30 01:43:49.52385+00	01a2c49e-2a13-77e4-93dd-df2ef8a4b11b	\N	sayso.workspace.restored	sayso	\\xfdf4d502aa3e371a516d550910f0c6c46749cf7543f8a8d44e7a05c827e637d3	{"specversion":"1.0","id":"01a2c49e-2a13-77e4-93dd-df2ef8a4b11b","source":"/acme/since-0-2","type":"sayso.workspace.restored","time":"2026-12-30T01:43:49.523850Z","datacontenttype":"application/json","data":{"actor":"sayso"}}
1	5	2026-12-30 01:43:49.641473+00	01a2c49e-2a89-71d5-bcb6-d0ef51d60d73	\N	sayso.catalog.changed	sayso	\\xd711b291cbf0362ea1f08f0d4ece29c522fd8abf555287b88da56112cb9ca1c6	{"specversion":"1.0","id":"01a2c49e-2a89-71d5-bcb6-d0ef51d60d73","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:43:49.641473Z","datacontenttype":"application/json","data":{"actor":"sayso","version":4,"changes":[{"list":"settings","name":"settings","change":"updated","fields":["paused"]}]}}
1	6	2026-12-30 01:43:49.641715+00	01a2c49e-2a89-71d5-bcb6-d0f0730d108f	\N	sayso.workspace.paused	sayso	\\x247e85b1aec64c4d2ac500d76bad0e0fe3e82382ee24c7aee9d4558ee4fcade8	{"specversion":"1.0","id":"01a2c49e-2a89-71d5-bcb6-d0f0730d108f","source":"/acme/since-0-2","type":"sayso.workspace.paused","time":"2026-12-30T01:43:49.641715Z","datacontenttype":"application/json","data":{"actor":"sayso"}}
1	7	2026-12-30 01:44:00.384394+00	01a2c49e-5480-7492-b5a3-6d91e7e08631	\N	sayso.catalog.changed	admin	\\x688276a8b7a30e033d0425831db2dd7c9a62f9bbf5b5834d33478476083a84c5	{"specversion":"1.0","id":"01a2c49e-5480-7492-b5a3-6d91e7e08631","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:44:00.384394Z","datacontenttype":"application/json","data":{"actor":"admin","version":6,"changes":[{"list":"settings","name":"settings","change":"updated","fields":["paused"]}]}}
1	8	2026-12-30 01:44:00.384459+00	01a2c49e-5480-7492-b5a3-6d923a8b764a	\N	sayso.workspace.resumed	admin	\\x1e95efe5ba9588b44a3c6ec9810a82a65f8e2ae822c2db65edf71f42b30a6a43	{"specversion":"1.0","id":"01a2c49e-5480-7492-b5a3-6d923a8b764a","source":"/acme/since-0-2","type":"sayso.workspace.resumed","time":"2026-12-30T01:44:00.384459Z","datacontenttype":"application/json","data":{"actor":"admin"}}
1	9	2026-12-30 01:44:00.44148+00	01a2c49e-54b9-7187-8658-fdc0a86c4c09	01a2c49e-54a1-773e-b767-bc61f13a5eef	sayso.run.started	admin	\\xf8756f0bbf58b19fd7fbf8ebda844b28407d23842a1405e1a4496cca6c6cfdd3	{"specversion":"1.0","id":"01a2c49e-54b9-7187-8658-fdc0a86c4c09","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-54a1-773e-b767-bc61f13a5eef","time":"2026-12-30T01:44:00.441480Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-54a1-773e-b767-bc61f13a5eef","agent":"proposed","planMode":false}}
1	10	2026-12-30 01:44:00.480207+00	01a2c49e-54e0-7307-ab42-2818ad3b6748	01a2c49e-54a1-773e-b767-bc61f13a5eef	sayso.plan.proposed	admin	\\xfc28d4289d669b4b30fedc34a2bcf4a9b246c6817cc3eebce75760e80ca4bc9e	{"specversion":"1.0","id":"01a2c49e-54e0-7307-ab42-2818ad3b6748","source":"/acme/since-0-2","type":"sayso.plan.proposed","subject":"01a2c49e-54a1-773e-b767-bc61f13a5eef","time":"2026-12-30T01:44:00.480207Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-54b7-710f-91b6-b4e0e25b86d1","agent":"proposed","revision":1,"digest":"28d9798b75f74e3a89eab9d7b7bfc6ca2d8521199272d10be698c396f0a15aee","capabilities":["pay"]}}
1	11	2026-12-30 01:44:00.513997+00	01a2c49e-5501-704a-9b0d-49a3e3a7a12a	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.run.started	admin	\\xc5346de8b38a4f94a29b61bc97f2e81339b007f45648bf8a6dccfda3f41a78be	{"specversion":"1.0","id":"01a2c49e-5501-704a-9b0d-49a3e3a7a12a","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.513997Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-54e8-71ca-aeda-55072ad4e133","agent":"halfway","planMode":false}}
1	12	2026-12-30 01:44:00.53308+00	01a2c49e-5515-75d2-8787-90aa20dd4eca	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.plan.proposed	admin	\\x8817006aab40e7fcb033862e7c29dd10f6a23d6e7636e3fdb058c0242790a6ec	{"specversion":"1.0","id":"01a2c49e-5515-75d2-8787-90aa20dd4eca","source":"/acme/since-0-2","type":"sayso.plan.proposed","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.533080Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-5500-7799-b3c6-4ae94483eafe","agent":"halfway","revision":1,"digest":"22ce14c5f8d3d52cb89af6b1fb8f7e22b012ecd6ba8b233ad2880b7d09df7443","capabilities":["pay","pay_asking"]}}
1	13	2026-12-30 01:44:00.574881+00	01a2c49e-553e-70c5-a665-c90b860a1bff	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.plan.approved	admin	\\x12b5953d4bd1c5f33399fc371d4b913f41d85137bc305e554619991075dc354e	{"specversion":"1.0","id":"01a2c49e-553e-70c5-a665-c90b860a1bff","source":"/acme/since-0-2","type":"sayso.plan.approved","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.574881Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-5500-7799-b3c6-4ae94483eafe","agent":"halfway","revision":1,"digest":"22ce14c5f8d3d52cb89af6b1fb8f7e22b012ecd6ba8b233ad2880b7d09df7443","capabilities":["pay","pay_asking"],"decision":"approved","waitedMs":63}}
1	14	2026-12-30 01:44:00.615122+00	01a2c49e-5567-7082-898e-2f5afc3be84d	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.action.started	admin	\\xd4ade681032a267d49163bb735e601e05ced70fd4070803575c5714c673d9779	{"specversion":"1.0","id":"01a2c49e-5567-7082-898e-2f5afc3be84d","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.615122Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-54e8-71ca-aeda-55072ad4e133","stepId":"01a2c49e-5566-744d-985d-221b89c03ef1","agent":"halfway","action":"pay","attempt":1,"inputDigest":"bf5dd3a52039a93099ec993da52fa7a83bbe70ba1a2b202113c7828995b8afe0","planId":"01a2c49e-5500-7799-b3c6-4ae94483eafe","planStepId":"1"}}
1	15	2026-12-30 01:44:00.636538+00	01a2c49e-557c-726d-a137-50dffa3afbb1	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.action.succeeded	admin	\\x979b786e88ea3f729839a08054fdfdc6a5071795dd9834e99b141d85434024f5	{"specversion":"1.0","id":"01a2c49e-557c-726d-a137-50dffa3afbb1","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.636538Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-54e8-71ca-aeda-55072ad4e133","stepId":"01a2c49e-5566-744d-985d-221b89c03ef1","agent":"halfway","action":"pay","attempt":1,"durationMs":15}}
1	16	2026-12-30 01:44:00.670163+00	01a2c49e-559e-73ec-985e-8dbc3868eb0d	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.run.started	admin	\\xb6400ed134b485823d2748123fa10fd5427a50d6a6ff2a067910ca7bbd96f02c	{"specversion":"1.0","id":"01a2c49e-559e-73ec-985e-8dbc3868eb0d","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.670163Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","agent":"each","planMode":false}}
1	17	2026-12-30 01:44:00.719749+00	01a2c49e-55cf-73c8-ac75-82cdf2222a32	01a2c49e-54e8-71ca-aeda-55072ad4e133	sayso.approval.requested	admin	\\xd72b82f77047277ad995c45aeed3554da23cbfa6ee0fc8213961b4c7fd8c155d	{"specversion":"1.0","id":"01a2c49e-55cf-73c8-ac75-82cdf2222a32","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-54e8-71ca-aeda-55072ad4e133","time":"2026-12-30T01:44:00.719749Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5576-7075-9a66-ebf239516b62","runId":"01a2c49e-54e8-71ca-aeda-55072ad4e133","kind":"call","agent":"halfway","action":"pay_asking","riskLevel":"low","inputDigest":"bdee427f2e583ef66bb190c976eba7a6387a8ea5507644bdcd95422ac09a9d1f","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	18	2026-12-30 01:44:00.749855+00	01a2c49e-55ed-7724-8e5a-ebfe38d041f9	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.plan.proposed	admin	\\xf07adb677fbd7125bcd107db44a6caf0bdda79b822ec8ca8dac07e3479ea3d76	{"specversion":"1.0","id":"01a2c49e-55ed-7724-8e5a-ebfe38d041f9","source":"/acme/since-0-2","type":"sayso.plan.proposed","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.749855Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-559c-766f-b4df-65faf0ff2d05","agent":"each","revision":1,"digest":"adb6cc12506de2936e698d5cc3214242444092768d2ebc22ff2280354912ede2","capabilities":["pay_asking","pay"]}}
1	19	2026-12-30 01:44:00.770323+00	01a2c49e-5602-76ad-b05e-d2d2918b31e9	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.plan.approved	admin	\\x133df0438badcb8de0be5a02008b95fc5502b8c879ba9884d2b857d85a2b507d	{"specversion":"1.0","id":"01a2c49e-5602-76ad-b05e-d2d2918b31e9","source":"/acme/since-0-2","type":"sayso.plan.approved","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.770323Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-559c-766f-b4df-65faf0ff2d05","agent":"each","revision":1,"digest":"adb6cc12506de2936e698d5cc3214242444092768d2ebc22ff2280354912ede2","capabilities":["pay_asking","pay"],"decision":"approved","waitedMs":107}}
1	20	2026-12-30 01:44:00.9967+00	01a2c49e-56e4-70ce-afcc-b0cedb19b204	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.approval.requested	admin	\\x87714bff127d21ea54cc6bae38594896f8778716a2fae9d19a30dd974de34c7a	{"specversion":"1.0","id":"01a2c49e-56e4-70ce-afcc-b0cedb19b204","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.996700Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-56b4-75b3-bf3c-fa6d5921de9d","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","kind":"call","agent":"each","action":"pay_asking","riskLevel":"low","inputDigest":"9a3745688fb3f5bc47e173ab82e47db0f415c4226b2a8387c12e3f2b2d9a59eb","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	21	2026-12-30 01:44:00.996858+00	01a2c49e-56e4-70ce-afcc-b0cf55ad1b7e	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.approval.requested	admin	\\x659242646a3b42b1d7e5e36803d24e4a33e4c2b465e2da018b5a277b38261ea2	{"specversion":"1.0","id":"01a2c49e-56e4-70ce-afcc-b0cf55ad1b7e","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.996858Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","kind":"call","agent":"each","action":"pay_asking","riskLevel":"low","inputDigest":"3e57e0c6641a8dd717411bff1e1ff8d5139c9a5f9b953507999b9226deffa580","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	22	2026-12-30 01:44:00.996961+00	01a2c49e-56e4-70ce-afcc-b0d0a84e8cad	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.approval.requested	admin	\\xc5a9020c174c4332e020f4b214eb76f1e81fc9b3faad27f7c15b7b36a2a52d44	{"specversion":"1.0","id":"01a2c49e-56e4-70ce-afcc-b0d0a84e8cad","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:00.996961Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-56b7-711a-a483-94148351d12e","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","kind":"call","agent":"each","action":"pay_asking","riskLevel":"low","inputDigest":"e874a3d0d10cb816ced07ed2135b11e9554055ff02ffe1bb204f1f60ba4015a2","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	23	2026-12-30 01:44:01.211828+00	01a2c49e-57bb-730e-8b21-dd9bcdd2a316	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.approval.approved	admin	\\xf07900be08d22899bf773e60f792d979709db52f40c5bbb2c1440dbff423174e	{"specversion":"1.0","id":"01a2c49e-57bb-730e-8b21-dd9bcdd2a316","source":"/acme/since-0-2","type":"sayso.approval.approved","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:01.211828Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","kind":"call","agent":"each","action":"pay_asking","riskLevel":"low","inputDigest":"3e57e0c6641a8dd717411bff1e1ff8d5139c9a5f9b953507999b9226deffa580","decision":"approved","waitedMs":270}}
1	24	2026-12-30 01:44:01.285245+00	01a2c49e-5805-7110-a3ba-526b53926af5	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.action.started	admin	\\xc3843d18219c123dacd33df9c8df9ac07fc4f4d66755fc6dab4a879439c2029c	{"specversion":"1.0","id":"01a2c49e-5805-7110-a3ba-526b53926af5","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:01.285245Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","stepId":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","agent":"each","action":"pay_asking","attempt":1,"inputDigest":"3e57e0c6641a8dd717411bff1e1ff8d5139c9a5f9b953507999b9226deffa580","planId":"01a2c49e-559c-766f-b4df-65faf0ff2d05","planStepId":"1","approvalId":"01a2c49e-56b5-7117-ae68-e3eca7a8d147"}}
1	25	2026-12-30 01:44:01.307495+00	01a2c49e-581b-7436-a589-80a77825f5ca	01a2c49e-558a-7717-9ec4-7636ca881f80	sayso.action.succeeded	admin	\\xbcbe7d339f72f7265327e185aa665a29c30eb1970617a802f23040e986200a5a	{"specversion":"1.0","id":"01a2c49e-581b-7436-a589-80a77825f5ca","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-558a-7717-9ec4-7636ca881f80","time":"2026-12-30T01:44:01.307495Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-558a-7717-9ec4-7636ca881f80","stepId":"01a2c49e-56b5-7117-ae68-e3ea9c74a171","agent":"each","action":"pay_asking","attempt":1,"durationMs":28}}
1	26	2026-12-30 01:44:01.447746+00	01a2c49e-58a7-743c-b151-58beea4a76c3	01a2c49e-5895-759a-b730-619153757259	sayso.run.started	admin	\\x1de38fcc4285910876eb779ddc1a2b35849a8214e05d26a6e84c51181e7c70bb	{"specversion":"1.0","id":"01a2c49e-58a7-743c-b151-58beea4a76c3","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.447746Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5895-759a-b730-619153757259","agent":"undoing","planMode":false}}
1	27	2026-12-30 01:44:01.489055+00	01a2c49e-58d1-7305-9059-a53c08519108	01a2c49e-5895-759a-b730-619153757259	sayso.plan.proposed	admin	\\x49000e4dc69106ea1562764165cf07b48b3d63d85a5e7ec0e1ded7e84d9a287d	{"specversion":"1.0","id":"01a2c49e-58d1-7305-9059-a53c08519108","source":"/acme/since-0-2","type":"sayso.plan.proposed","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.489055Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-58a5-75c4-beec-dd90feed9b78","agent":"undoing","revision":1,"digest":"e060347734f2fa879ac78e619f4d201efb50e4d05f434e10cb6517c17be38d68","capabilities":["pay","pay_asking"]}}
1	28	2026-12-30 01:44:01.550035+00	01a2c49e-590e-7782-852f-ba29e3003387	01a2c49e-5895-759a-b730-619153757259	sayso.plan.approved	admin	\\x879e2edf082f2c95218337bec61c8f054d066c18a3e53764fbe0e9af6a0c76c5	{"specversion":"1.0","id":"01a2c49e-590e-7782-852f-ba29e3003387","source":"/acme/since-0-2","type":"sayso.plan.approved","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.550035Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-58a5-75c4-beec-dd90feed9b78","agent":"undoing","revision":1,"digest":"e060347734f2fa879ac78e619f4d201efb50e4d05f434e10cb6517c17be38d68","capabilities":["pay","pay_asking"],"decision":"approved","waitedMs":109}}
1	29	2026-12-30 01:44:01.593338+00	01a2c49e-5939-7248-b8d3-e64fc650f9d3	01a2c49e-5895-759a-b730-619153757259	sayso.action.started	admin	\\xb96a70bd2f38e199955275e7daff067eaba15e0c51ce05cdc3f9229160baf55f	{"specversion":"1.0","id":"01a2c49e-5939-7248-b8d3-e64fc650f9d3","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.593338Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5895-759a-b730-619153757259","stepId":"01a2c49e-5933-76d2-93b9-93c45b536536","agent":"undoing","action":"pay","attempt":1,"inputDigest":"d08e276199ca88da84c82f59d96997e37dff675c5f3873ab7c1fde3076269931","planId":"01a2c49e-58a5-75c4-beec-dd90feed9b78","planStepId":"1"}}
1	30	2026-12-30 01:44:01.61706+00	01a2c49e-5951-7172-9c80-8291129177ad	01a2c49e-5895-759a-b730-619153757259	sayso.action.succeeded	admin	\\x648e97a2493185d32362797ad25dcbab540ef07e0830c96bb34790f06ec55c36	{"specversion":"1.0","id":"01a2c49e-5951-7172-9c80-8291129177ad","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.617060Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5895-759a-b730-619153757259","stepId":"01a2c49e-5933-76d2-93b9-93c45b536536","agent":"undoing","action":"pay","attempt":1,"durationMs":25}}
1	31	2026-12-30 01:44:01.617103+00	01a2c49e-5951-7172-9c80-829212e52516	01a2c49e-5895-759a-b730-619153757259	sayso.action.started	admin	\\x95893490301106dd3c2da4b5c80e5d1b31bc58a66fb445e5c427d3d286cf97ca	{"specversion":"1.0","id":"01a2c49e-5951-7172-9c80-829212e52516","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.617103Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5895-759a-b730-619153757259","stepId":"01a2c49e-594b-717a-94b7-53f291d1dd51","agent":"undoing","action":"pay","attempt":1,"inputDigest":"53243de259a4b8178d777794ee1652b495a0dd0b46db37c476474fd4d7b93f10","planId":"01a2c49e-58a5-75c4-beec-dd90feed9b78","planStepId":"2"}}
1	32	2026-12-30 01:44:01.635354+00	01a2c49e-5963-769f-b1e8-de6128b335f8	01a2c49e-5895-759a-b730-619153757259	sayso.action.succeeded	admin	\\x1383b016be222fbfcf9a719719ca448fb9ded726f2bcde19c5f43e11274ef55e	{"specversion":"1.0","id":"01a2c49e-5963-769f-b1e8-de6128b335f8","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.635354Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5895-759a-b730-619153757259","stepId":"01a2c49e-594b-717a-94b7-53f291d1dd51","agent":"undoing","action":"pay","attempt":1,"durationMs":22}}
1	33	2026-12-30 01:44:01.670487+00	01a2c49e-5986-71d3-a71d-3ae7a6774b12	01a2c49e-5895-759a-b730-619153757259	sayso.approval.requested	admin	\\x68c45c421d4fdfe47e86dd6d6964ff0c1ce467f455330973cbf41554e13f1a12	{"specversion":"1.0","id":"01a2c49e-5986-71d3-a71d-3ae7a6774b12","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.670487Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5961-72c5-9963-80471d9ace7b","runId":"01a2c49e-5895-759a-b730-619153757259","kind":"call","agent":"undoing","action":"pay_asking","riskLevel":"low","inputDigest":"865da3f5ae130e7e66bff91268e2602b42f244db0d2b8e59da8e520f04e91082","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	34	2026-12-30 01:44:01.702951+00	01a2c49e-59a6-7103-ab19-1d77289ba8f7	01a2c49e-5895-759a-b730-619153757259	sayso.approval.denied	admin	\\x17713738a50b30ace167080db37a6120f5a957db209c4e9836694e0799afad24	{"specversion":"1.0","id":"01a2c49e-59a6-7103-ab19-1d77289ba8f7","source":"/acme/since-0-2","type":"sayso.approval.denied","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.702951Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5961-72c5-9963-80471d9ace7b","runId":"01a2c49e-5895-759a-b730-619153757259","kind":"call","agent":"undoing","action":"pay_asking","riskLevel":"low","inputDigest":"865da3f5ae130e7e66bff91268e2602b42f244db0d2b8e59da8e520f04e91082","decision":"denied","waitedMs":69}}
1	35	2026-12-30 01:44:01.840125+00	01a2c49e-5a30-7229-a645-ca3f78f02fc0	01a2c49e-5895-759a-b730-619153757259	sayso.approval.requested	admin	\\x277cd537193ee65eb9a9562d7f4ef7f2c9a953ae13861a82b7bcfc33c6d7ebed	{"specversion":"1.0","id":"01a2c49e-5a30-7229-a645-ca3f78f02fc0","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-5895-759a-b730-619153757259","time":"2026-12-30T01:44:01.840125Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-59d1-7051-a731-52bf4156b59b","runId":"01a2c49e-5895-759a-b730-619153757259","kind":"call","agent":"undoing","action":"take_back","riskLevel":"low","inputDigest":"53243de259a4b8178d777794ee1652b495a0dd0b46db37c476474fd4d7b93f10","reasons":[{"rule":"take_back","cause":"condition"}]}}
1	36	2026-12-30 01:44:01.876834+00	01a2c49e-5a54-76ae-a39f-1c9a7388c497	01a2c49e-5a3b-727d-aed0-f6346217c782	sayso.run.started	admin	\\xf4012b3855ab7cb508bc75fd156bf9d4b3cbfaba29cb4c7190c28136aa7f3222	{"specversion":"1.0","id":"01a2c49e-5a54-76ae-a39f-1c9a7388c497","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5a3b-727d-aed0-f6346217c782","time":"2026-12-30T01:44:01.876834Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5a3b-727d-aed0-f6346217c782","agent":"undone","planMode":false}}
1	37	2026-12-30 01:44:01.876921+00	01a2c49e-5a54-76ae-a39f-1c9bc2ca0d5b	01a2c49e-5a3b-727d-aed0-f6346217c782	sayso.action.started	admin	\\xe28407989f17510bd02f2983a4705f998d4ec8fbfe54acc3446d20caa2b3eee8	{"specversion":"1.0","id":"01a2c49e-5a54-76ae-a39f-1c9bc2ca0d5b","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-5a3b-727d-aed0-f6346217c782","time":"2026-12-30T01:44:01.876921Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5a3b-727d-aed0-f6346217c782","stepId":"01a2c49e-5a51-7300-840b-72221e4558d2","agent":"undone","action":"pay","attempt":1,"inputDigest":"e067ca1ee55f5eb4f9d740b63420d53dc3928b4c17541e398609bbc77d0e03cd"}}
1	38	2026-12-30 01:44:01.910413+00	01a2c49e-5a76-74df-94c7-e9dcd92b6da6	01a2c49e-5a3b-727d-aed0-f6346217c782	sayso.action.succeeded	admin	\\xc5195f3828cad0d10871dcbc20ba0b1b6eb389e4c451789c8c99bd5c495e2edb	{"specversion":"1.0","id":"01a2c49e-5a76-74df-94c7-e9dcd92b6da6","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-5a3b-727d-aed0-f6346217c782","time":"2026-12-30T01:44:01.910413Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5a3b-727d-aed0-f6346217c782","stepId":"01a2c49e-5a51-7300-840b-72221e4558d2","agent":"undone","action":"pay","attempt":1,"durationMs":26}}
1	39	2026-12-30 01:44:01.91046+00	01a2c49e-5a76-74df-94c7-e9ddd046c4f0	01a2c49e-5a3b-727d-aed0-f6346217c782	sayso.run.succeeded	admin	\\x3ce9a49aa8eb8c9d2c9732e4254dcd886c8e212192b5a6f34ca4484278caa4d4	{"specversion":"1.0","id":"01a2c49e-5a76-74df-94c7-e9ddd046c4f0","source":"/acme/since-0-2","type":"sayso.run.succeeded","subject":"01a2c49e-5a3b-727d-aed0-f6346217c782","time":"2026-12-30T01:44:01.910460Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5a3b-727d-aed0-f6346217c782","agent":"undone","planMode":false,"durationMs":58,"inputTokens":0,"outputTokens":0,"credits":0}}
1	40	2026-12-30 01:44:02.112952+00	01a2c49e-5b40-74b0-9b95-41b3d5da1db3	01a2c49e-5b16-75c7-9028-030cb962a9f8	sayso.run.started	admin	\\x33373b425e5f5545c16bd2f0751cda24291984f6e81ab2f8985e20b127faf65a	{"specversion":"1.0","id":"01a2c49e-5b40-74b0-9b95-41b3d5da1db3","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5b16-75c7-9028-030cb962a9f8","time":"2026-12-30T01:44:02.112952Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5b16-75c7-9028-030cb962a9f8","agent":"undone","undoes":"01a2c49e-5a3b-727d-aed0-f6346217c782","planMode":false}}
1	41	2026-12-30 01:44:02.132208+00	01a2c49e-5b54-7066-a117-c57bb4c26d18	01a2c49e-5b16-75c7-9028-030cb962a9f8	sayso.plan.proposed	admin	\\xebada3d924c5e239e7ef8a2312a7a4de0e69e832cb639653e58e7afeed720034	{"specversion":"1.0","id":"01a2c49e-5b54-7066-a117-c57bb4c26d18","source":"/acme/since-0-2","type":"sayso.plan.proposed","subject":"01a2c49e-5b16-75c7-9028-030cb962a9f8","time":"2026-12-30T01:44:02.132208Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-5b3b-7794-b5dc-aae658d95cc3","agent":"undone","revision":1,"digest":"9d8f366bacde2a5ce3067385918e72cb3d5211b684ab8ca63933947b51c805f7","capabilities":["take_back"]}}
1	42	2026-12-30 01:44:02.282012+00	01a2c49e-5be9-75ff-b467-f7f6091a45aa	01a2c49e-5b72-7233-84e3-b17ad56da72b	sayso.run.started	admin	\\x9957054fd60a0ea8aa6e73b44d8322f69e9a8b0f2bbade37a0350c2d66e50d24	{"specversion":"1.0","id":"01a2c49e-5be9-75ff-b467-f7f6091a45aa","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5b72-7233-84e3-b17ad56da72b","time":"2026-12-30T01:44:02.282012Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5b72-7233-84e3-b17ad56da72b","agent":"budget","planMode":false}}
1	43	2026-12-30 01:44:02.282065+00	01a2c49e-5bea-74a6-b4a9-494613e218b0	01a2c49e-5b72-7233-84e3-b17ad56da72b	sayso.action.started	admin	\\xe9fc2385d87bed6ae7545376059bc9d07a1d6507c764ae6fdde45db9122c74ea	{"specversion":"1.0","id":"01a2c49e-5bea-74a6-b4a9-494613e218b0","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-5b72-7233-84e3-b17ad56da72b","time":"2026-12-30T01:44:02.282065Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5b72-7233-84e3-b17ad56da72b","stepId":"01a2c49e-5b7d-77fc-9c93-5a8ac50c82fb","agent":"budget","action":"pay_limited","attempt":1,"inputDigest":"4cfa410dbdbcf00a60439f880946e45d87cb3346dac9a62d9f4ee4f3d5e5e976","budgets":["per-payee"]}}
1	44	2026-12-30 01:44:02.304901+00	01a2c49e-5c00-71e3-a377-728b9e0a3db9	01a2c49e-5b72-7233-84e3-b17ad56da72b	sayso.action.succeeded	admin	\\x4b2d34aa61cd024ec6c664fcdf99b48e023fe9a7efbb7ec16a93584787b845b4	{"specversion":"1.0","id":"01a2c49e-5c00-71e3-a377-728b9e0a3db9","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-5b72-7233-84e3-b17ad56da72b","time":"2026-12-30T01:44:02.304901Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5b72-7233-84e3-b17ad56da72b","stepId":"01a2c49e-5b7d-77fc-9c93-5a8ac50c82fb","agent":"budget","action":"pay_limited","attempt":1,"budgets":["per-payee"],"durationMs":121}}
1	45	2026-12-30 01:44:02.313967+00	01a2c49e-5c09-76b4-8676-c403699dede8	01a2c49e-5b72-7233-84e3-b17ad56da72b	sayso.approval.requested	admin	\\xf00a09f1b475f8bebbcbf471a24541648be8086e2ed9b7e61fefd1aa439455fe	{"specversion":"1.0","id":"01a2c49e-5c09-76b4-8676-c403699dede8","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-5b72-7233-84e3-b17ad56da72b","time":"2026-12-30T01:44:02.313967Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5bff-7697-8e7a-fceb8c76f0c0","runId":"01a2c49e-5b72-7233-84e3-b17ad56da72b","kind":"call","agent":"budget","action":"pay_limited","riskLevel":"low","inputDigest":"983a433684922915335a8299976bbacff28d496f2e3a7f086178005151f2410c","reasons":[{"rule":"per-payee","cause":"budget"}]}}
1	46	2026-12-30 01:44:02.36901+00	01a2c49e-5c40-73f1-80b8-01ff52f1d506	01a2c49e-5c0e-7438-879f-69df4fe0dd86	sayso.run.started	admin	\\x49685d72b5d8833a5cf2fb01cb4aee50a26367b543c06d683b9efd4c97b5d653	{"specversion":"1.0","id":"01a2c49e-5c40-73f1-80b8-01ff52f1d506","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","time":"2026-12-30T01:44:02.369010Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","agent":"amended","planMode":false}}
1	47	2026-12-30 01:44:02.398283+00	01a2c49e-5c5e-75e3-96df-0d2918d40def	01a2c49e-5c0e-7438-879f-69df4fe0dd86	sayso.approval.requested	admin	\\x203d52e83b747a2bdafd5fb94fa5ef03b43ea1342300d5068493908dc155ebba	{"specversion":"1.0","id":"01a2c49e-5c5e-75e3-96df-0d2918d40def","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","time":"2026-12-30T01:44:02.398283Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5c19-7260-b8ce-e151e635fc30","runId":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","kind":"call","agent":"amended","action":"pay_by_two","riskLevel":"low","inputDigest":"8a2d1c6fe73c25cd46f10bd8e94b1530fde7622c88e8ac4f8088e3352a0a05f3","reasons":[{"rule":"pay_by_two","cause":"always"}]}}
1	48	2026-12-30 01:44:02.44098+00	01a2c49e-5c88-7377-b06a-ef1d64e66e10	01a2c49e-5c0e-7438-879f-69df4fe0dd86	sayso.approval.amended	admin	\\x99a67950e7a71adfda0fb11ee2eb583568d73d9dd85f7bd34d01504c7942c271	{"specversion":"1.0","id":"01a2c49e-5c88-7377-b06a-ef1d64e66e10","source":"/acme/since-0-2","type":"sayso.approval.amended","subject":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","time":"2026-12-30T01:44:02.440980Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5c19-7260-b8ce-e151e635fc30","runId":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","kind":"call","agent":"amended","action":"pay_by_two","riskLevel":"low","inputDigest":"4e5f7fbccbb6bb8fc23af8b359eb22d25bc2b37d709f0e6d9e4590edd26656c0","revision":2}}
1	49	2026-12-30 01:44:02.44124+00	01a2c49e-5c89-7601-9789-1cc77863943c	01a2c49e-5c0e-7438-879f-69df4fe0dd86	sayso.approval.voted	admin	\\x566e3ac70517403fc6b1d3a591fea1e9ff74013d98448f61171e75c5e27ccb8d	{"specversion":"1.0","id":"01a2c49e-5c89-7601-9789-1cc77863943c","source":"/acme/since-0-2","type":"sayso.approval.voted","subject":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","time":"2026-12-30T01:44:02.441240Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5c19-7260-b8ce-e151e635fc30","runId":"01a2c49e-5c0e-7438-879f-69df4fe0dd86","kind":"call","agent":"amended","action":"pay_by_two","riskLevel":"low","inputDigest":"4e5f7fbccbb6bb8fc23af8b359eb22d25bc2b37d709f0e6d9e4590edd26656c0","revision":2,"decision":"approved"}}
1	50	2026-12-30 01:44:02.468642+00	01a2c49e-5ca4-756c-a484-a1e65bdc4b86	01a2c49e-5c99-72b9-9232-c5f7eef118e2	sayso.run.started	admin	\\x34cfb981b2bb80249c2e79d66aeaa8b01d5db873790e58d8bc4d4a8e4a719d83	{"specversion":"1.0","id":"01a2c49e-5ca4-756c-a484-a1e65bdc4b86","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","time":"2026-12-30T01:44:02.468642Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","agent":"escalated","planMode":false}}
1	51	2026-12-30 01:44:02.486564+00	01a2c49e-5cb6-761a-900e-b1e6f0196d1a	01a2c49e-5c99-72b9-9232-c5f7eef118e2	sayso.approval.requested	admin	\\x0b99985bd1d5718a7a35c744af29ddf7d60768325d8c0565486b6e24dad44968	{"specversion":"1.0","id":"01a2c49e-5cb6-761a-900e-b1e6f0196d1a","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","time":"2026-12-30T01:44:02.486564Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0","runId":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","kind":"call","agent":"escalated","action":"pay_escalating","riskLevel":"low","inputDigest":"841261d8b6643fe7aff251a0dbf61ff982bb19a75692c43a4ae2db493e2ed204","reasons":[{"rule":"pay_escalating","cause":"always"}]}}
32	15	2026-12-30 01:44:06.17829+00	01a2c49e-6b22-70d9-8c77-5bd0058ec077	01a2c49e-6b1d-71d5-adf9-dc49a297722d	sayso.skill.activated	admin	\\xd8c98e5c57566f40e8ee1d220a6dca456a885467aa936009caec3df869f5c9cf	{"specversion":"1.0","id":"01a2c49e-6b22-70d9-8c77-5bd0058ec077","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","time":"2026-12-30T01:44:06.178290Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","agent":"parent","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
1	52	2026-12-30 01:44:03.898159+00	01a2c49e-623a-75d7-8416-7969393a16f1	01a2c49e-5c99-72b9-9232-c5f7eef118e2	sayso.approval.escalated	sayso	\\x486c49f9600ec094b934494edd92bc8138895279fa32f5ccec3fb3ef3034bc92	{"specversion":"1.0","id":"01a2c49e-623a-75d7-8416-7969393a16f1","source":"/acme/since-0-2","type":"sayso.approval.escalated","subject":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","time":"2026-12-30T01:44:03.898159Z","datacontenttype":"application/json","data":{"actor":"sayso","approvalId":"01a2c49e-5ca3-71dd-a0ca-0fecf1a425d0","runId":"01a2c49e-5c99-72b9-9232-c5f7eef118e2","kind":"call","agent":"escalated","action":"pay_escalating","riskLevel":"low","inputDigest":"841261d8b6643fe7aff251a0dbf61ff982bb19a75692c43a4ae2db493e2ed204"}}
1	53	2026-12-30 01:44:04.102649+00	01a2c49e-6306-774b-adbc-997dcd852a5f	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.run.started	admin	\\x83d723ec73f312588798fcfbcfa4889cd90c6a12b961e3a081065ba8c4fa5c8a	{"specversion":"1.0","id":"01a2c49e-6306-774b-adbc-997dcd852a5f","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.102649Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","agent":"standing","planMode":false}}
1	54	2026-12-30 01:44:04.119121+00	01a2c49e-6317-747a-afe1-a2cff7cb0ee6	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.approval.requested	admin	\\x9fc9adb2fe255ce6350724205f91da2dc512e3cda0529b4b1bc60d5d49c283ba	{"specversion":"1.0","id":"01a2c49e-6317-747a-afe1-a2cff7cb0ee6","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.119121Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6305-75db-a6e8-76e6e185f4bc","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","kind":"call","agent":"standing","action":"pay_asking","riskLevel":"low","inputDigest":"8648ea4a8100826627c02fc7f8d064066ec50599f2d3a3eab1b0065e071cebd4","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	55	2026-12-30 01:44:04.128738+00	01a2c49e-6320-7635-8464-063f78b098b9	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.approval.approved	admin	\\x09b08301d22b747f403ab617c006f5f3f3f23d5be963d7755bf7ece0135c97f7	{"specversion":"1.0","id":"01a2c49e-6320-7635-8464-063f78b098b9","source":"/acme/since-0-2","type":"sayso.approval.approved","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.128738Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6305-75db-a6e8-76e6e185f4bc","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","kind":"call","agent":"standing","action":"pay_asking","riskLevel":"low","inputDigest":"8648ea4a8100826627c02fc7f8d064066ec50599f2d3a3eab1b0065e071cebd4","decision":"approved","waitedMs":26}}
1	56	2026-12-30 01:44:04.129092+00	01a2c49e-6321-77a7-8737-1ef114cde90e	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.standing_approval.granted	admin	\\x1dcb85edd5dc5e11afb50d98067e174d57bd2b30ef7f92adfa091039ed6fc0a3	{"specversion":"1.0","id":"01a2c49e-6321-77a7-8737-1ef114cde90e","source":"/acme/since-0-2","type":"sayso.standing_approval.granted","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.129092Z","datacontenttype":"application/json","data":{"actor":"admin","standingApprovalId":"01a2c49e-6305-75db-a6e8-76e6e185f4bc","user":"admin","requester":"admin","agent":"standing","action":"pay_asking","expiresAt":"2026-12-31T01:44:04.128365Z","hasCondition":true}}
1	57	2026-12-30 01:44:04.150896+00	01a2c49e-6336-7198-b080-96d60768882a	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.action.started	admin	\\xf79b485f58bd5fb131dd3bfdce59e6c5d7a775c6fd9d3fd949411b36a3d94065	{"specversion":"1.0","id":"01a2c49e-6336-7198-b080-96d60768882a","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.150896Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","stepId":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","agent":"standing","action":"pay_asking","attempt":1,"inputDigest":"8648ea4a8100826627c02fc7f8d064066ec50599f2d3a3eab1b0065e071cebd4","approvalId":"01a2c49e-6305-75db-a6e8-76e6e185f4bc"}}
1	58	2026-12-30 01:44:04.155792+00	01a2c49e-633b-771a-9aa7-b58a0fe8ec20	01a2c49e-62fc-726c-8098-091a13a965ed	sayso.action.succeeded	admin	\\x2259436826c55d8af48043a9cddfcf1d71c5d247e4cd3996d13d5c935c7742f0	{"specversion":"1.0","id":"01a2c49e-633b-771a-9aa7-b58a0fe8ec20","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-62fc-726c-8098-091a13a965ed","time":"2026-12-30T01:44:04.155792Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-62fc-726c-8098-091a13a965ed","stepId":"01a2c49e-6305-75db-a6e8-76e4fde2f51d","agent":"standing","action":"pay_asking","attempt":1,"durationMs":4}}
1	59	2026-12-30 01:44:04.1817+00	01a2c49e-6355-72ac-b623-c8b16c18acce	01a2c49e-634c-759e-8fd9-7404d0e93b82	sayso.run.started	admin	\\x5b27aac2697e5fc4de091c30b3baf80b788ccb62ce08babb0adbc77572ec5263	{"specversion":"1.0","id":"01a2c49e-6355-72ac-b623-c8b16c18acce","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-634c-759e-8fd9-7404d0e93b82","time":"2026-12-30T01:44:04.181700Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-634c-759e-8fd9-7404d0e93b82","agent":"held","planMode":false}}
1	60	2026-12-30 01:44:04.192522+00	01a2c49e-6360-77ce-b37d-73ea39d42d58	01a2c49e-634c-759e-8fd9-7404d0e93b82	sayso.approval.requested	admin	\\xf608540659613c304145db49eba04c8a6da843ab8701b6eb4c73989fd7a88005	{"specversion":"1.0","id":"01a2c49e-6360-77ce-b37d-73ea39d42d58","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-634c-759e-8fd9-7404d0e93b82","time":"2026-12-30T01:44:04.192522Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6353-720c-9ae8-9376c3856d00","runId":"01a2c49e-634c-759e-8fd9-7404d0e93b82","kind":"call","agent":"held","action":"pay_asking","riskLevel":"low","inputDigest":"4d534627c091171921c3373295a734daa3fa4b5e853fdc204cca59fc9a4f6d84","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	61	2026-12-30 01:44:04.225566+00	01a2c49e-6381-70c5-9168-6cd674d12dc5	\N	sayso.catalog.changed	admin	\\x968a809ddc5c097d5d60a2ba0e4c383f7f76b3ab3892ba8ae826a08aaf7adff4	{"specversion":"1.0","id":"01a2c49e-6381-70c5-9168-6cd674d12dc5","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:44:04.225566Z","datacontenttype":"application/json","data":{"actor":"admin","version":7,"changes":[{"list":"agents","name":"held","change":"updated","fields":["paused"]}]}}
1	62	2026-12-30 01:44:04.225649+00	01a2c49e-6381-70c5-9168-6cd7fde36602	\N	sayso.agent.paused	admin	\\x2e39f24ad59265b4bf778e7fa4e4f6d8e62fa22018f9ca37d5c37ad6377b3e66	{"specversion":"1.0","id":"01a2c49e-6381-70c5-9168-6cd7fde36602","source":"/acme/since-0-2","type":"sayso.agent.paused","time":"2026-12-30T01:44:04.225649Z","datacontenttype":"application/json","data":{"actor":"admin","agent":"held"}}
1	63	2026-12-30 01:44:04.251713+00	01a2c49e-639b-7559-9194-1012aa5599db	01a2c49e-634c-759e-8fd9-7404d0e93b82	sayso.approval.approved	admin	\\x67582edbdf3eea4c5ded53f77adc58e24ddf70dfacb81acf4a6fa85de8f23222	{"specversion":"1.0","id":"01a2c49e-639b-7559-9194-1012aa5599db","source":"/acme/since-0-2","type":"sayso.approval.approved","subject":"01a2c49e-634c-759e-8fd9-7404d0e93b82","time":"2026-12-30T01:44:04.251713Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6353-720c-9ae8-9376c3856d00","runId":"01a2c49e-634c-759e-8fd9-7404d0e93b82","kind":"call","agent":"held","action":"pay_asking","riskLevel":"low","inputDigest":"4d534627c091171921c3373295a734daa3fa4b5e853fdc204cca59fc9a4f6d84","decision":"approved","waitedMs":72}}
1	64	2026-12-30 01:44:04.297267+00	01a2c49e-63c9-77bb-b26e-89b096a9f5a5	01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	sayso.run.started	admin	\\xf700e6dbdb93337e67929d997172af7d3b4d0218afc92363d50a4122653f1ce5	{"specversion":"1.0","id":"01a2c49e-63c9-77bb-b26e-89b096a9f5a5","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","time":"2026-12-30T01:44:04.297267Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","agent":"connecting","planMode":false}}
1	65	2026-12-30 01:44:04.297308+00	01a2c49e-63c9-77bb-b26e-89b14f1c6d49	01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	sayso.action.started	admin	\\xd5f98ba7bcefbf6621fa804e5f2d584eb5d16bdc909fe8ffcfad1820c89c98be	{"specversion":"1.0","id":"01a2c49e-63c9-77bb-b26e-89b14f1c6d49","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","time":"2026-12-30T01:44:04.297308Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","stepId":"01a2c49e-63c7-7326-be1a-20198396c255","agent":"connecting","action":"add_event","attempt":1,"inputDigest":"3e917fca5d4b2a7d82bb860a70e7f0022d09ea8fe377fce0b01e0784b3ddb95c","credential":"calendar"}}
1	66	2026-12-30 01:44:04.314908+00	01a2c49e-63da-7544-9bdb-70683bb4969c	01a2c49e-63c0-77ba-ab74-8fa5b9a8228f	sayso.action.failed	admin	\\x8d966cd12718560b2ebaeac7ff9f1c2c6f4f8b2b8c08293e2a94d2153327195c	{"specversion":"1.0","id":"01a2c49e-63da-7544-9bdb-70683bb4969c","source":"/acme/since-0-2","type":"sayso.action.failed","subject":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","time":"2026-12-30T01:44:04.314908Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-63c0-77ba-ab74-8fa5b9a8228f","stepId":"01a2c49e-63c7-7326-be1a-20198396c255","agent":"connecting","action":"add_event","attempt":1,"durationMs":19}}
1	67	2026-12-30 01:44:04.340256+00	01a2c49e-63f4-70ec-9020-30bbc9d9845d	\N	sayso.catalog.changed	admin	\\xd9998f006898b5973488ca65c31d38038dc0214b00e17482bc3caa43e544d4fb	{"specversion":"1.0","id":"01a2c49e-63f4-70ec-9020-30bbc9d9845d","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:44:04.340256Z","datacontenttype":"application/json","data":{"actor":"admin","version":8,"changes":[{"list":"keys","name":"01a2c49e-63ec-77e1-8f40-ea5c628b3e8b","change":"created","key":{"user":"admin","scopes":["run"],"agents":["session"]}}]}}
1	68	2026-12-30 01:44:04.362491+00	01a2c49e-640a-7505-827b-b51886f4ea54	\N	sayso.catalog.changed	admin	\\x991d6f2f9c3d002c9d87da84da766b96fed279060358abd4b8e155a775dc157f	{"specversion":"1.0","id":"01a2c49e-640a-7505-827b-b51886f4ea54","source":"/acme/since-0-2","type":"sayso.catalog.changed","time":"2026-12-30T01:44:04.362491Z","datacontenttype":"application/json","data":{"actor":"admin","version":9,"changes":[{"list":"agents","name":"session","change":"updated","fields":["description"]}]}}
1	69	2026-12-30 01:44:04.437403+00	01a2c49e-6455-721b-8d3f-3f40201ac304	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.run.started	admin	\\xb9a5b0dc28d2c649eb3c459dee92f5a771be3f41288b9ba01c178ec6576e55ba	{"specversion":"1.0","id":"01a2c49e-6455-721b-8d3f-3f40201ac304","source":"/acme/since-0-2","type":"sayso.run.started","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.437403Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","agent":"session","planMode":false}}
1	70	2026-12-30 01:44:04.437435+00	01a2c49e-6455-721b-8d3f-3f41387146fc	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.action.started	admin	\\xcd3187802ecf47bb163f4a56fbe4852b9779a333fc276762ec3076b38bcd1a90	{"specversion":"1.0","id":"01a2c49e-6455-721b-8d3f-3f41387146fc","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.437435Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","stepId":"01a2c49e-6454-762b-a38f-f27c548917cb","agent":"session","action":"pay","attempt":1,"inputDigest":"ee7c28d0478d0eae855ec8d14cef763343bbe590da65a907675a9473f3509d73"}}
1	71	2026-12-30 01:44:04.448522+00	01a2c49e-6460-7785-8719-00825b36837f	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.action.succeeded	admin	\\x9615df22e2bc5fff991ee90c9a9e9af64b05c1a31e2ca7e0bd891719cd79bbcd	{"specversion":"1.0","id":"01a2c49e-6460-7785-8719-00825b36837f","source":"/acme/since-0-2","type":"sayso.action.succeeded","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.448522Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","stepId":"01a2c49e-6454-762b-a38f-f27c548917cb","agent":"session","action":"pay","attempt":1,"durationMs":16}}
1	72	2026-12-30 01:44:04.478465+00	01a2c49e-647e-75b9-90a3-68e93ee461f7	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.approval.requested	admin	\\xfd94b06525148290a9b66c29cbaf9af51406dd389b044fd087f4872172debfd2	{"specversion":"1.0","id":"01a2c49e-647e-75b9-90a3-68e93ee461f7","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.478465Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-646e-7592-8d51-2fda687b282c","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","kind":"call","agent":"session","action":"pay_asking","riskLevel":"low","inputDigest":"659f3559d28af42448fe4669b0a6d8d8b438516927f3ccae643a5a1cbcff0895","reasons":[{"rule":"pay_asking","cause":"always"}]}}
1	73	2026-12-30 01:44:04.48213+00	01a2c49e-6482-75a6-a714-b10a965290b0	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.action.started	admin	\\x24709abdcead9438b891246f705041ed437b0f60d118c6fc1c8a5572db9e4ded	{"specversion":"1.0","id":"01a2c49e-6482-75a6-a714-b10a965290b0","source":"/acme/since-0-2","type":"sayso.action.started","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.482130Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","stepId":"01a2c49e-6480-7719-9cdc-c00041b2b2cd","agent":"session","action":"shell","attempt":1,"inputDigest":"cc7f52d5e938609dfd6af7d7108a3e6a9e5ce464c0510568c2ba6674c8cecb9e"}}
1	74	2026-12-30 01:44:04.505889+00	01a2c49e-6499-767d-8c2a-efd35c289c32	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.approval.requested	admin	\\x88dc08e30f660fee869dac88ed51e493349bd3038b714f7db22c39490897d848	{"specversion":"1.0","id":"01a2c49e-6499-767d-8c2a-efd35c289c32","source":"/acme/since-0-2","type":"sayso.approval.requested","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.505889Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-648f-766f-ac8d-0d656ba44857","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","kind":"call","agent":"session","action":"shell","riskLevel":"low","inputDigest":"a7ea6bbf70f57b58e6c4ddfc1e3e328a7c7de057f74079f40aab68c3bec5a0e7","reasons":[{"rule":"shell","cause":"condition"}]}}
1	75	2026-12-30 01:44:04.510848+00	01a2c49e-649e-70ad-8d81-73377b9c33db	01a2c49e-6427-75ce-a345-e36d6c310120	sayso.approval.approved	admin	\\x6f2e9d0921087b380ed56a144063d083e2ab14a8441841da19c444468a8bfe7c	{"specversion":"1.0","id":"01a2c49e-649e-70ad-8d81-73377b9c33db","source":"/acme/since-0-2","type":"sayso.approval.approved","subject":"01a2c49e-6427-75ce-a345-e36d6c310120","time":"2026-12-30T01:44:04.510848Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-648f-766f-ac8d-0d656ba44857","runId":"01a2c49e-6427-75ce-a345-e36d6c310120","kind":"call","agent":"session","action":"shell","riskLevel":"low","inputDigest":"a7ea6bbf70f57b58e6c4ddfc1e3e328a7c7de057f74079f40aab68c3bec5a0e7","decision":"approved","waitedMs":16}}
32	1	2026-12-30 01:44:05.968245+00	01a2c49e-6a50-758b-929b-9cdbff50c35f	\N	sayso.catalog.changed	sayso	\\xc13b103c5ba90a890485eff8cf5429796994b10e54e5dd3b0e07b385092a9f5b	{"specversion":"1.0","id":"01a2c49e-6a50-758b-929b-9cdbff50c35f","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-30T01:44:05.968245Z","datacontenttype":"application/json","data":{"actor":"sayso","version":1,"changes":[{"list":"settings","name":"settings","change":"created"},{"list":"users","name":"admin","change":"created"},{"list":"keys","name":"01a2c49e-69c4-7112-8853-c283126fc853","change":"created","key":{"user":"admin","name":"first"}}]}}
32	16	2026-12-30 01:44:06.249087+00	01a2c49e-6b69-7286-9aac-b8848273122d	01a2c49e-6acf-7334-8b16-c26f2a8ee608	sayso.plan.proposed	admin	\\x584b3f9a5a4203c4b504261b7f8c59b19047f1132e053177ffff9c997e1dacae	{"specversion":"1.0","id":"01a2c49e-6b69-7286-9aac-b8848273122d","source":"/acme/paused","type":"sayso.plan.proposed","subject":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","time":"2026-12-30T01:44:06.249087Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2c49e-6b4c-7203-8492-cbf0744c05d9","agent":"plan","revision":1,"digest":"c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58","capabilities":["wire"]}}
32	2	2026-12-30 01:44:06.051527+00	01a2c49e-6aa3-727f-9ab9-46cbdef6a191	\N	sayso.catalog.changed	admin	\\x3da66ec2ba174b2cd4cb490c2b35ec4d2cdd89a5b58c3b67a43b2d387312cdc1	{"specversion":"1.0","id":"01a2c49e-6aa3-727f-9ab9-46cbdef6a191","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-30T01:44:06.051527Z","datacontenttype":"application/json","data":{"actor":"admin","version":2,"changes":[{"list":"models","name":"plan","change":"created"},{"list":"models","name":"call","change":"created"},{"list":"models","name":"retry","change":"created"},{"list":"models","name":"question","change":"created"},{"list":"models","name":"client","change":"created"},{"list":"models","name":"child","change":"created"},{"list":"models","name":"parent","change":"created"},{"list":"actions","name":"wire","change":"created"},{"list":"skills","name":"Wires","change":"created"},{"list":"agents","name":"plan","change":"created"},{"list":"agents","name":"call","change":"created"},{"list":"agents","name":"retry","change":"created"},{"list":"agents","name":"question","change":"created"},{"list":"agents","name":"client","change":"created"},{"list":"agents","name":"child","change":"created"},{"list":"agents","name":"parent","change":"created"},{"list":"toolPolicy","name":"asks","change":"created"}]}}
32	3	2026-12-30 01:44:06.082459+00	01a2c49e-6ac2-7468-9a24-d2910ca60f21	\N	sayso.catalog.changed	admin	\\x3befad53c3c1f3691612120e82618387449920dc6456ea744d1e39e3ee5196b7	{"specversion":"1.0","id":"01a2c49e-6ac2-7468-9a24-d2910ca60f21","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-30T01:44:06.082459Z","datacontenttype":"application/json","data":{"actor":"admin","version":3,"changes":[{"list":"secrets","name":"token","change":"created"}]}}
32	4	2026-12-30 01:44:06.107463+00	01a2c49e-6adb-7193-bd23-1d2645731a0f	01a2c49e-6acf-7334-8b16-c26f2a8ee608	sayso.run.started	admin	\\x685c6fe46fa6d71b59900002ee12018aae885182949675e792918d18cfa85dcb	{"specversion":"1.0","id":"01a2c49e-6adb-7193-bd23-1d2645731a0f","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","time":"2026-12-30T01:44:06.107463Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","agent":"plan","planMode":true}}
32	5	2026-12-30 01:44:06.107495+00	01a2c49e-6adb-7193-bd23-1d27895a990b	01a2c49e-6acf-7334-8b16-c26f2a8ee608	sayso.skill.activated	admin	\\x7cdf8127f6cc9a2a567ba680770c53fc4737d556c0108fc3248be46912d1f862	{"specversion":"1.0","id":"01a2c49e-6adb-7193-bd23-1d27895a990b","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","time":"2026-12-30T01:44:06.107495Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6acf-7334-8b16-c26f2a8ee608","agent":"plan","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
32	6	2026-12-30 01:44:06.125149+00	01a2c49e-6aed-775a-88f8-9e165a9bb353	01a2c49e-6ade-7738-8aec-b5bc6eebd798	sayso.run.started	admin	\\x2329ab52dfeaa0ddce330ec8570e6d7ba069f694c96e314b70e35ffa60afc1ca	{"specversion":"1.0","id":"01a2c49e-6aed-775a-88f8-9e165a9bb353","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","time":"2026-12-30T01:44:06.125149Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","agent":"call","planMode":false}}
32	7	2026-12-30 01:44:06.125182+00	01a2c49e-6aed-775a-88f8-9e1716b90479	01a2c49e-6ade-7738-8aec-b5bc6eebd798	sayso.skill.activated	admin	\\x81971c0d52795f1b4836a827a62ab35ed209ca7b1765e8406651dc9e13b07afc	{"specversion":"1.0","id":"01a2c49e-6aed-775a-88f8-9e1716b90479","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","time":"2026-12-30T01:44:06.125182Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","agent":"call","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
32	8	2026-12-30 01:44:06.136078+00	01a2c49e-6af8-773e-8c4e-f907f62db497	01a2c49e-6af0-74c5-822c-0b8aef5895d6	sayso.run.started	admin	\\xca052f059e512b934e0ea276df6ce99e95cd768700f5c0acd4ca41ecefc8fc4c	{"specversion":"1.0","id":"01a2c49e-6af8-773e-8c4e-f907f62db497","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","time":"2026-12-30T01:44:06.136078Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","agent":"retry","planMode":false}}
32	9	2026-12-30 01:44:06.136111+00	01a2c49e-6af8-773e-8c4e-f908698e85fd	01a2c49e-6af0-74c5-822c-0b8aef5895d6	sayso.skill.activated	admin	\\x1b076a2f47a328b4a1cc422de5f220e09d22c67037e3f3b4c2161fa4e5732350	{"specversion":"1.0","id":"01a2c49e-6af8-773e-8c4e-f908698e85fd","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","time":"2026-12-30T01:44:06.136111Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","agent":"retry","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
32	10	2026-12-30 01:44:06.145237+00	01a2c49e-6b01-71fe-babe-f26adb36dfe0	01a2c49e-6afc-7591-83c7-be092c0b240e	sayso.run.started	admin	\\x61bb04d58c5f072a8608c78a902fdefe38048c86c755e31402c55e2ff999896f	{"specversion":"1.0","id":"01a2c49e-6b01-71fe-babe-f26adb36dfe0","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6afc-7591-83c7-be092c0b240e","time":"2026-12-30T01:44:06.145237Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6afc-7591-83c7-be092c0b240e","agent":"question","planMode":false}}
32	11	2026-12-30 01:44:06.145266+00	01a2c49e-6b01-71fe-babe-f26bd5704d32	01a2c49e-6afc-7591-83c7-be092c0b240e	sayso.skill.activated	admin	\\xe66c657236fc65fe9d9ecf0de11d139a18ff00eb37f3c814e4f3a89e303173f9	{"specversion":"1.0","id":"01a2c49e-6b01-71fe-babe-f26bd5704d32","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6afc-7591-83c7-be092c0b240e","time":"2026-12-30T01:44:06.145266Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6afc-7591-83c7-be092c0b240e","agent":"question","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
32	12	2026-12-30 01:44:06.162178+00	01a2c49e-6b12-74ed-8617-fe1731561b2b	01a2c49e-6b0d-7734-83b7-d6c9c015d756	sayso.run.started	admin	\\xcbca6afe005023630046a1a1210c31637e6bd0e516efe90a1e2b346a6f8a57d5	{"specversion":"1.0","id":"01a2c49e-6b12-74ed-8617-fe1731561b2b","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","time":"2026-12-30T01:44:06.162178Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","agent":"client","planMode":false}}
32	13	2026-12-30 01:44:06.162209+00	01a2c49e-6b12-74ed-8617-fe18581a4153	01a2c49e-6b0d-7734-83b7-d6c9c015d756	sayso.skill.activated	admin	\\x02951c0388f66b80ae973fe4f2c68e36dd40a1dd04e787b12fc45e4e9a63a000	{"specversion":"1.0","id":"01a2c49e-6b12-74ed-8617-fe18581a4153","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","time":"2026-12-30T01:44:06.162209Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6b0d-7734-83b7-d6c9c015d756","agent":"client","skillId":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","skillName":"Wires","version":1,"activationType":"requested"}}
32	14	2026-12-30 01:44:06.178258+00	01a2c49e-6b22-70d9-8c77-5bcfd3b2f6c1	01a2c49e-6b1d-71d5-adf9-dc49a297722d	sayso.run.started	admin	\\xddfbb6dae16e26c2e2b1d912a7caeaac80b51c80e4cfd48089b9a2fc0dcaf0c5	{"specversion":"1.0","id":"01a2c49e-6b22-70d9-8c77-5bcfd3b2f6c1","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","time":"2026-12-30T01:44:06.178258Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","agent":"parent","planMode":false}}
32	17	2026-12-30 01:44:06.255873+00	01a2c49e-6b6f-71cc-827e-24eefb63dcf0	01a2c49e-6ade-7738-8aec-b5bc6eebd798	sayso.approval.requested	admin	\\x931ebfb8fcb9471ea55f5bf17a5ff3e904c408346ce3d17d7f8717296077a709	{"specversion":"1.0","id":"01a2c49e-6b6f-71cc-827e-24eefb63dcf0","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","time":"2026-12-30T01:44:06.255873Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6b51-70fc-b765-e370cef25429","runId":"01a2c49e-6ade-7738-8aec-b5bc6eebd798","kind":"call","agent":"call","action":"wire","riskLevel":"low","inputDigest":"342838ab9bff01ffa9b71cb39f143b5f787f925d43db9f4cbc645ca77813f7b8","reasons":[{"rule":"asks","cause":"condition"}]}}
32	18	2026-12-30 01:44:06.255977+00	01a2c49e-6b6f-71cc-827e-24ef50425867	01a2c49e-6b1d-71d5-adf9-dc49a297722d	sayso.approval.requested	admin	\\xdd990aae57b4219bb7bc71cb64a64a3c5c1aae8404ffd8b69a6df66101ab0ebf	{"specversion":"1.0","id":"01a2c49e-6b6f-71cc-827e-24ef50425867","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","time":"2026-12-30T01:44:06.255977Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-6b59-7033-a229-24d5484e8611","runId":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","kind":"call","agent":"child","action":"wire","riskLevel":"low","inputDigest":"bc0621601e158ed947090c8e802add6545de7d2e34a3590ab9b7cf1af4d60e82","reasons":[{"rule":"asks","cause":"condition"}]}}
32	19	2026-12-30 01:44:06.235127+00	01a2c49e-6b5b-77b9-9aca-07450d4c2d5a	01a2c49e-6af0-74c5-822c-0b8aef5895d6	sayso.action.started	admin	\\x689bc60ec5c82adac8cd55637650253155e622234dac1582b2e6ebd96e622827	{"specversion":"1.0","id":"01a2c49e-6b5b-77b9-9aca-07450d4c2d5a","source":"/acme/paused","type":"sayso.action.started","subject":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","time":"2026-12-30T01:44:06.235127Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","stepId":"01a2c49e-6b52-7422-8cc5-7edb96a172df","agent":"retry","action":"wire","attempt":1,"inputDigest":"61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584","skillIds":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"],"skillNames":["Wires"]}}
32	20	2026-12-30 01:44:06.235224+00	01a2c49e-6b5b-77b9-9aca-0746c22d287e	01a2c49e-6b1d-71d5-adf9-dc49a297722d	sayso.run.started	admin	\\x8b4ce6aaf043f875edbedc3d7bb4aea08d5e101fc343b91a8104b89928d96d43	{"specversion":"1.0","id":"01a2c49e-6b5b-77b9-9aca-0746c22d287e","source":"/acme/paused","type":"sayso.run.started","subject":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","time":"2026-12-30T01:44:06.235224Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6b55-7291-8a96-1ed40e3703b6","agent":"child","parentRunId":"01a2c49e-6b1d-71d5-adf9-dc49a297722d","planMode":false}}
32	21	2026-12-30 01:44:12.285471+00	01a2c49e-82fd-727b-9064-92703f6ca0a8	01a2c49e-6af0-74c5-822c-0b8aef5895d6	sayso.action.unknown	admin	\\x9803ab879e5e4f981d03b8c426e1f535910aa5ab409266d5fc76cb5053c57ef0	{"specversion":"1.0","id":"01a2c49e-82fd-727b-9064-92703f6ca0a8","source":"/acme/paused","type":"sayso.action.unknown","subject":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","time":"2026-12-30T01:44:12.285471Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","stepId":"01a2c49e-6b52-7422-8cc5-7edb96a172df","agent":"retry","action":"wire","attempt":1,"skillIds":["01a2c49e-6a79-727f-b3b0-6f993470a2d2"],"skillNames":["Wires"],"durationMs":6056}}
32	22	2026-12-30 01:44:12.343274+00	01a2c49e-8337-77fe-a63e-7aa9602b0b6d	01a2c49e-6af0-74c5-822c-0b8aef5895d6	sayso.approval.requested	admin	\\x6d09408988abaaa1153e41a65fb3d893084ffad5c8e19183f4cbd3eede3d490d	{"specversion":"1.0","id":"01a2c49e-8337-77fe-a63e-7aa9602b0b6d","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","time":"2026-12-30T01:44:12.343274Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2c49e-82fb-7796-ba6d-1ace15aa107c","runId":"01a2c49e-6af0-74c5-822c-0b8aef5895d6","kind":"retry","agent":"retry","action":"wire","riskLevel":"low","inputDigest":"61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584","reasons":[{"cause":"unknown"}]}}
\.
COPY audit.minutes (chain, minute, first_sequence, last_sequence) FROM stdin;
1	2026-12-30 01:43:00+00	1	6
1	2026-12-30 01:44:00+00	7	75
32	2026-12-30 01:44:00+00	1	22
\.
COPY audit.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY audit.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY audit.tallies (chain, hour, what, wait_ms, times) FROM stdin;
1	2026-12-30 01:00:00+00	wait	63	1
1	2026-12-30 01:00:00+00	wait	270	1
1	2026-12-30 01:00:00+00	wait	110	2
1	2026-12-30 01:00:00+00	denial	0	1
1	2026-12-30 01:00:00+00	wait	69	1
1	2026-12-30 01:00:00+00	succeeded	0	1
1	2026-12-30 01:00:00+00	wait	26	1
1	2026-12-30 01:00:00+00	wait	72	1
1	2026-12-30 01:00:00+00	wait	16	1
\.
COPY catalog.alembic_version (version_num) FROM stdin;
0004
\.
COPY catalog.history (workspace, id, version, list, name, change, fields, actor, via, at) FROM stdin;
acme/since-0-2	1	1	settings	settings	created	[]	sayso	\N	2026-12-30 01:43:44.070574+00
acme/since-0-2	2	1	users	admin	created	[{"field":"admin","before":null,"after":true}]	sayso	\N	2026-12-30 01:43:44.070574+00
acme/since-0-2	3	1	keys	01a2c49e-1476-70da-835c-d8853af905cc	created	[{"field":"user","before":null,"after":"admin"},{"field":"name","before":null,"after":"first"}]	sayso	\N	2026-12-30 01:43:44.070574+00
acme/since-0-2	4	2	users	ana	created	[]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	5	2	users	ben	created	[]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	6	2	users	cleo	created	[{"field":"standIn","before":null,"after":{"user":"ben","until":"3000-01-01T00:00:00Z"}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	7	2	models	restored	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"ask_user","arguments":{"question":"Go on?"}}]},{"calls":[{"name":"pay","arguments":{"to":"restored","cents":1}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	8	2	models	proposed	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"proposed","cents":2},"id":"first"},{"summary":"Call pay","capability":"pay","input":{},"id":"never","computed":{"to":"'never'","cents":"0"},"when":"results.first.cents > 100"},{"summary":"Call pay","capability":"pay","input":{},"id":"again","computed":{"to":"results.first.to","cents":"results.first.cents * 2"}}]}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	9	2	models	halfway	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"halfway","cents":3},"id":"first"},{"summary":"Call pay_asking","capability":"pay_asking","input":{},"id":"second","computed":{"to":"results.first.to","cents":"results.first.cents + 1"}},{"summary":"Call pay","capability":"pay","input":{},"id":"third","computed":{"to":"results.first.to","cents":"results.first.cents * results.second.cents"}}]}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	10	2	models	each	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay_asking","capability":"pay_asking","input":{},"id":"all","computed":{"to":"'each'","cents":"item"},"forEach":"[1, 2, 4]","maxCalls":3},{"summary":"Call pay","capability":"pay","input":{},"id":"total","computed":{"to":"'total'","cents":"sum(results.all.map(each, each.cents))"}}]}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	11	2	models	undoing	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":5}},{"summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":500}},{"summary":"Call pay_asking","capability":"pay_asking","input":{"to":"never","cents":0}}],"onFailure":"undo"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	12	2	models	undone	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay","arguments":{"to":"undone","cents":6}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	13	2	models	budget	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay_limited","arguments":{"to":"budget","cents":80}}]},{"calls":[{"name":"pay_limited","arguments":{"to":"budget","cents":50}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	14	2	models	amended	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay_by_two","arguments":{"to":"a-write-only-payee","cents":90}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	15	2	models	escalated	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay_escalating","arguments":{"to":"escalated","cents":7}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	16	2	models	standing	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay_asking","arguments":{"to":"standing","cents":8}}]},{"calls":[{"name":"ask_user","arguments":{"question":"Again?"}}]},{"calls":[{"name":"pay_asking","arguments":{"to":"standing","cents":9}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	17	2	models	held	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"pay_asking","arguments":{"to":"held","cents":10}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	18	2	models	connecting	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"add_event","arguments":{"day":"Monday"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	19	2	actions	pay	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"}},{"field":"undo","before":null,"after":{"action":"take_back","computed":{"to":"result.to","cents":"result.cents"}}},{"field":"python","before":null,"after":"pay"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	20	2	actions	pay_asking	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"}},{"field":"python","before":null,"after":"pay"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	21	2	actions	pay_limited	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"}},{"field":"python","before":null,"after":"pay"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	22	2	actions	pay_escalating	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"}},{"field":"python","before":null,"after":"pay"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	23	2	actions	pay_by_two	created	[{"field":"inputSchema","before":null,"after":{"type":"object","properties":{"to":{"type":"string","writeOnly":true},"cents":{}}}},{"field":"python","before":null,"after":"pay"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	24	2	actions	add_event	created	[{"field":"http","before":null,"after":{"url":"http://127.0.0.1:19873/0/events","credential":"calendar"}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	25	2	actions	take_back	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"take_back","type":"object"}},{"field":"python","before":null,"after":"take_back"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	26	2	actions	shell	created	[{"field":"timeoutSeconds","before":null,"after":600},{"field":"caller","before":null,"after":true}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	27	2	credentials	calendar	created	[{"field":"perUser","before":null,"after":true},{"field":"oauth","before":null,"after":{"authorizationUrl":"http://127.0.0.1:19873/0/authorize","tokenUrl":"http://127.0.0.1:19873/0/token","clientId":"sayso"}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	28	2	agents	restored	created	[{"field":"model","before":null,"after":"restored"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	29	2	agents	proposed	created	[{"field":"model","before":null,"after":"proposed"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	30	2	agents	halfway	created	[{"field":"model","before":null,"after":"halfway"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	31	2	agents	each	created	[{"field":"model","before":null,"after":"each"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	32	2	agents	undoing	created	[{"field":"model","before":null,"after":"undoing"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	33	2	agents	undone	created	[{"field":"model","before":null,"after":"undone"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	34	2	agents	budget	created	[{"field":"model","before":null,"after":"budget"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	35	2	agents	amended	created	[{"field":"model","before":null,"after":"amended"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	36	2	agents	escalated	created	[{"field":"model","before":null,"after":"escalated"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	37	2	agents	standing	created	[{"field":"model","before":null,"after":"standing"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	38	2	agents	held	created	[{"field":"model","before":null,"after":"held"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	39	2	agents	connecting	created	[{"field":"model","before":null,"after":"connecting"},{"field":"actions","before":null,"after":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"]}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	40	2	agents	session	created	[{"field":"actions","before":null,"after":["pay","pay_asking","shell"]},{"field":"type","before":null,"after":"external"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	41	2	toolPolicy	pay_asking	created	[{"field":"action","before":null,"after":"pay_asking"},{"field":"requiresApproval","before":null,"after":true},{"field":"standing","before":null,"after":{"maxSeconds":86400}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	42	2	toolPolicy	pay_by_two	created	[{"field":"action","before":null,"after":"pay_by_two"},{"field":"requiresApproval","before":null,"after":true},{"field":"approvers","before":null,"after":{"users":["admin","ben"],"quorum":2}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	43	2	toolPolicy	pay_escalating	created	[{"field":"action","before":null,"after":"pay_escalating"},{"field":"requiresApproval","before":null,"after":true},{"field":"approvers","before":null,"after":{"users":["ana"],"escalateAfterSeconds":1,"escalateTo":{"users":["cleo"]}}}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	44	2	toolPolicy	take_back	created	[{"field":"action","before":null,"after":"take_back"},{"field":"requiresApproval","before":null,"after":true},{"field":"when","before":null,"after":"input.cents > 100"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	45	2	toolPolicy	shell	created	[{"field":"action","before":null,"after":"shell"},{"field":"requiresApproval","before":null,"after":true},{"field":"when","before":null,"after":"input.command.startsWith('rm')"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	46	2	budgets	per-payee	created	[{"field":"action","before":null,"after":"pay_limited"},{"field":"per","before":null,"after":"input.to"},{"field":"amount","before":null,"after":"input.cents"},{"field":"limit","before":null,"after":100},{"field":"windowSeconds","before":null,"after":86400},{"field":"over","before":null,"after":"ask"}]	admin	\N	2026-12-30 01:43:44.425022+00
acme/since-0-2	47	4	settings	settings	updated	[{"field":"paused","before":false,"after":true}]	sayso	restore	2026-12-30 01:43:49.640444+00
acme/since-0-2	48	6	settings	settings	updated	[{"field":"paused","before":true,"after":false}]	admin	\N	2026-12-30 01:44:00.383452+00
acme/since-0-2	49	7	agents	held	updated	[{"field":"paused","before":false,"after":true}]	admin	\N	2026-12-30 01:44:04.225024+00
acme/since-0-2	50	8	keys	01a2c49e-63ec-77e1-8f40-ea5c628b3e8b	created	[{"field":"user","before":null,"after":"admin"},{"field":"scopes","before":null,"after":["run"]},{"field":"agents","before":null,"after":["session"]}]	admin	\N	2026-12-30 01:44:04.339593+00
acme/since-0-2	51	9	agents	session	updated	[{"field":"description","before":"","after":"sayso_4f195b155333a99e36bec7c8688407ce64dfe4a01a71419d"}]	admin	\N	2026-12-30 01:44:04.361955+00
acme/paused	52	1	settings	settings	created	[]	sayso	\N	2026-12-30 01:44:05.967014+00
acme/paused	53	1	users	admin	created	[{"field":"admin","before":null,"after":true}]	sayso	\N	2026-12-30 01:44:05.967014+00
acme/paused	54	1	keys	01a2c49e-69c4-7112-8853-c283126fc853	created	[{"field":"user","before":null,"after":"admin"},{"field":"name","before":null,"after":"first"}]	sayso	\N	2026-12-30 01:44:05.967014+00
acme/paused	55	2	models	plan	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call wire","capability":"wire","input":{"to":"plan"}}]}}]},{"calls":[{"name":"wire","arguments":{"to":"plan"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	56	2	models	call	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"wire","arguments":{"to":"call"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	57	2	models	retry	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"wire","arguments":{"to":"retry"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	58	2	models	question	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"ask_user","arguments":{"question":"To whom?"}}]},{"calls":[{"name":"wire","arguments":{"to":"question"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	59	2	models	client	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"locate"}]},{"calls":[{"name":"wire","arguments":{"to":"client"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	60	2	models	child	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"wire","arguments":{"to":"parent"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	61	2	models	parent	created	[{"field":"provider","before":null,"after":"scripted"},{"field":"turns","before":null,"after":[{"calls":[{"name":"delegate","arguments":{"agent":"child","task":"Wire it"}}]},{"text":"Done"}]}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	62	2	actions	wire	created	[{"field":"inputSchema","before":null,"after":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"}},"required":["to"],"title":"wire","type":"object"}},{"field":"timeoutSeconds","before":null,"after":600},{"field":"python","before":null,"after":"wire"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	63	2	skills	Wires	created	[{"field":"owner","before":null,"after":"admin"},{"field":"activationScope","before":null,"after":"Conversation"},{"field":"actions","before":null,"after":["wire"]},{"field":"vouched","before":null,"after":["wire"]},{"field":"instructions","before":null,"after":"(as in version 1)"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	64	2	agents	plan	created	[{"field":"model","before":null,"after":"plan"},{"field":"acceptsSkills","before":null,"after":"All"},{"field":"requirePlanMode","before":null,"after":true}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	65	2	agents	call	created	[{"field":"model","before":null,"after":"call"},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	66	2	agents	retry	created	[{"field":"model","before":null,"after":"retry"},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	67	2	agents	question	created	[{"field":"model","before":null,"after":"question"},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	68	2	agents	client	created	[{"field":"model","before":null,"after":"client"},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	69	2	agents	child	created	[{"field":"model","before":null,"after":"child"},{"field":"actions","before":null,"after":["wire"]},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	70	2	agents	parent	created	[{"field":"model","before":null,"after":"parent"},{"field":"subAgents","before":null,"after":["child"]},{"field":"acceptsSkills","before":null,"after":"All"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	71	2	toolPolicy	asks	created	[{"field":"action","before":null,"after":"wire"},{"field":"requiresApproval","before":null,"after":true},{"field":"when","before":null,"after":"input.to in ['call', 'parent']"}]	admin	\N	2026-12-30 01:44:06.050331+00
acme/paused	72	3	secrets	token	created	[{"field":"value","before":null,"after":"(hidden)"}]	admin	\N	2026-12-30 01:44:06.081922+00
\.
COPY catalog.item_sources (workspace, list, name, source, item_id, file) FROM stdin;
\.
COPY catalog.items (workspace, list, name, version, item) FROM stdin;
acme/since-0-2	users	admin	1	{"name":"admin","roles":[],"admin":true,"viaKafka":false,"subject":null,"status":"Active","id":"01a2c49e-1475-73d0-8289-7d45f9d205bb"}
acme/since-0-2	keys	01a2c49e-1476-70da-835c-d8853af905cc	1	{"id":"01a2c49e-1476-70da-835c-d8853af905cc","hash":"2a29538870113f4dfdfd51834389ef989a0941b1b401c72d148ff765806f1f5c","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","name":"first","createdAt":"2026-12-30T01:43:43.990248Z","expiresAt":null}
acme/since-0-2	users	ana	2	{"name":"ana","roles":[],"admin":false,"viaKafka":false,"subject":null,"status":"Active","id":"01a2c49e-15e7-763d-890c-a301b253ce61"}
acme/since-0-2	users	ben	2	{"name":"ben","roles":[],"admin":false,"viaKafka":false,"subject":null,"status":"Active","id":"01a2c49e-15e7-763d-890c-a3028a4fed01"}
acme/since-0-2	users	cleo	2	{"name":"cleo","roles":[],"admin":false,"viaKafka":false,"subject":null,"status":"Active","standIn":{"user":"ben","until":"3000-01-01T00:00:00Z"},"id":"01a2c49e-15e7-763d-890c-a303552d70df"}
acme/since-0-2	models	restored	2	{"name":"restored","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"ask_user","arguments":{"question":"Go on?"}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"pay","arguments":{"to":"restored","cents":1}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e7-763d-890c-a304372e98a2"}
acme/since-0-2	models	proposed	2	{"name":"proposed","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"proposed","cents":2},"id":"first"},{"summary":"Call pay","capability":"pay","input":{},"id":"never","computed":{"to":"'never'","cents":"0"},"when":"results.first.cents > 100"},{"summary":"Call pay","capability":"pay","input":{},"id":"again","computed":{"to":"results.first.to","cents":"results.first.cents * 2"}}]}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5defbc328cd"}
acme/since-0-2	models	halfway	2	{"name":"halfway","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"halfway","cents":3},"id":"first"},{"summary":"Call pay_asking","capability":"pay_asking","input":{},"id":"second","computed":{"to":"results.first.to","cents":"results.first.cents + 1"}},{"summary":"Call pay","capability":"pay","input":{},"id":"third","computed":{"to":"results.first.to","cents":"results.first.cents * results.second.cents"}}]}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5df62234922"}
acme/since-0-2	models	each	2	{"name":"each","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay_asking","capability":"pay_asking","input":{},"id":"all","computed":{"to":"'each'","cents":"item"},"forEach":"[1, 2, 4]","maxCalls":3},{"summary":"Call pay","capability":"pay","input":{},"id":"total","computed":{"to":"'total'","cents":"sum(results.all.map(each, each.cents))"}}]}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e0098c8c86"}
acme/since-0-2	models	undoing	2	{"name":"undoing","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":5}},{"summary":"Call pay","capability":"pay","input":{"to":"undoing","cents":500}},{"summary":"Call pay_asking","capability":"pay_asking","input":{"to":"never","cents":0}}],"onFailure":"undo"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e1c7b821b2"}
acme/since-0-2	models	undone	2	{"name":"undone","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay","arguments":{"to":"undone","cents":6}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e22a3c5504"}
acme/since-0-2	models	budget	2	{"name":"budget","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay_limited","arguments":{"to":"budget","cents":80}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"pay_limited","arguments":{"to":"budget","cents":50}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e318e3444e"}
acme/since-0-2	models	amended	2	{"name":"amended","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay_by_two","arguments":{"to":"a-write-only-payee","cents":90}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e4ac7381ee"}
acme/since-0-2	models	escalated	2	{"name":"escalated","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay_escalating","arguments":{"to":"escalated","cents":7}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e5dfc1998b"}
acme/since-0-2	models	standing	2	{"name":"standing","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay_asking","arguments":{"to":"standing","cents":8}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"ask_user","arguments":{"question":"Again?"}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"pay_asking","arguments":{"to":"standing","cents":9}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e6345c6e58"}
acme/since-0-2	models	held	2	{"name":"held","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"pay_asking","arguments":{"to":"held","cents":10}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e7f05994fb"}
acme/since-0-2	models	connecting	2	{"name":"connecting","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"add_event","arguments":{"day":"Monday"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-15e8-76d7-8a17-e5e8256aac6d"}
acme/since-0-2	actions	pay	2	{"name":"pay","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"undo":{"action":"take_back","input":{},"computed":{"to":"result.to","cents":"result.cents"}},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"pay","mcp":null,"builtin":null,"id":"01a2c49e-15e9-75d0-a056-3492c18f4c78","imported":{}}
acme/since-0-2	actions	pay_asking	2	{"name":"pay_asking","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"pay","mcp":null,"builtin":null,"id":"01a2c49e-15e9-75d0-a056-34932a41685d","imported":{}}
acme/since-0-2	actions	pay_limited	2	{"name":"pay_limited","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"pay","mcp":null,"builtin":null,"id":"01a2c49e-15ea-728b-b5d2-b8e740a55602","imported":{}}
acme/since-0-2	actions	pay_escalating	2	{"name":"pay_escalating","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"pay","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"pay","mcp":null,"builtin":null,"id":"01a2c49e-15ea-728b-b5d2-b8e84155d67c","imported":{}}
acme/since-0-2	actions	pay_by_two	2	{"name":"pay_by_two","description":"","inputSchema":{"type":"object","properties":{"to":{"type":"string","writeOnly":true},"cents":{}}},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"pay","mcp":null,"builtin":null,"id":"01a2c49e-15ea-728b-b5d2-b8e97cc100cf","imported":{}}
acme/since-0-2	actions	add_event	2	{"name":"add_event","description":"","inputSchema":{"type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":{"url":"http://127.0.0.1:19873/0/events","headers":{},"method":"POST","credential":"calendar"},"python":null,"mcp":null,"builtin":null,"id":"01a2c49e-15ea-728b-b5d2-b8eadf52a62e","imported":{}}
acme/since-0-2	actions	take_back	2	{"name":"take_back","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"},"cents":{"title":"Cents","type":"integer"}},"required":["to","cents"],"title":"take_back","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":60.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"take_back","mcp":null,"builtin":null,"id":"01a2c49e-15ea-728b-b5d2-b8eb9bdf6b84","imported":{}}
acme/since-0-2	actions	shell	2	{"name":"shell","description":"","inputSchema":{"type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":600.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":null,"mcp":null,"builtin":null,"caller":true,"id":"01a2c49e-15eb-750c-b132-9404ed473754","imported":{}}
acme/since-0-2	credentials	calendar	2	{"name":"calendar","perUser":true,"oauth":{"authorizationUrl":"http://127.0.0.1:19873/0/authorize","tokenUrl":"http://127.0.0.1:19873/0/token","clientId":"sayso","clientSecret":null,"clientAuth":null,"scopes":[],"parameters":{}},"id":"01a2c49e-15eb-750c-b132-9405c08a86d1"}
acme/since-0-2	agents	restored	2	{"name":"restored","description":"","model":"restored","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15eb-750c-b132-9406d7b823a2"}
acme/since-0-2	agents	proposed	2	{"name":"proposed","description":"","model":"proposed","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15eb-750c-b132-9407ecfb4a91"}
acme/since-0-2	agents	halfway	2	{"name":"halfway","description":"","model":"halfway","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15eb-750c-b132-940834d80c81"}
acme/since-0-2	agents	each	2	{"name":"each","description":"","model":"each","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec98e9a84f4a"}
acme/since-0-2	agents	undoing	2	{"name":"undoing","description":"","model":"undoing","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9970acf90a"}
acme/since-0-2	agents	undone	2	{"name":"undone","description":"","model":"undone","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9af776eb2c"}
acme/since-0-2	agents	budget	2	{"name":"budget","description":"","model":"budget","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9b6fef2c33"}
acme/since-0-2	agents	amended	2	{"name":"amended","description":"","model":"amended","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9c1bbc3c6a"}
acme/since-0-2	agents	escalated	2	{"name":"escalated","description":"","model":"escalated","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9d3a33bed7"}
acme/since-0-2	agents	standing	2	{"name":"standing","description":"","model":"standing","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-ec9e8ad29703"}
acme/since-0-2	agents	connecting	2	{"name":"connecting","description":"","model":"connecting","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-eca0d8dadcee"}
acme/since-0-2	toolPolicy	pay_asking	2	{"name":"pay_asking","action":"pay_asking","enabled":true,"requiresApproval":true,"when":null,"approvers":null,"timeoutSeconds":null,"standing":{"maxSeconds":86400.0},"id":"01a2c49e-15ed-740e-85c6-9f68768957c9"}
acme/since-0-2	toolPolicy	pay_by_two	2	{"name":"pay_by_two","action":"pay_by_two","enabled":true,"requiresApproval":true,"when":null,"approvers":{"users":["admin","ben"],"roles":[],"excludeRequester":false,"quorum":2},"timeoutSeconds":null,"id":"01a2c49e-15ed-740e-85c6-9f6908010f10"}
acme/since-0-2	toolPolicy	pay_escalating	2	{"name":"pay_escalating","action":"pay_escalating","enabled":true,"requiresApproval":true,"when":null,"approvers":{"users":["ana"],"roles":[],"excludeRequester":false,"quorum":1,"escalateAfterSeconds":1.0,"escalateTo":{"users":["cleo"],"roles":[],"excludeRequester":null,"quorum":null}},"timeoutSeconds":null,"id":"01a2c49e-15ed-740e-85c6-9f6a11ff2925"}
acme/since-0-2	toolPolicy	take_back	2	{"name":"take_back","action":"take_back","enabled":true,"requiresApproval":true,"when":"input.cents > 100","approvers":null,"timeoutSeconds":null,"id":"01a2c49e-15ed-740e-85c6-9f6ba4caba3b"}
acme/since-0-2	agents	session	9	{"name":"session","description":"sayso_4f195b155333a99e36bec7c8688407ce64dfe4a01a71419d","model":null,"instructions":"","status":"Active","actions":["pay","pay_asking","shell"],"subAgents":[],"type":"external","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-15ec-7191-a412-eca1c618e3ca"}
acme/since-0-2	toolPolicy	shell	2	{"name":"shell","action":"shell","enabled":true,"requiresApproval":true,"when":"input.command.startsWith('rm')","approvers":null,"timeoutSeconds":null,"id":"01a2c49e-15ed-740e-85c6-9f6c53537e2b"}
acme/since-0-2	budgets	per-payee	2	{"name":"per-payee","action":"pay_limited","per":"input.to","amount":"input.cents","limit":100,"windowSeconds":86400.0,"over":"ask","approvers":null,"timeoutSeconds":null,"id":"01a2c49e-15ed-740e-85c6-9f6dd16b28bd"}
acme/since-0-2	settings	settings	6	{"approvalTimeoutSeconds":1800.0,"planTimeoutSeconds":null,"questionTimeoutSeconds":null,"retentionDays":null,"maxQueuedRuns":null,"maxRequestsPerSecond":null,"oidc":null}
acme/since-0-2	agents	held	7	{"name":"held","description":"","model":"held","instructions":"","status":"Active","actions":["pay","pay_asking","pay_limited","pay_escalating","pay_by_two","add_event"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"None","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"paused":true,"id":"01a2c49e-15ec-7191-a412-ec9f71143e53"}
acme/since-0-2	keys	01a2c49e-63ec-77e1-8f40-ea5c628b3e8b	8	{"id":"01a2c49e-63ec-77e1-8f40-ea5c628b3e8b","hash":"limited:a7225aaa7ca878750a70eb3e2839a529f12d67f65f614ef032688eeec0788a9e","userId":"01a2c49e-1475-73d0-8289-7d45f9d205bb","name":null,"createdAt":"2026-12-30T01:44:04.332931Z","expiresAt":null,"scopes":["run"],"agents":["session"]}
acme/paused	settings	settings	1	{"approvalTimeoutSeconds":1800.0,"planTimeoutSeconds":null,"questionTimeoutSeconds":null,"retentionDays":null,"maxQueuedRuns":null,"maxRequestsPerSecond":null,"oidc":null}
acme/paused	users	admin	1	{"name":"admin","roles":[],"admin":true,"viaKafka":false,"subject":null,"status":"Active","id":"01a2c49e-69c4-7112-8853-c282da040b3f"}
acme/paused	keys	01a2c49e-69c4-7112-8853-c283126fc853	1	{"id":"01a2c49e-69c4-7112-8853-c283126fc853","hash":"b58e10d9b44ad8813d5e0a0e9f1b87d305718f8d3325496ff594a1bb524a2a45","userId":"01a2c49e-69c4-7112-8853-c282da040b3f","name":"first","createdAt":"2026-12-30T01:44:05.828658Z","expiresAt":null}
acme/paused	models	plan	2	{"name":"plan","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call wire","capability":"wire","input":{"to":"plan"}}]}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"plan"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a77-7425-9436-17fd3beffd9d"}
acme/paused	models	call	2	{"name":"call","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"call"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e79b8bb60d5b"}
acme/paused	models	retry	2	{"name":"retry","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"retry"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e79c186d2687"}
acme/paused	models	question	2	{"name":"question","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"ask_user","arguments":{"question":"To whom?"}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"question"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e79dd2e721fc"}
acme/paused	models	client	2	{"name":"client","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"locate","arguments":{}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"client"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e79e1b161bd0"}
acme/paused	models	child	2	{"name":"child","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"parent"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e79fee4a4261"}
acme/paused	models	parent	2	{"name":"parent","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"delegate","arguments":{"agent":"child","task":"Wire it"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2c49e-6a78-7539-b93f-e7a04f1d9ebd"}
acme/paused	actions	wire	2	{"name":"wire","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"}},"required":["to"],"title":"wire","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":600.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"wire","mcp":null,"builtin":null,"id":"01a2c49e-6a78-7539-b93f-e7a1be824992","imported":{}}
acme/paused	skills	Wires	2	{"name":"Wires","description":"","category":null,"iconClass":null,"color":null,"owner":"admin","status":"Active","activationMode":"RequestedOnly","activationScope":"Conversation","actions":["wire"],"codeOnlyActions":[],"subAgents":[],"searchScopeAccess":null,"searchScopes":[],"permissions":[],"id":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","version":1,"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"vouched":["wire"],"extraDigest":null,"source":null}
acme/paused	agents	plan	2	{"name":"plan","description":"","model":"plan","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":true,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a79-727f-b3b0-6f9adef49d26"}
acme/paused	agents	call	2	{"name":"call","description":"","model":"call","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a79-727f-b3b0-6f9bed8b3e85"}
acme/paused	agents	retry	2	{"name":"retry","description":"","model":"retry","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a79-727f-b3b0-6f9c03c926a2"}
acme/paused	agents	question	2	{"name":"question","description":"","model":"question","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a7a-7732-ac07-f181763151e1"}
acme/paused	agents	client	2	{"name":"client","description":"","model":"client","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a7a-7732-ac07-f18286846e5c"}
acme/paused	agents	child	2	{"name":"child","description":"","model":"child","instructions":"","status":"Active","actions":["wire"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a7a-7732-ac07-f183782f5f56"}
acme/paused	agents	parent	2	{"name":"parent","description":"","model":"parent","instructions":"","status":"Active","actions":[],"subAgents":["child"],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2c49e-6a7a-7732-ac07-f18494441a48"}
acme/paused	toolPolicy	asks	2	{"name":"asks","action":"wire","enabled":true,"requiresApproval":true,"when":"input.to in ['call', 'parent']","approvers":null,"timeoutSeconds":null,"id":"01a2c49e-6a7a-7732-ac07-f185c14ed5ac"}
acme/paused	secrets	token	4	{"name":"token","sealed":"gAAAAABrNGHrZ-vBeosv-WfKxj8xBf6iyABQa_95KhTb_AJdx3mMHNl37wNGbkHWRo7eZP2MyCTlrFOh7XMhL4_3c3a8T_gvNg=="}
\.
COPY catalog.keyrings (fingerprint, seen_at) FROM stdin;
\.
COPY catalog.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY catalog.owed_contents (workspace, skill_id, digest) FROM stdin;
\.
COPY catalog.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY catalog.skill_contents (skill_id, digest, content) FROM stdin;
01a2c49e-6a79-727f-b3b0-6f993470a2d2	68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98	\\x42652065786163742e
\.
COPY catalog.skill_imports (skill_id, given) FROM stdin;
\.
COPY catalog.skill_versions (skill_id, version, record, created_by, created_at) FROM stdin;
01a2c49e-6a79-727f-b3b0-6f993470a2d2	1	{"name":"Wires","description":"","category":null,"iconClass":null,"color":null,"owner":"admin","status":"Active","activationMode":"RequestedOnly","activationScope":"Conversation","actions":["wire"],"codeOnlyActions":[],"subAgents":[],"searchScopeAccess":null,"searchScopes":[],"permissions":[],"id":"01a2c49e-6a79-727f-b3b0-6f993470a2d2","version":1,"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"vouched":["wire"],"extraDigest":null,"source":null}	admin	2026-12-30 01:44:06.006135+00
\.
COPY catalog.tool_lists (id, part, parts, text, received_at) FROM stdin;
\.
COPY catalog.workspaces (name, version, floor, digest, keyring, created_at) FROM stdin;
acme/paused	4	4	46dd9850d35c23a82952d2313ce3283ee799ec21214c9172abdbbb64b28e0eb6	0a63cdd7f208b531	2026-12-30 01:44:05.955944+00
acme/since-0-2	10	10	fcc683a8762158dc5c7ca5aea5dac69599a67debb781a0ef9756a1247e560d4a	0a63cdd7f208b531	2026-12-30 01:43:44.042493+00
\.
COPY conversations.alembic_version (version_num) FROM stdin;
0001
\.
COPY conversations.conversation_skills (conversation, skill_id, skill_name, activated_by_run_id, activated_at, ended_at, settled_at) FROM stdin;
589842c7-5844-5623-8ba6-85dec7427d71	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6acf-7334-8b16-c26f2a8ee608	2026-12-30 01:44:06.10561+00	\N	2026-12-30 01:44:06.10561+00
6c9a9719-b75d-52d2-a5e3-52ec8f9dbf28	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6b0d-7734-83b7-d6c9c015d756	2026-12-30 01:44:06.161054+00	\N	2026-12-30 01:44:06.161054+00
a3a1d18d-5b6b-5517-bab7-a109613f8f91	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6afc-7591-83c7-be092c0b240e	2026-12-30 01:44:06.144073+00	\N	2026-12-30 01:44:06.144073+00
a9e236a5-fc14-5364-b500-64fa5bc98974	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6af0-74c5-822c-0b8aef5895d6	2026-12-30 01:44:06.132714+00	\N	2026-12-30 01:44:06.132714+00
bb4036f4-b89d-58f9-b181-82d84e9b7479	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6ade-7738-8aec-b5bc6eebd798	2026-12-30 01:44:06.123634+00	\N	2026-12-30 01:44:06.123634+00
cb2674fa-a1b7-535b-a868-5ebfb80ab852	01a2c49e-6a79-727f-b3b0-6f993470a2d2	Wires	01a2c49e-6b1d-71d5-adf9-dc49a297722d	2026-12-30 01:44:06.177054+00	\N	2026-12-30 01:44:06.177054+00
\.
COPY conversations.conversations (key, workspace, user_id, id, latest) FROM stdin;
589842c7-5844-5623-8ba6-85dec7427d71	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	plan	000663d0-0ad1-3bc1-162d-84de551dcc10
6c9a9719-b75d-52d2-a5e3-52ec8f9dbf28	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	client	000663d0-0ad2-2af7-076f-ad93802baeac
a3a1d18d-5b6b-5517-bab7-a109613f8f91	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	question	000663d0-0ad1-ea3c-078f-7c125816481c
a9e236a5-fc14-5364-b500-64fa5bc98974	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	retry	000663d0-0ad1-bb96-0458-1715deb12bac
bb4036f4-b89d-58f9-b181-82d84e9b7479	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	call	000663d0-0ad1-7500-15d9-6b78ddd7af30
cb2674fa-a1b7-535b-a868-5ebfb80ab852	acme/paused	01a2c49e-69c4-7112-8853-c282da040b3f	parent	000663d0-0ad2-6a42-5bf3-b893452ee45a
\.
COPY conversations.erased_runs (run_id) FROM stdin;
\.
COPY conversations.messages (conversation, "position", id, run_id, role, agent, status, title, content, created_at) FROM stdin;
589842c7-5844-5623-8ba6-85dec7427d71	000663d0-0ad1-3bc1-162d-84de551dcc10	01a2c49e-6acf-7334-8b16-c26f2a8ee608	01a2c49e-6acf-7334-8b16-c26f2a8ee608	user	plan	\N	Please help	"Please help"	2026-12-30 01:44:06.095809+00
bb4036f4-b89d-58f9-b181-82d84e9b7479	000663d0-0ad1-7500-15d9-6b78ddd7af30	01a2c49e-6ade-7738-8aec-b5bc6eebd798	01a2c49e-6ade-7738-8aec-b5bc6eebd798	user	call	\N	Please help	"Please help"	2026-12-30 01:44:06.110464+00
a9e236a5-fc14-5364-b500-64fa5bc98974	000663d0-0ad1-bb96-0458-1715deb12bac	01a2c49e-6af0-74c5-822c-0b8aef5895d6	01a2c49e-6af0-74c5-822c-0b8aef5895d6	user	retry	\N	Please help	"Please help"	2026-12-30 01:44:06.128534+00
a3a1d18d-5b6b-5517-bab7-a109613f8f91	000663d0-0ad1-ea3c-078f-7c125816481c	01a2c49e-6afc-7591-83c7-be092c0b240e	01a2c49e-6afc-7591-83c7-be092c0b240e	user	question	\N	Please help	"Please help"	2026-12-30 01:44:06.140476+00
6c9a9719-b75d-52d2-a5e3-52ec8f9dbf28	000663d0-0ad2-2af7-076f-ad93802baeac	01a2c49e-6b0d-7734-83b7-d6c9c015d756	01a2c49e-6b0d-7734-83b7-d6c9c015d756	user	client	\N	Please help	"Please help"	2026-12-30 01:44:06.157047+00
cb2674fa-a1b7-535b-a868-5ebfb80ab852	000663d0-0ad2-6a42-5bf3-b893452ee45a	01a2c49e-6b1d-71d5-adf9-dc49a297722d	01a2c49e-6b1d-71d5-adf9-dc49a297722d	user	parent	\N	Please help	"Please help"	2026-12-30 01:44:06.17325+00
\.
COPY conversations.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY conversations.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY conversations.routines (id, workspace, user_id, name, cron, timezone, agent, input, requested_skills, plan_mode, next_due_at, last_due_at, created_at) FROM stdin;
\.
SELECT pg_catalog.setval('agent.outbox_id_seq', 41, true);
SELECT pg_catalog.setval('approvals.outbox_id_seq', 29, true);
SELECT pg_catalog.setval('audit.chains_id_seq', 39, true);
SELECT pg_catalog.setval('audit.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('catalog.history_id_seq', 72, true);
SELECT pg_catalog.setval('catalog.outbox_id_seq', 16, true);
SELECT pg_catalog.setval('conversations.outbox_id_seq', 3, true);
ALTER TABLE ONLY agent.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY agent.budget_accounts
    ADD CONSTRAINT budget_accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.budget_charges
    ADD CONSTRAINT budget_charges_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.budget_reservations
    ADD CONSTRAINT budget_reservations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.budgets
    ADD CONSTRAINT budgets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.connection_waits
    ADD CONSTRAINT connection_waits_pkey PRIMARY KEY (attempt_id);
ALTER TABLE ONLY agent.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (workspace, credential, owner);
ALTER TABLE ONLY agent.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (digest, part);
ALTER TABLE ONLY agent.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (root_id, seq);
ALTER TABLE ONLY agent.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY agent.paused_runs
    ADD CONSTRAINT paused_runs_pkey PRIMARY KEY (workspace, agent, root_id);
ALTER TABLE ONLY agent.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY agent.restores
    ADD CONSTRAINT restores_pkey PRIMARY KEY (at);
ALTER TABLE ONLY agent.run_events_heads
    ADD CONSTRAINT run_events_heads_pkey PRIMARY KEY (root_id);
ALTER TABLE ONLY agent.run_events
    ADD CONSTRAINT run_events_pkey PRIMARY KEY (run_id, entry, place);
ALTER TABLE ONLY agent.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (root_id);
ALTER TABLE ONLY agent.search_documents
    ADD CONSTRAINT search_documents_pkey PRIMARY KEY (scope_id, id);
ALTER TABLE ONLY agent.session_calls
    ADD CONSTRAINT session_calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.session_receipts
    ADD CONSTRAINT session_receipts_pkey PRIMARY KEY (request_id);
ALTER TABLE ONLY agent.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.sessions
    ADD CONSTRAINT sessions_run_id_key UNIQUE (run_id);
ALTER TABLE ONLY agent.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (state_hash);
ALTER TABLE ONLY agent.undoing_runs
    ADD CONSTRAINT undoing_runs_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY approvals.agent_plan_drift
    ADD CONSTRAINT agent_plan_drift_pkey PRIMARY KEY (plan_id, step_id);
ALTER TABLE ONLY approvals.agent_plan_progress
    ADD CONSTRAINT agent_plan_progress_pkey PRIMARY KEY (plan_id);
ALTER TABLE ONLY approvals.agent_plan_revisions
    ADD CONSTRAINT agent_plan_revisions_pkey PRIMARY KEY (plan_id, revision);
ALTER TABLE ONLY approvals.agent_plan_values
    ADD CONSTRAINT agent_plan_values_pkey PRIMARY KEY (plan_id, step_id);
ALTER TABLE ONLY approvals.agent_plans
    ADD CONSTRAINT agent_plans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY approvals.approval_requests
    ADD CONSTRAINT approval_requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.listings
    ADD CONSTRAINT listings_pkey PRIMARY KEY (workspace, tag, family, status, id);
ALTER TABLE ONLY approvals.notification_deliveries
    ADD CONSTRAINT notification_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.notification_messages
    ADD CONSTRAINT notification_messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.notification_receivers
    ADD CONSTRAINT notification_receivers_pkey PRIMARY KEY (receiver_id);
ALTER TABLE ONLY approvals.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY approvals.root_runs
    ADD CONSTRAINT root_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.standing_approvals
    ADD CONSTRAINT standing_approvals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY audit.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY audit.chains
    ADD CONSTRAINT chains_pkey PRIMARY KEY (id);
ALTER TABLE ONLY audit.chains
    ADD CONSTRAINT chains_workspace_key UNIQUE (workspace);
ALTER TABLE ONLY audit.events
    ADD CONSTRAINT events_id_key UNIQUE (id);
ALTER TABLE ONLY audit.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (chain, sequence);
ALTER TABLE ONLY audit.minutes
    ADD CONSTRAINT minutes_pkey PRIMARY KEY (chain, minute);
ALTER TABLE ONLY audit.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY audit.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY audit.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (chain, hour, what, wait_ms);
ALTER TABLE ONLY catalog.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY catalog.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (workspace, id);
ALTER TABLE ONLY catalog.item_sources
    ADD CONSTRAINT item_sources_pkey PRIMARY KEY (workspace, list, name, source);
ALTER TABLE ONLY catalog.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (workspace, list, name);
ALTER TABLE ONLY catalog.keyrings
    ADD CONSTRAINT keyrings_pkey PRIMARY KEY (fingerprint);
ALTER TABLE ONLY catalog.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY catalog.owed_contents
    ADD CONSTRAINT owed_contents_pkey PRIMARY KEY (skill_id, digest);
ALTER TABLE ONLY catalog.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY catalog.skill_contents
    ADD CONSTRAINT skill_contents_pkey PRIMARY KEY (skill_id, digest);
ALTER TABLE ONLY catalog.skill_imports
    ADD CONSTRAINT skill_imports_pkey PRIMARY KEY (skill_id);
ALTER TABLE ONLY catalog.skill_versions
    ADD CONSTRAINT skill_versions_pkey PRIMARY KEY (skill_id, version);
ALTER TABLE ONLY catalog.tool_lists
    ADD CONSTRAINT tool_lists_pkey PRIMARY KEY (id, part);
ALTER TABLE ONLY catalog.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (name);
ALTER TABLE ONLY conversations.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY conversations.conversation_skills
    ADD CONSTRAINT conversation_skills_pkey PRIMARY KEY (conversation, skill_id);
ALTER TABLE ONLY conversations.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (key);
ALTER TABLE ONLY conversations.erased_runs
    ADD CONSTRAINT erased_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY conversations.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (run_id, role);
ALTER TABLE ONLY conversations.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY conversations.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY conversations.routines
    ADD CONSTRAINT routines_pkey PRIMARY KEY (id);
CREATE INDEX budget_accounts_of_budget ON agent.budget_accounts USING btree (budget_id, id);
CREATE INDEX budget_charges_by_age ON agent.budget_charges USING btree (budget_id, at);
CREATE INDEX budget_reservations_of_budget ON agent.budget_reservations USING btree (budget_id);
CREATE INDEX connection_waits_by_account ON agent.connection_waits USING btree (workspace, credential, owner);
CREATE INDEX connection_waits_by_run ON agent.connection_waits USING btree (root_id);
CREATE INDEX run_events_by_step_id ON agent.run_events USING btree (step_id, entry) WHERE (step_id IS NOT NULL);
CREATE INDEX run_events_of_step ON agent.run_events USING btree (run_id, step_seq, entry) WHERE (step_seq IS NOT NULL);
CREATE INDEX runs_of_conversation ON agent.runs USING btree (user_id, conversation_id, id) WHERE (conversation_id IS NOT NULL);
CREATE INDEX runs_of_parent ON agent.runs USING btree (parent_id, id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_of_reader ON agent.runs USING gin (readers) WHERE (readers IS NOT NULL);
CREATE INDEX runs_of_root ON agent.runs USING btree (root_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_of_user ON agent.runs USING btree (user_id, id) WHERE (parent_id IS NULL);
CREATE INDEX runs_of_workspace ON agent.runs USING btree (workspace, id) WHERE (parent_id IS NULL);
CREATE INDEX runs_to_count ON agent.runs USING btree (id) WHERE ((parent_id IS NULL) AND (finished_at IS NOT NULL) AND (NOT counted));
CREATE INDEX schedule_due ON agent.schedule USING btree (workspace, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX search_documents_folded_words ON agent.search_documents USING gin (folded_words) WHERE (folded_words IS NOT NULL);
CREATE INDEX search_documents_unindexed ON agent.search_documents USING btree (scope_id) WHERE ((folded_words IS NULL) AND (octet_length((title || text)) > char_length((title || text))));
CREATE INDEX search_documents_words ON agent.search_documents USING gin (words);
CREATE INDEX session_calls_named ON agent.session_calls USING btree (session_id, call_id) WHERE (call_id IS NOT NULL);
CREATE INDEX session_calls_of_run ON agent.session_calls USING btree (run_id);
CREATE INDEX session_calls_unsent ON agent.session_calls USING btree (session_id, fingerprint) WHERE unsent;
CREATE INDEX session_receipts_of_run ON agent.session_receipts USING btree (run_id);
CREATE INDEX usage_of_workspace ON agent.usage USING btree (workspace, ended_at);
CREATE INDEX agent_plans_escalates_at_idx ON approvals.agent_plans USING btree (escalates_at) WHERE ((status = 'pending'::text) AND (escalates_at IS NOT NULL));
CREATE INDEX agent_plans_expires_at_idx ON approvals.agent_plans USING btree (expires_at) WHERE ((status = 'pending'::text) AND (expires_at IS NOT NULL));
CREATE INDEX agent_plans_root_run_id_idx ON approvals.agent_plans USING btree (root_run_id);
CREATE INDEX agent_plans_workspace_idx ON approvals.agent_plans USING btree (workspace) WHERE ((status = 'pending'::text) AND (expires_at IS NULL) AND (timeout_seconds IS NOT NULL));
CREATE INDEX approval_requests_escalates_at_idx ON approvals.approval_requests USING btree (escalates_at) WHERE ((status = 'pending'::text) AND (escalates_at IS NOT NULL));
CREATE INDEX approval_requests_expires_at_idx ON approvals.approval_requests USING btree (expires_at) WHERE ((status = 'pending'::text) AND (expires_at IS NOT NULL));
CREATE INDEX approval_requests_root_run_id_idx ON approvals.approval_requests USING btree (root_run_id);
CREATE INDEX approval_requests_workspace_idx ON approvals.approval_requests USING btree (workspace) WHERE ((status = 'pending'::text) AND (expires_at IS NULL) AND (timeout_seconds IS NOT NULL));
CREATE INDEX notification_deliveries_receiver_id_due_at_idx ON approvals.notification_deliveries USING btree (receiver_id, due_at);
CREATE INDEX notification_deliveries_root_run_id_idx ON approvals.notification_deliveries USING btree (root_run_id);
CREATE INDEX notification_messages_receiver_id_due_at_idx ON approvals.notification_messages USING btree (receiver_id, due_at);
CREATE INDEX notification_messages_root_run_id_idx ON approvals.notification_messages USING btree (root_run_id);
CREATE INDEX standing_approvals_action_id_expires_at_idx ON approvals.standing_approvals USING btree (action_id, expires_at);
CREATE INDEX standing_approvals_workspace_expires_at_idx ON approvals.standing_approvals USING btree (workspace, expires_at);
CREATE INDEX standing_approvals_workspace_id_idx ON approvals.standing_approvals USING btree (workspace, id);
CREATE INDEX events_by_actor ON audit.events USING btree (chain, actor, sequence);
CREATE INDEX events_by_run ON audit.events USING btree (run_id) WHERE (run_id IS NOT NULL);
CREATE INDEX events_by_type ON audit.events USING btree (chain, type, sequence);
CREATE INDEX history_of_an_item ON catalog.history USING btree (workspace, list, name, id);
CREATE INDEX items_by_version ON catalog.items USING btree (workspace, version);
CREATE INDEX conversations_by_user ON conversations.conversations USING btree (user_id, latest) WHERE (latest IS NOT NULL);
CREATE INDEX messages_in_order ON conversations.messages USING btree (conversation, "position");
CREATE INDEX routines_by_due_time ON conversations.routines USING btree (next_due_at);
CREATE INDEX routines_by_user ON conversations.routines USING btree (user_id, id);
CREATE TRIGGER forget_folded_words BEFORE UPDATE OF title, text ON agent.search_documents FOR EACH ROW WHEN ((((old.title <> new.title) OR (old.text <> new.text)) AND (old.folded_words = new.folded_words))) EXECUTE FUNCTION agent.forget_folded_words();
CREATE TRIGGER erased BEFORE UPDATE OF input ON approvals.approval_requests FOR EACH ROW WHEN ((new.input IS NULL)) EXECUTE FUNCTION approvals.finish_erasing();
CREATE TRIGGER listed AFTER INSERT ON approvals.agent_plans FOR EACH ROW EXECUTE FUNCTION approvals.keep_listings('plan');
CREATE TRIGGER listed AFTER INSERT ON approvals.approval_requests FOR EACH ROW EXECUTE FUNCTION approvals.keep_listings('approval');
CREATE TRIGGER relisted AFTER UPDATE ON approvals.agent_plans FOR EACH ROW WHEN (((old.status <> new.status) OR (old.readers <> new.readers) OR (old.deciders <> new.deciders))) EXECUTE FUNCTION approvals.keep_listings('plan');
CREATE TRIGGER relisted AFTER UPDATE ON approvals.approval_requests FOR EACH ROW WHEN (((old.status <> new.status) OR (old.readers <> new.readers) OR (old.deciders <> new.deciders))) EXECUTE FUNCTION approvals.keep_listings('approval');
ALTER TABLE ONLY agent.connection_waits
    ADD CONSTRAINT connection_waits_root_id_fkey FOREIGN KEY (root_id) REFERENCES agent.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY agent.run_events_heads
    ADD CONSTRAINT run_events_heads_root_id_fkey FOREIGN KEY (root_id) REFERENCES agent.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY agent.run_events
    ADD CONSTRAINT run_events_run_id_fkey FOREIGN KEY (run_id) REFERENCES agent.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY agent.session_calls
    ADD CONSTRAINT session_calls_run_id_fkey FOREIGN KEY (run_id) REFERENCES agent.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY agent.session_receipts
    ADD CONSTRAINT session_receipts_run_id_fkey FOREIGN KEY (run_id) REFERENCES agent.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY agent.sessions
    ADD CONSTRAINT sessions_run_id_fkey FOREIGN KEY (run_id) REFERENCES agent.runs(id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY catalog.items
    ADD CONSTRAINT items_workspace_fkey FOREIGN KEY (workspace) REFERENCES catalog.workspaces(name);
ALTER TABLE ONLY catalog.owed_contents
    ADD CONSTRAINT owed_contents_skill_id_digest_fkey FOREIGN KEY (skill_id, digest) REFERENCES catalog.skill_contents(skill_id, digest) ON DELETE CASCADE;
