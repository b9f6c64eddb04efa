use itertools::{Itertools, iproduct};
use perfdrop::{
    draw::svg::{self, At, Picture},
    engine::{Output, Request},
    present::{
        chart::{Along, Axis, AxisKind, Chart, Form, Rule, Series, Stroke, Style, Zoom},
        format,
    },
    query::distribution::Xy,
    report::{Extent, MAIN_CHART, Page, Window},
};
use proptest::prelude::*;

use crate::{support::seeded, tab::Tab};

/// Every form and stroke of the same values, with the first as a limit.
fn charts(values: &[f64], kind: &AxisKind) -> Vec<Chart> {
    let axis = || Axis::new("Time", "ms", kind.clone());
    let chart = |form: Form, stroke: Stroke| {
        let series = Series::new(
            0,
            "a",
            Style::BLUE,
            stroke,
            values.iter().map(|&value| Xy { x: value, y: value }),
        );
        let rules = values
            .iter()
            .take(1)
            .map(|&value| Rule {
                on: Along::X,
                value,
                label: "limit".into(),
            })
            .collect();
        Chart {
            form,
            rules,
            ..Chart::plot("id", "", axis(), axis(), vec![series])
        }
    };
    let plots =
        [Stroke::Marked, Stroke::Columns(1.0), Stroke::Area, Stroke::Guide].map(|stroke| chart(Form::Plot, stroke));
    [
        &plots[..],
        &[chart(Form::Bars, Stroke::Bar), chart(Form::Heat, Stroke::Bar)],
    ]
    .concat()
}

fn drawn(chart: &Chart) -> String {
    svg::draw(chart, 600).svg("")
}

fn picture(tab: &Tab) -> Picture {
    svg::draw(&tab.chart(), 1200)
}

/// A row for each combination, whose throughput grows with each.
fn experiment(header: &str, rows: impl IntoIterator<Item = String>) -> Tab {
    let rows = rows
        .into_iter()
        .zip(1..)
        .map(|(row, at)| format!("{row},{}.5", 100 + 7 * at))
        .join("\n");
    let mut tab = Tab::with_text(&format!("{header},request_throughput\n{rows}\n"));
    tab.go(Page::Runs);
    tab
}

fn models(count: u32) -> Tab {
    experiment(
        "model,concurrency",
        iproduct!(0..count, [1, 2]).map(|(model, load)| format!("m{model},{load}")),
    )
}

#[test]
fn the_load_is_on_x_with_a_line_per_configuration_a_band_over_repeats_and_a_panel_per_workload() {
    let rows = iproduct!(["a", "b"], [128, 4096], [1, 8, 64], [1, 2, 3])
        .map(|(engine, length, load, run)| format!("{engine},{length},{load},{run}"));
    let chart = experiment("engine,input_length,concurrency,run", rows).chart();
    assert_eq!(chart.title, "Request throughput by concurrency");
    assert_eq!(
        chart.panels.iter().map(|panel| &panel.title).collect_vec(),
        ["input length 128", "input length 4096"]
    );
    assert_eq!(chart.legend.iter().map(|key| key.name).collect_vec(), ["a", "b"]);
    let first = &chart.panels[0].series[0].points[0];
    assert_eq!(
        (first.at.y, first.spread, first.repeats),
        (
            114.5,
            Some(Extent {
                low: 107.5,
                high: 121.5
            }),
            3
        )
    );
    assert_eq!(drawn(&chart).matches("<polygon").count(), 4);
}

#[test]
fn dimensions_that_are_no_numbers_get_bars_and_many_of_them_a_heat_map() {
    let grid = |engines: u32| {
        experiment(
            "engine,model",
            iproduct!(0..engines, 0..6).map(|(engine, model)| format!("e{engine},m{model}")),
        )
    };
    assert_eq!([grid(2).chart().form, grid(5).chart().form], [Form::Bars, Form::Heat]);
    assert_eq!([picture(&grid(2)).hits.len(), picture(&grid(5)).hits.len()], [12, 30]);
}

