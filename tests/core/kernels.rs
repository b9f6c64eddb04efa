use itertools::Itertools;
use perfdrop::{analysis::kernel_diff, report::Document};

use crate::support::*;

fn diff(baseline: Document, candidate: Document) -> Vec<kernel_diff::Row> {
    kernel_diff::diff(&comparison(&against(baseline, candidate)).pairs[0].pair.runs)
}

#[test]
fn kernels_match_across_profilers_and_add_up() {
    let rows = diff(
        report(&fixtures("nvprof/summary.txt")),
        report(&fixtures("nsys/stats.txt")),
    );
    let causes = rows
        .iter()
        .map(|row| (row.name.split(['<', '(']).next().unwrap(), row.cause(), row.change()))
        .sorted_by_key(|row| row.0)
        .collect_vec();
    assert_eq!(
        causes,
        [
            ("[CUDA memcpy HtoD]", "called more often", 3.0),
            ("[CUDA memset]", "removed", -1.0),
            ("added", "new", 1.0),
            ("void scale", "slower per call", 1.0)
        ]
    );
}

#[test]
fn cut_names_find_their_own_instance() {
    let profile = |names: [&str; 2]| {
        read(format!(
            "Time (%),Total Time (ns),Instances,Name\n75.0,3000,1,\"{}\"\n25.0,1000,1,\"{}\"\n",
            names[0], names[1]
        ))
    };
    let (cut, whole) = (
        profile(["void k<(int)1, Add<fl…", "void k<(int)2, Mul<(bo…"]),
        profile(["void k<1, Add<float>>(int)", "void k<2, Mul<true>>(int)"]),
    );
    let rows = diff(cut, whole);
    assert_eq!(rows.iter().map(|row| row.cause()).collect_vec(), ["same", "same"]);
}
