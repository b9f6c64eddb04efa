//! A declared control as a form element.

use leptos::{ev, prelude::*};
use web_sys::HtmlInputElement;

use super::app::App;
use crate::present::{Action, Control, Widget};

pub fn click(app: App, action: Action) -> impl FnMut(ev::MouseEvent) + 'static {
    move |_| app.apply(&action, "").unwrap_or_else(|error| app.fail(error))
}

/// What is wrong with a value is said beside its field.
fn typed(app: App, action: Action) -> impl FnMut(ev::Event) + 'static {
    move |event| {
        let field: HtmlInputElement = event_target(&event);
        // Tried on a copy, so that a refused value stays in the field.
        let mut changed = app.report.get_untracked();
        match action(&mut changed, &field.value()) {
            Ok(()) => {
                field.set_custom_validity("");
                app.change(|report| *report = changed);
            }
            Err(error) => {
                field.set_custom_validity(&error);
                field.report_validity();
            }
        }
    }
}

pub fn control(
    app: App,
    Control {
        id,
        label,
        widget,
        action,
    }: Control,
) -> AnyView {
    match widget {
        Widget::Select(options, chosen) => {
            let option = |(value, text): (String, String)| view! { <option prop:selected={value == chosen} value=value.clone()>{text}</option> };
            let change = move |event| app.apply(&action, &event_target_value(&event)).unwrap_or_else(|error| app.fail(error));
            view! { <label><span>{label}</span><select id=id on:change=change>{options.into_iter().map(option).collect_view()}</select></label> }.into_any()
        }
        Widget::Text(value, hint) => view! { <label><span>{label}</span><input id=id type="text" placeholder=hint prop:value=value on:change=typed(app, action) /></label> }.into_any(),
        Widget::Search(value, hint) => view! { <label><span>{label}</span><input id=id type="search" placeholder=hint prop:value=value on:input=typed(app, action) /></label> }.into_any(),
        Widget::Toggle(on) => view! { <label class="toggle"><input id=id type="checkbox" prop:checked=on on:click=click(app, action) /><span>{label}</span></label> }.into_any(),
        Widget::Link => view! { <button id=id class="link" on:click=click(app, action)>{label}</button> }.into_any(),
        Widget::Dimension { levels, is_open, tone } => {
            view! {
                <button id=id class=format!("dimension {}", tone.class()) aria-expanded=is_open.to_string() on:click=click(app, action)>
                    <b>{label}</b>" "{levels}
                </button>
            }
            .into_any()
        }
        Widget::Button | Widget::Tab(_) | Widget::Chip => {
            let pressed = if let Widget::Tab(chosen) = widget { Some(chosen.to_string()) } else { None };
            let removes = matches!(widget, Widget::Chip).then(|| format!("Remove {label}"));
            view! { <button id=id class:chip=removes.is_some() aria-pressed=pressed aria-label=removes.clone() on:click=click(app, action)>{label}</button> }.into_any()
        }
    }
}
