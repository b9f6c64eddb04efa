//! What the Export and Copy link dialogs have in common: their frame, their ticks, and the engine's preview.

use leptos::{html, prelude::*, task::spawn_local};

use crate::{
    engine::{Reply, Request, ShareSheet, Sharing},
    report::share::{Form, Privacy},
    web::page::{app::App, client},
};

/// A list of pieces shows so many more with each click.
pub const MORE_LINES: usize = 100;

/// A button and the dialog that it opens. The content exists only while the dialog is open.
pub fn dialog(
    label: &'static str,
    class: &'static str,
    content: impl Fn() -> AnyView + Send + Sync + 'static,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    let is_open = RwSignal::new(false);
    let open = move |_| {
        is_open.set(
            element
                .get_untracked()
                .is_some_and(|dialog| dialog.show_modal().is_ok()),
        )
    };
    let close = move |_| element.get_untracked().iter().for_each(|dialog| dialog.close());
    view! {
        <button class=class on:click=open>{label}</button>
        <dialog node_ref=element aria-label=label on:close=move |_| is_open.set(false)>
            <div class="caption">
                <h2>{label}</h2>
                <button on:click=close>"Close"</button>
            </div>
            {move || is_open.get().then(|| untrack(&content))}
        </dialog>
    }
}

/// What an open dialog is set to, and what would leave by that.
#[derive(Clone, Copy)]
pub struct Preview {
    pub app: App,
    pub sharing: RwSignal<Sharing>,
    /// Text to find among the pieces.
    pub wanted: RwSignal<String>,
    pub most_lines: RwSignal<usize>,
    /// Set off after anything else has changed what would leave.
    pub stale: Trigger,
    pub sheet: RwSignal<Option<ShareSheet>>,
    /// How many previews are on their way. Until they are here, the sheet is not what the ticks say.
    pub awaited: RwSignal<usize>,
}

impl Preview {
    pub fn new(app: App, form: Form, sharing: Sharing) -> Self {
        let preview = Self {
            app,
            sharing: RwSignal::new(sharing),
            wanted: RwSignal::default(),
            most_lines: RwSignal::new(MORE_LINES),
            stale: Trigger::new(),
            sheet: RwSignal::default(),
            awaited: RwSignal::default(),
        };
        Effect::new(move || {
            preview.stale.track();
            let request = Request::Preview {
                sharing: preview.sharing.get(),
                form,
                wanted: preview.wanted.get(),
                most_lines: preview.most_lines.get(),
            };
            *preview.awaited.write() += 1;
            let answer = client::ask(app, request);
            // The dialog may be closed by then.
            spawn_local(async move {
                if let Reply::Preview(sheet) = answer.await.reply {
                    preview.sheet.try_set(Some(*sheet));
                    preview.awaited.try_update(|awaited| *awaited -= 1);
                }
            });
        });
        preview
    }

    /// For a request that changes what would leave.
    pub fn tell(self, request: Request) {
        client::tell(self.app, request);
        self.stale.notify();
    }

    pub fn has(self, feature: fn(&ShareSheet) -> bool) -> Memo<bool> {
        Memo::new(move |_| self.sheet.read().as_ref().is_some_and(feature))
    }

    pub fn tick(self, label: &'static str, set: fn(&mut Sharing, bool)) -> impl IntoView {
        view! {
            <label class="toggle">
                <input type="checkbox" on:change=move |event| set(&mut self.sharing.write(), event_target_checked(&event)) />
                <span>{label}</span>
            </label>
        }
    }

    pub fn private_tick(self) -> impl IntoView {
        self.tick(
            "Include private details: command lines, hosts and absolute paths",
            |sharing, is_ticked| {
                sharing.privacy = if is_ticked { Privacy::Waived } else { Privacy::Kept };
            },
        )
    }

    pub fn view_only_tick(self) -> impl IntoView {
        self.tick("This view alone", |sharing, is_ticked| sharing.view_only = is_ticked)
    }
}
