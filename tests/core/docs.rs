use itertools::Itertools;
use perfdrop::model::catalogue::METRICS;

#[test]
fn the_manual_lists_the_catalogue() {
    let rows = METRICS
        .iter()
        .map(|it| {
            format!(
                "| `{}` | {} | {} | {} |\n",
                it.name,
                it.unit,
                it.direction.key(),
                it.definition
            )
        })
        .join("");
    let manual = std::fs::read_to_string("docs/metrics.md").unwrap();
    assert!(
        manual.ends_with(&format!("|---|\n{rows}")),
        "docs/metrics.md should end with:\n{rows}"
    );
}
