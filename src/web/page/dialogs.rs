//! The Export and Copy link dialogs.

use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;

use super::{address, app::App, download, pieces};
use crate::{
    export::{
        data::{self, Rows},
        html as html_file, markdown,
    },
    model::Kind,
    present::{self, Screen, format},
    report::{
        Report, file, link,
        share::{self, Choices, Form, Shared},
    },
};

/// A button and the dialog that it opens. The content exists only while the dialog is open.
fn dialog(
    label: &'static str,
    class: &'static str,
    content: impl Fn() -> AnyView + Send + Sync + 'static,
) -> impl IntoView {
    let (element, is_open) = (NodeRef::<html::Dialog>::new(), RwSignal::new(false));
    let open = move |_| {
        is_open.set(true);
        element.get_untracked().inspect(|dialog| drop(dialog.show_modal()));
    };
    view! {
        <button class=class on:click=open>{label}</button>
        <dialog node_ref=element aria-label=label on:close=move |_| is_open.set(false)>
            <div class="caption">
                <h2>{label}</h2>
                <button on:click=move |_| element.get_untracked().iter().for_each(|dialog| dialog.close())>"Close"</button>
            </div>
            {move || is_open.get().then(|| untrack(&content))}
        </dialog>
    }
}

fn tick(label: &'static str, choices: RwSignal<Choices>, field: fn(&mut Choices) -> &mut bool) -> impl IntoView {
    view! {
        <label class="toggle">
            <input type="checkbox" prop:checked=move || *field(&mut choices.get()) on:change=move |_| choices.update(|choices| *field(choices) ^= true) />
            <span>{label}</span>
        </label>
    }
}

const PRIVATE: &str = "Include private details: command lines, hosts and absolute paths";

fn saver(app: App, label: String, name: String, write: impl Fn(&Report) -> Vec<u8> + 'static) -> AnyView {
    let save = move |_| {
        download::save(
            app,
            &name,
            download::blob(&app.report.with_untracked(&write), "application/octet-stream"),
        )
    };
    view! { <button on:click=save>{label}</button> }.into_any()
}

/// Every run with all its detail, and the text that is ticked.
fn whole(app: App, report: &Report, choices: Choices) -> Shared {
    let choices = Choices {
        private: choices.private,
        ..Choices::WHOLE
    };
    share::prepare(report, choices, &app.ticks.read(), Form::File)
}

fn report_file(app: App, choices: RwSignal<Choices>) -> AnyView {
    let write = move |report: &_| file::encode(&whole(app, report, choices.get_untracked()).report);
    saver(app, "Report file".into(), "report.perfdrop.json".into(), write)
}

fn style_rules() -> Option<String> {
    let rules = document()
        .style_sheets()
        .get(0)?
        .unchecked_into::<web_sys::CssStyleSheet>()
        .css_rules()
        .ok()?;
    Some(
        (0..rules.length())
            .filter_map(|at| rules.get(at))
            .map(|rule| rule.css_text())
            .collect(),
    )
}

