-- One role a service: sayso_catalog owns the schema catalog and reaches no other, and so on.
--
-- Run this in sayso's database as its owner, who needs CREATEROLE, before the first `sayso migrate`.
-- It is safe to repeat. It sets no password: give each role its own, with psql's \password sayso_catalog.
-- Each service then migrates its own schema under its own role: `sayso migrate catalog`.

DO $$
DECLARE
    service text;
    role_name text;
BEGIN
    EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
    REVOKE ALL ON SCHEMA public FROM PUBLIC;

    FOREACH service IN ARRAY ARRAY['catalog', 'agent', 'approvals', 'conversations', 'audit'] LOOP
        role_name := 'sayso_' || service;
        -- Roles belong to the server, so another of its databases may have made this one.
        IF to_regrole(role_name) IS NULL THEN
            EXECUTE format('CREATE ROLE %I LOGIN', role_name);
        END IF;
        -- Only a superuser may give a schema to a role without being a member of it.
        IF current_setting('is_superuser') = 'off' THEN
            EXECUTE format('GRANT %I TO CURRENT_USER', role_name);
        END IF;
        EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), role_name);
        EXECUTE format('CREATE SCHEMA IF NOT EXISTS %I AUTHORIZATION %I', service, role_name);
    END LOOP;
END
$$;
