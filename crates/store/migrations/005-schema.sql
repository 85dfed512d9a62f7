-- Times are milliseconds since 1970. Columns named state, memo, seed, event and verdict hold JSON.
-- Large columns come last, so that listing rows does not read them.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
);

CREATE TABLE trees (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL
);

-- A session's own agent has the agent ''. Its row also holds what the host's dialect remembers.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    project INTEGER NOT NULL,
    tree INTEGER NOT NULL,
    host TEXT,
    started INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    steps INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    messages INTEGER NOT NULL DEFAULT 0,
    stuck INTEGER NOT NULL DEFAULT 0,
    stuck_at INTEGER,
    last_check TEXT,
    goal TEXT,
    memo TEXT,
    state TEXT,
    UNIQUE (session, agent)
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    stored INTEGER NOT NULL,
    step INTEGER NOT NULL,
    -- 0: nothing was found, 1: something was, 2: and something was said.
    notice INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    event TEXT NOT NULL
);
CREATE INDEX events_by_run ON events (run, notice);

CREATE TABLE seeds (
    project INTEGER NOT NULL,
    situation TEXT NOT NULL,
    seed TEXT NOT NULL,
    PRIMARY KEY (project, situation)
) WITHOUT ROWID;

-- The project 0 stands for all projects, and the command '' for all commands.
CREATE TABLE mutes (
    project INTEGER NOT NULL,
    kind TEXT NOT NULL,
    command TEXT NOT NULL,
    PRIMARY KEY (project, kind, command)
) WITHOUT ROWID;

-- Spooled files that have been taken in, so that a file which outlives its commit counts once.
CREATE TABLE receipts (
    name TEXT PRIMARY KEY,
    stored INTEGER NOT NULL
) WITHOUT ROWID;

-- Every hook parses this schema, so memories get few tables and no indexes.
-- A scope is a project's id, or 0 for all projects.
-- A place packs a scope, a thread of memories made together, and a position.

CREATE TABLE memories (
    place INTEGER PRIMARY KEY,
    memory TEXT NOT NULL
);

-- Every exact look-up: by id, text, tag, edge, version and standing.
CREATE TABLE memory_keys (
    scope INTEGER,
    kind INTEGER,
    key TEXT,
    rank INTEGER,
    place INTEGER,
    PRIMARY KEY (scope, kind, key, rank, place)
) WITHOUT ROWID;

-- The places of a term, in blocks. A scope's last block has the total of all its blocks.
CREATE TABLE postings (
    term TEXT,
    first INTEGER,
    total INTEGER,
    block BLOB,
    PRIMARY KEY (term, first)
) WITHOUT ROWID;

CREATE TABLE vectors (
    place INTEGER PRIMARY KEY,
    model TEXT,
    vector BLOB
);

-- `entry` holds an ask as JSON. The columns before it repeat what a hook has to find it by.
CREATE TABLE asks (
    id TEXT PRIMARY KEY,
    project INTEGER NOT NULL,
    -- When it stops bearing on any run. Hooks look no further in a project where all have.
    until INTEGER NOT NULL,
    -- 0: closed, 1: some run has yet to get its answer, 2: deferred, 3: open.
    stage INTEGER NOT NULL,
    topic TEXT NOT NULL,
    -- The command that it allows once, until that is used up.
    allows TEXT,
    entry TEXT NOT NULL,
    debate TEXT
);
CREATE INDEX asks_in_force ON asks (project, until);

-- Only a person's answer writes a row here, and nothing copies one in or out.
CREATE TABLE grants (
    project INTEGER NOT NULL,
    key TEXT NOT NULL,
    terms TEXT NOT NULL,
    PRIMARY KEY (project, key)
) WITHOUT ROWID;

-- The budget's numbers. By `book`, they are:
--   spent DATE   the interruptions in the scope `key` on that local day
--   permanent    0, for an excluded source
--   transient    when a source's exclusion lapses
--   due          when deferred asks are next reconsidered; `key` says under what they last were
--   digest       when the digest of the local day `key` was posted
CREATE TABLE ledger (
    book TEXT NOT NULL,
    key TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (book, key)
) WITHOUT ROWID;

-- A row for each letter and transport. `due` is NULL once it was delivered or cancelled, and
-- `leased` is when a flusher's claim runs out. The table stays small, so it has no index.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    transport TEXT,
    subject TEXT,
    posted INTEGER,
    due INTEGER,
    leased INTEGER,
    failures INTEGER,
    error TEXT,
    letter TEXT
);

-- All that a member of a team keeps. It is one table, since every hook parses the schema.
-- `team/rows.rs` says what each `book` holds. The project 0 stands for none.
CREATE TABLE team (
    book TEXT,
    project INTEGER,
    key TEXT,
    value TEXT,
    PRIMARY KEY (book, project, key)
) WITHOUT ROWID;
