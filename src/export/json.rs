//! Rankings and comparisons as JSON, for scripts.

use serde::Serialize;
use serde_json::{Value, json};

use super::data;
use crate::{
    analysis::{
        compare::{Change, Comparison, Pair},
        gate::Gate,
        rank::Ranking,
    },
    model::Run,
};

pub fn ranking(ranking: &Ranking<'_>) -> Value {
    #[derive(Serialize)]
    struct Named<T> {
        name: &'static str,
        #[serde(flatten)]
        line: T,
    }

    let items = |runs: &[&Run]| {
        json!(
            runs.iter()
                .map(|run| Named {
                    name: run.name.as_str(),
                    line: data::line(run)
                })
                .collect::<Vec<_>>()
        )
    };
    json!({ "passing": items(&ranking.passing), "failing": items(&ranking.failing) })
}

pub fn comparison(comparison: &Comparison<'_>, gate: Option<&Gate>) -> Value {
    let names = |runs: &[&Run]| runs.iter().map(|run| run.name).collect::<Vec<_>>();
    let change = |change: &Change| {
        json!({
            "tag": change.tag, "unit": change.unit, "headline": change.headline, "baseline": change.values[0], "candidate": change.values[1],
            "change": change.relative(), "interval": change.interval, "p": change.p, "verdict": change.verdict,
        })
    };
    let pair = |pair: &Pair<'_>| {
        let (reasons, changes): (Vec<_>, Vec<_>) = (
            pair.obstacles.iter().map(|obstacle| &obstacle.reason).collect(),
            pair.changes.iter().map(change).collect(),
        );
        json!({ "name": pair.name, "baseline": names(&pair.sides[0]), "candidate": names(&pair.sides[1]), "not_comparable": reasons, "metrics": changes })
    };
    let regressions = |gate: &Gate| {
        gate.regressions
            .iter()
            .map(|(pair, tag, change)| json!({ "pair": pair, "tag": tag, "change": change }))
            .collect::<Vec<_>>()
    };
    json!({
        "pairs": comparison.pairs.iter().map(pair).collect::<Vec<_>>(),
        "unpaired": { "baseline": names(&comparison.unpaired[0]), "candidate": names(&comparison.unpaired[1]) },
        "geometric_means": data::Object(comparison.means().iter().map(|(change, mean, _)| (change.tag, mean))),
        "gate": gate.map(|gate| json!({ "regressions": regressions(gate), "unjudged": gate.unjudged })),
    })
}
