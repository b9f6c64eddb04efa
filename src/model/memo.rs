//! Remembers what was decided about a key.

use std::{cell::RefCell, thread::LocalKey};

use super::Map;

/// Ten thousand files repeat the same few keys.
pub fn remembered<T: Copy>(
    memory: &'static LocalKey<RefCell<Map<String, T>>>,
    key: &str,
    judge: impl FnOnce() -> T,
) -> T {
    memory.with_borrow_mut(|judged| {
        judged.truncate(4096);
        judged
            .get(key)
            .copied()
            .unwrap_or_else(|| *judged.entry(key.into()).or_insert(judge()))
    })
}
