//! A script's text, and positions in it.
