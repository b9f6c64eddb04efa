//! One panel of a chart: its lines, and the spots on them.

use itertools::Itertools;

use crate::{
    model::{Direction, RunId, Set, Sym},
    query::distribution::Xy,
    report::Extent,
    stats,
};

#[derive(Default)]
pub struct Panel {
    pub name: String,
    pub lines: Vec<Line>,
    /// The spots that no other beats on both axes, as steps: nothing between two was measured.
    pub front: Vec<Xy>,
}

pub struct Line {
    /// Its position among the series.
    pub series: usize,
    pub spots: Vec<Spot>,
}

/// A measured run, or the median of some repeats.
pub struct Spot {
    pub at: Xy,
    /// From the lowest y of the repeats to the highest.
    pub spread: Extent,
    /// Where each run lies. It is empty for one run.
    pub repeats: Vec<Xy>,
    pub run: RunId,
    pub name: Sym,
    /// Its level of the main load.
    pub load: Option<Sym>,
    pub is_failing: bool,
    /// In a ranking: the name of its configuration, and its place from the best on.
    pub configuration: Sym,
    pub rank: usize,
}

impl Panel {
    pub(super) fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.lines.iter().flat_map(|line| &line.spots)
    }

    /// Returns how many were left out.
    pub(super) fn keep_best(&mut self, room: usize, better: Direction) -> usize {
        let all = self.spots().count();
        let merit = |spot: &Spot| {
            if better == Direction::Lower {
                -spot.at.y
            } else {
                spot.at.y
            }
        };
        let best = self.spots().k_largest_by(room, |a, b| merit(a).total_cmp(&merit(b)));
        let kept: Set<RunId> = best.map(|spot| spot.run).collect();
        for line in &mut self.lines {
            line.spots.retain(|spot| kept.contains(&spot.run));
            for spot in &mut line.spots {
                spot.rank = kept.get_index_of(&spot.run).unwrap_or_default();
            }
        }
        all - kept.len()
    }
}

impl Spot {
    pub(super) fn pool(&mut self, repeats: Vec<Xy>, name: &str) {
        let median = |values: Vec<f64>| stats::median(values).unwrap_or_default();
        self.at = Xy {
            x: median(repeats.iter().map(|at| at.x).collect()),
            y: median(repeats.iter().map(|at| at.y).collect()),
        };
        self.spread = Extent::of(repeats.iter().map(|at| at.y)).unwrap_or(self.spread);
        self.name = name.into();
        self.repeats = repeats;
    }
}
