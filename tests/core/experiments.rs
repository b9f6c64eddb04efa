//! What is understood of a set of files with no help.

use itertools::{Itertools, iproduct};
use perfdrop::report::{Document, Page};
use serde_json::json;

use crate::support::*;

/// Each factor with its levels, and the most repeats that any point has.
fn design(report: &Document) -> String {
    let design = report.design();
    let factors = design.factors.iter().map(|factor| {
        let mut levels = factor
            .levels
            .iter()
            .map(|level| level.map_or("-", |level| level.as_str()));
        format!("{}={}", factor.key, levels.join("|"))
    });
    let repeats = design.points.iter().map(|point| point.runs.len()).max().unwrap();
    factors.chain([format!("×{repeats}")]).join(" ")
}

fn design_of_names(names: &str) -> String {
    design(&report(&named(&names.split(' ').collect_vec())))
}

fn series(report: &Document) -> Vec<String> {
    let design = report.design();
    let lines = design.series(&design.swept());
    lines
        .iter()
        .map(|line| format!("{}: {}", line.name, line.points.len()))
        .collect()
}

#[test]
fn parts_of_names_that_vary_are_dimensions() {
    for (names, expected) in [
        ("isl128 isl1024 isl8192", "input_length=128|1024|8192 ×1"),
        ("tp1 tp2", "tp=1|2 ×1"),
        ("isl512 isl2k isl8192", "input_length=512|2k|8192 ×1"),
        ("tp1-tp2/tp1 tp1-tp2/tp2", "tp=1|2 ×1"),
        ("bs8tp2 bs8tp4 bs64tp2 bs64tp4", "tp=2|4 batch_size=8|64 ×1"),
        ("w8kv16 w8kv8 w4kv16 w4kv8", "w=4|8 kv=8|16 ×1"),
        ("tp=1/c4 tp=1/c16 tp=2/c4 tp=2/c16", "tp=1|2 concurrency=4|16 ×1"),
        (
            "llama-3.1-8b_tp1 llama-3.1-8b_tp2 llama-3.1-70b_tp1 llama-3.1-70b_tp2",
            "model=8b|70b tp=1|2 ×1",
        ),
        (
            "Qwen2.5-7B_fp8 Qwen2.5-7B_bf16 phi-3.5-mini_fp8 phi-3.5-mini_bf16",
            "model=phi-3.5-mini|Qwen2.5-7B precision=bf16|fp8 ×1",
        ),
        ("llama-3.1-8b-chat llama-3.1-8b-code", "variant=chat|code ×1"),
        (
            "vllm vllm_fp8 sglang sglang_fp8",
            "engine=sglang|vllm precision=-|fp8 ×1",
        ),
        (
            "one_short one_long two_pools_short two_pools_long",
            "variant=one|two_pools variant_2=long|short ×1",
        ),
        ("2xH100/out 8xH100/out", "gpus=2|8 ×1"),
        ("x x_fp8 x_draft x_fp8_draft", "variant=-|draft precision=-|fp8 ×1"),
        ("rtx_3090/out rtx_4090/out", "gpu=rtx-3090|rtx-4090 ×1"),
        (
            "gpt-4o-2024-05-13 gpt-4o-2024-08-06",
            "model_version=2024-05-13|2024-08-06 ×1",
        ),
        ("tp1.20260301-101200 tp2.20260301-101700", "tp=1|2 ×1"),
        ("lora_r8 lora_r64", "r=8|64 ×1"),
        ("Tp1Run1 Tp1Run2 Tp2Run1 Tp2Run2", "tp=1|2 ×2"),
        (
            "001_eager_c4 002_eager_c16 003_graph_c4 004_graph_c16",
            "variant=eager|graph concurrency=4|16 ×1",
        ),
        ("baseline fused graph_warmup", "variant=baseline|fused|graph_warmup ×1"),
        ("draft2v1 draft2v2 draft2v3", "version=v1|v2|v3 ×1"),
        ("plain_cache/out cache_tuned/out", "folder=plain|tuned ×1"),
    ] {
        assert_eq!(design_of_names(names), expected, "{names}");
    }
}

#[test]
fn markers_stamps_and_ids_make_repeats() {
    for (names, expected) in [
        ("run_1 run_2 run_3", "×3"),
        ("Trial-7/out Trial-9/out", "×2"),
        ("fp8_seed11 fp8_seed42 bf16_seed11 bf16_seed42", "precision=bf16|fp8 ×2"),
        ("c4_r0 c4_r1 c16_r0 c16_r1", "concurrency=4|16 ×2"),
        ("fp8_1 fp8_2 bf16_1 bf16_2", "precision=bf16|fp8 ×2"),
        (
            "fp8-20260301-120007 fp8-20260301-121502 bf16-20260302-090000",
            "precision=bf16|fp8 ×2",
        ),
        ("20260601T025236Z/out 20260602T025301Z/out", "×2"),
        ("slurm-85275 slurm-85291", "×2"),
        (
            "021_fp8_run1 022_bf16_run1 023_fp8_run2 024_bf16_run2",
            "precision=bf16|fp8 ×2",
        ),
        ("sweep_485275 sweep_485291", "×2"),
        (
            "node7_4123.1772360000123456789.pt.trace node7_4180.1772360100123456789.pt.trace",
            "×2",
        ),
        (
            "run-20260301_101248-9yzxotj3/out run-20260301_103053-1gy55ksa/out",
            "×2",
        ),
        ("a/FP8_run1 a/fp8_run2 a/bf16_run1", "precision=bf16|fp8 ×2"),
    ] {
        assert_eq!(design_of_names(names), expected, "{names}");
    }
}

