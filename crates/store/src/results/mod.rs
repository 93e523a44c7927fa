//! Jobs, their attempts, and summaries per test and lane.
