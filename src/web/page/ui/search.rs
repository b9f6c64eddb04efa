//! A field that applies with each key, and the ways to finish what is typed into it.

use std::cell::Cell;

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};

use crate::{
    engine::Request,
    present::Completion,
    web::page::{app::App, client},
};

thread_local!(static IS_ASKING: Cell<bool> = const { Cell::new(false) });

pub fn search(
    app: App,
    id: String,
    label: String,
    text: String,
    hint: String,
    completions: Vec<Completion>,
) -> impl IntoView {
    // The user may have typed on since this frame was asked for.
    let text = input(&id)
        .filter(|_| IS_ASKING.get())
        .map_or(text, |input| input.value());
    let offers = completions
        .into_iter()
        .map(|completion| offer(app, id.clone(), completion))
        .collect_view();
    view! {
        <div class="search" on:keydown=move_focus>
            <input id=id type="search" aria-label=label.clone() placeholder=format!("{label}: {hint}") autocomplete="off" spellcheck="false"
                prop:value=text on:input=move |event| apply(app, event_target(&event)) />
            <div class="completions">{offers}</div>
        </div>
    }
}

fn input(id: &str) -> Option<HtmlInputElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

/// Keys that come while the engine is busy are sent together.
fn apply(app: App, input: HtmlInputElement) {
    if IS_ASKING.replace(true) {
        return;
    }
    spawn_local(async move {
        let mut sent = None;
        while sent != Some(input.value()) {
            sent = Some(input.value());
            client::ask(
                app,
                Request::Use {
                    control: input.id(),
                    value: input.value(),
                },
            )
            .await;
            leptos::task::tick().await;
        }
        IS_ASKING.set(false);
    });
}

fn offer(app: App, id: String, Completion { label, detail, text }: Completion) -> impl IntoView {
    let choose = move |_| {
        if let Some(input) = input(&id) {
            input.set_value(&text);
            input.focus().ok();
            apply(app, input);
        }
    };
    // The field keeps the focus, or the list would close before the click lands.
    let keep_focus = |event: ev::MouseEvent| event.prevent_default();
    view! { <button on:mousedown=keep_focus on:click=choose>{label}" "<small>{detail}</small></button> }
}

/// The arrow keys go from the field through its completions, and back.
fn move_focus(event: ev::KeyboardEvent) {
    let here: Element = event_target(&event);
    let is_the_field = here.tag_name() == "INPUT";
    let field = || here.parent_element()?.previous_element_sibling();
    let next = match event.key().as_str() {
        "ArrowDown" if is_the_field => here.next_element_sibling().and_then(|list| list.first_element_child()),
        "ArrowDown" => here.next_element_sibling(),
        "ArrowUp" if !is_the_field => here.previous_element_sibling().or_else(field),
        "Escape" if !is_the_field => field(),
        _ => None,
    };
    if let Some(next) = next {
        event.prevent_default();
        next.unchecked_ref::<HtmlElement>().focus().ok();
    }
}
