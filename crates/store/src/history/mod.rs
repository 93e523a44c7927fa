//! Catalog history: the stretches in which each test was off.
