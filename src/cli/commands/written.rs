//! A report's views as text, for a terminal or a pull request.

use itertools::Itertools;
use serde::Serialize;

use crate::{
    cli::{arguments::Style, outcome::Error, terminal},
    export::markdown,
    model::{Kind, Run},
    present::{self, Block, Screen},
    report::{
        Page, Report,
        share::{self, Choices},
    },
};

const MOST_PROFILES_IN_FULL: usize = 8;
/// GitHub cuts a comment at 65,536 characters.
const COMMENT: Screen = Screen {
    rows: 60,
    ..Screen::TEXT
};

/// Markdown is for other people, so it leaves out what is private unless asked.
pub fn text(report: &Report, style: Style, private: bool, render: fn(&Report, Screen) -> Vec<Block>) -> String {
    if style == Style::Markdown {
        let shared = share::for_file(
            report,
            Choices {
                private,
                ..Choices::WHOLE
            },
        );
        markdown::document(&render(&shared, COMMENT))
    } else {
        terminal::document(&render(report, Screen::TEXT))
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Error> {
    terminal::print(&(serde_json::to_string_pretty(value).map_err(Error::said)? + "\n"))
}

/// The table of each kind of run, then single runs in full where they are few, or `each` is asked for.
pub fn overview(mut report: Report, each: bool) -> Vec<Block> {
    let kinds = report.kinds();
    let is_one_run = report.runs().len() == 1;
    let mut blocks = Vec::new();
    for kind in kinds.keys().filter(|_| !is_one_run) {
        report.view.page = Page::Runs;
        report.view.kind = Some(*kind);
        blocks.extend(present::render(&report, Screen::TEXT));
    }
    let has_few_profiles = kinds
        .get(&Kind::Profile)
        .is_some_and(|count| *count <= MOST_PROFILES_IN_FULL);
    let is_in_full = |run: &&Run| each || is_one_run || has_few_profiles && run.kind == Kind::Profile;
    for id in report.runs().iter().filter(is_in_full).map(|run| run.id).collect_vec() {
        report.view.page = Page::Run;
        report.view.run = Some(id);
        blocks.extend(present::render(&report, Screen::TEXT));
    }
    blocks
}
