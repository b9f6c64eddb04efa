//! What a server sent back for one request, decoded from the pieces in which it arrived.

use crate::source::json::{self, Json, Lookup};

const REASONING: [&str; 2] = ["reasoning_content", "reasoning"];
const TEXT: [&str; 6] = [
    "content",
    "text",
    REASONING[0],
    REASONING[1],
    "text_output",
    "generated_text|0>generated_text",
];

#[derive(Default)]
pub struct Answer {
    /// The pieces in which some output began, in order.
    pub outputs: Vec<usize>,
    /// Output events or token ids, however many shared a piece.
    pub events: u64,
    /// The server's own counts.
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub failed: bool,
    /// The server gave up before the answer's end.
    pub aborted: bool,
    pub reasoning: bool,
    /// It is text, and not embeddings, rankings or tensors.
    pub generated: bool,
    pub is_event_stream: bool,
    /// The unfinished line or body, and the piece that dates it.
    pending: String,
    pending_piece: usize,
}

impl Answer {
    /// Takes in what one network read delivered. If that was one whole event with nothing but text, returns the text.
    pub fn feed(&mut self, piece: usize, text: &str) -> Option<String> {
        if !self.is_event_stream {
            let first = self.pending.chars().chain(text.chars()).find(|c| !c.is_whitespace())?;
            self.is_event_stream = !matches!(first, '{' | '[');
        }
        if self.is_event_stream {
            return self.feed_events(piece, text);
        }
        // A plain body is of no use until its last byte.
        self.pending.push_str(text);
        if !text.trim().is_empty() {
            self.pending_piece = piece;
        }
        None
    }

    fn feed_events(&mut self, piece: usize, mut text: &str) -> Option<String> {
        // Some exports drop the line breaks between events.
        let is_whole_event = |line: &str| {
            line.strip_prefix("data:")
                .is_some_and(|data| json::parse(data).is_some())
        };
        if text.starts_with("data:") && is_whole_event(&self.pending) {
            self.end_line();
        }
        let began_clean = self.is_between_lines();
        let mut lines = 0;
        let mut last_text = None;
        while !text.is_empty() {
            if self.pending.is_empty() {
                self.pending_piece = piece;
            }
            let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
            self.pending.push_str(line);
            if !rest.is_empty() && !self.pending.is_empty() {
                last_text = self.end_line();
                lines += 1;
            }
            text = rest.get(1..).unwrap_or_default();
        }
        last_text.filter(|_| began_clean && lines == 1 && self.is_between_lines())
    }

    pub fn is_between_lines(&self) -> bool {
        self.pending.is_empty()
    }

    /// Counts output that needs no decoding.
    pub fn output(&mut self, piece: usize, events: u64) {
        self.events += events;
        if self.outputs.last() != Some(&piece) {
            self.outputs.push(piece);
        }
    }

    pub fn finish(&mut self) {
        if self.is_event_stream {
            self.end_line();
            // A stream that breaks off has failed. A whole body is still an answer, with its own count of tokens.
            self.failed |= self.aborted;
        } else if let Some(body) = json::parse(&std::mem::take(&mut self.pending)) {
            self.message(&body);
            if !self.generated {
                self.output(self.pending_piece, 0);
            }
        }
    }

    fn end_line(&mut self) -> Option<String> {
        let mut line = std::mem::take(&mut self.pending);
        let text = match line.trim_start().split_once(':') {
            Some(("data", data)) => json::parse(data).and_then(|event| self.message(&event)),
            Some(("event", name)) => {
                self.failed |= name.to_ascii_lowercase().contains("error");
                None
            }
            _ => None,
        };
        line.clear();
        self.pending = line;
        text
    }

    fn message(&mut self, message: &Json<'_>) -> Option<String> {
        self.failed |= message.has("error") || message.text_at("object").is_some_and(|object| object == "error");
        match message.text_at("choices>0>finish_reason").as_deref() {
            Some("error") => self.failed = true,
            Some("abort") => self.aborted = true,
            _ => {}
        }
        self.generated |= message.has("choices|text_output|generated_text|0>generated_text|token");
        let usage = message.at("usage");
        if let Some(usage) = usage {
            self.input_tokens = usage.number_at("prompt_tokens").or(self.input_tokens);
            self.output_tokens = usage.number_at("completion_tokens").or(self.output_tokens);
        }
        let part = message
            .at("choices>0>delta|choices>0>message|choices>0|token")
            .unwrap_or(message);
        let filled = |paths: &str| part.text_at(paths).filter(|text| !text.is_empty());
        let found = TEXT.iter().find_map(|paths| filled(paths));
        self.reasoning |= REASONING.iter().any(|key| filled(key).is_some());
        if found.is_some() || part.has("tool_calls>0") {
            self.output(self.pending_piece, 1);
        }
        found.filter(|_| usage.is_none()).map(Into::into)
    }
}
