//! The address bar and the tab's history. Each entry remembers a piece of work, and a place in it.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use crate::{
    model::RunId,
    report::{Page, Place, link},
};

const MOST_SOURCES: usize = 100;

/// An entry of the history.
#[derive(Clone, PartialEq)]
pub struct Visit {
    pub slot: String,
    pub place: Place,
}

/// What the address asks to be opened.
pub enum Target {
    /// The fragment of a link that carries a report.
    Report(String),
    Sources(Vec<String>),
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    /// Back returns to the entry before.
    Push,
    Replace,
}

/// Without its fragment.
pub fn base() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().into()
}

pub fn target() -> Target {
    let hash = window().location().hash().unwrap_or_default();
    let fragment = hash.trim_start_matches('#');
    if link::is_report(fragment) {
        return Target::Report(fragment.into());
    }
    let query = UrlSearchParams::new_with_str(&fragment.replace('+', "%2B"));
    let sources = query.map(|query| query.get_all("src").to_vec()).unwrap_or_default();
    let urls: Vec<String> = sources
        .iter()
        .filter_map(JsValue::as_string)
        .take(MOST_SOURCES)
        .collect();
    if urls.is_empty() {
        Target::Nothing
    } else {
        Target::Sources(urls)
    }
}

/// `None` where the user has just navigated here.
pub fn visit() -> Option<Visit> {
    let state = window().history().ok()?.state().ok()?.as_string()?;
    let mut words = state.split(' ');
    let slot = words.next()?.into();
    let page = Page::from_key(words.next()?)?;
    let run = words.next().and_then(|id| id.parse().ok()).map(RunId);
    Some(Visit {
        slot,
        place: Place { page, run },
    })
}

/// With no `address`, it stays as it is.
pub fn write(Visit { slot, place }: &Visit, recording: Recording, address: Option<&str>) {
    let Ok(history) = window().history() else { return };
    let run = place.run.map(|id| id.0.to_string()).unwrap_or_default();
    let state = JsValue::from(format!("{slot} {} {run}", place.page.key()));
    // Safari refuses after a hundred in half a minute. Back then skips a place, and nothing else is lost.
    match recording {
        Recording::Push => history.push_state_with_url(&state, "", address).ok(),
        Recording::Replace => history.replace_state_with_url(&state, "", address).ok(),
    };
}
