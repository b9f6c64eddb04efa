//! What may never enter a run (secrets, prompts), and what enters marked as private (hosts, paths, commands).

use std::{borrow::Cow, cell::RefCell, net::Ipv4Addr};

use super::{Map, dimension::snake_case, memo::remembered};

const REMOVED: &str = "<removed>";

/// Words that make a key secret wherever they stand in it.
const CREDENTIALS: &[&str] = &[
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "api_key",
    "access_key",
    "private_key",
    "authorization",
    "credential",
    "cookie",
    "bearer",
];
/// Sections that hold headers or an environment.
const SECTIONS: &[&str] = &["header", "headers", "env", "environ", "envs", "auth"];
/// Last words of a key whose value, unless it is a number or a label, is text that a person or a model wrote.
const TEXTS: &[&str] = &[
    "instruction",
    "instructions",
    "text",
    "texts",
    "message",
    "messages",
    "content",
    "completion",
    "completions",
    "response",
    "responses",
    "answer",
    "question",
    "query",
    "payload",
    "input",
    "inputs",
    "output",
    "outputs",
    "generation",
    "generations",
];
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "hf_",
    "ghp_",
    "gho_",
    "github_pat_",
    "glpat-",
    "nvapi-",
    "xoxb-",
    "AKIA",
    "eyJ",
];
const PRIVATE_WORDS: &[&str] = &[
    "command",
    "cmd",
    "cmdline",
    "argv",
    "args",
    "host",
    "hostname",
    "url",
    "urls",
    "address",
    "addr",
    "ip",
    "server",
    "node",
    "nodename",
    "machine",
    "user",
    "username",
    "email",
    "hosts",
    "hostnames",
    "nodes",
    "servers",
    "ips",
    "addresses",
    "nodelist",
    "pod",
    "uname",
    "invocation",
];

/// What a key says about its value.
#[derive(Clone, Copy, PartialEq)]
enum Secrecy {
    Never,
    IfToken,
    UnlessNumber,
    UnlessLabel,
    Always,
}

fn secrecy(key: &str) -> Secrecy {
    thread_local!(static JUDGED: RefCell<Map<String, Secrecy>> = RefCell::default());
    let judge = || {
        let in_section = key.split('.').any(|step| {
            key_words(step)
                .last()
                .is_some_and(|word| SECTIONS.contains(&word.as_str()))
        });
        let words = key_words(key);
        let (key, has) = (words.join("_"), |wanted: &[&str]| {
            words.iter().any(|word| wanted.contains(&word.as_str()))
        });
        match words.last().map_or("", String::as_str) {
            _ if key == "env" => Secrecy::UnlessLabel,
            _ if in_section || CREDENTIALS.iter().any(|word| key.contains(word)) => Secrecy::Always,
            "vars" | "variables" if has(&["env", "environment"]) => Secrecy::Always,
            last if last.ends_with("token") || last.ends_with("prompt") || ["pwd", "prompts"].contains(&last) => {
                Secrecy::UnlessNumber
            }
            last if TEXTS.contains(&last) || has(&["prompt", "header", "headers"]) => Secrecy::UnlessLabel,
            "key" => Secrecy::IfToken,
            _ => Secrecy::Never,
        }
    };
    remembered(&JUDGED, key, judge)
}

/// A key's words in lower case, whether it is in snake case or camel case.
pub fn key_words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(key.chars()).zip(key.chars()) {
        spaced.extend(
            (before.is_lowercase() && c.is_uppercase())
                .then_some('_')
                .into_iter()
                .chain([c]),
        );
    }
    snake_case(&spaced).split('_').map(Into::into).collect()
}

/// Whether a key can hold a secret at all.
pub fn may_be_secret(key: &str) -> bool {
    secrecy(key) != Secrecy::Never
}

/// Whether a key and its value must never be kept.
pub fn is_secret(key: &str, value: &str) -> bool {
    match secrecy(key) {
        Secrecy::Never => false,
        Secrecy::IfToken => {
            looks_like_token(value)
                || value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) && !value.contains([' ', '_'])
        }
        Secrecy::UnlessNumber => !starts_with_number(value),
        Secrecy::UnlessLabel => !is_label(value) && !starts_with_number(value),
        Secrecy::Always => true,
    }
}

