//! Locks without poisoning. No user code runs under our locks, and a panic elsewhere must not disable a queue.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// A value that is made once, by one thread. A failure is not remembered, so the next caller tries again.
pub(crate) struct Retry<V> {
    value: OnceLock<V>,
    making: Mutex<()>,
}

impl<V> Default for Retry<V> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<V> Retry<V> {
    pub(crate) fn get_or_make<E>(&self, make: impl FnOnce() -> Result<V, E>) -> Result<&V, E> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _making = lock(&self.making);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = make()?;
        Ok(self.value.get_or_init(|| value))
    }
}

/// A map of [`Retry`] values. Different keys are made in parallel.
pub(crate) struct Memo<K, V>(RwLock<HashMap<K, Arc<Retry<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some(value) = read(&self.0).get(&key).and_then(|slot| slot.value.get()) {
            return Ok(value.clone());
        }
        let slot = Arc::clone(write(&self.0).entry(key).or_default());
        slot.get_or_make(make).cloned()
    }
}
