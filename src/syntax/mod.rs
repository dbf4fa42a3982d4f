//! Parses workflow JavaScript and refuses what the S rules forbid.
