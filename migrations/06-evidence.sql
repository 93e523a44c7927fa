-- Where a local trial ran: its host, GPUs, drivers and the hashes of its binaries.

CREATE TABLE circumstances (
    job           TEXT PRIMARY KEY REFERENCES job (key),
    circumstances TEXT NOT NULL -- JSON
) STRICT;
