use std::io::Write;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use itertools::Itertools;
use perfdrop::{
    draw::markdown,
    export::{Object, data, source_keys},
    present::{self, Screen},
    report::{
        Document, Edit, Error, Look, Page, Place, Setting, file, link,
        share::{Form, Privacy, Wishes, for_file, prepare},
    },
};
use proptest::prelude::*;

use crate::support::*;

/// With all that is private, and all the detail.
fn whole_link(report: &Document) -> String {
    let wishes = Wishes {
        privacy: Privacy::Waived,
        detail: true,
        ..Wishes::default()
    };
    link::encode(&prepare(report, &wishes, Form::Link).document).unwrap()
}

/// Each view of the report, and the Run view of each run.
fn views(report: &Document) -> Vec<Document> {
    let mut views = Vec::new();
    for (page, kind) in Page::ALL
        .iter()
        .cartesian_product(report.kinds().into_keys().collect_vec())
    {
        let view = views.push_mut(report.clone());
        view.must(Setting::Kind(kind));
        view.must(go(*page));
    }
    for run in report.runs() {
        views.push_mut(report.clone()).must(Look::Go(Place {
            page: Page::Run,
            run: Some(run.id),
        }));
    }
    views
}

fn text(report: &Document) -> String {
    markdown::document(&present::render(report, Screen::TERMINAL))
}

#[test]
fn nothing_planted_is_shared() {
    let all = fixtures("");
    assert!(
        all.iter()
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("planted"))
            .count()
            >= 20
    );
    for files in all.iter().map(std::slice::from_ref).chain([&all[..]]) {
        for report in views(&report(files)) {
            let shared = for_file(&report, Privacy::Kept);
            let linked = link::decode(&link::encode(&for_link(&report, Privacy::Kept)).unwrap()).unwrap();
            for output in [
                file::encode(&shared),
                file::encode(&linked),
                text(&shared).into(),
                html(&shared).into(),
            ] {
                let output = String::from_utf8(output).unwrap().to_lowercase();
                assert_eq!(
                    output
                        .find("planted")
                        .map(|at| &output[output.floor_char_boundary(at.saturating_sub(60))..at + 7]),
                    None,
                    "{}",
                    files[0].0
                );
            }
        }
    }
}

#[test]
fn secrets_and_prompts_never_enter_a_run() {
    let report = report(&fixtures(""));
    let mut everything = file::encode(&report);
    source_keys(&report, &mut everything).unwrap();
    let everything = String::from_utf8(everything).unwrap();
    assert!(
        everything.contains("planted-host")
            && everything.contains("/home/planted-user")
            && !everything.contains("PLANTED")
    );
}

#[test]
fn runs_that_differ_only_in_private_keep_apart_under_aliases() {
    let shared = for_file(&read("command,score\n./a --fast,1\n./a --slow,2\n"), Privacy::Kept);
    assert_eq!(
        shared.runs().iter().map(|run| run.name.as_str()).collect_vec(),
        ["command 1", "command 2"]
    );
}

#[test]
fn private_values_are_known_by_any_usual_key_and_labels_are_not() {
    let own = r#"{"n": 1, "serverHost": "planted", "hosts": ["planted"], "host_id": "planted", "endpoint": "planted.corp.example", "prompt_template": "a planted text",
        "instruction": "a planted text", "openai_key": "planted0123456789abcdef01", "work": "/_work/planted/x", "source": "data:/home/planted/x",
        "latency": {"/home/planted/a.bin": 2}, "framework": "TensorRT 10.14.1.48", "target": "cuda"}"#;
    let shared = String::from_utf8(file::encode(&for_file(&read(own), Privacy::Kept))).unwrap();
    assert!(
        !shared.contains("planted") && shared.contains("10.14.1.48") && shared.contains("cuda"),
        "{shared}"
    );
}

#[test]
fn hosts_in_names_and_commands_under_any_key_stay_private() {
    let named_for = |host: &str| {
        file(
            &format!("runs/{host}.json"),
            vllm(1.0, serde_json::json!({ "hostname": host })),
        )
    };
    let sets = [
        vec![named_for("planted-paris"), named_for("hera-planted")],
        folder("runs", &[("planted.acme.com/out", 1.0), ("hera.planted.com/out", 2.0)]),
        vec![file(
            "planted-node_4100.1772360000123456789.pt.trace.json",
            &files("samples/pytorch")[0].1,
        )],
        vec![file(
            "own.json",
            r#"{"n": 1, "launch": "serve --host planted", "worker": "alice@planted", "ckpt": "~planted/m"}"#,
        )],
    ];
    for files in sets {
        let shared = for_link(&report(&files), Privacy::Kept);
        let stored = String::from_utf8(file::encode(&shared)).unwrap() + &text(&shared);
        assert!(!stored.contains("planted"), "{stored}");
        assert_eq!(shared.design().points.len(), files.len());
    }
}

