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