#[test]
fn numbers_alone_make_no_repeats() {
    for names in [
        "case_1 case_2 case_3",
        "prompts-01 prompts-02",
        "size_20000 size_50000",
        "a_1 a_2",
        "fp16 fp32",
        "clock_1410 clock_1980",
        "pr-21345 pr-21377",
        "mistral-2407 mistral-2411",
        "cache_0_c4 cache_1_c4 cache_0_c16 cache_1_c16",
    ] {
        assert!(design_of_names(names).ends_with("×1"), "{names}");
    }
    let unlike = folder("results", &[("a_1", 1.0), ("a_2", 1.2), ("b_1", 1.1), ("b_2", 1.35)]);
    assert!(design(&report(&unlike)).ends_with("×1"));
    for names in [["gemm_11011", "gemm_13823"], ["deepseek-r1", "deepseek-r2"]] {
        assert!(
            design(&report(&folder("results", &[(names[0], 1.0), (names[1], 1.4)]))).ends_with("×1"),
            "{names:?}"
        );
    }
    assert_eq!(
        design_of_names("spec_1_run1 spec_1_run2 spec_2_run1 spec_2_run2"),
        "spec=1|2 ×2"
    );
}

#[test]
fn a_part_that_mirrors_a_recorded_setting_is_that_setting() {
    let result = |(gpus, rate, repeat)| {
        file(
            &format!("sweep/G{gpus}_r{rate}_rep{repeat}.json"),
            vllm(1.0, json!({ "request_rate": rate })),
        )
    };
    let report = report(&iproduct!([1, 2, 4], [1, 2], [1, 2, 3]).map(result).collect_vec());
    assert_eq!(sentence(&report), "3 GPU counts × 2 request rates, 3 repeats each.");
    assert_eq!(series(&report), ["1 GPU: 2", "2 GPUs: 2", "4 GPUs: 2"]);
    assert_eq!(report.runs()[0].name, "1 GPU, request rate 1, rep1");
    assert_eq!(report.view().page, Page::Sweep);
}

#[test]
fn a_recorded_setting_overrides_a_marker_and_a_commit_does_not() {
    let two = |names: [&str; 2], key: &str, values: [&str; 2]| {
        let result = |(name, value)| file(&format!("results/{name}.json"), vllm(1.0, json!({ key: value })));
        design(&report(&names.into_iter().zip(values).map(result).collect_vec()))
    };
    let commits = ["3f2a1c9", "b81d0e4"];
    assert_eq!(
        two(["run_1", "run_2"], "never_heard_of", ["on", "off"]),
        "never_heard_of=off|on ×1"
    );
    assert_eq!(two(["run_1", "run_2"], "commit", commits), "×2");
    assert_eq!(
        two(["20260301-120000", "20260302-120000"], "commit", commits),
        "commit=3f2a1c9|b81d0e4 ×1"
    );
}

#[test]
fn what_only_follows_a_factor_is_no_factor_and_cuts_no_line() {
    let result = |(model, load): (&str, u32)| {
        let settings =
            json!({ "model_id": model, "max_concurrency": load, "num_prompts": load * 10, "block": model.len() * 8 });
        file(&format!("sweep/{model}-c{load}.json"), vllm(1.0, settings))
    };
    let report = report(&iproduct!(["small", "larger"], [4, 16]).map(result).collect_vec());
    assert_eq!(sentence(&report), "2 models × 2 concurrency levels, one run each.");
    assert_eq!(series(&report), ["larger: 2", "small: 2"]);
}

#[test]
fn a_label_or_the_token_totals_may_be_all_that_tells_runs_apart() {
    let stamped = |fields: &[serde_json::Value]| {
        let result = |(at, fields): (usize, &serde_json::Value)| {
            file(&format!("r/20260301-12000{at}.json"), vllm(1.0, fields.clone()))
        };
        design(&report(&fields.iter().enumerate().map(result).collect_vec()))
    };
    let labels = ["base_sharegpt", "base_sonnet", "tuned_sharegpt", "tuned_sonnet"].map(|tag| json!({ "tag": tag }));
    assert_eq!(stamped(&labels), "variant=base|tuned dataset=sharegpt|sonnet ×1");
    let totals = [128_000, 129_000, 2_000_000].map(|tokens| json!({ "total_input_tokens": tokens }));
    assert_eq!(stamped(&totals), "measured_input_length=130|2000 ×2");
    let creeping = [100, 120, 145, 175, 210, 255].map(|length| json!({ "total_input_tokens": length * 1000 }));
    assert_eq!(stamped(&creeping), "measured_input_length=120|180|260 ×2");
}

