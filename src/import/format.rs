//! What a format is.
//!
//! A [`Format`] is all that one tool writes. Each of its [`Form`]s pairs the marks by which some output is known with
//! the reader of that output. The kind of form decides what the reader is given: lines, JSON objects, a table, a stream
//! of text or a database.

use super::{
    parts::preamble::Preamble,
    refusal::{Reading, Refusal},
};
use crate::{
    model::{Family, Grade, Input, Kind, Run, key},
    source::{json::Json, json_stream::Supply, sheet::Sheet},
};

pub struct Format {
    pub description: Description,
    pub tools: &'static [Tool],
    /// Where several fit, the first is taken.
    pub forms: &'static [Form],
}

/// What the empty page, `--help` and `docs/formats.md` say of a format.
#[derive(Clone, Copy)]
pub struct Description {
    pub name: &'static str,
    /// One that produces it.
    pub command: &'static str,
    /// What is read, in Markdown.
    pub reads: &'static str,
}

/// A value of the dimension `tool`, and the kind of run that it makes.
#[derive(Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    pub kind: Kind,
}

impl Tool {
    /// A fragment from a file that the import log calls `format`.
    pub fn fragment(self, format: &str, family: Family, grade: Grade) -> Run {
        let mut run = Run::fragment(self.kind, format, family, grade);
        run.set(key::TOOL, self.name);
        run
    }

    /// A run that one file holds whole.
    pub fn run(self) -> Run {
        self.fragment(self.name, Family::Alone, Grade::Summary)
    }

    /// A run from the tool's printed output, which joins the tool's file of the same run.
    pub fn printed(self) -> Run {
        self.fragment(&format!("{} output", self.name), Family::Alone, Grade::Printed)
    }
}

pub enum Form {
    Printed(Printed),
    Objects(Objects),
    /// JSON too large to hold, known by its start.
    Stream {
        recognises: fn(head: &str) -> bool,
        start: fn(&Input) -> Box<dyn Reader>,
    },
    /// A table whose rows are not runs.
    Sheet {
        recognises: fn(&Sheet) -> bool,
        read: fn(&Sheet, &Input) -> Reading,
    },
    /// A SQLite file, known by a table that it has.
    #[cfg(feature = "full")]
    Database {
        table: &'static str,
        read: fn(&rusqlite::Connection, &Input) -> rusqlite::Result<Run>,
    },
    /// A binary report that only its tool can read, known by its first bytes or else its name.
    Closed {
        start: &'static str,
        extensions: &'static [&'static str],
        /// The command that exports `FILE`.
        export: &'static str,
    },
    /// Printed output that we do not read, and that must not pass for the user's own table.
    Unread {
        marks: &'static [&'static str],
        advice: &'static str,
    },
    /// Keys that show JSON to be a result, even when it is too broken to parse.
    Telltales(&'static [&'static str]),
}

/// Output that may stand anywhere in a log or a page.
pub struct Printed {
    /// A line that holds one of these, in any letter case, goes to the scanner. A `\n` matches the end of a line.
    pub marks: &'static [&'static str],
    /// What the commands that produce it hold. The [`Preamble`] keeps such lines.
    pub programs: &'static [&'static str],
    pub start: fn(&Input) -> Box<dyn Scanner>,
}

/// JSON objects, or the rows of a table as objects of strings.
pub struct Objects {
    /// Paths that must all lead to a value.
    pub marks: &'static [&'static str],
    pub take: Take,
    /// The columns of a table whose cells must stay as they are typed, beyond the usual labels.
    pub is_label: fn(heading: &str) -> bool,
}

pub enum Take {
    /// An object holds whole runs.
    Each(fn(&Json<'_>, &Input) -> Reading),
    /// The objects of a file add up.
    Together(fn(&Input) -> Box<dyn Gatherer>),
}

impl Form {
    pub const fn object(marks: &'static [&'static str], read: fn(&Json<'_>, &Input) -> Reading) -> Self {
        Self::Objects(Objects {
            marks,
            take: Take::Each(read),
            is_label: |_| false,
        })
    }

    pub const fn gathered(marks: &'static [&'static str], start: fn(&Input) -> Box<dyn Gatherer>) -> Self {
        Self::Objects(Objects {
            marks,
            take: Take::Together(start),
            is_label: |_| false,
        })
    }
}

pub struct Line<'a> {
    /// Without colour codes, time stamps and prefixes.
    pub text: &'a str,
    /// With its time stamp and prefixes, for a table whose first column looks like one.
    pub whole: &'a str,
    pub number: u32,
    /// The file ends in it with no line break, so it may be cut off.
    pub is_unfinished: bool,
}

/// The reader of a [`Printed`] form. Each rank or container of a log has its own.
pub trait Scanner {
    /// Returns true for a line that is surely this format's, so that no other need see it.
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool;

    /// Whether it is inside a result, and needs every line and not only those with its marks.
    fn is_listening(&self) -> bool;

    /// A quick look at a line that still has its prefixes. It lets other output pass a table that never ends.
    fn may_be_row(&self, _raw: &str) -> bool {
        true
    }

    /// A refusal counts only if the file gives no run at all. After `Garbled`, the file may still be a plain table.
    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal>;
}

pub trait Gatherer {
    fn add(&mut self, object: &Json<'_>);

    fn finish(self: Box<Self>) -> Vec<Run>;
}

/// A reader that is pushed a file's text.
pub trait Reader {
    /// Reads what it can of `text`, and returns how much it is done with. The rest comes again, with more.
    fn read(&mut self, text: &str, supply: Supply) -> Result<usize, Refusal>;

    fn finish(self: Box<Self>) -> Reading;
}
