//! Every change that a document can undergo, as a plain value.

use super::{ChartChoice, Extent, Place, Side, Sort, Window};
use crate::{
    analysis::{Limit, compare::Thresholds, rank::Objective},
    experiment::{ColumnUse, Pattern},
    model::{Direction, Entry, Group, Kind, Role, RunId, Sym, Tag},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// What some files gave.
    Add(Vec<Entry>),
    /// Reads the plain data that a folder held beside known formats: one file's, or all.
    ReadAnyway(Option<Sym>),
    Edit(Edit),
    Set(Setting),
    Look(Look),
}

/// Changes the runs, or what is known about them.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Title(String),
    Note(String),
    /// An empty name gives the run its usual one again.
    RenameRun {
        run: RunId,
        name: Sym,
    },
    Remove(Scope),
    /// An empty value removes the dimension. Unless it is for single runs, it becomes an assignment.
    SetDimension {
        runs: Scope,
        key: Sym,
        value: Sym,
    },
    /// Later files no longer get the assignment at this position.
    ForgetAssignment(usize),
    RenameDimension {
        old: Sym,
        new: Sym,
    },
    SetRole {
        key: Sym,
        role: Role,
    },
    DropDimension(Sym),
    RestoreDimension(Sym),
    UseColumn {
        key: Sym,
        chosen: ColumnUse,
    },
    AddPattern(Pattern),
    RemovePattern(Pattern),
    SetDirection {
        metric: Sym,
        direction: Direction,
    },
    Goodput(Vec<Limit>),
}

/// The runs that an edit is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    All,
    /// Those of the kind in view that pass its filters.
    Shown,
    Only(Vec<RunId>),
}

/// Changes the question that the view asks.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// Another kind starts the view afresh, since kinds share few names.
    Kind(Kind),
    /// Each in the exact spelling of a condition.
    Filters(Vec<String>),
    /// Whether runs that are not valid count too.
    CountAll(bool),
    ShowColumn {
        key: Sym,
        is_shown: bool,
    },
    GroupBy(Vec<Sym>),
    Pivot(Option<Sym>),
    GroupMetric(Option<Tag>),
    Chart(ChartChoice),
    Limits(Vec<Limit>),
    /// Offers a field for a limit on this tag.
    Limiting(Tag),
    Objectives(Vec<Objective>),
    /// Turns to Compare, with the baseline and then the candidates.
    Sides(Vec<Side>),
    Judged(Vec<Tag>),
    Thresholds(Thresholds),
    MergeTemplates(bool),
    EachGpu(bool),
}

/// Moves about in a document. Undo passes over these.
#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    Go(Place),
    Find(String),
    /// Text to find in a profile's rows.
    Search(String),
    Group(Option<Group>),
    Pair(usize),
    Sort {
        table: Sym,
        sort: Sort,
    },
    Turn {
        table: Sym,
        page: usize,
    },
    /// Opens a fold, or closes it.
    Fold(Sym),
    Section(Sym),
    /// Ticks a run, or takes its tick away.
    Tick(RunId),
    UntickAll,
    /// Opens the editor of a dimension.
    Dimension(Option<Sym>),
    /// Hides these series of a chart, and shows all others.
    Hide {
        chart: Sym,
        series: Vec<u32>,
    },
    Zoom {
        chart: Sym,
        window: Option<Window>,
    },
    /// The part of a profile's timeline to show, as fractions of it.
    Timeline(Option<Extent>),
}

/// Why a command changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("A name is one word, such as gpus or draft_tokens.")]
    NoWord,
    #[error("These runs have {0} already. Choose another name.")]
    Taken(Sym),
    #[error("{0} looks like a secret, and secrets are never kept.")]
    Secret(Sym),
    #[error("No file or folder has a name of this form.")]
    NoMatch,
}

impl Command {
    /// Whether Undo takes it back.
    pub fn is_a_step(&self) -> bool {
        !matches!(self, Self::Look(_))
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl From<Setting> for Command {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}

impl From<Look> for Command {
    fn from(look: Look) -> Self {
        Self::Look(look)
    }
}
