//! From a set of paths to the fields in which they differ.

use itertools::Itertools;

use super::{
    align,
    field::{Field, Reading},
    levels::bare_fields,
    parts::{Name, Part},
    words::{FILE_GAP, FOLDER_GAP, Word},
};
use crate::{
    experiment::keys,
    model::{Map, Sym},
};

/// The fields of some paths or labels. Each is a list of names, with the file's or the label's own last.
pub fn read<'a>(paths: impl Iterator<Item = Vec<&'a str>>) -> Vec<Field> {
    let mut reader = Reader::default();
    for names in paths {
        reader.add(&names);
    }
    let Reader { mut lines, parts, .. } = reader;
    drop_uneven_gaps(&mut lines);
    let phrases: Vec<&[Word<'_>]> = lines.iter().map(Vec::as_slice).collect();
    let mut fields = Vec::new();
    for ranges in align::fields(&phrases) {
        fields.extend(bare_fields(&phrases, &ranges));
    }
    fields.extend(telling_parts(parts.into_values().collect(), lines.len()));
    fields
}

#[derive(Default)]
struct Reader<'a> {
    /// Many paths share their folders, so the latest names are remembered.
    names: Map<&'a str, Name<'a>>,
    /// The words of each path.
    lines: Vec<Vec<Word<'a>>>,
    parts: Map<Sym, Field>,
}

/// Remembering 100,000 names that never recur would cost more than reading them.
fn remembered<'m, 'a>(names: &'m mut Map<&'a str, Name<'a>>, text: &'a str) -> &'m Name<'a> {
    const MOST: usize = 4096;
    if names.len() == MOST {
        names.clear();
    }
    names.entry(text).or_insert_with(|| Name::read(text))
}

impl<'a> Reader<'a> {
    fn add(&mut self, names: &[&'a str]) {
        let mut line = Vec::new();
        let mut parts: Vec<Part> = Vec::new();
        let mut follows_date = false;
        for (at, text) in names.iter().enumerate() {
            let is_file = at + 1 == names.len();
            let after_date = follows_date.then(|| Name::read_after_date(text));
            let name = match &after_date {
                Some(name) => name,
                None => remembered(&mut self.names, text),
            };
            follows_date = name.is_a_date();
            parts.extend(&name.parts);
            // A folder that only numbers a repeat is no level, so paths with and without one must still line up.
            if is_file || !name.is_only_provenance() {
                line.push(if is_file { FILE_GAP } else { FOLDER_GAP });
                line.extend(&name.words);
            }
        }
        self.add_parts(&parts);
        line.shrink_to_fit();
        self.lines.push(line);
    }

    fn add_parts(&mut self, parts: &[Part]) {
        let line = self.lines.len();
        for (at, part) in parts.iter().enumerate() {
            let (key, reading) = key_and_reading(part, &parts[at + 1..]);
            let values = Vec::new();
            let field = self.parts.entry(key).or_insert(Field { key, values, reading });
            match field.values.last_mut() {
                Some((last, value)) if *last == line => *value = format!("{value} {}", part.value).into(),
                _ => field.values.push((line, part.value)),
            }
        }
    }
}

/// Where a path has a key twice, the part nearest to the file gets it, and those before are numbered.
fn key_and_reading(part: &Part, later: &[Part]) -> (Sym, Reading) {
    if part.is_provenance() {
        return (part.key, Reading::Provenance);
    }
    match later.iter().filter(|later| later.key == part.key).count() {
        0 if part.is_assigned => (part.key, Reading::Assigned),
        0 => (part.key, Reading::Level),
        count => (format!("{}_{}", part.key, count + 1).into(), Reading::Level),
    }
}

/// A part that is the same in every name says nothing, unless the user spelt it out, or it is needed to count GPUs.
fn telling_parts(mut parts: Vec<Field>, names: usize) -> Vec<Field> {
    let varies = |part: &Field| part.values.len() < names || !part.values.iter().map(|(_, value)| value).all_equal();
    let is_parallel_size = |part: &Field| keys::is_listed("tp pp dp", &part.key);
    let gpu_counts_vary = parts.iter().any(|part| is_parallel_size(part) && varies(part));
    parts.retain(|part| varies(part) || part.reading == Reading::Assigned || gpu_counts_vary && is_parallel_size(part));
    parts
}

/// A gap marks the end of a field only if every name has it equally often.
fn drop_uneven_gaps(lines: &mut [Vec<Word<'_>>]) {
    let count = |line: &[Word<'_>], gap: &Word<'_>| line.iter().filter(|word| *word == gap).count();
    let first_gaps = lines
        .iter()
        .take(1)
        .flatten()
        .filter(|word| word.is_gap)
        .copied()
        .unique()
        .collect_vec();
    let is_even = |gap: &Word<'_>| lines.iter().map(|line| count(line, gap)).all_equal();
    let even = first_gaps.into_iter().filter(is_even).collect_vec();
    for line in lines {
        let mut follows_folder = false;
        line.retain_mut(|word| {
            if word.is_gap && !even.contains(word) {
                follows_folder |= *word == FOLDER_GAP;
                return false;
            }
            if std::mem::take(&mut follows_folder) {
                word.before = "/";
            }
            true
        });
    }
}
