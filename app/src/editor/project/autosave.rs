//! Looks after files in the background: keeps a recovery copy of unsaved work, notices when another program
//! changes the project, and stores preferences.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use eframe::egui;
use flipwire_graph::{Document, DocumentError};

use super::{
    recovery::{self, Recovery},
    session::Session,
};
use crate::{editor::shell::preferences::Preferences, project::Project};

/// How long a panic waits for the recovery copy.
const RESCUE_PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(250);
/// The recovery copy is written at most this often.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Keeper {
    orders: Sender<Order>,
    /// `None` only while it is being dropped.
    thread: Option<JoinHandle<()>>,
    news: Receiver<News>,
    told: Option<State>,
}

/// Has the recovery copy written, from any thread.
pub(crate) struct Rescue(Sender<Order>);

enum Order {
    Follow(State),
    /// Its work is now this editor's, so it can go once that has a copy of its own.
    Supersede(Arc<Recovery>),
    WriteNow(Sender<()>),
    Stop,
}

#[derive(Clone)]
struct State {
    project: Project,
    /// What the file held when it was last read or written.
    saved: Arc<Document>,
    is_unsaved: bool,
    preferences: Preferences,
}

pub(crate) enum News {
    /// What a project's file now holds.
    OnDisk(PathBuf, Result<Document, DocumentError>),
    CannotRecover(io::Error),
}

impl Keeper {
    pub(crate) fn start(storage: &Path, context: egui::Context) -> Self {
        let (sender, inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let storage = storage.to_owned();
        let tell = move |news| {
            outbox.send(news).ok();
            context.request_repaint();
        };
        Self {
            orders: sender,
            thread: Some(std::thread::spawn(move || serve(&storage, &inbox, tell))),
            news,
            told: None,
        }
    }

    pub(crate) fn follow(&mut self, session: &Session, preferences: &Preferences) {
        let project = session.project();
        let is_unsaved = session.has_unsaved_edits();
        let is_known = |told: &State| {
            Arc::ptr_eq(&told.project.document, &project.document)
                && (told.project.path(), told.is_unsaved, &told.preferences)
                    == (project.path(), is_unsaved, preferences)
        };
        if !self.told.as_ref().is_some_and(is_known) {
            let state = self.told.insert(State {
                project: project.clone(),
                saved: session.saved().clone(),
                is_unsaved,
                preferences: preferences.clone(),
            });
            self.orders.send(Order::Follow(state.clone())).ok();
        }
    }

    pub(crate) fn supersede(&self, recovery: Arc<Recovery>) {
        self.orders.send(Order::Supersede(recovery)).ok();
    }

    pub(crate) fn rescue(&self) -> Rescue {
        Rescue(self.orders.clone())
    }

    pub(crate) fn news(&self) -> Option<News> {
        self.news.try_recv().ok()
    }
}

/// Waits for the last write.
impl Drop for Keeper {
    fn drop(&mut self) {
        self.orders.send(Order::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Rescue {
    pub(crate) fn write_now(&self) {
        let (done, wait) = mpsc::channel();
        self.0.send(Order::WriteNow(done)).ok();
        wait.recv_timeout(RESCUE_PATIENCE).ok();
    }
}

fn serve(storage: &Path, inbox: &Receiver<Order>, tell: impl Fn(News)) {
    let mut state = None::<State>;
    let mut is_due = false;
    let mut written = None::<Instant>;
    let mut own = None;
    let mut stored = None;
    let mut seen = None;
    let mut has_failed = false;
    let mut superseded = None;
    loop {
        let mut is_last = false;
        let mut waiting = Vec::new();
        for order in inbox.recv_timeout(POLL).into_iter().chain(inbox.try_iter()) {
            match order {
                Order::Follow(latest) => {
                    state = Some(latest);
                    is_due = true;
                }
                Order::Supersede(recovery) => {
                    superseded = Some(recovery);
                    is_due = true;
                }
                Order::WriteNow(done) => waiting.push(done),
                Order::Stop => is_last = true,
            }
        }
        if let Some(State { project, saved, is_unsaved, preferences }) = &state {
            let is_urgent = is_last || !waiting.is_empty() || !is_unsaved;
            if is_due && (is_urgent || written.is_none_or(|written| written.elapsed() >= RECOVERY_INTERVAL)) {
                written = Some(Instant::now());
                let kept = if *is_unsaved {
                    recovery::keep(storage, &mut own, project, saved)
                } else {
                    own.take().map_or(Ok(()), |(folder, _)| fs::remove_dir_all(folder))
                };
                // One that cannot be removed is only offered once more.
                superseded.take_if(|_| kept.is_ok()).map(|recovery| recovery.discard());
                is_due = kept.is_err();
                let had_failed = std::mem::replace(&mut has_failed, kept.is_err());
                kept.err().filter(|_| !had_failed).map(News::CannotRecover).into_iter().for_each(&tell);
                // Losing them is not worth a message.
                if stored.replace(preferences.clone()).as_ref() != Some(preferences) {
                    preferences.save(storage).ok();
                }
            }
            if let Some(path) = project.path() {
                let version = Some((path.to_owned(), project.file_version()));
                if std::mem::replace(&mut seen, version.clone()) != version && path.exists() {
                    tell(News::OnDisk(path.to_owned(), Document::open(path)));
                }
            }
        }
        // Dropping them is the answer.
        drop(waiting);
        if is_last {
            return;
        }
    }
}
