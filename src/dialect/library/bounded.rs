//! Stands in for those of Rhai's functions that could pass a limit within one call.

use rhai::{Array, Dynamic, Engine, FLOAT, FnPtr, FuncRegistration, INT, ImmutableString, NativeCallContext};

use crate::dialect::run::memory::Weight;
use crate::dialect::run::{RhaiResult, Task};
use crate::js::Charge;

pub(super) fn register(engine: &mut Engine) {
    FuncRegistration::new("map").with_purity(true).register_into_engine(engine, map);
    changing("pad").register_into_engine(engine, pad_array);
    changing("pad").register_into_engine(engine, pad_text::<char>);
    changing("pad").register_into_engine(engine, pad_text::<ImmutableString>);
    changing("replace").register_into_engine(engine, replace::<char>);
    changing("replace").register_into_engine(engine, replace::<ImmutableString>);
    // A script that calls these is refused, but it may still reach them by a name that it computes.
    engine.register_fn("sleep", |_: INT| forbidden("sleep")).register_fn("sleep", |_: FLOAT| forbidden("sleep"));
    engine.register_fn("exit", || forbidden("exit")).register_fn("exit", |_: Dynamic| forbidden("exit"));
}

fn changing(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(false)
}

fn forbidden(name: &str) -> RhaiResult<()> {
    Err(format!("a workflow cannot call `{name}`").into())
}

fn make_room(call: &NativeCallContext, count: usize, bytes_each: usize) -> RhaiResult<()> {
    let bytes = count.saturating_mul(bytes_each);
    Task::serve(call, |_, cx| cx.reserve(bytes).and_then(|()| cx.work(bytes / 32)))
}

fn bytes_of(call: &NativeCallContext, value: &Dynamic) -> RhaiResult<usize> {
    Task::serve(call, |_, cx| Ok(Weight::of(cx, value)?.own_bytes))
}

/// No variable holds the results yet, so they are counted here.
fn map(call: NativeCallContext, items: &mut Array, function: FnPtr) -> RhaiResult<Array> {
    // Rhai finds the arity by trial and error, for each item.
    let takes_only_the_item = Task::serve(&call, |task, _| Ok(task.instance.script.arities(&function).eq([1])))?;
    let charge = Charge::default();
    let results = items.iter_mut().enumerate().map(|(index, item)| {
        let result = if takes_only_the_item {
            function.call_raw(&call, None, [item.clone()])
        } else {
            function.call_raw_with_extra_args("map", &call, Some(item), [], [(index as INT).into()], Some(0))
        }?;
        charge.add(bytes_of(&call, &result)?);
        Ok(result)
    });
    results.collect()
}

fn pad_array(call: NativeCallContext, items: &mut Array, length: INT, item: Dynamic) -> RhaiResult<()> {
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(items.len());
    // Copies of a string share its text.
    make_room(&call, missing, if item.is_string() { size_of::<Dynamic>() } else { bytes_of(&call, &item)? })?;
    items.extend(std::iter::repeat_n(item, missing));
    Ok(())
}

fn pad_text<T: ToString>(
    call: NativeCallContext,
    text: &mut ImmutableString,
    length: INT,
    filler: T,
) -> RhaiResult<()> {
    let (filler, missing) =
        (filler.to_string(), usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count()));
    make_room(&call, missing, filler.chars().map(char::len_utf8).max().unwrap_or(0))?;
    *text += filler.chars().cycle().take(missing).collect::<String>();
    Ok(())
}

fn replace<T: ToString>(call: NativeCallContext, text: &mut ImmutableString, old: T, new: &str) -> RhaiResult<()> {
    if !text.is_empty() {
        let old = old.to_string();
        make_room(&call, text.matches(&old).count(), new.len())?;
        *text = text.replace(&old, new).into();
    }
    Ok(())
}
