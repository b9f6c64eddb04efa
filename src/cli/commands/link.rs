//! `link`.

use crate::{
    cli::{
        arguments::{Link, Sharing, privacy},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal::{print, say},
    },
    report::{
        Document, Edit, link,
        share::{self, Form, Wishes},
    },
};

/// Where `./run` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

pub fn run(options: &Link) -> Result<Exit, Error> {
    let Loaded { mut document, exit } = Loader::new(&options.inputs.settings).load(&options.inputs.paths)?;
    if document.runs().is_empty() {
        return Ok(Exit::Trouble);
    }
    if !options.title.is_empty() {
        document.apply(Edit::Title(options.title.clone()))?;
    }
    let wishes = Wishes {
        detail: options.detail,
        ..Wishes::default()
    };
    print(&(address(&document, &options.sharing, wishes)? + "\n"))?;
    Ok(exit)
}

pub fn address(document: &Document, sharing: &Sharing, wishes: Wishes) -> Result<String, Error> {
    let wishes = Wishes {
        privacy: privacy(sharing.private),
        ..wishes
    };
    let shared = share::prepare(document, &wishes, Form::Link).document;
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
