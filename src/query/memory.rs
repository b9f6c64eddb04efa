//! Keeps the latest answer of each view, so that sorting, paging, zooming and going back work nothing out again.
//!
//! An answer borrows from the document that it is of, so each is kept together with a copy of that.

use std::rc::Rc;

use self_cell::self_cell;

use super::{Answer, Overview};
use crate::{
    model::Map,
    report::{Document, Page},
};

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

#[derive(Default)]
pub struct Memory {
    overview: Option<Rc<KeptOverview>>,
    answers: Map<Page, KeptAnswer>,
}

impl Memory {
    pub fn answer(&mut self, document: &Document) -> &Answer<'_> {
        let page = document.view().page;
        if !self.has_answer(document) {
            self.answers
                .retain(|_, kept| kept.borrow_owner().document.has_figures_of(document));
            let question = Question {
                document: document.clone(),
                overview: (page != Page::Run).then(|| self.overview(document)),
            };
            let kept = KeptAnswer::new(question, |question| {
                Answer::of(
                    &question.document,
                    question.overview.as_deref().map(KeptOverview::borrow_dependent),
                )
            });
            self.answers.insert(page, kept);
        }
        self.answers[&page].borrow_dependent()
    }

    pub fn has_answer(&self, document: &Document) -> bool {
        let asked = self
            .answers
            .get(&document.view().page)
            .map(|kept| &kept.borrow_owner().document);
        asked.is_some_and(|asked| asked.has_figures_of(document) && asked.view().asks_as(document.view()))
    }

    fn overview(&mut self, document: &Document) -> Rc<KeptOverview> {
        let is_current = |kept: &Rc<KeptOverview>| {
            let asked = kept.borrow_owner();
            asked.has_figures_of(document) && asked.view().selects_as(document.view())
        };
        let kept = self.overview.take().filter(is_current);
        let kept =
            kept.unwrap_or_else(|| Rc::new(KeptOverview::new(document.clone(), |document| Overview::of(document))));
        self.overview.insert(kept).clone()
    }
}
