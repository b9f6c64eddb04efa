//! The bar at the top: the views, Undo, and the ways in and out.

use leptos::{html, prelude::*};

use super::{export_dialog::export_dialog, link_dialog::link_dialog};
use crate::{
    engine::{Frame, Request},
    present::format,
    report::{Page, Place},
    web::page::{app::App, client, navigation},
};

/// The hidden inputs that open the browser's own dialogs.
#[derive(Clone, Copy, Default)]
pub struct Pickers {
    pub files: NodeRef<html::Input>,
    pub folder: NodeRef<html::Input>,
}

pub fn open(picker: NodeRef<html::Input>) {
    if let Some(input) = picker.get_untracked() {
        input.click();
    }
}

pub fn bar(app: App, pickers: Pickers) -> impl IntoView {
    let has_runs = Memo::new(move |_| app.frame.read().runs > 0);
    let has_history = Memo::new(move |_| {
        app.frame
            .with(|frame| frame.runs > 0 || frame.undo.is_some() || frame.redo.is_some())
    });
    let tabs =
        move || view! { <nav aria-label="Views">{Page::ALL.iter().map(|page| tab(app, *page)).collect_view()}</nav> };
    let steps = move || {
        view! {
            {step(app, "Undo", "Ctrl+Z", Request::Undo, |frame| frame.undo.clone())}
            {step(app, "Redo", "Ctrl+Shift+Z", Request::Redo, |frame| frame.redo.clone())}
        }
    };
    let ways = move || {
        view! {
            <button class="quiet" on:click=move |_| navigation::start_over(app)>"New"</button>
            <button class="quiet" on:click=move |_| open(pickers.files)>"Add files"</button>
            <button class="quiet wide" on:click=move |_| open(pickers.folder)>"Add folder"</button>
            {export_dialog(app)}
            {link_dialog(app)}
        }
    };
    view! {
        <header>
            <h1>"perfdrop"</h1>
            {move || has_runs.get().then(tabs)}
            <div class="actions">{move || has_history.get().then(steps)}{move || has_runs.get().then(ways)}</div>
        </header>
    }
}

fn tab(app: App, page: Page) -> impl IntoView {
    let label = move || match page {
        Page::Runs => format!("Runs ({})", format::whole(app.frame.read().runs)),
        _ => page.label().into(),
    };
    let current = move || (app.frame.read().place.page == page).then_some("page");
    let go = move |_| {
        client::tell(
            app,
            Request::Go(Place {
                page,
                ..app.frame.read_untracked().place
            }),
        )
    };
    view! { <button aria-current=current on:click=go>{label}</button> }
}

/// `next` gives what the button would be of, if anything.
fn step(
    app: App,
    label: &'static str,
    keys: &'static str,
    request: Request,
    next: fn(&Frame) -> Option<String>,
) -> impl IntoView {
    let tip = move || next(&app.frame.read()).map(|what| format!("{label} {what} ({keys})"));
    view! { <button class="quiet" disabled=move || tip().is_none() title=tip on:click=move |_| client::tell(app, request.clone())>{label}</button> }
}
