//! Timsort, with the same comparisons in the same order as V8's.
//!
//! Scripts pass comparators that are no order, such as `(a, b) => a > b`. The result then depends on the algorithm, and
//! the standard library's sort may panic.

use std::ops::Range;

use crate::js::Result;

/// How many wins in a row make galloping worth going on with.
const GALLOP_WINS: usize = 7;

pub fn sort(items: &mut [u32], is_less: impl Fn(u32, u32) -> Result<bool>) -> Result<()> {
    let mut sorter = Sorter { is_less, wins_to_gallop: GALLOP_WINS };
    let (shortest, mut runs, mut start) = (shortest_run(items.len()), Vec::new(), 0);
    while start < items.len() {
        let end = start + sorter.make_run(&mut items[start..], shortest)?;
        runs.push(start..end);
        start = end;
        while let Some(at) = due_merge(&runs, end == items.len()) {
            let right = runs.remove(at + 1);
            sorter.merge(&mut items[runs[at].start..right.end], runs[at].len())?;
            runs[at].end = right.end;
        }
    }
    Ok(())
}

/// A length below 64 that divides `length` into a power of two of runs, or a little fewer.
fn shortest_run(length: usize) -> usize {
    length.div_ceil(1 << (usize::BITS - length.leading_zeros()).saturating_sub(6))
}

/// The run to merge with the one after it, so that lengths fall off fast towards the last.
fn due_merge(runs: &[Range<usize>], is_complete: bool) -> Option<usize> {
    let at = runs.len().checked_sub(2)?;
    let is_crowded = |last: usize| last >= 2 && runs[last - 2].len() <= runs[last - 1].len() + runs[last].len();
    let smaller_pair = if at > 0 && runs[at - 1].len() < runs[at + 1].len() { at - 1 } else { at };
    if is_crowded(at + 1) || is_crowded(at) {
        Some(smaller_pair)
    } else if runs[at].len() <= runs[at + 1].len() {
        Some(at)
    } else {
        is_complete.then_some(smaller_pair)
    }
}

/// Where the items for which `is_before` holds end, searching only `range`.
fn bisect(items: &[u32], mut range: Range<usize>, is_before: impl Fn(u32) -> Result<bool>) -> Result<usize> {
    while !range.is_empty() {
        let middle = range.start + range.len() / 2;
        if is_before(items[middle])? { range.start = middle + 1 } else { range.end = middle }
    }
    Ok(range.start)
}

/// Like [`bisect`] on all items, but quick if the answer is near the first, or with `from_end` the last.
fn gallop(items: &[u32], from_end: bool, is_before: impl Fn(u32) -> Result<bool>) -> Result<usize> {
    let (length, mut passed, mut probe) = (items.len(), 0, 0);
    while probe < length && is_before(items[if from_end { length - 1 - probe } else { probe }])? != from_end {
        (passed, probe) = (probe + 1, probe * 2 + 1);
    }
    let probe = probe.min(length);
    bisect(items, if from_end { length - probe..length - passed } else { passed..probe }, is_before)
}

struct Sorter<F> {
    is_less: F,
    wins_to_gallop: usize,
}

impl<F: Fn(u32, u32) -> Result<bool>> Sorter<F> {
    /// Sorts the start of `items`, as far as it is in order already and at least `shortest`, and gives its length.
    fn make_run(&self, items: &mut [u32], shortest: usize) -> Result<usize> {
        let [first, second, ..] = *items else { return Ok(items.len()) };
        let (is_falling, mut natural) = ((self.is_less)(second, first)?, 2);
        while natural < items.len() && (self.is_less)(items[natural], items[natural - 1])? == is_falling {
            natural += 1;
        }
        if is_falling {
            items[..natural].reverse();
        }
        let length = natural.max(shortest.min(items.len()));
        for next in natural..length {
            let place = bisect(items, 0..next, |item| Ok(!(self.is_less)(items[next], item)?))?;
            items[place..=next].rotate_right(1);
        }
        Ok(length)
    }

