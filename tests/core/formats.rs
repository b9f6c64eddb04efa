//! What holds for every format.

use itertools::Itertools;
use perfdrop::{
    export::data::{self, Rows},
    import::{Intake, read_bytes},
    model::{Input, Level, Stat},
    report::Document,
};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn each_folder_of_fixtures_matches_its_snapshot() {
    let paths = fixtures("").into_iter().map(|(path, _)| path);
    for folder in paths.map(|path| path.split('/').nth(1).unwrap().to_owned()).dedup() {
        let mut text = String::new();
        for run in report(&fixtures(&folder)).runs() {
            let files = run
                .sources
                .iter()
                .map(|source| source.path.rsplit('/').next().unwrap())
                .join(" + ");
            let dimensions = run
                .dimensions
                .iter()
                .map(|it| format!("{}={}", it.key, it.value))
                .join(", ");
            let records = run
                .records
                .iter()
                .filter(|it| !matches!(it.tag.stat, Stat::Percentile(..5000 | 7500..9900)));
            text += &format!(
                "{files} ({})\n  {dimensions}\n  {}\n",
                run.status.key(),
                records.map(|it| format!("{}={}", it.tag, it.value)).join(", ")
            );
            for row in run.profile.iter().flat_map(|profile| &profile.activities) {
                let counters = row
                    .counters
                    .iter()
                    .map(|it| format!(" {}={} {}", it.name, it.value, it.unit))
                    .join(",");
                let attributed = row.attributed.map(|it| (it.total, it.own));
                text += &format!(
                    "  {} {}: {} calls, {:?} ns, {:?} B, launched {attributed:?}{counters}\n",
                    row.group.key(),
                    row.name,
                    row.calls,
                    row.total,
                    row.bytes
                );
            }
            run.notices
                .iter()
                .for_each(|notice| text += &format!("  ! {}\n", notice.text));
        }
        insta::assert_snapshot!(folder, text);
    }
}

#[test]
fn content_and_not_the_name_decides() {
    let records = |name: &str, bytes: &[u8]| {
        let mut entries = read_bytes(Input::picked(name), bytes);
        entries[0]
            .outcome
            .runs_mut()
            .iter()
            .map(|run| run.records.clone())
            .collect_vec()
    };
    for (path, bytes) in every_file() {
        assert!(!records("x", &bytes).is_empty(), "{path}");
        assert_eq!(
            records("x", &bytes),
            records(path.rsplit('/').next().unwrap(), &bytes),
            "{path}"
        );
    }
}

#[test]
fn exports_read_back_in() {
    let before = report(&fixtures(""));
    let (mut jsonl, mut csv) = (Vec::new(), Vec::new());
    data::jsonl(&before, Rows::Runs, &mut jsonl).unwrap();
    data::csv(&before, Rows::Runs, &mut csv).unwrap();
    assert_eq!(content(&read(jsonl)), content(&before));
    assert_eq!(content(&read(csv)), content(&before));
}

#[test]
fn line_ends_marks_and_utf16_change_nothing() {
    for (path, bytes) in fixtures("")
        .into_iter()
        .filter(|(_, bytes)| !bytes.starts_with(b"SQLite"))
    {
        let text = String::from_utf8(bytes).unwrap();
        let utf16 = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect_vec();
        for variant in [
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n{}", text.trim_end()).into(),
            utf16,
        ] {
            assert_eq!(content(&read(variant)), content(&read(&text)), "{path}");
        }
    }
}

#[test]
fn a_cut_file_fails_or_says_so_wherever_its_format_can_tell() {
    for (path, bytes) in every_file() {
        let whole = content(&read(&bytes));
        let can_tell = [".json", ".sqlite", ".nvvp"]
            .iter()
            .any(|ending| path.ends_with(ending));
        for length in (0..bytes.len()).step_by(bytes.len() / 150 + 1) {
            let mut cut = Document::default();
            add(&mut cut, &[file("input", &bytes[..length])]);
            let says_so = cut.runs().is_empty()
                || cut
                    .runs()
                    .iter()
                    .flat_map(|run| &run.notices)
                    .any(|notice| notice.level >= Level::Warning);
            assert!(!can_tell || says_so || content(&cut) == whole, "{path} cut at {length}");
        }
    }
}

