//! rocm-libraries' `test_categories*.yaml`.
