//! What a grid of runs lacks.

use itertools::Itertools;

use super::{Design, Factor};
use crate::model::{Set, Sym};

/// The combinations of levels that were not tried.
pub struct Holes {
    /// Each is as wide as it can be: `large, fp8` stands for that pair at every load.
    pub named: Vec<String>,
    /// How many combinations those leave out.
    pub others: usize,
}

/// A level for some of the factors. `None` stands for any level.
struct Region(Vec<Option<Level>>);

/// A lack is a level too.
type Level = Option<Sym>;

impl Region {
    fn holds(&self, levels: &[Level]) -> bool {
        self.0
            .iter()
            .zip(levels)
            .all(|(fixed, level)| fixed.is_none_or(|fixed| fixed == *level))
    }
}

impl Design<'_> {
    /// Whether at least half of the combinations of levels were tried.
    pub fn is_a_grid(&self) -> bool {
        let size = self
            .factors
            .iter()
            .map(|factor| factor.levels.len())
            .fold(1, usize::saturating_mul);
        size <= self.points.len() * 2
    }

    /// `None` where there are none, or there is no grid for them to be in.
    pub fn holes(&self) -> Option<Holes> {
        const MOST_NAMED: usize = 3;
        if !self.is_a_grid() {
            return None;
        }
        let tried: Set<&[Level]> = self.points.iter().map(|point| point.levels.as_slice()).collect();
        let grid = self
            .factors
            .iter()
            .map(|factor| factor.levels.iter().copied())
            .multi_cartesian_product();
        let mut untried = grid.filter(|levels| !tried.contains(levels.as_slice())).collect_vec();
        let mut named = Vec::new();
        while named.len() < MOST_NAMED
            && let Some(first) = untried.first()
        {
            let region = self.untried_around(first);
            untried.retain(|levels| !region.holds(levels));
            named.push(self.name_of(&region));
        }
        (!named.is_empty()).then_some(Holes {
            named,
            others: untried.len(),
        })
    }

    fn untried_around(&self, levels: &[Level]) -> Region {
        let mut region = Region(levels.iter().copied().map(Some).collect());
        for at in (0..levels.len()).rev() {
            let fixed = region.0[at].take();
            if self.points.iter().any(|point| region.holds(&point.levels)) {
                region.0[at] = fixed;
            }
        }
        region
    }

    fn name_of(&self, region: &Region) -> String {
        let part =
            |(factor, fixed): (&Factor, &Option<Level>)| Some(self.experiment.phrase_or_default(factor.key, (*fixed)?));
        self.factors.iter().zip(&region.0).filter_map(part).join(", ")
    }
}
