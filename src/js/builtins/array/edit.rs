//! The methods that change an array in place.

use std::collections::VecDeque;
use std::ops::Range;

use super::access::{ArrayLike, Direction, grown_length};
use super::copy;
use crate::js::{Args, Cx, Integrity, Object, Result, Value};

/// Moving this many stored elements is one item of work.
const MOVES_PER_ITEM: u64 = 8;

/// Changes the storage of a plain array that is not restricted, and gives `None` for anything else.
fn edit_plain<T>(this: &Value, change: impl FnOnce(&mut VecDeque<Option<Value>>) -> T) -> Option<T> {
    this.as_object()?.edit_elements(change)
}

pub fn push(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    cx.work(args.len())?;
    let appended = edit_plain(this, |elements| {
        elements.extend(args.iter().cloned().map(Some));
        elements.len()
    });
    if let Some(length) = appended {
        return Ok(length.into());
    }
    let array = ArrayLike::new(cx, this)?;
    replace(cx, &array, array.length..array.length, args).map(Value::from)
}

pub fn unshift(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    replace(cx, &ArrayLike::new(cx, this)?, 0..0, args).map(Value::from)
}

pub fn pop(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    if let Some(last) = edit_plain(this, VecDeque::pop_back) {
        return Ok(last.flatten().unwrap_or_default());
    }
    let array = ArrayLike::new(cx, this)?;
    take(cx, &array, array.length.saturating_sub(1)..array.length)
}

pub fn shift(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    if let Some(first) = edit_plain(this, VecDeque::pop_front) {
        return Ok(first.flatten().unwrap_or_default());
    }
    let array = ArrayLike::new(cx, this)?;
    take(cx, &array, 0..array.length.min(1))
}

/// Removes one element, or none of an empty array.
fn take(cx: &Cx, array: &ArrayLike, range: Range<u64>) -> Result<Value> {
    let element = if range.is_empty() { Value::Undefined } else { array.get(cx, range.start)? };
    replace(cx, array, range, &[])?;
    Ok(element)
}

pub fn splice(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    let range = array.spliced_range(cx, args)?;
    let removed = copy::part(cx, &array, range.clone())?;
    replace(cx, &array, range, args.rest(2))?;
    Ok(removed)
}

/// Puts `items` in the place of `range`, and gives the new length.
fn replace(cx: &Cx, array: &ArrayLike, range: Range<u64>, items: &[Value]) -> Result<u64> {
    let after_items = range.start + items.len() as u64;
    let length = grown_length(cx, after_items, array.length - range.end)?;

    // Turning the ring to the place costs no more than the distance to the nearer end.
    let edited = array.object.edit_elements(|elements| {
        (elements.len() as u64 == array.length).then(|| {
            elements.rotate_left(range.start as usize);
            elements.drain(..(range.end - range.start) as usize);
            items.iter().rev().for_each(|item| elements.push_front(Some(item.clone())));
            elements.rotate_right(range.start as usize);
        })
    });
    if edited.flatten().is_some() {
        cx.work(items.len() + (range.start.min(array.length - range.start) / MOVES_PER_ITEM) as usize)?;
        return Ok(length);
    }

    if after_items != range.end {
        let direction = if after_items < range.end { Direction::Forward } else { Direction::Backward };
        move_elements(cx, array, range.end..array.length, after_items, direction)?;
    }
    (length..array.length).rev().try_for_each(|index| array.set(cx, index, None))?;
    (range.start..).zip(items).try_for_each(|(index, item)| array.set(cx, index, Some(item.clone())))?;
    array.set_length(cx, length)?;
    Ok(length)
}

fn move_elements(cx: &Cx, array: &ArrayLike, from: Range<u64>, to: u64, direction: Direction) -> Result<()> {
    let start = from.start;
    direction.over(from).try_for_each(|index| array.set(cx, to + (index - start), array.element(cx, index)?))
}

pub fn copy_within(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    let to = args.at(0).to_position(cx, array.length, 0)?;
    let from = array.range(cx, args.rest(1))?;
    let from = from.start..from.end.min(from.start + (array.length - to));
    let direction = if from.start < to && to < from.end { Direction::Backward } else { Direction::Forward };
    move_elements(cx, &array, from, to, direction)?;
    Ok(array.object.into())
}

pub fn reverse(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    if array.object.edit_elements(|elements| elements.make_contiguous().reverse()).is_some() {
        cx.work((array.length / MOVES_PER_ITEM) as usize)?;
        return Ok(array.object.into());
    }
    for (low, high) in (0..array.length / 2).zip((0..array.length).rev()) {
        let (first, second) = (array.element(cx, low)?, array.element(cx, high)?);
        array.set(cx, low, second)?;
        array.set(cx, high, first)?;
    }
    Ok(array.object.into())
}

pub fn fill(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    let (value, mut range) = (args.at(0), array.range(cx, args.rest(1))?);
    let ArrayLike { object, length } = &array;
    let is_plain = object.is_array()
        && object.integrity() == Integrity::Open
        && object.prototype().as_ref().is_some_and(Object::is_intrinsic);
    if is_plain && range == (0..object.length(cx)?) && range.end == *length {
        // `Array(n)` has no storage yet, so it is built anew.
        array.set_length(cx, 0)?;
        array.reserve_copy(cx)?;
        cx.work(*length as usize)?;
        object.edit_elements(|elements| elements.resize(*length as usize, Some(value.clone())));
    } else {
        range.try_for_each(|index| array.set(cx, index, Some(value.clone())))?;
    }
    Ok(array.object.into())
}
