//! The hosts of local trials.
