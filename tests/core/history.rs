//! What must hold after any commands. A walk uses whichever controls the page offers, at random.

use itertools::{Itertools, iproduct};
use perfdrop::{
    draw::{html, markdown},
    engine::{Output, Reply, Request, Sharing},
    present::{self, Block, Screen, Table, Widget},
    report::{Document, Page, file, share::Privacy},
};
use serde_json::json;

use crate::{
    support::*,
    tab::{Tab, lines},
};

/// What a user might type into any field. Most are refused by most.
const TYPED: &[&str] = &[
    "",
    "8",
    "500",
    ">= 20",
    "0.5 s",
    "3%",
    "fp8",
    "gemm",
    "rack",
    "gpus=2",
    "status=invalid",
    "tp=",
    "concurrency > 4",
    "host != hera",
    "{engine}_*",
];

fn drops() -> Vec<Vec<File>> {
    let result = |(host, load, repeat): (&str, u32, u32)| {
        let speed = f64::from(load) + f64::from(repeat) / 7.0 + host.len() as f64 / 3.0;
        file(
            &format!("hosts/{host}_c{load}_run{repeat}.json"),
            vllm(speed, json!({ "hostname": host, "max_concurrency": load })),
        )
    };
    vec![
        files("samples/sweep"),
        files("samples/two-profiles"),
        files("samples/pytorch"),
        files("samples/requests"),
        fixtures("mlperf"),
        iproduct!(["hera", "poseidon"], [4, 16], [1, 2]).map(result).collect(),
        vec![file(
            "own.csv",
            "engine,size (MB),threads,score,time (ms)\na,1,2,1.5,9.25\na,2,4,2.5,7.5\nb,1,2,3.5,6.75\nb,2,4,4.25,5.5\n",
        )],
    ]
}

struct Walk {
    tab: Tab,
    random: fastrand::Rng,
    drops: Vec<Vec<File>>,
}

impl Walk {
    fn new(seed: u64) -> Self {
        let mut walk = Self {
            tab: Tab::empty(),
            random: fastrand::Rng::with_seed(seed),
            drops: drops(),
        };
        walk.drop_files();
        walk
    }

    fn drop_files(&mut self) {
        self.tab.drop_files(self.random.choice(&self.drops).unwrap());
    }

    /// Returns whether it was a step that Undo takes back.
    fn step(&mut self) -> bool {
        let blocks = self.tab.blocks();
        let offering = blocks
            .iter()
            .map(Block::controls)
            .filter(|controls| !controls.is_empty())
            .collect_vec();
        match self.random.choice(offering).filter(|_| self.random.u32(..30) > 0) {
            None => self.drop_files(),
            Some(_) if self.random.u32(..6) == 0 => self.tab.go(*self.random.choice(Page::ALL).unwrap()),
            Some(controls) => {
                let face = &self.random.choice(controls).unwrap().face;
                let value = match &face.widget {
                    Widget::Select { options, .. } => self.random.usize(..options.len().max(1)).to_string(),
                    _ => self.random.choice(TYPED).unwrap().to_string(),
                };
                let before = self.tab.document().clone();
                if let Reply::Refused(_) = self.tab.try_asking(Request::Use {
                    control: face.id.clone(),
                    value,
                }) {
                    assert_eq!(self.tab.document(), &before);
                    return false;
                }
            }
        }
        self.tab.frame.was_a_step
    }
}

fn walks() -> u64 {
    std::env::var("PERFDROP_WALKS").map_or(24, |walks| walks.parse().unwrap())
}

#[test]
fn undo_restores_the_document_exactly_to_any_depth_and_redo_does_too() {
    let mut deepest = 0;
    for seed in 0..walks() {
        let mut walk = Walk::new(seed);
        let mut steps = Vec::new();
        for _ in 0..50 {
            let before = walk.tab.document().clone();
            if walk.step() {
                steps.push((before, walk.tab.document().clone()));
            }
        }
        deepest = deepest.max(steps.len());
        for (before, _) in steps.iter().rev() {
            walk.tab.ask(Request::Undo);
            assert!(walk.tab.document() == before, "seed {seed}");
        }
        for (_, after) in &steps {
            walk.tab.go(Page::Run);
            walk.tab.ask(Request::Redo);
            assert!(walk.tab.document() == after, "seed {seed}");
        }
    }
    assert!(deepest > 20);
}

#[test]
fn saving_and_opening_changes_nothing() {
    for seed in 0..walks() {
        let mut walk = Walk::new(seed);
        for step in 0..40 {
            walk.step();
            assert_same(
                walk.tab.reloaded().document(),
                walk.tab.document(),
                &format!("seed {seed}, step {step}"),
            );
        }
    }
}

/// A failure shows the first line that differs, and not both documents.
fn assert_same(got: &Document, expected: &Document, place: &str) {
    if got != expected {
        let [got, expected] = [got, expected].map(|document| format!("{document:#?}"));
        let at = got.lines().zip(expected.lines()).position(|(a, b)| a != b).unwrap_or(0);
        let [got, expected] = [got, expected].map(|text| {
            text.lines()
                .skip(at.saturating_sub(8))
                .take(14)
                .map(str::trim)
                .join(" ")
        });
        panic!("{place}:\n{got}\n{expected}");
    }
}

