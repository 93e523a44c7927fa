-- Each ticket as it was last seen, under the key that it had then.
CREATE TABLE ticket (
    key               TEXT PRIMARY KEY,
    status_changed_at INTEGER,
    facts             TEXT NOT NULL, -- JSON
    body              TEXT NOT NULL  -- JSON
) STRICT;

-- What came of last asking for a key. A ticket that went out of sight keeps its row above.
CREATE TABLE ticket_lookup (
    key      TEXT PRIMARY KEY,
    found_as TEXT, -- another key if it has moved; NULL if it is missing or forbidden
    at       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A ticket's summary and description, and each of its comments, as plain text.
CREATE TABLE ticket_passage (
    id         INTEGER PRIMARY KEY,
    ticket     TEXT NOT NULL,
    is_comment INTEGER NOT NULL,
    at         INTEGER,
    author     TEXT,
    url        TEXT,
    text       TEXT NOT NULL
) STRICT;

CREATE INDEX ticket_passage_by_ticket ON ticket_passage (ticket);

CREATE VIRTUAL TABLE ticket_search USING fts5 (text, content = ticket_passage, content_rowid = id);

CREATE TRIGGER ticket_passage_is_indexed AFTER INSERT ON ticket_passage
BEGIN INSERT INTO ticket_search (rowid, text) VALUES (new.id, new.text); END;

CREATE TRIGGER ticket_passage_is_unindexed AFTER DELETE ON ticket_passage
BEGIN INSERT INTO ticket_search (ticket_search, rowid, text) VALUES ('delete', old.id, old.text); END;
