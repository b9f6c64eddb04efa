//! An axis's range and ticks. Whatever the data, the range is finite and not empty.

use crate::present::format::{self, Scale};

#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub unit: String,
    pub log: bool,
    /// The range hugs the data, and need not hold zero.
    pub tight: bool,
    /// Values are Julian days.
    pub dates: bool,
    /// Ticks to use in place of round numbers.
    pub named: Vec<(f64, String)>,
}

pub struct Ruler {
    log: bool,
    low: f64,
    high: f64,
    pub title: String,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn new(label: &str, unit: &str) -> Self {
        Self {
            label: label.into(),
            unit: unit.into(),
            ..Self::default()
        }
    }

    pub fn tight(self) -> Self {
        Self { tight: true, ..self }
    }

    pub fn can_show(&self, value: f64) -> bool {
        value.abs() < 1e100 && (!self.log || value > 1e-100)
    }

    pub fn describe(&self, value: f64) -> String {
        let named = self
            .named
            .iter()
            .find(|tick| tick.0 == value)
            .map(|tick| tick.1.clone());
        named.unwrap_or_else(|| {
            if self.dates {
                date(value, true)
            } else {
                format::quantity(value, &self.unit)
            }
        })
    }

    /// `room` is how many labels fit.
    pub fn ruler(&self, values: impl Iterator<Item = f64>, room: i32) -> Ruler {
        let placed = values
            .filter(|value| self.can_show(*value))
            .map(|value| if self.log { value.log10() } else { value });
        let anchor = (!self.log && !self.tight).then_some(0.0);
        let (mut low, mut high) = placed
            .chain(anchor)
            .fold(None, |range, value| {
                range.map_or(Some((value, value)), |(low, high): (f64, f64)| {
                    Some((low.min(value), high.max(value)))
                })
            })
            .unwrap_or((0.0, 1.0));
        let is_point = high - low <= high.abs().max(1e-90) * 1e-9;
        let margin = match (is_point, self.log || self.dates || high == 0.0) {
            (true, true) => 0.5,
            (true, false) => high.abs().max(1e-90) / 10.0,
            (false, _) => (high - low) * 0.04,
        };
        (low, high) = (if low == 0.0 && !self.log { low } else { low - margin }, high + margin);
        let value = |place: f64| if self.log { 10_f64.powf(place) } else { place };
        let scale = Scale::fitting(
            &self.unit,
            value(if self.log { low.midpoint(high) } else { high.max(-low) }),
        );
        let (from, to, room) = (
            value(low) / scale.size,
            value(high) / scale.size,
            f64::from(room.max(2)),
        );
        let round = if self.log && high - low > 0.7 {
            decades(from, to, room)
        } else {
            steps(from, to, room)
        };
        let exact = |tick: f64| crate::stats::round_significant(tick, 10);
        let close = to - from < to.abs() / 200.0;
        let label = |tick: f64| {
            if self.dates {
                date(tick, to - from < room)
            } else if close {
                exact(tick).to_string()
            } else {
                format::brief(exact(tick))
            }
        };
        let widest = self.named.iter().map(|tick| tick.1.len() + 1).max().unwrap_or(0);
        let named = self
            .named
            .iter()
            .step_by(widest * self.named.len() / (room as usize * 10) + 1)
            .cloned();
        let ticks = if self.named.is_empty() {
            round.into_iter().map(|tick| (tick * scale.size, label(tick))).collect()
        } else {
            named.collect()
        };
        Ruler {
            log: self.log,
            low,
            high,
            title: scale.titled(&self.label) + if self.log { ", log scale" } else { "" },
            ticks,
        }
    }
}

impl Ruler {
    /// From 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        ((if self.log { value.log10() } else { value } - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Makes the range exactly this.
    pub fn fit(&mut self, low: f64, high: f64) {
        if low < high {
            (self.low, self.high) = (low, high);
            self.ticks.retain(|tick| (low..=high).contains(&tick.0));
        }
    }
}

fn steps(from: f64, to: f64, room: f64) -> Vec<f64> {
    let rough = (to - from) / room;
    let magnitude = 10_f64.powf(rough.log10().floor());
    let step = magnitude
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * magnitude >= rough)
            .unwrap_or(10.0);
    (0..=room as i32)
        .map(|count| ((from / step).ceil() + f64::from(count)) * step + 0.0)
        .filter(|tick| *tick <= to)
        .collect()
}

fn decades(from: f64, to: f64, room: f64) -> Vec<f64> {
    let (first, last) = (from.log10().floor() as i32, to.log10().ceil() as i32);
    let multiples: &[f64] = if (to / from).log10() * 3.0 <= room + 2.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let powers = (first..=last).step_by(((to / from).log10() / room) as usize + 1);
    powers
        .flat_map(|power| multiples.iter().map(move |multiple| multiple * 10_f64.powi(power)))
        .filter(|tick| (from..=to).contains(tick))
        .collect()
}

fn date(day: f64, with_time: bool) -> String {
    let Ok(date) = time::Date::from_julian_day(day as i32) else {
        return String::new();
    };
    let minutes = ((day.fract() * 1440.0).round() as u32).min(1439);
    if with_time && minutes > 0 {
        format!("{date} {:02}:{:02}", minutes / 60, minutes % 60)
    } else {
        date.to_string()
    }
}
