-- What lets decisions and jobs outlive a renamed branch, rewritten history and an emptied file.

ALTER TABLE decision ADD COLUMN basis TEXT; -- JSON: what its author had seen

-- Where a decision stood in a history that has since been read again, and so cannot say.
CREATE TABLE placement (
    decision  TEXT NOT NULL,
    test      TEXT NOT NULL, -- as it was named there
    commit_id TEXT NOT NULL, -- that began the stretch
    subject   TEXT NOT NULL, -- a digest of that commit's
    ended     INTEGER NOT NULL,
    PRIMARY KEY (decision, test, commit_id, subject, ended)
) STRICT, WITHOUT ROWID;

-- A stretch that begins or ends at this commit, and that an earlier reading showed to do so earlier.
CREATE TABLE earlier_date (
    catalog   TEXT NOT NULL,
    test      TEXT NOT NULL,
    target    TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    at        INTEGER NOT NULL,
    is_sure   INTEGER NOT NULL, -- Otherwise it may have been another stretch.
    PRIMARY KEY (catalog, test, target, commit_id, at, is_sure)
) STRICT, WITHOUT ROWID;

-- It has only been seen as the oldest commit of a shallow clone.
ALTER TABLE history_commit ADD COLUMN cut_off INTEGER NOT NULL DEFAULT 0;

UPDATE history_commit SET cut_off = 1
WHERE EXISTS (SELECT 1 FROM history_branch WHERE instr(reading, history_commit.id));

-- Commits that a branch had before it was rewritten, or that a shallow clone lacks.
CREATE TABLE former_commit (
    branch    TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    PRIMARY KEY (branch, commit_id)
) STRICT, WITHOUT ROWID;

-- JSON: set if the stretch ended because its file was emptied or its test was removed.
ALTER TABLE history_stretch ADD COLUMN wiped TEXT;

-- Each branch that a decision or a job names.
CREATE TABLE branch (
    name        TEXT PRIMARY KEY,
    was_default INTEGER NOT NULL DEFAULT 0,
    renamed_to  TEXT
) STRICT, WITHOUT ROWID;

INSERT INTO branch (name) SELECT branch FROM decision UNION SELECT branch FROM job;

CREATE TRIGGER decision_names_its_branch AFTER INSERT ON decision
BEGIN
    INSERT INTO branch (name, was_default)
    VALUES (new.branch, coalesce(new.basis ->> 'on_default_branch', 0))
    ON CONFLICT DO UPDATE SET was_default = max(was_default, excluded.was_default);
END;

-- Evidence files, backups and CI go on bringing jobs under a branch's former name.
CREATE TRIGGER new_job_follows_its_branch AFTER INSERT ON job
BEGIN
    INSERT INTO branch (name) VALUES (new.branch) ON CONFLICT DO NOTHING;
    UPDATE job SET branch = renamed_to FROM branch AS b
    WHERE job.id = new.id AND b.name = new.branch AND renamed_to IS NOT NULL;
END;

CREATE TRIGGER changed_job_follows_its_branch AFTER UPDATE OF branch ON job
BEGIN
    UPDATE job SET branch = renamed_to FROM branch AS b
    WHERE job.id = new.id AND b.name = new.branch AND renamed_to IS NOT NULL;
END;
