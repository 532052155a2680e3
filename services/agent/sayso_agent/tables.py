"""The agent service's tables. The migrations create them, and add their indexes and defaults."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Numeric,
    SmallInteger,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import ARRAY, TSVECTOR

from sayso_platform.postgres.sql import ID, TEXTS, TIME

metadata = MetaData()

# Root runs and sub-runs. `request`, `progress` and `skills_kept` hold JSON as text.
runs = Table(
    "runs",
    metadata,
    Column("id", ID, primary_key=True),
    Column("root_id", ID, nullable=False),
    Column("parent_id", ID),
    Column("workspace", Text, nullable=False),
    Column("user_id", ID, nullable=False),
    Column("agent", Text),
    Column("conversation_id", Text),
    Column("status", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("finished_at", TIME),
    Column("readers", TEXTS),
    Column("request", Text, nullable=False),
    Column("progress", Text, nullable=False),
    Column("skills_kept", Text),
    Column("counted", Boolean, nullable=False),
)

# What each ended run used, by agent and model. `runs.counted` says whether a root run's rows are here.
usage = Table(
    "usage",
    metadata,
    Column("ended_at", TIME, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("credits", Double, nullable=False),
    Column("cost", Double),
    Column("day", Date, nullable=False),
    Column("runs", SmallInteger, nullable=False),
    Column("root_runs", SmallInteger, nullable=False),
    Column("workspace", Text, nullable=False),
    Column("requester", Text, nullable=False),
    Column("agent", Text),
    Column("model", Text),
)

# Every `requestId` that was ever used. The digest is null if the request was rejected or its run erased.
requests = Table(
    "requests",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("run_id", ID, nullable=False),
    Column("digest", LargeBinary),
)

# The runs that were started to undo a run, numbered from 1. The key lets only one of several start at a time.
undoing_runs = Table(
    "undoing_runs",
    metadata,
    Column("run_id", ID, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("undoing_id", ID, nullable=False),
)

# The lease and the mailbox of each unfinished root run.
schedule = Table(
    "schedule",
    metadata,
    Column("root_id", ID, primary_key=True),
    Column("workspace", Text, nullable=False),
    Column("user_id", ID, nullable=False),
    Column("token", ID),
    Column("due_at", TIME),
    Column("seq", Integer, nullable=False),
    Column("mail", TEXTS, nullable=False),
)

journal = Table(
    "journal",
    metadata,
    Column("root_id", ID, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("records", Text, nullable=False),
)

run_events = Table(
    "run_events",
    metadata,
    Column("run_id", ID, primary_key=True),
    Column("entry", Integer, primary_key=True),
    Column("place", Integer, primary_key=True),
    Column("step_id", ID),
    Column("step_seq", Integer),
    Column("step_type", Text),
    Column("ends_entry", Boolean, nullable=False),
    Column("ends_run", Boolean, nullable=False),
    Column("body", Text),
)

# The last entry of each journal whose events are in `run_events`.
run_events_heads = Table(
    "run_events_heads",
    metadata,
    Column("root_id", ID, primary_key=True),
    Column("entry", Integer, nullable=False),
)

# Each budget that has been used. `keyring` says which SAYSO_SECRET sealed its key. See `budgets/store.py`.
budgets = Table(
    "budgets",
    metadata,
    Column("id", ID, primary_key=True),
    Column("workspace", Text, nullable=False),
    Column("catalog_version", BigInteger, nullable=False),
    Column("sealed_key", Text, nullable=False),
    Column("keyring", Text, nullable=False),
)

# The total for each value of a budget's `per`. That value is stored as masked JSON.
budget_accounts = Table(
    "budget_accounts",
    metadata,
    Column("id", ID, primary_key=True),
    Column("budget_id", ID, nullable=False),
    Column("per", Text, nullable=False),
    Column("used", Numeric, nullable=False),
    Column("calls", BigInteger, nullable=False),
    Column("hides_amounts", Boolean, nullable=False),
)

budget_charges = Table(
    "budget_charges",
    metadata,
    Column("id", ID, primary_key=True),
    Column("budget_id", ID, nullable=False),
    Column("account_id", ID, nullable=False),
    Column("amount", Numeric, nullable=False),
    Column("at", TIME, nullable=False),
)

# The charges that are valid only while this run is held under this lease token.
budget_reservations = Table(
    "budget_reservations",
    metadata,
    Column("id", ID, primary_key=True),
    Column("budget_id", ID, nullable=False),
    Column("root_id", ID),
    Column("token", ID),
)

contents = Table(
    "contents",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("parts", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

search_documents = Table(
    "search_documents",
    metadata,
    Column("scope_id", ID, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("skill_ids", ARRAY(ID), nullable=False),
    Column("words", TSVECTOR),
    Column("folded_words", TSVECTOR),
)

# The latest run of each session, with its checkpoint as of the journal's entry `checkpoint_seq`.
sessions = Table(
    "sessions",
    metadata,
    Column("id", LargeBinary, primary_key=True),
    Column("run_id", ID, nullable=False),
    Column("checkpoint_seq", Integer, nullable=False),
    Column("checkpoint_entries", ARRAY(Integer), nullable=False),
    Column("checkpoint", Text),
)

# Each call of an external agent, as the API shows it. While its answer is `unsent`, an identical request joins it.
session_calls = Table(
    "session_calls",
    metadata,
    Column("id", ID, primary_key=True),
    Column("run_id", ID, nullable=False),
    Column("session_id", LargeBinary, nullable=False),
    Column("owner", LargeBinary, nullable=False),
    Column("call_id", Text),
    Column("fingerprint", Text, nullable=False),
    Column("was_taken", Boolean, nullable=False),
    Column("settled", Boolean, nullable=False),
    Column("unsent", Boolean, nullable=False),
    Column("sending_at", TIME),
    Column("body", Text, nullable=False),
)

# The replies to requests that arrived at a replica which does not hold their session.
session_receipts = Table(
    "session_receipts",
    metadata,
    Column("request_id", ID, primary_key=True),
    Column("run_id", ID, nullable=False),
    Column("body", Text, nullable=False),
)

# `credential` is a digest of the credential, and `owner` a user's id or "workspace". `tokens` is sealed JSON, and null
# while nobody has signed in. `renewing_until` is the lease of the replica that is renewing the tokens.
connections = Table(
    "connections",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("credential", Text, primary_key=True),
    Column("owner", Text, primary_key=True),
    Column("catalog_version", BigInteger, nullable=False),
    Column("tokens", Text),
    Column("connected_at", TIME),
    Column("renewing_until", TIME),
)

# The calls that were not sent because a connection had no tokens.
connection_waits = Table(
    "connection_waits",
    metadata,
    Column("workspace", Text, nullable=False),
    Column("credential", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("attempt_id", ID, primary_key=True),
    Column("step_id", ID, nullable=False),
    Column("root_id", ID, nullable=False),
)

# OAuth sign-ins that have been started and not yet completed. `details` is encrypted JSON.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("state_hash", Text, primary_key=True),
    Column("user_id", ID, nullable=False),
    Column("details", Text, nullable=False),
    Column("expires_at", TIME, nullable=False),
)

# The root runs that wait for the end of a pause. `agent` is empty for a pause of the whole workspace.
paused_runs = Table(
    "paused_runs",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("agent", Text, primary_key=True),
    Column("root_id", ID, primary_key=True),
)

# When the database was restored from a backup.
restores = Table("restores", metadata, Column("at", TIME, primary_key=True))
