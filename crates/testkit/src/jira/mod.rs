//! Stateful stand-ins for Jira Cloud and Data Center, on loopback.
