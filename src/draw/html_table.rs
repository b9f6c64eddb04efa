//! A table as a real `<table>`.

use itertools::Itertools;

use crate::present::{Control, Header, Order, Row, Shown, Table, Tone, Widget, format::escaped};

/// How many classes `style/page.css` has for shades, past the blank one.
const SHADES: f64 = 5.0;

/// `inner` is markup already.
pub fn element(name: &str, class: &str, inner: &str) -> String {
    match class {
        "" => format!("<{name}>{inner}</{name}>"),
        _ => format!("<{name} class=\"{class}\">{inner}</{name}>"),
    }
}

/// `attributes` and `inner` are markup already.
pub fn button(control: &Control, attributes: &str, inner: &str) -> String {
    format!(
        r#"<button id="{}" data-control {attributes}>{inner}</button>"#,
        escaped(&control.face.id)
    )
}

pub fn table(table: &Table) -> String {
    let rows = |rows: &[Row]| rows.iter().map(|row| self::row(row, &table.headers)).join("");
    let head = element("tr", "", &table.headers.iter().map(header).join(""));
    let parts = [
        element("thead", "", &head),
        element("tbody", "", &rows(&table.rows)),
        element("tfoot", "", &rows(&table.totals)),
    ];
    element("table", "", &parts.concat())
}

/// Empty where the table has one page.
pub fn pager(table: &Table) -> String {
    let buttons = table
        .pager
        .iter()
        .map(|control| button(control, "", &escaped(&control.face.label)))
        .join("");
    table
        .extent
        .as_deref()
        .map(|extent| element("span", "", &escaped(extent)) + &buttons)
        .unwrap_or_default()
}

fn column_classes(header: &Header) -> impl Iterator<Item = &'static str> {
    [
        header.is_numeric.then_some("number"),
        header.is_minor.then_some("minor"),
    ]
    .into_iter()
    .flatten()
}

fn header(header: &Header) -> String {
    let order = match header.order {
        Some(Order::Ascending) => r#" aria-sort="ascending""#,
        Some(Order::Descending) => r#" aria-sort="descending""#,
        None => "",
    };
    let label = escaped(&header.label);
    let content = header
        .sort
        .as_ref()
        .map_or_else(|| element("span", "", &label), |sort| button(sort, "", &label));
    format!(
        r#"<th scope="col" class="{}" title="{}"{order}>{content}</th>"#,
        column_classes(header).join(" "),
        escaped(header.tip)
    )
}

fn row(row: &Row, headers: &[Header]) -> String {
    let mut cells = String::new();
    for (at, (shown, header)) in row.cells.iter().zip(headers).enumerate() {
        let content = match &row.link {
            Some(link) if at == 0 => element(
                "div",
                "run",
                &(row.tick.as_ref().map(tick).unwrap_or_default()
                    + &button(link, r#"class="link""#, &escaped(&shown.text))),
            ),
            _ => content(shown),
        };
        cells += &cell(shown, header, &content);
    }
    element("tr", "", &cells)
}

fn tick(control: &Control) -> String {
    let checked = if control.face.widget == (Widget::Toggle { is_on: true }) {
        " checked"
    } else {
        ""
    };
    format!(
        r#"<input type="checkbox" id="{}" data-control aria-label="{}"{checked}>"#,
        escaped(&control.face.id),
        escaped(&control.face.label)
    )
}

/// Focus unfolds the whole of a shortened name, which suits a keyboard and a finger.
fn content(shown: &Shown) -> String {
    match shown.full {
        Some(full) => format!(
            r#"<span class="name" tabindex="0"><span>{}</span><span>{}</span></span>"#,
            escaped(&shown.text),
            escaped(&full)
        ),
        None => escaped(&shown.text),
    }
}

fn cell(shown: &Shown, header: &Header, content: &str) -> String {
    let tone = match shown.tone {
        Tone::Plain => None,
        Tone::Good => Some("good"),
        Tone::Bad => Some("bad"),
        Tone::Muted => Some("muted"),
    };
    let mut classes = column_classes(header).chain(tone).join(" ");
    if let Some(shade) = shown.shade {
        classes += &format!(" shade-{}", (shade * SHADES).round());
    }
    let tip = shown.full.map_or(shown.tip.as_str(), |full| full.as_str());
    let title = if tip.is_empty() {
        String::new()
    } else {
        format!(r#" title="{}""#, escaped(tip))
    };
    format!(r#"<td class="{classes}"{title}>{content}</td>"#)
}
