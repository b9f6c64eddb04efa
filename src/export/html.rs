//! A view as one HTML file that needs no script and loads nothing.

use crate::{
    present::{self, Block, Row, Screen, Shown, Table, format::escaped},
    report::Report,
};

/// The page, which has these rules loaded already, passes its own.
#[cfg(feature = "cli")]
pub const STYLE: &str = include_str!("../../style/page.css");

/// Takes a report that `share` has prepared.
pub fn page(report: &Report, style: &str) -> String {
    let title = escaped(if report.title.is_empty() {
        "perfdrop report"
    } else {
        &report.title
    });
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{title}</title><style>{style}</style><main class=\"document\"><h1>{title}</h1><p class=\"note\">{}</p>{}</main></html>",
        escaped(&report.note),
        all(&present::render(report, Screen::DOCUMENT), block),
    )
}

fn all<T>(items: &[T], html: impl Fn(&T) -> String) -> String {
    items.iter().map(html).collect()
}

fn tag(name: &str, class: &str, inner: &str) -> String {
    if inner.is_empty() {
        String::new()
    } else {
        format!("<{name} class=\"{class}\">{inner}</{name}>")
    }
}

fn block(shown: &Block) -> String {
    let text = |name: &str, class: &str, text: &str| tag(name, class, &escaped(text));
    match shown {
        Block::Answer(answer) => text("h2", "answer", answer),
        Block::Heading(heading) => text("h2", "", heading),
        Block::Text(paragraph) => text("p", "", paragraph),
        Block::List(items) => tag("ul", "findings", &all(items, |item| text("li", "", item))),
        Block::Facts(facts) => tag(
            "dl",
            "facts",
            &all(facts, |(key, value)| {
                tag("div", "", &(text("dt", "", key) + &text("dd", "", value)))
            }),
        ),
        Block::Figures(figures) => {
            let figure = |figure: &present::Figure| {
                text("dt", "", &figure.label)
                    + &tag(
                        "dd",
                        "",
                        &(escaped(&figure.value) + " " + &text("small", "", &figure.unit)),
                    )
            };
            tag("dl", "figures", &all(figures, |each| tag("div", "", &figure(each))))
        }
        Block::Notices(notices) => tag(
            "ul",
            "notices",
            &all(notices, |notice| text("li", notice.level.key(), &notice.to_string())),
        ),
        Block::Table(shown) => table(shown),
        Block::Charts(charts) => tag(
            "div",
            "charts",
            &all(charts, |chart| {
                tag(
                    "figure",
                    "",
                    &(text("h3", "", &chart.title) + &chart.svg + &text("p", "muted", &chart.note)),
                )
            }),
        ),
        Block::Fold(_, inner) => all(inner, block),
        Block::Controls(_) => String::new(),
    }
}

fn table(table: &Table) -> String {
    let align = |numeric: bool| if numeric { "number" } else { "" };
    let cell = |(cell, header): (&Shown, &present::Header)| {
        let (tip, shade) = (
            escaped(cell.full.map_or(&cell.tip, |full| full.as_str())),
            cell.shade.unwrap_or(0.0),
        );
        let shade = if shade > 0.0 {
            format!(" style=\"--shade:{shade:.2}\"")
        } else {
            String::new()
        };
        format!(
            "<td class=\"{} {}\" title=\"{tip}\"{shade}>{}</td>",
            align(header.numeric),
            cell.tone.class(),
            escaped(&cell.text)
        )
    };
    let row = |row: &Row| {
        tag(
            "tr",
            if row.is_total { "total" } else { "" },
            &row.cells.iter().zip(&table.headers).map(cell).collect::<String>(),
        )
    };
    let head = all(&table.headers, |header| {
        format!(
            "<th class=\"{}\">{}</th>",
            align(header.numeric),
            escaped(&header.control.label)
        )
    });
    let extent = tag("p", "muted", table.extent.as_deref().unwrap_or_default());
    format!(
        "<section><h3>{}</h3><div class=\"scroll\"><table><thead><tr>{head}</tr></thead><tbody>{}</tbody></table></div>{extent}</section>",
        escaped(&table.title),
        all(&table.rows, row)
    )
}