    /// Where `key`, which comes from the right run, belongs in the left one.
    fn place_in_left(&self, left: &[u32], key: u32, from_end: bool) -> Result<usize> {
        gallop(left, from_end, |item| Ok(!(self.is_less)(key, item)?))
    }

    fn place_in_right(&self, right: &[u32], key: u32, from_end: bool) -> Result<usize> {
        gallop(right, from_end, |item| (self.is_less)(item, key))
    }

    fn merge(&mut self, items: &mut [u32], middle: usize) -> Result<()> {
        // Both ends may be in place already.
        let start = self.place_in_left(&items[..middle], items[middle], false)?;
        if start == middle {
            return Ok(());
        }
        let end = middle + self.place_in_right(&items[middle..], items[middle - 1], true)?;
        if end == middle {
            return Ok(());
        }
        let copy = items[start..end].to_vec();
        let (left, right) = copy.split_at(middle - start);
        let mut merge = Merge { runs: [left, right], out: &mut items[start..end], from_end: left.len() > right.len() };
        let (leader, trailer) = merge.sides();
        if merge.take(leader, 1) {
            while self.merge_stepwise(&mut merge)? && self.merge_galloping(&mut merge)? {}
        }
        merge.take(leader, merge.runs[leader].len());
        merge.take(trailer, merge.runs[trailer].len());
        Ok(())
    }

    /// Merges until one run keeps winning. Gives false once nothing is left to compare.
    fn merge_stepwise(&self, merge: &mut Merge) -> Result<bool> {
        let mut wins = [0, 0];
        while wins[LEFT].max(wins[RIGHT]) < self.wins_to_gallop {
            let side =
                if (self.is_less)(merge.head(RIGHT), merge.head(LEFT))? == merge.from_end { LEFT } else { RIGHT };
            (wins[side], wins[1 - side]) = (wins[side] + 1, 0);
            if !merge.take(side, 1) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Merges in long strides until they get short. Gives false once nothing is left to compare.
    fn merge_galloping(&mut self, merge: &mut Merge) -> Result<bool> {
        self.wins_to_gallop += 1;
        let mut strides = [GALLOP_WINS; 2];
        while strides[LEFT].max(strides[RIGHT]) >= GALLOP_WINS {
            self.wins_to_gallop = (self.wins_to_gallop - 1).max(1);
            for (side, other) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
                let (run, key) = (merge.runs[side], merge.head(other));
                let place = match side {
                    LEFT => self.place_in_left(run, key, merge.from_end)?,
                    _ => self.place_in_right(run, key, merge.from_end)?,
                };
                strides[side] = if merge.from_end { run.len() - place } else { place };
                if !(merge.take(side, strides[side]) && merge.take(other, 1)) {
                    return Ok(false);
                }
            }
        }
        self.wins_to_gallop += 1;
        Ok(true)
    }
}

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// What is left of two runs, and the room for it.
struct Merge<'a> {
    runs: [&'a [u32]; 2],
    out: &'a mut [u32],
    from_end: bool,
}

impl Merge<'_> {
    /// The run that is known to give the first item to be taken, and the one that gives the last.
    fn sides(&self) -> (usize, usize) {
        if self.from_end { (LEFT, RIGHT) } else { (RIGHT, LEFT) }
    }

    fn head(&self, side: usize) -> u32 {
        self.runs[side][if self.from_end { self.runs[side].len() - 1 } else { 0 }]
    }

    /// Moves `count` items, and tells whether any are left to compare.
    fn take(&mut self, side: usize, count: usize) -> bool {
        let (run, out) = (self.runs[side], std::mem::take(&mut self.out));
        let (taken, room);
        if self.from_end {
            (self.runs[side], taken) = run.split_at(run.len() - count);
            (self.out, room) = out.split_at_mut(out.len() - count);
        } else {
            (taken, self.runs[side]) = run.split_at(count);
            (room, self.out) = out.split_at_mut(count);
        }
        room.copy_from_slice(taken);
        let (leader, trailer) = self.sides();
        !self.runs[leader].is_empty() && self.runs[trailer].len() > 1
    }
}
