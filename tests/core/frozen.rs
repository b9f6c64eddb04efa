//! What an earlier release stored opens with the same numbers, view and edits.

use std::io::Read;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use perfdrop::{
    export::data::{self, Rows},
    report::{Document, file, link},
};
use serde_json::Value;

use crate::support::*;

struct Example {
    name: String,
    stored: Value,
    opened: Document,
}

fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for (path, bytes) in files("tests/frozen") {
        let name = path.trim_start_matches("frozen/").to_owned();
        let (json, opened) = if name.ends_with(".link") {
            let fragment = str::from_utf8(&bytes).unwrap().trim();
            (unpacked(fragment), link::decode(fragment))
        } else if name.ends_with(".json") {
            (bytes.clone(), file::decode(&bytes))
        } else {
            continue;
        };
        examples.push(Example {
            name,
            stored: serde_json::from_slice(&json).unwrap(),
            opened: opened.unwrap(),
        });
    }
    assert_eq!(examples.len(), 4);
    examples
}

fn unpacked(fragment: &str) -> Vec<u8> {
    let packed = URL_SAFE_NO_PAD.decode(fragment.split_once('.').unwrap().1).unwrap();
    let mut json = Vec::new();
    flate2::read::ZlibDecoder::new(&packed[..])
        .read_to_end(&mut json)
        .unwrap();
    json
}

fn lines(jsonl: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(jsonl)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_number_and_dimension_is_still_there() {
    for Example { name, opened, .. } in examples() {
        let expected = lines(&std::fs::read(format!("tests/frozen/expected/{name}.jsonl")).unwrap());
        let mut exported = Vec::new();
        data::jsonl(&opened, Rows::Runs, &mut exported).unwrap();
        assert_eq!(lines(&exported).len(), expected.len(), "{name}");
        for (now, then) in lines(&exported).iter().zip(&expected) {
            for part in ["dimensions", "metrics"] {
                for (key, value) in then[part].as_object().unwrap() {
                    assert_eq!(&now[part][key], value, "{key} in {name}");
                }
            }
        }
    }
}

#[test]
fn the_view_the_edits_and_the_detail_survive_being_saved_again() {
    for Example { name, stored, opened } in examples() {
        let saved: Value = serde_json::from_slice(&file::encode(&opened)).unwrap();
        for key in ["title", "note", "view", "roles", "directions", "goodput", "values"] {
            assert_eq!(saved[key], stored[key], "{key} in {name}");
        }
        for (at, run) in stored["runs"].as_array().unwrap().iter().enumerate() {
            for key in ["id", "name", "status", "profile", "requests", "telemetry", "own_keys"] {
                assert_eq!(saved["runs"][at][key], run[key], "{key} of run {at} in {name}");
            }
        }
    }
}

#[test]
fn the_view_that_a_browser_saved_beside_its_report_opens() {
    for Example { name, stored, opened } in examples() {
        if let Some(bare) = stored.get("view") {
            assert_eq!(
                file::decode_view(bare.to_string().as_bytes()).unwrap(),
                *opened.view(),
                "{name}"
            );
        }
        let saved = file::encode_view(opened.view());
        assert_eq!(file::decode_view(saved.as_bytes()).unwrap(), *opened.view(), "{name}");
    }
}
