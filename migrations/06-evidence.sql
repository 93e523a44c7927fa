-- Where a local trial ran: its host, GPUs, drivers and the hashes of its binaries.

CREATE TABLE circumstances (
    job           TEXT PRIMARY KEY REFERENCES job (key),
    circumstances TEXT NOT NULL -- JSON
) STRICT;

-- Few jobs are trials, and every listing of disables looks for them.
CREATE INDEX job_of_trial ON job (id)
WHERE origin = 'local' OR code = 'catalog_edits' OR disqualified IS NOT NULL;
