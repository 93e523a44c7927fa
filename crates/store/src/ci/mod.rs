//! What has been read from GitHub Actions, so that a sync resumes.
