//! `export`.

use std::io::{self, Write};

use super::written::overview;
use crate::{
    cli::{
        arguments::{Export, Format},
        load::{Loaded, Loader},
        outcome::{Error, Exit, unless_closed},
        output,
        terminal::say,
    },
    export::{data, data::Rows, html, markdown},
    model::Kind,
    report::{
        Report, file,
        share::{self, Choices},
    },
};

pub fn run(options: &Export) -> Result<Exit, Error> {
    if options.source_keys && options.format != Format::Jsonl {
        return Err(Error::said("--source-keys needs --format jsonl."));
    }
    let output = options.output.as_ref().filter(|path| path.as_os_str() != "-");
    let mut loader = Loader::new(&options.inputs.settings);
    loader.own_keys = options.source_keys;
    loader.output = output.map(|path| path.as_path());
    let Loaded { report, exit } = loader.load(&options.inputs.paths)?;
    if report.runs().is_empty() {
        return Ok(exit);
    }
    if options.table == Rows::Activities && !report.kinds().contains_key(&Kind::Profile) {
        return Err(Error::said("These runs hold no profile, so there are no activities."));
    }
    let content = |out: &mut dyn Write| write(&report, options, out);
    unless_closed(match output {
        Some(path) => output::write(path, |out| {
            if options.format == Format::Markdown {
                out.write_all(output::MARKDOWN_START.as_bytes())?;
            }
            content(out)
        }),
        None => output::buffered(io::stdout().lock(), content),
    })?;
    // The process is about to end, which frees a hundred thousand runs sooner than dropping them would.
    std::mem::forget(report);
    Ok(exit)
}

fn write(report: &Report, options: &Export, mut out: impl Write) -> io::Result<()> {
    let shared = || {
        share::for_file(
            report,
            Choices {
                private: options.private,
                ..Choices::WHOLE
            },
        )
    };
    match options.format {
        Format::Jsonl if options.source_keys => {
            for notice in data::source_keys(report, &mut out)? {
                say("note", &notice);
            }
        }
        Format::Jsonl => data::jsonl(report, options.table, &mut out)?,
        Format::Csv => data::csv(report, options.table, &mut out)?,
        Format::Markdown => {
            let blocks = overview(shared(), options.table != Rows::Runs);
            out.write_all(markdown::document(&blocks).as_bytes())?;
        }
        Format::Html => out.write_all(html::page(&shared(), html::STYLE).as_bytes())?,
        Format::Report => out.write_all(&file::encode(&shared()))?,
    }
    out.flush()
}
