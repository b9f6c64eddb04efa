//! The settings of a command line, or of the `Namespace(…)` that a Python tool prints.
//!
//! Both become the same flags: `--random-input-len 512` and `random_input_len=512` are each `random_input_len`.

use super::settings::{Place, Setting, set_all};
use crate::{
    model::{
        Dimension, Run, SetBy, key, privacy,
        words::{is_listed, shell_words},
    },
    source::json::{self, Json},
};

pub const NAMESPACE: &str = "Namespace(";

/// Flags that say where things go, and differ from run to run by themselves.
const INCIDENTAL: &[&str] = &[
    "dispatch_function",
    "subparser",
    "bench_type",
    "request_id",
    "result_",
    "save_",
    "output_file",
    "output_json",
    "output_details",
    "report_json",
    "artifact",
    "profile_export",
    "input_data",
    "export",
    "append_result",
    "metadata",
    "header",
    "host",
    "port",
];

#[derive(Clone, Default)]
pub struct Invocation {
    /// Without its folder.
    pub program: String,
    /// It is from a namespace, and so has every setting that the program ran with.
    pub has_defaults: bool,
    flags: Vec<Flag>,
}

#[derive(Clone)]
struct Flag {
    name: String,
    value: String,
}

impl Invocation {
    /// The last command in the text that runs one of the programs with flags. Prose that only names one is no command.
    pub fn of_command(text: &str, programs: &[&str]) -> Option<Self> {
        /// A path in the arguments may name the program again.
        const MOST_TRIED: usize = 4;
        let mut mentions = programs
            .iter()
            .flat_map(|program| text.rmatch_indices(program).take(MOST_TRIED));
        mentions.find_map(|(at, program)| Self::around(text, at + program.len()))
    }

    /// The command whose program's name reaches to this place, or beyond.
    fn around(text: &str, at: usize) -> Option<Self> {
        let (before, arguments) = text.split_at(at + text[at..].find(char::is_whitespace)?);
        let mut earlier: Vec<&str> = before.split_whitespace().collect();
        let path = earlier.pop()?;
        let program = path.rsplit(['/', '\'', '`']).next()?;
        // Such as `--output aiperf.json`.
        let follows_a_flag = path.contains('=') || earlier.last().is_some_and(|word| word.starts_with("--"));
        if follows_a_flag && program.contains('.') {
            return None;
        }
        let words = shell_words(&privacy::without_secrets(without_closing_quote(arguments)));
        let mut flags: Vec<Flag> = earlier.into_iter().filter_map(variable).collect();
        flags.extend(flags_in(after_subcommands(&words)?));
        flags.retain(|flag| !is_placeholder(&flag.value));
        Some(Self {
            program: program.into(),
            has_defaults: false,
            flags,
        })
    }

    pub fn of_namespace(text: &str) -> Option<Self> {
        let (_, fields) = text.split_once(NAMESPACE)?;
        let flag = |field: &str| {
            let (name, value) = field.split_once('=')?;
            let value = value.trim_matches(['\'', '"', '[', ']']);
            (value != "None").then(|| Flag {
                name: name.trim().into(),
                value: value.into(),
            })
        };
        let flags = top_level_fields(fields).into_iter().filter_map(flag).collect();
        Some(Self {
            program: String::new(),
            has_defaults: true,
            flags,
        })
    }

    /// Where both have a flag, the later one's value counts.
    pub fn followed_by(mut self, later: Self) -> Self {
        self.flags
            .retain(|own| later.flags.iter().all(|flag| flag.name != own.name));
        self.flags.extend(later.flags);
        self.has_defaults |= later.has_defaults;
        self
    }

    pub fn as_json(&self) -> Json<'_> {
        json::object(self.flags.iter().map(|flag| (flag.name.as_str(), flag.value.as_str())))
    }

    /// Sets the usual dimensions, and keeps the other flags aside until one varies. `except` are flags to leave out.
    pub fn describe(&self, run: &mut Run, usual: &[Setting], except: &[&str]) {
        const PLACE: Place = Place::top(INCIDENTAL);
        let flags = self.as_json();
        set_all(run, &flags, usual);
        let read: Vec<&str> = usual
            .iter()
            .map(|setting| setting.paths)
            .chain(except.iter().copied())
            .collect();
        PLACE.keep(&flags, &read, run);
        // Only runs with some setting are compared, and a command without flags differs from one with.
        run.spare.push(Dimension::new(
            key::SETTINGS_SOURCE.into(),
            "command".into(),
            SetBy::Settings,
        ));
    }
}

/// The words from the first flag on. `None` where prose follows the program's name.
fn after_subcommands(words: &[String]) -> Option<&[String]> {
    const MOST: usize = 2;
    let subcommands = words
        .iter()
        .take_while(|word| word.chars().all(char::is_alphabetic))
        .count();
    (subcommands <= MOST && is_flag(words.get(subcommands)?)).then(|| &words[subcommands..])
}

/// A log or a page may quote the whole command.
fn without_closing_quote(arguments: &str) -> &str {
    let arguments = arguments.split('`').next().unwrap_or(arguments).trim_end();
    let is_unpaired = arguments.matches('\'').count() % 2 == 1;
    arguments
        .strip_suffix('\'')
        .filter(|_| is_unpaired)
        .unwrap_or(arguments)
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
}

/// `<model>` in a manual, or `$MODEL` in a script.
fn is_placeholder(value: &str) -> bool {
    value.starts_with('<') || value.contains('$')
}

/// `NCCL_ALGO=Ring` before the program. Only those that tune a known library are kept, since any other may be a secret.
fn variable(word: &str) -> Option<Flag> {
    const LIBRARIES: &str = "NCCL RCCL CUDA HIP HSA ROCR VLLM SGLANG TRTLLM TLLM GGML TORCH PYTORCH TRITON OMP UCX";
    let (name, value) = word.split_once('=')?;
    let (library, _) = name.split_once('_')?;
    let is_tuning = is_listed(LIBRARIES, library) && !name.ends_with("PATH") && privacy::without_secrets(word) == word;
    is_tuning.then(|| Flag {
        name: name.to_lowercase(),
        value: value.into(),
    })
}

fn flags_in(words: &[String]) -> Vec<Flag> {
    let ends_command = |word: &&String| word.starts_with(['|', '>', '&', ';']) || word.starts_with("2>");
    let length = words.iter().take_while(|word| !ends_command(word)).count();
    let mut flags = Vec::new();
    for group in words[..length].chunk_by(|_, next| !is_flag(next)) {
        let (name, own_value) = group[0].split_once('=').unwrap_or((&group[0], ""));
        let value = match &group[1..] {
            _ if !own_value.is_empty() => own_value.into(),
            [] => "true".into(),
            values => values.join(","),
        };
        flags.push(Flag {
            name: name.trim_start_matches('-').replace('-', "_"),
            value,
        });
    }
    flags
}

/// Splits at the commas that no bracket or quote encloses, up to the closing bracket.
fn top_level_fields(text: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    let mut start = 0;
    let mut depth = 0_u32;
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            b'\'' | b'"' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b',' | b')' if depth == 0 => {
                fields.push(&text[start..at]);
                start = at + 1;
                if byte == b')' {
                    break;
                }
            }
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    fields
}
