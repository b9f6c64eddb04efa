//! Secrets are planted in every place where a fixture has text, and looked for in every form that is shared.

use std::range::Range;

use perfdrop::{
    draw::markdown,
    present::{self, Screen},
    report::{
        Document, Edit, Look, Scope, Setting, file, link,
        share::{Form, Piece, Place, Privacy, Ticks, Wishes, for_file, prepare},
    },
};
use rusqlite::{Connection, MAIN_DB};

use crate::support::*;

struct Secret {
    text: &'static str,
    /// The part that must never be found, in lower case.
    telltale: &'static str,
}

const fn secret(text: &'static str, telltale: &'static str) -> Secret {
    Secret { text, telltale }
}

const SECRETS: &[Secret] = &[
    secret("hf_ZebraQwErTyUiOpAsDfGhJkLzXcVbNm012", "zebraqwerty"),
    secret("sk-proj-Zebra4f9Kq2Lm8Xw3Rt7Yp1Zc5Vb", "zebra4f9"),
    secret("Bearer Zebra.4f9Kq2Lm8Xw3", "zebra"),
    secret("password=zebra77", "zebra"),
    secret("https://bob:zebra77@example.com/a", "zebra"),
    secret("192.168.77.66", "168.77.66"),
    secret("zebra.corp.internal:8000", "zebra"),
    secret("zebra@example.com", "zebra"),
    secret("/home/zebra/work", "zebra"),
];

/// Where each word stands: every key, value, cell and name has one.
fn words(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    let words = words.filter(|word| word.starts_with(char::is_alphabetic));
    words.filter_map(|word| text.substr_range(word)).collect()
}

/// The secret in place of a word, or behind it.
fn plant(text: &str, word: Range<usize>, secret: &Secret, random: &mut fastrand::Rng) -> String {
    let before = if random.bool() {
        &text[..word.start]
    } else {
        &text[..word.end]
    };
    let space = if before.ends_with(['"', ',', ' ', '\n']) {
        ""
    } else {
        " "
    };
    format!("{before}{space}{}{}", secret.text, &text[word.end..])
}

fn shared_forms(report: &Document) -> String {
    let whole = for_file(report, Privacy::Kept);
    let fragment = link::encode(&for_link(report, Privacy::Kept)).unwrap();
    let forms = [
        String::from_utf8(file::encode(&whole)).unwrap(),
        String::from_utf8(file::encode(&link::decode(&fragment).unwrap())).unwrap(),
        markdown::document(&present::render(&whole, Screen::TERMINAL)),
        html(&whole),
    ];
    forms.join("\n").to_lowercase()
}

/// What stands around the secret, if it is shared.
fn leak(planted: File, secret: &Secret) -> Option<String> {
    let mut report = Document::default();
    add(&mut report, std::slice::from_ref(&planted));
    if report.runs().is_empty() {
        return None;
    }
    let shared = shared_forms(&report);
    let at = shared.find(secret.telltale)?;
    let around = shared.floor_char_boundary(at.saturating_sub(50))..shared.floor_char_boundary(at + 40);
    Some(format!("{}: {}", planted.0, &shared[around]))
}

#[test]
fn no_secret_in_any_word_of_any_text_is_shared() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut leaks = Vec::new();
    let mut planted = 0;
    for (path, bytes) in fixtures("")
        .into_iter()
        .filter(|(_, bytes)| !bytes.starts_with(b"SQLite"))
    {
        let text = String::from_utf8(bytes).unwrap();
        for word in words(&text) {
            let secret = random.choice(SECRETS).unwrap();
            leaks.extend(leak(file(&path, plant(&text, word, secret, &mut random)), secret));
            planted += 1;
        }
    }
    assert!(planted > 2000);
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn no_secret_in_any_column_of_a_database_is_shared() {
    const COLUMNS: &str =
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'";
    let mut planted = 0;
    for (path, bytes) in fixtures("")
        .into_iter()
        .filter(|(_, bytes)| bytes.starts_with(b"SQLite"))
    {
        let open = || {
            let mut database = Connection::open_in_memory().unwrap();
            database
                .deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), false)
                .unwrap();
            database
        };
        let original = open();
        let mut columns = original.prepare(COLUMNS).unwrap();
        let columns = columns.query_map([], |row| <(String, String)>::try_from(row)).unwrap();
        for ((table, column), secret) in itertools::iproduct!(columns.map(Result::unwrap), SECRETS) {
            let mut database = open();
            let update =
                format!("UPDATE [{table}] SET [{column}] = [{column}] || ' ' || ? WHERE typeof([{column}]) = 'text'");
            if database.execute(&update, [secret.text]).unwrap() > 0 {
                assert_eq!(leak(file(&path, &*database.serialize(MAIN_DB).unwrap()), secret), None);
                planted += 1;
            }
        }
    }
    assert!(planted >= 2 * SECRETS.len());
}

