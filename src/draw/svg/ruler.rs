//! An axis's range and ticks. Whatever the data, the range is finite and not empty.

use super::geometry::{fitted, text_width};
use crate::{
    model::unit::round_significant,
    present::{
        chart::{Axis, AxisKind},
        format::{self, Scale},
    },
    report::Extent,
};

/// How far outside its range a value is placed at most, so that pixels stay small numbers.
const FARTHEST: f64 = 1000.0;

#[derive(Clone)]
pub struct Ruler {
    is_log: bool,
    /// Of the logarithms, on a log scale.
    range: Extent,
    pub title: String,
    pub ticks: Vec<Tick>,
}

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// What a ruler must hold.
#[derive(Clone, Copy)]
pub enum Reach {
    /// These values, with a margin.
    Around(Option<Extent>),
    Exactly(Extent),
}

/// How long a ruler is, and how much of that one tick needs.
#[derive(Clone, Copy)]
pub struct Room {
    pub length: i32,
    pub tick: i32,
}

impl Ruler {
    pub fn new(axis: &Axis, reach: Reach, room: Room) -> Self {
        let is_log = axis.kind == AxisKind::Log;
        let mut ruler = Self {
            is_log,
            range: range(axis, reach),
            title: String::new(),
            ticks: Vec::new(),
        };
        let shown = Extent {
            low: ruler.value_at(0.0),
            high: ruler.value_at(1.0),
        };
        let typical = if is_log {
            ruler.value_at(0.5)
        } else {
            shown.high.max(-shown.low)
        };
        let scale = Scale::fitting(&axis.unit, typical);
        let most = f64::from((room.length / room.tick).max(2));
        ruler.title = scale.titled(&axis.label) + if is_log { ", log scale" } else { "" };
        ruler.ticks = match &axis.kind {
            AxisKind::Steps(names) => named_ticks(names, shown, room.length),
            AxisKind::Dates => date_ticks(shown, (most / 2.0).max(2.0)),
            AxisKind::FromZero | AxisKind::Tight | AxisKind::Log => number_ticks(shown, scale, most, is_log),
        };
        ruler
    }

    /// From 0 to 1 within the range.
    pub fn place(&self, value: f64) -> f64 {
        let position = if self.is_log { value.log10() } else { value };
        ((position - self.range.low) / self.range.length()).clamp(-FARTHEST, FARTHEST)
    }

    pub fn value_at(&self, place: f64) -> f64 {
        let position = self.range.low + place * self.range.length();
        if self.is_log { 10_f64.powf(position) } else { position }
    }
}

fn range(axis: &Axis, reach: Reach) -> Extent {
    let position = |value: f64| {
        if axis.kind == AxisKind::Log {
            value.log10()
        } else {
            value
        }
    };
    let can_show =
        |extent: &Extent| axis.can_show(extent.low) && axis.can_show(extent.high) && extent.low <= extent.high;
    let placed = |extent: Option<Extent>| {
        extent.filter(can_show).map(|Extent { low, high }| Extent {
            low: position(low),
            high: position(high),
        })
    };
    let values = match reach {
        Reach::Exactly(extent) => match placed(Some(extent)) {
            Some(exact) if !is_a_point(exact) => return exact,
            other => other,
        },
        Reach::Around(extent) => placed(extent),
    };
    let Extent { mut low, mut high } = values.unwrap_or(Extent { low: 0.0, high: 1.0 });
    if axis.kind == AxisKind::FromZero {
        (low, high) = (low.min(0.0), high.max(0.0));
    }
    let margin = match &axis.kind {
        AxisKind::Steps(_) => 0.3,
        _ if !is_a_point(Extent { low, high }) => (high - low) * 0.04,
        AxisKind::FromZero | AxisKind::Tight if high != 0.0 => high.abs().max(1e-90) / 10.0,
        _ => 0.5,
    };
    let starts_at_zero = axis.kind == AxisKind::FromZero && low == 0.0;
    Extent {
        low: if starts_at_zero { 0.0 } else { low - margin },
        high: high + margin,
    }
}

fn is_a_point(extent: Extent) -> bool {
    extent.length() <= extent.high.abs().max(1e-90) * 1e-9
}

/// Every name if all fit, and else every second, third or so.
fn named_ticks(names: &[String], shown: Extent, length: i32) -> Vec<Tick> {
    const GAP: i32 = 8;
    const WIDEST: i32 = 160;
    let ticks = names.iter().zip(0..).map(|(name, step)| Tick {
        value: f64::from(step),
        label: name.clone(),
    });
    let ticks: Vec<Tick> = ticks.filter(|tick| shown.holds(tick.value)).collect();
    let widest = ticks
        .iter()
        .map(|tick| text_width(&tick.label).min(WIDEST) + GAP)
        .max()
        .unwrap_or(GAP);
    let fitting = (length / widest).max(1) as usize;
    let every = ticks.len().div_ceil(fitting).max(1);
    let shortened = |tick: Tick| Tick {
        label: fitted(&tick.label, WIDEST),
        ..tick
    };
    ticks.into_iter().step_by(every).map(shortened).collect()
}

fn date_ticks(shown: Extent, most: f64) -> Vec<Tick> {
    let label = if shown.length() < most {
        format::moment
    } else {
        format::day
    };
    round_steps(shown, most)
        .into_iter()
        .map(|value| Tick {
            value,
            label: label(value),
        })
        .collect()
}

fn number_ticks(shown: Extent, scale: Scale<'_>, most: f64, is_log: bool) -> Vec<Tick> {
    let scaled = Extent {
        low: shown.low / scale.size,
        high: shown.high / scale.size,
    };
    let values = if is_log && scaled.high > 5.0 * scaled.low {
        decades(scaled, most)
    } else {
        round_steps(scaled, most)
    };
    // Four digits would not tell such ticks apart.
    let are_close = scaled.length() < scaled.high.abs() / 200.0;
    let tick = |value: f64| {
        let exact = round_significant(value, 10);
        Tick {
            value: value * scale.size,
            label: if are_close {
                exact.to_string()
            } else {
                format::brief(exact)
            },
        }
    };
    values.into_iter().map(tick).collect()
}

/// Multiples of 1, 2 or 5 times a power of ten.
fn round_steps(shown: Extent, most: f64) -> Vec<f64> {
    let rough = shown.length() / most;
    let magnitude = 10_f64.powf(rough.log10().floor());
    let step = magnitude
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * magnitude >= rough)
            .unwrap_or(10.0);
    let first = (shown.low / step).ceil();
    // Adding zero turns −0 into 0.
    (0..=most as i32)
        .map(|count| (first + f64::from(count)) * step + 0.0)
        .filter(|value| *value <= shown.high)
        .collect()
}

fn decades(shown: Extent, most: f64) -> Vec<f64> {
    let decades = (shown.high / shown.low).log10();
    let multiples: &[f64] = if decades * 3.0 <= most + 2.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let powers = shown.low.log10().floor() as i32..=shown.high.log10().ceil() as i32;
    let mut values = Vec::new();
    for power in powers.step_by((decades / most) as usize + 1) {
        values.extend(multiples.iter().map(|multiple| multiple * 10_f64.powi(power)));
    }
    values.retain(|value| shown.holds(*value));
    values
}
