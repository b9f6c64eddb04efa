//! Finds what places a text: addresses, hosts, logins, paths, and long codes that may be keys.
//!
//! The text is cut into words, and each word is tried as a whole (an address, a path, a login) and then in its parts
//! (a host, a code). What looks alike is told apart by the [`Wording`]: `10.8.0.43` under `version` is no address.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    ops::Range,
};

use super::{
    keys::{Subject, subject},
    tokens::looks_drawn,
};
use crate::model::words::is_listed;

/// Labels that only a host's name has.
const SURE_DOMAINS: &str = "com org edu gov mil corp lan svc example intranet localdomain arpa";
/// Endings of hosts that are also words, as in `self.net` and `disk.io`.
const LIKELY_DOMAINS: &str = "net io ai dev app cloud local internal cluster home info tech xyz co us uk de fr it es nl \
    ch at be se no fi dk cz eu ru ua tr il cn jp kr tw hk sg in au nz ca br mx ar za";
const FILE_ENDINGS: &str = "json jsonl csv txt log out sqlite";
const SOURCE_ENDINGS: &str = "py c cc cu cuh cpp f90 jl h hpp rs";
/// Where public models and images are named. They say nothing about who asks.
const PUBLIC_SITES: &str = "nvcr.io docker.io ghcr.io quay.io hf.co huggingface.co registry.ollama.ai ollama.com";

/// What kind of text is searched.
#[derive(Clone, Copy, PartialEq)]
pub enum Wording {
    Free,
    /// A version or a commit, which may look like an address or a key.
    Version,
    /// The name of a model, image or benchmark, in which a colon starts a tag and not a port.
    Model,
    /// A nested key or a range, in which dots join ordinary words.
    Identifier,
    /// As `Identifier`, and full of generated codes.
    Kernel,
}

