//! Decides what each piece of text leaves as: itself, itself with stand-ins for its addresses and paths, or an alias.
//!
//! Two pieces that differ never leave as the same text, so whatever they told apart stays apart.

use std::ops::Range;

use super::{
    piece::{Fate, Piece, Place, Ticks},
    private::{Private, Telltales},
};
use crate::{
    experiment::keys,
    model::{
        Map, STEP_ROW, Set, Sym, UNPRINTED_ROW, catalogue,
        privacy::{self, Location, Wording},
        unit,
    },
};

pub struct Scrubber<'a> {
    private: &'a Private,
    ticks: &'a Ticks,
    /// What a piece that is not plain has, if the user gave it no tick.
    default_tick: bool,
    /// Numbers what is hidden, by the word that stands for it.
    hidden: Map<String, Set<String>>,
    pub fates: Map<Piece, Fate>,
}

impl<'a> Scrubber<'a> {
    pub fn new(private: &'a Private, ticks: &'a Ticks, default_tick: bool) -> Self {
        let mut scrubber = Self {
            private,
            ticks,
            default_tick,
            hidden: Map::default(),
            fates: Map::default(),
        };
        for piece in &private.values {
            scrubber.pass(piece.place, piece.text);
        }
        scrubber
    }

    pub fn pass(&mut self, place: Place, text: Sym) -> Sym {
        let piece = Piece { place, text };
        if let Some(fate) = self.fates.get(&piece) {
            return fate.sent;
        }
        if is_ours(piece) && !self.private.values.contains(&piece) {
            return text;
        }
        // A stored report may hold a secret that the rules of its day let in.
        let whole = Sym::new(&privacy::without_secrets(&text));
        let usual = if self.is_withheld(piece) {
            self.alias(piece)
        } else {
            self.scrub(place, &whole).into()
        };
        let sent = match self.ticks.get(&piece) {
            Some(true) => whole,
            Some(false) if usual == whole => self.alias(piece),
            None if self.default_tick => whole,
            _ => usual,
        };
        self.fates.insert(
            piece,
            Fate {
                sent,
                is_whole: sent == whole,
                is_plain: usual == whole,
            },
        );
        sent
    }

    pub fn leaves_whole(&mut self, piece: Piece) -> bool {
        self.pass(piece.place, piece.text);
        self.fates.get(&piece).is_none_or(|fate| fate.is_whole)
    }

    /// As `pass`, for a value that no run has, and that may be anything.
    pub fn pass_unknown_value(&mut self, piece: Piece) -> Sym {
        if self.default_tick || is_ours(piece) {
            self.pass(piece.place, piece.text)
        } else {
            self.alias(piece)
        }
    }

    /// Whether text that the view remembers can leave as it is.
    pub fn is_harmless(&mut self, text: &str) -> bool {
        privacy::without_secrets(text) == text
            && (self.default_tick || !privacy::is_prose(text) && self.scrub(Place::Remark, text) == text)
    }

    /// For text that we made from a file's keys, and that is not listed by itself.
    pub fn pass_unlisted(&mut self, text: Sym) -> Sym {
        let whole = privacy::without_secrets(&text);
        if self.default_tick {
            Sym::new(&whole)
        } else {
            self.scrub(Place::Key, &whole).into()
        }
    }

    fn is_withheld(&self, piece: Piece) -> bool {
        match piece.place {
            Place::Value(_) => self.private.values.contains(&piece),
            Place::Key | Place::Range => privacy::is_prose(&piece.text),
            _ => false,
        }
    }

    /// Such as `command 2`.
    fn alias(&mut self, Piece { place, text }: Piece) -> Sym {
        let noun = match place {
            Place::Value(key) => format!("{} ", self.pass(Place::Key, key).replace('_', " ")),
            Place::Key => "key_".into(),
            // A row's category is worked out from its name.
            Place::Kernel(category) => format!("{} kernel ", category.mark()).trim_start().into(),
            Place::Range => "range ".into(),
            Place::File => "file".into(),
            Place::Notice => "Withheld notice ".into(),
            Place::Remark => "Withheld text ".into(),
        };
        self.numbered(&noun, &text).into()
    }

    fn numbered(&mut self, noun: &str, text: &str) -> String {
        let (earlier, _) = self.hidden.entry(noun.into()).or_default().insert_full(text.into());
        format!("{noun}{}", earlier + 1)
    }

    fn scrub(&mut self, place: Place, text: &str) -> String {
        let Private { someone, anything, .. } = self.private;
        match place {
            // One that is not private has nothing to hide.
            Place::Value(_) => text.into(),
            Place::Kernel(_) => self.without_locations(text, Wording::Kernel, someone),
            Place::Key | Place::Range => self.without_locations(text, Wording::Identifier, someone),
            Place::File | Place::Remark => self.without_locations(text, Wording::Free, anything),
            Place::Notice => self.without_locations(&without_quotations(text), Wording::Free, anything),
        }
    }

    fn without_locations(&mut self, text: &str, wording: Wording, telltales: &Telltales) -> String {
        let mut clean = String::new();
        let mut done = 0;
        for located in privacy::locate(text, wording) {
            clean += &self.without_telltales(&text[done..located.range.start], telltales);
            done = located.range.end;
            clean += &self.numbered(noun(located.location), &text[located.range]);
        }
        clean + &self.without_telltales(&text[done..], telltales)
    }

    fn without_telltales(&mut self, mut text: &str, telltales: &Telltales) -> String {
        /// Each search reads the rest of the text.
        const MOST: usize = 100;
        let mut clean = String::new();
        for _ in 0..MOST {
            let Some(Range { start, end }) = telltales.first_in(text) else {
                return clean + text;
            };
            clean += &text[..start];
            clean += &self.numbered(noun(Location::Host), &text[start..end]);
            text = &text[end..];
        }
        clean + "…"
    }
}

fn noun(location: Location) -> &'static str {
    match location {
        Location::Host => "host",
        Location::User => "user",
        Location::Path => "path",
        Location::Code => "code",
    }
}

/// Whether a piece is a number, or a name from our own catalogue.
fn is_ours(Piece { place, text }: Piece) -> bool {
    text.is_empty()
        || match place {
            Place::Value(_) => text.parse::<f64>().is_ok(),
            Place::Key => {
                let is_known_key = !text.contains(|c: char| c != '_' && !c.is_ascii_alphanumeric())
                    && (keys::find(&text).is_some() || keys::is_neutral(&text));
                is_known_key || catalogue::find(&text).is_some() || unit::canonical(&text).is_some()
            }
            Place::Kernel(category) => {
                // Such as `[CUDA memcpy HtoD]`.
                let is_only_words = text.chars().all(|c| c.is_ascii_alphabetic() || " []".contains(c));
                text == UNPRINTED_ROW || !category.is_kernel() && is_only_words && text.len() < 30
            }
            Place::Range => text == STEP_ROW,
            Place::File | Place::Notice | Place::Remark => false,
        }
}

/// A tool's warning may quote a request.
fn without_quotations(text: &str) -> String {
    let mut clean = text.to_owned();
    for quote in ['"', '\''] {
        let parts = clean.split(quote).enumerate();
        let is_quoted_prose = |at: usize, part: &str| {
            at % 2 == 1
                && if quote == '"' {
                    part.contains(' ')
                } else {
                    privacy::is_prose(part) && clean.matches(quote).count() % 2 == 0
                }
        };
        let kept: Vec<&str> = parts
            .map(|(at, part)| if is_quoted_prose(at, part) { "…" } else { part })
            .collect();
        clean = kept.join(&quote.to_string());
    }
    clean
}
