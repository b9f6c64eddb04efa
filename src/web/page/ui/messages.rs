//! Progress, errors, and news of what has just happened.

use leptos::prelude::*;

use crate::web::page::{app::App, intake};

pub fn progress(app: App) -> impl IntoView {
    let is_under_way = Memo::new(move |_| app.progress.read().is_some());
    let percent = move || Some((app.progress.read().as_ref()?.done? * 100.0) as u32);
    let text = move || app.progress.get().map(|progress| progress.text);
    let bar = move || {
        view! {
            <div class="progress">
                <progress aria-label="Progress" max="100" value=percent></progress>
                <span>{text}</span>
                <button on:click=move |_| intake::cancel(app)>"Cancel"</button>
            </div>
        }
    };
    move || is_under_way.get().then(bar)
}

pub fn errors(app: App) -> Option<impl IntoView> {
    let errors = Some(app.errors.get()).filter(|errors| !errors.is_empty())?;
    Some(view! {
        <div class="errors">
            <div role="alert">{errors.into_iter().map(|error| view! { <p>{error}</p> }).collect_view()}</div>
            <button on:click=move |_| app.errors.set(Vec::new())>"Dismiss"</button>
        </div>
    })
}

pub fn toast(app: App) -> impl IntoView {
    let content = move || {
        let text = Some(app.toast.get()).filter(|text| !text.is_empty())?;
        Some(view! {
            <span>{text}</span>
            <button class="quiet" aria-label="Close this message" on:click=move |_| app.toast.set(String::new())>"×"</button>
        })
    };
    view! { <div class="toast" role="status">{content}</div> }
}
