//! GitHub: Actions and pull requests.
