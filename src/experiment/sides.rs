//! Something of the baseline, and the same of the candidate.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides<T> {
    pub baseline: T,
    pub candidate: T,
}

impl<T> Sides<T> {
    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Sides<U> {
        Sides {
            baseline: change(&self.baseline),
            candidate: change(&self.candidate),
        }
    }

    /// The baseline first.
    pub fn both(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.baseline, &self.candidate].into_iter()
    }
}

impl<T> Sides<Option<T>> {
    /// `None` unless both sides have a value.
    pub fn complete(self) -> Option<Sides<T>> {
        Some(Sides {
            baseline: self.baseline?,
            candidate: self.candidate?,
        })
    }
}
