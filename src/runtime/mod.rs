//! Compiled workflows, the run as a state machine, and its drivers.