pub fn export(app: App) -> impl IntoView {
    dialog("Export", "", move || {
        let choices = RwSignal::new(Choices::WHOLE);
        let (has_profile, has_own_keys) = app.report.with(|report| {
            (
                report.kinds().contains_key(&Kind::Profile),
                report.runs().iter().any(|run| !run.own_keys.is_empty()),
            )
        });
        // Writing to memory cannot fail.
        let table = |(rows, kind): (Rows, &'static str)| {
            saver(
                app,
                format!("{} as {}", rows.label(), kind.to_uppercase()),
                format!("{}.{kind}", rows.key()),
                move |report| {
                    let mut bytes = Vec::new();
                    let _ = if kind == "csv" {
                        data::csv(report, rows, &mut bytes)
                    } else {
                        data::jsonl(report, rows, &mut bytes)
                    };
                    bytes
                },
            )
        };
        let tables = Rows::ALL
            .iter()
            .filter(|rows| has_profile || **rows != Rows::Activities)
            .flat_map(|&rows| [(rows, "jsonl"), (rows, "csv")])
            .map(table)
            .collect_view();
        let own_keys = move |report: &_| {
            let mut bytes = Vec::new();
            data::source_keys(report, &mut bytes)
                .unwrap_or_default()
                .into_iter()
                .take(5)
                .for_each(|notice| app.fail(notice));
            bytes
        };
        let shared = move |report: &_| whole(app, report, choices.get_untracked()).report;
        let fates = Memo::new(move |_| whole(app, &app.report.read(), choices.get()).fates);
        view! {
            <h3>"Data, with everything on your screen"</h3>
            <div class="controls">{tables}{has_own_keys.then(|| saver(app, "JSONL under each file's own keys".into(), "metadata.jsonl".into(), own_keys))}</div>
            <h3>"To send to someone"</h3>
            <div class="controls">
                {report_file(app, choices)}
                {saver(app, "This view as HTML".into(), "report.html".into(), move |report| html_file::page(&shared(report), &style_rules().unwrap_or_default()).into())}
                {saver(app, "This view as Markdown".into(), "report.md".into(), move |report| markdown::document(&present::render(&shared(report), Screen { width: 0, ..Screen::DOCUMENT })).into())}
            </div>
            <p class="muted">"A report file holds all the detail, and opens when dropped on this page."</p>
            {tick(PRIVATE, choices, |choices| &mut choices.private)}
            {pieces::list(app, fates.into())}
        }
        .into_any()
    })
}

pub fn share(app: App) -> impl IntoView {
    dialog("Copy link", "primary", move || {
        let (choices, copied) = (RwSignal::new(Choices::default()), RwSignal::new(""));
        let shared =
            Memo::new(move |_| share::prepare(&app.report.read(), choices.get(), &app.ticks.read(), Form::Link));
        let fates = Memo::new(move |_| shared.read().fates.clone());
        let contents = move || present::contents(&app.report.read(), &shared.read().report, choices.get());
        let fragment = Memo::new(move |_| link::encode(&shared.read().report));
        let url = move || Some(format!("{}#{}", address::base(), fragment.get()?));
        let copy = move || {
            let say = move |done| {
                _ = copied.try_set(if done {
                    "Copied."
                } else {
                    "Select the link, and copy it."
                })
            };
            untrack(url).inspect(|url| download::copy(url, say));
        };
        let advice = move || match url().map(|url| url.len()) {
            Some(length @ ..=link::COMFORTABLE) => ("muted", format!("{}.", format::count(length, "character"))),
            Some(length) => (
                "bad",
                format!(
                    "{}: chat and mail programs may cut it. Send this view alone, or a report file.",
                    format::count(length, "character")
                ),
            ),
            None => (
                "bad",
                "This is too much for a link. Send this view alone, or a report file.".into(),
            ),
        };
        Effect::watch(url, move |_, _, _| copied.set(""), false);
        copy();
        let has_detail = app.report.with(|report| report.runs().iter().any(share::has_detail));
        let (title, note) = app.report.with(|report| (report.title.clone(), report.note.clone()));
        view! {
            <label><span>"Title"</span><input type="text" value=title on:change=move |event| app.change(|report| report.title = event_target_value(&event)) /></label>
            <label><span>"Note"</span><textarea rows="2" prop:value=note on:change=move |event| app.change(|report| report.note = event_target_value(&event))></textarea></label>
            {tick(PRIVATE, choices, |choices| &mut choices.private)}
            {has_detail.then(|| tick("Include chart detail: single requests, telemetry and timelines", choices, |choices| &mut choices.detail))}
            {tick("This view alone", choices, |choices| &mut choices.view_only)}
            {pieces::list(app, fates.into())}
            <input type="text" readonly aria-label="Link" prop:value=move || url().unwrap_or_default() />
            <p class=move || advice().0>{move || advice().1}" "{contents}</p>
            <div class="controls">
                <button class="primary" disabled=move || url().is_none() on:click=move |_| copy()>"Copy"</button>
                {report_file(app, choices)}
                <span role="status">{copied}</span>
            </div>
        }
        .into_any()
    })
}
