//! Tickets and their comments, for offline use and search.
