//! The Rhai engine, with all that a script can call.

mod bounded;
mod fan_out;
mod helpers;
pub mod hooks;
mod primitives;
pub mod probes;

use std::any::TypeId;
use std::ops::RangeInclusive;

use rhai::packages::{
    BasicArrayPackage, BasicMapPackage, BasicMathPackage, BitFieldPackage, CorePackage, LogicPackage,
    MoreStringPackage, Package,
};
use rhai::{Dynamic, Engine, NativeCallContext};

use super::run::RhaiResult;

pub const ARGS: &str = "args";

pub fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    // Rhai's standard library, without its clock and its byte arrays.
    CorePackage::new().register_into_engine(&mut engine);
    BitFieldPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BasicMathPackage::new().register_into_engine(&mut engine);
    BasicArrayPackage::new().register_into_engine(&mut engine);
    BasicMapPackage::new().register_into_engine(&mut engine);
    MoreStringPackage::new().register_into_engine(&mut engine);
    // Probes limit the depth, with an error that a script can catch.
    engine.set_max_call_levels(usize::MAX);

    probes::register(&mut engine);
    hooks::register(&mut engine);
    primitives::register(&mut engine);
    fan_out::register(&mut engine);
    helpers::register(&mut engine);
    bounded::register(&mut engine);
    engine
}

/// The name of every function that a script can call without defining it.
#[cfg(feature = "javascript")]
pub fn function_names() -> &'static std::collections::BTreeSet<String> {
    static NAMES: std::sync::LazyLock<std::collections::BTreeSet<String>> = std::sync::LazyLock::new(|| {
        let native = engine().collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        let keywords = ["Fn", "call", "curry", "is_def_fn", "is_def_var", "is_shared", "type_of"].map(str::to_owned);
        native.into_iter().filter(|name| rhai::is_valid_identifier(name)).chain(keywords).collect()
    });
    &NAMES
}

/// Registers a function that takes values of any type, and as many as `counts` allows.
fn register_any(
    engine: &mut Engine,
    name: &str,
    counts: RangeInclusive<usize>,
    function: fn(&NativeCallContext, Vec<Dynamic>) -> RhaiResult,
) {
    for count in counts {
        engine.register_raw_fn(name, vec![TypeId::of::<Dynamic>(); count], move |call, args| {
            // The first may be the caller's own variable.
            let own =
                |(index, arg): (usize, &mut &mut Dynamic)| if index == 0 { arg.flatten_clone() } else { arg.take() };
            function(&call, args.iter_mut().enumerate().map(own).collect())
        });
    }
}
