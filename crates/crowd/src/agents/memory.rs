//! Elements never change after loading, so whatever they must remember is kept here, where a snapshot copies it.

use std::any::Any;
use throng_core::spatial::prefetch;

/// A key names what one element remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub(crate) element: u32,
    /// If this is false, the value is forgotten when the agent leaves its state.
    pub(crate) for_life: bool,
}

trait Item: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Item>;
}

impl<T: Any + Clone + Send + Sync> Item for T {
    fn duplicate(&self) -> Box<dyn Item> {
        Box::new(self.clone())
    }
}

/// A memory is a linked list, so that an agent that remembers nothing takes only one word.
#[derive(Default)]
pub(crate) struct Memory(Option<Box<Entry>>);

struct Entry {
    key: Key,
    item: Box<dyn Item>,
    rest: Memory,
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        let mut end = &mut copy;
        for entry in self.entries() {
            end = end.start_with(entry.key, Item::duplicate(&*entry.item));
        }
        copy
    }
}

impl Drop for Memory {
    /// Drops the entries in a loop, since recursion could overflow the stack.
    fn drop(&mut self) {
        while let Some(mut entry) = self.0.take() {
            self.0 = entry.rest.0.take();
        }
    }
}

impl Memory {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.0.as_deref(), |entry| entry.rest.0.as_deref())
    }

    /// Gives an empty list its first entry, and returns the list that follows it.
    fn start_with(&mut self, key: Key, item: Box<dyn Item>) -> &mut Self {
        &mut self.0.insert(Box::new(Entry { key, item, rest: Self::default() })).rest
    }

    /// Returns the list from the first entry whose key is `wanted`, or else the empty list at the end.
    fn seek(&mut self, wanted: impl Fn(Key) -> bool) -> &mut Self {
        let mut list = self;
        while list.0.as_ref().is_some_and(|entry| !wanted(entry.key)) {
            list = &mut list.0.as_mut().expect("it was just tested").rest;
        }
        list
    }

    pub fn get<T: Any>(&self, key: Key) -> Option<&T> {
        (&*self.entries().find(|entry| entry.key == key)?.item as &dyn Any).downcast_ref()
    }

    pub fn get_mut<T: Any>(&mut self, key: Key) -> Option<&mut T> {
        (&mut *self.seek(|own| own == key).0.as_mut()?.item as &mut dyn Any).downcast_mut()
    }

    pub fn set<T: Any + Clone + Send + Sync>(&mut self, key: Key, value: T) {
        match self.get_mut(key) {
            Some(old) => *old = value,
            None => _ = self.seek(|_| false).start_with(key, Box::new(value)),
        }
    }

    /// Prefetches the first entry into the cache.
    #[inline]
    pub fn prefetch_list(&self) {
        if let Some(entry) = &self.0 {
            prefetch(&**entry, size_of::<Entry>());
        }
    }

    /// Prefetches the start of the first item. Its entry should already be in the cache.
    #[inline]
    pub fn prefetch_item(&self) {
        if let Some(entry) = &self.0 {
            prefetch(&*entry.item, 256);
        }
    }

    /// Estimates the memory's size in bytes. The heap data of each item is unknown, and is taken to be small.
    pub fn footprint(&self) -> usize {
        self.entries().map(|entry| size_of_val(&*entry.item) + 96).sum()
    }

    fn remove(&mut self, unwanted: impl Fn(Key) -> bool) {
        let mut list = self.seek(&unwanted);
        while let Some(entry) = list.0.take() {
            *list = entry.rest;
            list = list.seek(&unwanted);
        }
    }

    pub fn forget(&mut self, key: Key) {
        self.remove(|own| own == key);
    }

    pub(crate) fn end_visit(&mut self) {
        self.remove(|key| !key.for_life);
    }
}

#[test]
fn a_memory_keeps_what_is_not_forgotten() {
    let key = |element| Key { element, for_life: element % 3 == 2 };
    let recalled = |memory: &Memory| (0..7).filter_map(|it| memory.get::<u32>(key(it)).copied()).collect::<Vec<_>>();
    let mut memory = Memory::default();
    (0..7).for_each(|element| memory.set(key(element), element));
    memory.set(key(5), 50u32);
    memory.forget(key(3));
    let copy = memory.clone();
    memory.end_visit();
    assert_eq!((recalled(&memory), recalled(&copy)), (vec![2, 50], vec![0, 1, 2, 4, 50, 6]));
}
