//! Reports and logs from files.
