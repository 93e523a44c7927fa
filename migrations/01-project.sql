-- When each source last answered, so that the age of its data is always visible.
CREATE TABLE source (
    name        TEXT PRIMARY KEY,
    synced_at   INTEGER,
    tried_at    INTEGER NOT NULL,
    problem     TEXT
) STRICT, WITHOUT ROWID;

-- Decisions exist nowhere else, so rows are only ever added. They name their disable by meaning,
-- not by a row of the history, which a force-push rebuilds.
CREATE TABLE decision (
    id      TEXT PRIMARY KEY,
    at      INTEGER NOT NULL,
    author  TEXT NOT NULL,
    branch  TEXT NOT NULL,
    catalog TEXT NOT NULL,
    test    TEXT NOT NULL,
    target  TEXT NOT NULL,
    action  TEXT NOT NULL, -- JSON
    reason  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER decision_is_never_changed BEFORE UPDATE ON decision
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

CREATE TRIGGER decision_is_never_deleted BEFORE DELETE ON decision
BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

-- Small documents that outlive a restart, such as the tray and saved views.
CREATE TABLE document (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;
