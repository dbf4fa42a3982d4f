//! A hash map in insertion order, whose removals take constant time and move nothing.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Up to this many entries are searched in a line. Most objects never get an index.
const LINEAR: usize = 8;

pub struct OrderedMap<K, V> {
    entries: Vec<Option<(K, V)>>,
    index: Option<Box<Index>>,
}

struct Index {
    positions: HashTable<u32>,
    /// Every entry before this one is removed. It keeps a map that is used as a queue linear.
    first_live: usize,
}

impl<K, V> Default for OrderedMap<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: None }
    }
}

impl<K: Hash + Eq, V> OrderedMap<K, V> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), index: None }
    }

    pub fn reserve(&mut self, more: usize) {
        // Most maps never grow beyond what they are first given.
        if self.entries.is_empty() { self.entries.reserve_exact(more) } else { self.entries.reserve(more) }
    }

    pub fn len(&self) -> usize {
        self.index.as_ref().map_or_else(|| self.iter().count(), |index| index.positions.len())
    }

    pub fn bytes(&self) -> usize {
        let index = self.index.as_ref().map_or(0, |index| index.positions.allocation_size());
        self.entries.capacity() * size_of::<Option<(K, V)>>() + index
    }

    #[inline]
    fn position(&self, key: &K) -> Option<usize> {
        match &self.index {
            None => self.entries.iter().position(|entry| Self::holds(entry, key)),
            Some(index) => self.indexed_position(index, key),
        }
    }

    fn indexed_position(&self, index: &Index, key: &K) -> Option<usize> {
        let holds_key = |&at: &u32| Self::holds(&self.entries[at as usize], key);
        index.positions.find(FxBuildHasher.hash_one(key), holds_key).map(|&at| at as usize)
    }

    #[inline]
    fn holds(entry: &Option<(K, V)>, key: &K) -> bool {
        entry.as_ref().is_some_and(|(own, _)| key == own)
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.find(key, |own| key == own)
    }

    /// Like [`Self::get`], for a caller that has a quicker test of whether a key equals `key`.
    #[inline(always)]
    pub fn find(&self, key: &K, is_key: impl Fn(&K) -> bool) -> Option<&V> {
        let Some(index) = &self.index else {
            return self.entries.iter().flatten().find(|(own, _)| is_key(own)).map(|(_, value)| value);
        };
        self.entries[self.indexed_position(index, key)?].as_ref().map(|(_, value)| value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let at = self.position(key)?;
        self.entries[at].as_mut().map(|(_, value)| value)
    }

    /// A key that is already there keeps its place.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.get_mut(&key) {
            Some(old) => Some(std::mem::replace(old, value)),
            None => {
                self.push(key, value);
                None
            }
        }
    }

    /// Adds a key that is known to be absent.
    #[inline]
    pub fn push(&mut self, key: K, value: V) {
        self.entries.push(Some((key, value)));
        match &mut self.index {
            Some(index) => index.add(&self.entries, self.entries.len() - 1),
            None if self.entries.len() > LINEAR => self.reindex(),
            None => {}
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let at = self.position(key)?;
        let (_, value) = self.entries[at].take()?;
        if let Some(index) = &mut self.index {
            if let Ok(found) = index.positions.find_entry(FxBuildHasher.hash_one(key), |&own| own as usize == at) {
                found.remove();
            }
            index.first_live += self.entries[index.first_live..].iter().take_while(|entry| entry.is_none()).count();
        }
        Some(value)
    }

    /// Removes every entry, and keeps cursors valid.
    pub fn clear(&mut self) {
        let first_live = self.first_live();
        self.entries[first_live..].fill_with(|| None);
        if let Some(index) = &mut self.index {
            **index = Index { positions: HashTable::new(), first_live: self.entries.len() };
        }
    }

    /// Frees the room of removed entries once they are the majority. This invalidates cursors.
    pub fn compact_if_sparse(&mut self) {
        if self.entries.len() > LINEAR.max(self.len() * 2) {
            self.entries.retain(Option::is_some);
            self.entries.shrink_to(self.entries.len() * 2);
            self.reindex();
        }
    }

    fn reindex(&mut self) {
        let mut index = Index { positions: HashTable::with_capacity(self.entries.capacity()), first_live: 0 };
        (0..self.entries.len()).for_each(|at| index.add(&self.entries, at));
        self.index = Some(Box::new(index));
    }

    fn first_live(&self) -> usize {
        self.index.as_ref().map_or(0, |index| index.first_live)
    }

    /// The next entry from `cursor`, which starts at 0 and sees entries that are added on the way.
    pub fn advance(&self, cursor: &mut usize) -> Option<(&K, &V)> {
        let start = self.first_live().max(*cursor);
        let (skipped, (key, value)) =
            self.entries.get(start..)?.iter().enumerate().find_map(|(at, entry)| Some((at, entry.as_ref()?)))?;
        *cursor = start + skipped + 1;
        Some((key, value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries[self.first_live()..].iter().flatten().map(|(key, value)| (key, value))
    }
}

impl Index {
    fn add<K: Hash, V>(&mut self, entries: &[Option<(K, V)>], at: usize) {
        let hash = |at: usize| entries[at].as_ref().map(|(key, _)| FxBuildHasher.hash_one(key));
        if let Some(own) = hash(at) {
            self.positions.insert_unique(own, at as u32, |&other| hash(other as usize).unwrap_or_default());
        }
    }
}
