//! chipStar's `tests/known_failures.yaml`.
