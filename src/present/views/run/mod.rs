//! The Run view: what one run did.

mod profile;
mod profile_tables;
mod records;
mod requests;
mod telemetry;
mod timeline;
mod words;

use super::{editing, latencies};
use crate::{
    model::{Level, Notice, Record, Run, Status, Sym, key},
    present::{
        Block, Control, Fact, Figure,
        control::Choice,
        format::{self, Scale},
        sheet::{Section, Sheet},
    },
    query::run::RunAnswer,
    report::{Look, Place, Scope},
};

#[derive(Clone, Copy)]
enum Part {
    Profile(profile_tables::Part),
    Records,
    Requests,
    Gpus,
    Origins,
}

pub fn write(sheet: &mut Sheet<'_>, answer: &RunAnswer<'_>) {
    let run = answer.run;
    if sheet.is_live() && answer.neighbours.len() > 1 {
        sheet.controls("run", vec![run_select(answer)]);
    } else {
        sheet.push(Block::Heading(run.name.to_string()));
    }
    sheet.push(Block::Answer(words::answer(answer)));
    sheet.push(Block::List(
        answer
            .profile
            .iter()
            .flat_map(|profile| &profile.findings)
            .map(words::finding)
            .collect(),
    ));
    sheet.push(Block::Notices(notices(run)));
    sheet.push(Block::Figures(
        answer
            .figures
            .iter()
            .map(|record| figure(record, &answer.figures))
            .collect(),
    ));
    if sheet.has_charts() {
        write_picture(sheet, answer);
    }
    sheet.push(Block::Facts(facts(sheet, run)));
    for part in sheet.sections(&sections(answer)) {
        match (part, &answer.profile) {
            (Part::Profile(part), Some(profile)) => profile_tables::write(sheet, profile, part),
            (Part::Profile(_), None) => {}
            (Part::Records, _) => records::write(sheet, run, &answer.records, "records", "Records"),
            (Part::Requests, _) => requests::write(sheet, answer),
            (Part::Gpus, Some(profile)) => timeline::write(sheet, profile),
            (Part::Gpus, None) => telemetry::write(sheet, answer),
            (Part::Origins, _) => records::write_origins(sheet, run),
        }
    }
    if sheet.is_live() && sheet.fold("edit-run", "Edit this run") {
        let mut controls = vec![editing::rename_field(run.id)];
        controls.extend(editing::run_controls(
            &format!("run-{}", run.id.0),
            &Scope::Only(vec![run.id]),
            "this run",
        ));
        sheet.controls("editing", controls);
    }
}

fn run_select(answer: &RunAnswer<'_>) -> Control {
    let choice =
        |run: &Run| Choice::new(run.name.as_str(), Look::Go(Place::of_run(run.id))).chosen_if(run.id == answer.run.id);
    Control::select("run", "Run", answer.neighbours.iter().map(choice).collect())
}

fn notices(run: &Run) -> Vec<Notice> {
    let mut notices = Vec::new();
    if run.status != Status::Valid {
        let text = format!(
            "Status: {}. This run is left out of charts, rankings and comparisons of sets.",
            run.status.key()
        );
        notices.push(Notice::new(Level::Warning, text));
    }
    notices.extend(run.notices.iter().map(|notice| Notice {
        file: Sym::default(),
        ..notice.clone()
    }));
    notices
}

/// In the unit of the other figures of its metric.
fn figure(record: &Record, all: &[&Record]) -> Figure {
    let kin = all.iter().filter(|other| other.tag.metric == record.tag.metric);
    let scale = Scale::spanning(&record.unit, kin.map(|other| other.value));
    let definition = record.tag.known().map_or("", |metric| metric.definition);
    Figure {
        label: format::label(record.tag),
        value: format!(
            "{}{}",
            if record.estimated { "≈" } else { "" },
            scale.show(record.value)
        ),
        unit: scale.unit.into(),
        tip: format!("{definition} {}.", record.tag.direction().label()),
    }
}

fn write_picture(sheet: &mut Sheet<'_>, answer: &RunAnswer<'_>) {
    let charts = match &answer.profile {
        Some(profile) => [profile::top_chart(profile), timeline::overall_chart(profile)]
            .into_iter()
            .flatten()
            .collect(),
        None if telemetry::is_the_picture(answer) => telemetry::charts(answer.run),
        None => answer
            .percentiles
            .iter()
            .map(|overlay| latencies::chart("percentiles", overlay, &[]))
            .collect(),
    };
    sheet.charts(charts);
}

fn facts(sheet: &Sheet<'_>, run: &Run) -> Vec<Fact> {
    let experiment = sheet.document.experiment();
    let shown = run
        .dimensions
        .iter()
        .filter(|own| own.key != key::CLI_COMMAND && own.key != key::FILE);
    shown
        .map(|own| Fact::new(&own.key, &experiment.short_level(own.key, &own.value)))
        .collect()
}

fn sections(answer: &RunAnswer<'_>) -> Vec<Section<Part>> {
    let mut sections = Vec::new();
    let has_gpus = if let Some(profile) = &answer.profile {
        let own = profile_tables::sections(profile).into_iter();
        sections.extend(own.map(|section| section.map(Part::Profile)));
        !profile.profile.gpus.is_empty()
    } else {
        sections.push(Section::new(Part::Records, "records", "Records"));
        if requests::has_any(answer) {
            sections.push(Section::new(Part::Requests, "requests", "Requests and goodput"));
        }
        !answer.gpus.is_empty()
    };
    if has_gpus {
        sections.push(Section::new(Part::Gpus, "gpus", "GPUs"));
    }
    sections.push(Section::new(Part::Origins, "origins", "Sources").detail());
    sections
}
