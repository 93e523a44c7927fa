//! Catalog history, by meaning.
