//! A chart with its tools: saving, its data, and zooming by drag.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::{app::App, blocks, download, shell};
use crate::{
    model::words::snake_case,
    present::{
        self,
        chart::{Chart, PLOT_MARGINS},
    },
    report::share::{self, Choices},
};

pub fn chart(
    app: App,
    Chart {
        title,
        svg,
        note,
        data,
        zoom,
    }: Chart,
    number: usize,
) -> impl IntoView {
    // From where and to where the pointer has been dragged, in pixels.
    let (drag, can_zoom) = (RwSignal::new(None::<(f64, f64)>), zoom.is_some());
    let place = |event: &ev::PointerEvent| {
        let frame = event
            .current_target()
            .map(|frame| frame.unchecked_into::<web_sys::Element>().get_bounding_client_rect());
        frame.map_or((0.0, 1.0), |frame| {
            (f64::from(event.client_x()) - frame.left(), frame.width())
        })
    };
    let release = move |event: ev::PointerEvent| {
        let (dragged, (to, width)) = (drag.write().take(), place(&event));
        let fraction = |x: f64| {
            ((x - f64::from(PLOT_MARGINS.0)) / (width - f64::from(PLOT_MARGINS.0 + PLOT_MARGINS.1))).clamp(0.0, 1.0)
        };
        if let Some((zoom, (from, _))) = zoom.as_ref().zip(dragged.filter(|(from, _)| (to - from).abs() > 4.0)) {
            let _ = app.apply(&zoom.action, &format!("{} {}", fraction(from), fraction(to)));
        }
    };
    let band = move || {
        drag.get().map(|(from, to)| view! { <div class="band" style:left=format!("{}px", from.min(to)) style:width=format!("{}px", (to - from).abs())></div> })
    };
    view! {
        <figure>
            <div class="caption">
                <h3>{title}</h3>
                <button class="quiet" on:click=move |_| save(app, number, "svg")>"SVG"</button>
                <button class="quiet" on:click=move |_| save(app, number, "png")>"PNG"</button>
            </div>
            <div class="plot" class:zoomable=can_zoom
                on:pointerdown=move |event| drag.set(can_zoom.then(|| (place(&event).0, place(&event).0)))
                on:pointermove=move |event| { if let Some((from, _)) = drag.get_untracked() { drag.set(Some((from, place(&event).0))) } }
                on:pointerup=release
                on:pointerleave=move |_| drag.set(None)>
                <div inner_html=svg></div>
                {band}
            </div>
            <p class="muted">{note}</p>
            {blocks::block(app, *data, &mut 0)}
        </figure>
    }
}

/// From the report without its private details.
fn save(app: App, number: usize, ending: &'static str) {
    let shared = app
        .report
        .with_untracked(|report| share::for_file(report, Choices::WHOLE));
    let Some(chart) = present::charts(&present::render(&shared, untrack(|| shell::screen(app))))
        .nth(number)
        .cloned()
    else {
        return;
    };
    spawn_local(async move {
        let content = if ending == "png" {
            download::png(&chart.svg).await
        } else {
            download::blob(chart.svg.as_bytes(), download::SVG)
        };
        download::save(app, &format!("{}.{ending}", snake_case(&chart.title)), content);
    });
}
