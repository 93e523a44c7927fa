//! Real git repositories with scripted histories.
