//! How much worse a metric may get.

use std::{fmt, str::FromStr};

use itertools::Itertools;

use crate::model::{Map, Stat, Tag, unit::round_significant};

/// Each is a fraction of the baseline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thresholds {
    pub general: Option<f64>,
    /// By tag, or by a metric's bare name for all its statistics.
    pub own: Map<Tag, f64>,
}

/// As people type one: `5%`, or `time_to_first_token_p99=10%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub tag: Option<Tag>,
    pub fraction: f64,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("write a percentage with its sign, as in 5% or time_to_first_token_p99=10%")]
pub struct ThresholdError;

impl Thresholds {
    pub const USUAL: f64 = 0.05;

    pub fn set(&mut self, Threshold { tag, fraction }: Threshold) {
        match tag {
            Some(tag) => self.own.extend([(tag, fraction)]),
            None => self.general = Some(fraction),
        }
    }

    pub fn of(&self, tag: Tag) -> f64 {
        let whole_metric = Tag {
            stat: Stat::Plain,
            ..tag
        };
        let own = self.own.get(&tag).or(self.own.get(&whole_metric)).copied();
        own.or(self.general).unwrap_or(Self::USUAL)
    }

    /// The named tags or else the usual ones, and any that has a threshold of its own. Where there are only such
    /// thresholds, the usual tags do not decide.
    pub fn deciding(&self, named: &[Tag], usual: &[Tag]) -> Vec<Tag> {
        let covers_usual = self.general.is_some() || self.own.is_empty();
        let mut tags = if named.is_empty() && covers_usual {
            usual.to_vec()
        } else {
            named.to_vec()
        };
        for &tag in self.own.keys() {
            let of_metric = usual
                .iter()
                .copied()
                .filter(|usual| usual.metric == tag.metric)
                .collect_vec();
            match tag.is_whole_metric() {
                true if of_metric.is_empty() => tags.push(Tag::avg(tag.metric)),
                true => tags.extend(of_metric),
                false => tags.push(tag),
            }
        }
        tags.into_iter().unique().collect()
    }
}

impl FromStr for Threshold {
    type Err = ThresholdError;

    fn from_str(text: &str) -> Result<Self, ThresholdError> {
        let (tag, percentage) = match text.rsplit_once('=') {
            Some((tag, _)) if tag.trim().is_empty() => return Err(ThresholdError),
            Some((tag, percentage)) => (Some(Tag::parse(tag.trim())), percentage),
            None => (None, text),
        };
        let percent = percentage
            .trim()
            .strip_suffix('%')
            .and_then(|number| number.trim().parse::<f64>().ok());
        let percent = percent
            .filter(|percent| (0.0..f64::INFINITY).contains(percent))
            .ok_or(ThresholdError)?;
        Ok(Self {
            tag,
            fraction: percent / 100.0,
        })
    }
}

impl fmt::Display for Thresholds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |fraction: f64| format!("{}%", round_significant(fraction * 100.0, 6));
        let own = self
            .own
            .iter()
            .map(|(tag, fraction)| format!("{tag}={}", percent(*fraction)));
        f.write_str(&self.general.map(percent).into_iter().chain(own).join(", "))
    }
}
