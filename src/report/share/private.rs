//! The private values of a report, and the other text that they turn up in.

use std::ops::Range;

use itertools::Itertools;

use super::piece::Piece;
use crate::model::{
    Dimension, Run, Set, SetBy, dimension,
    privacy::{self, Wording},
    words::snake_case,
};

/// A shorter value turns up in other text by chance.
const SHORTEST_TELLTALE: usize = 4;
/// People have shorter names than that.
const SHORTEST_NAME: usize = 3;

#[derive(Default)]
pub struct Private {
    /// In the order of their levels, so that their aliases sort as they did.
    pub values: Set<Piece>,
    /// Machines and people, whose names are hidden wherever they stand.
    pub someone: Telltales,
    /// Those and all other private values, which are hidden in what people and tools wrote about the runs.
    pub anything: Telltales,
}

/// Texts that are found again in any letter case, whatever joins their words.
#[derive(Default)]
pub struct Telltales {
    /// In snake case.
    texts: Set<String>,
    first_words: Set<String>,
}

impl Private {
    pub fn in_runs(runs: &[Run]) -> Self {
        let mut private = Self::default();
        let mut plain: Set<Piece> = Set::default();
        for dimension in runs.iter().flat_map(all_dimensions) {
            let piece = Piece::value_of(dimension);
            // A stored report was judged by the rules of its day.
            if dimension.private || plain.insert(piece) && privacy::is_private(&dimension.key, &dimension.value) {
                private.add(dimension);
            }
        }
        for run in runs {
            private.add_from_path(run);
        }
        for piece in plain
            .into_iter()
            .filter(|piece| private.someone.first_in(&piece.text).is_some())
            .collect_vec()
        {
            private.values.insert(piece);
        }
        private
            .values
            .sort_unstable_by(|a, b| dimension::compare(&a.text, &b.text));
        private
    }

    fn add(&mut self, dimension: &Dimension) {
        if self.values.insert(Piece::value_of(dimension)) {
            self.anything.add(&dimension.value, SHORTEST_TELLTALE);
            if privacy::names_someone(&dimension.key) {
                self.add_someone(&dimension.value);
            }
        }
    }

    fn add_someone(&mut self, name: &str) {
        self.someone.add(name, SHORTEST_NAME);
        self.anything.add(name, SHORTEST_NAME);
    }

    /// What was worked out from a private part of a name is as private as that.
    fn add_from_path(&mut self, run: &Run) {
        let mut hidden = Vec::new();
        let mut parent = "";
        for name in run.sources.iter().flat_map(|source| source.path.as_str().split('/')) {
            let is_a_home = privacy::is_folder_of_homes(parent) && !run.path().ends_with(name);
            if let Some(someone) = privacy::host_in_trace_name(name).or(is_a_home.then_some(name)) {
                self.add_someone(someone);
            }
            hidden.extend(
                privacy::locate(name, Wording::Free)
                    .into_iter()
                    .map(|located| &name[located.range]),
            );
            hidden.extend(self.anything.first_in(name).map(|range| &name[range]));
            parent = name;
        }
        let guessed = all_dimensions(run).filter(|own| own.set_by == SetBy::Names && !hidden.is_empty());
        for dimension in guessed.filter(|own| own.value.parse::<u32>().is_err()) {
            let value = dimension.value.to_lowercase();
            if hidden
                .iter()
                .map(|part| part.to_lowercase())
                .any(|part| part.contains(&value) || value.contains(&part))
            {
                self.values.insert(Piece::value_of(dimension));
            }
        }
    }
}

/// With those that the user has dropped, which paths may still spell.
fn all_dimensions(run: &Run) -> impl Iterator<Item = &Dimension> {
    run.dimensions.iter().chain(&run.spare)
}

impl Telltales {
    /// A list of hosts counts by each of them, and a host by its first label too.
    fn add(&mut self, value: &str, shortest: usize) {
        let items = value
            .split([',', ' '])
            .filter(|_| !value.contains(" -") && !privacy::is_prose(value));
        let short_names = items.clone().filter_map(|item| Some(item.split_once('.')?.0));
        let all = items.chain(short_names).chain([value]);
        for name in all.filter(|name| name.len() >= shortest && name.contains(char::is_alphabetic)) {
            let words = snake_case(name);
            self.first_words.extend(words.split('_').next().map(Into::into));
            self.texts.insert(words);
        }
    }

    /// Where the first one stands as whole words.
    pub fn first_in(&self, text: &str) -> Option<Range<usize>> {
        const MOST_WORDS: usize = 8;
        if self.texts.is_empty() {
            return None;
        }
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let words = words.filter_map(|word| text.substr_range(word)).collect_vec();
        let may_start = |first: &usize| self.first_words.contains(&text[words[*first]].to_lowercase());
        (0..words.len()).filter(may_start).find_map(|first| {
            let spans = words[first..]
                .iter()
                .take(MOST_WORDS)
                .map(|last| words[first].start..last.end);
            spans
                .rev()
                .find(|span| self.texts.contains(&snake_case(&text[span.clone()])))
        })
    }
}
