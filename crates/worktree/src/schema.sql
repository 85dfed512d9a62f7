-- Positions are microseconds since 1970, made to rise with every row of `changes` and every look.
-- An author is the id of a run, or 0 for a person, -1 if unknown, -2 for Git's checking out.
CREATE TABLE state (json TEXT NOT NULL);
INSERT INTO state VALUES ('{}');
CREATE TABLE folders (path BLOB NOT NULL UNIQUE, listing BLOB NOT NULL);
-- Compressed, against the content of `base` if there is one.
CREATE TABLE blobs (number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, base INTEGER, depth INTEGER NOT NULL, data BLOB NOT NULL);
-- Content on disk, and the blob that Git has made of it by a conversion.
CREATE TABLE aliases (id BLOB PRIMARY KEY, git BLOB NOT NULL) WITHOUT ROWID;
-- `call` is set while the author waits for that call's result.
CREATE TABLE changes (position INTEGER PRIMARY KEY, path BLOB NOT NULL, before BLOB NOT NULL, after BLOB NOT NULL, committed BLOB, flags INTEGER NOT NULL, author INTEGER NOT NULL, call INTEGER);
CREATE TABLE owners (path BLOB NOT NULL UNIQUE, position INTEGER NOT NULL, owners BLOB NOT NULL);
-- `told` is the position up to which the run's events have had the changes, and `turn` that of its latest prompt.
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, began INTEGER NOT NULL, heard INTEGER NOT NULL, told INTEGER NOT NULL, turn INTEGER NOT NULL DEFAULT 0, has_job INTEGER NOT NULL DEFAULT 0, has_stopped INTEGER NOT NULL DEFAULT 0);
CREATE TABLE calls (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE snapshots (position INTEGER PRIMARY KEY, id INTEGER NOT NULL, run INTEGER NOT NULL, step INTEGER NOT NULL, reason TEXT NOT NULL);
CREATE TABLE passing (id INTEGER PRIMARY KEY);
-- `state` is 0 until the loop has seen the loss, then 1 for a finding, 2 for none and 3 once it is back.
CREATE TABLE losses (position INTEGER PRIMARY KEY, turn INTEGER NOT NULL, run INTEGER NOT NULL, path BLOB NOT NULL, before BLOB NOT NULL, after BLOB NOT NULL, json TEXT NOT NULL, state INTEGER NOT NULL DEFAULT 0);
-- What an undo is about to write. If it is killed, these are still its changes.
CREATE TABLE intents (path BLOB PRIMARY KEY, entry BLOB NOT NULL, run INTEGER NOT NULL) WITHOUT ROWID;
