//! How far a difference may be from the truth, given the noise.

use super::mean;

/// A measured difference with its standard error. Its error follows Student's t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub size: f64,
    pub error: f64,
    pub freedom: usize,
}

impl Shift {
    /// The mean of at least two values, with the error that their scatter gives it.
    pub fn mean_of(values: &[f64]) -> Self {
        let scatter = Scatter::of(values);
        Self {
            size: mean(values),
            error: (scatter.variance() / values.len() as f64).sqrt(),
            freedom: scatter.freedom,
        }
    }

    /// The chance that noise alone gives a shift as large, either way.
    pub fn p(&self) -> f64 {
        let freedom = self.freedom as f64;
        let tail = freedom / (freedom + (self.size / self.error).powi(2));
        match tail {
            0.0 => 0.0,
            _ if self.size == 0.0 || !(0.0..1.0).contains(&tail) => 1.0,
            _ => puruspe::betai(freedom / 2.0, 0.5, tail),
        }
    }

    /// The interval that misses the truth with this chance, half of it at each end.
    pub fn interval(&self, chance: f64) -> Interval {
        let margin = self.error * critical_value(chance, self.freedom);
        Interval {
            low: self.size - margin,
            high: self.size + margin,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// How many standard errors noise exceeds with this chance, either way.
pub fn critical_value(chance: f64, freedom: usize) -> f64 {
    let freedom = freedom as f64;
    (freedom * (1.0 / puruspe::invbetai(chance, freedom / 2.0, 0.5) - 1.0)).sqrt()
}

/// The scatter of samples, each about its own mean. The sum of several is their pooled scatter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scatter {
    pub squares: f64,
    pub freedom: usize,
}

impl Scatter {
    pub fn of(values: &[f64]) -> Self {
        let centre = mean(values);
        Self {
            squares: values.iter().map(|value| (value - centre).powi(2)).sum(),
            freedom: values.len().saturating_sub(1),
        }
    }

    /// Zero for a single value.
    pub fn variance(self) -> f64 {
        self.squares / self.freedom.max(1) as f64
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            freedom: self.freedom + other.freedom,
        }
    }

    pub fn minus(self, part: Self) -> Self {
        Self {
            squares: (self.squares - part.squares).max(0.0),
            freedom: self.freedom.saturating_sub(part.freedom),
        }
    }

    /// The same variance, with the weight of at most this many degrees of freedom.
    pub fn capped(self, most: usize) -> Self {
        let freedom = self.freedom.min(most);
        Self {
            squares: self.variance() * freedom as f64,
            freedom,
        }
    }
}

/// The chance of at least `hits` in `tries`, where each try hits with the chance `share`.
pub fn binomial_tail(hits: f64, tries: f64, share: f64) -> f64 {
    if hits <= 0.0 || share >= 1.0 {
        1.0
    } else if share <= 0.0 {
        0.0
    } else {
        puruspe::betai(hits, tries - hits + 1.0, share)
    }
}
