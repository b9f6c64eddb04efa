//! A chart that answers the pointer: hover gives values, a click opens the run, and a drag zooms.

use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::{control::control, outputs};
use crate::{
    draw::svg::{At, Hit, Rect},
    engine::{Figure, Output, Request, Sharing},
    report::Place,
    web::page::{app::App, client},
};

/// How far from a point the pointer still means it, in pixels.
const REACH: f64 = 28.0;
/// A shorter drag is a click.
const SHORTEST_DRAG: i32 = 6;

#[derive(Clone, Copy)]
struct Pointer {
    app: App,
    figure: NodeRef<html::Figure>,
    chart: StoredValue<Chart>,
    hovered: RwSignal<Option<Hover>>,
    drag: RwSignal<Option<Drag>>,
}

struct Chart {
    id: String,
    hits: Vec<Hit>,
    zoomable: Vec<Rect>,
}

#[derive(Clone, PartialEq)]
struct Hover {
    hit: Hit,
    /// The place on it that is nearest to the pointer.
    at: At,
    /// Its tooltip opens towards the middle.
    is_on_the_right: bool,
}

#[derive(Clone, Copy)]
struct Drag {
    from: At,
    to: At,
}

pub fn figure(
    app: App,
    Figure {
        id,
        title,
        note,
        tools,
        legend,
        svg,
        hits,
        zoomable,
    }: Figure,
) -> impl IntoView {
    let can_zoom = !zoomable.is_empty();
    let pointer = Pointer {
        app,
        figure: NodeRef::new(),
        chart: StoredValue::new(Chart { id, hits, zoomable }),
        hovered: RwSignal::new(None),
        drag: RwSignal::new(None),
    };
    let output = move || Output::Chart(pointer.chart.read_value().id.clone());
    let opens_a_run = move || {
        pointer
            .hovered
            .read()
            .as_ref()
            .is_some_and(|hover| hover.hit.run.is_some())
    };
    view! {
        <figure node_ref=pointer.figure on:pointerleave=move |event| pointer.leave(&event)>
            <div class="caption">
                <h3>{title}</h3>
                {tools.into_iter().map(|tool| control(app, tool)).collect_view()}
                <button on:click=move |_| outputs::save(app, output(), Sharing::for_file())>"SVG"</button>
                <button on:click=move |_| outputs::save_as_png(app, output())>"PNG"</button>
            </div>
            <div inner_html=legend on:pointerover=move |event| pointer.light(series_under(&event))></div>
            <div class="plot" class:zoomable=can_zoom class:opens=opens_a_run
                on:pointerdown=move |event| pointer.press(&event)
                on:pointermove=move |event| pointer.travel(&event)
                on:pointerup=move |event| pointer.release(&event)
                on:pointercancel=move |_| pointer.drag.set(None)>
                <div inner_html=svg></div>
                {move || pointer.drag.get().filter(Drag::is_long).map(selection)}
                {move || pointer.hovered.get().map(tooltip)}
            </div>
            <p>{note}</p>
        </figure>
    }
}

impl Drag {
    fn is_long(&self) -> bool {
        (self.to.x - self.from.x).abs() >= SHORTEST_DRAG
    }
}

impl Pointer {
    fn press(self, event: &ev::PointerEvent) {
        let at = place(event).at;
        if event.button() == 0 && self.chart.read_value().zoomable.iter().any(|area| area.holds(at)) {
            self.drag.set(Some(Drag { from: at, to: at }));
            if let Some(plot) = plot(event) {
                plot.set_pointer_capture(event.pointer_id()).ok();
            }
        }
    }

    fn travel(self, event: &ev::PointerEvent) {
        let drag = self.drag.get_untracked().map(|drag| Drag {
            to: place(event).at,
            ..drag
        });
        if drag.is_some() {
            self.drag.set(drag);
        }
        self.hover(if drag.is_some_and(|drag| drag.is_long()) {
            None
        } else {
            self.nearest(event)
        });
    }

