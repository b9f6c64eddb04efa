//! The user's corrections. They are kept as rules, so that they hold for files that come later too.

use super::Pattern;
use crate::model::{Map, Role, Run, Set, SetBy, Sym, add_missing, keyed_enum};

keyed_enum!(
    /// What a column of numbers is.
    ColumnUse {
        #[default]
        Metric = "metric", "Metric";
        Dimension = "dimension", "Dimension";
    }
);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub roles: Map<Sym, Role>,
    /// From the key that the files give to the one that the user chose.
    pub renames: Map<Sym, Sym>,
    pub dropped: Set<Sym>,
    pub columns: Map<Sym, ColumnUse>,
    pub patterns: Vec<Pattern>,
}

impl Rules {
    pub fn renamed(&self, key: Sym) -> Sym {
        self.renames.get(&key).copied().unwrap_or(key)
    }

    /// A key that is renamed twice has one rule, from the name that the files give it.
    pub fn note_rename(&mut self, old: Sym, new: Sym) {
        let earlier = self.renames.iter().find(|(_, renamed)| **renamed == old);
        let original = earlier.map_or(old, |(original, _)| *original);
        self.renames.insert(original, new);
        self.renames.retain(|original, renamed| original != renamed);
    }

    pub fn rename(&self, run: &mut Run) {
        for (old, new) in &self.renames {
            Self::rename_in(run, *old, *new);
        }
    }

    /// A run that has the new key already keeps both, so that nothing is lost.
    pub fn rename_in(run: &mut Run, old: Sym, new: Sym) {
        if run.get(new).is_none() {
            for dimension in run
                .dimensions
                .iter_mut()
                .chain(&mut run.spare)
                .filter(|own| own.key == old)
            {
                dimension.key = new;
            }
        }
    }

    /// What was recorded is put aside, for when the user wants it back. What was guessed can be guessed again.
    pub fn drop_from(&self, run: &mut Run) {
        if !self.dropped.is_empty() {
            let dropped = run.dimensions.extract_if(.., |own| self.dropped.contains(&own.key));
            run.spare.extend(dropped.filter(|own| own.set_by != SetBy::Names));
        }
    }

    /// Takes in another report's rules. Where the two differ, these stand.
    pub fn adopt(&mut self, other: &Self) {
        add_missing(&mut self.roles, &other.roles);
        add_missing(&mut self.renames, &other.renames);
        add_missing(&mut self.columns, &other.columns);
        self.dropped.extend(&other.dropped);
        for pattern in &other.patterns {
            if !self.patterns.contains(pattern) {
                self.patterns.push(pattern.clone());
            }
        }
    }
}
