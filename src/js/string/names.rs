//! The names of properties. A thread has each only once, so that they compare by address.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Inner, JsString, hash_of};

/// Enough for the built-ins and the names of a typical script.
const FIRST_CAPACITY: usize = 800;

#[derive(Clone)]
pub struct Name(JsString);

/// A name that is no longer used stays until the table is full, or another with its hash comes.
struct Known {
    hash: u32,
    text: Weak<Inner>,
}

thread_local! {
    static NAMES: RefCell<HashTable<Known>> = RefCell::new(HashTable::with_capacity(FIRST_CAPACITY));
}

fn spread(hash: u32) -> u64 {
    FxBuildHasher.hash_one(hash)
}

impl Name {
    fn find_or_add(hash: u32, is_same: impl Fn(&JsString) -> bool, make: impl FnOnce() -> JsString) -> Self {
        NAMES.with_borrow_mut(|names| {
            let mut unused = None;
            for known in names.iter_hash_mut(spread(hash)).filter(|known| known.hash == hash) {
                match known.text.upgrade().map(JsString) {
                    Some(text) if is_same(&text) => return Self(text),
                    Some(_) => {}
                    None => unused = Some(known),
                }
            }
            let text = make();
            text.0.hash.set(hash);
            text.0.is_name.set(true);
            let new = Known { hash, text: Rc::downgrade(&text.0) };
            match unused {
                Some(known) => *known = new,
                None => add(names, new),
            }
            Self(text)
        })
    }
}

fn add(names: &mut HashTable<Known>, new: Known) {
    let hasher = |known: &Known| spread(known.hash);
    if names.len() == names.capacity() {
        names.retain(|known| known.text.strong_count() > 0);
        let room = names.len().max(FIRST_CAPACITY / 2);
        names.shrink_to(names.len() + room, hasher);
        names.reserve(room, hasher);
    }
    names.insert_unique(hasher(&new), new, hasher);
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::find_or_add(hash_of(text), |known| known.as_str() == Some(text), || text.into())
    }
}

impl From<JsString> for Name {
    #[inline]
    fn from(text: JsString) -> Self {
        match (text.0.is_name.get(), text.as_str()) {
            (true, _) => Self(text),
            // A blemish belongs to one run, and a name may serve many.
            (false, Some(plain)) if text.blemish().is_some() => plain.into(),
            _ => Self::find_or_add(text.short_hash(), |known| *known == text, || text.clone()),
        }
    }
}

impl From<Name> for JsString {
    fn from(name: Name) -> Self {
        name.0
    }
}

impl Deref for Name {
    type Target = JsString;

    fn deref(&self) -> &JsString {
        &self.0
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0.0, &other.0.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0.0).hash(state);
    }
}
