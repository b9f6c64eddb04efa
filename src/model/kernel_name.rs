//! C++ kernel names, which each profiler spells, and cuts, in its own way.

const ANONYMOUS: [&str; 2] = ["(anonymous namespace)::", "<unnamed>::"];

/// The name without its return type and its parameter list.
pub fn without_parameters(name: &str) -> &str {
    let name = name.strip_prefix("void ").unwrap_or(name);
    let mut depth = 0_u32;
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' => depth = depth.saturating_sub(1),
            b'(' if depth == 0 && opens_parameters(name, at) => return name[..at].trim_end(),
            _ => {}
        }
    }
    name
}

fn opens_parameters(name: &str, bracket: usize) -> bool {
    let (before, rest) = name.split_at(bracket);
    !before.is_empty() && !before.ends_with(' ') && !rest.starts_with(ANONYMOUS[0])
}

/// The name with its template arguments: the same for one instance, whichever profiler printed it.
pub fn instance(name: &str) -> String {
    let mut text = without_anonymous(without_parameters(name));
    for (spelling, plain) in [
        ("(bool)1", "true"),
        ("(bool)0", "false"),
        ("bool=1", "true"),
        ("bool=0", "false"),
    ] {
        text = text.replace(spelling, plain);
    }
    for integer in ["unsigned int", "unsigned long", "int", "long"] {
        text = text
            .replace(&format!("({integer})"), "")
            .replace(&format!("{integer}="), "");
    }
    text.replace("const", "").replace(' ', "")
}

/// The function alone: no template arguments, parameters or anonymous namespaces.
pub fn base(name: &str) -> String {
    let mut depth = 0_u32;
    let mut text = String::new();
    for c in without_anonymous(without_parameters(name)).chars() {
        match c {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => text.push(c),
            _ => {}
        }
    }
    text
}

/// A name that fits a table cell: no parameters, and long template arguments folded.
pub fn short(name: &str) -> String {
    const ROOM: usize = 64;
    let whole = without_anonymous(without_parameters(name))
        .replace("at::native::", "")
        .replace("cutlass::", "");
    let Some((at, _)) = whole.char_indices().nth(ROOM) else {
        return whole;
    };
    format!("{}…", &whole[..at])
}

fn without_anonymous(name: &str) -> String {
    let mut text = name.to_owned();
    for spelling in ANONYMOUS {
        text = text.replace(spelling, "");
    }
    while let Some(start) = text.find("_GLOBAL__N_")
        && let Some(length) = text[start..].find("::")
    {
        text.replace_range(start..start + length + "::".len(), "");
    }
    text
}
