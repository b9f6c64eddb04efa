//! What became of each file, and the way to clear what the browser has saved.

use itertools::Itertools;
use leptos::prelude::*;

use super::{app::App, store};
use crate::{
    experiment::assemble::{Fate, Logged},
    present::{format, import_summary},
};

const MOST: usize = 300;

pub fn import_log(app: App) -> impl IntoView {
    let log = app.log.read();
    let urgency = |logged: &&Logged| match logged.fate {
        Fate::Failed(_) => 0,
        Fate::Unclaimed(_) => 1,
        Fate::Read { notices: 1.., .. } => 2,
        Fate::Skipped(_) => 3,
        Fate::Read { .. } => 4,
    };
    let unclaimed = log.iter().filter(|logged| urgency(logged) == 1).count();
    let details = (!log.is_empty()).then(|| {
        view! {
            <details>
                <summary>{import_summary(&log)}</summary>
                {(unclaimed > 1).then(|| view! { <button on:click=move |_| app.read_anyway(None)>{format!("Read all {unclaimed} plain files anyway")}</button> })}
                <ul class="log">{log.iter().sorted_by_cached_key(urgency).take(MOST).map(|logged| line(app, logged)).collect_view()}</ul>
                {(log.len() > MOST).then(|| view! { <p>{format!("And {} more.", format::count(log.len() - MOST, "file"))}</p> })}
            </details>
        }
    });
    let clear = move |_| {
        if window().confirm_with_message("Delete all work that this browser has saved?") == Ok(true) {
            store::clear(app, None);
        }
    };
    view! { {details} <button class="quiet" on:click=clear>"Clear saved work"</button> }
}

fn line(app: App, &Logged { path, ref fate }: &Logged) -> impl IntoView + use<> {
    let (class, text) = match fate {
        Fate::Read {
            format,
            runs,
            notices: 0,
        } => ("", format!("{format}, {}", format::count(*runs, "run"))),
        Fate::Read { format, runs, notices } => (
            "",
            format!(
                "{format}, {}, {} (see the run)",
                format::count(*runs, "run"),
                format::count(*notices, "notice")
            ),
        ),
        Fate::Skipped(why) => ("muted", format!("Skipped. {why}")),
        Fate::Unclaimed(_) => ("muted", "Skipped. Plain data of no known format.".into()),
        Fate::Failed(why) => ("bad", format!("Failed. {why}")),
    };
    let offer = matches!(fate, Fate::Unclaimed(_))
        .then(|| view! { <button class="link" on:click=move |_| app.read_anyway(Some(path))>"Read anyway"</button> });
    view! { <li><code>{path.as_str()}</code>" "<span class=class>{text}</span>" "{offer}</li> }
}
