//! The globals that a workflow directs agents with.
