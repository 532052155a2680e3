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
CREATE FUNCTION approvals.keep_listings() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'approvals'
    AS $$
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
CREATE TABLE agent.requests (
    key bytea NOT NULL,
    run_id uuid NOT NULL,
    digest bytea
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
    skills_kept text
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
    words tsvector GENERATED ALWAYS AS ((setweight(to_tsvector('english'::regconfig, title), 'A'::"char") || to_tsvector('english'::regconfig, text))) STORED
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
    outcomes json NOT NULL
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
    amendment json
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
    resolution text GENERATED ALWAYS AS (NULLIF(status, 'pending'::text)) STORED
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
CREATE TABLE audit.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE audit.chains (
    id bigint NOT NULL,
    workspace text NOT NULL,
    sequence bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT '\x'::bytea NOT NULL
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
CREATE TABLE catalog.skill_versions (
    skill_id uuid NOT NULL,
    version integer NOT NULL,
    record text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
0001
\.
COPY agent.contents (digest, part, parts, data) FROM stdin;
68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98	0	1	\\x42652065786163742e
\.
COPY agent.journal (root_id, seq, records) FROM stdin;
01a2ae52-7702-70bf-89bf-7b854c0a9954	1	[{"kind":"run","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":1798220969.836732,"status":"running"},{"kind":"skill","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.836732}},{"kind":"began","step":"01a2ae52-776d-73b8-a118-387c11c0df7a","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":1798220969.836732,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-776d-73b8-a118-387c11c0df7a","at":1798220969.836732,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-776d-73b8-a118-387d04070d0a","on":"conversation","deadline":32503680000}]
01a2ae52-7631-7183-ba01-ef29012653ad	2	[{"kind":"waited","id":"01a2ae52-7664-75d8-aa44-e2e587b3c161"},{"kind":"began","step":"01a2ae52-7795-7078-82d7-f7796b6fe4e0","run":"01a2ae52-7631-7183-ba01-ef29012653ad","at":1798220969.8777049,"type":"Prompt","name":"plan","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-766b-7142-8b56-32ea657e77e5	2	[{"kind":"waited","id":"01a2ae52-7698-7050-aaa5-74c5b1d5aa27"},{"kind":"began","step":"01a2ae52-779a-7540-a7cb-a87b1d082064","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":1798220969.878736,"type":"Prompt","name":"call","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-7631-7183-ba01-ef29012653ad	1	[{"kind":"planMode","unasked":false},{"kind":"run","run":"01a2ae52-7631-7183-ba01-ef29012653ad","at":1798220969.5675578,"status":"running"},{"kind":"skill","run":"01a2ae52-7631-7183-ba01-ef29012653ad","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.5675578}},{"kind":"began","step":"01a2ae52-7664-75d8-aa44-e2e43b5581fb","run":"01a2ae52-7631-7183-ba01-ef29012653ad","at":1798220969.5675578,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-7664-75d8-aa44-e2e43b5581fb","at":1798220969.5675578,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-7664-75d8-aa44-e2e587b3c161","on":"conversation","deadline":32503680000}]
01a2ae52-766b-7142-8b56-32ea657e77e5	1	[{"kind":"run","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":1798220969.623432,"status":"running"},{"kind":"skill","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.623432}},{"kind":"began","step":"01a2ae52-7698-7050-aaa5-74c444ad77de","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":1798220969.623432,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-7698-7050-aaa5-74c444ad77de","at":1798220969.623432,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-7698-7050-aaa5-74c5b1d5aa27","on":"conversation","deadline":32503680000}]
01a2ae52-7699-77fb-b49c-d1558c78e2d6	1	[{"kind":"run","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":1798220969.6379578,"status":"running"},{"kind":"skill","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.6379578}},{"kind":"began","step":"01a2ae52-76a6-76f2-8fca-c8de785afcd7","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":1798220969.6379578,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-76a6-76f2-8fca-c8de785afcd7","at":1798220969.6379578,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-76a6-76f2-8fca-c8dfe4363cc5","on":"conversation","deadline":32503680000}]
01a2ae52-76b6-724a-8d91-780c9f0db4b9	1	[{"kind":"run","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":1798220969.673244,"status":"running"},{"kind":"skill","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.673244}},{"kind":"began","step":"01a2ae52-76c9-72ec-9645-6ee16c03234e","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":1798220969.673244,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-76c9-72ec-9645-6ee16c03234e","at":1798220969.673244,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-76c9-72ec-9645-6ee2e4a7bc6d","on":"conversation","deadline":32503680000}]
01a2ae52-76d9-77dc-886e-59cfa72015a1	1	[{"kind":"run","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":1798220969.7246697,"status":"running"},{"kind":"skill","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","activation":{"use":{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested","provenance":{"agentAcceptsSkills":"All","skillActivationMode":"RequestedOnly","agentSkillActivationMode":"RequestedOnly","requestedBy":"user-request"}},"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"actions":["wire"],"subAgents":[],"vouched":["wire"],"keptAt":1798220969.7246697}},{"kind":"began","step":"01a2ae52-76fd-77a4-a2dd-8456c274c46e","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":1798220969.7246697,"type":"Skill","name":"Wires","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]},{"kind":"ended","step":"01a2ae52-76fd-77a4-a2dd-8456c274c46e","at":1798220969.7246697,"status":"succeeded","output":"Activated Wires."},{"kind":"wait","id":"01a2ae52-76fd-77a4-a2dd-8457c5365bbf","on":"conversation","deadline":32503680000}]
01a2ae52-7699-77fb-b49c-d1558c78e2d6	2	[{"kind":"waited","id":"01a2ae52-76a6-76f2-8fca-c8dfe4363cc5"},{"kind":"began","step":"01a2ae52-779a-7540-a7cb-a87c712994fc","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":1798220969.8827767,"type":"Prompt","name":"retry","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-76b6-724a-8d91-780c9f0db4b9	2	[{"kind":"waited","id":"01a2ae52-76c9-72ec-9645-6ee2e4a7bc6d"},{"kind":"began","step":"01a2ae52-779b-704a-9f4a-465b6473858c","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":1798220969.8833666,"type":"Prompt","name":"question","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-766b-7142-8b56-32ea657e77e5	3	[{"kind":"replied","step":"01a2ae52-779a-7540-a7cb-a87b1d082064","at":1798220970.0327132,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"call\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-7831-7721-acd1-ae52221125cd","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":1798220970.0327132,"type":"Actions","parent":"01a2ae52-779a-7540-a7cb-a87b1d082064","slot":0,"name":"wire","input":{"to":"call"},"skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"],"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"wait","id":"01a2ae52-7834-72f8-97ea-c4ea0fde6774","on":"approval","step":"01a2ae52-7831-7721-acd1-ae52221125cd","digest":"5f4994430768ca664826107b3e6cb60fddf7b66cb2e972527801755e3dc76596","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":1798220970.0327132,"status":"waiting"}]
01a2ae52-7699-77fb-b49c-d1558c78e2d6	3	[{"kind":"replied","step":"01a2ae52-779a-7540-a7cb-a87c712994fc","at":1798220970.0416896,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"retry\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-783a-7192-8a93-a401e31126e1","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":1798220970.0416896,"type":"Actions","parent":"01a2ae52-779a-7540-a7cb-a87c712994fc","slot":0,"name":"wire","input":{"to":"retry"},"skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"],"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"intent","step":"01a2ae52-783a-7192-8a93-a401e31126e1","at":1798220970.0416896,"ticket":"01a2ae52-783a-7192-8a93-a40224aa879d"}]
01a2ae52-7631-7183-ba01-ef29012653ad	3	[{"kind":"replied","step":"01a2ae52-7795-7078-82d7-f7796b6fe4e0","at":1798220970.0487008,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"propose_plan","arguments":"{\\"title\\":\\"A plan\\",\\"steps\\":[{\\"summary\\":\\"Call wire\\",\\"capability\\":\\"wire\\",\\"input\\":{\\"to\\":\\"plan\\"}}]}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-7841-75ef-bfce-fcfcf8ac0465","run":"01a2ae52-7631-7183-ba01-ef29012653ad","at":1798220970.0487008,"type":"Plan","parent":"01a2ae52-7795-7078-82d7-f7796b6fe4e0","slot":0,"name":"A plan"},{"kind":"wait","id":"01a2ae52-7841-75ef-bfce-fcfbf6748909","on":"plan","step":"01a2ae52-7841-75ef-bfce-fcfcf8ac0465","digest":"c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}],"draft":{"title":"A plan","skillIds":[],"steps":[{"id":"1","summary":"Call wire","capability":"wire","input":{"to":"plan"},"open":[],"dependsOn":[],"maxCalls":1}],"targets":{"wire":"f8df555024ec351deeb6c6e15eb3999d"}}},{"kind":"run","run":"01a2ae52-7631-7183-ba01-ef29012653ad","at":1798220970.0487008,"status":"waiting"}]
01a2ae52-76b6-724a-8d91-780c9f0db4b9	3	[{"kind":"replied","step":"01a2ae52-779b-704a-9f4a-465b6473858c","at":1798220970.050454,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"ask_user","arguments":"{\\"question\\":\\"To whom?\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-7842-76ab-9ed6-2a81f2cb78d0","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":1798220970.050454,"type":"Chat","parent":"01a2ae52-779b-704a-9f4a-465b6473858c","slot":0,"name":"ask_user","input":{"question":"To whom?"}},{"kind":"wait","id":"01a2ae52-7842-76ab-9ed6-2a8298f6e1f8","on":"question","step":"01a2ae52-7842-76ab-9ed6-2a81f2cb78d0"},{"kind":"run","run":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":1798220970.050454,"status":"waiting"}]
01a2ae52-7699-77fb-b49c-d1558c78e2d6	4	[{"kind":"lost","step":"01a2ae52-783a-7192-8a93-a401e31126e1","cause":"sayso stopped while the call was in flight","may_have_happened":true,"needs_say_so":true},{"kind":"wait","id":"01a2ae52-9229-7478-912c-c78e8966b593","on":"approval","step":"01a2ae52-783a-7192-8a93-a401e31126e1","digest":"043d5d46078c8951bdb168618442fb19fef3700bc7411bc2d8080fa32ef2691f","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":1798220976.6807656,"status":"waiting"}]
01a2ae52-76d9-77dc-886e-59cfa72015a1	2	[{"kind":"waited","id":"01a2ae52-76fd-77a4-a2dd-8457c5365bbf"},{"kind":"began","step":"01a2ae52-9233-73ae-b28e-5df91f84dcab","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":1798220976.6916473,"type":"Prompt","name":"client","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-7702-70bf-89bf-7b854c0a9954	2	[{"kind":"waited","id":"01a2ae52-776d-73b8-a118-387d04070d0a"},{"kind":"began","step":"01a2ae52-9235-747c-80bc-ae30ca769e02","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":1798220976.6929128,"type":"Prompt","name":"parent","skills":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}]
01a2ae52-76d9-77dc-886e-59cfa72015a1	3	[{"kind":"replied","step":"01a2ae52-9233-73ae-b28e-5df91f84dcab","at":1798220976.82733,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"locate","arguments":"{}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-92be-744c-b3f7-b76e29e1d4ca","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":1798220976.82733,"type":"ClientTools","parent":"01a2ae52-9233-73ae-b28e-5df91f84dcab","slot":0,"name":"locate","input":{}},{"kind":"wait","id":"01a2ae52-92be-744c-b3f7-b76f0bad3cc3","on":"clientTool","step":"01a2ae52-92be-744c-b3f7-b76e29e1d4ca","deadline":32503680000},{"kind":"run","run":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":1798220976.82733,"status":"waiting"}]
01a2ae52-7702-70bf-89bf-7b854c0a9954	3	[{"kind":"replied","step":"01a2ae52-9235-747c-80bc-ae30ca769e02","at":1798220976.8308039,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"delegate","arguments":"{\\"agent\\":\\"child\\",\\"task\\":\\"Wire it\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-92bf-70e6-8229-7bd77e658335","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":1798220976.8308039,"type":"Sub-Agent","parent":"01a2ae52-9235-747c-80bc-ae30ca769e02","slot":0,"name":"child","input":{"task":"Wire it"},"target":"84fe9367e59c18a1f789438a7a37eb51"},{"kind":"subRun","run":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","step":"01a2ae52-92bf-70e6-8229-7bd77e658335","at":1798220976.8308039},{"kind":"run","run":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","at":1798220976.8308039,"status":"running"},{"kind":"began","step":"01a2ae52-92bf-70e6-8229-7bd98c57c805","run":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","at":1798220976.8308039,"type":"Prompt","name":"child"},{"kind":"replied","step":"01a2ae52-92bf-70e6-8229-7bd98c57c805","at":1798220976.834943,"reply":{"parts":[{"kind":"call","id":"call_0_0","name":"wire","arguments":"{\\"to\\":\\"parent\\"}"}],"input_tokens":0,"output_tokens":0,"cut_off":false}},{"kind":"began","step":"01a2ae52-92c3-71a3-8619-0c666248ccd6","run":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","at":1798220976.834943,"type":"Actions","parent":"01a2ae52-92bf-70e6-8229-7bd98c57c805","slot":0,"name":"wire","input":{"to":"parent"},"target":"f8df555024ec351deeb6c6e15eb3999d"},{"kind":"wait","id":"01a2ae52-92c3-71a3-8619-0c673c8f245b","on":"approval","step":"01a2ae52-92c3-71a3-8619-0c666248ccd6","digest":"4cb305f6d51f691f7c4b56c2a36c77f682d830e5a9899f9447257ac977b29141","approvers":[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]},{"kind":"run","run":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","at":1798220976.834943,"status":"waiting"},{"kind":"run","run":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":1798220976.834943,"status":"waiting"}]
\.
COPY agent.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY agent.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY agent.requests (key, run_id, digest) FROM stdin;
\.
COPY agent.runs (id, root_id, parent_id, workspace, user_id, agent, conversation_id, status, version, finished_at, readers, request, progress, skills_kept) FROM stdin;
01a2ae52-76d9-77dc-886e-59cfa72015a1	01a2ae52-76d9-77dc-886e-59cfa72015a1	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	client	client	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"client","input":"Please help","requestedSkills":["Wires"],"conversationId":"client","clientTools":[{"name":"locate","timeoutSeconds":3600.0}],"createdAt":"2026-12-25T17:49:29.689559Z"}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"clientTool","id":"01a2ae52-92be-744c-b3f7-b76f0bad3cc3","runId":"01a2ae52-76d9-77dc-886e-59cfa72015a1","question":null,"name":"locate","input":{},"expiresAt":"3000-01-01T00:00:00Z"}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-76d9-77dc-886e-59cfa72015a1","at":"2026-12-25T17:49:29.724670Z"}]
01a2ae52-7631-7183-ba01-ef29012653ad	01a2ae52-7631-7183-ba01-ef29012653ad	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	plan	plan	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"plan","input":"Please help","requestedSkills":["Wires"],"conversationId":"plan","createdAt":"2026-12-25T17:49:29.521754Z"}	{"status":"waiting","planMode":true,"output":null,"error":null,"waitingOn":[{"kind":"plan","id":"01a2ae52-7841-75ef-bfce-fcfbf6748909","runId":"01a2ae52-7631-7183-ba01-ef29012653ad","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-7631-7183-ba01-ef29012653ad","at":"2026-12-25T17:49:29.567558Z"}]
01a2ae52-7702-70bf-89bf-7b854c0a9954	01a2ae52-7702-70bf-89bf-7b854c0a9954	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	parent	parent	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"parent","input":"Please help","requestedSkills":["Wires"],"conversationId":"parent","createdAt":"2026-12-25T17:49:29.730143Z"}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2ae52-92c3-71a3-8619-0c673c8f245b","runId":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-7702-70bf-89bf-7b854c0a9954","at":"2026-12-25T17:49:29.836732Z"}]
01a2ae52-766b-7142-8b56-32ea657e77e5	01a2ae52-766b-7142-8b56-32ea657e77e5	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	call	call	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"call","input":"Please help","requestedSkills":["Wires"],"conversationId":"call","createdAt":"2026-12-25T17:49:29.579137Z"}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2ae52-7834-72f8-97ea-c4ea0fde6774","runId":"01a2ae52-766b-7142-8b56-32ea657e77e5","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-766b-7142-8b56-32ea657e77e5","at":"2026-12-25T17:49:29.623432Z"}]
01a2ae52-76b6-724a-8d91-780c9f0db4b9	01a2ae52-76b6-724a-8d91-780c9f0db4b9	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	question	question	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"question","input":"Please help","requestedSkills":["Wires"],"conversationId":"question","createdAt":"2026-12-25T17:49:29.654069Z"}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"question","id":"01a2ae52-7842-76ab-9ed6-2a8298f6e1f8","runId":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","question":"To whom?","name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","at":"2026-12-25T17:49:29.673244Z"}]
01a2ae52-7699-77fb-b49c-d1558c78e2d6	01a2ae52-7699-77fb-b49c-d1558c78e2d6	\N	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	retry	retry	waiting	4	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"retry","input":"Please help","requestedSkills":["Wires"],"conversationId":"retry","createdAt":"2026-12-25T17:49:29.625588Z"}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2ae52-9229-7478-912c-c78e8966b593","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","at":"2026-12-25T17:49:29.637958Z"}]
01a2ae52-92bf-70e6-8229-7bd8016bbe72	01a2ae52-7702-70bf-89bf-7b854c0a9954	01a2ae52-7702-70bf-89bf-7b854c0a9954	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	child	\N	waiting	3	\N	\N	{"workspace":"acme/paused","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","user":"admin","agent":"child","action":null,"input":"Wire it","planMode":false,"requestedSkills":[],"conversationId":null,"context":null,"clientTools":[],"requestId":null,"viaKafka":false,"createdAt":"2026-12-25T17:49:36.830804Z","traceparent":null}	{"status":"waiting","planMode":false,"output":null,"error":null,"waitingOn":[{"kind":"approval","id":"01a2ae52-92c3-71a3-8619-0c673c8f245b","runId":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","question":null,"name":null,"input":null,"expiresAt":null}],"usage":{"inputTokens":0,"outputTokens":0,"credits":0,"cost":null},"finishedAt":null}	\N
\.
COPY agent.schedule (root_id, workspace, user_id, token, due_at, seq, mail) FROM stdin;
01a2ae52-7702-70bf-89bf-7b854c0a9954	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	\N	3	{}
01a2ae52-76d9-77dc-886e-59cfa72015a1	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	3000-01-01 00:00:00+00	3	{}
01a2ae52-7699-77fb-b49c-d1558c78e2d6	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	\N	4	{}
01a2ae52-766b-7142-8b56-32ea657e77e5	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	\N	3	{}
01a2ae52-7631-7183-ba01-ef29012653ad	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	\N	3	{}
01a2ae52-76b6-724a-8d91-780c9f0db4b9	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	\N	3	{}
\.
COPY agent.search_documents (scope_id, id, title, text, skill_ids) FROM stdin;
\.
COPY approvals.agent_plan_drift (plan_id, step_id, at, drift) FROM stdin;
\.
COPY approvals.agent_plan_progress (plan_id, seq, outcomes) FROM stdin;
\.
COPY approvals.agent_plan_revisions (plan_id, revision, steps, votes, note, superseded_by_user_id, superseded_at) FROM stdin;
\.
COPY approvals.agent_plans (id, root_run_id, run_id, execution_step_id, user_id, resolved_by_user_id, created_at, expires_at, resolved_at, timeout_seconds, revision, workspace, user_name, agent, status, digest, readers, deciders, self_deciders, approvers, votes, note, task, traceparent, context, title, rationale, skills, steps, capabilities, amendment) FROM stdin;
01a2ae52-7841-75ef-bfce-fcfbf6748909	01a2ae52-7631-7183-ba01-ef29012653ad	01a2ae52-7631-7183-ba01-ef29012653ad	01a2ae52-7841-75ef-bfce-fcfcf8ac0465	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	2026-12-25 17:49:30.048701+00	\N	\N	\N	1	acme/paused	admin	plan	pending	c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	A plan	\N	[{"skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"onApproval":false}]	[{"id":"1","summary":"Call wire","capability":"wire","input":{"to":"plan"},"open":[],"dependsOn":[],"maxCalls":1}]	{"wire":{"inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"}},"required":["to"],"title":"wire","type":"object"},"riskLevel":"low","credits":0,"requiresApproval":true,"reach":null}}	\N
\.
COPY approvals.alembic_version (version_num) FROM stdin;
0001
\.
COPY approvals.approval_requests (id, root_run_id, run_id, execution_step_id, user_id, resolved_by_user_id, created_at, expires_at, resolved_at, timeout_seconds, revision, workspace, user_name, agent, status, digest, readers, deciders, self_deciders, approvers, votes, note, task, traceparent, context, kind, tool_call_id, message_id, capability_name, capability_id, description, input, input_preview, input_digest, risk_level) FROM stdin;
01a2ae52-7834-72f8-97ea-c4ea0fde6774	01a2ae52-766b-7142-8b56-32ea657e77e5	01a2ae52-766b-7142-8b56-32ea657e77e5	01a2ae52-7831-7721-acd1-ae52221125cd	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	2026-12-25 17:49:30.032713+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	call	pending	5f4994430768ca664826107b3e6cb60fddf7b66cb2e972527801755e3dc76596	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2ae52-779a-7540-a7cb-a87b1d082064	wire	01a2ae52-75ae-75b1-b64a-10cc63d7ec14		{"to":"call"}	to: "call"	342838ab9bff01ffa9b71cb39f143b5f787f925d43db9f4cbc645ca77813f7b8	low
01a2ae52-9229-7478-912c-c78e8966b593	01a2ae52-7699-77fb-b49c-d1558c78e2d6	01a2ae52-7699-77fb-b49c-d1558c78e2d6	01a2ae52-783a-7192-8a93-a401e31126e1	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	2026-12-25 17:49:36.680766+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	retry	pending	043d5d46078c8951bdb168618442fb19fef3700bc7411bc2d8080fa32ef2691f	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	retry	call_0_0	01a2ae52-779a-7540-a7cb-a87c712994fc	wire	01a2ae52-75ae-75b1-b64a-10cc63d7ec14		{"to":"retry"}	to: "retry"	61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584	low
01a2ae52-92c3-71a3-8619-0c673c8f245b	01a2ae52-7702-70bf-89bf-7b854c0a9954	01a2ae52-92bf-70e6-8229-7bd8016bbe72	01a2ae52-92c3-71a3-8619-0c666248ccd6	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	\N	2026-12-25 17:49:36.834943+00	3000-01-01 00:00:00+00	\N	1800	1	acme/paused	admin	child	pending	4cb305f6d51f691f7c4b56c2a36c77f682d830e5a9899f9447257ac977b29141	{user:admin}	{admins,user:admin}	{admins,user:admin}	[{"users":["admin"],"roles":[],"admins":true,"excludeRequester":false,"quorum":1}]	[]	\N	Please help	\N	\N	call	call_0_0	01a2ae52-92bf-70e6-8229-7bd98c57c805	wire	01a2ae52-75ae-75b1-b64a-10cc63d7ec14		{"to":"parent"}	to: "parent"	bc0621601e158ed947090c8e802add6545de7d2e34a3590ab9b7cf1af4d60e82	low
\.
COPY approvals.listings (id, workspace, tag, family, status) FROM stdin;
01a2ae52-7841-75ef-bfce-fcfbf6748909	acme/paused	agent:plan	plan	pending
01a2ae52-7841-75ef-bfce-fcfbf6748909	acme/paused	user:admin	plan	pending
01a2ae52-7841-75ef-bfce-fcfbf6748909	acme/paused	admins	plan	pending
01a2ae52-7834-72f8-97ea-c4ea0fde6774	acme/paused	user:admin	approval	pending
01a2ae52-7834-72f8-97ea-c4ea0fde6774	acme/paused	agent:call	approval	pending
01a2ae52-7834-72f8-97ea-c4ea0fde6774	acme/paused	admins	approval	pending
01a2ae52-7834-72f8-97ea-c4ea0fde6774	acme/paused	action:wire	approval	pending
01a2ae52-9229-7478-912c-c78e8966b593	acme/paused	user:admin	approval	pending
01a2ae52-9229-7478-912c-c78e8966b593	acme/paused	admins	approval	pending
01a2ae52-9229-7478-912c-c78e8966b593	acme/paused	action:wire	approval	pending
01a2ae52-9229-7478-912c-c78e8966b593	acme/paused	agent:retry	approval	pending
01a2ae52-92c3-71a3-8619-0c673c8f245b	acme/paused	agent:child	approval	pending
01a2ae52-92c3-71a3-8619-0c673c8f245b	acme/paused	user:admin	approval	pending
01a2ae52-92c3-71a3-8619-0c673c8f245b	acme/paused	admins	approval	pending
01a2ae52-92c3-71a3-8619-0c673c8f245b	acme/paused	action:wire	approval	pending
\.
COPY approvals.notification_deliveries (id, receiver_id, root_run_id, created_at, due_at, attempts, workspace, notice) FROM stdin;
\.
COPY approvals.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY approvals.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY approvals.root_runs (id, erased, readers, withdrawn_early) FROM stdin;
01a2ae52-7631-7183-ba01-ef29012653ad	f	{user:admin}	{}
01a2ae52-766b-7142-8b56-32ea657e77e5	f	{user:admin}	{}
01a2ae52-7699-77fb-b49c-d1558c78e2d6	f	{user:admin}	{}
01a2ae52-7702-70bf-89bf-7b854c0a9954	f	{user:admin}	{}
\.
COPY audit.alembic_version (version_num) FROM stdin;
0001
\.
COPY audit.chains (id, workspace, sequence, hash) FROM stdin;
1	acme/paused	22	\\xe9cfd336a1f0cc7fa24e92d5682cca38800ed8e1335e1cbf9f2934685cf2599a
\.
COPY audit.events (chain, sequence, "time", id, run_id, type, actor, hash, value) FROM stdin;
1	1	2026-12-25 17:49:28.77709+00	01a2ae52-7349-73fe-b7f6-7dd26cadc591	\N	sayso.catalog.changed	sayso	\\x02ba856e40bd5df47a950b71b7118c080271085698d8d6b701fd4b6382ac3ae6	{"specversion":"1.0","id":"01a2ae52-7349-73fe-b7f6-7dd26cadc591","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-25T17:49:28.777090Z","datacontenttype":"application/json","data":{"actor":"sayso","version":1,"changes":[{"list":"settings","name":"settings","change":"created"},{"list":"users","name":"admin","change":"created"},{"list":"keys","name":"01a2ae52-7308-746e-bedc-fb8d3ddd953d","change":"created"}]}}
1	2	2026-12-25 17:49:29.453325+00	01a2ae52-75ed-76fa-a553-43fc846fa9ec	\N	sayso.catalog.changed	admin	\\xdff6d74ec0000458a30ae9ac237855de2fb53999dfb846d545b5c1121e037112	{"specversion":"1.0","id":"01a2ae52-75ed-76fa-a553-43fc846fa9ec","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-25T17:49:29.453325Z","datacontenttype":"application/json","data":{"actor":"admin","version":2,"changes":[{"list":"models","name":"plan","change":"created"},{"list":"models","name":"call","change":"created"},{"list":"models","name":"retry","change":"created"},{"list":"models","name":"question","change":"created"},{"list":"models","name":"client","change":"created"},{"list":"models","name":"child","change":"created"},{"list":"models","name":"parent","change":"created"},{"list":"actions","name":"wire","change":"created"},{"list":"skills","name":"Wires","change":"created"},{"list":"agents","name":"plan","change":"created"},{"list":"agents","name":"call","change":"created"},{"list":"agents","name":"retry","change":"created"},{"list":"agents","name":"question","change":"created"},{"list":"agents","name":"client","change":"created"},{"list":"agents","name":"child","change":"created"},{"list":"agents","name":"parent","change":"created"},{"list":"toolPolicy","name":"asks","change":"created"}]}}
1	3	2026-12-25 17:49:29.499372+00	01a2ae52-761b-74a4-b52f-6d1add401a34	\N	sayso.catalog.changed	admin	\\x1f02072762a0f2743652fc21deaf692c8d0799ea02ceeca5cc96af8605e7baad	{"specversion":"1.0","id":"01a2ae52-761b-74a4-b52f-6d1add401a34","source":"/acme/paused","type":"sayso.catalog.changed","time":"2026-12-25T17:49:29.499372Z","datacontenttype":"application/json","data":{"actor":"admin","version":3,"changes":[{"list":"secrets","name":"token","change":"created"}]}}
1	4	2026-12-25 17:49:29.637214+00	01a2ae52-76a5-7029-aeff-a9474f913650	01a2ae52-7631-7183-ba01-ef29012653ad	sayso.run.started	admin	\\xbe28353cf416ae19f1bf77c4f7153917335cd3da2b4f60277c7742b45dd2c2bc	{"specversion":"1.0","id":"01a2ae52-76a5-7029-aeff-a9474f913650","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-7631-7183-ba01-ef29012653ad","time":"2026-12-25T17:49:29.637214Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7631-7183-ba01-ef29012653ad","agent":"plan","planMode":true}}
1	5	2026-12-25 17:49:29.637264+00	01a2ae52-76a5-7029-aeff-a948990a4a8b	01a2ae52-7631-7183-ba01-ef29012653ad	sayso.skill.activated	admin	\\x3288a1d8d4ac26296e833cb8ef2bd01c32364d870345ec4a60cae77094b12e9e	{"specversion":"1.0","id":"01a2ae52-76a5-7029-aeff-a948990a4a8b","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-7631-7183-ba01-ef29012653ad","time":"2026-12-25T17:49:29.637264Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7631-7183-ba01-ef29012653ad","agent":"plan","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	6	2026-12-25 17:49:29.665098+00	01a2ae52-76c1-725b-b060-80652ed799ea	01a2ae52-766b-7142-8b56-32ea657e77e5	sayso.run.started	admin	\\x3486b3e839f5655f4cd94de42f2d04eb453fcae5b653a6fd07e4ace172c3f05b	{"specversion":"1.0","id":"01a2ae52-76c1-725b-b060-80652ed799ea","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-766b-7142-8b56-32ea657e77e5","time":"2026-12-25T17:49:29.665098Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-766b-7142-8b56-32ea657e77e5","agent":"call","planMode":false}}
1	7	2026-12-25 17:49:29.665144+00	01a2ae52-76c1-725b-b060-806660eb05b1	01a2ae52-766b-7142-8b56-32ea657e77e5	sayso.skill.activated	admin	\\x5d6d62e460da7d2559541490adec31834ad0e634ef0427bc18ef7e8b3334d026	{"specversion":"1.0","id":"01a2ae52-76c1-725b-b060-806660eb05b1","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-766b-7142-8b56-32ea657e77e5","time":"2026-12-25T17:49:29.665144Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-766b-7142-8b56-32ea657e77e5","agent":"call","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	8	2026-12-25 17:49:29.665222+00	01a2ae52-76c1-725b-b060-8067bae7d658	01a2ae52-7699-77fb-b49c-d1558c78e2d6	sayso.run.started	admin	\\x6446399b8be421bfdfc15e14e2a07ce6c364601fac7640eb52960f7fb4a18f73	{"specversion":"1.0","id":"01a2ae52-76c1-725b-b060-8067bae7d658","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","time":"2026-12-25T17:49:29.665222Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","agent":"retry","planMode":false}}
1	9	2026-12-25 17:49:29.665238+00	01a2ae52-76c1-725b-b060-8068f62d6d2e	01a2ae52-7699-77fb-b49c-d1558c78e2d6	sayso.skill.activated	admin	\\x90e5a9396d64c9bb8a0868c3370e78059c36f553645750ddf82ce43dd4f69ce7	{"specversion":"1.0","id":"01a2ae52-76c1-725b-b060-8068f62d6d2e","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","time":"2026-12-25T17:49:29.665238Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","agent":"retry","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	10	2026-12-25 17:49:29.69866+00	01a2ae52-76e2-72e6-8454-0802191c584d	01a2ae52-76b6-724a-8d91-780c9f0db4b9	sayso.run.started	admin	\\x3d9f39008cb1e2067f2c4960423861b118b0e6ed24a35fe2eb3fa1b2d471ed31	{"specversion":"1.0","id":"01a2ae52-76e2-72e6-8454-0802191c584d","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","time":"2026-12-25T17:49:29.698660Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","agent":"question","planMode":false}}
1	11	2026-12-25 17:49:29.698709+00	01a2ae52-76e2-72e6-8454-08037fa9cb61	01a2ae52-76b6-724a-8d91-780c9f0db4b9	sayso.skill.activated	admin	\\xe8aad8902464847fa6149e299b37f56feb42fb65b89e87ccd5ac848738b3bef5	{"specversion":"1.0","id":"01a2ae52-76e2-72e6-8454-08037fa9cb61","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","time":"2026-12-25T17:49:29.698709Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-76b6-724a-8d91-780c9f0db4b9","agent":"question","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	12	2026-12-25 17:49:29.816253+00	01a2ae52-7758-7712-9a96-4a1abff6535d	01a2ae52-76d9-77dc-886e-59cfa72015a1	sayso.run.started	admin	\\xb25bea68c9ec357406c2c2d06b6e9088f6a1c63c94d78c59cb023f12e0e3da6a	{"specversion":"1.0","id":"01a2ae52-7758-7712-9a96-4a1abff6535d","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-76d9-77dc-886e-59cfa72015a1","time":"2026-12-25T17:49:29.816253Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-76d9-77dc-886e-59cfa72015a1","agent":"client","planMode":false}}
1	13	2026-12-25 17:49:29.816305+00	01a2ae52-7758-7712-9a96-4a1b42a65030	01a2ae52-76d9-77dc-886e-59cfa72015a1	sayso.skill.activated	admin	\\x03b5556e0ab9815855bd33865bcca8eb5b386d2e2e97e8a7875f50ddd092ec92	{"specversion":"1.0","id":"01a2ae52-7758-7712-9a96-4a1b42a65030","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-76d9-77dc-886e-59cfa72015a1","time":"2026-12-25T17:49:29.816305Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-76d9-77dc-886e-59cfa72015a1","agent":"client","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	14	2026-12-25 17:49:29.864531+00	01a2ae52-7788-74b6-baef-19ba5bac731b	01a2ae52-7702-70bf-89bf-7b854c0a9954	sayso.run.started	admin	\\x90869c1535b7a0aa7a3d7093c8b744ef524b688cf8485da462a0fac8578b7ef6	{"specversion":"1.0","id":"01a2ae52-7788-74b6-baef-19ba5bac731b","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-7702-70bf-89bf-7b854c0a9954","time":"2026-12-25T17:49:29.864531Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7702-70bf-89bf-7b854c0a9954","agent":"parent","planMode":false}}
1	15	2026-12-25 17:49:29.864576+00	01a2ae52-7788-74b6-baef-19bb5357d556	01a2ae52-7702-70bf-89bf-7b854c0a9954	sayso.skill.activated	admin	\\x32cb22d9638f973788d598cb95687a6da889cf9f94a1ba7018a15fdf3774e37b	{"specversion":"1.0","id":"01a2ae52-7788-74b6-baef-19bb5357d556","source":"/acme/paused","type":"sayso.skill.activated","subject":"01a2ae52-7702-70bf-89bf-7b854c0a9954","time":"2026-12-25T17:49:29.864576Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7702-70bf-89bf-7b854c0a9954","agent":"parent","skillId":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","skillName":"Wires","version":1,"activationType":"requested"}}
1	16	2026-12-25 17:49:30.147943+00	01a2ae52-78a3-7544-8582-877ac2058c46	01a2ae52-7699-77fb-b49c-d1558c78e2d6	sayso.action.started	admin	\\xe89803803f1b06bb45f60daec04f41d98ea3b45fc271c5fa70b699d1aee1f94c	{"specversion":"1.0","id":"01a2ae52-78a3-7544-8582-877ac2058c46","source":"/acme/paused","type":"sayso.action.started","subject":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","time":"2026-12-25T17:49:30.147943Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","stepId":"01a2ae52-783a-7192-8a93-a401e31126e1","agent":"retry","action":"wire","attempt":1,"inputDigest":"61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584","skillIds":["01a2ae52-75b2-72c5-8539-7b45d855c0c0"]}}
1	17	2026-12-25 17:49:36.63575+00	01a2ae52-91fb-707f-8ba6-1192e73decef	01a2ae52-766b-7142-8b56-32ea657e77e5	sayso.approval.requested	admin	\\x389409c0a5aadc6d6724f635d6562f414a3b48b3f2bdfde05d3df1e069693efe	{"specversion":"1.0","id":"01a2ae52-91fb-707f-8ba6-1192e73decef","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2ae52-766b-7142-8b56-32ea657e77e5","time":"2026-12-25T17:49:36.635750Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2ae52-7834-72f8-97ea-c4ea0fde6774","runId":"01a2ae52-766b-7142-8b56-32ea657e77e5","kind":"call","agent":"call","action":"wire","riskLevel":"low","inputDigest":"342838ab9bff01ffa9b71cb39f143b5f787f925d43db9f4cbc645ca77813f7b8"}}
1	18	2026-12-25 17:49:36.635895+00	01a2ae52-91fb-707f-8ba6-11939bc6b674	01a2ae52-7631-7183-ba01-ef29012653ad	sayso.plan.proposed	admin	\\xb90e23a30150e17e854ea8fab2663a70742035d240cda26b830ea1221d2b19c3	{"specversion":"1.0","id":"01a2ae52-91fb-707f-8ba6-11939bc6b674","source":"/acme/paused","type":"sayso.plan.proposed","subject":"01a2ae52-7631-7183-ba01-ef29012653ad","time":"2026-12-25T17:49:36.635895Z","datacontenttype":"application/json","data":{"actor":"admin","planId":"01a2ae52-7841-75ef-bfce-fcfbf6748909","agent":"plan","revision":1,"digest":"c02e560f7f327d9dfa6f84dd12fd9a12089cd6deedcf1566a7169b0149412f58","capabilities":["wire"]}}
1	19	2026-12-25 17:49:36.809969+00	01a2ae52-92a9-75b7-be6c-6d524f847064	01a2ae52-7699-77fb-b49c-d1558c78e2d6	sayso.action.unknown	admin	\\x2ec0f1237954d72201eae255a061bec866a6c04e36a910e88cd796a3a37bb984	{"specversion":"1.0","id":"01a2ae52-92a9-75b7-be6c-6d524f847064","source":"/acme/paused","type":"sayso.action.unknown","subject":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","time":"2026-12-25T17:49:36.809969Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","stepId":"01a2ae52-783a-7192-8a93-a401e31126e1","agent":"retry","action":"wire","attempt":1,"durationMs":6639}}
1	20	2026-12-25 17:49:36.851776+00	01a2ae52-92d3-7690-9579-2ff07e64b39e	01a2ae52-7699-77fb-b49c-d1558c78e2d6	sayso.approval.requested	admin	\\x6645129fcdefbff2022ebadb41b59a941b1a15aef537e229d2ff0d0f87660f2f	{"specversion":"1.0","id":"01a2ae52-92d3-7690-9579-2ff07e64b39e","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","time":"2026-12-25T17:49:36.851776Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2ae52-9229-7478-912c-c78e8966b593","runId":"01a2ae52-7699-77fb-b49c-d1558c78e2d6","kind":"retry","agent":"retry","action":"wire","riskLevel":"low","inputDigest":"61bb34e4e87dac7d47ddf7d42800b83e5f20e1890f166f97f3c524ee4440f584"}}
1	21	2026-12-25 17:49:36.929639+00	01a2ae52-9321-71ea-b181-fe1c8265f9bd	01a2ae52-7702-70bf-89bf-7b854c0a9954	sayso.run.started	admin	\\xe5479cbd527d18ec3b9372ff862f160e1ec154ae56cd969b71568d15b3117da6	{"specversion":"1.0","id":"01a2ae52-9321-71ea-b181-fe1c8265f9bd","source":"/acme/paused","type":"sayso.run.started","subject":"01a2ae52-7702-70bf-89bf-7b854c0a9954","time":"2026-12-25T17:49:36.929639Z","datacontenttype":"application/json","data":{"actor":"admin","runId":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","agent":"child","parentRunId":"01a2ae52-7702-70bf-89bf-7b854c0a9954","planMode":false}}
1	22	2026-12-25 17:49:36.961325+00	01a2ae52-9341-7476-a486-9e7fd2d979c6	01a2ae52-7702-70bf-89bf-7b854c0a9954	sayso.approval.requested	admin	\\xe9cfd336a1f0cc7fa24e92d5682cca38800ed8e1335e1cbf9f2934685cf2599a	{"specversion":"1.0","id":"01a2ae52-9341-7476-a486-9e7fd2d979c6","source":"/acme/paused","type":"sayso.approval.requested","subject":"01a2ae52-7702-70bf-89bf-7b854c0a9954","time":"2026-12-25T17:49:36.961325Z","datacontenttype":"application/json","data":{"actor":"admin","approvalId":"01a2ae52-92c3-71a3-8619-0c673c8f245b","runId":"01a2ae52-92bf-70e6-8229-7bd8016bbe72","kind":"call","agent":"child","action":"wire","riskLevel":"low","inputDigest":"bc0621601e158ed947090c8e802add6545de7d2e34a3590ab9b7cf1af4d60e82"}}
\.
COPY audit.minutes (chain, minute, first_sequence, last_sequence) FROM stdin;
1	2026-12-25 17:49:00+00	1	22
\.
COPY audit.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY audit.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY audit.tallies (chain, hour, what, wait_ms, times) FROM stdin;
\.
COPY catalog.alembic_version (version_num) FROM stdin;
0001
\.
COPY catalog.items (workspace, list, name, version, item) FROM stdin;
acme/paused	settings	settings	1	{"approvalTimeoutSeconds":1800.0,"planTimeoutSeconds":null,"questionTimeoutSeconds":null,"retentionDays":null,"maxQueuedRuns":null,"maxRequestsPerSecond":null,"oidc":null}
acme/paused	users	admin	1	{"name":"admin","roles":[],"admin":true,"viaKafka":false,"subject":null,"status":"Active","id":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa"}
acme/paused	keys	01a2ae52-7308-746e-bedc-fb8d3ddd953d	1	{"id":"01a2ae52-7308-746e-bedc-fb8d3ddd953d","hash":"b58e10d9b44ad8813d5e0a0e9f1b87d305718f8d3325496ff594a1bb524a2a45","userId":"01a2ae52-7308-746e-bedc-fb8ca4cff2fa","name":"first","createdAt":"2026-12-25T17:49:28.712817Z","expiresAt":null}
acme/paused	models	plan	2	{"name":"plan","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"propose_plan","arguments":{"title":"A plan","steps":[{"summary":"Call wire","capability":"wire","input":{"to":"plan"}}]}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"plan"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ad-774d-b113-3824655f3920"}
acme/paused	models	call	2	{"name":"call","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"call"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ad-774d-b113-382562c3af93"}
acme/paused	models	retry	2	{"name":"retry","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"retry"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ae-75b1-b64a-10c77aab9258"}
acme/paused	models	question	2	{"name":"question","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"ask_user","arguments":{"question":"To whom?"}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"question"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ae-75b1-b64a-10c88f3f3b87"}
acme/paused	models	client	2	{"name":"client","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"locate","arguments":{}}],"delaySeconds":0.0},{"text":null,"calls":[{"name":"wire","arguments":{"to":"client"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ae-75b1-b64a-10c97e52557a"}
acme/paused	models	child	2	{"name":"child","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"wire","arguments":{"to":"parent"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ae-75b1-b64a-10cadeff6c44"}
acme/paused	models	parent	2	{"name":"parent","provider":"scripted","model":null,"baseUrl":null,"apiKey":null,"contextTokens":null,"maxOutputTokens":null,"thinking":null,"timeoutSeconds":300.0,"turns":[{"text":null,"calls":[{"name":"delegate","arguments":{"agent":"child","task":"Wire it"}}],"delaySeconds":0.0},{"text":"Done","calls":[],"delaySeconds":0.0}],"id":"01a2ae52-75ae-75b1-b64a-10cbcb34904f"}
acme/paused	actions	wire	2	{"name":"wire","description":"","inputSchema":{"additionalProperties":false,"properties":{"to":{"title":"To","type":"string"}},"required":["to"],"title":"wire","type":"object"},"riskLevel":"low","readOnly":false,"idempotent":false,"credits":0,"timeoutSeconds":600.0,"status":"Active","invokers":{"users":[],"roles":[]},"http":null,"python":"wire","mcp":null,"builtin":null,"id":"01a2ae52-75ae-75b1-b64a-10cc63d7ec14","imported":{}}
acme/paused	skills	Wires	2	{"name":"Wires","description":"","category":null,"iconClass":null,"color":null,"owner":"admin","status":"Active","activationMode":"RequestedOnly","activationScope":"Conversation","actions":["wire"],"codeOnlyActions":[],"subAgents":[],"searchScopeAccess":null,"searchScopes":[],"permissions":[],"id":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","version":1,"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"vouched":["wire"],"extraDigest":null,"source":null}
acme/paused	agents	plan	2	{"name":"plan","description":"","model":"plan","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":true,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26eb5a30623b"}
acme/paused	agents	call	2	{"name":"call","description":"","model":"call","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26ec8ab9b2bd"}
acme/paused	agents	retry	2	{"name":"retry","description":"","model":"retry","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26edd76f5542"}
acme/paused	agents	question	2	{"name":"question","description":"","model":"question","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26ee0ca6d83b"}
acme/paused	agents	client	2	{"name":"client","description":"","model":"client","instructions":"","status":"Active","actions":[],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26ef617e1fa8"}
acme/paused	agents	child	2	{"name":"child","description":"","model":"child","instructions":"","status":"Active","actions":["wire"],"subAgents":[],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b3-7279-ab9e-26f07bf57210"}
acme/paused	agents	parent	2	{"name":"parent","description":"","model":"parent","instructions":"","status":"Active","actions":[],"subAgents":["child"],"type":"loop","remote":null,"askUser":true,"outputSchema":null,"maxListedSkills":50,"acceptsSkills":"All","skillActivationMode":"RequestedOnly","skillGrants":[],"supportsPlanMode":true,"requirePlanMode":false,"readBeforePlan":false,"planExecution":"model","planApprovers":null,"searchScopeAccess":"None","searchScopes":[],"permissions":[],"limits":{"maxTurns":100,"maxRefusals":10,"maxDepth":5,"maxTokens":null,"maxCredits":null,"maxSeconds":null},"id":"01a2ae52-75b4-778b-9726-8853ad983cdf"}
acme/paused	toolPolicy	asks	2	{"name":"asks","action":"wire","enabled":true,"requiresApproval":true,"when":"input.to in ['call', 'parent']","approvers":null,"timeoutSeconds":null,"id":"01a2ae52-75b4-778b-9726-8854cce08a42"}
acme/paused	secrets	token	4	{"name":"token","sealed":"gAAAAABrLqyvQvdzWf1pwdYnnwBPjPAyaJU_iOb8cexKCCFMjZi1bw3jTJoIgw4ombizs4Q1RRPD2R5sWK815sKLuoB65cMclA=="}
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
01a2ae52-75b2-72c5-8539-7b45d855c0c0	68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98	\\x42652065786163742e
\.
COPY catalog.skill_versions (skill_id, version, record, created_by, created_at) FROM stdin;
01a2ae52-75b2-72c5-8539-7b45d855c0c0	1	{"name":"Wires","description":"","category":null,"iconClass":null,"color":null,"owner":"admin","status":"Active","activationMode":"RequestedOnly","activationScope":"Conversation","actions":["wire"],"codeOnlyActions":[],"subAgents":[],"searchScopeAccess":null,"searchScopes":[],"permissions":[],"id":"01a2ae52-75b2-72c5-8539-7b45d855c0c0","version":1,"instructionsDigest":"68ae8231a95595f01afc3b461256b94b37a5e9c74f14d2a2f7438fe1b8e14b98","files":{},"vouched":["wire"],"extraDigest":null,"source":null}	admin	2026-12-25 17:49:29.375671+00
\.
COPY catalog.workspaces (name, version, floor, digest, keyring, created_at) FROM stdin;
acme/paused	4	4	0542dfc612bcb77842abe65558866dbf8144984c1546be96fc4cb746756fef6d	0a63cdd7f208b531	2026-12-25 17:49:28.757917+00
\.
COPY conversations.alembic_version (version_num) FROM stdin;
0001
\.
COPY conversations.conversation_skills (conversation, skill_id, skill_name, activated_by_run_id, activated_at, ended_at, settled_at) FROM stdin;
44963e79-738b-56a3-ad78-aad077af4e39	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-7631-7183-ba01-ef29012653ad	2026-12-25 17:49:29.567558+00	\N	2026-12-25 17:49:29.567558+00
001c9fe4-bc67-5098-a572-db56bd06f85c	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-766b-7142-8b56-32ea657e77e5	2026-12-25 17:49:29.623432+00	\N	2026-12-25 17:49:29.623432+00
4e364039-7c8d-5bea-8007-18c4abd50bc4	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-7699-77fb-b49c-d1558c78e2d6	2026-12-25 17:49:29.637958+00	\N	2026-12-25 17:49:29.637958+00
a6d1b89f-fd2f-5866-ac77-98fe2d2ffefd	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-76b6-724a-8d91-780c9f0db4b9	2026-12-25 17:49:29.673244+00	\N	2026-12-25 17:49:29.673244+00
b9cb3229-a4e8-5bee-9f00-669d60b29d47	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-76d9-77dc-886e-59cfa72015a1	2026-12-25 17:49:29.72467+00	\N	2026-12-25 17:49:29.72467+00
b7cee872-b106-5044-8e52-bba83c715155	01a2ae52-75b2-72c5-8539-7b45d855c0c0	Wires	01a2ae52-7702-70bf-89bf-7b854c0a9954	2026-12-25 17:49:29.836732+00	\N	2026-12-25 17:49:29.836732+00
\.
COPY conversations.conversations (key, workspace, user_id, id, latest) FROM stdin;
44963e79-738b-56a3-ad78-aad077af4e39	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	plan	00066378-f21d-b25a-7403-de52024ca75a
001c9fe4-bc67-5098-a572-db56bd06f85c	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	call	00066378-f21e-9281-16ac-65d4cafcefca
4e364039-7c8d-5bea-8007-18c4abd50bc4	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	retry	00066378-f21f-47f4-6939-a2ab18f1c5ac
a6d1b89f-fd2f-5866-ac77-98fe2d2ffefd	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	question	00066378-f21f-b735-1b22-f0193e1b6972
b9cb3229-a4e8-5bee-9f00-669d60b29d47	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	client	00066378-f220-41d7-10dc-b39f4e402b42
b7cee872-b106-5044-8e52-bba83c715155	acme/paused	01a2ae52-7308-746e-bedc-fb8ca4cff2fa	parent	00066378-f220-e05f-137e-f70a981532a8
\.
COPY conversations.erased_runs (run_id) FROM stdin;
\.
COPY conversations.messages (conversation, "position", id, run_id, role, agent, status, title, content, created_at) FROM stdin;
44963e79-738b-56a3-ad78-aad077af4e39	00066378-f21d-b25a-7403-de52024ca75a	01a2ae52-7631-7183-ba01-ef29012653ad	01a2ae52-7631-7183-ba01-ef29012653ad	user	plan	\N	Please help	"Please help"	2026-12-25 17:49:29.521754+00
001c9fe4-bc67-5098-a572-db56bd06f85c	00066378-f21e-9281-16ac-65d4cafcefca	01a2ae52-766b-7142-8b56-32ea657e77e5	01a2ae52-766b-7142-8b56-32ea657e77e5	user	call	\N	Please help	"Please help"	2026-12-25 17:49:29.579137+00
4e364039-7c8d-5bea-8007-18c4abd50bc4	00066378-f21f-47f4-6939-a2ab18f1c5ac	01a2ae52-7699-77fb-b49c-d1558c78e2d6	01a2ae52-7699-77fb-b49c-d1558c78e2d6	user	retry	\N	Please help	"Please help"	2026-12-25 17:49:29.625588+00
a6d1b89f-fd2f-5866-ac77-98fe2d2ffefd	00066378-f21f-b735-1b22-f0193e1b6972	01a2ae52-76b6-724a-8d91-780c9f0db4b9	01a2ae52-76b6-724a-8d91-780c9f0db4b9	user	question	\N	Please help	"Please help"	2026-12-25 17:49:29.654069+00
b9cb3229-a4e8-5bee-9f00-669d60b29d47	00066378-f220-41d7-10dc-b39f4e402b42	01a2ae52-76d9-77dc-886e-59cfa72015a1	01a2ae52-76d9-77dc-886e-59cfa72015a1	user	client	\N	Please help	"Please help"	2026-12-25 17:49:29.689559+00
b7cee872-b106-5044-8e52-bba83c715155	00066378-f220-e05f-137e-f70a981532a8	01a2ae52-7702-70bf-89bf-7b854c0a9954	01a2ae52-7702-70bf-89bf-7b854c0a9954	user	parent	\N	Please help	"Please help"	2026-12-25 17:49:29.730143+00
\.
COPY conversations.outbox (id, topics, keys, payloads, headers, created_at, tried_at) FROM stdin;
\.
COPY conversations.parked (digest, topic, key, payload, headers, cause, attempts, parked_at, retry_at) FROM stdin;
\.
COPY conversations.routines (id, workspace, user_id, name, cron, timezone, agent, input, requested_skills, plan_mode, next_due_at, last_due_at, created_at) FROM stdin;
\.
SELECT pg_catalog.setval('agent.outbox_id_seq', 9, true);
SELECT pg_catalog.setval('approvals.outbox_id_seq', 3, true);
SELECT pg_catalog.setval('audit.chains_id_seq', 11, true);
SELECT pg_catalog.setval('audit.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('catalog.outbox_id_seq', 4, true);
SELECT pg_catalog.setval('conversations.outbox_id_seq', 5, true);
ALTER TABLE ONLY agent.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY agent.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (digest, part);
ALTER TABLE ONLY agent.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (root_id, seq);
ALTER TABLE ONLY agent.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY agent.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY agent.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY agent.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (root_id);
ALTER TABLE ONLY agent.search_documents
    ADD CONSTRAINT search_documents_pkey PRIMARY KEY (scope_id, id);
ALTER TABLE ONLY approvals.agent_plan_drift
    ADD CONSTRAINT agent_plan_drift_pkey PRIMARY KEY (plan_id, step_id);
ALTER TABLE ONLY approvals.agent_plan_progress
    ADD CONSTRAINT agent_plan_progress_pkey PRIMARY KEY (plan_id);
ALTER TABLE ONLY approvals.agent_plan_revisions
    ADD CONSTRAINT agent_plan_revisions_pkey PRIMARY KEY (plan_id, revision);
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
ALTER TABLE ONLY approvals.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY approvals.root_runs
    ADD CONSTRAINT root_runs_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY catalog.skill_versions
    ADD CONSTRAINT skill_versions_pkey PRIMARY KEY (skill_id, version);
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
CREATE INDEX runs_of_conversation ON agent.runs USING btree (user_id, conversation_id, id) WHERE (conversation_id IS NOT NULL);
CREATE INDEX runs_of_parent ON agent.runs USING btree (parent_id, id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_of_reader ON agent.runs USING gin (readers) WHERE (readers IS NOT NULL);
CREATE INDEX runs_of_root ON agent.runs USING btree (root_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_of_user ON agent.runs USING btree (user_id, id) WHERE (parent_id IS NULL);
CREATE INDEX runs_of_workspace ON agent.runs USING btree (workspace, id) WHERE (parent_id IS NULL);
CREATE INDEX schedule_due ON agent.schedule USING btree (workspace, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX search_documents_words ON agent.search_documents USING gin (words);
CREATE INDEX agent_plans_expires_at_idx ON approvals.agent_plans USING btree (expires_at) WHERE ((status = 'pending'::text) AND (expires_at IS NOT NULL));
CREATE INDEX agent_plans_root_run_id_idx ON approvals.agent_plans USING btree (root_run_id);
CREATE INDEX approval_requests_expires_at_idx ON approvals.approval_requests USING btree (expires_at) WHERE ((status = 'pending'::text) AND (expires_at IS NOT NULL));
CREATE INDEX approval_requests_root_run_id_idx ON approvals.approval_requests USING btree (root_run_id);
CREATE INDEX notification_deliveries_receiver_id_due_at_idx ON approvals.notification_deliveries USING btree (receiver_id, due_at);
CREATE INDEX notification_deliveries_root_run_id_idx ON approvals.notification_deliveries USING btree (root_run_id);
CREATE INDEX events_by_actor ON audit.events USING btree (chain, actor, sequence);
CREATE INDEX events_by_run ON audit.events USING btree (run_id) WHERE (run_id IS NOT NULL);
CREATE INDEX events_by_type ON audit.events USING btree (chain, type, sequence);
CREATE INDEX items_by_version ON catalog.items USING btree (workspace, version);
CREATE INDEX conversations_by_user ON conversations.conversations USING btree (user_id, latest) WHERE (latest IS NOT NULL);
CREATE INDEX messages_in_order ON conversations.messages USING btree (conversation, "position");
CREATE INDEX routines_by_due_time ON conversations.routines USING btree (next_due_at);
CREATE INDEX routines_by_user ON conversations.routines USING btree (user_id, id);
CREATE TRIGGER listed AFTER INSERT ON approvals.agent_plans FOR EACH ROW EXECUTE FUNCTION approvals.keep_listings('plan');
CREATE TRIGGER listed AFTER INSERT ON approvals.approval_requests FOR EACH ROW EXECUTE FUNCTION approvals.keep_listings('approval');
CREATE TRIGGER relisted AFTER UPDATE ON approvals.agent_plans FOR EACH ROW WHEN (((old.status <> new.status) OR (old.readers <> new.readers))) EXECUTE FUNCTION approvals.keep_listings('plan');
CREATE TRIGGER relisted AFTER UPDATE ON approvals.approval_requests FOR EACH ROW WHEN (((old.status <> new.status) OR (old.readers <> new.readers))) EXECUTE FUNCTION approvals.keep_listings('approval');
ALTER TABLE ONLY catalog.items
    ADD CONSTRAINT items_workspace_fkey FOREIGN KEY (workspace) REFERENCES catalog.workspaces(name);
ALTER TABLE ONLY catalog.owed_contents
    ADD CONSTRAINT owed_contents_skill_id_digest_fkey FOREIGN KEY (skill_id, digest) REFERENCES catalog.skill_contents(skill_id, digest) ON DELETE CASCADE;
