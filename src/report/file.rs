//! The report as JSON text. `docs/sharing.md` describes it.

use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Document, Error, View,
    stored::{self, v2},
};

pub const VERSION: u64 = v2::VERSION;

impl From<stored::Fault> for Error {
    fn from(fault: stored::Fault) -> Self {
        Self::Invalid(fault.to_string())
    }
}

pub fn encode(document: &Document) -> Vec<u8> {
    // Every map has text keys, so nothing can fail.
    serde_json::to_vec(&stored::write_report(document)).unwrap_or_default()
}

pub fn decode(json: &[u8]) -> Result<Document, Error> {
    let newest = match version(json)? {
        Some(1) => v2::upgrade(parse(json)?),
        Some(VERSION) => parse(json)?,
        _ => return Err(Error::Invalid("it has no version".into())),
    };
    Ok(stored::read_report(newest)?)
}

/// A view by itself, as a report with no runs. The browser saves it apart, so that a click need not save every run.
pub fn encode_view(view: &View) -> String {
    let v2::View { base, more } = stored::write_view(view);
    let stored = v2::Report {
        perfdrop: VERSION,
        view: base,
        more_view: more,
        ..v2::Report::default()
    };
    serde_json::to_string(&stored).unwrap_or_default()
}

/// A document that the browser saved, with the view that it saved since.
pub fn decode_saved(json: &[u8], view: &str) -> Result<Document, Error> {
    let mut document = decode(json)?;
    if let Ok(view) = decode_view(view.as_bytes()) {
        document.view = view;
    }
    Ok(document)
}

pub fn decode_view(json: &[u8]) -> Result<View, Error> {
    let newest = match version(json)? {
        // Format 1 saved the bare view.
        None => v2::Report {
            view: v2::upgrade_view(parse(json)?),
            ..v2::Report::default()
        },
        Some(_) => parse(json)?,
    };
    Ok(stored::read_view(v2::View {
        base: newest.view,
        more: newest.more_view,
    })?)
}

fn version(json: &[u8]) -> Result<Option<u64>, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        perfdrop: Option<u64>,
    }

    match parse::<Versioned>(json)?.perfdrop {
        Some(newer) if newer > VERSION => Err(Error::Newer(newer)),
        version => Ok(version),
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|error| Error::Invalid(error.to_string()))
}
