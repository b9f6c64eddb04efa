//! A table as a real `<table>`.

use leptos::prelude::*;

use super::{
    app::App,
    control::{click, control},
    download,
};
use crate::{
    export::markdown,
    model::Sym,
    present::{self, Header, Row, Screen, Shown, Table, Widget},
    report::share::{self, Choices},
};

pub fn table(
    app: App,
    Table {
        id,
        title,
        headers,
        rows,
        extent,
        pager,
    }: Table,
) -> impl IntoView {
    let (numeric, has_ticks): (Vec<bool>, _) = (
        headers.iter().map(|header| header.numeric).collect(),
        rows.iter().any(|row| row.tick.is_some()),
    );
    let header = move |Header {
                           control,
                           tip,
                           numeric,
                           descending,
                       }| {
        let order = descending.map(|descending| if descending { "descending" } else { "ascending" });
        view! { <th scope="col" class:number=numeric aria-sort=order title=tip><button id=control.id on:click=click(app, control.action)>{control.label}</button></th> }
    };
    let row = |Row { cells, tick, is_total }| {
        let tick = tick.map(|tick| {
            let on = matches!(tick.widget, Widget::Toggle(true));
            view! { <td><input type="checkbox" id=tick.id aria-label=tick.label prop:checked=on on:click=click(app, tick.action) /></td> }
        });
        view! { <tr class:total=is_total>{tick}{cells.into_iter().zip(&numeric).map(|(shown, numeric)| cell(app, shown, *numeric)).collect_view()}</tr> }
    };
    let (totals, rows): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(|row| row.is_total);
    view! {
        <section>
            <div class="caption">
                <h3>{title.clone()}</h3>
                <button class="quiet" on:click=move |_| copy(app, id)>"Copy as Markdown"</button>
            </div>
            <div class="scroll" tabindex="0" role="group" aria-label=title>
                <table>
                    <thead><tr>{has_ticks.then(|| view! { <th scope="col"><span class="hidden">"Select"</span></th> })}{headers.into_iter().map(header).collect_view()}</tr></thead>
                    <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
                    <tfoot>{totals.into_iter().map(row).collect_view()}</tfoot>
                </table>
            </div>
            {extent.map(|extent| view! { <div class="controls pager"><span>{extent}</span>{pager.into_iter().map(|each| control(app, each)).collect_view()}</div> })}
        </section>
    }
}

fn cell(
    app: App,
    Shown {
        text,
        full,
        tip,
        tone,
        shade,
        link,
    }: Shown,
    numeric: bool,
) -> impl IntoView + use<> {
    let content = match (link, full) {
        (Some(link), _) => {
            view! { <button class="link" title=link.label on:click=click(app, link.action)>{text}</button> }.into_any()
        }
        // Focus unfolds the whole name, which suits a keyboard and a finger.
        (_, Some(full)) => {
            view! { <span class="name" tabindex="0"><span>{text}</span><span>{full.as_str()}</span></span> }.into_any()
        }
        _ => text.into_any(),
    };
    let (class, tip) = (
        format!("{} {}", if numeric { "number" } else { "" }, tone.class()),
        full.map_or(tip, |full| full.to_string()),
    );
    view! { <td class=class title=(!tip.is_empty()).then_some(tip) style=("--shade", shade.map(|shade| format!("{shade:.2}")))>{content}</td> }
}

/// From the report without its private details.
fn copy(app: App, id: Sym) {
    let mut shared = app
        .report
        .with_untracked(|report| share::for_file(report, Choices::WHOLE));
    shared.view.pages.clear();
    let text = present::find_table(&present::render(&shared, Screen::DOCUMENT), id)
        .map(markdown::table)
        .unwrap_or_default();
    download::copy(&text, move |copied| {
        app.toast.set(
            if copied {
                "The table is on the clipboard."
            } else {
                "The browser refused the clipboard. Use Export instead."
            }
            .into(),
        )
    });
}
