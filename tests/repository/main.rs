//! The tree and its manual agree.

mod layers;
