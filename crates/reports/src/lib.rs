//! Reads test reports and console logs into attempts.
