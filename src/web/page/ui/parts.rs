//! The parts of the view. Markup comes from `draw`, which has escaped the user's text.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::{control, figure::figure, outputs};
use crate::{
    engine::{Output, Part, Sharing},
    present::Face,
    web::page::app::{App, ShownPart},
};

pub fn all(app: App) -> impl IntoView {
    let title = Memo::new(move |_| app.frame.read().title.clone());
    let note = Memo::new(move |_| app.frame.read().note.clone());
    view! {
        <div class="view" on:click=move |event| use_marked_control(app, &event)>
            {move || (!title.read().is_empty()).then(|| view! { <h2 class="title">{title}</h2> })}
            <p class="note">{note}</p>
            <For each=move || app.parts.get() key=|shown| shown.key.clone() children=move |shown| part(app, shown) />
        </div>
    }
}

/// The controls inside markup have no handlers of their own.
fn use_marked_control(app: App, event: &ev::MouseEvent) {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let Some(marked) = target.and_then(|target| target.closest("[data-control]").ok()?) else {
        return;
    };
    control::press(app, &marked.id());
    // Another page of a table is read from its top.
    if let Ok(Some(pager)) = marked.closest(".pager")
        && let Some(rows) = pager.previous_element_sibling()
    {
        rows.set_scroll_top(0);
    }
}

fn part(app: App, ShownPart { part, .. }: ShownPart) -> AnyView {
    if let Part::Controls { purpose, .. } = part.get_untracked() {
        return controls(app, purpose, part).into_any();
    }
    let content = move || match part.get() {
        Part::Markup(markup) => view! { <div class="markup" inner_html=markup></div> }.into_any(),
        Part::Table { id, title, rows, pager } => table(app, id, title, rows, pager).into_any(),
        Part::Figures(figures) => {
            view! { <div class="charts">{figures.into_iter().map(|each| figure(app, each)).collect_view()}</div> }
                .into_any()
        }
        Part::Controls { .. } => ().into_any(),
    };
    content.into_any()
}

/// Each keeps its element while it stays, so that typing goes on undisturbed.
fn controls(app: App, purpose: String, part: ArcRwSignal<Part>) -> impl IntoView {
    let faces = Memo::new(move |_| match part.get() {
        Part::Controls { faces, .. } => faces,
        _ => Vec::new(),
    });
    let child = move |first: Face| {
        let face = Memo::new(move |_| {
            faces
                .read()
                .iter()
                .find(|face| face.id == first.id)
                .unwrap_or(&first)
                .clone()
        });
        move || control::control(app, face.get())
    };
    view! {
        <div class=format!("controls for-{purpose}")>
            <For each=move || faces.get() key=|face| face.id.clone() children=child />
        </div>
    }
}

fn table(app: App, id: String, title: String, rows: String, pager: String) -> impl IntoView {
    let as_csv = Output::TableAsCsv(id.clone());
    let label = title.clone();
    view! {
        <section class="table">
            <div class="caption">
                <h3>{title}</h3>
                <button class="quiet" on:click=move |_| outputs::copy(app, Output::TableAsMarkdown(id.clone()))>"Copy as Markdown"</button>
                <button class="quiet" on:click=move |_| outputs::save(app, as_csv.clone(), Sharing::for_file())>"CSV"</button>
            </div>
            <div class="scroll" tabindex="0" role="group" aria-label=label inner_html=rows></div>
            <div class="pager" inner_html=pager></div>
        </section>
    }
}
