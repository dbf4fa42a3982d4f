//! Stands in for those of Rhai's functions that could pass a limit within one call.

use std::ops::{Range, RangeInclusive};

use rhai::{
    Array, Dynamic, Engine, FLOAT, FnPtr, FuncRegistration, INT, ImmutableString, Map, NativeCallContext, Variant,
};

use crate::dialect::run::{RhaiResult, Task};
use crate::dialect::weight::{self, bytes_of_text};
use crate::js::Charge;

pub(super) fn register(engine: &mut Engine) {
    reading("map").register_into_engine(engine, map_array);
    reading("map").register_into_engine(engine, map_entries);
    reading("zip").register_into_engine(engine, zip);
    changing("pad").register_into_engine(engine, pad_array);
    changing("pad").register_into_engine(engine, pad_text::<char>);
    changing("pad").register_into_engine(engine, pad_text::<ImmutableString>);
    changing("replace").register_into_engine(engine, replace::<char>);
    changing("replace").register_into_engine(engine, replace::<ImmutableString>);
    register_splits::<char>(engine);
    register_splits::<ImmutableString>(engine);
    engine.register_fn("split", |call: NativeCallContext, text: &str| pieces(&call, text, text.split_whitespace()));
    engine.register_fn("to_chars", |call: NativeCallContext, text: &str| {
        make_room(&call, text.chars().count(), size_of::<Dynamic>())?;
        RhaiResult::Ok(text.chars().map(Dynamic::from).collect::<Array>())
    });
    // Rhai's own give a value that cannot be weighed. A text does as well in a `for`.
    engine.register_get("chars", |text: &mut ImmutableString| text.clone());
    engine.register_fn("chars", |text: ImmutableString| text).register_fn("chars", chars::<INT>);
    engine.register_fn("chars", chars::<Range<INT>>).register_fn("chars", chars::<RangeInclusive<INT>>);
    engine.register_fn("chars", |call: NativeCallContext, text: ImmutableString, start: INT, length: INT| {
        call.call_native_fn::<ImmutableString>("sub_string", (text, start, length))
    });
    // A script that calls these is refused, but it may still reach them by a name that it computes.
    engine.register_fn("sleep", |_: INT| forbidden("sleep")).register_fn("sleep", |_: FLOAT| forbidden("sleep"));
    engine.register_fn("exit", || forbidden("exit")).register_fn("exit", |_: Dynamic| forbidden("exit"));
}

fn reading(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(true)
}

fn changing(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(false)
}

fn forbidden(name: &str) -> RhaiResult<()> {
    Err(format!("a workflow cannot call `{name}`").into())
}

fn make_room(call: &NativeCallContext, count: usize, bytes_each: usize) -> RhaiResult<()> {
    let bytes = count.saturating_mul(bytes_each);
    Task::serve(call, |task, cx| {
        cx.reserve(bytes)?;
        task.note_made(bytes);
        cx.work(bytes / 32)
    })
}

fn bytes_of(call: &NativeCallContext, value: &Dynamic) -> RhaiResult<usize> {
    Task::serve(call, |_, cx| weight::bytes_of(cx, value))
}

/// Collects what a callback gives. No variable holds that yet, so it is counted here.
fn results(call: &NativeCallContext, results: impl Iterator<Item = RhaiResult>) -> RhaiResult<Array> {
    let charge = Charge::default();
    let counted = results.map(|result| {
        let result = result?;
        charge.add(bytes_of(call, &result)?);
        Ok(result)
    });
    counted.collect()
}

fn map_array(call: NativeCallContext, items: &mut Array, function: FnPtr) -> RhaiResult<Array> {
    // Rhai finds the arity by trial and error, for each item.
    let takes_only_the_item = Task::serve(&call, |task, _| Ok(task.instance.script.arities(&function).eq([1])))?;
    let apply = |(index, item): (usize, &mut Dynamic)| match takes_only_the_item {
        true => function.call_raw(&call, None, [item.clone()]),
        false => function.call_raw_with_extra_args("map", &call, Some(item), [], [(index as INT).into()], Some(0)),
    };
    results(&call, items.iter_mut().enumerate().map(apply))
}

fn map_entries(call: NativeCallContext, map: &mut Map, function: FnPtr) -> RhaiResult<Map> {
    let mapped = map
        .iter_mut()
        .map(|(key, value)| function.call_raw_with_extra_args("map", &call, Some(value), [key.into()], [], Some(1)));
    let values = results(&call, mapped)?;
    Ok(map.keys().cloned().zip(values).collect())
}

fn zip(call: NativeCallContext, items: &mut Array, others: Array, function: FnPtr) -> RhaiResult<Array> {
    let apply = |(index, (item, other)): (usize, (&Dynamic, Dynamic))| {
        function.call_raw_with_extra_args("zip", &call, None, [item.clone(), other], [(index as INT).into()], None)
    };
    results(&call, items.iter().zip(others).enumerate().map(apply))
}

fn pad_array(call: NativeCallContext, items: &mut Array, length: INT, item: Dynamic) -> RhaiResult<()> {
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(items.len());
    make_room(&call, missing, bytes_of(&call, &item)?)?;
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

/// Each takes a delimiter of the type `T`, and perhaps the most pieces to make.
fn register_splits<T: Variant + Clone + ToString>(engine: &mut Engine) {
    let forwards = |call: NativeCallContext, text: &str, delimiter: T, most: INT| {
        pieces(&call, text, text.splitn(most.max(1) as usize, delimiter.to_string().as_str()))
    };
    let backwards = |call: NativeCallContext, text: &str, delimiter: T, most: INT| {
        pieces(&call, text, text.rsplitn(most.max(1) as usize, delimiter.to_string().as_str()))
    };
    type Split<T> = fn(NativeCallContext, &str, T, INT) -> RhaiResult<Array>;
    let splits: [(_, Split<T>); 2] = [("split", forwards), ("split_rev", backwards)];
    for (name, split) in splits {
        engine.register_fn(name, split);
        engine.register_fn(name, move |call: NativeCallContext, text: &str, at: T| split(call, text, at, INT::MAX));
    }
}

/// An empty text is one empty piece, however it is split.
fn pieces<'a>(call: &NativeCallContext, text: &str, all: impl Iterator<Item = &'a str> + Clone) -> RhaiResult<Array> {
    if text.is_empty() {
        return Ok(vec![text.into()]);
    }
    make_room(call, all.clone().count(), bytes_of_text(0))?;
    Ok(all.map(Into::into).collect())
}

fn chars<Part: Variant + Clone>(call: NativeCallContext, text: ImmutableString, part: Part) -> RhaiResult {
    call.call_native_fn("sub_string", (text, part))
}
