//! Ways in which the page once gave a wrong answer, leaked, or lost work. Those that need a browser are in `tests/web`.

use itertools::Itertools;
use perfdrop::{
    engine::{Encoding, Output, Request, Sharing},
    export::data::Rows,
    present::{chart::Stroke, import_log::ImportLog},
    report::{Page, Side, file},
};
use serde_json::{Value, json};

use crate::{support::*, tab::Tab};

/// The values of `server` are private.
const SERVERS: &str = "server,concurrency,request_throughput\nzeta,1,100\nzeta,2,200\nalpha,1,50\nalpha,2,100\n";

fn whole() -> Sharing {
    Sharing::default()
}

fn view_only() -> Sharing {
    Sharing {
        view_only: true,
        ..whole()
    }
}

fn on(page: Page, mut tab: Tab) -> Tab {
    tab.go(page);
    tab
}

fn last_cells(tab: &Tab) -> Vec<String> {
    tab.rows()
        .iter()
        .skip(1)
        .map(|row| row.rsplit(" | ").next().unwrap().into())
        .collect()
}

#[test]
fn aliases_keep_the_senders_sides() {
    for (more, changes) in [
        ("", &["+100.0%"][..]),
        ("beta,1,70\nbeta,2,140\n", &["+40.0%", "+100.0%"]),
    ] {
        let mut tab = on(Page::Compare, Tab::with_text(&format!("{SERVERS}{more}")));
        let opened = Tab::with_link(&tab.link(whole()));
        for text in [
            tab.rows().concat(),
            opened.rows().concat(),
            tab.export(Output::Markdown),
        ] {
            assert!(
                changes.iter().all(|change| text.contains(change)) && !text.contains("−50"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_find_on_a_private_value_keeps_its_rows_in_a_link() {
    let mut tab = on(Page::Runs, Tab::with_text(SERVERS));
    tab.enter("find", "server=zeta");
    assert_eq!(last_cells(&Tab::with_link(&tab.link(whole()))), ["100", "200"]);
}

#[test]
fn this_view_alone_keeps_the_dimension_of_its_filter_and_an_empty_one_gives_no_link() {
    let mut tab = on(Page::Runs, Tab::with_text(SERVERS));
    tab.choose("Filter", "server = zeta");
    assert_eq!(last_cells(&Tab::with_link(&tab.link(view_only()))), ["100", "200"]);
    tab.enter("find", "nothing");
    let sheet = tab.preview(view_only());
    assert_eq!(
        (sheet.fragment, sheet.contents.as_str()),
        (None, "This view has no run to send.")
    );
}

#[test]
fn a_pivot_across_a_private_dimension_keeps_its_columns() {
    let mut tab = on(Page::Runs, Tab::with_text(&SERVERS.replace("server", "host")));
    tab.choose("Group by", "concurrency");
    tab.choose("Pivot across", "host");
    let opened = Tab::with_link(&tab.link(whole()));
    assert_eq!(
        opened.rows(),
        [
            "concurrency | host 1 (req/s) | host 2 (req/s)",
            "1 | 50 | 100",
            "2 | 100 | 200"
        ]
    );
    assert_eq!(opened.rows()[1..], tab.rows()[1..]);
    assert!(tab.export(Output::Markdown).contains("| 2 | 100 | 200 |"));
}

#[test]
fn compare_shows_the_filters_in_force_and_clears_them() {
    let mut tab = on(Page::Runs, Tab::with_sample("sweep"));
    tab.enter("find", "fp8");
    tab.choose("Filter", "concurrency = 4");
    tab.go(Page::Compare);
    assert_eq!(tab.chips(), ["concurrency = 4", "“fp8”"]);
    assert!(tab.answer().ends_with("Clear a filter, or choose two runs below."));
    assert!(
        tab.export(Output::Markdown)
            .contains("Filtered by concurrency = 4; “fp8”.")
    );
    tab.press("“fp8”");
    assert!(
        tab.answer()
            .starts_with("fp8, concurrency 4 is better than bf16, concurrency 4")
    );
}

#[test]
fn a_run_that_counts_though_it_is_not_valid_is_pointed_out() {
    let mut tab = on(Page::Runs, Tab::with_sample("sweep"));
    tab.press("Select fp8, concurrency 4");
    tab.enter("Set a dimension", "status=invalid");
    tab.press("Count runs that are not valid");
    for page in [Page::Compare, Page::Sweep] {
        tab.go(page);
        assert!(tab.notices().contains("1 run that is not valid counts here."));
    }
}

#[test]
fn a_third_build_is_a_candidate_or_is_named_as_left_out() {
    let mut tab = Tab::with_files(
        &[
            files("samples/two-profiles/before.txt"),
            files("samples/two-profiles/fused.txt"),
        ]
        .concat(),
    );
    tab.drop_files(&files("samples/nvprof/train.txt"));
    tab.go(Page::Compare);
    assert!(
        tab.answer().contains("fused") && tab.answer().contains("train"),
        "{}",
        tab.answer()
    );
    tab.choose("side-2", "None");
    assert!(tab.notices().contains("On neither side, and so left out: train"));
}

#[test]
fn two_loads_of_one_build_get_no_verdict() {
    let mut tab = on(Page::Compare, Tab::with_sample("sweep/fp8"));
    assert!(tab.answer().starts_with("These runs differ only in their load"));
    tab.choose("Compare concurrency 4 with", "concurrency 16");
    assert_eq!(tab.answer(), "concurrency 16 is not comparable with concurrency 4.");
}

#[test]
fn a_tiny_change_of_unknown_noise_is_not_worse() {
    let tab = Tab::with_text("build,request_latency_p99\nold,100\nnew,100.4\n");
    assert_eq!(tab.answer(), "new is the same as old in every headline figure.");
}

#[test]
fn a_limit_on_a_gain_is_a_floor_that_its_bound_passes_and_can_be_turned() {
    let mut tab = on(Page::Runs, Tab::with_text("name,score\na,90\nb,70\nc,80\n"));
    tab.press("Edit runs and columns");
    tab.choose("Set a direction", "score: higher is better");
    tab.go(Page::Sweep);
    tab.choose("Add a limit", "score");
    tab.enter("score at least", "80");
    assert_eq!(tab.rows()[1..], ["a | 1 | 90", "c | 2 | 80", "b | fails | 70"]);
    tab.enter("score at least", "<=80");
    assert_eq!(tab.rows()[1..], ["c | 1 | 80", "b | 2 | 70", "a | fails | 90"]);
    tab.choose("Relation", "under");
    assert!(tab.answer().starts_with("Best within limits: b"));
}

#[test]
fn an_objective_that_is_a_time_is_minimised() {
    let mut tab = on(Page::Sweep, Tab::with_text("name,latency_ms\na,10\nb,50\nc,20\n"));
    tab.choose("Add an objective", "latency_ms");
    assert!(tab.answer().starts_with("Best: a,"));
}

#[test]
fn a_median_that_no_run_measured_says_so_beside_the_measured_runs() {
    let rows = "concurrency,request_throughput,request_latency_p99\n1,10,100\n2,20,110\n2,30,400\n2,40,120\n";
    let mut tab = on(Page::Sweep, Tab::with_text(rows));
    tab.press("Against latency");
    let chart = tab.chart();
    assert!(
        chart
            .note
            .starts_with("Points are medians of repeats, on each axis by itself")
    );
    let specks = chart.series().find(|series| series.stroke == Stroke::Specks).unwrap();
    assert_eq!(
        specks.points.iter().map(|point| (point.at.x, point.at.y)).collect_vec(),
        [(110.0, 20.0), (400.0, 30.0), (120.0, 40.0)]
    );
}

#[test]
fn a_pivot_gives_every_benchmark_its_own_unit_and_keeps_scenarios_apart() {
    let result = |(benchmark, scenario, units, value): (&str, &str, &str, f64)| json!({ "System": "box", "Platform": "box", "Model": benchmark, "Scenario": scenario, "Performance_Result": value, "Performance_Units": units, "Accelerator": "A" });
    let results = [
        ("llama2-70b-99", "Offline", "Tokens/s", 9000.0),
        ("llama2-70b-99", "Server", "Tokens/s", 7000.0),
        ("resnet", "Offline", "Samples/s", 500.0),
    ];
    let mut tab = on(Page::Runs, Tab::with_text(&json!(results.map(result)).to_string()));
    tab.choose("Group by", "benchmark");
    assert!(tab.notices().contains("Also grouped by scenario"));
    let medians = tab
        .rows()
        .iter()
        .skip(1)
        .map(|row| row.split(" | ").take(3).join(" "))
        .collect_vec();
    assert_eq!(
        medians,
        [
            "llama2-70b-99 Offline 9,000 tokens/s",
            "llama2-70b-99 Server 7,000 tokens/s",
            "resnet Offline 500 req/s"
        ]
    );
    tab.choose("Metric", "Output throughput");
    assert!(
        tab.notices()
            .contains("Left out for having no such output throughput, 1 run: resnet")
    );
}

#[test]
fn exported_data_holds_names_units_and_directions() {
    let mut tab = on(
        Page::Runs,
        Tab::with_text("name,score,latency (ms)\na,1.5,5.5\nb,2.5,6.5\n"),
    );
    tab.press("Select a");
    tab.enter("Rename", "winner");
    tab.press("Edit runs and columns");
    tab.choose("Set a direction", "score: higher is better");
    let jsonl = tab.export(Output::Data(Rows::Runs, Encoding::Jsonl));
    let first: Value = serde_json::from_str(jsonl.lines().next().unwrap()).unwrap();
    assert_eq!(
        [
            &first["name"],
            &first["units"]["latency"],
            &first["directions"]["score"]
        ],
        ["winner", "ms", "higher"]
    );
    let csv = tab.export(Output::Data(Rows::Runs, Encoding::Csv));
    assert!(
        csv.starts_with("run_name,name,status,score,latency,latency (unit)\nwinner,a,valid,1.5,5.5,ms\n"),
        "{csv}"
    );
    assert!(
        tab.export(Output::Data(Rows::Records, Encoding::Csv))
            .contains("winner,valid,score,1.5,,higher")
    );
    assert_eq!(
        tab.export(Output::TableAsCsv("runs".into())),
        "Run,name,score,latency (ms)\nwinner,a,1.5,5.5\nb,b,2.5,6.5\n"
    );
    for exported in [jsonl, csv] {
        assert_eq!(read(exported).runs()[0].records[1].unit, "ms");
    }
}

#[test]
fn no_spelling_of_a_find_carries_a_private_value_away() {
    let hosts = "host,gpu,request_throughput\ngpu7.corp.example,H100,100\nlab2.corp.example,A100,50\n";
    let finds = [
        (SERVERS, "server!=zeta", "zeta", "50 100"),
        (SERVERS, "Server != Zeta concurrency>", "zeta", "50 100"),
        (hosts, "host:gpu7.corp.example", "gpu7", "100"),
        (hosts, "\"gpu7.corp.example\"", "gpu7", "100"),
        (hosts, "gpu7.corp.example,", "gpu7", "100"),
        (hosts, "gpu7.co", "gpu7", "100"),
    ];
    for (table, find, private, rows) in finds {
        let mut tab = on(Page::Runs, Tab::with_text(table));
        tab.enter("find", find);
        for sharing in [whole(), view_only()] {
            assert!(!tab.link_text(sharing).to_lowercase().contains(private), "{find}");
            assert_eq!(
                last_cells(&Tab::with_link(&tab.link(sharing))).join(" "),
                rows,
                "{find}"
            );
        }
    }
}

#[test]
fn the_view_gives_away_no_value_of_a_run_that_was_removed() {
    let mut tab = on(Page::Compare, Tab::with_text(SERVERS));
    tab.press("Swap");
    tab.go(Page::Runs);
    tab.choose("Filter", "server = zeta");
    tab.press("Edit runs and columns");
    tab.enter("Set a dimension", "gpus=8");
    tab.press("Remove 2 runs");
    assert!(!tab.link_text(whole()).contains("zeta"));
}

#[test]
fn a_report_file_of_this_view_alone_holds_what_its_dialog_says() {
    let mut tab = on(Page::Runs, Tab::with_sample("sweep"));
    tab.choose("Filter", "precision = fp8");
    assert!(tab.preview(view_only()).contents.contains("4 of 8 runs"));
    assert_eq!(
        file::decode(tab.export_with(Output::LinkAsFile, view_only()).as_bytes())
            .unwrap()
            .runs()
            .len(),
        4
    );
}

#[test]
fn each_removal_can_be_undone() {
    let mut tab = on(Page::Runs, Tab::with_sample("sweep"));
    for name in ["fp8, concurrency 4", "bf16, concurrency 4"] {
        tab.press(&format!("Select {name}"));
        tab.press("Remove 1 ticked run");
    }
    let mut counts = vec![tab.frame.runs];
    for request in [
        Request::Undo,
        Request::Undo,
        Request::Undo,
        Request::Redo,
        Request::Redo,
    ] {
        tab.ask(request);
        counts.push(tab.frame.runs);
    }
    assert_eq!(counts, [6, 7, 8, 0, 8, 7]);
}

#[test]
fn the_import_log_is_saved_and_never_shared() {
    let extra = [
        file("samples/zebra.json", r#"{"score": 1.5}"#),
        file("samples/zebra.py", "print()"),
    ];
    let mut tab = Tab::with_files(&[files("samples"), extra.into()].concat());
    let mut reloaded = tab.reloaded();
    assert_eq!(reloaded.frame.log, Some(ImportLog::of(tab.document().log())));
    assert!(!tab.link_text(whole()).contains("zebra") && !tab.export(Output::ReportFile).contains("zebra"));
    reloaded.ask(Request::ReadAnyway(None));
    assert_eq!(reloaded.frame.runs, tab.frame.runs + 1);
}

#[test]
fn a_column_turned_to_a_dimension_keeps_its_unit_for_later_files_and_on_the_way_back() {
    let mut tab = on(
        Page::Runs,
        Tab::with_text("name,weights (MB),time (ms)\na,1,5.5\nb,2,9.5\n"),
    );
    let before = tab.rows();
    tab.press("Edit runs and columns");
    tab.choose("Turn a column", "weights: to a dimension");
    tab.choose("Turn a column", "weights: to a metric");
    assert_eq!(
        tab.rows()[0].split(" | ").sorted().collect_vec(),
        before[0].split(" | ").sorted().collect_vec()
    );
    tab.choose("Turn a column", "weights: to a dimension");
    tab.drop_files(&[file("paste 2", "name,weights (MB),time (ms)\nc,4,17.5\n")]);
    tab.go(Page::Runs);
    assert_eq!(
        tab.rows(),
        [
            "Run | weights | time (ms)",
            "weights 1 MB | 1 MB | 5.500",
            "weights 2 MB | 2 MB | 9.500",
            "weights 4 MB | 4 MB | 17.50"
        ]
    );
}

#[test]
fn a_file_to_send_holds_what_the_page_keeps_behind_tabs() {
    let mut tab = Tab::with_sample("pytorch");
    for output in [Output::Html(String::new()), Output::Markdown] {
        let text = tab.export(output);
        for title in ["PyTorch operators", "NVTX ranges", "Kernel launches"] {
            assert!(text.contains(title), "{title}");
        }
    }
}

#[test]
fn the_counters_on_the_screen_are_in_the_exports() {
    let mut tab = Tab::with_files(&fixtures("ncu/raw.csv"));
    for output in [
        Output::Data(Rows::Activities, Encoding::Csv),
        Output::TableAsCsv("counters".into()),
        Output::Markdown,
    ] {
        assert!(
            tab.export(output)
                .replace('\\', "")
                .contains("launch__registers_per_thread")
        );
    }
}

#[test]
fn a_profile_of_several_gpus_opens_on_the_total_over_them() {
    let event = |name: &str, gpu: u32, time: u32| json!({ "ph": "X", "cat": "kernel", "name": name, "pid": gpu, "tid": 7, "ts": 0, "dur": time, "args": { "device": gpu } });
    let mut tab = Tab::with_text(
        &json!([
            event("scale<float>", 0, 3000),
            event("scale<float>", 1, 3000),
            event("scale<half>", 0, 4000)
        ])
        .to_string(),
    );
    let shares = |tab: &Tab| {
        tab.rows()
            .iter()
            .skip(1)
            .take_while(|row| !row.starts_with("Total"))
            .map(|row| row.split(" | ").take(2).join(" "))
            .collect_vec()
    };
    assert_eq!(
        tab.answer(),
        "GPU time is 10 ms over 2 GPUs, and scale<float> takes 60% of it, in 2 calls."
    );
    assert_eq!(shares(&tab), ["scale<float> 60.00", "scale<half> 40.00"]);
    tab.press("A row for each GPU");
    assert_eq!(
        shares(&tab),
        ["scale<half> 40.00", "scale<float> 30.00", "scale<float> 30.00"]
    );
}

#[test]
fn one_metric_has_one_unit_in_a_table() {
    let rows = "build,concurrency,time_to_first_token_p50,time_to_first_token_p99\nold,1,900,31000\nnew,1,800,29000\n";
    let mut tab = on(Page::Runs, Tab::with_text(rows));
    assert!(tab.rows()[0].ends_with("p50 (ms) | Time to first token p99 (ms)"));
    tab.go(Page::Compare);
    assert!(
        tab.rows().iter().skip(1).all(|row| row.ends_with(" ms")),
        "{:?}",
        tab.rows()
    );
}

#[test]
fn a_profiles_column_that_was_turned_to_a_metric_is_saved() {
    let mut tab = on(Page::Runs, Tab::with_sample("two-profiles"));
    tab.press("Edit runs and columns");
    tab.choose("Turn a column", "pid: to a metric");
    assert!(value(&tab.reloaded().document().runs()[0], "pid").is_some());
}

#[test]
fn this_view_alone_names_nothing_that_only_other_runs_have() {
    let mut tab = on(
        Page::Runs,
        Tab::with_text("model,score\nnightingale,1.5\nwren,2.5\nlark,3.5\n"),
    );
    tab.enter("find", "model != nightingale");
    assert!(!tab.link_text(view_only()).contains("nightingale"));
    assert_eq!(last_cells(&Tab::with_link(&tab.link(view_only()))), last_cells(&tab));
}

#[test]
fn a_later_run_does_not_take_the_place_of_a_removed_one_in_the_view() {
    let mut tab = Tab::with_sample("two-profiles");
    tab.press("Swap");
    tab.go(Page::Runs);
    tab.press("Select fused");
    tab.press("Remove 1 ticked run");
    assert_eq!(tab.document().view().sides, [Side::Run(tab.document().runs()[0].id)]);
}

#[test]
fn the_tab_of_the_kind_in_view_keeps_its_filters() {
    let mut tab = on(
        Page::Runs,
        Tab::with_files(&[files("samples/sweep"), files("samples/nvprof")].concat()),
    );
    tab.press("LLM serving");
    tab.choose("Filter", "precision = fp8");
    tab.press("LLM serving");
    assert_eq!(tab.chips(), ["precision = fp8"]);
}

#[test]
fn saved_work_is_named_after_what_was_dropped() {
    assert_eq!(Tab::with_sample("sweep").frame.summary, "sweep (8 runs)");
}

#[test]
fn a_run_without_the_objective_has_no_rank() {
    let tab = on(
        Page::Sweep,
        Tab::with_text("name,request_throughput,request_latency_p99\na,5,10\nb,,20\nc,7,30\n"),
    );
    assert!(tab.rows()[3].starts_with("b | no figure"), "{:?}", tab.rows());
}

#[test]
fn a_profiles_gpu_time_is_told_apart_from_its_step_time() {
    let tab = Tab::with_text(include_str!("../../samples/pytorch/trace.json"));
    assert_eq!(
        tab.answer(),
        "A step takes 2.019 ms. In the whole profile, GPU time is 8.609 ms, and demo_gemm_128x128_tn takes 30% of it, in 8 calls."
    );
}
