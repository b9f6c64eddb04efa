//! `chart`.

use itertools::Itertools;

use super::written::go;
use crate::{
    analysis::find::Subject,
    cli::{
        arguments::{Chart, privacy},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        output,
    },
    draw::svg,
    model::{Kind, Role, Sym},
    present::{self, Block, Screen, chart::Form, format},
    report::{ChartChoice, Document, Facet, Page, Selection, Setting, Spacing, share},
};

const MOST_NAMED: usize = 20;

pub fn run(options: &Chart) -> Result<Exit, Error> {
    if options.output.as_ref().is_some_and(|path| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    }) {
        return Err(Error::said(
            "The program writes SVG. The page also saves PNG: see perfdrop link.",
        ));
    }
    let mut loader = Loader::new(&options.inputs.settings);
    loader.output = output::file(options.output.as_deref());
    let Loaded { mut document, exit } = loader.load(&options.inputs.paths)?;
    if document.runs().is_empty() {
        return Ok(Exit::Trouble);
    }
    let has_choices = options.names().next().is_some() || options.mark.is_some() || options.log_x || options.log_y;
    if has_choices {
        turn_to_kind(&mut document, options)?;
        document.apply(Setting::Chart(choice(&document, options)?))?;
    }
    if has_choices && document.view().page != Page::Sweep {
        document.apply(go(Page::Runs))?;
    }
    let blocks = present::render(&share::for_file(&document, privacy(options.private)), Screen::DOCUMENT);
    let chart = blocks
        .iter()
        .flat_map(Block::charts)
        .next()
        .ok_or_else(|| Error::said("These runs have nothing to chart."))?;
    if (options.log_x || options.log_y) && chart.form != Form::Plot {
        return Err(Error::said(
            "Bars and heat maps have no logarithmic scale. Add --mark dots.",
        ));
    }
    output::send(loader.output, |out| out.write_all(svg::slide(chart).as_bytes()))?;
    Ok(exit)
}

/// The first kind of run that has all that the user named.
fn turn_to_kind(document: &mut Document, options: &Chart) -> Result<(), Error> {
    let kinds: Vec<Kind> = document.kinds().into_keys().collect();
    for kind in [document.kind()].into_iter().chain(kinds) {
        let mut turned = document.clone();
        turned.apply(Setting::Kind(kind))?;
        if options.names().all(|name| subject(&turned, name).is_ok()) {
            *document = turned;
            break;
        }
    }
    Ok(())
}

/// What a link or a report file had chosen holds where no flag says otherwise.
fn choice(document: &Document, options: &Chart) -> Result<ChartChoice, Error> {
    let own = document.view().chart;
    let axis = |name: &Option<String>| {
        name.as_deref()
            .map(|name| subject(document, name).map(Subject::key))
            .transpose()
    };
    let facet = match options.facet.as_deref() {
        None => own.facet,
        Some(Chart::NO_FACET) => Facet::None,
        Some(name) => Facet::By(parting_key(document, name)?),
    };
    let choice = ChartChoice {
        x: axis(&options.x)?.or(own.x),
        y: axis(&options.y)?.or(own.y),
        colour: options
            .color
            .as_deref()
            .map(|name| parting_key(document, name))
            .transpose()?
            .or(own.colour),
        facet,
        mark: options.mark.or(own.mark),
        x_spacing: if options.log_x { Spacing::Log } else { own.x_spacing },
        log_y: options.log_y || own.log_y,
    };
    match choice.x {
        Some(x) if choice.colour == Some(x) || choice.facet == Facet::By(x) => {
            Err(Error::said(format!("{x} is on x already. Choose another dimension.")))
        }
        _ => Ok(choice),
    }
}

/// By any name that Find takes.
fn subject(document: &Document, name: &str) -> Result<Subject, Error> {
    document.with_vocabulary(|vocabulary| {
        vocabulary.subject(name).ok_or_else(|| {
            let names = vocabulary
                .keys()
                .chain(vocabulary.tags.keys().copied().map(Sym::from))
                .collect_vec();
            Error::said(format!(
                "No run has {name}. They have: {}.",
                format::first_few(&names, names.len(), MOST_NAMED)
            ))
        })
    })
}

/// A dimension that can tell series or panels apart. One that does not vary gives one of them.
fn parting_key(document: &Document, name: &str) -> Result<Sym, Error> {
    let Subject::Dimension(key) = subject(document, name)? else {
        return Err(Error::said(format!(
            "{name} is a metric. --dimension {name} makes it a dimension."
        )));
    };
    let experiment = document.experiment();
    if experiment
        .varying(&Selection::of(document).runs, &[Role::Provenance])
        .contains(&key)
    {
        return Err(Error::said(format!(
            "{key} only names runs. --role {key}=configuration makes it tell them apart."
        )));
    }
    Ok(key)
}
