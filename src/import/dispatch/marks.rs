//! One search for the marks of all printed forms, so that a log costs the same however many formats there are.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{Input, automaton::Automaton, dfa::DFA};

use crate::import::{
    format::{Form, Printed},
    parts::invocation::NAMESPACE,
    registry,
};

/// How profilers say that the program did not end well.
const CRASHES: &[&str] = &[
    "Application received signal",
    "Application returned non-zero code",
    "The application returned an error code",
    "The target application returned non-zero",
    "The target application terminated with signal",
];
/// A colour code, a no-break space or a full-width sign may hide a mark until its line is cleaned.
const DISGUISES: &[&str] = &["\x1b", "\u{a0}", "：", "（"];

pub static MARKS: LazyLock<Marks> = LazyLock::new(Marks::new);

/// What a mark says of its line.
#[derive(Clone, Copy)]
pub enum Sign {
    /// With the form's place among all forms.
    Output(usize, &'static Printed),
    Command,
    /// With the advice to give.
    Unread(&'static str),
    Crash,
    Disguise,
}

pub struct Marks {
    search: DFA,
    signs: Vec<Sign>,
}

impl Marks {
    fn new() -> Self {
        let mut texts: Vec<&str> = Vec::new();
        let mut signs = Vec::new();
        let mut add = |marks: &[&'static str], sign: Sign| {
            texts.extend(marks);
            signs.resize(texts.len(), sign);
        };
        for (place, form) in registry::forms().enumerate() {
            match form {
                Form::Printed(printed) => {
                    add(printed.marks, Sign::Output(place, printed));
                    add(printed.programs, Sign::Command);
                }
                Form::Unread { marks, advice } => add(marks, Sign::Unread(advice)),
                _ => {}
            }
        }
        add(&[NAMESPACE], Sign::Command);
        add(CRASHES, Sign::Crash);
        add(DISGUISES, Sign::Disguise);
        let search = DFA::builder()
            .ascii_case_insensitive(true)
            .build(texts)
            .expect("a few hundred short marks are within the library's limits");
        Self { search, signs }
    }

    /// Where the first mark starts.
    pub fn first_in(&self, text: &str) -> Option<usize> {
        Some(self.search.try_find(&Input::new(text)).ok()??.start())
    }

    pub fn signs_in(&self, line: &str) -> impl Iterator<Item = Sign> {
        let all = self.search.try_find_overlapping_iter(Input::new(line));
        all.into_iter().flatten().map(|found| self.signs[found.pattern()])
    }
}

/// Goes through a text once, and only as far as it is asked about.
pub struct MarkSearch<'a> {
    text: &'a str,
    /// Where the last search found a mark, or else the text's end.
    found: Option<usize>,
}

impl<'a> MarkSearch<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, found: None }
    }

    /// For lines that are asked about in order.
    pub fn has_one_in(&mut self, line: Range<usize>) -> bool {
        let next = match self.found {
            Some(found) if found >= line.start => found,
            _ => MARKS
                .first_in(&self.text[line.start..])
                .map_or(self.text.len(), |at| line.start + at),
        };
        self.found = Some(next);
        next < line.end
    }
}
