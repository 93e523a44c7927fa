//! Tokens: finding, testing and keeping them.