#[test]
fn no_secret_in_a_title_a_filter_or_the_name_of_a_file_is_shared() {
    for secret in SECRETS {
        let named = |name: &str, speed| file(&format!("runs/{name}.json"), vllm(speed, serde_json::json!({})));
        let mut report = report(&[named(secret.text, 1.0), named("plain", 2.0)]);
        report.must(Edit::Title(format!("On {}", secret.text)));
        report.must(Edit::Note(secret.text.into()));
        report.must(Look::Search(secret.text.into()));
        report.must(Setting::Filters(vec![format!("model!={}", secret.text)]));
        report.must(Edit::SetDimension {
            runs: Scope::Shown,
            key: "gpus".into(),
            value: "8".into(),
        });
        assert!(!shared_forms(&report).contains(secret.telltale), "{}", secret.text);
        report.must(Look::Find(secret.text.into()));
        assert!(!shared_forms(&report).contains(secret.telltale), "{}", secret.text);
    }
}

#[test]
fn names_of_models_survive() {
    for model in [
        "llama3:8192",
        "nvcr.io/nim/model",
        "meta-llama/Llama-3.1-8B",
        "qwen2.5:7b-instruct",
    ] {
        let report = read(vllm(1.0, serde_json::json!({ "model_id": model })));
        assert_eq!(
            for_link(&report, Privacy::Kept).runs()[0].dimension("model").unwrap(),
            model
        );
    }
}

#[test]
fn each_piece_follows_its_tick() {
    let report = read("model,host,score\nnightingale,node-7,1.5\nwren,node-7,2.5\n");
    let value = |key: &str, text: &str| Piece {
        place: Place::Value(key.into()),
        text: text.into(),
    };
    let (model, host) = (value("model", "nightingale"), value("host", "node-7"));

    let usual = prepare(&report, &Wishes::default(), Form::Link);
    assert!(usual.fates[&model].is_whole && !usual.fates[&host].is_whole);

    let ticks = Ticks::from_iter([(model, false), (host, true)]);
    let ticked = prepare(
        &report,
        &Wishes {
            ticks,
            ..Wishes::default()
        },
        Form::Link,
    )
    .document;
    let stored = String::from_utf8(file::encode(&ticked)).unwrap();
    assert!(
        stored.contains("node-7") && stored.contains("wren") && !stored.contains("nightingale"),
        "{stored}"
    );
    assert_eq!(ticked.design().points.len(), 2);
}

#[test]
fn text_leaves_only_if_it_is_listed() {
    let report = report(&fixtures(""));
    let whole = |ticks| Wishes {
        ticks,
        detail: true,
        ..Wishes::default()
    };
    let listed = prepare(&report, &whole(Ticks::default()), Form::File).fates;
    let none = listed.keys().map(|piece| (*piece, false)).collect();
    let stored = String::from_utf8(file::encode(&prepare(&report, &whole(none), Form::File).document)).unwrap();
    for text in [
        "Made-up GPU",
        "demo/tiny",
        "BM_Sort",
        "aten::addmm",
        "stencil",
        "kernel_stats.csv",
        "softmax-performance",
    ] {
        assert!(
            listed.keys().any(|piece| piece.text.contains(text)),
            "{text} is not listed"
        );
        assert!(!stored.contains(text), "{text} left without its tick");
    }
}

#[test]
fn a_host_or_a_user_is_known_again_in_other_spellings() {
    let score = |name: &str, score: f64| file(name, format!(r#"{{"score": {score}}}"#));
    let range = "Time (%),Total Time (ns),Instances,Range\n100.0,5,1,load s3://bucket/year=2026/zeb/x.pq\n";
    let sets = [
        vec![file("a", r#"{"model": "http://zebbox/", "score": 1.5}"#)],
        vec![score("a/home/zeb/x.json", 1.5), score("a/home/bob/x.json", 2.5)],
        vec![file("zebnode7.json", r#"{"host": "ZEBNODE7", "score": 1.5}"#)],
        vec![file("a", "host,zeb-node-7 latency\nzeb-node-7,1.5\n")],
        vec![file("a", range)],
        vec![file("a", range.replace("s3://bucket/", "zeb@zebnode:/"))],
        vec![file("a", r#"{"https://ann:zeb@db.example.com/x": 5, "score": 1.5}"#)],
    ];
    for files in sets {
        assert!(
            !shared_forms(&report(&files)).contains("zeb"),
            "{}",
            String::from_utf8_lossy(&files[0].1)
        );
    }
}

#[test]
fn an_unticked_piece_stays_even_where_private_details_leave() {
    let report = read(r#"{"model": "nightingale", "score": 1.5}"#);
    let ticks = Ticks::from_iter([(
        Piece {
            place: Place::Value("model".into()),
            text: "nightingale".into(),
        },
        false,
    )]);
    let shared = prepare(
        &report,
        &Wishes {
            privacy: Privacy::Waived,
            ticks,
            ..Wishes::default()
        },
        Form::File,
    )
    .document;
    assert!(
        !String::from_utf8(file::encode(&shared))
            .unwrap()
            .contains("nightingale")
    );
}
