//! What follows from a serving benchmark's own figures, whether they were printed or saved.

use crate::model::{Level, Metric, Run, Set, Status, Sym, Tag, metric, unit};

/// A latency with no samples is written as zero.
pub fn drop_unmeasured(run: &mut Run) {
    let measured = run.records.iter().filter(|record| record.value != 0.0);
    let measured: Set<Sym> = measured.map(|record| record.tag.metric).collect();
    run.records
        .retain(|record| record.unit != unit::MS || measured.contains(&record.tag.metric));
}

/// Gives the run its count of failures, where only the number of requests that were sent shows it, and its status.
pub fn count_failures(run: &mut Run, sent: Option<f64>) {
    let failures = Tag::avg(metric::ERROR_REQUEST_COUNT);
    let Some(completed) = run.value(Tag::avg(metric::REQUEST_COUNT)) else {
        return;
    };
    if let Some(sent) = sent.filter(|sent| *sent >= completed && run.record(failures).is_none()) {
        run.measure(failures, sent - completed, "num_prompts − completed");
    }
    if let Some(failed) = run.value(failures).filter(|failed| *failed > 0.0) {
        run.note(Level::Warning, format!("Failed requests: {failed}."));
    }
    if completed == 0.0 {
        run.status = Status::Failed;
    }
}

/// The mean lengths, where only the totals are known.
pub fn average_lengths(run: &mut Run) {
    average_length(run, metric::INPUT_SEQUENCE_LENGTH, metric::TOTAL_ISL);
    average_length(run, metric::OUTPUT_SEQUENCE_LENGTH, metric::TOTAL_OSL);
}

fn average_length(run: &mut Run, length: Metric, total: Metric) {
    if let Some(total) = run.record(Tag::avg(total)).copied()
        && let Some(completed) = run.value(Tag::avg(metric::REQUEST_COUNT))
        && completed > 0.0
        && !run.has_metric(length)
    {
        run.measure(
            Tag::avg(length),
            total.value / completed,
            &format!("{} / completed", total.key),
        );
    }
}

/// SGLang's rates rest on the tokens that were asked for, and only a second count shows those that came.
pub fn check_retokenized(run: &mut Run, retokenized: f64) {
    let Some(claimed) = run.value(Tag::avg(metric::TOTAL_OSL)) else {
        return;
    };
    if retokenized * 2.0 < claimed {
        run.note(
            Level::Warning,
            format!("The answers hold {retokenized} tokens, but the rates count the {claimed} that were asked for."),
        );
    }
    if retokenized == 0.0 && claimed > 0.0 {
        run.status = run.status.max(Status::Invalid);
    }
}
