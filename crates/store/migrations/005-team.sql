-- All that a member of a team keeps. It is one table, since every hook parses the schema.
-- `team/books.rs` says what each book holds. The project 0 stands for none.
CREATE TABLE team (
    book TEXT,
    project INTEGER,
    key TEXT,
    value TEXT,
    PRIMARY KEY (book, project, key)
) WITHOUT ROWID;