/// `env: "prod"` and `query: "Q1"` name settings. An environment is a list, and a prompt has spaces.
fn is_label(value: &str) -> bool {
    (1..=15).contains(&value.len())
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}

fn starts_with_number(value: &str) -> bool {
    let (number, unit) = super::unit::split_quantity(value);
    number.parse::<f64>().is_ok() && (unit.is_empty() || super::unit::canonical(unit).is_some())
}

fn looks_like_token(word: &str) -> bool {
    let word = word.trim_matches(['"', '\'']);
    if word.len() < 16 || !TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
        return false;
    }
    let random = word.bytes().any(|byte| byte.is_ascii_digit()) || word.len() >= 30;
    random && !word.contains('/')
}

/// Whether a dimension stays on its owner's screen.
pub fn is_private(key: &str, value: &str) -> bool {
    thread_local!(static JUDGED: RefCell<Map<String, bool>> = RefCell::default());
    let by_key = remembered(&JUDGED, key, || {
        let words = key_words(key);
        words
            .iter()
            .rfind(|word| !["name", "line", "id", "list"].contains(&word.as_str()))
            .is_some_and(|word| PRIVATE_WORDS.contains(&word.as_str()))
    });
    let is_located = |word: &str| {
        path_start(word).is_some() || is_address(word) && !(word.parse::<Ipv4Addr>().is_ok() && names_software(key))
    };
    let has_a_location = value.contains(['/', '\\', '.', ':']) && words(value).any(is_located);
    by_key && value.parse::<f64>().is_err() || has_a_location || is_a_command(value) || is_a_login(value)
}

/// A program and then a flag. Flags alone, as in `-O3 --use_fast_math`, name a build.
fn is_a_command(value: &str) -> bool {
    value.contains(" --") && !value.starts_with('-')
}

/// `alice@node7`, but not `model@v2` or `pass@1`.
fn is_a_login(value: &str) -> bool {
    value.split_once('@').is_some_and(|(user, host)| {
        let is_a_name = |text: &str| text.starts_with(|c: char| c.is_ascii_lowercase()) && !text.contains(['/', ' ']);
        is_a_name(user)
            && is_a_name(host)
            && host.chars().filter(char::is_ascii_alphabetic).count() > 3
            && !["main", "latest", "master"].contains(&host)
    })
}

/// The host in PyTorch's usual name for a trace, `HOST_PID.TIME.pt.trace.json`.
pub fn host_in_trace_name(name: &str) -> Option<&str> {
    let (stem, _) = name.split_once(".pt.trace.json")?;
    let (worker, time) = stem.rsplit_once('.')?;
    let (host, pid) = worker.rsplit_once('_')?;
    (time.parse::<u64>().is_ok() && pid.parse::<u32>().is_ok()).then_some(host)
}

/// Four numbers with dots are a version as often as an address.
fn names_software(key: &str) -> bool {
    [
        "version",
        "framework",
        "software",
        "driver",
        "cuda",
        "cudnn",
        "tensorrt",
    ]
    .iter()
    .any(|word| key.to_lowercase().contains(word))
}

/// Where an absolute path starts in a word such as `/data` or `input:/data`.
fn path_start(word: &str) -> Option<usize> {
    let is_glued =
        |at: usize| matches!(word.as_bytes()[..at], [.., before, b':' | b'.'] if before.is_ascii_alphanumeric());
    std::iter::once(0)
        .chain(word.match_indices('/').map(|found| found.0).filter(|at| is_glued(*at)))
        .find(|at| is_absolute_path(&word[*at..]))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'=,;()[]<>@".contains(c))
}

pub fn is_absolute_path(word: &str) -> bool {
    match word.as_bytes() {
        [b'/', next, ..] => next.is_ascii_alphanumeric() && !word.starts_with("/v1/") || b"._".contains(next),
        [b'~', first, rest @ ..] if first.is_ascii_alphabetic() => rest.contains(&b'/'),
        [b'~', b'/', ..] | [b'\\', b'\\', ..] => true,
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    }
}

