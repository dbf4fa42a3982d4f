//! Workflows written in Rhai.
