//! A cache holds results that many agents need, each computed by whoever asks first.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A value must depend only on its key and on the cache's owner, so that it cannot matter who asks first.
pub(super) struct Cache<K, V>(Mutex<BTreeMap<K, Slot<V>>>);

type Slot<V> = Arc<OnceLock<Arc<V>>>;

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V> Cache<K, V> {
    pub fn sum(&self, of_key: impl Fn(&K) -> usize) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().map(of_key).sum()
    }

    /// Drops the values that are unlikely to be asked for again.
    pub fn retain(&self, keeps: impl Fn(&K) -> bool) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|key, _| keeps(key));
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(make())))
    }
}
