//! A compiled script, ready to run on this thread.

use rhai::{FnPtr, grain};
use rustc_hash::FxHashMap;

use crate::source::Source;

/// Begins the name of each function that was a closure in the source.
pub const CLOSURE_PREFIX: &str = "__closure_";

/// What all runs of a program on one thread share.
pub struct Script {
    pub source: Source,
    pub bytecode: grain::SharedProgram,
    /// The numbers of parameters with which each name is defined.
    arities: FxHashMap<String, Vec<usize>>,
}

impl Script {
    pub fn new(source: Source, bytecode: grain::Program<'static>) -> Self {
        let mut arities = FxHashMap::<String, Vec<usize>>::default();
        for function in bytecode.iter_functions() {
            arities.entry(function.name.to_owned()).or_default().push(function.params.len());
        }
        Self { source, bytecode: bytecode.into_shared(), arities }
    }

    pub fn defines(&self, function: &str) -> bool {
        self.arities.contains_key(function)
    }

    /// How many arguments `function` can be called with. There is no answer for a native one.
    pub fn arities<'a>(&'a self, function: &'a FnPtr) -> impl Iterator<Item = usize> + 'a {
        let defined = self.arities.get(function.fn_name()).into_iter().flatten();
        defined.filter_map(|parameters| parameters.checked_sub(function.curry().len()))
    }
}