impl Wording {
    pub fn under(key: &str) -> Self {
        match subject(key) {
            Subject::Version => Self::Version,
            Subject::Model => Self::Model,
            _ => Self::Free,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Host,
    User,
    Path,
    Code,
}

pub struct Located {
    pub location: Location,
    pub range: Range<usize>,
}

/// In order, and without overlaps.
pub fn locate(text: &str, wording: Wording) -> Vec<Located> {
    let mut found: Vec<Located> = Vec::new();
    if text.len() < 32 && !text.contains(['.', ':', '/', '\\', '@', '-']) {
        return found;
    }
    let ends_a_word = |c: char| !c.is_alphanumeric() && !".:/\\@_-~+#?&$".contains(c);
    for word in text.split(ends_a_word).filter(|word| word.len() > 1) {
        let start = offset(text, word);
        if found.last().is_some_and(|last| start < last.range.end) {
            continue;
        }
        match whole_word(text, start..start + word.trim_end_matches(['.', ':']).len()) {
            Some(located) => {
                // A login or a host may stand before a path, as in `ann@node7:/data`.
                let before = text[start..located.range.start].trim_end_matches([':', '@']);
                if is_login(before) {
                    found.push(Located {
                        location: Location::User,
                        range: start..start + before.len(),
                    });
                } else {
                    locate_parts(text, before, wording, &mut found);
                }
                found.push(located);
            }
            None => locate_parts(text, word, wording, &mut found),
        }
    }
    found
}

fn offset(text: &str, part: &str) -> usize {
    text.substr_range(part).map_or(0, |range| range.start)
}

fn whole_word(text: &str, range: Range<usize>) -> Option<Located> {
    let word = &text[range.clone()];
    let located = |location: Location, range: Range<usize>| Some(Located { location, range });
    if let Some((_, address)) = word.split_once("://") {
        let is_public = is_listed(PUBLIC_SITES, address.split('/').next()?);
        return located(Location::Host, range.start..past_assignments(text, range.end)).filter(|_| !is_public);
    }
    if let Some(at) = path_start(word) {
        return located(
            Location::Path,
            range.start + at..past_assignments(text, path_end(text, range)),
        );
    }
    if is_login(word) {
        return located(Location::User, range);
    }
    located(Location::Host, range).filter(|_| has_ipv6(word))
}

/// An address or a path goes on through `year=2026` and `%20`, where another word would end.
fn past_assignments(text: &str, end: usize) -> usize {
    let rest = &text[end..];
    if !rest.starts_with(['=', '%']) {
        return end;
    }
    end + rest
        .find(|c: char| c.is_whitespace() || "\"'`,;)]}>".contains(c))
        .unwrap_or(rest.len())
}

fn locate_parts(text: &str, word: &str, wording: Wording, found: &mut Vec<Located>) {
    for part in word.split([':', '/', '\\', '@', '#', '?', '&', '+']) {
        let part = part.trim_matches(['.', '-']);
        let start = offset(text, part);
        if part.len() < 3 || found.last().is_some_and(|last| start < last.range.end) {
            continue;
        }
        let port = port_at(&text[start + part.len()..]);
        let is_first = offset(word, part) == 0;
        if let Some(host) = host_in(part, port.filter(|_| is_first || part.contains('.')), wording) {
            let port_length = port.filter(|_| host.end == part.len()).map_or(0, |port| port.len() + 1);
            found.push(Located {
                location: Location::Host,
                range: start + host.start..start + host.end + port_length,
            });
        } else if !matches!(wording, Wording::Version | Wording::Kernel) {
            let codes = part.split(['.', '_', '-']).filter(|code| looks_drawn(code));
            found.extend(codes.map(|code| Located {
                location: Location::Code,
                range: offset(text, code)..offset(text, code) + code.len(),
            }));
        }
    }
}

fn port_at(text: &str) -> Option<&str> {
    let digits = text
        .strip_prefix(':')?
        .split(|c: char| !c.is_ascii_alphanumeric())
        .next()?;
    digits.parse::<u16>().ok().map(|_| digits)
}

/// Where a host stands in a part of a word, which a port may follow.
fn host_in(part: &str, port: Option<&str>, wording: Wording) -> Option<Range<usize>> {
    if is_listed(PUBLIC_SITES, part) {
        return None;
    }
    let name = without_file_ending(part);
    if is_domain(name, wording) || is_named_after_address(name) {
        return Some(0..name.len());
    }
    if let Some(address) = ipv4_in(part)
        && (wording != Wording::Version || port.is_some() || !may_be_version(&part[address.clone()]))
    {
        return Some(address);
    }
    let is_source_line = part
        .rsplit_once('.')
        .is_some_and(|(_, ending)| is_listed(SOURCE_ENDINGS, ending));
    // `llama3:8192` and `size:4096` give a size.
    let is_port = |port: &str| {
        port.parse::<u16>()
            .is_ok_and(|port| port > 1024 && !port.is_power_of_two())
    };
    let may_have_port = !matches!(wording, Wording::Model | Wording::Version) && part.starts_with(char::is_alphabetic);
    (may_have_port && !is_source_line && port.is_some_and(is_port)).then_some(0..part.len())
}

/// TensorRT has a version 10.8.0.43, but nothing has a version 192.168.0.7.
fn may_be_version(address: &str) -> bool {
    address.find('.').is_some_and(|digits| digits < 3)
}

fn without_file_ending(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, ending)) if is_listed(FILE_ENDINGS, ending) => stem,
        _ => name,
    }
}

fn is_domain(name: &str, wording: Wording) -> bool {
    let Some((before, ending)) = name.rsplit_once('.') else {
        return false;
    };
    // A name may go on after the host, as in `a.example.com_4100`.
    let mut later_labels = name
        .split('.')
        .skip(1)
        .filter_map(|label| label.split(['_', '-']).next());
    if later_labels.any(|label| is_listed(SURE_DOMAINS, label)) {
        return true;
    }
    let has_a_hosts_look = before.contains(|c: char| c == '-' || c.is_ascii_digit()) && !before.contains('_');
    let is_identifier = matches!(wording, Wording::Identifier | Wording::Kernel);
    is_listed(LIKELY_DOMAINS, ending) && (!is_identifier || has_a_hosts_look && !has_numbered_step(before))
}

/// `layers.0.net` is a module.
fn has_numbered_step(name: &str) -> bool {
    name.split('.').any(|step| step.parse::<u32>().is_ok())
}

/// A cloud's `ip-10-0-3-17`.
fn is_named_after_address(name: &str) -> bool {
    let digits = name.strip_prefix("ip-").or_else(|| name.strip_prefix("ec2-"));
    digits.is_some_and(|digits| ipv4_in(&digits.replace('-', ".")).is_some())
}

