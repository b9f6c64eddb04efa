//! Find takes what people type.

use itertools::Itertools;
use perfdrop::{present::Widget, report::Page};
use proptest::prelude::*;

use crate::{support::*, tab::Tab};

const RUNS: &str = "\
gpu,model,concurrency,time_to_first_token_avg,time_to_first_token_p99,cost (ms)
H100 SXM,llama3:8b,4,40,100,1.5
H100 SXM,llama3:8b,16,90,450,2.5
H100,llama3:8b,4,50,600,3.5
A100,phi,16,300,2000,4.5
";

fn finding(text: &str) -> Tab {
    let mut tab = Tab::with_text(RUNS);
    tab.go(Page::Runs);
    tab.enter("find", text);
    tab
}

#[test]
fn terms_are_read_however_they_are_spaced_quoted_or_named() {
    for (spellings, chips, runs) in [
        (
            &["concurrency>8", "concurrency > 8", "Concurrency>8", "conc > 8"][..],
            "concurrency > 8",
            2,
        ),
        (
            &[
                "gpu=H100 SXM",
                "gpu = h100 sxm",
                "gpu=\"H100 SXM\"",
                "GPU == 'H100 SXM'",
                "gpu:H100 SXM",
                "gpu = “H100 SXM”",
            ],
            "gpu = H100 SXM",
            2,
        ),
        (&["gpu=H100", "gpu=H100,"], "gpu = H100", 1),
        (&["gpu != A100", "gpu≠A100"], "gpu ≠ A100", 3),
        (
            &[
                "time_to_first_token_p99<500 ms",
                "Time to first token p99<500",
                "ttft p99 < 0.5 s",
                "p99 TTFT<500ms",
                "ttft_p99<500",
            ],
            "Time to first token p99 < 500 ms",
            2,
        ),
        (&["ttft ≤ 50", "mean ttft <= 50"], "Time to first token mean ≤ 50 ms", 2),
        (&["cost >= 0.0035 s"], "cost ≥ 3.5 ms", 2),
        (&["llama3:8b"], "“llama3:8b”", 3),
        (&["\"h100 sxm\""], "“h100 sxm”", 2),
        (
            &[
                "llama gpu = H100 SXM ttft p99 < 200",
                "llama, gpu=H100 SXM and ttft p99<200",
            ],
            "“llama”; gpu = H100 SXM; Time to first token p99 < 200 ms",
            1,
        ),
        (&["gpu=A100 gpu=H100"], "gpu = A100; gpu = H100", 2),
        (&["concurrency >", "gpu="], "", 4),
    ] {
        for text in spellings {
            let tab = finding(text);
            assert_eq!(
                (tab.chips().join("; ").as_str(), tab.rows().len() - 1),
                (chips, runs),
                "{text}"
            );
        }
    }
}

#[test]
fn a_faulty_term_finds_nothing_and_says_what_is_wrong() {
    for (text, cause) in [
        ("concurency > 8", "called “concurency”"),
        ("ttft < fast", "“fast” is not a number"),
        ("ttft < 1,500", "no separators"),
        ("ttft < 5 W", "measured in ms"),
        ("A100 or H100", "For either of two values"),
        ("ttft = 40", "compare it with < or >"),
        ("gpu = B200", "They have: A100; H100; H100 SXM."),
    ] {
        let tab = finding(text);
        assert!(
            tab.rows().is_empty() && tab.notices().contains(cause),
            "{text}: {}",
            tab.notices()
        );
    }
}

#[test]
fn names_and_values_are_completed() {
    let completions = |text: &str| {
        let Widget::Search { completions, .. } = finding(text).control("find").face.widget else {
            panic!("no search")
        };
        completions.into_iter().map(|completion| completion.text).collect_vec()
    };
    assert_eq!(completions("phi con"), ["phi concurrency="]);
    assert_eq!(
        completions("TTF"),
        ["time_to_first_token_avg", "time_to_first_token_p99"]
    );
    assert_eq!(completions("gpu = "), ["gpu = A100 ", "gpu = H100 ", "gpu = H100 SXM "]);
    assert_eq!(completions("gpu!=sx"), ["gpu!=H100 SXM "]);
}

#[test]
fn the_last_step_of_a_dotted_name_will_do() {
    let mut tab = Tab::with_text(
        r#"[{"config": {"kv_quant": "fp8"}, "measured": {"score": 1.5}}, {"config": {"kv_quant": "fp16"}, "measured": {"score": 2.5}}]"#,
    );
    tab.go(Page::Runs);
    tab.enter("find", "kv_quant=fp8 score < 2");
    assert_eq!(tab.chips(), ["config.kv_quant = fp8", "measured.score < 2"]);
}

#[test]
fn a_drop_does_not_open_on_a_view_that_an_old_find_has_emptied() {
    let mut tab = finding("llama");
    tab.drop_files(&files("samples/nvprof"));
    tab.go(Page::Runs);
    assert!(!tab.rows().is_empty());
}

#[test]
fn a_chip_takes_its_own_term_out_of_the_text() {
    let mut tab = finding("llama, gpu = H100 SXM, ttft < 60");
    tab.press("gpu = H100 SXM");
    assert_eq!(tab.chips(), ["“llama”", "Time to first token mean < 60 ms"]);
}

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn any_text_is_answered_and_finds_the_same_runs_in_a_link(
        words in prop::collection::vec(prop::sample::select(&["gpu", "H100", "SXM", "ttft", "p99", "=", "!=", "<", "≥", ":", "\"", "“", " ", " ", ",", "4", "ms", "é", "!", "and"][..]), 0..9),
    ) {
        let mut tab = finding(&words.concat());
        prop_assert_eq!(Tab::with_link(&tab.link(Default::default())).rows(), tab.rows());
    }
}