/// A link leaves out which file and key each value came from.
fn tables(document: &Document) -> Vec<Table> {
    let blocks = present::render(document, Screen::DOCUMENT);
    blocks
        .iter()
        .filter_map(Block::table)
        .filter(|table| table.id != "origins")
        .cloned()
        .collect()
}

fn figures(table: &Table) -> Vec<String> {
    let is_a_figure = |cell: &&present::Shown| cell.exact.is_some() || cell.is_a_figure;
    table
        .rows
        .iter()
        .chain(&table.totals)
        .map(|row| row.cells.iter().filter(is_a_figure).map(|cell| &cell.text).join(" "))
        .collect()
}

/// A link keeps six digits. So a figure on the edge between two roundings may fall to the other, and rows that were
/// sorted by equal figures may change places.
fn assert_same_but_for_rounding(got: &str, expected: &str, place: &str) {
    let [got, expected] = [got, expected].map(|text| text.lines().sorted().join("\n"));
    let parts = |word: &str| -> (String, String) { word.chars().partition(char::is_ascii_digit) };
    let is_next_to = |a: &str, b: &str| {
        let ((a_digits, a_rest), (b_digits, b_rest)) = (parts(a), parts(b));
        let distance = a_digits
            .parse::<u64>()
            .ok()
            .zip(b_digits.parse().ok())
            .map(|(a, b)| a.abs_diff(b));
        a_rest == b_rest && distance == Some(1)
    };
    let words = || got.split_whitespace().zip_longest(expected.split_whitespace());
    let differing = words()
        .map(|pair| pair.or("", ""))
        .filter(|(a, b)| a != b)
        .collect_vec();
    assert!(
        differing.len() <= 1 + words().count() / 100 && differing.iter().all(|(a, b)| is_next_to(a, b)),
        "{place}\n{got}\n\n{expected}"
    );
}

#[test]
fn every_shared_form_has_the_senders_numbers() {
    for seed in 0..walks() {
        let mut walk = Walk::new(seed);
        for round in 0..6 {
            (0..6).for_each(|_| _ = walk.step());
            let tab = &mut walk.tab;
            let seen = tables(tab.document());
            for (privacy, view_only) in iproduct!([Privacy::Kept, Privacy::Waived], [false, true]) {
                let sharing = Sharing {
                    privacy,
                    view_only,
                    detail: true,
                };
                let Some(fragment) = tab.preview(sharing).fragment else {
                    continue;
                };
                let place = format!("seed {seed}, round {round}, {sharing:?}, {:?}", tab.document().view());
                let from_file = file::decode(tab.export_with(Output::ReportFile, sharing).as_bytes()).unwrap();
                // Names may be aliases, unless what is private leaves too.
                let compared = if privacy == Privacy::Kept { figures } else { lines };
                let text = |tables: &[Table]| tables.iter().flat_map(compared).join("\n");
                assert_eq!(text(&tables(&from_file)), text(&seen), "{place}");
                let from_link = tables(Tab::with_link(&fragment).document());
                assert_same_but_for_rounding(&text(&from_link), &text(&seen), &place);
            }
            assert_files_hold(tab, &seen);
        }
    }
}

/// Each table on the screen, with every row of every page.
fn assert_files_hold(tab: &mut Tab, seen: &[Table]) {
    let all = Sharing {
        privacy: Privacy::Waived,
        ..Sharing::default()
    };
    let (as_markdown, as_html) = (
        tab.export_with(Output::Markdown, all),
        tab.export_with(Output::Html(String::new()), all),
    );
    for on_screen in tab
        .blocks()
        .iter()
        .filter_map(Block::table)
        .filter(|table| table.id != "origins")
    {
        let whole = seen.iter().find(|table| table.id == on_screen.id).unwrap();
        assert!(lines(on_screen).iter().all(|line| lines(whole).contains(line)));
        assert!(
            as_markdown.contains(&markdown::table(whole)) && as_html.contains(&html::table(whole)),
            "{}",
            whole.id
        );
        let csv = tab.export(Output::TableAsCsv(whole.id.to_string()));
        let records = csv::Reader::from_reader(csv.as_bytes())
            .into_records()
            .map(Result::unwrap);
        for (record, row) in records.zip_eq(whole.rows.iter().chain(&whole.totals)) {
            assert!(
                record
                    .iter()
                    .zip_eq(&row.cells)
                    .all(|(text, cell)| cell.exact.is_none_or(|exact| text.parse() == Ok(exact)))
            );
        }
    }
}

#[test]
fn only_the_parts_that_changed_are_drawn_again() {
    let mut tab = Tab::with_sample("sweep");
    tab.press("Output throughput (tokens/s)");
    let changed = tab
        .frame
        .parts
        .iter()
        .filter(|placed| placed.part.is_some())
        .map(|placed| &placed.key);
    assert_eq!(changed.collect_vec(), ["table ranking 0"]);
}

#[test]
fn a_remembered_answer_is_the_one_that_would_be_worked_out() {
    for seed in 0..walks() {
        let mut walk = Walk::new(seed);
        for _ in 0..25 {
            walk.step();
            walk.tab.ask(Request::LookAhead);
            walk.tab.go(walk.tab.frame.place.page);
            let afresh = walk.tab.reloaded();
            assert_eq!(walk.tab.parts, afresh.parts, "seed {seed}");
        }
    }
}
