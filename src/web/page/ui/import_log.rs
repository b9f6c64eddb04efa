//! What became of each file, and the way to clear what the browser has saved.

use leptos::{prelude::*, task::spawn_local};

use crate::{
    engine::Request,
    present::import_log::{ImportLog, Line, Urgency},
    web::page::{app::App, client, work},
};

pub fn import_log(app: App) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let summary = move || app.log.read().summary.clone();
    let clear = move |_| {
        if window().confirm_with_message("Delete all work that this browser has saved?") == Ok(true) {
            spawn_local(work::delete(app, None));
        }
    };
    let details = move || {
        view! {
            <details on:toggle=move |_| is_open.set(true)>
                <summary>{summary}</summary>
                {move || is_open.get().then(|| lines(app, app.log.get()))}
            </details>
        }
    };
    let has_lines = Memo::new(move |_| !summary().is_empty());
    view! { {move || has_lines.get().then(details)} <button class="quiet" on:click=clear>"Clear saved work"</button> }
}

fn lines(
    app: App,
    ImportLog {
        lines, more, unclaimed, ..
    }: ImportLog,
) -> impl IntoView {
    let read_all = move || view! { <button on:click=move |_| client::tell(app, Request::ReadAnyway(None))>{format!("Read all {unclaimed} plain files anyway")}</button> };
    view! {
        {(unclaimed > 1).then(read_all)}
        <ul class="log">{lines.into_iter().map(|each| line(app, each)).collect_view()}</ul>
        <p>{more}</p>
    }
}

fn line(app: App, Line { path, text, urgency }: Line) -> impl IntoView {
    let class = match urgency {
        Urgency::Failed => "bad",
        Urgency::Unclaimed | Urgency::Skipped => "muted",
        Urgency::Noticed | Urgency::Read => "",
    };
    let request = Request::ReadAnyway(Some(path.clone()));
    let offer =
        view! { <button class="link" on:click=move |_| client::tell(app, request.clone())>"Read anyway"</button> };
    view! { <li><code>{path}</code>" "<span class=class>{text}</span>" "{(urgency == Urgency::Unclaimed).then_some(offer)}</li> }
}
