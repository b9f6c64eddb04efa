//! The frame around the views: the bar, progress, messages, and the events that bring files.

use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::{address, app::App, blocks, dialogs, files, import_log, pool, store, welcome};
use crate::{
    model::unit,
    present::{self, Block, Screen, format},
    report::{Page, Report},
};

const ROWS: usize = 50;
const WIDEST: f64 = 1500.0;
const GUTTERS: f64 = 32.0;

pub type Picker = NodeRef<html::Input>;

pub fn screen(app: App) -> Screen {
    Screen {
        width: app.width.get(),
        rows: ROWS,
    }
}

pub fn shell() -> impl IntoView {
    let app = App::default();
    let (pick_files, pick_folder, is_dragging) = (Picker::new(), Picker::new(), RwSignal::new(false));
    listen(app, is_dragging);
    address::open(app);
    let shown = lay_out(app);
    let is_empty = Memo::new(move |_| shown.with(Vec::is_empty));
    let is_reading = Memo::new(move |_| app.progress.get().is_some());
    let picked = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().inspect(|list| files::chosen(app, list));
        input.set_value("");
    };
    let content = move || {
        if is_empty.get() {
            welcome::welcome(app, pick_files, pick_folder).into_any()
        } else {
            (move || report(app, shown.get())).into_any()
        }
    };
    view! {
        <input type="file" multiple hidden aria-label="Files" node_ref=pick_files on:change=picked />
        <input type="file" hidden aria-label="Folder" node_ref=pick_folder on:change=picked prop:webkitdirectory=true />
        <header>
            <h1>"perfdrop"</h1>
            {move || (!is_empty.get()).then(|| bar(app, pick_files, pick_folder))}
        </header>
        <main aria-busy=move || (is_reading.get() || app.is_arriving.get()).to_string() class:dragging=is_dragging>
            {move || is_reading.get().then(|| progress(app))}
            {move || errors(app)}
            {content}
            {toast(app)}
        </main>
        <footer>{move || import_log::import_log(app)}</footer>
    }
}

fn listen(app: App, is_dragging: RwSignal<bool>) {
    let width = || {
        (document()
            .body()
            .map_or(WIDEST, |body| f64::from(body.client_width()))
            .min(WIDEST)
            - GUTTERS) as u32
    };
    app.width.set(width());
    window_event_listener(ev::resize, move |_| {
        if app.width.get_untracked() != width() {
            app.width.set(width());
        }
    });
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        is_dragging.set(true);
    });
    window_event_listener(ev::dragleave, move |_| is_dragging.set(false));
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        is_dragging.set(false);
        event
            .data_transfer()
            .inspect(|transfer| files::transferred(app, transfer));
    });
    window_event_listener(ev::paste, move |event| {
        let field = event
            .target()
            .and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        if !field
            .is_some_and(|field| field.matches("input[type=text], input[type=search], dialog textarea") == Ok(true))
        {
            event.prevent_default();
            event
                .unchecked_ref::<web_sys::ClipboardEvent>()
                .clipboard_data()
                .inspect(|transfer| files::transferred(app, transfer));
        }
    });
}

pub fn open(picker: Picker) {
    picker.get_untracked().inspect(|input| input.click());
}

fn bar(app: App, pick_files: Picker, pick_folder: Picker) -> impl IntoView {
    let tab = move |&page: &Page| {
        let label = move || {
            if page == Page::Runs {
                format!(
                    "Runs ({})",
                    format::number(app.report.with(|report| report.runs().len()) as f64)
                )
            } else {
                page.label().into()
            }
        };
        let current = move || app.report.with(|report| (report.view.page == page).then_some("page"));
        view! { <button aria-current=current on:click=move |_| app.change(|report| report.view.page = page)>{label}</button> }
    };
    let start_over = move |_| {
        address::forget_link();
        store::leave(app);
        app.report.set(Report::default());
        app.log.set(Vec::new());
        app.errors.set(Vec::new());
        app.undo.set(None);
    };
    view! {
        <nav aria-label="Views">{Page::ALL.iter().map(tab).collect_view()}</nav>
        <div class="actions">
            <button on:click=start_over>"New"</button>
            <button on:click=move |_| open(pick_files)>"Add files"</button>
            <button on:click=move |_| open(pick_folder)>"Add folder"</button>
            {dialogs::export(app)}
            {dialogs::share(app)}
        </div>
    }
}

