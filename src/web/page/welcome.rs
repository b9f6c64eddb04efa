//! The empty page: where to drop, samples, saved work, and how to produce each format.

use leptos::{prelude::*, task::spawn_local};

use super::{
    app::App,
    asset, files, pool,
    shell::{Picker, open},
    store,
};
use crate::import::{DESCRIPTIONS, Description};

/// Each is a folder of `samples/`, which the build packs.
const SAMPLES: &[(&str, &str)] = &[
    ("nvprof log", "nvprof"),
    ("Two profiles", "two-profiles"),
    ("PyTorch trace", "pytorch"),
    ("GenAI-Perf sweep", "sweep"),
    ("Raw requests", "requests"),
    ("MLPerf metadata", "mlperf"),
];

pub fn welcome(app: App, pick_files: Picker, pick_folder: Picker) -> impl IntoView {
    let sample = move |&(label, name): &(&'static str, &'static str)| view! { <button on:click=move |_| spawn_local(load(app, name))>{label}</button> };
    let format =
        |format: &Description| view! { <div><dt>{format.name}</dt><dd><code>{format.command}</code></dd></div> };
    view! {
        <section class="drop">
            <h2>"Drop GPU profiles and benchmark results here"</h2>
            <p>"Files, folders, zip or tar.gz. They are read on this machine, and nothing is uploaded."</p>
            <div class="controls">
                <button class="primary" on:click=move |_| open(pick_files)>"Choose files"</button>
                <button on:click=move |_| open(pick_folder)>"Choose a folder"</button>
                <textarea rows="1" aria-label="Paste terminal output" placeholder="or paste terminal output"
                    on:change=move |event| files::pasted(app, &event_target_value(&event))></textarea>
            </div>
        </section>
        {move || saved(app)}
        <h2>"Try a made-up sample"</h2>
        <div class="controls">{SAMPLES.iter().map(sample).collect_view()}</div>
        <h2>"Formats, and how to produce them"</h2>
        <dl class="formats">{DESCRIPTIONS.iter().map(format).collect_view()}</dl>
    }
}

async fn load(app: App, name: &str) {
    match files::fetched(&asset(&format!("{name}.tar.gz")), &format!("made-up {name} sample")).await {
        Ok(file) => pool::read(app, vec![file]),
        Err(error) => app.fail(error),
    }
}

fn saved(app: App) -> Option<impl IntoView> {
    let saved = Some(app.saved.get()).filter(|saved| !saved.is_empty())?;
    let item = move |store::Saved { slot, summary, .. }| {
        let doomed = slot.clone();
        view! {
            <li>
                <button class="link" on:click=move |_| store::load(app, slot.clone(), false)>{summary}</button>
                <button class="quiet" on:click=move |_| store::clear(app, Some(doomed.clone()))>"Delete"</button>
            </li>
        }
    };
    Some(view! { <h2>"Saved in this browser"</h2><ul class="saved">{saved.into_iter().map(item).collect_view()}</ul> })
}
