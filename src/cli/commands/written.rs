//! A document's views as text, for a terminal or a pull request.

use itertools::Itertools;
use serde::Serialize;

use crate::{
    cli::{arguments::Style, outcome::Error, terminal::print},
    draw::{markdown, terminal},
    model::{Kind, Run},
    present::{self, Block, Screen},
    query::Memory,
    report::{
        Document, Look, Page, Place, Setting,
        share::{self, Privacy},
    },
};

const MOST_PROFILES_IN_FULL: usize = 8;

/// Markdown is for other people, so it holds only what may leave.
pub fn text(
    document: &Document,
    style: Style,
    privacy: Privacy,
    mut write: impl FnMut(&Document, Screen) -> Vec<Block>,
) -> String {
    if style == Style::Markdown {
        markdown::document(&write(&share::for_file(document, privacy), Screen::COMMENT))
    } else {
        terminal::document(&write(document, Screen::TERMINAL))
    }
}

/// The current view. `memory` may have its answer already.
pub fn view(document: &Document, style: Style, privacy: Privacy, memory: &mut Memory) -> String {
    text(document, style, privacy, |document, screen| {
        present::write(document, memory.answer(document), screen)
    })
}

pub fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print(&(serde_json::to_string_pretty(value).map_err(Error::said)? + "\n"))
}

pub fn go(page: Page) -> Look {
    Look::Go(Place { page, run: None })
}

/// Which runs an overview shows in full.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// One run by itself, or a few profiles.
    Few,
    Each,
}

/// The table of each kind of run, then single runs in full.
pub fn overview(document: &Document, depth: Depth) -> Result<Vec<Block>, Error> {
    let kinds = document.kinds();
    let is_one_run = document.runs().len() == 1;
    let mut blocks = Vec::new();
    for &kind in kinds.keys().filter(|_| !is_one_run) {
        let mut of_kind = document.clone();
        of_kind.apply(Setting::Kind(kind))?;
        of_kind.apply(go(Page::Runs))?;
        blocks.extend(present::render(&of_kind, Screen::TERMINAL));
    }
    let has_few_profiles = kinds
        .get(&Kind::Profile)
        .is_some_and(|count| *count <= MOST_PROFILES_IN_FULL);
    let is_in_full = |run: &&Run| depth == Depth::Each || is_one_run || has_few_profiles && run.kind == Kind::Profile;
    let mut single = document.clone();
    for run in document.runs().iter().filter(is_in_full).collect_vec() {
        single.apply(Look::Go(Place::of_run(run.id)))?;
        blocks.extend(present::render(&single, Screen::TERMINAL));
    }
    Ok(blocks)
}
