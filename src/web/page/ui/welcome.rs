//! The empty page: where to drop, samples, saved work, and how to produce each format.

use leptos::{prelude::*, task::spawn_local};

use super::bar::{Pickers, open};
use crate::{
    import::{DESCRIPTIONS, Description},
    web::page::{
        app::App,
        intake,
        navigation::{self, Resumed},
        store::Saved,
        work,
    },
};

struct Sample {
    label: &'static str,
    /// In `samples/`, which the build packs.
    folder: &'static str,
}

const SAMPLES: &[Sample] = &[
    Sample {
        label: "nvprof log",
        folder: "nvprof",
    },
    Sample {
        label: "Two profiles",
        folder: "two-profiles",
    },
    Sample {
        label: "PyTorch trace",
        folder: "pytorch",
    },
    Sample {
        label: "GenAI-Perf sweep",
        folder: "sweep",
    },
    Sample {
        label: "Raw requests",
        folder: "requests",
    },
    Sample {
        label: "MLPerf metadata",
        folder: "mlperf",
    },
];

pub fn welcome(app: App, pickers: Pickers) -> impl IntoView {
    let sample = move |&Sample { label, folder }: &Sample| view! { <button on:click=move |_| intake::fetch_sample(app, folder)>{label}</button> };
    let format =
        |format: &Description| view! { <div><dt>{format.name}</dt><dd><code>{format.command}</code></dd></div> };
    view! {
        <section class="drop">
            <h2>"Drop GPU profiles and benchmark results here"</h2>
            <p>"Files, folders, zip or tar.gz. They are read on this machine, and nothing is uploaded."</p>
            <div class="controls">
                <button class="primary" on:click=move |_| open(pickers.files)>"Choose files"</button>
                <button on:click=move |_| open(pickers.folder)>"Choose a folder"</button>
                <textarea rows="1" aria-label="Paste terminal output" placeholder="or paste terminal output"
                    on:change=move |event| intake::pasted(app, &event_target_value(&event))></textarea>
            </div>
        </section>
        {move || saved(app)}
        <h2>"Try a made-up sample"</h2>
        <div class="controls">{SAMPLES.iter().map(sample).collect_view()}</div>
        <h2>"Formats, and how to produce them"</h2>
        <dl class="formats">{DESCRIPTIONS.iter().map(format).collect_view()}</dl>
    }
}

fn saved(app: App) -> Option<impl IntoView> {
    let saved = Some(app.saved.get()).filter(|saved| !saved.is_empty())?;
    let item = move |Saved { slot, label }| {
        let slot = StoredValue::new(slot);
        let resume = move |_| {
            let slot = slot.get_value();
            spawn_local(async move {
                if matches!(
                    navigation::resume(app, &slot).await,
                    Resumed::NotSaved | Resumed::Unknown
                ) {
                    app.fail("That work is no longer saved in this browser.".into());
                    work::list(app).await;
                }
            });
        };
        let delete = move |_| {
            if window().confirm_with_message("Delete this saved work?") == Ok(true) {
                spawn_local(work::delete(app, Some(slot.get_value())));
            }
        };
        view! {
            <li>
                <button class="link" on:click=resume>{label}</button>
                <button class="quiet" on:click=delete>"Delete"</button>
            </li>
        }
    };
    Some(view! { <h2>"Saved in this browser"</h2><ul class="saved">{saved.into_iter().map(item).collect_view()}</ul> })
}
