//! The engine's state, and what it does with each request.

use super::{
    outputs,
    protocol::{Frame, Reply, Request, Response, Sharing},
    stage::Stage,
};
use crate::{
    model::{Entry, Outcome, Sym},
    present::{
        self, Screen, describe, format,
        import_log::{self, ImportLog},
        steps,
    },
    query::Memory,
    report::{
        Command, Document, Edit, Error, History, Look, Page, Place, file, link,
        share::{Ticks, Wishes},
    },
};

#[derive(Default)]
pub struct Engine {
    history: History,
    memory: Memory,
    stage: Stage,
    /// As it was at the last frame.
    shown: Document,
    /// What the readers have made of the drop so far.
    received: Vec<Entry>,
    /// Kept from one dialog to the next, so that text once unticked does not leave with the next link.
    ticks: Ticks,
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Self {
        Self {
            reply,
            attachment: Vec::new(),
        }
    }
}

impl From<Frame> for Reply {
    fn from(frame: Frame) -> Self {
        Self::Frame(Box::new(frame))
    }
}

impl Engine {
    pub fn document(&self) -> &Document {
        self.history.document()
    }

    pub fn handle(&mut self, request: Request, attachment: &[u8]) -> Response {
        let reply = match request {
            Request::Resize(width) => {
                self.stage.resize(width);
                self.frame().into()
            }
            Request::Clear => self.open(Ok(Document::default())),
            Request::OpenLink(fragment) => self.open(link::decode(&fragment)),
            Request::OpenSaved(view) => self.open(file::decode_saved(attachment, &view)),
            Request::Receive => self.receive(attachment),
            Request::Unreadable { paths, why } => {
                let failed = |path: String| Entry {
                    path: path.into(),
                    outcome: Outcome::Failed(why.clone()),
                };
                self.received.extend(paths.into_iter().map(failed));
                Reply::Done
            }
            Request::Add if self.received.is_empty() => Reply::Done,
            Request::Add => {
                let entries = std::mem::take(&mut self.received);
                self.apply(Command::Add(entries))
            }
            Request::ReadAnyway(path) => self.apply(Command::ReadAnyway(path.map(Sym::from))),
            Request::Use { control, value } => self.use_control(&control, &value),
            Request::Go(place) => self.apply(Look::Go(place).into()),
            Request::Drag { chart, from, to } => self
                .stage
                .zoom(&chart, from, to)
                .map_or(Reply::Done, |zoom| self.apply(zoom.into())),
            Request::Title(title) => self.apply(Edit::Title(title).into()),
            Request::Note(note) => self.apply(Edit::Note(note).into()),
            Request::Undo => self.retrace("Undid", History::next_undo, History::undo),
            Request::Redo => self.retrace("Redid", History::next_redo, History::redo),
            Request::LookAhead => self.look_ahead(),
            Request::Encode => {
                return Response {
                    reply: Reply::Done,
                    attachment: file::encode(self.document()),
                };
            }
            Request::Tick { piece, is_ticked } => {
                self.ticks.insert(piece, is_ticked);
                Reply::Done
            }
            Request::Preview {
                sharing,
                form,
                wanted,
                most_lines,
            } => {
                let wishes = self.wishes(sharing);

                Reply::Preview(Box::new(outputs::preview(
                    self.document(),
                    &wishes,
                    form,
                    &wanted,
                    most_lines,
                )))
            }
            Request::Export(output, sharing) => {
                let wishes = self.wishes(sharing);
                return outputs::export(self.document(), &output, &wishes);
            }
        };
        reply.into()
    }

    fn open(&mut self, opened: Result<Document, Error>) -> Reply {
        match opened {
            Ok(document) => {
                self.history = History::starting_at(document);
                self.memory = Memory::default();
                self.received.clear();
                // Leave to send something private was given for the other work.
                self.ticks.retain(|_, is_ticked| !*is_ticked);
                Frame {
                    was_edited: false,
                    news: None,
                    ..self.frame()
                }
                .into()
            }
            Err(error) => Reply::Refused(error.to_string()),
        }
    }

    fn receive(&mut self, encoded: &[u8]) -> Reply {
        match postcard::from_bytes::<Vec<Entry>>(encoded) {
            Ok(entries) => {
                self.received.extend(entries);
                Reply::Done
            }
            Err(error) => Reply::Refused(format!(
                "A reader's answer could not be read ({error}). Reload the page."
            )),
        }
    }

    /// A control may be gone by the time that its click arrives.
    fn use_control(&mut self, id: &str, value: &str) -> Reply {
        match self.stage.control(id).map(|control| control.command(value)) {
            Some(Ok(command)) => self.apply(command),
            Some(Err(error)) => Reply::Refused(error.to_string()),
            None => Reply::Done,
        }
    }

    fn apply(&mut self, command: Command) -> Reply {
        let was_a_step = command.is_a_step();
        let is_a_drop = matches!(command, Command::Add(_) | Command::ReadAnyway(_));
        let before = self.document().runs().len();
        if let Err(refusal) = self.history.apply(command) {
            return Reply::Refused(refusal.to_string());
        }
        let removed = before.saturating_sub(self.document().runs().len());
        Frame {
            was_a_step,
            complaints: if is_a_drop {
                import_log::complaints(self.document().log().last_drop())
            } else {
                Vec::new()
            },
            news: (removed > 0 && !is_a_drop).then(|| format!("Removed {}.", format::count(removed, "run"))),
            ..self.frame()
        }
        .into()
    }

    fn retrace(&mut self, verb: &str, next: fn(&History) -> Option<&Command>, take: fn(&mut History)) -> Reply {
        let Some(what) = next(&self.history).map(steps::describe) else {
            return Reply::Done;
        };
        take(&mut self.history);
        Frame {
            was_a_step: true,
            news: Some(format!("{verb} {what}.")),
            ..self.frame()
        }
        .into()
    }

    fn frame(&mut self) -> Frame {
        let document = self.history.document();
        let before = std::mem::replace(&mut self.shown, document.clone());
        let blocks = present::write(document, self.memory.answer(document), Screen::PAGE);
        Frame {
            parts: self.stage.show(blocks),
            place: document.view().place(),
            runs: document.runs().len(),
            title: document.title().into(),
            note: document.note().into(),
            undo: self.history.next_undo().map(|command| steps::describe(command).into()),
            redo: self.history.next_redo().map(|command| steps::describe(command).into()),
            log: (!document.log().is_copy_of(before.log())).then(|| ImportLog::of(document.log())),
            was_edited: !document.has_content_of(&before),
            view: file::encode_view(document.view()),
            summary: describe::work(document),
            ..Frame::default()
        }
    }

    /// One view at a time, so that a click never waits for more than one.
    fn look_ahead(&mut self) -> Reply {
        for &page in Page::ALL {
            let mut document = self.document().clone();
            let place = Place {
                page,
                ..document.view().place()
            };
            if document.apply(Look::Go(place)).is_ok() && !self.memory.has_answer(&document) {
                self.memory.answer(&document);
                return Reply::More;
            }
        }
        Reply::Done
    }

    fn wishes(
        &mut self,
        Sharing {
            privacy,
            detail,
            view_only,
        }: Sharing,
    ) -> Wishes {
        let only = view_only.then(|| self.memory.answer(self.history.document()).in_view());
        Wishes {
            privacy,
            detail,
            only,
            ticks: self.ticks.clone(),
        }
    }
}
