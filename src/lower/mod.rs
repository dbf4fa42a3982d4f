//! JavaScript tree to Rhai source.