#[test]
fn the_user_picks_axes_colour_panels_mark_and_scales() {
    let mut tab = experiment(
        "engine,gpu,concurrency",
        iproduct!(["a", "b"], ["H100", "L4"], [1, 4, 16]).map(|(engine, gpu, load)| format!("{engine},{gpu},{load}")),
    );
    tab.choose("Colour", "gpu");
    let styles = tab
        .chart()
        .legend
        .iter()
        .map(|key| format!("{} {}", key.name, key.style.colour))
        .sorted()
        .collect_vec();
    assert_eq!(styles, ["H100, a 0", "H100, b 0", "L4, a 1", "L4, b 1"]);
    tab.choose("Panels", "engine");
    assert_eq!((tab.chart().panels.len(), tab.chart().legend.len()), (2, 2));
    tab.choose("X scale", "Log");
    tab.press("Log y");
    assert_eq!([tab.chart().x.kind, tab.chart().y.kind], [AxisKind::Log, AxisKind::Log]);
    tab.choose("Against", "gpu");
    assert_eq!(tab.chart().form, Form::Bars);
    tab.choose("Mark", "Heat map");
    assert_eq!(tab.chart().form, Form::Heat);
}

#[test]
fn forty_series_each_look_unlike_all_others_and_more_become_dots() {
    for count in [9, 40] {
        let chart = models(count).chart();
        let swatches = chart
            .legend
            .iter()
            .map(|key| svg::swatch(key).replace(&format!("data-series=\"{}\"", key.series), ""));
        assert_eq!(swatches.unique().count(), count as usize);
    }
    let crowd = models(41).chart();
    assert!(crowd.series().all(|series| series.stroke == Stroke::Dots) && crowd.note.contains("41 configurations"));
}

#[test]
fn the_legend_hides_and_isolates_in_the_saved_picture_and_the_link_too() {
    let mut tab = models(3);
    let names = |tab: &Tab| tab.chart().series().map(|series| series.name).join(" ");
    let control = |tab: &Tab, verb: &str, at: usize| format!("{MAIN_CHART}-{verb}-{}", tab.chart().legend[at].series);
    tab.press(&control(&tab, "toggle", 0));
    assert_eq!(names(&tab), "m1 m2");
    tab.press(&control(&tab, "only", 2));
    assert_eq!(names(&Tab::with_link(&tab.link(Default::default()))), "m2");
    let saved = tab.export(Output::Chart(MAIN_CHART.into()));
    assert!(saved.contains("m2") && !saved.contains("m1"));
    tab.press("Show all series");
    assert_eq!(names(&tab), "m0 m1 m2");
}

#[test]
fn a_point_gives_its_values_and_its_run_and_a_drag_zooms_to_it() {
    let mut tab = models(3);
    let hit = picture(&tab).hits.remove(0);
    assert_eq!(
        (hit.title.as_str(), hit.run),
        ("m0, concurrency 1", Some(tab.document().runs()[0].id))
    );
    assert_eq!(hit.lines, ["Request throughput: 107.5 req/s", "concurrency: 1"]);
    let At { x, y } = hit.area.centre();
    tab.ask(Request::Drag {
        chart: MAIN_CHART.into(),
        from: At::new(x - 20, y - 9),
        to: At::new(x + 20, y + 9),
    });
    assert_eq!(
        picture(&tab).hits.iter().map(|hit| &hit.title).collect_vec(),
        ["m0, concurrency 1"]
    );
    tab.press("Reset zoom");
    assert_eq!(picture(&tab).hits.len(), 6);
}

#[test]
fn runs_of_several_days_have_a_trend() {
    let mut tab = experiment(
        "build,date",
        iproduct!(["a", "b"], 1..=3).map(|(build, day)| format!("{build},2026-03-0{day}")),
    );
    tab.press("Over time");
    let chart = tab.chart();
    assert_eq!(
        (
            &chart.x.kind,
            chart.series().map(|series| series.points.len()).collect_vec()
        ),
        (&AxisKind::Dates, vec![3, 3])
    );
}

