//! Keys, replay and the run store.
