//! Puts GPU work down to the ranges and operators that its launching call lay inside.

use std::iter::Peekable;

use super::{accumulator::Span, sorted_log::SortedLog};
use crate::model::{Activity, Group};

/// Deeper nesting than any program has; it keeps endless overlapping ranges from costing quadratic time.
const MAX_OPEN: usize = 256;

#[derive(Default)]
pub struct Attribution {
    /// Correlation, thread and start.
    calls: SortedLog<3>,
    /// Thread, start, negated duration (so the outer comes first) and row: of ranges, and of operators.
    ranges: [SortedLog<4>; 2],
}

impl Attribution {
    pub fn call(&mut self, correlation: i64, span: &Span) {
        self.calls.push([correlation, span.thread, span.start]);
    }

    pub fn range(&mut self, group: Group, row: usize, span: &Span) {
        self.ranges[usize::from(group == Group::Operator)].push([
            span.thread,
            span.start,
            !(span.duration as i64),
            row as i64,
        ]);
    }

    /// Takes the work in order of correlation, as correlation, start, duration and row.
    pub fn apply(self, work: impl Iterator<Item = [i64; 4]>, activities: &mut [Activity]) {
        let has_ranges = self.ranges.iter().any(|ranges| !ranges.is_empty());
        let (mut calls, mut launches) = (self.calls.into_sorted().peekable(), SortedLog::<3>::default());
        let mut delays = vec![(0.0, 0.0); activities.len()];
        for [correlation, start, duration, row] in work {
            while calls.next_if(|call| call[0] < correlation).is_some() {}
            let Some(&[_, thread, called]) = calls.peek().filter(|call| call[0] == correlation) else {
                continue;
            };
            let (sum, count) = &mut delays[row as usize];
            (*sum, *count) = (*sum + start.saturating_sub(called).max(0) as f64, *count + 1.0);
            if has_ranges {
                launches.push([thread, called, duration]);
            }
        }
        for (activity, (sum, count)) in activities.iter_mut().zip(delays) {
            activity.delay = (count > 0.0).then(|| (sum / count).round() as u64);
        }
        let mut stacks = self.ranges.map(|ranges| Stack {
            coming: ranges.into_sorted().peekable(),
            open: Vec::new(),
        });
        for launch in launches.into_sorted() {
            stacks.iter_mut().for_each(|stack| stack.charge(launch, activities));
        }
    }
}

struct Stack<I: Iterator> {
    coming: Peekable<I>,
    /// Thread, end and row, outermost first.
    open: Vec<(i64, i64, usize)>,
}

impl<I: Iterator<Item = [i64; 4]>> Stack<I> {
    fn charge(&mut self, [thread, called, duration]: [i64; 3], activities: &mut [Activity]) {
        let holds = |range: &(i64, i64, usize)| range.0 == thread && range.1 > called;
        self.open.retain(holds);
        while let Some([owner, start, negated, row]) =
            self.coming.next_if(|range| (range[0], range[1]) <= (thread, called))
        {
            let range = (owner, start.saturating_add(!negated), row as usize);
            if holds(&range) && self.open.len() < MAX_OPEN {
                self.open.push(range);
            }
        }
        for (depth, &(_, _, row)) in self.open.iter().enumerate() {
            let attributed = activities[row].attributed.get_or_insert_default();
            // A range inside one of its own name counts once.
            if self.open[..depth].iter().all(|outer| outer.2 != row) {
                attributed.total = attributed.total.saturating_add(duration as u64);
            }
            if depth + 1 == self.open.len() {
                attributed.own = attributed.own.saturating_add(duration as u64);
            }
        }
    }
}
