//! Which of a run's spare settings are shared. Nobody has seen them, so few are.

use crate::{
    experiment::keys,
    model::{Dimension, SetBy},
};

/// A later build can be compared with this one only if the same was asked of both.
pub fn is_needed_to_compare(setting: &Dimension) -> bool {
    setting.set_by == SetBy::Settings && !setting.private && keys::meaning(&setting.key).is_asked()
}
