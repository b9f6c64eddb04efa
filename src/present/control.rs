//! What the user can change, declared beside what it changes.

use serde::{Deserialize, Serialize};

use super::{Field, FieldError};
use crate::report::Command;

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    pub face: Face,
    pub action: Action,
}

/// All of a control that the page needs to draw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Face {
    /// It says what the control is for, and so stays the same each time the view is drawn.
    pub id: String,
    pub label: String,
    pub widget: Widget,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Widget {
    /// With none chosen, it is a menu that acts on a choice and keeps none.
    Select {
        options: Vec<String>,
        chosen: Option<usize>,
    },
    /// It applies on Enter.
    Text {
        text: String,
        hint: String,
    },
    /// It applies with each key.
    Search {
        text: String,
        hint: String,
        completions: Vec<Completion>,
    },
    Toggle {
        is_on: bool,
    },
    Button,
    /// A button that reads as a link.
    Link,
    /// One of a row of buttons.
    Tab {
        is_chosen: bool,
    },
    /// A setting that a click removes.
    Chip,
    Fold {
        is_open: bool,
    },
    /// A click opens or closes its editor.
    Dimension {
        levels: String,
        is_factor: bool,
        is_open: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub detail: String,
    /// The field's whole text, once it is chosen.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Do(Command),
    /// One for each option.
    Choose(Vec<Command>),
    Type(Field),
}

/// An option of a select.
pub struct Choice {
    pub label: String,
    pub command: Command,
    pub is_chosen: bool,
}

impl Choice {
    pub fn new(label: impl Into<String>, command: impl Into<Command>) -> Self {
        Self {
            label: label.into(),
            command: command.into(),
            is_chosen: false,
        }
    }

    pub fn chosen_if(self, is_chosen: bool) -> Self {
        Self { is_chosen, ..self }
    }
}

impl Control {
    pub fn new(id: &str, label: &str, widget: Widget, command: impl Into<Command>) -> Self {
        Self::with_action(id, label, widget, Action::Do(command.into()))
    }

    pub fn button(id: &str, label: &str, command: impl Into<Command>) -> Self {
        Self::new(id, label, Widget::Button, command)
    }

    pub fn select(id: &str, label: &str, choices: Vec<Choice>) -> Self {
        let chosen = choices.iter().position(|choice| choice.is_chosen);
        let (options, commands) = choices.into_iter().map(|choice| (choice.label, choice.command)).unzip();
        Self::with_action(id, label, Widget::Select { options, chosen }, Action::Choose(commands))
    }

    pub fn text(id: &str, label: &str, text: &str, hint: &str, field: Field) -> Self {
        Self::with_action(
            id,
            label,
            Widget::Text {
                text: text.into(),
                hint: hint.into(),
            },
            Action::Type(field),
        )
    }

    pub fn with_action(id: &str, label: &str, widget: Widget, action: Action) -> Self {
        Self {
            face: Face {
                id: id.replace(' ', "-"),
                label: label.into(),
                widget,
            },
            action,
        }
    }

    /// `value` is what was typed, or the position of the option that was chosen.
    pub fn command(&self, value: &str) -> Result<Command, FieldError> {
        match &self.action {
            Action::Do(command) => Ok(command.clone()),
            Action::Choose(commands) => {
                let chosen = value.parse().ok().and_then(|position: usize| commands.get(position));
                chosen.cloned().ok_or(FieldError::NoSuchOption)
            }
            Action::Type(field) => field.command(value),
        }
    }
}
