//! Carries out the user's edits. Most are kept as rules, which hold for later files too.

use std::sync::Arc;

use super::{Assignment, Document, Edit, Refusal, Scope, Selection};
use crate::{
    analysis::Condition,
    experiment::{
        Pattern, Reach, Rules, is_matched_by,
        keys::{self, Meaning},
    },
    model::{Role, Run, RunId, Set, Sym, Tag, key, privacy},
};

impl Document {
    pub(super) fn carry_out(&mut self, edit: Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Title(title) => self.title = title,
            Edit::Note(note) => self.note = note,
            Edit::RenameRun { run, name } => self.rename_run(run, name),
            Edit::Remove(scope) => self.remove(&scope),
            Edit::SetDimension { runs, key, value } => self.set_dimension(&runs, key, value)?,
            Edit::ForgetAssignment(at) if at < self.assignments.len() => _ = self.assignments.remove(at),
            Edit::ForgetAssignment(_) => {}
            Edit::RenameDimension { old, new } => self.rename_dimension(old, new)?,
            Edit::SetRole { key, role } => {
                self.rules.roles.insert(key, role);
                self.refresh();
            }
            Edit::DropDimension(key) => self.drop_dimension(key),
            Edit::RestoreDimension(key) => {
                self.rules.dropped.shift_remove(&key);
                self.reconsider(Reach::Names);
            }
            Edit::UseColumn { key, chosen } => {
                self.rules.columns.insert(key, chosen);
                self.reconsider(Reach::Everything);
            }
            Edit::AddPattern(pattern) => self.add_pattern(pattern)?,
            Edit::RemovePattern(pattern) => {
                self.rules.patterns.retain(|other| *other != pattern);
                self.reconsider(Reach::Names);
            }
            Edit::SetDirection { metric, direction } => _ = self.directions.insert(metric, direction),
            Edit::Goodput(limits) => {
                self.goodput = limits;
                self.refresh();
            }
        }
        Ok(())
    }

    pub fn is_matched_by(&self, pattern: &Pattern) -> bool {
        self.runs.iter().any(|run| is_matched_by(run, pattern))
    }

    fn ids(&self, scope: &Scope) -> Set<RunId> {
        match scope {
            Scope::All => self.runs.iter().map(|run| run.id).collect(),
            Scope::Shown => Selection::of(self).runs.iter().map(|run| run.id).collect(),
            Scope::Only(ids) => ids.iter().copied().collect(),
        }
    }

    fn rename_run(&mut self, id: RunId, name: Sym) {
        self.edit(|runs| {
            if let Some(run) = runs.iter_mut().find(|run| run.id == id) {
                run.name = name;
                run.named = !name.is_empty();
            }
        });
    }

    /// It is no rule: a file that is dropped again is wanted again.
    fn remove(&mut self, scope: &Scope) {
        let ids = self.ids(scope);
        self.view.forget(&ids);
        self.edit(|runs| runs.retain(|run| !ids.contains(&run.id)));
    }

    fn set_dimension(&mut self, scope: &Scope, key: Sym, value: Sym) -> Result<(), Refusal> {
        if key.is_empty() {
            return Err(Refusal::NoWord);
        }
        if privacy::is_secret(&key, &value) {
            return Err(Refusal::Secret(key));
        }
        let ids = self.ids(scope);
        let mut assignment = Assignment {
            kind: None,
            conditions: Vec::new(),
            key,
            value,
        };
        if *scope == Scope::Shown {
            let selection = Selection::of(self);
            assignment.kind = Some(selection.kind);
            assignment.conditions = selection.conditions().cloned().collect();
        }
        self.edit(|runs| {
            for run in runs.iter_mut().filter(|run| ids.contains(&run.id)) {
                assignment.carry_out(run);
            }
        });
        if !matches!(scope, Scope::Only(_)) {
            self.assignments.retain(|earlier| !earlier.is_rival_of(&assignment));
            self.assignments.push(assignment);
        }
        Ok(())
    }

    fn rename_dimension(&mut self, old: Sym, new: Sym) -> Result<(), Refusal> {
        if new == old {
            return Ok(());
        }
        if new.is_empty() || !new.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
            return Err(Refusal::NoWord);
        }
        let is_in_the_way =
            |run: &Run| run.get(old).is_some() && (run.get(new).is_some() || run.record(Tag::parse(&new)).is_some());
        if new == key::STATUS || self.rules.dropped.contains(&new) || self.runs.iter().any(is_in_the_way) {
            return Err(Refusal::Taken(new));
        }
        self.carry_role(old, new);
        self.rules.note_rename(old, new);
        self.rename_in_find(old, new);
        self.view.rename(old, new);
        for assignment in &mut self.assignments {
            if assignment.key == old {
                assignment.key = new;
            }
            assignment
                .conditions
                .iter_mut()
                .for_each(|condition| condition.rename(old, new));
        }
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

    fn rename_in_find(&mut self, old: Sym, new: Sym) {
        let terms = Selection::terms(self);
        for term in terms.into_iter().rev() {
            if term
                .condition
                .is_ok_and(|condition: Condition| condition.key() == Some(old))
            {
                self.view.find.replace_range(term.name, &new);
            }
        }
    }

    fn drop_dimension(&mut self, key: Sym) {
        self.rules.dropped.insert(key);
        self.view.layout.dimension = None;
        for run in Arc::make_mut(&mut self.runs) {
            self.rules.drop_from(run);
        }
        self.refresh();
    }

    /// Before there are any files, a pattern waits for them.
    fn add_pattern(&mut self, pattern: Pattern) -> Result<(), Refusal> {
        if !self.runs.is_empty() && !self.is_matched_by(&pattern) {
            return Err(Refusal::NoMatch);
        }
        self.rules.patterns.retain(|other| *other != pattern);
        // The newest word is the first to be heard.
        self.rules.patterns.insert(0, pattern);
        self.reconsider(Reach::Names);
        Ok(())
    }
}