#[test]
fn a_recipient_sees_the_senders_view() {
    for folder in ["sweep", "two-profiles", "pytorch", "requests", "mlperf"] {
        for report in views(&report(&files(format!("samples/{folder}")))) {
            let opened = link::decode(&whole_link(&report)).unwrap();
            assert_eq!(text(&opened), text(&report));
        }
    }
}

#[test]
fn cut_altered_newer_and_oversized_links_say_so() {
    let fragment = whole_link(&report(&files("samples/sweep")));
    for at in 3..fragment.len() - 1 {
        assert_eq!(link::decode(&fragment[..at]), Err(Error::Damaged), "cut at {at}");
        let altered = format!(
            "{}{}{}",
            &fragment[..at],
            if &fragment[at..=at] == "A" { "B" } else { "A" },
            &fragment[at + 1..]
        );
        assert!(
            link::decode(&altered)
                .ok()
                .is_none_or(|same| Ok(same) == link::decode(&fragment)),
            "altered at {at}"
        );
    }
    assert_eq!(link::decode("r3.AAAA"), Err(Error::Newer(3)));
    assert_eq!(file::decode(br#"{"perfdrop": 3, "runs": 5}"#), Err(Error::Newer(3)));
    assert!(matches!(
        file::decode(br#"{"perfdrop": 1, "runs": [{"shape": 3}]}"#),
        Err(Error::Invalid(_))
    ));
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; link::MAX_UNPACKED + 1]).unwrap();
    assert_eq!(
        link::decode(&format!("r1.{}", URL_SAFE_NO_PAD.encode(bomb.finish().unwrap()))),
        Err(Error::TooLarge)
    );
}

#[test]
fn hostile_names_stay_text() {
    let report = report(&fixtures("nvprof/summary.csv"));
    let mut csv = Vec::new();
    data::csv(&report, data::Rows::Activities, &mut csv).unwrap();
    assert!(String::from_utf8(csv).unwrap().contains(",'=cmd(),"));
    assert!(!html(&report).contains("<img") && html(&report).contains("&lt;img src=x"));
    assert!(text(&report).contains(r"\<img src=x"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_report_survives_the_file_exactly_and_the_link_to_six_digits(
        chosen in prop::sample::subsequence(every_file(), 0..6),
        own in prop::collection::vec(prop::collection::btree_map("[a-z_@. 0-9]{1,9}", (prop::num::f64::NORMAL | prop::num::f64::ZERO, "\\PC{0,12}"), 1..5), 1..4),
        title in "\\PC{0,20}",
        page in prop::sample::select(Page::ALL),
    ) {
        let line = |fields: &std::collections::BTreeMap<String, (f64, String)>| {
            serde_json::json!({"dimensions": Object(fields.iter().map(|(key, it)| (key, &it.1))), "metrics": Object(fields.iter().map(|(key, it)| (key, it.0)))})
        };
        let mut report = report(&[chosen, vec![crate::support::file("own.jsonl", own.iter().map(line).join("\n"))]].concat());
        report.must(Edit::Title(title));
        report.must(go(page));
        report.must(Setting::Limits(vec!["request_latency_p99<=0.3s".parse().unwrap()]));
        let opened = file::decode(&file::encode(&report)).unwrap();
        prop_assert_eq!(&opened, &report);
        let linked = link::decode(&whole_link(&report)).unwrap();
        prop_assert_eq!((linked.view(), linked.runs().len()), (report.view(), report.runs().len()));
        for (sent, got) in report.runs().iter().zip(linked.runs()) {
            prop_assert_eq!((sent.name, &sent.dimensions, sent.records.len()), (got.name, &got.dimensions, got.records.len()));
            for record in sent.records.iter().filter(|record| !record.derived) {
                prop_assert!((got.value(record.tag).unwrap() - record.value).abs() <= record.value.abs() * 5e-6);
            }
        }
    }
}
