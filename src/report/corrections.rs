//! The user's corrections to what was understood. Most are kept as rules, which hold for later files too.

use super::Report;
use crate::{
    experiment::{
        ColumnUse, Pattern, Reach, Rules, is_matched_by,
        keys::{self, Meaning},
    },
    model::{Role, Run, SetBy, Status, Sym, Tag, key},
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RenameError {
    #[error("A name is one word, such as gpus or draft_tokens.")]
    NoWord,
    #[error("These runs have {0} already. Choose another name.")]
    Taken(Sym),
}

impl Report {
    /// Sets a dimension on the chosen runs. An empty value removes it.
    pub fn set_dimension(&mut self, is_chosen: impl Fn(&Run) -> bool, key: &str, value: &str) {
        let status = Status::from_key(value).filter(|_| key == key::STATUS);
        self.edit(|runs| {
            for run in runs.iter_mut().filter(|run| is_chosen(run)) {
                match status {
                    Some(status) => run.status = status,
                    None if value.is_empty() => run.unset(key),
                    None => run.set_by(SetBy::User, key, value),
                }
            }
        });
    }

    /// Turns a column of numbers into a dimension, or a dimension's numbers into a metric.
    pub fn set_column_use(&mut self, key: Sym, chosen: ColumnUse) {
        self.rules.columns.insert(key, chosen);
        self.reconsider(Reach::Everything);
    }

    pub fn set_role(&mut self, key: Sym, role: Role) {
        self.rules.roles.insert(key, role);
        self.refresh();
    }

    pub fn rename_dimension(&mut self, old: Sym, new: &str) -> Result<(), RenameError> {
        let new = Sym::new(new.trim());
        if new == old {
            return Ok(());
        }
        if new.is_empty() || !new.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
            return Err(RenameError::NoWord);
        }
        let is_in_the_way =
            |run: &Run| run.get(old).is_some() && (run.get(new).is_some() || run.record(Tag::parse(&new)).is_some());
        if new == "status" || self.rules.dropped.contains(&new) || self.runs.iter().any(is_in_the_way) {
            return Err(RenameError::Taken(new));
        }
        self.carry_role(old, new);
        self.rules.note_rename(old, new);
        self.view.rename(old, new);
        self.edit(|runs| runs.iter_mut().for_each(|run| Rules::rename_in(run, old, new)));
        Ok(())
    }

    /// A name that we know brings its own role, unless the user has chosen one.
    fn carry_role(&mut self, old: Sym, new: Sym) {
        let role = self.experiment.role(old);
        let was_chosen = self.rules.roles.shift_remove(&old).is_some();
        let says_nothing = keys::meaning(&new) == Meaning::Unknown;
        if self.inferred.shift_remove(&old) && says_nothing && !was_chosen {
            self.inferred.insert(new);
        } else if was_chosen || says_nothing && role != Role::Configuration {
            self.rules.roles.insert(new, role);
        }
    }

    pub fn drop_dimension(&mut self, key: Sym) {
        self.rules.dropped.insert(key);
        let rules = self.rules.clone();
        self.edit(|runs| runs.iter_mut().for_each(|run| rules.drop_from(run)));
    }

    pub fn restore_dimension(&mut self, key: Sym) {
        self.rules.dropped.shift_remove(&key);
        self.reconsider(Reach::Names);
    }

    pub fn is_matched_by(&self, pattern: &Pattern) -> bool {
        self.runs.iter().any(|run| is_matched_by(run, pattern))
    }

    pub fn add_pattern(&mut self, pattern: Pattern) {
        self.rules.patterns.retain(|other| *other != pattern);
        // The newest word is the first to be heard.
        self.rules.patterns.insert(0, pattern);
        self.reconsider(Reach::Names);
    }

    pub fn remove_pattern(&mut self, pattern: &Pattern) {
        self.rules.patterns.retain(|other| other != pattern);
        self.reconsider(Reach::Names);
    }
}