fn ipv4_in(part: &str) -> Option<Range<usize>> {
    let numbers = part.split(|c: char| !c.is_ascii_digit() && c != '.');
    let address = numbers
        .map(|digits| digits.trim_matches('.'))
        .find(|digits| digits.parse::<Ipv4Addr>().is_ok())?;
    let start = offset(part, address);
    // `v1.2.3.4` is a version.
    (part[..start] != *"v").then_some(start..start + address.len())
}

/// The address may follow a key, as in `peer:2001:db8::77` or `ping.fe80::1`.
fn has_ipv6(word: &str) -> bool {
    let is_address =
        |text: &str| text.len() >= 7 && text.contains(|c: char| c.is_ascii_digit()) && text.parse::<Ipv6Addr>().is_ok();
    let after_key = word.split_once(':').map_or("", |(_, rest)| rest);
    word.contains(':') && word.split(['.', '/', '_']).chain([after_key]).any(is_address)
}

/// `alice@node7` and `a.b@mail.example.de`, but not `model@v2`, `pass@1` or `maker/tiny@main`.
fn is_login(word: &str) -> bool {
    let Some((user, host)) = word.split_once('@') else {
        return false;
    };
    let host = host.split([':', '/']).next().unwrap_or(host);
    let ends_in_a_word = |(_, ending): (&str, &str)| ending.len() > 1 && ending.chars().all(char::is_alphabetic);
    let is_mail = host.rsplit_once('.').is_some_and(ends_in_a_word) || host.parse::<Ipv4Addr>().is_ok();
    let is_a_name = |text: &str| text.starts_with(|c: char| c.is_ascii_lowercase()) && !text.contains('/');
    let is_a_machine =
        host.chars().filter(char::is_ascii_alphabetic).count() > 3 && !is_listed("main latest master", host);
    !user.is_empty() && (is_mail || is_a_name(user) && is_a_name(host) && is_a_machine)
}

/// Where an absolute path starts in a word such as `/data`, `input:/data` or `log:C:\data`.
fn path_start(word: &str) -> Option<usize> {
    if !word.contains(['/', '\\']) {
        return None;
    }
    let after_joints = word.match_indices([':', '.', '@', '#']).map(|(at, _)| at + 1);
    // `../results` is a relative path.
    let follows_a_name = |at: &usize| word[..*at - 1].ends_with(char::is_alphanumeric);
    let absolute = std::iter::once(0)
        .chain(after_joints.filter(follows_a_name))
        .find(|at| is_absolute_path(&word[*at..]));
    absolute.or_else(|| passes_a_home(word).then_some(0))
}

fn passes_a_home(path: &str) -> bool {
    let mut folders = path.rsplit(['/', '\\']).skip(1);
    folders.any(is_folder_of_homes)
}

pub fn is_folder_of_homes(name: &str) -> bool {
    name == "home" || name == "Users"
}

/// A path ends with its word, unless that ends inside a user's name, which may hold spaces.
fn path_end(text: &str, word: Range<usize>) -> usize {
    let last_step = text[word.clone()].rsplit(['/', '\\']).find(|step| !step.is_empty());
    let before_name = text[word.clone()].trim_end_matches(last_step.unwrap_or_default());
    if !before_name.trim_end_matches(['/', '\\']).ends_with("Users") {
        return word.end;
    }
    let mut end = word.end;
    for next in text[word.end..].split(' ').skip(1).take(3) {
        if next.contains(['/', '\\']) {
            return offset(text, next) + next.len();
        }
        if !next.starts_with(char::is_uppercase) {
            break;
        }
        end = offset(text, next) + next.len();
    }
    end
}

fn is_absolute_path(word: &str) -> bool {
    match word.as_bytes() {
        // An endpoint is no file.
        [b'/', b'v', b'1' | b'2', b'/', ..] => false,
        [b'/', next, ..] => next.is_ascii_alphanumeric() || !next.is_ascii() || b"._".contains(next),
        [b'~', first, rest @ ..] if first.is_ascii_alphabetic() => rest.contains(&b'/'),
        [b'~', b'/', ..] | [b'\\', b'\\', ..] => true,
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    }
}

/// The host in PyTorch's usual name for a trace, `HOST_PID.TIME.pt.trace.json`.
pub fn host_in_trace_name(name: &str) -> Option<&str> {
    let (stem, _) = name.split_once(".pt.trace.json")?;
    let (worker, time) = stem.rsplit_once('.')?;
    let (host, pid) = worker.rsplit_once('_')?;
    (time.parse::<u64>().is_ok() && pid.parse::<u32>().is_ok()).then_some(host)
}
