//! Raw exports and their server-sent events.

use itertools::Itertools;
use perfdrop::{
    model::{Run, Status, Tag},
    report::{Document, Edit},
};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

fn event(delta: &str, text: &str) -> String {
    format!(
        "data: {}\n\n",
        json!({"id": "x", "choices": [{"delta": {delta: text}}]})
    )
}

/// A request at time zero, whose pieces arrive 10 ms apart.
fn request(pieces: &[&str]) -> serde_json::Value {
    let outputs = pieces.iter().map(|piece| json!({"response": piece})).collect_vec();
    json!({"timestamp": 0, "response_timestamps": (1..=pieces.len()).map(|at| at * 10_000_000).collect_vec(), "response_outputs": outputs})
}

fn export(requests: &[serde_json::Value]) -> Document {
    read(
        json!({"experiments": [{"experiment": {"mode": "concurrency", "value": 1}, "requests": requests}]}).to_string(),
    )
}

fn figures(run: &Run) -> [Option<f64>; 3] {
    [
        "time_to_first_token_avg",
        "request_latency_avg",
        "output_sequence_length_avg",
    ]
    .map(|tag| value(run, tag))
}

#[test]
fn only_events_with_output_are_timed_and_counted() {
    let pieces = [
        ": ping\n\n",
        &event("role", "assistant"),
        &event("reasoning_content", "hm"),
        &event("content", "a"),
        &event("content", ""),
        "data: [DONE]\n\n",
    ];
    let report = export(&[request(&pieces)]);
    let run = &report.runs()[0];
    assert_eq!(figures(run), [Some(30.0), Some(40.0), Some(2.0)]);
    assert!(
        run.record(Tag::avg("output_token_throughput")).unwrap().estimated
            && run.dimension("token_source").unwrap() == "events"
    );
}

#[test]
fn usage_outranks_the_count_of_events() {
    let usage = "data: {\"choices\": [], \"usage\": {\"prompt_tokens\": 9, \"completion_tokens\": 5}}\n\n";
    let report = export(&[request(&[&event("content", "a b"), &event("content", "c d e"), usage])]);
    assert_eq!(figures(&report.runs()[0]), [Some(10.0), Some(20.0), Some(5.0)]);
    assert_eq!(value(&report.runs()[0], "inter_token_latency_avg"), Some(2.5));
}

#[test]
fn failed_requests_add_to_no_latency_or_throughput() {
    let (text, error) = (event("content", "a"), "event: error\ndata: boom\n\n");
    let report = export(&[
        request(&[&text]),
        request(&[&text, &text, error]),
        request(&["data: [DONE]\n\n"]),
    ]);
    let tags = [
        "request_latency_max",
        "request_throughput_avg",
        "error_request_count_avg",
    ];
    assert_eq!(
        tags.map(|tag| value(&report.runs()[0], tag)),
        [Some(10.0), Some(100.0), Some(2.0)]
    );
    assert_eq!(export(&[request(&[error])]).runs()[0].status, Status::Failed);
}

#[test]
fn triton_embeddings_and_several_experiments() {
    let experiment = |load: u32, output| {
        let request = json!({"timestamp": 0, "request_inputs": {"input_ids": [1, 2, 3]}, "response_timestamps": [1_000_000, 3_000_000], "response_outputs": [output, output]});
        json!({"experiment": {"mode": "request_rate", "value": load}, "requests": [request]})
    };
    let embedding = json!({"experiment": {"mode": "request_rate", "value": 3}, "requests": [request(&["{\"data\": [{\"embed", "ding\": [1]}]}"])]});
    let report = read(json!({"experiments": [experiment(1, json!({"text_output": "a"})), experiment(2, json!({"output_ids": [7, 8]})), embedding]}).to_string());
    assert_eq!(
        report.runs().iter().map(figures).collect_vec(),
        [
            [Some(1.0), Some(3.0), Some(2.0)],
            [Some(1.0), Some(3.0), Some(4.0)],
            [None, Some(20.0), None]
        ]
    );
}

#[test]
fn goodput_judges_each_request_by_its_own_values() {
    let text = event("content", "a");
    let mut report = export(&[
        request(&[&text]),
        request(&[&text, ":\n", &text]),
        request(&[&text, &text, ":\n", ":\n"]),
        request(&[":\n", ":\n", ":\n", &text]),
    ]);
    report.must(Edit::Goodput(
        ["time_to_first_token_avg<=10", "inter_token_latency_avg<=10ms"]
            .map(|limit| limit.parse().unwrap())
            .into(),
    ));
    assert_eq!(value(&report.runs()[0], "goodput_within_limits_avg"), Some(2.0 / 0.04));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_stream_cut_at_any_bytes_has_the_same_tokens(tokens in prop::collection::vec("[a-z\"\\\\\n x]{0,3}", 1..20), cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..30), crlf: bool) {
        let events = tokens.iter().map(|token| event("content", token).replace("\n\n", if crlf { "\r\n\r\n" } else { "\n\n" })).collect_vec();
        let stream = events.concat();
        let ends = cuts.iter().map(|cut| cut.index(stream.len())).chain([0, stream.len()]).sorted();
        let expected = Some(tokens.iter().filter(|token| !token.is_empty()).count() as f64).filter(|count| *count > 0.0);
        for pieces in [ends.tuple_windows().map(|(from, to)| &stream[from..to]).collect_vec(), events.iter().map(String::as_str).collect()] {
            prop_assert_eq!(value(&export(&[request(&pieces)]).runs()[0], "output_sequence_length_avg"), expected);
        }
    }
}
