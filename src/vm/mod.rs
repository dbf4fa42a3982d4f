//! Runs Grain bytecode.
