//! Looks after files in the background: keeps a recovery copy of unsaved work, notices when another program
//! changes the project, and stores preferences.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use eframe::egui;
use flipwire_graph::Document;

use super::{preferences::Preferences, session::Session};
use crate::project::{EXTENSION, Home, Project};

/// How long a panic waits for the recovery copy.
const RESCUE_PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(250);
/// The recovery copy is written at most this often.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Keeper {
    orders: Sender<Order>,
    /// `None` only while it is being dropped.
    thread: Option<JoinHandle<()>>,
    news: Receiver<News>,
    told: Option<State>,
}

/// Has the recovery copy written, from any thread.
pub(super) struct Rescue(Sender<Order>);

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

pub(super) enum News {
    /// What a project's file now holds.
    OnDisk(PathBuf, Result<Document, String>),
    CannotRecover(io::Error),
}

/// The unsaved work of an editor that ended without being asked to.
pub(super) struct Recovery {
    folder: PathBuf,
    /// Held so that no other editor offers it too.
    _lock: File,
    /// The project as it is on disk, and the document that was being edited.
    pub(super) project: Project,
    pub(super) document: Arc<Document>,
    /// Whether the file has been saved by another since the work was begun on it.
    pub(super) is_outdated: bool,
}

impl Keeper {
    pub(super) fn start(storage: &Path, context: egui::Context) -> Self {
        let ((sender, inbox), (outbox, news), storage) =
            (mpsc::channel(), mpsc::channel(), storage.to_owned());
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

    pub(super) fn follow(&mut self, session: &Session, preferences: &Preferences) {
        let (project, is_unsaved) = (session.project(), session.has_unsaved_edits());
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

    pub(super) fn supersede(&self, recovery: Arc<Recovery>) {
        self.orders.send(Order::Supersede(recovery)).ok();
    }

    pub(super) fn rescue(&self) -> Rescue {
        Rescue(self.orders.clone())
    }

    pub(super) fn news(&self) -> Option<News> {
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
    pub(super) fn write_now(&self) {
        let (done, wait) = mpsc::channel();
        self.0.send(Order::WriteNow(done)).ok();
        wait.recv_timeout(RESCUE_PATIENCE).ok();
    }
}

fn serve(storage: &Path, inbox: &Receiver<Order>, tell: impl Fn(News)) {
    let (mut state, mut is_due, mut written) = (None::<State>, false, None::<Instant>);
    let (mut own, mut stored, mut seen, mut has_failed, mut superseded) = (None, None, None, false, None);
    loop {
        let (mut is_last, mut waiting) = (false, Vec::new());
        for order in inbox.recv_timeout(POLL).into_iter().chain(inbox.try_iter()) {
            match order {
                Order::Follow(latest) => (state, is_due) = (Some(latest), true),
                Order::Supersede(recovery) => (superseded, is_due) = (Some(recovery), true),
                Order::WriteNow(done) => waiting.push(done),
                Order::Stop => is_last = true,
            }
        }
        if let Some(state @ State { project, is_unsaved, preferences, .. }) = &state {
            let is_urgent = is_last || !waiting.is_empty() || !is_unsaved;
            if is_due && (is_urgent || written.is_none_or(|written| written.elapsed() >= RECOVERY_INTERVAL)) {
                written = Some(Instant::now());
                let kept = if *is_unsaved {
                    keep(storage, &mut own, state)
                } else {
                    own.take().map_or(Ok(()), |(folder, _)| fs::remove_dir_all(folder))
                };
                // One that cannot be removed is only offered once more.
                superseded.take_if(|_| kept.is_ok()).map(|recovery| recovery.discard());
                is_due = kept.is_err();
                let had_failed = std::mem::replace(&mut has_failed, kept.is_err());
                kept.err().filter(|_| !had_failed).map(News::CannotRecover).into_iter().for_each(&tell);
                // The first are the ones that were loaded. Losing later ones is not worth a message.
                if stored.replace(preferences.clone()).as_ref() != Some(preferences) {
                    preferences.save(storage).ok();
                }
            }
            if let Some(path) = project.path() {
                let version = Some((
                    path.to_owned(),
                    project.files().version(Path::new(path.file_name().unwrap_or_default())),
                ));
                if std::mem::replace(&mut seen, version.clone()) != version && path.exists() {
                    tell(News::OnDisk(
                        path.to_owned(),
                        Document::open(path).map_err(|error| error.to_string()),
                    ));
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

/// Writes the copy into a folder of this editor's own, which stays locked for as long as it runs.
fn keep(
    storage: &Path,
    own: &mut Option<(PathBuf, File)>,
    State { project, saved, .. }: &State,
) -> io::Result<()> {
    let (folder, _) = match own {
        Some(own) => own,
        None => {
            fs::create_dir_all(storage.join("recovery"))?;
            let folder = tempfile::Builder::new().prefix("").tempdir_in(storage.join("recovery"))?.keep();
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            own.insert((folder, lock))
        }
    };
    let mut copy = Document::clone(&project.document);
    match &project.home {
        Home::File(path) => {
            copy.set_entry("recovered", "file", Some(std::path::absolute(path)?.to_string_lossy().into()));
            copy.set_entry("recovered", "saved", Some(fingerprint(saved).into()));
        }
        Home::Example(example) => copy.set_entry("recovered", "example", Some(example.name().into())),
        Home::Nowhere => {}
    }
    copy.save(&folder.join("work").with_extension(EXTENSION))
}

fn fingerprint(document: &Document) -> u64 {
    xxhash_rust::xxh3::xxh3_64(document.to_string().as_bytes())
}

impl Recovery {
    /// One that no running editor holds.
    pub(super) fn find(storage: &Path) -> Option<Self> {
        fs::read_dir(storage.join("recovery")).ok()?.find_map(|entry| Self::read(entry.ok()?.path()))
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let lock = File::open(folder.join("lock")).ok().filter(|lock| lock.try_lock().is_ok())?;
        let mut document = Document::open(&folder.join("work").with_extension(EXTENSION)).ok()?;
        let project = match document
            .entries("recovered")
            .find_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
        {
            Some(("file", path)) => Project::open(path.as_ref())
                .unwrap_or(Project { home: Home::File(path.into()), ..Project::blank() }),
            Some((_, name)) => Project::example(name).unwrap_or_else(|_| Project::blank()),
            None => Project::blank(),
        };
        let saved = document.entries("recovered").find_map(|(_, value)| value.as_u64());
        let is_outdated = saved.is_some_and(|saved| saved != fingerprint(&project.document));
        document.remove_section("recovered");
        Some(Self { folder, _lock: lock, project, document: document.into(), is_outdated })
    }

    pub(super) fn discard(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }
}
