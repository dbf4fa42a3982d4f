//! Where agents do their work.
