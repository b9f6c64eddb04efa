//! The list of the text that would leave, with a tick for each piece.

use leptos::prelude::*;

use super::app::App;
use crate::{
    model::Map,
    present::{
        format::printable,
        pieces::{Section, role, stand_in},
    },
    report::share::{Fate, Piece},
};

/// A section shows so many more with each click.
const STEP: usize = 200;

type Fates = Signal<Map<Piece, Fate>>;

pub fn list(app: App, fates: Fates) -> impl IntoView {
    let wanted = RwSignal::new(String::new());
    let sections = Section::ALL.iter().map(|own| section(app, *own, fates, wanted));
    view! {
        <div class="caption">
            <h3>"Text that leaves if it is ticked"</h3>
            <input type="search" aria-label="Find text" placeholder="Find" on:input=move |event| wanted.set(event_target_value(&event)) />
        </div>
        <div class="pieces">{sections.collect_view()}</div>
    }
}

fn section(app: App, section: Section, fates: Fates, wanted: RwSignal<String>) -> impl IntoView {
    // Compared by value, so that a tick redraws no row and the focus stays where it is.
    let pieces = Memo::new(move |_| section.pieces(&fates.read(), &wanted.read()));
    let shown = RwSignal::new(STEP);
    let rows = move || {
        let pieces = pieces.get().into_iter().take(shown.get());
        pieces.map(|piece| row(app, piece, fates)).collect_view()
    };
    let count = move || {
        let fates = fates.read();
        let pieces = pieces.read();
        let leaving = pieces
            .iter()
            .filter_map(|piece| fates.get(piece))
            .filter(|fate| fate.is_whole);
        format!("{} of {} ticked", leaving.count(), pieces.len())
    };
    let is_empty = move || pieces.read().is_empty();
    let is_all_shown = move || pieces.read().len() <= shown.get();
    let is_open = move || section == Section::Private || !wanted.read().is_empty();
    view! {
        <details hidden=is_empty open=is_open>
            <summary><strong>{section.label()}</strong>" "{count}</summary>
            {rows}
            <button hidden=is_all_shown on:click=move |_| *shown.write() += STEP>"Show more"</button>
        </details>
    }
}

fn row(app: App, piece: Piece, fates: Fates) -> impl IntoView {
    let fate = move || fates.read().get(&piece).copied();
    let tick = move |event| {
        app.ticks.write().insert(piece, event_target_checked(&event));
    };
    view! {
        <label class="toggle">
            <input type="checkbox" prop:checked=move || fate().is_some_and(|fate| fate.is_whole) on:change=tick />
            <span class="role">{printable(role(piece))}</span>
            <span>{printable(&piece.text)}" "<em>{move || fate().map(stand_in)}</em></span>
        </label>
    }
}
