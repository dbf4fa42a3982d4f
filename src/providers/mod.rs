//! Back ends for real agents.
