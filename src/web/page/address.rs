//! The address bar: links that carry a report or name files, and Back and Forward.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use super::{app::App, files, pool, store};
use crate::{
    model::RunId,
    report::{Page, View, link},
};

const MOST_SOURCES: usize = 100;

fn fragment() -> String {
    window()
        .location()
        .hash()
        .unwrap_or_default()
        .trim_start_matches('#')
        .into()
}

pub fn base() -> String {
    window()
        .location()
        .href()
        .unwrap_or_default()
        .split(['#', '?'])
        .next()
        .unwrap_or_default()
        .into()
}

pub fn has_link() -> bool {
    link::is_report(&fragment()) || fragment().starts_with("src=")
}

/// Opens what the address holds, or else what this tab had.
pub fn open(app: App) {
    let opened = fragment();
    if link::is_report(&opened) {
        link::decode(&opened).map_or_else(|error| app.fail(error.to_string()), |report| app.report.set(report));
    }
    let sources = UrlSearchParams::new_with_str(&opened.replace('+', "%2B"))
        .map(|query| query.get_all("src").to_vec())
        .unwrap_or_default();
    let urls: Vec<String> = sources
        .iter()
        .filter_map(JsValue::as_string)
        .take(MOST_SOURCES)
        .collect();
    app.progress.set((!urls.is_empty()).then_some((0.0, 0.0)));
    store::open(app, !has_link());
    spawn_local(async move {
        let mut results = Vec::new();
        for (url, path) in urls.iter().zip(link::source_paths(&urls)) {
            results.push(files::fetched(&link::raw_address(url), &path).await);
        }
        close_network();
        let (found, failures): (Vec<_>, Vec<_>) = itertools::Itertools::partition_result(results.into_iter());
        if urls.is_empty() {
            pool::warm_up(app)
        } else {
            pool::read(app, found)
        }
        failures.into_iter().for_each(|failure| app.fail(failure));
    });
    // Another link needs a fresh page, whose policy still allows a download.
    window_event_listener(ev::hashchange, |_| {
        drop(has_link().then(|| window().location().reload()))
    });
    window_event_listener(ev::popstate, move |event| {
        if let Some(place) = event
            .state()
            .as_string()
            .and_then(|state| serde_json::from_slice::<(Page, Option<RunId>)>(state.as_bytes()).ok())
        {
            app.report.update(|report| (report.view.page, report.view.run) = place);
        }
    });
}

/// From here on, neither the page nor any worker can reach another origin.
fn close_network() {
    if let (Ok(policy), Some(head)) = (document().create_element("meta"), document().head()) {
        let _ = policy.set_attribute("http-equiv", "Content-Security-Policy");
        let _ = policy.set_attribute("content", "connect-src 'self'");
        let _ = head.append_child(&policy);
    }
}

/// Once a report is changed, the link in the address no longer describes it.
pub fn forget_link() {
    if let Some(history) = window().history().ok().filter(|_| has_link()) {
        let _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(&base()));
    }
}

pub fn record(before: &View, after: &View, is_first: bool) {
    let state = |view: &View| JsValue::from(serde_json::to_string(&(view.page, view.run)).unwrap_or_default());
    if let Some(history) = window()
        .history()
        .ok()
        .filter(|_| !is_first && (before.page, before.run) != (after.page, after.run))
    {
        let _ = history
            .replace_state(&state(before), "")
            .and_then(|()| history.push_state(&state(after), ""));
    }
}
