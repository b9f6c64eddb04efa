//! GPU profilers. Each feeds the one accumulator.

mod accumulator;
mod attribution;
#[cfg(feature = "sqlite")]
pub mod database;
mod launch_table;
mod names;
#[cfg(feature = "extras")]
pub mod ncu;
pub mod nsys_stats;
mod nsys_summary;
pub mod nvprof;
mod quantity;
mod shares;
mod sorted_log;
mod timeline;
pub mod torch;

use crate::model::{Family, Grade, Kind, Level, Profile, Run};

fn profile_run(tool: &str, format: &str, family: Family, grade: Grade) -> Run {
    let mut run = Run::fragment(Kind::Profile, format, family, grade);
    run.set("tool", tool);
    run
}

fn with_profile(mut run: Run, profile: Profile) -> Run {
    if profile.activities.is_empty() {
        run.note(
            Level::Warning,
            "The profile is empty: the program made no GPU call, or ended before the profiler could save.",
        );
    }
    if !profile.gpus.is_empty() {
        run.set("gpus", profile.gpus.len().to_string());
    }
    run.set_profile(profile);
    run
}
