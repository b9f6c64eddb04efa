//! A record's name: `<metric>_<statistic>`, with `@gpu0` for one GPU.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    catalogue,
    metric::{self, Direction, Metric},
    sym::Sym,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stat {
    /// A number under its file's own key, which names no statistic.
    Plain,
    Avg,
    Sum,
    Min,
    /// In hundredths of a percent: p99.9 is 9990.
    Percentile(u16),
    Max,
    Std,
}

impl Stat {
    pub const P50: Self = Self::Percentile(5000);
    pub const P90: Self = Self::Percentile(9000);
    pub const P99: Self = Self::Percentile(9900);

    /// Reads a statistic as any of the tools spells it.
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "avg" | "mean" | "average" | "value" => Self::Avg,
            "sum" => Self::Sum,
            "min" | "minimum" => Self::Min,
            "max" | "maximum" => Self::Max,
            "std" | "std_dev" | "stddev" => Self::Std,
            "median" => Self::P50,
            "p001" => Self::Percentile(10),
            "p999" => Self::Percentile(9990),
            other => {
                let percent: f64 = other.strip_prefix('p').unwrap_or(other).parse().ok()?;
                (0.0..=100.0)
                    .contains(&percent)
                    .then(|| Self::Percentile((percent * 100.0).round() as u16))?
            }
        })
    }
}

impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain => "value",
            Self::Avg => "avg",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Std => "std",
            Self::Percentile(hundredths) => return write!(f, "p{}", f64::from(*hundredths) / 100.0),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Sym", into = "Sym")]
pub struct Tag {
    pub metric: Sym,
    pub stat: Stat,
    pub gpu: Option<u16>,
}

impl Tag {
    pub fn new(metric: impl Into<Sym>, stat: Stat) -> Self {
        Self {
            metric: metric.into(),
            stat,
            gpu: None,
        }
    }

    pub fn avg(metric: impl Into<Sym>) -> Self {
        Self::new(metric, Stat::Avg)
    }

    /// The percentage of requests that failed, which is pooled and judged unlike any other figure.
    pub fn error_rate() -> Self {
        Self::avg(metric::REQUEST_ERROR_RATE)
    }

    pub fn on(self, gpu: Option<u16>) -> Self {
        Self { gpu, ..self }
    }

    /// Any text is a tag, and prints as it was written.
    pub fn parse(text: &str) -> Self {
        let (name, gpu) = split_gpu(text).map_or((text, None), |(name, gpu)| (name, Some(gpu)));
        let (metric, stat) = split_stat(name).unwrap_or((name, Stat::Plain));
        Self::new(metric, stat).on(gpu)
    }

    pub fn known(self) -> Option<&'static Metric> {
        catalogue::find(&self.metric).filter(|_| self.stat != Stat::Plain)
    }

    /// Whether it names a metric of the catalogue, and no statistic of it.
    pub fn is_whole_metric(self) -> bool {
        self.stat == Stat::Plain && catalogue::find(&self.metric).is_some()
    }

    /// Orders tags as tables list them: the run's before a GPU's, and the catalogue's first.
    pub fn order(self) -> impl Ord {
        (
            self.gpu.is_some(),
            catalogue::position(&self.metric).unwrap_or(usize::MAX),
            self.metric,
            self.gpu,
            self.stat,
        )
    }

    /// As `order`, but a file's own keys all tie, and so stay in the file's order.
    pub fn listing_order(self) -> impl Ord {
        (
            self.gpu.is_some(),
            self.known().is_none(),
            self.known().map(|_| self.order()),
        )
    }

    /// Less spread is better for any metric that has a direction.
    pub fn direction(self) -> Direction {
        match self.known().map_or(Direction::Neither, |metric| metric.direction) {
            Direction::Higher if self.stat == Stat::Std => Direction::Lower,
            direction => direction,
        }
    }
}

/// Only a number that prints as it was written, so that `x@gpu01` keeps its name.
fn split_gpu(text: &str) -> Option<(&str, u16)> {
    let (name, digits) = text.rsplit_once("@gpu")?;
    let gpu: u16 = digits.parse().ok()?;
    (gpu.to_string() == digits).then_some((name, gpu))
}

/// Likewise only our own spelling of a statistic.
fn split_stat(name: &str) -> Option<(&str, Stat)> {
    let (metric, word) = name.rsplit_once('_')?;
    let stat = Stat::parse(word)?;
    (stat.to_string() == word).then_some((metric, stat))
}

impl From<Sym> for Tag {
    fn from(text: Sym) -> Self {
        Self::parse(&text)
    }
}

impl From<Tag> for Sym {
    fn from(tag: Tag) -> Self {
        tag.to_string().into()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.metric)?;
        if self.stat != Stat::Plain {
            write!(f, "_{}", self.stat)?;
        }
        self.gpu.map_or(Ok(()), |gpu| write!(f, "@gpu{gpu}"))
    }
}
