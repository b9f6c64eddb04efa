//! A run in a sentence, and what stands out in a profile.

use crate::{
    analysis::findings::Finding,
    model::{Record, kernel_name, metric},
    present::format::{self, nanoseconds, percent},
    query::{profile::ProfileAnswer, run::RunAnswer},
};

pub fn answer(answer: &RunAnswer<'_>) -> String {
    let lead = answer.figures.first().copied();
    if let Some(sentence) = answer.profile.as_ref().and_then(|profile| of_profile(profile, lead)) {
        return sentence;
    }
    let figure = |record: &Record| format::figure(record.tag, record.value, &record.unit);
    match (lead, answer.cost) {
        (Some(lead), Some(cost)) if lead.tag.metric != cost.tag.metric => format!("{}, at {}.", is(lead), figure(cost)),
        (Some(only), _) | (None, Some(only)) => format!("{}.", is(only)),
        (None, None) => match (&answer.profile, answer.run.records.len()) {
            (Some(profile), _) if !profile.counted.is_empty() => format!(
                "Counters of {}, with no times.",
                format::count(profile.counted.len(), "kernel")
            ),
            (Some(_), _) => "This profile has no times of GPU work.".into(),
            (None, 0) => "This run measured nothing.".into(),
            (None, records) => format!("This run measured {}.", format::count(records, "figure")),
        },
    }
}

fn is(record: &Record) -> String {
    let about = if record.estimated { "about " } else { "" };
    format!(
        "{} is {about}{}",
        format::label(record.tag),
        format::quantity(record.value, &record.unit)
    )
}

/// `None` where it has no time on a GPU.
fn of_profile(answer: &ProfileAnswer<'_>, lead: Option<&Record>) -> Option<String> {
    let top = answer.top.first()?;
    let step = lead.filter(|lead| lead.tag.metric == metric::STEP_TIME);
    // Beside a step's time, the total would read as that of one step.
    let opening = match step {
        Some(step) => format!(
            "A step takes {}. In the whole profile, ",
            format::quantity(step.value, &step.unit)
        ),
        None => String::new(),
    };
    let over = if answer.gpu_count > 1 {
        format!(" over {} GPUs", answer.gpu_count)
    } else {
        String::new()
    };
    Some(format!(
        "{opening}GPU time is {}{over}, and {} takes {} of it, in {}.",
        nanoseconds(answer.gpu_time?),
        kernel_name::short(&top.activity.name),
        percent(top.share?),
        format::count(top.activity.calls as usize, "call"),
    ))
}

pub fn finding(finding: &Finding<'_>) -> String {
    match *finding {
        Finding::Idle(used) => format!(
            "GPU {} is idle {} of the time: {} of the {} from its first activity to its last.",
            used.gpu,
            percent(used.share(used.idle())),
            nanoseconds(used.idle()),
            nanoseconds(used.span)
        ),
        Finding::ExposedCommunication(used) => format!(
            "GPU {} communicates with no other kernel running for {}, {} of its time.",
            used.gpu,
            nanoseconds(used.exposed_communication),
            percent(used.share(used.exposed_communication))
        ),
        Finding::ShortLaunches {
            short,
            all,
            share,
            at_least,
        } => format!(
            "{}{} of launches run under 10 µs: {} of {}.",
            if at_least { "At least " } else { "" },
            percent(share),
            format::number(short as f64),
            format::number(all as f64)
        ),
        Finding::PageableCopies {
            nanoseconds: time,
            share,
        } => {
            format!(
                "Copies from or to pageable memory take {}, {} of GPU time.",
                nanoseconds(time),
                percent(share)
            )
        }
        Finding::Copies {
            nanoseconds: time,
            share,
        } => format!("Copies take {}, {} of GPU time.", nanoseconds(time), percent(share)),
    }
}
