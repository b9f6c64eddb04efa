//! Looking things up in a parsed JSON value.
//!
//! A path such as `config>model|model_id` tries `config.model`, and then `model_id`. Letter case does not matter, and a
//! number picks an item of an array.

use std::borrow::Cow;

pub use jiter::JsonValue as Json;

pub type Member<'a> = (Cow<'a, str>, Json<'a>);

pub trait Lookup<'a> {
    /// An object's members, or none.
    fn members(&self) -> &[Member<'a>];
    /// An array's items, or none.
    fn items(&self) -> &[Json<'a>];
    /// The value at the first of several paths, `a>b|c>0`, that leads to one. Keys hold dots, hence the `>`.
    fn at(&self, paths: &str) -> Option<&Json<'a>>;
    /// A number, or a string that holds one.
    fn number(&self) -> Option<f64>;
    /// A scalar as text, or a list of scalars joined by commas.
    fn text(&self) -> Option<Cow<'_, str>>;

    fn has(&self, paths: &str) -> bool {
        self.at(paths).is_some()
    }

    /// Whether the value is `true`, or the text that Python or a table writes for it.
    fn is_true(&self, paths: &str) -> bool {
        self.at(paths)
            .and_then(Lookup::text)
            .is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
    }

    fn number_at(&self, paths: &str) -> Option<f64> {
        self.at(paths)?.number()
    }

    fn text_at<'s>(&'s self, paths: &str) -> Option<Cow<'s, str>>
    where
        'a: 's,
    {
        self.at(paths)?.text()
    }

    fn items_at(&self, paths: &str) -> &[Json<'a>] {
        self.at(paths).map_or(&[], Lookup::items)
    }

    fn members_at(&self, paths: &str) -> &[Member<'a>] {
        self.at(paths).map_or(&[], Lookup::members)
    }

    /// Timestamps in nanoseconds are past what a double holds exactly.
    fn integer_at(&self, paths: &str) -> Option<i64> {
        match self.at(paths)? {
            Json::Int(integer) => Some(*integer),
            other => other.number().map(|number| number as i64),
        }
    }
}

impl<'a> Lookup<'a> for Json<'a> {
    fn members(&self) -> &[Member<'a>] {
        if let Json::Object(members) = self { members } else { &[] }
    }

    fn items(&self) -> &[Json<'a>] {
        if let Json::Array(items) = self { items } else { &[] }
    }

    fn at(&self, paths: &str) -> Option<&Json<'a>> {
        paths
            .as_bytes()
            .split(|byte| *byte == b'|')
            .find_map(|path| follow(self, path))
    }

    fn number(&self) -> Option<f64> {
        match self {
            Json::Int(integer) => Some(*integer as f64),
            Json::BigInt(integer) => integer.to_string().parse().ok(),
            Json::Float(float) => Some(*float),
            Json::Str(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        Some(match self {
            Json::Str(text) => Cow::Borrowed(text),
            Json::Bool(flag) => flag.to_string().into(),
            Json::Int(integer) => integer.to_string().into(),
            Json::BigInt(integer) => integer.to_string().into(),
            Json::Float(float) => float.to_string().into(),
            Json::Array(items) => items
                .iter()
                .map(Lookup::text)
                .collect::<Option<Vec<_>>>()?
                .join(", ")
                .into(),
            Json::Null | Json::Object(_) => return None,
        })
    }
}

/// A null is no value.
fn follow<'v, 'a>(mut value: &'v Json<'a>, path: &[u8]) -> Option<&'v Json<'a>> {
    for step in path.split(|byte| *byte == b'>') {
        value = match value {
            Json::Array(items) => items.get(str::from_utf8(step).ok()?.parse::<usize>().ok()?)?,
            // As in Python, the last of two equal keys counts.
            _ => value
                .members()
                .iter()
                .rev()
                .find_map(|(key, member)| key.as_bytes().eq_ignore_ascii_case(step).then_some(member))?,
        };
    }
    (!matches!(value, Json::Null)).then_some(value)
}

pub fn parse(text: &str) -> Option<Json<'_>> {
    Json::parse(text.as_bytes(), true).ok()
}

/// An object of strings, so that a row of a table or the flags of a command can be read as JSON is.
pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, &'a str)>) -> Json<'a> {
    let member = |(key, text): (&'a str, &'a str)| (key.into(), Json::Str(text.into()));
    Json::Object(members.into_iter().map(member).collect::<Vec<Member<'a>>>().into())
}
