//! What jobs prove about disabled tests.
