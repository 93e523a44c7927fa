-- Catalog history: the stretches in which each test was off. All of it can be read again from
-- git, and is after a force-push, so no other table refers to these rows.

-- How far each branch has been read.
CREATE TABLE history_branch (
    branch  TEXT PRIMARY KEY,
    head    TEXT NOT NULL,
    reading TEXT NOT NULL -- The reader and the clone's depth. If either changes, reading starts over.
) STRICT, WITHOUT ROWID;

CREATE TABLE history_catalog (
    branch     TEXT NOT NULL REFERENCES history_branch ON DELETE CASCADE,
    catalog    TEXT NOT NULL,
    unreadable TEXT NOT NULL, -- JSON: the files that do not parse at the head
    faults     TEXT NOT NULL, -- JSON: every version that did not parse
    tests      TEXT NOT NULL, -- JSON: every test that is named at the head
    PRIMARY KEY (branch, catalog)
) STRICT;

-- The commits that changed a catalog, on any branch.
CREATE TABLE history_commit (
    id       TEXT PRIMARY KEY,
    at       INTEGER NOT NULL,
    author   TEXT NOT NULL,
    subject  TEXT NOT NULL,
    imported INTEGER NOT NULL, -- Made in another repository, so its `#12` is not ours.
    body     TEXT NOT NULL,
    pull     TEXT -- JSON: its pull request, or `null` for none. NULL until GitHub has been asked.
) STRICT;

CREATE TABLE history_stretch (
    branch         TEXT NOT NULL,
    catalog        TEXT NOT NULL,
    test           TEXT NOT NULL,
    target         TEXT NOT NULL,
    kind           TEXT NOT NULL,
    began          TEXT NOT NULL REFERENCES history_commit,
    at_least       INTEGER NOT NULL,
    ended          TEXT REFERENCES history_commit,
    end_cause      TEXT,
    renames        TEXT NOT NULL, -- JSON
    -- The rest are for stretches that have not ended.
    entry          TEXT, -- JSON
    former_heading TEXT,
    held_by        TEXT,
    last_reenabled INTEGER,
    FOREIGN KEY (branch, catalog) REFERENCES history_catalog ON DELETE CASCADE,
    CHECK ((ended IS NULL) = (end_cause IS NULL) AND (ended IS NULL) = (entry IS NOT NULL))
) STRICT;

CREATE INDEX history_stretch_by_test ON history_stretch (branch, test, target);
