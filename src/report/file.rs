//! The report as JSON text. `docs/report-format.md` describes it.

use serde::Deserialize;

use super::{Error, Report, stored::Stored};

pub const VERSION: u64 = 1;

pub fn encode(report: &Report) -> Vec<u8> {
    // Every map has text keys, so nothing can fail.
    serde_json::to_vec(&Stored::from(report)).unwrap_or_default()
}

pub fn decode(json: &[u8]) -> Result<Report, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        perfdrop: u64,
    }

    let stored = serde_json::from_slice::<Stored>(json);
    let version = stored
        .as_ref()
        .map(|stored| stored.perfdrop)
        .or_else(|_| serde_json::from_slice::<Versioned>(json).map(|head| head.perfdrop));
    match (version, stored) {
        (Ok(version), _) if version > VERSION => Err(Error::Newer(version)),
        (_, Ok(stored)) => stored.into_report().map_err(|why| Error::Invalid(why.into())),
        (_, Err(error)) => Err(Error::Invalid(error.to_string())),
    }
}
