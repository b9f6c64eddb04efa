//! Remembers what was decided about a key, since ten thousand files repeat the same few keys.

use std::{cell::RefCell, thread::LocalKey};

use super::collections::Map;

const MOST_REMEMBERED: usize = 4096;

pub type Memory<T> = RefCell<Map<String, T>>;

pub fn remembered<T: Copy>(memory: &'static LocalKey<Memory<T>>, key: &str, judge: fn(&str) -> T) -> T {
    memory.with_borrow_mut(|judged| {
        if let Some(verdict) = judged.get(key) {
            return *verdict;
        }
        let verdict = judge(key);
        if judged.len() < MOST_REMEMBERED {
            judged.insert(key.into(), verdict);
        }
        verdict
    })
}
