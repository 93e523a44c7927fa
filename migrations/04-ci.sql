-- What has been read from GitHub Actions, so that a sync resumes.

-- Pages of run lists, so that an unchanged one costs none of the rate limit.
CREATE TABLE ci_page (
    url      TEXT PRIMARY KEY,
    etag     TEXT,
    next     TEXT,
    overflow INTEGER NOT NULL -- its span of time holds more runs than GitHub lists
) STRICT, WITHOUT ROWID;

CREATE TABLE ci_run (
    source     TEXT NOT NULL, -- the repository and workflow that list it
    id         INTEGER NOT NULL,
    started_at INTEGER NOT NULL, -- of its latest attempt
    body       TEXT NOT NULL, -- JSON
    read_with  TEXT, -- the filters under which this body has been read to the end
    PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;

-- Each log and artifact that was asked for. One that held results is also a row of `job`.
CREATE TABLE ci_download (
    key        TEXT PRIMARY KEY,
    repo       TEXT NOT NULL,
    name       TEXT NOT NULL,
    title      TEXT NOT NULL, -- of its run, so that lanes can be mapped again
    labels     TEXT NOT NULL, -- JSON
    started_at INTEGER NOT NULL,
    url        TEXT,
    state      TEXT NOT NULL, -- JSON
    note       TEXT,
    tries      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX ci_download_by_time ON ci_download (started_at);
