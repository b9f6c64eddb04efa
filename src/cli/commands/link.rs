//! `link`.

use crate::{
    cli::{
        arguments::{Link, Sharing},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal::{print, say},
    },
    report::{
        Report, link,
        share::{self, Choices},
    },
};

/// Where `./run` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

pub fn run(options: &Link) -> Result<Exit, Error> {
    let Loaded { mut report, exit } = Loader::new(&options.inputs.settings).load(&options.inputs.paths)?;
    if report.runs().is_empty() {
        return Ok(Exit::Trouble);
    }
    if !options.title.is_empty() {
        report.title.clone_from(&options.title);
    }
    let choices = Choices {
        detail: options.detail,
        ..Choices::default()
    };
    print(&(address(&report, &options.sharing, choices)? + "\n"))?;
    Ok(exit)
}

pub fn address(report: &Report, sharing: &Sharing, choices: Choices) -> Result<String, Error> {
    let shared = share::for_link(
        report,
        Choices {
            private: sharing.private,
            ..choices
        },
    );
    let too_large = "This report is too large for a link. Send a file: perfdrop export --format report -o report.json";
    let fragment = link::encode(&shared).ok_or_else(|| Error::said(too_large))?;
    if sharing.base.is_none() {
        say(
            "note",
            "The link leads to the page that ./run serves. For a hosted one, give --base or set PERFDROP_URL.",
        );
    }
    if fragment.len() > link::COMFORTABLE {
        let length = fragment.len();
        say(
            "note",
            &format!("The link has {length} characters, and chat programs cut long ones. A report file has no limit."),
        );
    }
    let base = sharing.base.as_deref().unwrap_or(LOCAL_PAGE);
    let page = base.split('#').next().unwrap_or_default();
    Ok(format!("{page}#{fragment}"))
}
