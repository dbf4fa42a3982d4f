//! Sets of numbers that are cheap to clone and to combine.

use std::rc::Rc;

/// A sparse bit set. Numbers are given out in order, so those of one set mostly lie in one block, which needs no
/// allocation. Equal sets have the same form.
#[derive(Clone, Debug, PartialEq)]
pub struct Ids(Blocks);

#[derive(Clone, Debug, PartialEq)]
enum Blocks {
    /// The empty set is block 0 without bits.
    One { index: u32, bits: u64 },
    /// Two or more, in order, and none of them empty.
    Many(Rc<Vec<Block>>),
}

/// The numbers from `64 * index` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Block {
    index: u32,
    bits: u64,
}

impl Block {
    fn of(id: u32) -> Self {
        Self { index: id / 64, bits: 1 << (id % 64) }
    }

    fn ids(self) -> impl Iterator<Item = u32> {
        let without_lowest = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
        let rests = std::iter::successors(Some(self.bits), without_lowest).take_while(|&bits| bits != 0);
        rests.map(move |bits| self.index * 64 + bits.trailing_zeros())
    }
}

impl Default for Ids {
    fn default() -> Self {
        Self(Blocks::One { index: 0, bits: 0 })
    }
}

impl From<Block> for Ids {
    fn from(Block { index, bits }: Block) -> Self {
        Self(Blocks::One { index: if bits == 0 { 0 } else { index }, bits })
    }
}

impl Ids {
    pub fn one(id: u32) -> Self {
        Block::of(id).into()
    }

    fn of_blocks(mut blocks: Vec<Block>) -> Self {
        blocks.retain(|block| block.bits != 0);
        match blocks[..] {
            [] => Self::default(),
            [only] => only.into(),
            _ => Self(Blocks::Many(Rc::new(blocks))),
        }
    }

    fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        let (one, many) = match &self.0 {
            &Blocks::One { index, bits } => ((bits != 0).then_some(Block { index, bits }), &[][..]),
            Blocks::Many(blocks) => (None, &blocks[..]),
        };
        one.into_iter().chain(many.iter().copied())
    }

    fn bits_at(&self, wanted: u32) -> u64 {
        match &self.0 {
            &Blocks::One { index, bits } => u64::from(index == wanted) * bits,
            Blocks::Many(blocks) => {
                // What guards rule out has few gaps.
                let direct = blocks.get(wanted as usize).filter(|block| block.index == wanted);
                let searched = || Some(&blocks[blocks.binary_search_by_key(&wanted, |block| block.index).ok()?]);
                direct.or_else(searched).map_or(0, |block| block.bits)
            }
        }
    }

    /// The subset that has, of each block, the bits that `keep` gives.
    fn masked(&self, keep: impl Fn(Block) -> u64) -> Self {
        let kept = |block: Block| Block { bits: block.bits & keep(block), ..block };
        match &self.0 {
            Blocks::One { bits: 0, .. } => Self::default(),
            &Blocks::One { index, bits } => kept(Block { index, bits }).into(),
            Blocks::Many(blocks) if blocks.iter().all(|&block| kept(block) == block) => self.clone(),
            Blocks::Many(blocks) => Self::of_blocks(blocks.iter().copied().map(kept).collect()),
        }
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Blocks::One { bits, .. } => bits.count_ones() as usize,
            Blocks::Many(blocks) => blocks.iter().map(|block| block.bits.count_ones() as usize).sum(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.0, Blocks::One { bits: 0, .. })
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.blocks().flat_map(Block::ids)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.is_empty() && self.blocks().any(|block| block.bits & other.bits_at(block.index) != 0)
    }

    fn is_same(&self, other: &Self) -> bool {
        matches!((&self.0, &other.0), (Blocks::Many(a), Blocks::Many(b)) if Rc::ptr_eq(a, b))
    }

    fn block_count(&self) -> usize {
        if let Blocks::Many(blocks) = &self.0 { blocks.len() } else { 1 }
    }

    fn smaller_and_larger<'s>(&'s self, other: &'s Self) -> (&'s Self, &'s Self) {
        if self.block_count() < other.block_count() { (self, other) } else { (other, self) }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (_, Blocks::One { bits: 0, .. }) => self.clone(),
            (Blocks::One { bits: 0, .. }, _) => other.clone(),
            (&Blocks::One { index, bits }, Blocks::One { index: same, bits: more }) if index == *same => {
                Self(Blocks::One { index, bits: bits | more })
            }
            _ => self.union_of_blocks(other),
        }
    }

    fn union_of_blocks(&self, other: &Self) -> Self {
        let (small, large) = self.smaller_and_larger(other);
        if small.is_same(large) || small.blocks().all(|block| block.bits & !large.bits_at(block.index) == 0) {
            return large.clone();
        }
        let mut blocks = Vec::with_capacity(large.block_count() + small.block_count());
        blocks.extend(large.blocks());
        small.blocks().for_each(|block| add(&mut blocks, block));
        Self::of_blocks(blocks)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::default();
        }
        let (small, large) = self.smaller_and_larger(other);
        if small.is_same(large) { small.clone() } else { small.masked(|block| large.bits_at(block.index)) }
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        if self.is_empty() || self.is_same(other) {
            Self::default()
        } else {
            self.masked(|block| !other.bits_at(block.index))
        }
    }

    #[inline]
    pub fn remove_all(&mut self, other: &Self) {
        if !self.is_empty() {
            *self = self.without(other);
        }
    }

    /// A large set that nothing shares grows in place.
    pub fn add_all(&mut self, other: &Self) {
        if let Blocks::Many(blocks) = &mut self.0
            && let Some(blocks) = Rc::get_mut(blocks)
        {
            other.blocks().for_each(|block| add(blocks, block));
        } else {
            *self = self.union(other);
        }
    }

    pub fn filter(&self, keep: impl Fn(u32) -> bool) -> Self {
        self.masked(|block| block.ids().filter(|&id| keep(id)).fold(0, |bits, id| bits | Block::of(id).bits))
    }

    /// The `most` highest numbers, which were given out last.
    #[inline]
    pub fn newest(self, most: usize) -> Self {
        if self.is_empty() || self.len() <= most { self } else { self.highest(most) }
    }

    fn highest(&self, most: usize) -> Self {
        let (mut blocks, mut room) = (Vec::new(), most);
        for mut block in self.blocks().rev() {
            while block.bits.count_ones() as usize > room {
                block.bits &= block.bits - 1;
            }
            room -= block.bits.count_ones() as usize;
            blocks.push(block);
            if room == 0 {
                break;
            }
        }
        blocks.reverse();
        Self::of_blocks(blocks)
    }
}

fn add(blocks: &mut Vec<Block>, block: Block) {
    match blocks.binary_search_by_key(&block.index, |known| known.index) {
        Ok(position) => blocks[position].bits |= block.bits,
        Err(position) => blocks.insert(position, block),
    }
}

impl FromIterator<u32> for Ids {
    fn from_iter<I: IntoIterator<Item = u32>>(ids: I) -> Self {
        let mut blocks = Vec::new();
        ids.into_iter().for_each(|id| add(&mut blocks, Block::of(id)));
        Self::of_blocks(blocks)
    }
}
