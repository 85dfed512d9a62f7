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
