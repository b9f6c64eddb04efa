//! `export`.

use std::io::{self, Write};

use super::written::{Depth, overview};
use crate::{
    cli::{
        arguments::{Export, Format, privacy},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        output,
        terminal::say,
    },
    draw::{html, markdown},
    export::{
        self,
        data::{self, Rows},
    },
    model::Kind,
    present::{self, Screen},
    report::{Document, file, share},
};

pub fn run(options: &Export) -> Result<Exit, Error> {
    if options.source_keys && options.format != Format::Jsonl {
        return Err(Error::said("--source-keys needs --format jsonl."));
    }
    let mut loader = Loader::new(&options.inputs.settings);
    loader.own_keys = options.source_keys;
    loader.output = output::file(options.output.as_deref());
    let Loaded { document, exit } = loader.load(&options.inputs.paths)?;
    if document.runs().is_empty() {
        return Ok(exit);
    }
    if options.table == Rows::Activities && !document.kinds().contains_key(&Kind::Profile) {
        return Err(Error::said("These runs hold no profile, so there are no activities."));
    }
    output::send(loader.output, |out| {
        if options.format == Format::Markdown && loader.output.is_some() {
            out.write_all(output::MARKDOWN_START.as_bytes())?;
        }
        write(&document, options, out)
    })?;
    // The process is about to end, which frees a hundred thousand runs sooner than dropping them would.
    std::mem::forget(document);
    Ok(exit)
}

fn write(document: &Document, options: &Export, mut out: &mut dyn Write) -> io::Result<()> {
    let shared = || share::for_file(document, privacy(options.private));
    match options.format {
        Format::Jsonl if options.source_keys => {
            for notice in export::source_keys(document, out)? {
                say("note", &notice);
            }
            Ok(())
        }
        Format::Jsonl => data::jsonl(document, options.table, &mut out),
        Format::Csv => data::csv(document, options.table, &mut out),
        Format::Markdown => {
            let depth = if options.table == Rows::Runs {
                Depth::Few
            } else {
                Depth::Each
            };
            let blocks = overview(&shared(), depth).map_err(io::Error::other)?;
            out.write_all(markdown::document(&blocks).as_bytes())
        }
        Format::Html => {
            let shared = shared();
            out.write_all(html::file(&shared, &present::render(&shared, Screen::DOCUMENT), html::STYLE).as_bytes())
        }
        Format::Report => out.write_all(&file::encode(&shared())),
    }
}
