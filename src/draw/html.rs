//! Blocks as HTML: in parts for the page, or as one file that needs no script and loads nothing.
//!
//! An element with `data-control` stands for the control that has its id.

use itertools::Itertools;

pub use super::html_table::{pager, table};
use super::{
    html_table::{button, element},
    svg,
};
use crate::{
    model::Notice,
    present::{
        Block, Fact, Figure,
        chart::{Chart, Key},
        format::escaped,
    },
    report::Document,
};

/// The page, which has these rules loaded already, passes its own.
#[cfg(feature = "cli")]
pub const STYLE: &str = include_str!("../../style/page.css");
const FILE_WIDTH: i32 = 1100;

/// Takes a document that `share` has prepared, and its blocks.
pub fn file(document: &Document, blocks: &[Block], style: &str) -> String {
    let title = escaped(if document.title().is_empty() {
        "perfdrop report"
    } else {
        document.title()
    });
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{title}</title><style>{style}</style><main class=\"document\"><h1>{title}</h1><p class=\"note\">{}</p>{}</main></html>",
        escaped(document.note()),
        blocks.iter().map(block).join(""),
    )
}

fn text(name: &str, class: &str, text: &str) -> String {
    element(name, class, &escaped(text))
}

/// The page draws controls, and the frames of tables and charts, itself.
pub fn block(block: &Block) -> String {
    match block {
        Block::Answer(answer) => text("h2", "answer", answer),
        Block::Heading(heading) => text("h2", "heading", heading),
        Block::Text(paragraph) => text("p", "remark", paragraph),
        Block::List(items) => element(
            "ul",
            "findings",
            &items.iter().map(|item| text("li", "", item)).join(""),
        ),
        Block::Facts(facts) => element("dl", "facts", &facts.iter().map(fact).join("")),
        Block::Figures(figures) => element("dl", "figures", &figures.iter().map(figure).join("")),
        Block::Notices(notices) => element("ul", "notices", &notices.iter().map(notice).join("")),
        Block::Table(shown) => element(
            "section",
            "table",
            &(text("h3", "", &shown.title) + &element("div", "scroll", &table(shown))),
        ),
        Block::Charts(charts) => {
            let width = svg::share_width(FILE_WIDTH, charts.len());
            element(
                "div",
                "charts",
                &charts.iter().map(|chart| still_chart(chart, width)).join(""),
            )
        }
        Block::Controls(..) => String::new(),
    }
}

fn fact(Fact { name, value }: &Fact) -> String {
    element("div", "", &(text("dt", "", name) + &text("dd", "", value)))
}

fn figure(
    Figure {
        label,
        value,
        unit,
        tip,
    }: &Figure,
) -> String {
    format!(
        r#"<div title="{}">{}<dd>{} {}</dd></div>"#,
        escaped(tip),
        text("dt", "", label),
        escaped(value),
        text("small", "", unit)
    )
}

fn notice(notice: &Notice) -> String {
    text("li", notice.level.key(), &notice.to_string())
}

fn still_chart(chart: &Chart, width: i32) -> String {
    let svg = svg::draw(chart, width).svg(&chart.title);
    let parts = [
        text("h3", "", &chart.title),
        legend(chart),
        element("div", "plot", &svg),
        text("p", "", &chart.note),
    ];
    element("figure", "", &parts.concat())
}

pub fn legend(chart: &Chart) -> String {
    element("ul", "legend", &chart.legend.iter().map(legend_entry).join(""))
}

fn legend_entry(key: &Key) -> String {
    let content = svg::swatch(key) + &text("span", "", &key.name);
    let entry = match key.toggle.as_ref().zip(key.isolate.as_ref()) {
        Some((toggle, isolate)) => {
            let pressed = format!(r#"aria-pressed="{}""#, !key.is_hidden);
            let only = format!(r#"class="only" aria-label="Only {}""#, escaped(&key.name));
            button(toggle, &pressed, &content) + &button(isolate, &only, "only")
        }
        None => content,
    };
    format!(
        r#"<li data-series="{}" class="{}">{entry}</li>"#,
        key.series,
        if key.is_hidden { "off" } else { "" }
    )
}
