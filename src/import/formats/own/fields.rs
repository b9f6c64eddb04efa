//! What one field of someone's own file becomes: a record, a dimension, the run's status, or nothing.

use super::outcome;
use crate::{
    model::{
        Family, Grade, Key, Kind, Level, Metric, Record, Run, Status, Sym, Tag, catalogue, dimension,
        memo::{Memory, remembered},
        privacy::{self, Wording},
        unit,
        words::{is_listed, key_words, snake_case},
    },
    source::json::{Json, Lookup},
};

/// Longer text is prose or data, not a setting.
const LONGEST_TEXT: usize = 400;
const LONGEST_UNIT: usize = 16;
/// An object with more fields is a data set, not a run.
pub const MOST_FIELDS: usize = 4096;

/// Last words of keys whose values are labels, however numeric they look.
const LABEL_WORDS: &str = "version ver release commit sha hash rev revision date datetime timestamp id uuid pid serial seed \
    branch tag name build driver label";
const LABEL_KEYS: &str = "cuda cudnn tensorrt python pytorch torch nccl rocm vllm os run trial repeat iteration";

pub fn own_run(format: &str) -> Run {
    Run::fragment(Kind::Other, format, Family::Alone, Grade::Summary)
}

/// Whether a key names a setting or a label.
pub fn is_label_key(key: &str) -> bool {
    thread_local!(static JUDGED: Memory<bool> = Memory::default());
    remembered(&JUDGED, key, names_a_label)
}

fn names_a_label(key: &str) -> bool {
    let words = key_words(key);
    let key = words.join("_");
    let is_setting = dimension::is_count(&key) || Key::is_among(&key, dimension::SETTINGS);
    is_setting || is_listed(LABEL_KEYS, &key) || words.last().is_some_and(|word| is_listed(LABEL_WORDS, word))
}

/// Whether text that parses as a number is a date, a commit id or a code.
pub fn is_label_text(text: &str) -> bool {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        let is_date =
            matches!(text.len(), 8 | 14) && text.starts_with("20") && crate::model::date::milliseconds(text).is_some();
        return is_date || text.len() > 1 && text.starts_with('0');
    }
    text.len() >= 7 && text.contains('e') && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A record under the key, which is taken for a metric of the catalogue only where its unit leaves no doubt.
pub fn record(key: &str, value: f64, spelling: &str) -> Record {
    let unit = unit::canonical(spelling).map_or(spelling, |known| known.unit);
    let is_certain = |metric: &&Metric| {
        metric.unit == unit
            || unit.is_empty() && ![unit::MS, unit::BYTES, unit::BYTES_PER_SECOND].contains(&metric.unit)
    };
    let tag = catalogue::find(key)
        .filter(is_certain)
        .map_or_else(|| Tag::parse(key), |metric| Tag::avg(*metric));
    if tag.known().is_some_and(|metric| are_unlike(metric.unit, unit)) {
        let unit_word = if unit == unit::PERCENT {
            "percent".into()
        } else {
            snake_case(spelling)
        };
        return Record::converted(Tag::parse(&format!("{key}_in_{unit_word}")), value, spelling, key);
    }
    Record::converted(tag, value, spelling, key)
}

/// Whether two units surely measure different things, as bytes and percent do.
fn are_unlike(a: &str, b: &str) -> bool {
    let is_plain = |unit: &str| [unit::MS, unit::BYTES, unit::BYTES_PER_SECOND, unit::PERCENT].contains(&unit);
    a != b && is_plain(a) && is_plain(b)
}

pub fn set_number(run: &mut Run, key: &str, value: f64, spelling: &str) {
    if outcome::is_failing_code(key, value) {
        run.status = Status::Failed;
    }
    run.add(record(key, value, spelling));
}

pub fn set_text(run: &mut Run, key: &str, text: &str) {
    if let Some(status) = outcome::status(key, text) {
        run.status = run.status.max(status);
    } else if text.len() <= LONGEST_TEXT || text.contains(" --") {
        // A command is a setting, however long.
        run.set_setting(key, text);
    }
}

/// Whether a key is itself a token, or an address with a login or a query.
pub fn holds_secret(key: &str) -> bool {
    privacy::has_token(key)
        || key.bytes().any(|byte| matches!(byte, b'@' | b'?')) && privacy::without_secrets(key) != key
}

pub fn withhold(run: &mut Run, key: &str) {
    let key = privacy::without_secrets(key);
    // Cut at a dot, a host would no longer be known as one.
    let is_nested = privacy::locate(&key, Wording::Identifier).is_empty();
    let section = key.split('.').next().filter(|_| is_nested).unwrap_or(&key);
    run.note(
        Level::Note,
        format!("Left out, as it may hold a secret or a prompt: {section}."),
    );
}

/// Adds a member of an object. Nested keys are joined with dots.
pub fn add(run: &mut Run, key: &str, value: &Json<'_>) {
    if run.records.len() + run.dimensions.len() >= MOST_FIELDS {
        return run.note(
            Level::Warning,
            format!("Only the first {MOST_FIELDS} fields were read."),
        );
    }
    if let Json::Object(members) = value {
        for (inner, value) in members.iter() {
            add(run, &format!("{key}.{inner}"), value);
        }
        return;
    }
    let Some(text) = value.text() else { return };
    let is_secret = privacy::is_secret(key, &text) || holds_secret(key);
    if is_secret && outcome::status(key, &text).is_none() {
        return withhold(run, key);
    }
    let is_label = is_label_key(key) || matches!(value, Json::Str(_)) && is_label_text(text.trim());
    match value.number() {
        Some(number) if !is_label => set_number(run, key, number, if key.ends_with("_ms") { unit::MS } else { "" }),
        _ => set_text(run, key, &text),
    }
}

/// Gives numbers the units that stand in fields of their own: `unit` beside `value`, or `time_unit` beside `cpu_time`.
pub fn apply_units(run: &mut Run) {
    let names_units = |key: Sym| key.ends_with("unit") || key.ends_with("units");
    let fields: Vec<_> = run
        .dimensions
        .iter()
        .filter(|field| names_units(field.key))
        .copied()
        .collect();
    for field in fields
        .iter()
        .filter(|field| field.value.len() <= LONGEST_UNIT && !field.private)
    {
        let subject = field.key.trim_end_matches('s').trim_end_matches("unit");
        let is_alone = run.records.len() == 1;
        let mut is_applied = false;
        for record in run.records.iter_mut().filter(|record| record.unit.is_empty()) {
            if is_about(subject, &record.key) || is_alone && subject.is_empty() {
                *record = self::record(&record.key, record.value, &field.value);
                is_applied = true;
            }
        }
        if is_applied {
            run.unset(field.key);
        }
    }
}

/// Whether a key is that of a number in the unit of `<subject>unit`.
fn is_about(subject: &str, key: &str) -> bool {
    const STATISTICS: &str = "value result mean avg average median min max std stddev p50 p90 p95 p99";
    match subject.strip_suffix('_') {
        Some(name) => key.starts_with(name) || key.ends_with(name),
        None => key
            .strip_prefix(subject)
            .is_some_and(|last| is_listed(STATISTICS, last)),
    }
}

/// For the units that our own exports state.
pub fn can_be_a_unit(text: &str) -> bool {
    text.len() <= LONGEST_UNIT && !privacy::is_private("unit", text)
}
