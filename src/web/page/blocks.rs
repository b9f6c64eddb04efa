//! A view's blocks as elements.

use leptos::prelude::*;

use super::{app::App, chart, control, table};
use crate::present::{Block, Figure, Widget};

/// `charts` counts the charts drawn so far.
pub fn all(app: App, blocks: Vec<Block>, charts: &mut usize) -> Vec<AnyView> {
    blocks.into_iter().map(|shown| block(app, shown, charts)).collect()
}

pub fn block(app: App, block: Block, charts: &mut usize) -> AnyView {
    match block {
        Block::Answer(text) => view! { <h2 class="answer" aria-live="polite">{text}</h2> }.into_any(),
        Block::Heading(text) => view! { <h2>{text}</h2> }.into_any(),
        Block::Text(text) => view! { <p>{text}</p> }.into_any(),
        Block::List(items) => view! { <ul class="findings">{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul> }.into_any(),
        Block::Facts(facts) => {
            let fact = |(key, value): (String, String)| view! { <div><dt>{key}</dt><dd>{value}</dd></div> };
            view! { <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl> }.into_any()
        }
        Block::Figures(figures) => {
            let figure = |Figure { label, value, unit, tip }| view! { <div title=tip><dt>{label}</dt><dd>{value}" "<small>{unit}</small></dd></div> };
            view! { <dl class="figures">{figures.into_iter().map(figure).collect_view()}</dl> }.into_any()
        }
        Block::Notices(notices) => {
            let notice = |notice: crate::model::Notice| view! { <li class=notice.level.key()>{notice.to_string()}</li> };
            view! { <ul class="notices">{notices.into_iter().map(notice).collect_view()}</ul> }.into_any()
        }
        Block::Controls(controls) => view! { <div class="controls">{controls.into_iter().map(|each| control::control(app, each)).collect_view()}</div> }.into_any(),
        Block::Table(shown) => table::table(app, shown).into_any(),
        Block::Charts(shown) => {
            let first = std::mem::replace(charts, *charts + shown.len());
            view! { <div class="charts">{(first..).zip(shown).map(|(number, each)| chart::chart(app, each, number)).collect_view()}</div> }.into_any()
        }
        Block::Fold(toggle, inner) => {
            let is_open = matches!(toggle.widget, Widget::Toggle(true)).to_string();
            view! {
                <div class="fold">
                    <button id=toggle.id aria-expanded=is_open on:click=control::click(app, toggle.action)>{toggle.label}</button>
                    {all(app, inner, charts)}
                </div>
            }
            .into_any()
        }
    }
}
