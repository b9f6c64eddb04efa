//! How often the gate errs, by simulation. `docs/verdicts.md` has the method, and the figures from more trials.

use itertools::Itertools;
use perfdrop::analysis::gate::Outcome;

use crate::support::*;

/// The headline metrics of a serving run. The last is the one that regresses by itself.
const TAGS: [&str; 8] = [
    "output_token_throughput_avg",
    "request_throughput_avg",
    "time_to_first_token_p50",
    "time_to_first_token_p99",
    "inter_token_latency_p50",
    "inter_token_latency_p99",
    "request_latency_p50",
    "request_latency_p99",
];
const REPEATS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Truth {
    Unchanged,
    /// By 10%, which is twice the threshold.
    OneFigureWorse,
    AllWorse,
}

struct Simulation {
    random: fastrand::Rng,
    loads: u32,
    /// The standard deviation of a figure's logarithm.
    noise: f64,
}

impl Simulation {
    /// By Box and Muller's method.
    fn normal(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.random.f64()).ln()).sqrt();
        radius * (std::f64::consts::TAU * self.random.f64()).cos()
    }

    fn table(&mut self, truth: Truth) -> String {
        let mut table = format!("tool,concurrency,run,{}\n", TAGS.join(","));
        for (load, repeat) in (0..self.loads).cartesian_product(0..REPEATS) {
            table += &format!("vllm,{},{repeat}", 4_u32.pow(load));
            for tag in TAGS {
                let is_worse =
                    truth == Truth::AllWorse || truth == Truth::OneFigureWorse && load == 0 && tag == TAGS[7];
                let factor = match is_worse {
                    false => 1.0,
                    true if tag.contains("throughput") => 0.9,
                    true => 1.1,
                };
                table += &format!(",{}", 100.0 * factor * (self.noise * self.normal()).exp());
            }
            table += "\n";
        }
        table
    }

    fn trial(&mut self, truth: Truth) -> Outcome {
        gate(&against(read(self.table(Truth::Unchanged)), read(self.table(truth)))).outcome()
    }
}

/// In percent.
struct Rates {
    passed: f64,
    failed: f64,
}

fn rates(truth: Truth, noise: f64, loads: u32) -> Rates {
    let trials = std::env::var("PERFDROP_TRIALS").map_or(200, |trials| trials.parse().unwrap());
    let mut simulation = Simulation {
        random: fastrand::Rng::with_seed(1),
        loads,
        noise,
    };
    let outcomes = (0..trials).map(|_| simulation.trial(truth)).counts();
    let percent = |outcome| 100.0 * outcomes.get(&outcome).copied().unwrap_or(0) as f64 / f64::from(trials);
    let [passed, undecided, failed] = [Outcome::Passed, Outcome::Undecided, Outcome::Failed].map(percent);
    println!(
        "| {truth:?} | {}% | {loads} | {passed:.1}% | {undecided:.1}% | {failed:.1}% |",
        noise * 100.0
    );
    Rates { passed, failed }
}

#[test]
fn a_regression_of_twice_the_threshold_seldom_passes() {
    for (truth, loads) in [Truth::OneFigureWorse, Truth::AllWorse]
        .into_iter()
        .cartesian_product([1, 3])
    {
        assert!(rates(truth, 0.03, loads).passed <= 5.0);
        let at_low_noise = rates(truth, 0.01, loads);
        assert!(at_low_noise.passed <= 5.0 && at_low_noise.failed >= 90.0);
    }
}

#[test]
fn an_unchanged_build_seldom_fails_and_mostly_passes_at_low_noise() {
    for loads in [1, 3] {
        let at_low_noise = rates(Truth::Unchanged, 0.01, loads);
        assert!(at_low_noise.failed <= 5.0 && at_low_noise.passed >= 80.0);
        for noise in [0.03, 0.1] {
            assert!(rates(Truth::Unchanged, noise, loads).failed <= 5.0);
        }
    }
}
