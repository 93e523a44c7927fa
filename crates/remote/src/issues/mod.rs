//! GitHub issues and pull requests as tickets.
