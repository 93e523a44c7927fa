-- Trials on CI. Their results are ordinary jobs; this is what was asked of GitHub, and what came of it.

CREATE TABLE trial (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL -- JSON
) STRICT;
