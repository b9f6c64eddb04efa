//! The one door through which a document changes.

use super::{Command, Document, Layout, Look, MAIN_CHART, Page, Place, Refusal, Setting, View};
use crate::model::Sym;

impl Document {
    /// A command that is refused changes nothing.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<(), Refusal> {
        match command.into() {
            Command::Add(entries) => self.add(entries),
            Command::ReadAnyway(path) => self.read_anyway(path),
            Command::Edit(edit) => self.carry_out(edit)?,
            Command::Set(Setting::Kind(kind)) if kind == self.kind() => {}
            Command::Set(setting) => set(&mut self.view, setting),
            Command::Look(wish) => look(&mut self.view, wish),
        }
        Ok(())
    }
}

fn set(view: &mut View, setting: Setting) {
    match setting {
        Setting::Kind(kind) => {
            *view = View {
                page: view.page,
                run: view.run,
                kind: Some(kind),
                ..View::default()
            }
        }
        Setting::Filters(filters) => {
            view.filters = filters;
            view.layout.pages.clear();
        }
        Setting::CountAll(counts) => view.all_statuses = counts,
        Setting::ShowColumn { key, is_shown } => _ = view.columns.insert(key, is_shown),
        Setting::GroupBy(keys) => view.group_by = keys,
        Setting::Pivot(key) => view.pivot = key,
        Setting::GroupMetric(tag) => {
            // The chart's y follows it.
            view.layout.windows.shift_remove(&Sym::new(MAIN_CHART));
            view.metric = tag;
        }
        Setting::Chart(chart) => {
            let id = Sym::new(MAIN_CHART);
            view.layout.windows.shift_remove(&id);
            if !chart.has_series_of(&view.chart) {
                view.layout.hidden.shift_remove(&id);
            }
            view.chart = chart;
        }
        Setting::Limits(limits) => view.limits = limits,
        Setting::Limiting(tag) => view.limiting = Some(tag),
        Setting::Objectives(objectives) => view.objectives = objectives,
        Setting::Sides(sides) => {
            view.sides = sides;
            view.page = Page::Compare;
        }
        Setting::Judged(tags) => view.judged = tags,
        Setting::Thresholds(thresholds) => view.thresholds = thresholds,
        Setting::MergeTemplates(merges) => view.merge_templates = merges,
        Setting::EachGpu(splits) => view.each_gpu = splits,
    }
}

fn look(view: &mut View, wish: Look) {
    let Layout {
        sorts,
        pages,
        open,
        ticked,
        hidden,
        windows,
        ..
    } = &mut view.layout;
    match wish {
        Look::Go(place) => go(view, place),
        Look::Find(text) => {
            view.find = text;
            pages.clear();
        }
        Look::Search(text) => {
            view.search = text;
            pages.clear();
        }
        Look::Group(group) => view.group = group,
        Look::Pair(pair) => view.pair = pair,
        Look::Sort { table, sort } => {
            sorts.insert(table, sort);
            pages.shift_remove(&table);
        }
        Look::Turn { table, page } => _ = pages.insert(table, page),
        Look::Fold(id) => toggle(open, id),
        Look::Section(id) => view.layout.section = Some(id),
        Look::Tick(run) => toggle(ticked, run),
        Look::UntickAll => ticked.clear(),
        Look::Dimension(key) => view.layout.dimension = key,
        Look::Hide { chart, series } if series.is_empty() => _ = hidden.shift_remove(&chart),
        Look::Hide { chart, series } => _ = hidden.insert(chart, series),
        Look::Zoom {
            chart,
            window: Some(window),
        } => _ = windows.insert(chart, window),
        Look::Zoom { chart, window: None } => _ = windows.shift_remove(&chart),
        Look::Timeline(extent) => view.timeline = extent,
    }
}

fn go(view: &mut View, Place { page, run }: Place) {
    // One run's zoom would hide another's data.
    if run != view.run {
        view.timeline = None;
        view.layout.windows.retain(|chart, _| *chart == MAIN_CHART);
    }
    view.page = page;
    view.run = run;
}

fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.contains(&item) {
        list.retain(|listed| *listed != item);
    } else {
        list.push(item);
    }
}
