//! Maps and sets that keep insertion order, so that results never depend on a hash.

use std::hash::Hash;

pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub type Set<K> = indexmap::IndexSet<K, foldhash::fast::RandomState>;

/// Copies the entries of `other` whose keys `own` lacks.
pub fn add_missing<K: Copy + Eq + Hash, V: Copy>(own: &mut Map<K, V>, other: &Map<K, V>) {
    for (key, value) in other {
        own.entry(*key).or_insert(*value);
    }
}