#[test]
fn unreadable_files_name_the_cause_and_the_next_step() {
    assert!(failure("a.txt", "").contains("empty"));
    assert!(failure("a.bin", [0, 1, 2, 3, 0, 0, 0xff]).contains("binary"));
    assert!(failure("a.txt", "Dear diary\nnothing ran\n").contains("No profile or benchmark result"));
    assert!(failure("a.json", r#"{"request_throughput": {"unit": "#).contains("cut off"));
    assert!(failure("a.txt", "==1== NVPROF is profiling process 1, command: ./a\n").contains("2>&1"));
    assert!(failure("my run.nsys-rep", [0; 64]).ends_with("nsys export --type sqlite 'my run.nsys-rep'"));
    assert!(failure("k.ncu-rep", b"NVR\0\0\0").contains("ncu --import k.ncu-rep --csv"));
    assert!(failure("a.json", format!("{}1{}", r#"{"a":"#.repeat(5000), "}".repeat(5000))).contains("recursion limit"));
}

#[test]
fn a_broken_line_costs_only_itself() {
    let report = read("{\"x\": 1}\n{\"x\": \"cut\n{\"x\": 3}\n");
    assert_eq!(
        report.runs().iter().map(|run| value(run, "x")).collect_vec(),
        [Some(1.0), Some(3.0)]
    );
    assert_eq!(report.runs()[1].notices[0].line, Some(2));
}

#[test]
fn files_of_one_run_join_in_any_order_and_count_once() {
    for folder in ["genai-perf/concurrency_2", "aiperf", "mlperf/closed", "nsys-csv"] {
        let files = fixtures(folder);
        for order in files.iter().permutations(files.len()) {
            let mut joined = Document::default();
            order
                .iter()
                .chain(&order)
                .for_each(|file| drop(add(&mut joined, &[(*file).clone()])));
            assert_eq!(
                (joined.runs().len(), content(&joined)),
                (1, content(&report(&files))),
                "{folder}"
            );
        }
    }
}

#[test]
fn a_mixed_cluster_counts_all_its_gpus() {
    let gpus = |name: &str| {
        let report = read(format!(
            r#"{{"Performance_Result": 1, "Accelerator": "{name}", "Total Accelerators": 16}}"#
        ));
        report.runs()[0].dimension("gpus").unwrap().as_str()
    };
    assert_eq!([gpus("A (x15)"), gpus("A (x8) and B (x8)")], ["15", "16"]);
}

#[test]
fn two_runs_in_one_folder_stay_two() {
    let csv = fixtures("genai-perf/concurrency_2/profile_export_genai_perf.csv")
        .remove(0)
        .1;
    let json = files("samples/sweep/fp8/concurrency_4/profile_export_genai_perf.json")
        .remove(0)
        .1;
    assert_eq!(report(&[file("f/a.csv", csv), file("f/b.json", json)]).runs().len(), 2);
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn slices_of_any_size_give_the_same_runs(size in 1_usize..5000, padding in 0_usize..3000) {
        for (path, bytes) in every_file().into_iter().filter(|(_, bytes)| !bytes.starts_with(b"SQLite")) {
            // Blank lines push the content past the head, and across the ends of the reader's own slices.
            let first_line = bytes.iter().position(|byte| *byte == b'\n').unwrap();
            let bytes = [&bytes[..first_line], &vec![b'\n'; 65_000 - padding], &bytes[first_line..]].concat();
            let mut intake = Intake::new(Input::picked("x"));
            bytes.chunks(size).for_each(|slice| intake.push(slice));
            let sliced = intake.finish();
            prop_assert_eq!(sliced, read_bytes(Input::picked("x"), &bytes), "{}", path);
        }
    }
}
