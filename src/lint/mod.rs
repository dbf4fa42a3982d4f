//! Finds what would waste a paid run.
