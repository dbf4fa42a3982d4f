//! The rules that govern agents, without I/O.
