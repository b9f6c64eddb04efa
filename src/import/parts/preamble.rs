//! What stands above a printed result: the command that produced it, and a heading.
//!
//! A scanner takes the [`Preamble`] where its result starts, and gets a [`Block`]. So nothing from above one result
//! reaches the next. Results of equal commands are repeats. Those with no command may be anything, and
//! [`tell_blocks_apart`] keeps them apart by their headings, or else by their numbers.

use std::collections::VecDeque;

use super::{
    invocation::{Invocation, NAMESPACE},
    settings::Setting,
};
use crate::model::{Key, Map, Run, Sym, key};

const MOST_COMMANDS: usize = 8;
const LONGEST_COMMAND: usize = 16 << 10;
const LONGEST_HEADING: usize = 80;
/// What headings and banners are set between.
const ORNAMENTS: [char; 4] = ['#', '*', '=', '-'];

#[derive(Default)]
pub struct Preamble {
    /// The latest lines that name a program, each with the lines that continue it.
    commands: VecDeque<String>,
    is_continued: bool,
    /// It stands over every result until the next one.
    heading: String,
    blocks: u32,
}

/// The preamble of one result.
#[derive(Clone, Default)]
pub struct Block {
    pub invocation: Option<Invocation>,
    heading: String,
    number: u32,
}

/// A quick look at a line that has no mark: it may be a heading, or introduce a table.
pub fn may_be_title(line: &str) -> bool {
    line.starts_with(ORNAMENTS) || line.trim_ascii_end().ends_with(':')
}

impl Preamble {
    /// Whether the next line continues a command.
    pub fn is_listening(&self) -> bool {
        self.is_continued
    }

    pub fn note_command(&mut self, line: &str) {
        let line = line[..line.floor_char_boundary(LONGEST_COMMAND)].trim_end();
        let text = line.trim_end_matches('\\');
        match self.commands.back_mut().filter(|_| self.is_continued) {
            Some(command) if command.len() < LONGEST_COMMAND => command.extend([" ", text]),
            Some(_) => {}
            None => self.commands.push_back(text.into()),
        }
        if self.commands.len() > MOST_COMMANDS {
            self.commands.pop_front();
        }
        self.is_continued = text.len() < line.len();
    }

    /// Keeps `## Batch 8`, `**fp8**` or `=== tp 2 ===`.
    pub fn note_heading(&mut self, line: &str) {
        let line = line.trim();
        let is_heading = line.starts_with('#') || line.starts_with(ORNAMENTS) && line.ends_with(ORNAMENTS);
        let text = line.trim_matches(ORNAMENTS).trim();
        if is_heading && text.len() <= LONGEST_HEADING && text.contains(char::is_alphanumeric) {
            text.clone_into(&mut self.heading);
        }
    }

    pub fn last_command_holds(&self, text: &str) -> bool {
        self.commands.back().is_some_and(|command| command.contains(text))
    }

    pub fn has_command(&self, programs: &[&str]) -> bool {
        self.invocation(programs).is_some()
    }

    /// Starts a result, which one of these programs printed.
    pub fn take(&mut self, programs: &[&str]) -> Block {
        let invocation = self.invocation(programs);
        self.commands.clear();
        self.is_continued = false;
        self.blocks = self.blocks.saturating_add(1);
        Block {
            invocation,
            heading: self.heading.clone(),
            number: self.blocks,
        }
    }

    /// The nearest command, with the nearest `Namespace(…)` under it, which has the defaults too.
    fn invocation(&self, programs: &[&str]) -> Option<Invocation> {
        let mut namespace: Option<Invocation> = None;
        for text in self.commands.iter().rev() {
            if let Some(found) = Invocation::of_namespace(text) {
                namespace = namespace.or(programs.contains(&NAMESPACE).then_some(found));
            } else if let Some(command) = Invocation::of_command(text, programs) {
                return Some(command.followed_by(namespace.unwrap_or_default()));
            }
        }
        namespace
    }
}

impl Block {
    /// Gives a run the settings of its command, and what may tell it from the runs of other blocks.
    pub fn describe(&self, run: &mut Run, usual: &[Setting], except: &[&str]) {
        run.set(key::SECTION, &self.heading);
        match &self.invocation {
            Some(invocation) => invocation.describe(run, usual, except),
            None => run.set(key::BLOCK, self.number.to_string()),
        }
    }
}

/// Leaves headings and numbers only where runs would else pass for repeats.
pub fn tell_blocks_apart(runs: &mut [Run]) {
    drop_unless_telling(runs, key::BLOCK);
    drop_unless_telling(runs, key::SECTION);
}

fn drop_unless_telling(runs: &mut [Run], key: Key) {
    if runs.iter().all(|run| run.dimension(key).is_none()) {
        return;
    }
    let mut first_values: Map<Vec<Level>, Option<Sym>> = Map::default();
    let mut is_telling = false;
    for run in runs.iter() {
        let first = first_values.entry(levels_but(run, key)).or_insert(run.dimension(key));
        is_telling |= *first != run.dimension(key);
    }
    if !is_telling {
        runs.iter_mut().for_each(|run| run.unset(key));
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Level {
    key: Sym,
    value: Sym,
}

fn levels_but(run: &Run, key: Key) -> Vec<Level> {
    let others = run.dimensions.iter().chain(&run.spare).filter(|own| own.key != key);
    others
        .map(|own| Level {
            key: own.key,
            value: own.value,
        })
        .collect()
}
