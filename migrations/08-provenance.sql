-- What a job has to show before its passes count.

ALTER TABLE job ADD COLUMN lifted TEXT; -- JSON; NULL until git has shown it
ALTER TABLE job ADD COLUMN device TEXT NOT NULL DEFAULT 'stated';
ALTER TABLE job ADD COLUMN runtime TEXT;
ALTER TABLE job ADD COLUMN test_order TEXT NOT NULL DEFAULT 'in_suite';
ALTER TABLE job ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job ADD COLUMN digest TEXT;

CREATE INDEX job_by_digest ON job (digest) WHERE digest IS NOT NULL;

-- Local runs did not record how their tests were started, but did record their GPUs.
UPDATE job SET test_order = 'alone', device = iif(gpus = '[]', 'unknown', 'found')
WHERE origin = 'local';

UPDATE job SET device = 'overridden'
WHERE key IN (
    SELECT job FROM circumstances
    WHERE circumstances ->> '$.variables.HSA_OVERRIDE_GFX_VERSION' != ''
);

UPDATE job SET runtime = (
    SELECT circumstances ->> '$.gpus[0].driver' FROM circumstances WHERE job = key
)
WHERE origin = 'local';

-- A commit can join its branch later, so being off it is no longer final.
UPDATE job SET code = 'other', disqualified = NULL
WHERE origin = 'local' AND disqualified LIKE 'commit % is not on %';

-- An unknown commit earns nothing, but excuses no failure.
UPDATE job SET disqualified = NULL WHERE disqualified = 'the commit of its binaries is unknown';

-- The reader that last saw a download, so that a better one reads it again.
ALTER TABLE ci_download ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 0;

-- Every commit of a branch, as of the head that was last seen. It is worked out from git.
DROP TABLE commit_order;

CREATE TABLE branch_commit (
    branch    TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    joined    INTEGER NOT NULL, -- the position of the first parent that brought it to the branch
    base      INTEGER,          -- that of the newest first parent that it contains
    PRIMARY KEY (branch, commit_id)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX first_parent ON branch_commit (branch, joined) WHERE base = joined;

-- Few jobs wait for their commit to be fetched or to join the branch, and each new head looks for them.
CREATE INDEX job_off_branch ON job (branch) WHERE origin != 'ci' AND code != 'branch';

-- Each imported report, so that a run which comes in two formats counts once.
CREATE TABLE import_file (
    tests   TEXT NOT NULL, -- a digest of its tests, target, branch and commit
    job     TEXT NOT NULL, -- its key, even if it was not stored
    run     TEXT NOT NULL, -- the key of its run's first file
    name    TEXT NOT NULL,
    at      INTEGER NOT NULL,
    formats TEXT,          -- JSON: those of all the run's files. Only its first has them
    PRIMARY KEY (tests, job)
) STRICT, WITHOUT ROWID;

CREATE INDEX import_run ON import_file (tests, formats, at) WHERE formats IS NOT NULL;

INSERT OR IGNORE INTO import_file
SELECT replace(document.name, 'import/runs/', ''), file.value ->> 'job',
    run.value ->> '$.files[0].job', file.value ->> 'name', unixepoch(run.value ->> 'at'),
    iif(file.key = 0, (
        SELECT json_group_array(other.value ->> 'format') FROM json_each(run.value, '$.files') AS other
    ), NULL)
FROM document CROSS JOIN json_each(document.body) AS run CROSS JOIN json_each(run.value, '$.files') AS file
WHERE document.name GLOB 'import/runs/*';

DELETE FROM document WHERE name GLOB 'import/runs/*';

-- In pages of 250 tests, so that a small job does not rewrite the totals of every test.
ALTER TABLE lane_durations RENAME TO whole_durations;

CREATE TABLE lane_durations (
    lane   INTEGER NOT NULL REFERENCES lane,
    page   INTEGER NOT NULL,
    totals BLOB NOT NULL,
    UNIQUE (lane, page)
) STRICT;

WITH RECURSIVE pages (lane, page) AS (
    SELECT lane, 0 FROM whole_durations WHERE length(totals) > 0
    UNION ALL
    SELECT lane, page + 1 FROM pages JOIN whole_durations USING (lane)
    WHERE (page + 1) * 4000 < length(totals)
)
INSERT INTO lane_durations
SELECT lane, page, substr(totals, page * 4000 + 1, 4000) FROM pages JOIN whole_durations USING (lane);

DROP TABLE whole_durations;
