//! Stable sorting through one copy of the sort routine. A copy for each use would be a tenth of the page's download.

use std::cmp::Ordering;

#[inline(never)]
fn positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..length).collect();
    positions.sort_by(|a, b| compare(*a, *b));
    positions
}

fn arrange<T>(items: &mut [T], mut positions: Vec<usize>) {
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut positions[at], at);
            if from == start || from == at {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    /// Computes each key once.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        arrange(self, positions(self.len(), &|a, b| compare(&self[a], &self[b])));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        arrange(self, positions(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

pub trait Ordered: Iterator + Sized {
    fn ordered_by(self, compare: impl Fn(&Self::Item, &Self::Item) -> Ordering) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<Self::Item> = self.collect();
        items.order_by(compare);
        items.into_iter()
    }

    fn ordered_by_key<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<Self::Item> = self.collect();
        items.order_by_key(key);
        items.into_iter()
    }

    /// The first of each value, in order.
    fn distinct(self) -> indexmap::set::IntoIter<Self::Item>
    where
        Self::Item: std::hash::Hash + Eq,
    {
        self.collect::<super::Set<_>>().into_iter()
    }

    fn ordered(self) -> std::vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }
}

impl<I: Iterator> Ordered for I {}
