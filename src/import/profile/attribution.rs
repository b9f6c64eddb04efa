//! Puts GPU work down to the ranges and operators that its launching call lay inside.
//!
//! Work and calls, both sorted by correlation, are walked side by side to find each launch. The launches, sorted by thread
//! and time, are then walked beside the ranges, with a stack of those that are open.

use std::iter::Peekable;

use super::{
    events::Span,
    sorted_log::{SortedLog, logged},
};
use crate::{
    model::{Activity, Group},
    stats::Mean,
};

/// Deeper nesting than any program has; it keeps endless overlapping ranges from costing quadratic time.
const MAX_OPEN: usize = 256;

logged!(pub struct Launched[4] { correlation, start, duration, row });
logged!(struct Call[3] { correlation, thread, start });
logged!(struct Launch[3] { thread, called, duration });
logged!(struct Range[4] {
    thread,
    start,
    /// Negated, so that of two that start together the outer comes first.
    minus_duration,
    row
});

#[derive(Default)]
pub struct Attribution {
    calls: SortedLog<Call, 3>,
    ranges: SortedLog<Range, 4>,
    operators: SortedLog<Range, 4>,
}

impl Attribution {
    pub fn call(&mut self, correlation: i64, span: &Span) {
        self.calls.push(Call {
            correlation,
            thread: span.thread,
            start: span.start,
        });
    }

    pub fn range(&mut self, group: Group, row: usize, span: &Span) {
        let log = if group == Group::Operator {
            &mut self.operators
        } else {
            &mut self.ranges
        };
        let minus_duration = 0_i64.saturating_sub_unsigned(span.duration);
        log.push(Range {
            thread: span.thread,
            start: span.start,
            minus_duration,
            row: row as i64,
        });
    }

    /// Takes the work in order of correlation.
    pub fn apply(self, work: impl Iterator<Item = Launched>, activities: &mut [Activity]) {
        let has_ranges = !self.ranges.is_empty() || !self.operators.is_empty();
        let mut callers = Callers {
            coming: self.calls.into_sorted().peekable(),
            current: None,
        };
        let mut launches = SortedLog::<Launch, 3>::default();
        let mut delays = vec![Mean::default(); activities.len()];
        for work in work {
            let Some(call) = callers.of(work.correlation) else {
                continue;
            };
            delays[work.row as usize].add(work.start.saturating_sub(call.start).max(0) as f64, 1.0);
            if has_ranges {
                launches.push(Launch {
                    thread: call.thread,
                    called: call.start,
                    duration: work.duration,
                });
            }
        }
        for (activity, delay) in activities.iter_mut().zip(delays) {
            activity.delay = Some(delay.value())
                .filter(|mean| mean.is_finite())
                .map(|mean| mean.round() as u64);
        }
        let mut ranges = Stack::over(self.ranges.into_sorted());
        let mut operators = Stack::over(self.operators.into_sorted());
        for launch in launches.into_sorted() {
            ranges.charge(launch, activities);
            operators.charge(launch, activities);
        }
    }
}

struct Callers<I: Iterator> {
    coming: Peekable<I>,
    /// A graph's kernels all have one call.
    current: Option<Call>,
}

impl<I: Iterator<Item = Call>> Callers<I> {
    /// `None` too where several threads claim the number, as processes do in a merged trace.
    fn of(&mut self, correlation: i64) -> Option<Call> {
        if self.current.is_none_or(|call| call.correlation != correlation) {
            while self.coming.next_if(|call| call.correlation < correlation).is_some() {}
            self.current = self.coming.next_if(|call| call.correlation == correlation);
            while let Some(other) = self.coming.next_if(|call| call.correlation == correlation) {
                self.current.take_if(|first| first.thread != other.thread);
            }
        }
        self.current
    }
}

impl Range {
    fn holds(&self, launch: Launch) -> bool {
        self.thread == launch.thread && self.start.saturating_sub(self.minus_duration) > launch.called
    }
}

struct Stack<I: Iterator> {
    coming: Peekable<I>,
    /// Outermost first.
    open: Vec<Range>,
}

impl<I: Iterator<Item = Range>> Stack<I> {
    fn over(ranges: I) -> Self {
        Self {
            coming: ranges.peekable(),
            open: Vec::new(),
        }
    }

    fn charge(&mut self, launch: Launch, activities: &mut [Activity]) {
        self.open.retain(|range| range.holds(launch));
        let has_started = |range: &Range| (range.thread, range.start) <= (launch.thread, launch.called);
        while let Some(range) = self.coming.next_if(has_started) {
            if range.holds(launch) && self.open.len() < MAX_OPEN {
                self.open.push(range);
            }
        }
        for (depth, range) in self.open.iter().enumerate() {
            let attributed = activities[range.row as usize].attributed.get_or_insert_default();
            // A range inside one of its own name counts once.
            if self.open[..depth].iter().all(|outer| outer.row != range.row) {
                attributed.total = attributed.total.saturating_add(launch.duration as u64);
            }
            if depth + 1 == self.open.len() {
                attributed.own = attributed.own.saturating_add(launch.duration as u64);
            }
        }
    }
}