fn is_address(word: &str) -> bool {
    let authority = word.split('/').next().unwrap_or_default();
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    let has_port = port.len() >= 4 && port.parse::<u16>().is_ok() && host.starts_with(char::is_alphabetic);
    let is_source_line = [".py", ".c", ".cu", ".cpp", ".f90", ".jl", ".h"]
        .iter()
        .any(|ending| host.ends_with(ending));
    let domains = [
        "com", "net", "org", "io", "edu", "gov", "local", "internal", "corp", "lan", "example", "cloud", "svc",
    ];
    let is_domain = host
        .rsplit_once('.')
        .is_some_and(|(name, ending)| !name.is_empty() && domains.contains(&ending));
    is_domain || word.contains("://") || host.parse::<Ipv4Addr>().is_ok() || has_port && !is_source_line
}

/// Text with its absolute paths cut to a file name and its addresses removed.
pub fn without_locations(text: &str) -> Cow<'_, str> {
    if !text.contains(['/', '\\', '.', ':']) {
        return Cow::Borrowed(text);
    }
    words(text).fold(Cow::Borrowed(text), |text, word| {
        let file = word
            .rsplit(['/', '\\'])
            .next()
            .filter(|file| file.contains('.'))
            .unwrap_or_default();
        match (path_start(word), is_address(word)) {
            (Some(at), _) => text.replacen(&word[at..], &format!("…/{file}"), 1).into(),
            (_, true) => text.replacen(word, "<address>", 1).into(),
            _ => text,
        }
    })
}

/// A value, such as a command line, without secret flags, tokens, or the credentials and query of an address.
pub fn without_secrets(text: &str) -> Cow<'_, str> {
    let has_flag = text.starts_with('-') || text.as_bytes().windows(2).any(|pair| pair == b" -");
    let has_word = || text.split(' ').any(|word| word == "Bearer" || looks_like_token(word));
    if !has_flag && !text.bytes().any(|byte| matches!(byte, b'=' | b'@' | b'?')) && !has_word() {
        return Cow::Borrowed(text);
    }
    let mut kept: Vec<Cow<'_, str>> = Vec::new();
    let mut arguments = arguments(text).peekable();
    while let Some(argument) = arguments.next() {
        let (name, value) = argument
            .split_once('=')
            .map_or((argument, None), |(name, value)| (name, Some(value)));
        let next = arguments.peek().copied().filter(|next| !next.starts_with('-'));
        let secret = |value: &str| name == "-H" || is_secret_flag(name, value);
        match value {
            Some(value) if !name.contains("://") && secret(value) => kept.push(format!("{name}={REMOVED}").into()),
            None if (name.starts_with('-') || name == "Bearer") && next.is_some_and(secret) => {
                // Profilers print arguments unquoted, so a header or a prompt runs on to the next flag.
                while arguments.next_if(|next| !next.starts_with('-')).is_some() {}
                kept.push(format!("{name} {REMOVED}").into());
            }
            _ if looks_like_token(value.unwrap_or(argument)) => kept.push(REMOVED.into()),
            _ => kept.push(without_credentials(argument)),
        }
    }
    let unchanged = kept
        .iter()
        .all(|argument| matches!(argument, Cow::Borrowed(_)) && argument != REMOVED);
    if unchanged { text.into() } else { kept.join(" ").into() }
}

/// Unlike a key in a file, `--input` and `--output` name files.
fn is_secret_flag(name: &str, value: &str) -> bool {
    let names_a_file = ["input", "output"]
        .iter()
        .any(|word| name.to_lowercase().ends_with(word));
    is_secret(name, value) && !names_a_file || name.ends_with("-key") || name.ends_with("_KEY")
}

/// Splits at spaces outside quotes.
fn arguments(text: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let outside_quotes = move |c: char| {
        if quote == Some(c) {
            quote = None;
        } else if quote.is_none() && (c == '"' || c == '\'') {
            quote = Some(c);
        }
        quote.is_none() && c == ' '
    };
    text.split(outside_quotes).filter(|argument| !argument.is_empty())
}

fn without_credentials(word: &str) -> Cow<'_, str> {
    let Some((scheme, rest)) = word.split_once("://") else {
        return word.into();
    };
    let rest = rest.split('?').next().unwrap_or_default();
    format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or_default()).into()
}
