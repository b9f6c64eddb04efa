//! Keeps the latest answers, so that sorting, paging, zooming and going back work nothing out again.
//!
//! An answer borrows from the document that it is of, so each is kept together with a copy of that.

use std::rc::Rc;

use self_cell::self_cell;

use super::{Answer, Overview};
use crate::report::{Document, Page};

self_cell!(
    struct KeptOverview {
        owner: Document,
        #[covariant]
        dependent: Overview,
    }
);

struct Question {
    document: Document,
    overview: Option<Rc<KeptOverview>>,
}

self_cell!(
    struct KeptAnswer {
        owner: Question,
        #[covariant]
        dependent: Answer,
    }
);

/// The four views, and a few steps back.
const MOST_KEPT: usize = 8;

#[derive(Default)]
pub struct Memory {
    /// The latest last.
    answers: Vec<KeptAnswer>,
}

impl Memory {
    pub fn answer(&mut self, document: &Document) -> &Answer<'_> {
        let kept = match self.position(document) {
            Some(at) => self.answers.remove(at),
            None => self.work_out(document),
        };
        self.answers.push_mut(kept).borrow_dependent()
    }

    pub fn has_answer(&self, document: &Document) -> bool {
        self.position(document).is_some()
    }

    fn position(&self, document: &Document) -> Option<usize> {
        let mut asked = self.answers.iter().map(|kept| &kept.borrow_owner().document);
        asked.position(|asked| asked.has_figures_of(document) && asked.view().asks_as(document.view()))
    }

    fn work_out(&mut self, document: &Document) -> KeptAnswer {
        self.make_room(document);
        let question = Question {
            document: document.clone(),
            overview: (document.view().page != Page::Run).then(|| self.overview(document)),
        };
        KeptAnswer::new(question, |question| {
            Answer::of(
                &question.document,
                question.overview.as_deref().map(KeptOverview::borrow_dependent),
            )
        })
    }

    /// Each key that is typed into Find asks a question, and those must not push out the others.
    fn make_room(&mut self, document: &Document) {
        self.answers.retain(|kept| {
            let asked = &kept.borrow_owner().document;
            let find = &asked.view().find;
            asked.has_figures_of(document) && (find.is_empty() || *find == document.view().find)
        });
        if self.answers.len() >= MOST_KEPT {
            self.answers.remove(0);
        }
    }

    fn overview(&self, document: &Document) -> Rc<KeptOverview> {
        let mut earlier = self
            .answers
            .iter()
            .filter_map(|kept| kept.borrow_owner().overview.clone());
        let same = earlier.find(|kept| kept.borrow_owner().view().selects_as(document.view()));
        same.unwrap_or_else(|| Rc::new(KeptOverview::new(document.clone(), |document| Overview::of(document))))
    }
}
