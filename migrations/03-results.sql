-- Jobs, their attempts, and summaries per test and lane.
--
-- Nearly every attempt is a first pass, and a row for each would not fit a year of CI. So a job
-- keeps sets of test ids, and rows only for what a set cannot say.

CREATE TABLE test (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE,
    reported INTEGER NOT NULL -- 0 while reports have only ever listed it as disabled
) STRICT;

CREATE TABLE lane (
    id      INTEGER PRIMARY KEY,
    target  TEXT NOT NULL,
    family  TEXT,
    backend TEXT,
    settled INTEGER NOT NULL DEFAULT 0 -- whether its summaries reflect its jobs
) STRICT;

CREATE TABLE job (
    id             INTEGER PRIMARY KEY,
    key            TEXT NOT NULL UNIQUE,
    origin         TEXT NOT NULL,
    name           TEXT NOT NULL,
    lane           INTEGER REFERENCES lane,
    started_at     INTEGER NOT NULL,
    branch         TEXT NOT NULL,
    commit_id      TEXT,
    code           TEXT NOT NULL,
    pull_request   INTEGER,
    base_commit    TEXT,
    url            TEXT,
    runner         TEXT,
    labels         TEXT NOT NULL, -- JSON
    gpus           TEXT NOT NULL, -- JSON
    exclusions     TEXT NOT NULL, -- JSON
    disqualified   TEXT,
    reader_version INTEGER NOT NULL
) STRICT;

CREATE INDEX job_by_lane ON job (lane, started_at, name, key);
CREATE INDEX job_by_time ON job (started_at);
CREATE INDEX job_by_commit ON job (commit_id);
CREATE INDEX job_by_pull_request ON job (pull_request) WHERE pull_request IS NOT NULL;

CREATE TABLE job_tests (
    job      INTEGER PRIMARY KEY REFERENCES job,
    passed   BLOB NOT NULL, -- passed, and never failed
    failed   BLOB NOT NULL, -- failed, and never passed
    mixed    BLOB NOT NULL, -- did both
    skipped  BLOB NOT NULL,
    not_run  BLOB NOT NULL, -- every other outcome
    disabled BLOB NOT NULL, -- those of the last two that the report lists as disabled
    detailed BLOB NOT NULL  -- those whose attempts are rows
) STRICT;

CREATE TABLE attempt (
    job         INTEGER NOT NULL REFERENCES job,
    test        INTEGER NOT NULL,
    position    INTEGER NOT NULL, -- in the report
    attempt     INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    duration_ms INTEGER,
    disabled    INTEGER NOT NULL,
    signature   INTEGER,
    excerpt     INTEGER,
    PRIMARY KEY (job, test, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE signature (
    id   INTEGER PRIMARY KEY,
    text TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE excerpt (
    id       INTEGER PRIMARY KEY,
    deflated BLOB NOT NULL
) STRICT;

-- For each test id in turn, its number of timed passes and their milliseconds.
CREATE TABLE lane_durations (
    lane   INTEGER PRIMARY KEY REFERENCES lane,
    totals BLOB NOT NULL
) STRICT;

-- A triager's word on whether failures were the tests' own. The latest one holds.
CREATE TABLE ruling (
    id        INTEGER PRIMARY KEY,
    job       INTEGER NOT NULL REFERENCES job,
    test      INTEGER REFERENCES test, -- NULL for all of the job's failures
    set_aside INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    author    TEXT NOT NULL,
    reason    TEXT NOT NULL
) STRICT;

-- Everything below is worked out from the tables above, and from git.

-- The first parents of the catalog's branch, oldest first.
CREATE TABLE commit_order (
    commit_id TEXT PRIMARY KEY,
    position  INTEGER NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;

-- The tests that any job of a lane reported on a day, so that a search for a few skips other days.
CREATE TABLE lane_day (
    lane     INTEGER NOT NULL REFERENCES lane,
    start    INTEGER NOT NULL, -- midnight, UTC
    reported BLOB NOT NULL,
    eventful BLOB NOT NULL,    -- those that did anything but pass or skip
    UNIQUE (lane, start)
) STRICT;

-- What a job's own output says was not the tests' fault.
CREATE TABLE job_excuses (
    job     INTEGER PRIMARY KEY REFERENCES job,
    excuses TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE set_aside (
    lane      INTEGER NOT NULL REFERENCES lane,
    job       INTEGER NOT NULL REFERENCES job,
    cause     TEXT NOT NULL, -- JSON
    why       TEXT NOT NULL,
    tests     BLOB NOT NULL,
    overruled BLOB NOT NULL
) STRICT;

CREATE INDEX set_aside_by_job ON set_aside (job);

CREATE TABLE summary (
    lane         INTEGER NOT NULL,
    test         INTEGER NOT NULL,
    state        TEXT NOT NULL,
    runs         INTEGER NOT NULL,
    failures     INTEGER NOT NULL,
    set_aside    INTEGER NOT NULL,
    strip        TEXT NOT NULL,
    last_run     INTEGER,
    last_failure INTEGER, -- a job
    finding      TEXT,    -- JSON; NULL if it never failed
    fingerprint  INTEGER, -- of the jobs that it was worked out from; NULL once the rules change
    PRIMARY KEY (lane, test)
) STRICT, WITHOUT ROWID;

CREATE INDEX summary_by_state ON summary (lane, state);
