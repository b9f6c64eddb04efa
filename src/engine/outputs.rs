//! Files and links. What is for sending comes from the document as it may leave; data for the user's own tools does not.

use super::protocol::{Encoding, Output, Reply, Response, ShareSheet};
use crate::{
    draw::{csv, html, markdown, svg},
    export::{self, data},
    model::{Kind, words::snake_case},
    present::{self, Block, Screen, Table, sharing},
    report::{
        Document, file, link,
        share::{self, Form, Wishes},
    },
};

const MOST_NOTICES: usize = 5;

struct File {
    name: String,
    content: Vec<u8>,
}

impl File {
    fn new(stem: &str, extension: &str, content: impl Into<Vec<u8>>) -> Self {
        Self {
            name: format!("{}.{extension}", snake_case(stem)),
            content: content.into(),
        }
    }
}

pub fn preview(document: &Document, wishes: &Wishes, form: Form, wanted: &str, most_lines: usize) -> ShareSheet {
    let shared = share::prepare(document, wishes, form);
    let has_runs = !shared.document.runs().is_empty();
    ShareSheet {
        pieces: sharing::pieces(&shared.fates, wanted, most_lines),
        fragment: (has_runs && form == Form::Link)
            .then(|| link::encode(&shared.document))
            .flatten(),
        contents: sharing::contents(document, &shared.document),
        has_runs,
        has_detail: document.runs().iter().any(share::has_detail),
        has_profile: document.kinds().contains_key(&Kind::Profile),
        has_own_keys: document.runs().iter().any(|run| !run.own_keys.is_empty()),
    }
}

pub fn export(document: &Document, output: &Output, wishes: &Wishes) -> Response {
    let mut notices = Vec::new();
    match write(document, output, wishes, &mut notices) {
        Some(File { name, content }) => {
            notices.truncate(MOST_NOTICES);
            Response {
                reply: Reply::File { name, notices },
                attachment: content,
            }
        }
        None => Reply::Refused("That is no longer in this view.".into()).into(),
    }
}

/// Writing to memory cannot fail.
fn write(document: &Document, output: &Output, wishes: &Wishes, notices: &mut Vec<String>) -> Option<File> {
    let shared = || share::prepare(document, wishes, Form::File).document;
    let blocks = |document: &Document| present::render(document, Screen::DOCUMENT);
    let mut bytes = Vec::new();
    Some(match output {
        Output::Data(rows, Encoding::Jsonl) => {
            data::jsonl(document, *rows, &mut bytes).ok()?;
            File::new(rows.key(), "jsonl", bytes)
        }
        Output::Data(rows, Encoding::Csv) => {
            data::csv(document, *rows, &mut bytes).ok()?;
            File::new(rows.key(), "csv", bytes)
        }
        Output::SourceKeys => {
            *notices = export::source_keys(document, &mut bytes).ok()?;
            File::new("metadata", "jsonl", bytes)
        }
        Output::TableAsCsv(id) => File::new(id, "csv", csv::table(find_table(&blocks(document), id)?)),
        Output::ReportFile => File::new("report", "perfdrop.json", file::encode(&shared())),
        Output::LinkAsFile => {
            let shared = share::prepare(document, wishes, Form::Link).document;
            File::new("report", "perfdrop.json", file::encode(&shared))
        }
        Output::Html(style) => {
            let shared = shared();
            File::new("report", "html", html::file(&shared, &blocks(&shared), style))
        }
        Output::Markdown => File::new("report", "md", markdown::document(&blocks(&shared()))),
        Output::TableAsMarkdown(id) => File::new(id, "md", markdown::table(find_table(&blocks(&shared()), id)?)),
        Output::Chart(id) => {
            let blocks = blocks(&shared());
            let chart = blocks
                .iter()
                .flat_map(Block::charts)
                .find(|chart| chart.id == id.as_str())?;
            File::new(&chart.title, "svg", svg::slide(chart))
        }
    })
}

fn find_table<'b>(blocks: &'b [Block], id: &str) -> Option<&'b Table> {
    blocks.iter().filter_map(Block::table).find(|table| table.id == id)
}
