//! Test cases as data, and their one runner.
