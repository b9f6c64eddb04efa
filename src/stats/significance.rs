//! Whether two sets of repeats differ by more than their noise.

use super::mean;

/// The chance of reporting any change between equal builds. Half the usual 5%, as real noise is not quite log-normal.
pub const FALSE_ALARMS: f64 = 0.025;
const ALPHA: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Welch {
    pub p: f64,
    /// The 95% confidence interval of the second mean minus the first.
    pub interval: (f64, f64),
}

/// Welch's two-sided t-test. Each side needs at least two values.
pub fn welch(a: &[f64], b: &[f64]) -> Welch {
    let variance_of_mean = |values: &[f64]| {
        let (centre, n) = (mean(values), values.len() as f64);
        values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (n - 1.0) / n
    };
    let (difference, va, vb) = (mean(b) - mean(a), variance_of_mean(a), variance_of_mean(b));
    let error = (va + vb).sqrt();
    let freedom = (va + vb).powi(2) / (va * va / (a.len() - 1) as f64 + vb * vb / (b.len() - 1) as f64);
    let tail = freedom / (freedom + (difference / error).powi(2));
    if !freedom.is_finite() || !(0.0..=1.0).contains(&tail) {
        return Welch {
            p: if difference == 0.0 { 1.0 } else { 0.0 },
            interval: (difference, difference),
        };
    }
    let critical = (freedom * (1.0 / puruspe::invbetai(ALPHA, freedom / 2.0, 0.5) - 1.0)).sqrt();
    Welch {
        p: puruspe::betai(freedom / 2.0, 0.5, tail),
        interval: (difference - critical * error, difference + critical * error),
    }
}

/// Holm's adjustment of p-values for being tested together, in the order given.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let (mut adjusted, mut floor) = (vec![1.0; p.len()], 0.0_f64);
    for (rank, at) in order.into_iter().enumerate() {
        floor = floor.max(p[at] * (p.len() - rank) as f64);
        adjusted[at] = floor.min(1.0);
    }
    adjusted
}
