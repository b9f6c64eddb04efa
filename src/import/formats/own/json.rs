//! Any JSON object: numbers become records, and the rest dimensions. It is one run, or wraps a list of them.

use std::borrow::Cow;

use super::{
    fields::{self, MOST_FIELDS, own_run},
    own_keys,
};
use crate::{
    import::refusal::Reading,
    model::{Input, Level, Map, Outcome, Record, Run, Source, Tag, privacy, words::is_listed},
    source::json::{Json, Lookup, Member},
};

/// Keys under which an object wraps its runs.
const LISTS: &str = "results runs benchmarks measurements records rows data items";

/// Fields beside a list are copied to each of its runs: this many at least, and more while the copies are few in all.
const ALWAYS_COPIED: usize = 64;
const MOST_COPIES: usize = 100_000;

/// One of the runs that an object wraps.
struct Item<'r, 'a> {
    name: Option<&'r str>,
    fields: &'r Json<'a>,
}

pub fn read(object: &Json<'_>, input: &Input) -> Vec<Run> {
    let by_name = object.members().iter().find(|member| holds_named_runs(member));
    let mut outer = own_run(Source::OWN_JSON);
    for (key, value) in object
        .members()
        .iter()
        .filter(|(key, _)| by_name.is_none_or(|(named, _)| named != key))
    {
        fields::add(&mut outer, key, value);
    }
    let items = match by_name {
        Some((_, named)) => named
            .members()
            .iter()
            .map(|(name, fields)| Item {
                name: Some(name),
                fields,
            })
            .collect(),
        None => listed_items(object, &mut outer),
    };
    let mut runs = if items.is_empty() {
        vec![outer]
    } else {
        read_items(&items, outer)
    };
    runs.iter_mut().for_each(fields::apply_units);
    own_keys::keep(&mut runs[0], object, input);
    runs
}

/// `"results": {"small": {…}, "large": {…}}`, where the objects are alike and are not the statistics of several metrics.
fn holds_named_runs((key, value): &Member<'_>) -> bool {
    let [(_, first), others @ ..] = value.members() else {
        return false;
    };
    let is_like_first = |(_, other): &Member<'_>| {
        first
            .members()
            .first()
            .is_some_and(|(field, _)| other.members().iter().any(|(own, _)| own == field))
    };
    let is_statistic =
        |(field, _): &Member<'_>| crate::model::Stat::parse(field).is_some() || is_listed("unit count", field);
    is_listed(LISTS, key)
        && !others.is_empty()
        && others.iter().all(is_like_first)
        && !first.members().iter().all(is_statistic)
}

/// The items of the one list that holds runs, if there is such a list. The outer run is told of any other.
fn listed_items<'r, 'a>(object: &'r Json<'a>, outer: &mut Run) -> Vec<Item<'r, 'a>> {
    let holds_objects =
        |(key, value): &&Member<'a>| matches!(value.items(), [Json::Object(_), ..]) && !privacy::is_secret(key, "");
    let mut lists: Vec<&Member<'a>> = object.members().iter().filter(holds_objects).collect();
    let named = lists.iter().position(|(key, _)| is_listed(LISTS, key));
    let is_all_there_is = lists.len() == 1 && outer.records.is_empty();
    let chosen = match named {
        Some(at) => Some(lists.remove(at)),
        None if is_all_there_is => lists.pop(),
        None => None,
    };
    let items = chosen.map(|(_, list)| list.items()).unwrap_or_default();
    for (key, _) in lists {
        outer.note(
            Level::Note,
            format!("The list under {key} was not read. To read its items as runs, put it under “results”."),
        );
    }
    items.iter().map(|fields| Item { name: None, fields }).collect()
}

fn read_items(items: &[Item<'_, '_>], mut outer: Run) -> Vec<Run> {
    let surplus = split_surplus(&mut outer, ALWAYS_COPIED.max(MOST_COPIES / items.len()));
    let mut runs = Vec::with_capacity(items.len());
    for item in items {
        let mut run = outer.clone();
        if let Some(name) = item.name {
            run.set(
                if outer.dimension("name").is_some() || item.fields.has("name") {
                    "entry"
                } else {
                    "name"
                },
                name,
            );
        }
        for (key, value) in item.fields.members() {
            fields::add(&mut run, key, value);
        }
        runs.push(run);
    }
    runs.extend(surplus);
    runs
}

/// Takes the fields past `room` into a run of their own, so that memory follows the file and nothing is lost.
fn split_surplus(outer: &mut Run, room: usize) -> Option<Run> {
    let count = (outer.dimensions.len() + outer.records.len())
        .checked_sub(room)
        .filter(|count| *count > 0)?;
    let mut surplus = own_run(Source::OWN_JSON);
    surplus.dimensions = outer.dimensions.split_off(room.min(outer.dimensions.len()));
    surplus.records = outer.records.split_off(room - outer.dimensions.len());
    let text = format!(
        "Only the first {room} fields beside the list were given to each of its runs. The other {count} are in a run of their own."
    );
    outer.note(Level::Warning, text);
    Some(surplus)
}

/// A `{dimensions, metrics}` line, ours or the ml-auto-solutions converter's.
pub fn read_records(line: &Json<'_>, input: &Input) -> Reading {
    // An embedding has dimensions too.
    if !matches!(line.at("dimensions"), Some(Json::Object(_))) {
        return Ok(Outcome::Read(read(line, input)));
    }
    let mut run = own_run("metric records");
    let units: Map<&str, Cow<'_, str>> = line
        .members_at("units")
        .iter()
        .filter_map(|(key, unit)| Some((key.as_ref(), unit.text().filter(|unit| fields::can_be_a_unit(unit))?)))
        .collect();
    for (key, value) in line.members_at("dimensions").iter().take(MOST_FIELDS) {
        fields::set_text(&mut run, key, &value.text().unwrap_or_default());
    }
    for (key, value) in line.members_at("metrics").iter().take(MOST_FIELDS * 4) {
        if let Some(value) = value
            .number()
            .filter(|_| !privacy::is_secret(key, "0") && !fields::holds_secret(key))
        {
            let tag = Tag::parse(key);
            let unit = units.get(key.as_ref()).filter(|_| tag.known().is_none());
            run.add(Record::converted(tag, value, unit.map_or("", AsRef::as_ref), key));
        }
    }
    Ok(Outcome::Read(vec![run]))
}
