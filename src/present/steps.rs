//! What Undo would take back, in a few words.

use crate::report::{Command, Edit, Setting};

pub fn describe(command: &Command) -> &'static str {
    match command {
        Command::Add(_) | Command::ReadAnyway(_) => "adding files",
        Command::Edit(edit) => of_edit(edit),
        Command::Set(setting) => of_setting(setting),
        Command::Look(_) => "the move",
    }
}

fn of_edit(edit: &Edit) -> &'static str {
    match edit {
        Edit::Title(_) => "the title",
        Edit::Note(_) => "the note",
        Edit::RenameRun { .. } => "renaming a run",
        Edit::Remove(_) => "removing runs",
        Edit::SetDimension { .. } => "setting a dimension",
        Edit::ForgetAssignment(_) => "forgetting a rule",
        Edit::RenameDimension { .. } => "renaming a dimension",
        Edit::SetRole { .. } => "the change of role",
        Edit::DropDimension(_) => "dropping a dimension",
        Edit::RestoreDimension(_) => "restoring a dimension",
        Edit::UseColumn { .. } => "turning a column",
        Edit::AddPattern(_) | Edit::RemovePattern(_) => "the change of name pattern",
        Edit::SetDirection { .. } => "setting a direction",
        Edit::Goodput(_) => "the limit on requests",
    }
}

fn of_setting(setting: &Setting) -> &'static str {
    match setting {
        Setting::Kind(_) => "the change of kind",
        Setting::Filters(_) | Setting::CountAll(_) => "the filter",
        Setting::ShowColumn { .. } => "the change of columns",
        Setting::GroupBy(_)
        | Setting::Pivot(_)
        | Setting::GroupMetric(_)
        | Setting::MergeTemplates(_)
        | Setting::EachGpu(_) => "the grouping",
        Setting::Chart(_) => "the change of chart",
        Setting::Limits(_) | Setting::Limiting(_) => "the limit",
        Setting::Objectives(_) | Setting::Judged(_) => "the objective",
        Setting::Sides(_) => "the choice of sides",
        Setting::Thresholds(_) => "the threshold",
    }
}
