//! The command-line program, as a user runs it.

use std::process::{Command, Stdio};

use itertools::Itertools;
use perfdrop::{engine::Output, report::MAIN_CHART};
use serde_json::json;

use crate::{support::files, tab::Tab};

fn perfdrop(arguments: &str) -> (i32, String, String) {
    let input = Stdio::from(std::fs::File::open("samples/nvprof/train.txt").unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_perfdrop"))
        .args(arguments.split(' '))
        .stdin(input)
        .env_remove("PERFDROP_URL")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn show_prints_the_table_with_its_totals() {
    insta::assert_snapshot!(perfdrop("show -").1);
}

#[test]
fn a_bad_file_is_named_and_costs_no_other() {
    let (status, out, error) = perfdrop("export samples/mlperf LICENSE absent.json --set gpus=4");
    assert_eq!(
        (
            status,
            out.lines().filter(|line| line.contains(r#""gpus":"4""#)).count()
        ),
        (2, 3)
    );
    assert!(
        error.contains("error: LICENSE: ") && error.contains("error: absent.json: "),
        "{error}"
    );
    assert_eq!(perfdrop("export samples").0, 0);
}

#[test]
fn link_prints_one_line_that_holds_the_report() {
    let (status, out, _) = perfdrop("link samples/sweep --base https://example.org/p/");
    let fragment = out
        .strip_prefix("https://example.org/p/#")
        .unwrap()
        .strip_suffix('\n')
        .unwrap();
    assert_eq!(
        (status, perfdrop::report::link::decode(fragment).unwrap().runs().len()),
        (0, 8)
    );
}

#[test]
fn rank_exits_with_1_when_nothing_passes() {
    let (status, out, _) = perfdrop("rank samples/sweep --limit time_to_first_token_p99<500ms --format json");
    let ranking: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, ranking["passing"][0]["name"].as_str()),
        (0, Some("fp8, concurrency 64"))
    );
    assert_eq!(perfdrop("rank samples/sweep --limit time_to_first_token_p99<1ms").0, 1);
    let (status, _, error) = perfdrop("rank samples/sweep --minimize request_latency");
    assert!(status == 2 && error.contains("request_latency_p99"), "{error}");
}

#[test]
fn the_gate_passes_fails_or_declines_to_judge() {
    let gate = |sides: &str| {
        perfdrop(&format!(
            "compare {sides} --fail-over 5% --format markdown --base https://example.org/p/"
        ))
    };
    assert_eq!(gate("samples/sweep/fp8 samples/sweep/fp8").0, 0);
    assert_eq!(gate("samples/sweep/fp8 samples/sweep/fp8/concurrency_4").0, 2);
    let (status, out, _) = gate("samples/sweep/fp8 samples/sweep/bf16");
    assert!(
        status == 1 && out.starts_with("Gate failed") && out.contains("(<https://example.org/p/#r2."),
        "{out}"
    );
}

#[test]
fn a_report_file_opens_again_and_no_input_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json").display().to_string();
    assert_eq!(
        perfdrop(&format!("export samples/sweep --format report -o {path}")).0,
        0
    );
    assert_eq!(perfdrop(&format!("export {path} -o {path}")).0, 2);
    assert_eq!(
        perfdrop(&format!("export {path}")).1,
        perfdrop("export samples/sweep").1
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("run_1")).unwrap();
    std::fs::copy("samples/nvprof/train.txt", at("run_1/log")).unwrap();
    for (name, target) in [
        ("latest", at("run_1")),
        ("up", at("..")),
        ("other", std::path::absolute("samples/pytorch").unwrap()),
    ] {
        std::os::unix::fs::symlink(target, at(name)).unwrap();
    }
    assert_eq!(
        perfdrop(&format!("export {}", folder.path().display()))
            .1
            .lines()
            .count(),
        2
    );
}

#[test]
fn explain_gives_roles_and_groups_and_takes_corrections() {
    let explained = |flags: &str| -> serde_json::Value {
        serde_json::from_str(&perfdrop(&format!("explain samples/sweep --format json{flags}")).1).unwrap()
    };
    let groups = |flags: &str| {
        explained(flags)["runs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|run| run["group"].as_u64())
            .unique()
            .count()
    };
    let plain = explained("");
    assert!(
        plain["dimensions"]
            .as_array()
            .unwrap()
            .contains(&json!({ "name": "concurrency", "role": "load" }))
    );
    assert_eq!(
        plain["runs"][0]["files"],
        json!(["sweep/bf16/concurrency_4/profile_export_genai_perf.json"])
    );
    assert_eq!((groups(""), groups(" --role precision=provenance")), (8, 4));
    assert_eq!(
        explained(" --pattern {build}/concurrency_{concurrency}")["runs"][0]["dimensions"]["build"],
        "bf16"
    );
    for mistyped in ["--role precison=load", "--role precision=lode", "--pattern {a}_tp{tp}"] {
        assert_eq!(
            perfdrop(&format!("explain samples/sweep {mistyped}")).0,
            2,
            "{mistyped}"
        );
    }
}

#[test]
fn a_link_stands_wherever_a_path_does() {
    let link = perfdrop("link samples/sweep/fp8").1;
    let link = link.trim();
    assert_eq!(perfdrop(&format!("export {link}")).1.lines().count(), 4);
    assert_eq!(
        perfdrop(&format!("compare {link} samples/sweep/fp8 --fail-over 5%")).0,
        0
    );
    assert_eq!(
        perfdrop(&format!("compare {link} samples/sweep/bf16 --fail-over 5%")).0,
        1
    );
    let (status, _, error) = perfdrop(&format!("show {}", &link[..link.len() - 9]));
    assert!(status == 2 && error.contains("cut off"), "{error}");
}

#[test]
fn of_several_candidates_the_worst_decides() {
    let (status, out, _) =
        perfdrop("compare samples/sweep/fp8 samples/sweep/fp8 samples/sweep/bf16 --fail-over 5% --format json");
    let compared: serde_json::Value = serde_json::from_str(&out).unwrap();
    let outcomes = compared["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["name"], it["gate"]["outcome"]));
    assert_eq!(
        (status, outcomes.collect_vec().join(", ")),
        (1, r#""fp8" "passed", "bf16" "failed""#.into())
    );
}

#[test]
fn the_exit_status_survives_a_closed_pipe() {
    for (arguments, status) in [
        ("compare samples/sweep/fp8 samples/sweep/bf16 --fail-over 5%", 1),
        (
            "rank samples/sweep --limit time_to_first_token_p99<1ms --format json",
            1,
        ),
        ("export samples/sweep absent.json", 2),
        ("export samples/sweep absent.json --format csv", 2),
        ("export samples --format csv --table records", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_perfdrop"));
        command
            .args(arguments.split(' '))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}

#[test]
fn an_export_into_its_input_folder_replaces_only_an_earlier_export() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().display();
    let theirs = r#"{"dimensions":{"model":"tiny"},"metrics":{"score":1.5}}"#;
    std::fs::write(format!("{folder}/theirs.jsonl"), theirs).unwrap();
    assert_eq!(perfdrop(&format!("export {folder} -o {folder}/theirs.jsonl")).0, 2);
    assert_eq!(
        std::fs::read_to_string(format!("{folder}/theirs.jsonl")).unwrap(),
        theirs
    );
    for format in ["jsonl", "csv", "markdown", "html", "report"] {
        let output = format!("{folder}/out.{format}");
        let export = || {
            assert_eq!(
                perfdrop(&format!("export {folder} --format {format} -o {output}")).0,
                0,
                "{format}"
            );
            std::fs::read_to_string(&output).unwrap()
        };
        assert_eq!(export(), export());
        std::fs::remove_file(&output).unwrap();
    }
}

#[test]
fn the_table_of_activities_holds_counters() {
    let (_, out, _) = perfdrop("export tests/fixtures/ncu/raw.csv --table activities");
    assert!(
        out.contains(r#""launch__registers_per_thread (register/thread)":40.0"#),
        "{out}"
    );
}

#[test]
fn chart_draws_what_its_flags_ask_for_and_names_what_is_wrong() {
    let (status, svg, _) = perfdrop("chart samples/sweep --x concurrency --y ttft_p99 --facet precision --log-y");
    assert_eq!(status, 0);
    for text in [
        "Time to first token p99 by concurrency",
        "log scale",
        "\nbf16\n",
        "\nfp8\n",
    ] {
        assert!(svg.contains(text), "{text}");
    }
    for (flags, cause) in [
        ("--y ttfd", "No run has ttfd"),
        ("--color request_throughput_avg", "is a metric"),
        ("--x precision --facet precision", "on x already"),
        ("-o chart.png", "writes SVG"),
    ] {
        let (status, _, error) = perfdrop(&format!("chart samples/sweep {flags}"));
        assert!(status == 2 && error.contains(cause), "{flags}: {error}");
    }
}

#[test]
fn chart_draws_the_chart_that_the_page_saves() {
    let mut tab = Tab::with_files(&files("samples/sweep"));
    tab.choose("Mark", "Bars");
    let saved = tab.export(Output::Chart(MAIN_CHART.into()));
    assert_eq!(perfdrop("chart samples/sweep --mark bars").1, saved);
}
