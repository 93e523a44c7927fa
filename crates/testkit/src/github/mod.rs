//! A stateful stand-in for GitHub, on loopback.