    /// A finger cannot hover, so its first tap shows the values and its second opens the run.
    fn release(self, event: &ev::PointerEvent) {
        let drag = self.drag.write().take();
        if let Some(Drag { from, to }) = drag.filter(Drag::is_long) {
            return client::tell(
                self.app,
                Request::Drag {
                    chart: self.chart.read_value().id.clone(),
                    from,
                    to,
                },
            );
        }
        let nearest = self.nearest(event);
        let run = |hover: &Option<Hover>| hover.as_ref().and_then(|hover| hover.hit.run);
        match run(&nearest) {
            Some(id) if event.button() == 0 && run(&self.hovered.read_untracked()) == Some(id) => {
                client::tell(self.app, Request::Go(Place::of_run(id)));
            }
            _ => self.hover(nearest),
        }
    }

    fn leave(self, event: &ev::PointerEvent) {
        if event.pointer_type() != "touch" {
            self.hover(None);
            self.light(None);
        }
    }

    fn nearest(self, event: &ev::PointerEvent) -> Option<Hover> {
        let Placed { at, width } = place(event);
        let chart = self.chart.read_value();
        let hit = chart
            .hits
            .iter()
            .min_by(|a, b| a.area.distance_to(at).total_cmp(&b.area.distance_to(at)))?;
        let hover = || Hover {
            hit: hit.clone(),
            at: hit.area.nearest_to(at),
            is_on_the_right: at.x > width / 2,
        };
        (hit.area.distance_to(at) <= REACH).then(hover)
    }

    fn hover(self, hover: Option<Hover>) {
        if *self.hovered.read_untracked() != hover {
            let is_on_a_plot = !self.chart.read_value().zoomable.is_empty();
            self.light(
                hover
                    .as_ref()
                    .filter(|_| is_on_a_plot)
                    .map(|hover| hover.hit.series.to_string()),
            );
            self.hovered.set(hover);
        }
    }

    /// Dims every series but one, in the picture and in the legend.
    fn light(self, series: Option<String>) {
        let Some(Ok(all)) = self
            .figure
            .get_untracked()
            .map(|figure| figure.query_selector_all("[data-series]"))
        else {
            return;
        };
        for element in (0..all.length())
            .filter_map(|at| all.get(at))
            .map(JsCast::unchecked_into::<Element>)
        {
            let is_dim = series.is_some() && element.get_attribute("data-series") != series;
            element.class_list().toggle_with_force("dim", is_dim).ok();
        }
    }
}

/// Where the pointer is in a plot, and how wide that is.
#[derive(Default)]
struct Placed {
    at: At,
    width: i32,
}

fn plot(event: &ev::PointerEvent) -> Option<Element> {
    event_target::<Element>(event).closest(".plot").ok()?
}

fn place(event: &ev::PointerEvent) -> Placed {
    let Some(frame) = plot(event).map(|plot| plot.get_bounding_client_rect()) else {
        return Placed::default();
    };
    Placed {
        at: At::new(
            event.client_x() - frame.left() as i32,
            event.client_y() - frame.top() as i32,
        ),
        width: frame.width() as i32,
    }
}

fn series_under(event: &ev::PointerEvent) -> Option<String> {
    event_target::<Element>(event)
        .closest("li:not(.off)")
        .ok()??
        .get_attribute("data-series")
}

fn pixels(length: i32) -> String {
    format!("{length}px")
}

fn selection(Drag { from, to }: Drag) -> impl IntoView {
    let span = Rect::between(from, to);
    view! {
        <div class="selection" style:left=pixels(span.left) style:top=pixels(span.top)
            style:width=pixels(span.width()) style:height=pixels(span.height())></div>
    }
}

fn tooltip(
    Hover {
        hit,
        at,
        is_on_the_right,
    }: Hover,
) -> impl IntoView {
    view! {
        <div class="pointer" class:right=is_on_the_right style:left=pixels(at.x) style:top=pixels(at.y)>
            <div role="tooltip">
                <b>{hit.title}</b>
                {hit.lines.into_iter().map(|line| view! { <div>{line}</div> }).collect_view()}
            </div>
        </div>
    }
}
