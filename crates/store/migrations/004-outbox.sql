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
