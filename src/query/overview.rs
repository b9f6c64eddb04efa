//! What Runs, Compare and Sweep all know of the runs that they cover.

use itertools::Itertools;

use super::shape::Shape;
use crate::{
    analysis::{
        self, Tags,
        find::{self, Completion},
        guess, headline, sweep,
    },
    model::{Kind, Map, Run, Status, Sym, Tag, dimension, metric},
    report::{Document, Selection},
};

const MOST_FILTER_KEYS: usize = 40;
const MOST_FILTER_VALUES: usize = 40;

pub struct Overview<'a> {
    pub selection: Selection<'a>,
    /// Those of the selection's runs that are charted, ranked and compared.
    pub counted: Vec<&'a Run>,
    pub shape: Shape<'a>,
    pub tags: Tags,
    pub headlines: Vec<Tag>,
    /// What people want much of, and the latency that they pay for it.
    pub gain: Option<Tag>,
    pub cost: Option<Tag>,
    /// The tags by which the views choose what to show unasked.
    pub telling_tags: Vec<Tag>,
    /// How many runs there are of each kind, whatever the filters.
    pub kinds: Map<Kind, usize>,
    /// How many of the kind in view are not valid, whatever the filters.
    pub not_valid: usize,
    /// The values that a filter may ask for, by dimension.
    pub filterable: Map<Sym, Vec<Sym>>,
    pub completions: Vec<Completion>,
}

impl<'a> Overview<'a> {
    pub fn of(document: &'a Document) -> Self {
        let selection = Selection::of(document);
        let counted = selection.counted();
        let of_kind = document.runs_of(selection.kind);
        let is_filtered = of_kind.len() != selection.runs.len();
        let mut shape = Shape::of(selection.design(), &selection.runs, document.experiment());
        // What a filter hides was measured.
        shape.holes.take_if(|_| is_filtered);
        let headlines = headline::of_runs(&selection.runs, document.directions());
        let gain = sweep::default_gain(&counted, document.directions());
        let cost = sweep::default_cost(&counted);
        let telling_keys = if is_filtered {
            document.experiment().telling(&of_kind)
        } else {
            shape.telling().map(|part| part.key).collect()
        };
        let mut telling_tags = headlines.clone();
        telling_tags.extend([gain, cost, guess::own_results(&counted).next()].into_iter().flatten());
        telling_tags.extend([Tag::error_rate(), Tag::avg(metric::INPUT_SEQUENCE_LENGTH)]);
        Self {
            tags: analysis::tags(&selection.runs),
            kinds: document.kinds(),
            not_valid: of_kind.iter().filter(|run| run.status != Status::Valid).count(),
            filterable: filterable(&of_kind, &telling_keys),
            completions: completions(document, &selection),
            selection,
            counted,
            shape,
            headlines,
            gain,
            cost,
            telling_tags,
        }
    }

    pub fn unit(&self, tag: Tag) -> Sym {
        analysis::unit_of(&self.tags, tag)
    }

    /// The runs that count only because the user said so.
    pub fn counted_though_not_valid(&self) -> usize {
        if self.selection.counts_all {
            self.shape.not_valid.values().map(Vec::len).sum()
        } else {
            0
        }
    }
}

fn filterable(runs: &[&Run], keys: &[Sym]) -> Map<Sym, Vec<Sym>> {
    let mut offers = Map::default();
    for &key in keys.iter().take(MOST_FILTER_KEYS) {
        let distinct = runs.iter().filter_map(|run| run.get(key)).dedup().unique();
        let mut values = distinct.take(MOST_FILTER_VALUES + 1).collect_vec();
        if values.len() <= MOST_FILTER_VALUES {
            values.sort_unstable_by(|a, b| dimension::compare(a, b));
            offers.insert(key, values);
        }
    }
    offers
}

fn completions(document: &Document, selection: &Selection<'_>) -> Vec<Completion> {
    if selection.terms.is_empty() {
        return Vec::new();
    }
    document.with_vocabulary(|vocabulary| find::complete(&document.view().find, &selection.terms, vocabulary))
}
