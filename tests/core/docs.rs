use itertools::Itertools;
use perfdrop::{import::DESCRIPTIONS, model::metric};

#[test]
fn the_manual_lists_the_catalogue() {
    let rows = metric::ALL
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

#[test]
fn the_manual_lists_the_formats() {
    let rows = DESCRIPTIONS
        .iter()
        .map(|it| format!("| {} | `{}` | {} |\n", it.name, it.command, it.reads))
        .join("");
    let manual = std::fs::read_to_string("docs/formats.md").unwrap();
    assert!(
        manual.contains(&format!("|---|\n{rows}\n")),
        "docs/formats.md should hold:\n{rows}"
    );
}

#[test]
fn the_example_of_a_format_is_real_code() {
    let guide = std::fs::read_to_string("ARCHITECTURE.md").unwrap();
    let example = guide.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    let source = std::fs::read_to_string("src/import/formats/hyperfine.rs").unwrap();
    let mut lines = source.lines();
    for line in example.lines() {
        assert!(lines.contains(line), "hyperfine.rs lacks {line}");
    }
}