/// The current view's blocks. After a drop they are drawn in a task of their own, so that no task is long.
fn lay_out(app: App) -> RwSignal<Vec<Block>> {
    let shown = RwSignal::new(Vec::new());
    Effect::new(move |_| {
        let blocks = app.report.with(|report| present::render(report, screen(app)));
        let draw = move || {
            shown.set(blocks);
            app.is_arriving.set(false);
        };
        if app.is_arriving.get_untracked() {
            set_timeout(draw, Default::default())
        } else {
            draw()
        }
    });
    shown
}

fn report(app: App, shown: Vec<Block>) -> impl IntoView {
    let (title, note) = app
        .report
        .with_untracked(|report| (report.title.clone(), report.note.clone()));
    document().set_title(&if title.is_empty() {
        "perfdrop".into()
    } else {
        format!("{title} · perfdrop")
    });
    // Where a change rebuilds the control that made it, the keyboard stays on that control.
    if let Some(id) = document()
        .active_element()
        .map(|element| element.id())
        .filter(|id| !id.is_empty())
    {
        request_animation_frame(move || {
            let was_lost = document()
                .active_element()
                .is_none_or(|element| element.tag_name() == "BODY");
            document()
                .get_element_by_id(&id)
                .filter(|_| was_lost)
                .inspect(|element| drop(element.unchecked_ref::<web_sys::HtmlElement>().focus()));
        });
    }
    view! {
        <h2 class=if title.is_empty() { "hidden" } else { "title" }>{if title.is_empty() { "Report".into() } else { title.clone() }}</h2>
        {(!note.is_empty()).then(|| view! { <p class="note">{note}</p> })}
        {blocks::all(app, shown, &mut 0)}
    }
}

fn progress(app: App) -> impl IntoView {
    let amounts = move || app.progress.get().filter(|amounts| amounts.1 > 0.0);
    let text = move || {
        amounts().map_or("Looking for files…".into(), |(done, all)| {
            format!(
                "Read {} of {}",
                format::quantity(done, unit::BYTES),
                format::quantity(all, unit::BYTES)
            )
        })
    };
    view! {
        <div class="progress">
            <progress aria-label="Reading" value=move || amounts().map_or(0.0, |(done, all)| done / all)></progress>
            <span>{text}</span>
            <button disabled=move || amounts().is_none() on:click=move |_| pool::cancel(app)>"Cancel"</button>
        </div>
    }
}

fn errors(app: App) -> Option<impl IntoView> {
    let errors = Some(app.errors.get()).filter(|errors| !errors.is_empty())?;
    Some(view! {
        <div class="errors">
            <div role="alert">{errors.into_iter().map(|error| view! { <p>{error}</p> }).collect_view()}</div>
            <button on:click=move |_| app.errors.set(Vec::new())>"Dismiss"</button>
        </div>
    })
}

fn toast(app: App) -> impl IntoView {
    let undo = move |_| {
        if let Some(before) = app.undo.get_untracked() {
            app.change(|report| *report = before);
        }
    };
    let content = move || {
        let text = Some(app.toast.get()).filter(|text| !text.is_empty())?;
        Some(view! {
            <span>{text}</span>
            {app.undo.with(Option::is_some).then(|| view! { <button on:click=undo>"Undo"</button> })}
            <button aria-label="Close this message" on:click=move |_| app.toast.set(String::new())>"×"</button>
        })
    };
    view! { <div class="toast" role="status">{content}</div> }
}
