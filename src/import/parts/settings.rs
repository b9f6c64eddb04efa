//! A tool's settings. The usual ones become dimensions, and the rest are kept aside until one of them varies.

use super::key_path::is_named_by;
use crate::{
    model::{Dimension, Key, Run, SetBy, dimension::usual_spelling, privacy},
    source::json::{Json, Lookup},
};

/// Longer text is a template, a prompt or a list of data.
const LONGEST: usize = 200;
const MOST: usize = 1000;

/// A dimension, and the paths that may hold it.
#[derive(Clone, Copy)]
pub struct Setting {
    pub key: Key,
    pub paths: &'static str,
}

pub const fn setting(key: Key, paths: &'static str) -> Setting {
    Setting { key, paths }
}

/// A dimension that only this tool has.
pub const fn own_setting(name: &'static str, paths: &'static str) -> Setting {
    setting(Key::own(name), paths)
}

pub fn set_all(run: &mut Run, object: &Json<'_>, settings: &[Setting]) {
    for Setting { key, paths } in settings {
        match object.text_at(paths).as_deref() {
            // How tools write a setting that was left unset.
            None | Some("None" | "N/A") => {}
            Some("-1") if key.ends_with("_length") => {}
            Some(value) => run.set_setting(key, value),
        }
    }
}

/// Where a format keeps its settings.
pub struct Place {
    /// The path of an object, or nothing for the result itself.
    path: &'static str,
    depth: Depth,
    /// Starts of keys that stand there but are results, or copies of what is read elsewhere.
    except: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Members,
    Nested,
}

impl Place {
    /// The members of the result itself.
    pub const fn top(except: &'static [&'static str]) -> Self {
        Self::members("", except)
    }

    pub const fn members(path: &'static str, except: &'static [&'static str]) -> Self {
        Self {
            path,
            depth: Depth::Members,
            except,
        }
    }

    pub const fn nested(path: &'static str, except: &'static [&'static str]) -> Self {
        Self {
            path,
            depth: Depth::Nested,
            except,
        }
    }

    /// `mapped` are the paths that the format reads by name, each with its alternatives.
    pub fn keep(&self, object: &Json<'_>, mapped: &[&str], run: &mut Run) {
        let paths = mapped.iter().flat_map(|paths| paths.split('|'));
        let last_steps: Vec<&str> = paths.filter_map(|path| path.rsplit('>').next()).collect();
        let settings = if self.path.is_empty() {
            Some(object)
        } else {
            object.at(self.path)
        };
        if let Some(settings) = settings {
            self.keep_members(settings, "", &last_steps, run);
        }
    }

    fn keep_members(&self, object: &Json<'_>, parent: &str, mapped: &[&str], run: &mut Run) {
        for (name, value) in object.members() {
            if self.except.iter().any(|start| name.starts_with(start)) {
                continue;
            }
            match value {
                Json::Object(_) if self.depth == Depth::Nested => {
                    self.keep_members(value, &format!("{parent}{name}."), mapped, run);
                }
                _ if mapped.iter().any(|step| is_named_by(step, name)) => {}
                _ => keep_one(&format!("{parent}{name}").to_lowercase(), value, run),
            }
        }
    }
}

fn keep_one(key: &str, value: &Json<'_>, run: &mut Run) {
    if run.spare.len() >= MOST || value.items().len() > LONGEST {
        return;
    }
    let Some(text) = value.text() else { return };
    // A switch that is off and one that an older version lacks are the same setting.
    let is_unset = matches!(&*text, "" | "false" | "False" | "None" | "{}");
    // Prompts and headers hide among settings under names that we cannot foresee.
    let is_prose = text.contains(' ') && text.contains(char::is_alphabetic);
    if is_unset || is_prose || text.len() > LONGEST || privacy::is_secret(key, &text) || run.dimension(key).is_some() {
        return;
    }
    let text = privacy::without_secrets(&text);
    let key = privacy::without_secrets(key);
    let value = usual_spelling(&key, &text);
    run.spare
        .push(Dimension::new((*key).into(), (*value).into(), SetBy::Settings));
}
