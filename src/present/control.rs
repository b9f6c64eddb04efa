//! What the user can change, declared beside what it changes.

use std::sync::Arc;

use super::Tone;
use crate::report::{Report, View};

/// Applies a control's new value, or says what is wrong with it.
pub type Action = Arc<dyn Fn(&mut Report, &str) -> Result<(), String> + Send + Sync>;

#[derive(Clone)]
pub struct Control {
    /// The same each time the view is drawn, so that focus stays.
    pub id: String,
    pub label: String,
    pub widget: Widget,
    pub action: Action,
}

#[derive(Clone)]
pub enum Widget {
    /// Values with their labels, and the chosen value.
    Select(Vec<(String, String)>, String),
    /// The text and a hint. It applies on Enter.
    Text(String, String),
    /// As `Text`, but it applies with each key.
    Search(String, String),
    Toggle(bool),
    Button,
    /// A button that reads as a link.
    Link,
    /// One of a row of buttons, and whether it is the chosen one.
    Tab(bool),
    /// A setting that a click removes.
    Chip,
    /// A dimension with its levels. A click opens or closes its editor.
    Dimension {
        levels: String,
        is_open: bool,
        tone: Tone,
    },
}

impl Widget {
    /// Options of which none is chosen.
    pub fn menu(options: impl Iterator<Item = (String, String)>) -> Self {
        let prompt = (String::new(), "Choose…".into());
        Self::Select(std::iter::once(prompt).chain(options).collect(), String::new())
    }
}

impl Control {
    pub fn new(
        id: &str,
        label: &str,
        widget: Widget,
        action: impl Fn(&mut Report, &str) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: id.replace(' ', "-"),
            label: label.into(),
            widget,
            action: Arc::new(action),
        }
    }

    /// A control that changes only the view, and cannot fail.
    pub fn view(
        id: &str,
        label: &str,
        widget: Widget,
        change: impl Fn(&mut View, &str) + Send + Sync + 'static,
    ) -> Self {
        Self::new(id, label, widget, move |report, value| {
            change(&mut report.view, value);
            Ok(())
        })
    }

    /// A menu that acts on the choice, and keeps none.
    pub fn menu(
        id: &str,
        label: &str,
        options: impl Iterator<Item = (String, String)>,
        change: impl Fn(&mut View, &str) + Send + Sync + 'static,
    ) -> Self {
        Self::view(id, label, Widget::menu(options), move |view, value| {
            if !value.is_empty() {
                change(view, value);
            }
        })
    }
}

/// Adds the item if it is absent, and else removes it.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|listed| *listed == item) {
        Some(at) => drop(list.remove(at)),
        None => list.push(item),
    }
}
