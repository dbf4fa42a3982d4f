//! A problem in a script, and how it is shown.
