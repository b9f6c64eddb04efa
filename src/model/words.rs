//! The words of a key or a heading, however it joins them.

/// `Time To First Token` as `time_to_first_token`.
pub fn snake_case(label: &str) -> String {
    let lower = label.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("_")
}

/// A key's words in lower case, whether it is in snake case or camel case.
pub fn key_words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in key.chars() {
        if previous.is_lowercase() && c.is_uppercase() {
            spaced.push('_');
        }
        spaced.push(c);
        previous = c;
    }
    snake_case(&spaced).split('_').map(Into::into).collect()
}

/// Whether a word is in a list that has spaces between its words.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace()
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Splits a command as a shell would. Logs cut commands and leave quotes open; such a one is split at its spaces.
pub fn shell_words(command: &str) -> Vec<String> {
    // In a log a backslash is far more often part of a Windows path than an escape.
    let literal = command.replace('\\', r"\\");
    shlex::split(&literal).unwrap_or_else(|| command.split_whitespace().map(Into::into).collect())
}
