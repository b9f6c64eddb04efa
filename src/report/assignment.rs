//! A dimension that the user set on all runs, or on all that a filter finds. It holds for later files too.

use crate::{
    analysis::{Condition, meets_all},
    model::{Kind, Run, SetBy, Status, Sym, key},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// `None` stands for every kind.
    pub kind: Option<Kind>,
    pub conditions: Vec<Condition>,
    pub key: Sym,
    /// An empty one removes the dimension.
    pub value: Sym,
}

impl Assignment {
    pub fn covers(&self, run: &Run) -> bool {
        self.kind.is_none_or(|kind| run.kind == kind) && meets_all(run, &self.conditions)
    }

    pub fn carry_out(&self, run: &mut Run) {
        match Status::from_key(&self.value).filter(|_| self.key == key::STATUS) {
            Some(status) => run.status = status,
            None if self.value.is_empty() => run.unset(self.key),
            None => run.set_by(SetBy::User, &self.key, &self.value),
        }
    }

    /// Whether the two set the same key on the same runs.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        self.key == other.key && self.kind == other.kind && self.conditions == other.conditions
    }
}
