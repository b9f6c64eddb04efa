//! People's own JSON, tables and folders.

use perfdrop::{experiment::assemble::Fate, export::source_keys, report::Document};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = content(&read("build,latency (ms),score\nold,1250.5,0.125\nnew,980.25,1200\n"));
    for saved in [
        "build;latency (ms);score\nold;1.250,5;0,125\nnew;980,25;1.200\n",
        "sep=;\nbuild;latency (ms);score\nold;1 250,5;0,125\nnew;980,25;1200\n",
        "build,latency (ms),score\nold,\"1,250.5\",0.125\nnew,980.25,\"1,200\"\n",
        "Results, March 2026\n\nBUILD\tLATENCY (MS)\tScore\n\nold\t1250.5\t0.125\n\t\t\nnew\t980.25\t1200",
        "Nightly results,,\nbuild, latency, score\nold, 1.2505 s, 0.125\nnew, 980.25ms, 1200\n",
        "```csv\nbuild,latency,score\n,ms,\nold,１２５０．５,0.125\nnew,980.25,1200\nTotal,2230.75,1200.125\n```\n",
        "| build | latency [ms] | score |\n|---|--:|--:|\n| old | 1250.5 | 0.125 |\n| new | 980.25 | 1200 |\n",
    ] {
        assert_eq!(content(&read(saved)), clean, "{saved}");
    }
}

#[test]
fn a_truly_ambiguous_number_is_named() {
    assert!(
        failure("t.csv", "build;score\nold;1,250\nnew;900\n")
            .contains("“1,250” on line 2 is ambiguous: it may mean 1.250 or 1250")
    );
}

#[test]
fn wrapped_lists_labels_and_failures_are_kept() {
    let report = read(
        r#"{"elapsed": 3, "results": [{"query": "Q1", "env_steps": 10, "status": "ok"}, {"query": "Q2", "env_steps": 20, "status": "OOM"}]}"#,
    );
    assert_eq!(
        content(&report),
        [
            "failed | query=Q2 | elapsed=3, env_steps=20",
            "valid | query=Q1, status=ok | elapsed=3, env_steps=10"
        ]
    );
    let models =
        read("Model,Concurrency,Model Config Path,Throughput (infer/sec)\n\"a,b\",\"2,8\",c,\"4.5, [2.0,2.5]\"\n");
    assert_eq!(models.runs()[0].dimension("concurrency").unwrap(), "2,8");
}

#[test]
fn source_keys_follow_pythons_float() {
    let metrics = [
        ("true", 1.0),
        ("4", 4.0),
        ("\" 4\\n\"", 4.0),
        ("\".5\"", 0.5),
        ("\"5.\"", 5.0),
        ("\"007\"", 7.0),
        ("\"1_000\"", 1e3),
        ("\"1e1_0\"", 1e10),
        ("\"8.10\"", 8.1),
        ("\"20250414_165148\"", 20_250_414_165_148.0),
        ("\"2739e71\"", 2.739e74),
        ("\"１２\"", 12.0),
        ("\"١٢\"", 12.0),
        ("9007199254740993", 9_007_199_254_740_992.0),
    ];
    let dimensions = [
        "null",
        "[1,2.5]",
        "{\"a\":1}",
        "\"1__0\"",
        "\"_1\"",
        "\"1_\"",
        "\"1_.5\"",
        "\"1,000\"",
        "\"0x10\"",
        "\"5 ms\"",
        "\"- 4\"",
        "\"\"",
        "\"True\"",
        "\"8.6.0\"",
    ];
    let convert = |text: &str| {
        let mut line = Vec::new();
        let notices = source_keys(&read(format!("{{\"n\": 1, \"v\": {text}}}")), &mut line).unwrap();
        (serde_json::from_slice::<Value>(&line).unwrap(), notices.len())
    };
    for (text, number) in metrics {
        assert_eq!(
            convert(text).0,
            json!({"dimensions": {}, "metrics": {"n": 1.0, "v": number}}),
            "{text}"
        );
    }
    for text in dimensions {
        assert_eq!(
            convert(text).0["dimensions"],
            json!({"v": serde_json::from_str::<Value>(text).unwrap()}),
            "{text}"
        );
    }
    for text in ["NaN", "-Infinity", "\"iNf\"", "\"1234e567\"", "1e400"] {
        assert_eq!(
            convert(text),
            (json!({"dimensions": {}, "metrics": {"n": 1.0}}), 1),
            "{text}"
        );
    }
}

#[test]
fn plain_files_in_a_folder_count_only_if_it_holds_nothing_better() {
    let own = [
        file("f/scores.json", "{\"score\": 1}"),
        file("f/config.json", "{\"layers\": 12}"),
        file("f/plot.py", "x,y\n1,2\n"),
    ];
    assert_eq!(report(&own).runs().len(), 1);
    let mut mixed = Document::default();
    let log = add(
        &mut mixed,
        &[&own[..], &[file("f/log", &fixtures("nvprof/summary.txt")[0].1)]].concat(),
    );
    assert_eq!(
        (
            mixed.runs().len(),
            log.iter()
                .filter(|logged| matches!(logged.fate, Fate::Unclaimed(_)))
                .count()
        ),
        (1, 1)
    );
}

#[test]
fn what_only_looks_like_something_else_is_read_as_it_is() {
    let cases = [
        ("op,size,ms\nadd,1024,1.5\nsum,1024,9.3\n", "op=sum"),
        ("lib_version,score\n2024.10.01,1.5\n", "lib_version=2024.10.01"),
        (r#"{"openvino": "2024.2.1", "score": 1.5}"#, "openvino=2024.2.1"),
        ("label,score\n2026/01/15 10:00 fused,1.5\n", "fused"),
        (
            "model_name,memory.used,tokens_per_s\ntiny,100,1.5\nsmall,200,2.5\n",
            "tokens_per_s=2.5",
        ),
        ("link,bandwidth (Gb/s)\neth,100.0\n", "bandwidth=12500000000"),
        ("size,score\n7B,1.5\n", "size=7B"),
        (
            "model,gpu_memory_used_max (%)\ntiny,50.5\n",
            "gpu_memory_used_max_in_percent=50.5",
        ),
        (
            r#"{"model": "tiny", "dimensions": 768, "metrics": {"qps": 10}}"#,
            "model=tiny",
        ),
        ("devices,score\n\"0,1\",1.5\n\"2,3\",2.5\n", "devices=2,3"),
        ("model,ms_per_token\ntiny,12.5 ± 0.3\n", "ms_per_token=12.5"),
        (
            r#"{"error": "0.5%", "result": "12 passed, 0 failed", "score": 1.5}"#,
            "valid |",
        ),
    ];
    for (text, expected) in cases {
        let content = content(&read(text)).join("\n");
        assert!(content.contains(expected), "{text} gave {content}");
    }
}
