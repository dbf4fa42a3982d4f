//! Saved and built-in workflows, found by name.
