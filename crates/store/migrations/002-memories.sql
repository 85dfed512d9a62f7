-- Every hook parses this schema, so it is few tables and no indexes. A scope is a project's id, or
-- 0 for all projects. A place packs a scope, a thread of memories made together, and a position.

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
