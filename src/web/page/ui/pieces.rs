//! The list of the text that would leave, with a tick for each piece.

use leptos::prelude::*;

use super::dialog::{MORE_LINES, Preview};
use crate::{
    engine::Request,
    present::sharing::{PieceLine, PieceSort},
};

pub fn list(preview: Preview) -> impl IntoView {
    view! {
        <div class="caption">
            <h3>"Text that leaves if it is ticked"</h3>
            <input type="search" aria-label="Find text" placeholder="Find" on:input=move |event| preview.wanted.set(event_target_value(&event)) />
        </div>
        <div class="pieces">{PieceSort::ALL.iter().map(|sort| section(preview, *sort)).collect_view()}</div>
    }
}

fn section(preview: Preview, sort: PieceSort) -> impl IntoView {
    let pieces = Memo::new(move |_| {
        preview
            .sheet
            .read()
            .as_ref()?
            .pieces
            .iter()
            .find(|pieces| pieces.sort == sort)
            .cloned()
    });
    let lines = move || {
        pieces
            .get()
            .into_iter()
            .flat_map(|pieces| pieces.lines)
            .map(|line| row(preview, line))
            .collect_view()
    };
    let has_more = move || pieces.read().as_ref().is_some_and(|pieces| pieces.has_more);
    let is_open = Memo::new(move |_| sort == PieceSort::Private || !preview.wanted.read().is_empty());
    view! {
        <details hidden=move || pieces.read().is_none() open=is_open>
            <summary><strong>{sort.label()}</strong>" "{move || pieces.get().map(|pieces| pieces.tally)}</summary>
            {lines}
            <button hidden=move || !has_more() on:click=move |_| *preview.most_lines.write() += MORE_LINES>"Show more"</button>
        </details>
    }
}

fn row(
    preview: Preview,
    PieceLine {
        piece,
        role,
        text,
        is_ticked,
        stand_in,
    }: PieceLine,
) -> impl IntoView {
    let tick = move |event| {
        preview.tell(Request::Tick {
            piece,
            is_ticked: event_target_checked(&event),
        })
    };
    view! {
        <label class="toggle">
            <input type="checkbox" prop:checked=is_ticked on:change=tick />
            <span class="role">{role}</span>
            <span>{text}" "<em>{stand_in}</em></span>
        </label>
    }
}
