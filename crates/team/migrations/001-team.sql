-- Columns named body, budget and ruling hold JSON. `changed` is the transaction that last wrote a
-- row, by which a member finds what it has not read; see `feed.rs`.

CREATE TABLE sakshi.team (
    id text NOT NULL DEFAULT gen_random_uuid(),
    version integer NOT NULL,
    time_zone text NOT NULL DEFAULT 'UTC',
    budget text
);
CREATE UNIQUE INDEX team_is_one ON sakshi.team ((true));
INSERT INTO sakshi.team (version) VALUES (0);

CREATE TABLE sakshi.members (
    id text PRIMARY KEY,
    name text NOT NULL,
    seen timestamptz NOT NULL DEFAULT now(),
    changed xid8 NOT NULL DEFAULT pg_current_xact_id()
);

-- A memory that is forgotten keeps its row, with no word of it left.
CREATE TABLE sakshi.memories (
    id text COLLATE "C" CHECK (octet_length(id) BETWEEN 1 AND 256),
    project text COLLATE "C",
    changed xid8 NOT NULL DEFAULT pg_current_xact_id(),
    body text NOT NULL CHECK (octet_length(body) <= 1048576),
    PRIMARY KEY (id, project)
);
CREATE INDEX memories_changed ON sakshi.memories (project, changed, id);

-- `askers` has a name for each asking that has joined, and `gone` those that need no answer any more.
CREATE TABLE sakshi.asks (
    id text COLLATE "C" PRIMARY KEY CHECK (octet_length(id) BETWEEN 1 AND 64),
    project text NOT NULL,
    key text NOT NULL,
    asker text NOT NULL CHECK (octet_length(asker) <= 1024),
    asked timestamptz NOT NULL CHECK (isfinite(asked)),
    askers text[] NOT NULL,
    gone text[] NOT NULL DEFAULT '{}',
    is_open boolean NOT NULL DEFAULT false,
    ruling text CHECK (octet_length(ruling) <= 1024),
    closed timestamptz CHECK (isfinite(closed)),
    changed xid8 NOT NULL DEFAULT pg_current_xact_id(),
    body text NOT NULL CHECK (octet_length(body) <= 262144)
);
CREATE INDEX asks_changed ON sakshi.asks (changed, id);
CREATE INDEX asks_by_key ON sakshi.asks (key, project);
CREATE INDEX asks_deferred ON sakshi.asks (asked) WHERE closed IS NULL AND NOT is_open;

-- A table of its own, so that a role can ask and not answer. The key lets the first answer win.
CREATE TABLE sakshi.answers (
    ask text COLLATE "C" PRIMARY KEY REFERENCES sakshi.asks ON DELETE CASCADE,
    member text NOT NULL,
    name text NOT NULL CHECK (octet_length(name) <= 1024),
    role text NOT NULL DEFAULT session_user,
    given timestamptz NOT NULL DEFAULT now() CHECK (isfinite(given)),
    answer text NOT NULL CHECK (octet_length(answer) <= 32768)
);

CREATE TABLE sakshi.spent (
    day text,
    scope text,
    count bigint NOT NULL,
    PRIMARY KEY (day, scope)
);

-- `until` is null in the permanent tier.
CREATE TABLE sakshi.exclusions (
    source text PRIMARY KEY CHECK (octet_length(source) <= 1024),
    until timestamptz CHECK (isfinite(until))
);

CREATE TABLE sakshi.runs (
    member text,
    key text,
    name text NOT NULL CHECK (octet_length(name) <= 1024),
    updated timestamptz NOT NULL CHECK (isfinite(updated)),
    body text NOT NULL CHECK (octet_length(body) <= 8192),
    PRIMARY KEY (member, key)
);
CREATE INDEX runs_latest ON sakshi.runs (updated);

-- What any member may do for all, and under what circumstances it was last done.
CREATE TABLE sakshi.chores (
    chore text PRIMARY KEY,
    stamp text NOT NULL
);
