//! Real Catch2, GoogleTest and CTest programs, built on first use.