#[test]
fn settings_in_a_table_are_told_from_counts_that_were_measured() {
    for (table, expected) in [
        ("threads,score\n1,5\n4,9\n", "threads=1|4 ×1"),
        (
            "clock_mhz,run,ms\n1005,1,9.1\n1005,2,9.2\n1410,1,7.1\n1410,2,7.3\n",
            "clock_mhz=1005|1410 ×2",
        ),
        (
            "kind,power_limit (W),ms\na,300,9.1\na,450,7.3\n",
            "power_limit=300|450 ×1",
        ),
        ("tile,ms\n16,9.137\n48,7.352\n", "tile=16|48 ×1"),
        (
            "round,m,ms\n0,8704,9.1\n0,5121,7.1\n1,8704,9.2\n1,5121,7.3\n",
            "m=5121|8704 ×2",
        ),
        (
            "engine,tp,phase,ms\na,1,06029349aebe,1.5\na,2,16029349aebe,2.5\nb,1,26029349aebe,3.5\nb,2,36029349aebe,4.5\n",
            "engine=a|b tp=1|2 ×1",
        ),
        ("state,score\ncold,1\nwarm,9\n", "state=cold|warm ×1"),
        ("iter,score\n10,1.5\n1000,9.5\n", "iter=10|1000 ×1"),
        ("iter,score\n1,1.5\n2,1.6\n3,1.4\n", "×3"),
        ("time,score\n2026-03-01 10:12:50,1.5\n2026-03-01 10:14:07,1.6\n", "×2"),
        ("max_rank,score\n8,5\n64,9\n", "max_rank=8|64 ×1"),
        (
            "kind,tile,score\na,16,5.1\na,32,6.3\nb,16,7.7\nb,32,8.9\n",
            "kind=a|b tile=16|32 ×1",
        ),
        (
            "run,tokens,retries,score\n1,51203,0,5.1\n2,51188,2,5.2\n3,51240,1,5.3\n",
            "×3",
        ),
        (
            r#"[{"config": {"alpha": 0.37}, "score": 1}, {"config": {"alpha": 0.41}, "score": 2}]"#,
            "config.alpha=0.37|0.41 ×1",
        ),
        (
            r#"[{"run": 1, "queue": {"max": 8}, "score": 1.1}, {"run": 2, "queue": {"max": 16}, "score": 1.2}]"#,
            "×2",
        ),
    ] {
        assert_eq!(design(&read(table)), expected, "{table}");
    }
}

#[test]
fn holes_failures_and_warm_ups_are_named() {
    let mut files = named(&["fp8_c4", "fp8_c16", "fp8_c64", "bf16_c4", "warmup"]);
    files.push(file("results/bf16_c16.json", r#"{"error": "Failed"}"#));
    assert_eq!(
        sentence(&report(&files)),
        "2 precisions × 3 concurrency levels, one run each. Not measured: bf16, concurrency 64. \
         1 run failed: bf16, concurrency 16. 1 warm-up run is set aside."
    );
    let mut names = iproduct!(["phi", "gemma"], ["fp8", "bf16"], [4, 16])
        .map(|(model, precision, load)| format!("{model}_{precision}_c{load}"))
        .collect_vec();
    names.retain(|name| !name.starts_with("phi_fp8"));
    assert!(sentence(&report(&named(&names))).ends_with("Not measured: phi, fp8."));
    let sparse = named(&["tp1_bs1", "tp2_bs2", "tp4_bs4", "tp4_bs8", "tp8_bs8"]);
    assert_eq!(
        sentence(&report(&sparse)),
        "5 combinations of 4 tensor-parallel sizes and 4 batch sizes, one run each."
    );
}

#[test]
fn files_that_come_later_are_understood_with_those_before() {
    let files = named(&["fp8_run1", "fp8_run2", "bf16_run1", "bf16_run2"]);
    let mut stepwise = report(&files[..2]);
    add(&mut stepwise, &files[2..]);
    assert_eq!(content(&stepwise), content(&report(&files)));
}

#[test]
fn the_first_view_fits_what_was_dropped() {
    for (names, page) in [
        ("only", Page::Run),
        ("after before", Page::Compare),
        ("old/run_1 old/run_2 new/run_1 new/run_2", Page::Compare),
        ("old/chat old/code new/chat new/code", Page::Compare),
        ("old/c4 old/c16 new/c4 new/c16", Page::Sweep),
        ("isl128 isl1024", Page::Runs),
        ("tp1 tp2 tp4", Page::Runs),
    ] {
        assert_eq!(
            report(&named(&names.split(' ').collect_vec())).view().page,
            page,
            "{names}"
        );
    }
}

#[test]
fn a_table_saved_in_two_forms_counts_once() {
    let table = file("r/serving.csv", "run,a,b,c\n1,1.5,2.5,3.5\n2,1.6,2.6,3.6\n");
    let list = file(
        "r/serving.json",
        r#"[{"run": 1, "a": 1.5, "b": 2.5, "c": 3.5}, {"run": 2, "a": 1.6, "b": 2.6, "c": 3.6}]"#,
    );
    assert_eq!(design(&report(&[table, list])), "×2");
}
