//! From a profile to its run.

use crate::model::{Level, Profile, Run, key};

pub fn with_profile(mut run: Run, profile: Profile) -> Run {
    if profile.activities.is_empty() {
        run.note(
            Level::Warning,
            "The profile is empty: the program made no GPU call, or ended before the profiler could save.",
        );
    }
    if !profile.gpus.is_empty() {
        run.set(key::GPUS, profile.gpus.len().to_string());
    }
    run.set_profile(profile);
    run
}
