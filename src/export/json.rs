//! Experiments, rankings and comparisons as JSON, for scripts.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{runs, value::Object};
use crate::{
    analysis::{
        Directions,
        compare::{Change, Compared, Comparison, Summary},
        gate::{Gate, Regression},
        rank::{Entrant, PerGpu},
    },
    model::{Run, Sym},
    query::sweep::SweepAnswer,
    report::Document,
    stats::significance::Interval,
};

pub fn explanation(document: &Document) -> impl Serialize {
    #[derive(Serialize)]
    struct Explained<D> {
        name: Sym,
        files: Vec<Sym>,
        dimensions: D,
        status: &'static str,
        group: usize,
    }

    #[derive(Serialize)]
    struct Explanation<D> {
        dimensions: Vec<Value>,
        runs: Vec<Explained<D>>,
    }

    let experiment = document.experiment();
    let groups = experiment.repeat_groups(&document.runs().iter().collect_vec());
    let runs = document.runs().iter().zip(groups).map(|(run, group)| Explained {
        name: run.name,
        files: run.sources.iter().map(|source| source.path).collect(),
        dimensions: Object(run.dimensions.iter().map(|dimension| (dimension.key, dimension.value))),
        status: run.status.key(),
        group,
    });
    Explanation {
        dimensions: experiment
            .keys()
            .map(|key| json!({ "name": key, "role": experiment.role(key) }))
            .collect(),
        runs: runs.collect(),
    }
}

pub fn ranking(SweepAnswer { ranking, per_gpu, .. }: &SweepAnswer<'_>) -> Value {
    let mut ranked = json!({
        "passing": ranking.passing.iter().map(entrant).collect_vec(),
        "failing": ranking.failing.iter().map(entrant).collect_vec(),
    });
    if let Some(PerGpu { name, tag, value }) = per_gpu {
        ranked["best_per_gpu"] = json!({ "name": name, "tag": tag, "value": value });
    }
    ranked
}

fn entrant(entrant: &Entrant<'_>) -> Value {
    let mut item = json!(runs::line(&entrant.run, &Directions::default()));
    item["name"] = json!(entrant.run.name);
    item["repeats"] = json!(entrant.repeats);
    if let Some(setback) = entrant.setback {
        item["setback"] = json!(setback.key());
    }
    item
}

pub fn comparison(comparison: &Comparison<'_>, gate: Option<&Gate>) -> Value {
    let unpaired = &comparison.left_out.unpaired;
    json!({
        "verdict": comparison.verdict(),
        "pairs": comparison.pairs.iter().map(pair).collect_vec(),
        "unpaired": { "baseline": names(&unpaired.baseline), "candidate": names(&unpaired.candidate) },
        "geometric_means": Object(comparison.summaries.iter().map(|summary| (summary.tag, summary.change))),
        "summary": comparison.summaries.iter().map(summary).collect_vec(),
        "gate": gate.map(self::gate),
    })
}

fn names(runs: &[&Run]) -> Vec<Sym> {
    runs.iter().map(|run| run.name).collect()
}

fn pair(Compared { pair, changes }: &Compared<'_>) -> Value {
    json!({
        "name": pair.name,
        "baseline": names(&pair.runs.baseline),
        "candidate": names(&pair.runs.candidate),
        "not_comparable": pair.obstacles.iter().map(ToString::to_string).collect_vec(),
        "metrics": changes.iter().map(change).collect_vec(),
    })
}

fn change(change: &Change) -> Value {
    json!({
        "tag": change.tag,
        "unit": change.unit,
        "headline": change.headline,
        "baseline": change.values.baseline,
        "candidate": change.values.candidate,
        "change": change.relative(),
        "interval": change.interval().map(ends),
        "p": change.p,
        "verdict": change.verdict,
        "threshold": change.threshold,
        "more_repeats": change.more_repeats,
    })
}

fn summary(summary: &Summary) -> Value {
    json!({
        "tag": summary.tag,
        "change": summary.change,
        "interval": summary.interval.map(ends),
        "pairs": summary.pairs,
        "wins": summary.wins,
        "losses": summary.losses,
        "verdict": summary.verdict,
    })
}

fn ends(Interval { low, high }: Interval) -> [f64; 2] {
    [low, high]
}

fn gate(gate: &Gate) -> Value {
    let regression =
        |Regression {
             pair,
             tag,
             change,
             threshold,
         }: &Regression| { json!({ "pair": pair, "tag": tag, "change": change, "threshold": threshold }) };
    json!({
        "outcome": gate.outcome(),
        "regressions": gate.regressions.iter().map(regression).collect_vec(),
        "unjudged": gate.doubts.iter().map(ToString::to_string).collect_vec(),
    })
}
