//! The Copy link dialog.

use leptos::{prelude::*, task::spawn_local};

use super::{
    dialog::{Preview, dialog},
    export_dialog::saver,
    pieces,
};
use crate::{
    engine::{Output, Request, Sharing},
    present::sharing::advice,
    report::{link, share::Form},
    web::page::{address, app::App, browser},
};

pub fn link_dialog(app: App) -> impl IntoView {
    dialog("Copy link", "primary", move || {
        content(Preview::new(app, Form::Link, Sharing::default())).into_any()
    })
}

fn content(preview: Preview) -> impl IntoView {
    // A link that no longer matches the ticks must not be taken.
    let url = Memo::new(move |_| {
        let fragment = preview
            .sheet
            .read()
            .as_ref()?
            .fragment
            .clone()
            .filter(|_| preview.awaited.get() == 0)?;
        Some(format!("{}#{fragment}", address::base()))
    });
    let copied = RwSignal::new("");
    let copy = move || {
        let Some(url) = url.get_untracked() else { return };
        spawn_local(async move {
            copied.try_set(if browser::copy(&url).await {
                "Copied."
            } else {
                "Select the link, and copy it."
            });
        });
    };
    // Each link is copied unasked, or the clipboard would keep what the user has just unticked.
    Effect::new(move || {
        copied.set("");
        url.track();
        copy();
    });
    let has_detail = preview.has(|sheet| sheet.has_detail);
    let detail_tick = move || {
        preview.tick(
            "Include chart detail: single requests, telemetry and timelines",
            |sharing, is_ticked| sharing.detail = is_ticked,
        )
    };
    let frame = preview.app.frame.get_untracked();
    view! {
        <label><span>"Title"</span><input type="text" value=frame.title on:change=move |event| preview.tell(Request::Title(event_target_value(&event))) /></label>
        <label><span>"Note"</span><textarea rows="2" prop:value=frame.note on:change=move |event| preview.tell(Request::Note(event_target_value(&event)))></textarea></label>
        {preview.private_tick()}
        {move || has_detail.get().then(detail_tick)}
        {preview.view_only_tick()}
        {pieces::list(preview)}
        <input type="text" readonly aria-label="Link" prop:value=move || url.get().unwrap_or_default() />
        {move || size(preview)}
        <div class="controls">
            <button class="primary" disabled=move || url.read().is_none() on:click=move |_| copy()>"Copy"</button>
            {saver(preview, "Report file".into(), Output::LinkAsFile)}
            <span role="status">{copied}</span>
        </div>
    }
}

fn size(preview: Preview) -> Option<impl IntoView> {
    let sheet = preview.sheet.read();
    let sheet = sheet.as_ref()?;
    let length = sheet
        .fragment
        .as_ref()
        .map(|fragment| address::base().len() + "#".len() + fragment.len());
    let class = if length.is_some_and(|length| length <= link::COMFORTABLE) {
        "muted"
    } else {
        "bad"
    };
    let advice = sheet.has_runs.then(|| advice(length));
    Some(view! { <p class=class>{advice}" "{sheet.contents.clone()}</p> })
}
