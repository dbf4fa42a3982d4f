//! Small sets of numbers that are cheap to clone.

use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ids(Option<Rc<[u32]>>);

impl Ids {
    pub fn one(id: u32) -> Self {
        Self(Some(Rc::new([id])))
    }

    fn sorted(&self) -> &[u32] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.sorted().len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.sorted().iter().copied()
    }

    pub fn contains(&self, id: u32) -> bool {
        self.sorted().binary_search(&id).is_ok()
    }

    fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.sorted(), other.sorted())
    }

    pub fn union(&self, other: &Self) -> Self {
        let (small, large) = if self.len() < other.len() { (self, other) } else { (other, self) };
        if small.is_same(large) || small.iter().all(|id| large.contains(id)) {
            return large.clone();
        }
        large.iter().chain(small.iter()).collect()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (small, large) = if self.len() < other.len() { (self, other) } else { (other, self) };
        if small.is_same(large) { small.clone() } else { small.filter(|id| large.contains(id)) }
    }

    pub fn without(&self, other: &Self) -> Self {
        if self.is_same(other) { Self::default() } else { self.filter(|id| !other.contains(id)) }
    }

    pub fn filter(&self, keep: impl Fn(u32) -> bool) -> Self {
        if self.iter().all(&keep) { self.clone() } else { self.iter().filter(|&id| keep(id)).collect() }
    }

    /// The `most` highest numbers, which were given out last.
    pub fn newest(self, most: usize) -> Self {
        if self.len() <= most { self } else { self.iter().rev().take(most).collect() }
    }
}

impl FromIterator<u32> for Ids {
    fn from_iter<I: IntoIterator<Item = u32>>(ids: I) -> Self {
        let mut ids: Vec<u32> = ids.into_iter().collect();
        // The stable sort merges sorted runs in linear time.
        ids.sort();
        ids.dedup();
        Self((!ids.is_empty()).then(|| ids.into()))
    }
}
