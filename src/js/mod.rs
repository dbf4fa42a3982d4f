//! JavaScript's values, promises and built-ins.
