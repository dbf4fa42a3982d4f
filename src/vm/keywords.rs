//! The few words that lowered code adds to Rhai: two values, and what needs to see a function's variables.

use rhai::{Dynamic, Engine, EvalContext, ImmutableString};

use super::bridge::{self, NULL, UNDEFINED};
use super::loaded::Instance;
use crate::js::Cx;

pub const NAMES: [&str; 5] = ["undefined", "null", "locals", "renew", "closure"];

type Evaluate = fn(&mut EvalContext, &Dynamic) -> bridge::RhaiResult;
/// Reads the word after a keyword when the code is parsed.
type Operand = fn(&str) -> Dynamic;

pub fn register(engine: &mut Engine) {
    let meanings: [(Option<Operand>, Evaluate); 5] = [
        (None, |_, _| Ok(UNDEFINED.into())),
        (None, |_, _| Ok(NULL.into())),
        (None, locals),
        (Some(|name| name.into()), renew),
        (Some(function_number), closure),
    ];
    for (keyword, (operand, evaluate)) in NAMES.into_iter().zip(meanings) {
        let parse = move |read: &[ImmutableString], next: &str, state: &mut Dynamic| {
            Ok(operand.filter(|_| read.len() == 1).map(|operand| {
                *state = operand(next);
                next.into()
            }))
        };
        engine.register_custom_syntax_with_state_raw(keyword, parse, false, move |context, _, state| {
            evaluate(context, state)
        });
    }
}

/// `locals` is every variable of the function, to be passed again when it resumes. Shared ones stay shared.
fn locals(context: &mut EvalContext, _: &Dynamic) -> bridge::RhaiResult {
    let variables = Vec::from_iter(context.scope().into_iter().map(|(_, value, _)| value.clone()));
    Ok(Dynamic::from(bridge::Locals(variables)))
}

/// `renew x` makes `x` a new, uninitialised variable. Closures keep the old one.
fn renew(context: &mut EvalContext, name: &Dynamic) -> bridge::RhaiResult {
    if let Ok(name) = name.as_immutable_string_ref()
        && let Some(variable) = context.scope_mut().get_mut(&name)
    {
        *variable = Dynamic::UNIT;
    }
    Ok(Dynamic::UNIT)
}

fn function_number(symbol: &str) -> Dynamic {
    symbol.rsplit('_').next().and_then(|number| number.parse::<rhai::INT>().ok()).unwrap_or(-1).into()
}

/// `closure check_3` makes function 3, sharing the variables that it captures.
fn closure(context: &mut EvalContext, number: &Dynamic) -> bridge::RhaiResult {
    let (Some(cx), Some(instance)) = (Cx::current(), Instance::current()) else { return Ok(Dynamic::UNIT) };
    let share = |name: &str| {
        let variable = context.scope_mut().get_mut(name)?;
        if !variable.is_shared() {
            *variable = variable.take().into_shared();
        }
        Some(variable.clone())
    };
    let function = instance.closure(&cx, number.as_int().unwrap_or(-1) as usize, share);
    function.map(bridge::wrap).map_err(bridge::to_rhai_error)
}
