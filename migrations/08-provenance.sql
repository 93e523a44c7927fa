-- What a job has to show before its passes count.

ALTER TABLE job ADD COLUMN lifted TEXT; -- JSON; NULL until git has shown it
ALTER TABLE job ADD COLUMN device TEXT NOT NULL DEFAULT 'stated';
ALTER TABLE job ADD COLUMN runtime TEXT;
ALTER TABLE job ADD COLUMN test_order TEXT NOT NULL DEFAULT 'in_suite';
ALTER TABLE job ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job ADD COLUMN digest TEXT;

CREATE INDEX job_by_digest ON job (digest) WHERE digest IS NOT NULL;

-- Local runs did not record how their tests were started, but did record their GPUs.
UPDATE job SET test_order = 'alone', device = CASE
    WHEN gpus != '[]' THEN 'found'
    WHEN (SELECT family FROM lane WHERE lane.id = job.lane) IS NOT NULL THEN 'stated'
    ELSE 'unknown'
END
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
