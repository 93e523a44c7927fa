//! Re-enables that have landed, and their relapses.
