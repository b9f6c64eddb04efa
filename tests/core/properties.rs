//! What must hold for any experiment.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use perfdrop::{
    analysis::{compare::Verdict, gate::Outcome},
    model::Tag,
    report::Document,
};
use proptest::{prelude::*, sample::select};
use serde_json::json;

use crate::support::*;

/// A made-up sweep over a word and a number, as some script would name its files.
#[derive(Clone, Debug)]
struct Sweep {
    template: &'static str,
    words: Vec<&'static str>,
    numbers: Vec<u32>,
    repeats: usize,
    /// For each file, the factor by which its speed is off.
    noise: Vec<f64>,
}

const TEMPLATES: &[&str] = &[
    "WORD_tpNUMBER_runREPEAT",
    "WORD/cNUMBER/rep_REPEAT/result",
    "trial-REPEAT/bsNUMBER-WORD",
    "islNUMBER_WORD_2026030REPEAT-120000",
    "bench__WORD__size=NUMBER__seedREPEAT",
    "WORD/NUMBER_rREPEAT",
];
const WORDS: &[&str] = &[
    "fp8",
    "baseline",
    "vllm",
    "two_pools",
    "llama-3.1-8b",
    "Qwen3-0.6B",
    "eagle3",
    "tuned",
];
const OTHER_WORDS: &[&str] = &[
    "bf16",
    "zebra",
    "sglang",
    "long-name-with-parts",
    "mistral-7b-v0.3",
    "opt2",
];

fn sweeps(most_noise: f64) -> impl Strategy<Value = Sweep> {
    let words = prop::sample::subsequence(WORDS, 1..=3);
    let numbers = prop::sample::subsequence(&[2, 8, 64, 512][..], 1..=3);
    let noise = prop::collection::vec(1.0 - most_noise..1.0 + most_noise, 27);
    (select(TEMPLATES), words, numbers, 1..=3_usize, noise).prop_map(|(template, words, numbers, repeats, noise)| {
        Sweep {
            template,
            words,
            numbers,
            repeats,
            noise,
        }
    })
}

impl Sweep {
    /// Each records its place in the sweep as its duration, by which it is known under any name.
    fn files(&self, top: &str, speed: f64) -> Vec<File> {
        let mut files = Vec::new();
        for (at, (word, number, repeat)) in iproduct!(&self.words, &self.numbers, 1..=self.repeats).enumerate() {
            let name = self
                .template
                .replace("WORD", word)
                .replace("NUMBER", &number.to_string())
                .replace("REPEAT", &repeat.to_string());
            let result = vllm(speed * self.noise[at], json!({ "duration": 1000 + at }));
            files.push(file(&format!("{top}/{name}.json"), result));
        }
        files
    }

    fn true_groups(&self) -> BTreeSet<Vec<usize>> {
        let places = (0..self.words.len() * self.numbers.len() * self.repeats).collect_vec();
        places.chunks(self.repeats).map(<[usize]>::to_vec).collect()
    }
}

/// The places of the runs that are each other's repeats.
fn groups(report: &Document) -> BTreeSet<Vec<usize>> {
    let place = |run: &&perfdrop::model::Run| {
        (run.value(Tag::avg("benchmark_duration")).unwrap() / 1e3).round() as usize - 1000
    };
    report
        .design()
        .points
        .iter()
        .map(|point| point.runs.iter().map(place).sorted().collect())
        .collect()
}

/// "The same" and "cannot tell" are no better than each other.
fn badness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Better => 0,
        Verdict::Worse => 2,
        _ => 1,
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_order_of_files_changes_no_grouping(
        (sweep, files) in sweeps(0.03).prop_flat_map(|sweep| (Just(sweep.clone()), Just(sweep.files("results", 1.0)).prop_shuffle())),
        per_drop in 1..30_usize,
    ) {
        let mut shuffled = Document::default();
        for drop in files.chunks(per_drop) {
            add(&mut shuffled, drop);
        }
        prop_assert_eq!(groups(&shuffled), sweep.true_groups());
        prop_assert_eq!(content(&shuffled), content(&report(&sweep.files("results", 1.0))));
    }

    #[test]
    fn renaming_a_level_changes_no_grouping(sweep in sweeps(0.03), word in select(OTHER_WORDS), number in 1000..9999_u32) {
        let mut renamed = sweep.clone();
        renamed.words[0] = word;
        renamed.numbers[0] = number;
        prop_assert_eq!(groups(&report(&renamed.files("results", 1.0))), groups(&report(&sweep.files("results", 1.0))));
    }

    #[test]
    fn a_set_compared_with_itself_never_fails(sweep in prop_oneof![sweeps(0.01), sweeps(0.6)], top in select(&["old", "new"][..])) {
        let both = against(report(&sweep.files("old", 1.0)), report(&sweep.files(top, 1.0)));
        prop_assert_ne!(gate(&both).outcome(), Outcome::Failed);
        prop_assert!(!comparison(&both).verdict().is_a_change());
        prop_assert!(comparison(&both).left_out.unpaired.baseline.is_empty());
    }

    #[test]
    fn a_slower_candidate_never_gets_a_better_verdict(
        sweep in prop_oneof![sweeps(0.01), sweeps(0.1)],
        noise in prop::collection::vec(0.95..1.05, 27),
        speed in 0.85..1.15,
        slowdown in 0.85..1.0,
    ) {
        let candidate = Sweep { noise, ..sweep.clone() };
        let at = |speed: f64| against(report(&sweep.files("old", 1.0)), report(&candidate.files("new", speed)));
        let (faster, slower) = (at(speed), at(speed * slowdown));
        prop_assert!(gate(&slower).outcome() >= gate(&faster).outcome());
        let (faster, slower) = (comparison(&faster), comparison(&slower));
        prop_assert!(badness(slower.verdict()) >= badness(faster.verdict()));
        for ((_, faster), (_, slower)) in faster.headlines().zip_eq(slower.headlines()) {
            prop_assert!(slower.standing >= faster.standing && badness(slower.verdict) >= badness(faster.verdict));
        }
    }
}
