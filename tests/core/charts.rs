use perfdrop::present::{
    chart::{Axis, Bar, Bars, Plot, Rule, Series, Style},
    format,
};
use proptest::prelude::*;

use crate::support::seeded;

fn draw(values: &[f64], log: bool) -> Vec<String> {
    let axis = || Axis {
        log,
        ..Axis::new("Time", "ms")
    };
    let plot = |style| {
        let series = vec![Series::new("a", 0, style, values.iter().map(|value| (*value, *value)))];
        let rules = values
            .iter()
            .take(1)
            .map(|value| Rule {
                on_x: true,
                value: *value,
                label: "limit".into(),
            })
            .collect();
        Plot {
            x: axis().tight(),
            y: axis(),
            series,
            rules,
            ..Plot::default()
        }
        .draw(600)
    };
    let bars = values
        .iter()
        .map(|value| Bar {
            label: "a".into(),
            value: *value,
            text: format::number(*value),
            colour: 0,
        })
        .collect();
    [Style::Marked, Style::Columns(1.0), Style::Area, Style::Dashed]
        .map(plot)
        .into_iter()
        .chain([Bars {
            title: String::new(),
            bars,
            note: String::new(),
        }
        .draw(600)])
        .collect()
}

#[test]
fn degenerate_data_still_gets_axes_with_labels() {
    for log in [false, true] {
        assert!(draw(&[], log).iter().all(|svg| svg.contains("No data")));
        assert!(
            draw(&[f64::NAN, f64::INFINITY], log)
                .iter()
                .all(|svg| svg.contains("No data"))
        );
        for values in [
            &[5.0][..],
            &[5.0, 5.0],
            &[0.0, 20.0, 80.0],
            &[-3.0, 1e-3, f64::NEG_INFINITY],
        ] {
            let svg = &draw(values, log)[0];
            assert!(
                svg.contains("<circle") && svg.matches("<text").count() >= 7,
                "{values:?} {log}"
            );
        }
    }
    assert_eq!(draw(&[0.0, 20.0], true)[0].matches("<circle").count(), 1);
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
    fn any_values_give_a_finished_picture(values in prop::collection::vec(prop::num::f64::ANY, 0..6), log: bool) {
        for svg in draw(&values, log) {
            prop_assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"));
        }
    }
}
