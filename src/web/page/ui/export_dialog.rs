//! The Export dialog.

use leptos::prelude::*;

use super::{
    dialog::{Preview, dialog},
    outputs, pieces,
};
use crate::{
    engine::{Encoding, Output, Sharing},
    export::data::Rows,
    report::share::Form,
    web::page::{app::App, browser},
};

pub fn export_dialog(app: App) -> impl IntoView {
    dialog("Export", "", move || {
        content(Preview::new(app, Form::File, Sharing::for_file())).into_any()
    })
}

pub fn saver(preview: Preview, label: String, output: Output) -> impl IntoView {
    view! { <button on:click=move |_| outputs::save(preview.app, output.clone(), preview.sharing.get_untracked())>{label}</button> }
}

fn content(preview: Preview) -> impl IntoView {
    let data = move |rows: Rows| {
        view! {
            {saver(preview, format!("{} as JSONL", rows.label()), Output::Data(rows, Encoding::Jsonl))}
            {saver(preview, format!("{} as CSV", rows.label()), Output::Data(rows, Encoding::Csv))}
        }
    };
    let has_profile = preview.has(|sheet| sheet.has_profile);
    let has_own_keys = preview.has(|sheet| sheet.has_own_keys);
    view! {
        <h3>"All the data, for your own tools"</h3>
        <div class="controls">
            {data(Rows::Runs)}
            {data(Rows::Records)}
            {move || has_profile.get().then(|| data(Rows::Activities))}
            {move || has_own_keys.get().then(|| saver(preview, "JSONL under each file's own keys".into(), Output::SourceKeys))}
        </div>
        <p class="muted">"These hold every run, with private details. For the rows on your screen, use CSV beside their table."</p>
        <h3>"To send to someone"</h3>
        <div class="controls">
            {saver(preview, "Report file".into(), Output::ReportFile)}
            {saver(preview, "This view as HTML".into(), Output::Html(browser::style_rules()))}
            {saver(preview, "This view as Markdown".into(), Output::Markdown)}
        </div>
        <p class="muted">"A report file holds all the detail, and opens when dropped on this page."</p>
        {preview.private_tick()}
        {pieces::list(preview)}
    }
}