#[test]
fn degenerate_data_still_gets_axes_with_labels() {
    for kind in [AxisKind::FromZero, AxisKind::Tight, AxisKind::Log] {
        for values in [&[][..], &[f64::NAN, f64::INFINITY]] {
            assert!(
                charts(values, &kind)
                    .iter()
                    .all(|chart| drawn(chart).contains("No data"))
            );
        }
        for values in [
            &[5.0][..],
            &[5.0, 5.0],
            &[0.0, 20.0, 80.0],
            &[-3.0, 1e-3, f64::NEG_INFINITY],
        ] {
            let svg = drawn(&charts(values, &kind)[0]);
            assert!(
                svg.contains("<circle") && svg.matches("<text").count() >= 6,
                "{values:?} {kind:?}"
            );
        }
    }
    assert_eq!(
        drawn(&charts(&[0.0, 20.0], &AxisKind::Log)[0])
            .matches("<circle")
            .count(),
        1
    );
}

#[test]
fn numbers_read_well() {
    assert_eq!(
        [666.626, 5120.4, 0.164_49, -2.0, 1_221_734.5, 1e-7].map(format::number),
        ["666.6", "5,120", "0.1645", "−2", "1,221,730", "1.00e−7"]
    );
    assert_eq!(
        [
            format::quantity(0.25, "ms"),
            format::quantity(14_300.6, "ms"),
            format::change(-0.6877)
        ],
        ["250 µs", "14.30 s", "−68.8%"]
    );
}

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn any_values_and_any_zoom_give_a_finished_picture(
        values in prop::collection::vec(prop::num::f64::ANY, 0..6),
        kind in prop::sample::select(vec![AxisKind::FromZero, AxisKind::Tight, AxisKind::Log, AxisKind::Dates, AxisKind::Steps(vec!["a".into()])]),
        zoom in prop::option::of((prop::num::f64::ANY, prop::num::f64::ANY)),
    ) {
        let window = zoom.map(|(low, high)| Window { x: Extent { low, high }, y: Extent { low, high } });
        for chart in charts(&values, &kind) {
            let chart = Chart { zoom: Zoom::Window(window), ..chart };
            for svg in [drawn(&chart), svg::slide(&chart)] {
                prop_assert!(svg.ends_with("</svg>") && !svg.contains("NaN"));
            }
        }
    }
}

#[test]
fn of_too_many_panels_the_largest_are_kept() {
    let small = (1..=13).map(|length| format!("{length},1"));
    let large = (1..=4).map(|load| format!("99,{load}"));
    let chart = experiment("input_length,concurrency", small.chain(large)).chart();
    assert_eq!(chart.panels.last().unwrap().title, "input length 99");
    assert!(chart.panels.len() == 12 && chart.note.contains("2 more panels left out"));
}

#[test]
fn too_many_bars_for_colours_become_a_ranking() {
    let mut tab = experiment(
        "engine,gpu",
        iproduct!(0..12, ["H100", "L4"]).map(|(engine, gpu)| format!("e{engine},{gpu}")),
    );
    tab.choose("Against", "gpu");
    tab.choose("Mark", "Bars");
    let titles = picture(&tab).hits.into_iter().map(|hit| hit.title).collect_vec();
    assert_eq!(titles[..3], ["L4, e11", "H100, e11", "L4, e10"]);
}

#[test]
fn a_saved_chart_says_its_filters_and_what_its_ring_is_the_best_of() {
    let mut tab = Tab::with_sample("sweep");
    tab.choose("Plot", "Time to first token p99");
    tab.enter("find", "ttft p99 < 400");
    let saved = tab.export(Output::Chart(MAIN_CHART.into()));
    assert!(
        saved.contains("Filtered by Time to first token p99 &lt; 400 ms. The ring marks the best output throughput."),
        "{saved}"
    );
    assert!(!tab.export(Output::Markdown).contains("Not measured"));
}

#[test]
fn a_metric_on_x_that_spans_decades_is_logarithmic_unless_the_user_objects() {
    let mut tab = Tab::with_text("concurrency,request_throughput,request_latency_p99\n1,10,20\n8,50,40\n64,60,9000\n");
    tab.press("Against latency");
    assert_eq!(tab.chart().x.kind, AxisKind::Log);
    tab.choose("X scale", "Linear");
    assert_eq!(tab.chart().x.kind, AxisKind::FromZero);
}
