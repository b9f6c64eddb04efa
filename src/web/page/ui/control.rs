//! A control's face as a form element.

use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::{HtmlInputElement, HtmlSelectElement};

use super::search::search;
use crate::{
    engine::{Reply, Request},
    present::{Face, Widget, format::escaped},
    web::page::{app::App, client},
};

pub fn press(app: App, id: &str) {
    client::tell(
        app,
        Request::Use {
            control: id.into(),
            value: String::new(),
        },
    );
}

pub fn control(app: App, Face { id, label, widget }: Face) -> AnyView {
    let mut look = ButtonLook::default();
    match widget {
        Widget::Select { options, chosen } => return select(app, id, label, &options, chosen).into_any(),
        Widget::Text { text, hint } => return field(app, id, label, text, hint).into_any(),
        Widget::Search {
            text,
            hint,
            completions,
        } => return search(app, id, label, text, hint, completions).into_any(),
        Widget::Toggle { is_on } => return toggle(app, id, label, is_on).into_any(),
        Widget::Button => {}
        Widget::Link => look.class = "link",
        Widget::Tab { is_chosen } => {
            look = ButtonLook {
                class: "tab",
                is_pressed: Some(is_chosen),
                ..look
            }
        }
        Widget::Chip => {
            look = ButtonLook {
                class: "chip",
                spoken: Some(format!("Remove {label}")),
                ..look
            }
        }
        Widget::Fold { is_open } => {
            look = ButtonLook {
                class: "fold",
                is_open: Some(is_open),
                ..look
            }
        }
        Widget::Dimension {
            levels,
            is_factor,
            is_open,
        } => {
            let class = if is_factor { "dimension" } else { "dimension muted" };
            look = ButtonLook {
                class,
                is_open: Some(is_open),
                detail: Some(levels),
                ..look
            };
        }
    }
    button(app, id, label, look).into_any()
}

#[derive(Default)]
struct ButtonLook {
    class: &'static str,
    /// In place of its label, for a screen reader.
    spoken: Option<String>,
    is_pressed: Option<bool>,
    is_open: Option<bool>,
    detail: Option<String>,
}

fn button(app: App, id: String, label: String, look: ButtonLook) -> impl IntoView {
    let word = |state: Option<bool>| state.map(|is_so| is_so.to_string());
    let own = id.clone();
    view! {
        <button id=id class=look.class aria-label=look.spoken aria-pressed=word(look.is_pressed) aria-expanded=word(look.is_open)
            on:click=move |_| press(app, &own)>
            <span>{label}</span>
            {look.detail.map(|detail| format!(" {detail}"))}
        </button>
    }
}

fn toggle(app: App, id: String, label: String, is_on: bool) -> impl IntoView {
    let own = id.clone();
    view! {
        <label class="toggle">
            <input id=id type="checkbox" prop:checked=is_on on:change=move |_| press(app, &own) />
            <span>{label}</span>
        </label>
    }
}

/// With nothing chosen it is a menu, which shows its label in place of a choice.
fn select(app: App, id: String, label: String, options: &[String], chosen: Option<usize>) -> impl IntoView + use<> {
    let is_a_menu = chosen.is_none();
    let mut markup = if is_a_menu {
        format!(r#"<option value="" selected>{}</option>"#, escaped(&label))
    } else {
        String::new()
    };
    for (at, option) in options.iter().enumerate() {
        let selected = if chosen == Some(at) { " selected" } else { "" };
        markup += &format!(r#"<option value="{at}"{selected}>{}</option>"#, escaped(option));
    }
    let choose = move |event: ev::Event| {
        let select: HtmlSelectElement = event_target(&event);
        if !select.value().is_empty() {
            client::tell(
                app,
                Request::Use {
                    control: select.id(),
                    value: select.value(),
                },
            );
        }
        if is_a_menu {
            select.set_selected_index(0);
        }
    };
    let spoken = label.clone();
    view! {
        <label class="pill" class:menu=is_a_menu>
            <span aria-hidden="true">{label}</span>
            <select id=id aria-label=spoken inner_html=markup on:change=choose></select>
        </label>
    }
}

/// What is wrong with a value is said beside its field, and the value stays there to be mended.
fn field(app: App, id: String, label: String, text: String, hint: String) -> impl IntoView {
    let enter = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        let answer = client::ask(
            app,
            Request::Use {
                control: input.id(),
                value: input.value(),
            },
        );
        spawn_local(async move {
            if let Reply::Refused(why) = answer.await.reply {
                input.set_custom_validity(&why);
                input.report_validity();
            } else {
                leptos::task::tick().await;
                input.set_value(&input.default_value());
            }
        });
    };
    let mend = |event: ev::Event| event_target::<HtmlInputElement>(&event).set_custom_validity("");
    let entered = text.clone();
    view! {
        <label class="pill">
            <span>{label}</span>
            <input id=id type="text" placeholder=hint value=entered prop:value=text on:change=enter on:input=mend />
        </label>
    }
}
