//! Choosing x, y, colour, panels, mark and scales.

use itertools::Itertools;

use crate::{
    model::Sym,
    present::{Control, Widget, control::Choice, format, sheet::Sheet, views::options::offered_tags},
    query::{Overview, chart::Plotted},
    report::{ChartChoice, Facet, Mark, Setting, Spacing},
};

struct Chooser<'c> {
    /// What the user has chosen so far.
    own: ChartChoice,
    plotted: &'c Plotted,
    overview: &'c Overview<'c>,
}

pub fn write(sheet: &mut Sheet<'_>, overview: &Overview<'_>, plotted: &Plotted) {
    let chooser = Chooser {
        own: sheet.view.chart,
        plotted,
        overview,
    };
    let mut controls = vec![chooser.y(), chooser.x()];
    if overview.shape.telling().next().is_some() {
        controls.extend([chooser.colour(), chooser.facet()]);
    }
    controls.push(chooser.mark());
    controls.extend(chooser.scales());
    controls.extend(chooser.presets());
    sheet.controls("chart", controls);
}

fn choice(label: impl Into<String>, chart: ChartChoice) -> Choice {
    Choice::new(label, Setting::Chart(chart))
}

impl Chooser<'_> {
    /// The dimensions that can part the series, other than that on x.
    fn other_keys(&self) -> impl Iterator<Item = Sym> {
        self.overview
            .shape
            .telling()
            .map(|part| part.key)
            .filter(|key| *key != self.plotted.encoding.x)
    }

    fn y(&self) -> Control {
        let with = |label: String, key: Sym| {
            choice(
                label,
                ChartChoice {
                    y: Some(key),
                    ..self.own
                },
            )
            .chosen_if(key == self.plotted.y.key)
        };
        let choices = offered_tags(&self.overview.tags).map(|tag| with(format::label(tag), tag.into()));
        Control::select("y", "Plot", choices.collect())
    }

    fn x(&self) -> Control {
        let with = |label: String, key: Sym| {
            choice(
                label,
                ChartChoice {
                    x: Some(key),
                    ..self.own
                },
            )
            .chosen_if(key == self.plotted.x.key)
        };
        let keys = self
            .overview
            .shape
            .telling()
            .map(|part| part.key)
            .chain(self.plotted.encoding.dated_by)
            .unique();
        let mut choices = keys.map(|key| with(key.to_string(), key)).collect_vec();
        choices.extend(offered_tags(&self.overview.tags).map(|tag| with(format::label(tag), tag.into())));
        Control::select("x", "Against", choices)
    }

    fn colour(&self) -> Control {
        let usual = self.plotted.encoding.colour.filter(|_| self.own.colour.is_none());
        let label = usual.map_or("Auto".into(), |key| format!("Auto ({key})"));
        let mut choices = vec![
            choice(
                label,
                ChartChoice {
                    colour: None,
                    ..self.own
                },
            )
            .chosen_if(self.own.colour.is_none()),
        ];
        for key in self.other_keys() {
            choices.push(
                choice(
                    key.as_str(),
                    ChartChoice {
                        colour: Some(key),
                        ..self.own
                    },
                )
                .chosen_if(self.own.colour == Some(key)),
            );
        }
        Control::select("colour", "Colour", choices)
    }

    fn facet(&self) -> Control {
        let with = |label: &str, facet: Facet| {
            choice(label, ChartChoice { facet, ..self.own }).chosen_if(facet == self.own.facet)
        };
        let usual = match &self.plotted.encoding.facets[..] {
            keys @ [_, ..] if self.own.facet == Facet::Usual => format!("Auto ({})", keys.iter().join(", ")),
            _ => "Auto".into(),
        };
        let mut choices = vec![with(&usual, Facet::Usual), with("None", Facet::None)];
        choices.extend(self.other_keys().map(|key| with(&key, Facet::By(key))));
        Control::select("facet", "Panels", choices)
    }

    /// Bars and heat maps need levels on x.
    fn mark(&self) -> Control {
        let fits = |mark: &&Mark| self.plotted.x.tag().is_none() || matches!(mark, Mark::Lines | Mark::Dots);
        let with = |&mark: &Mark| {
            choice(
                mark.label(),
                ChartChoice {
                    mark: Some(mark),
                    ..self.own
                },
            )
            .chosen_if(mark == self.plotted.encoding.mark)
        };
        Control::select("mark", "Mark", Mark::ALL.iter().filter(fits).map(with).collect())
    }

    fn scales(&self) -> Vec<Control> {
        if !matches!(self.plotted.encoding.mark, Mark::Lines | Mark::Dots) {
            return Vec::new();
        }
        let spacing = |&x_spacing: &Spacing| {
            choice(x_spacing.label(), ChartChoice { x_spacing, ..self.own }).chosen_if(x_spacing == self.own.x_spacing)
        };
        let log_y = Setting::Chart(ChartChoice {
            log_y: !self.own.log_y,
            ..self.own
        });
        vec![
            Control::select("x-scale", "X scale", Spacing::ALL.iter().map(spacing).collect()),
            Control::new("log-y", "Log y", Widget::Toggle { is_on: self.own.log_y }, log_y),
        ]
    }

    /// The other charts that people usually want, one click away.
    fn presets(&self) -> Vec<Control> {
        let Plotted { encoding, x, .. } = self.plotted;
        let link =
            |id: &str, label: &str, chart: ChartChoice| Control::new(id, label, Widget::Link, Setting::Chart(chart));
        let with_axes = |x: Sym, y: Option<Sym>| ChartChoice {
            x: Some(x),
            y,
            mark: None,
            ..self.own
        };
        let mut presets = Vec::new();
        let cost = self.overview.cost.filter(|cost| Some(*cost) != self.overview.gain);
        if let Some(cost) = cost.filter(|cost| x.tag() != Some(*cost)) {
            presets.push(link("trade-off", "Against latency", with_axes(cost.into(), None)));
        }
        if let Some(date) = encoding.dated_by.filter(|date| *date != x.key) {
            presets.push(link("trend", "Over time", with_axes(date, self.own.y)));
        }
        if self.own != ChartChoice::default() {
            presets.push(link("usual-chart", "Reset", ChartChoice::default()));
        }
        presets
    }
}
