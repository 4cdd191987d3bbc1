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

use flipwire_graph::{Document, DocumentError, StagedFile};

use super::{
    background::Waker,
    recovery::{self, Recovery},
    session::Session,
};
use crate::project::Project;

/// How long a panic waits for the recovery copy.
const EMERGENCY_TIMEOUT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(250);
/// The recovery copy is written at most this often.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(1);

/// The interface's end of the thread.
pub(crate) struct Autosave {
    messages: Sender<Message>,
    /// `None` only while it is being dropped.
    thread: Option<JoinHandle<()>>,
    events: Receiver<FileEvent>,
    sent: Option<Snapshot>,
}

/// Has the recovery copy written, from any thread.
pub(crate) struct EmergencySave(Sender<Message>);

enum Message {
    Follow(Snapshot),
    StorePreferences(PreferencesFile),
    /// Its work is now this editor's, so it can go once that has a copy of its own.
    Supersede(Arc<Recovery>),
    WriteNow(Sender<()>),
    Stop,
}

#[derive(Clone)]
struct Snapshot {
    project: Project,
    /// What the file held when it was last read or written.
    saved: Arc<Document>,
    is_unsaved: bool,
}

/// A file for the storage folder.
pub(crate) struct PreferencesFile {
    pub(crate) name: &'static str,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) enum FileEvent {
    /// What a project's file now holds.
    OnDisk(PathBuf, Result<Document, DocumentError>),
    CannotRecover(io::Error),
}

impl Autosave {
    pub(crate) fn start(storage: &Path, waker: Waker) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, events) = mpsc::channel();
        let writer = Writer { storage: storage.to_owned(), ..Writer::default() };
        let report = move |event| {
            outbox.send(event).ok();
            waker.wake();
        };
        let thread = std::thread::spawn(move || serve(writer, &inbox, report));
        Self { messages, thread: Some(thread), events, sent: None }
    }

    pub(crate) fn follow(&mut self, session: &Session) {
        let project = session.project();
        let is_unsaved = session.has_unsaved_edits();
        let is_known = |sent: &Snapshot| {
            Arc::ptr_eq(&sent.project.document, &project.document)
                && sent.project.path() == project.path()
                && sent.is_unsaved == is_unsaved
        };
        if !self.sent.as_ref().is_some_and(is_known) {
            let snapshot = Snapshot { project: project.clone(), saved: session.saved().clone(), is_unsaved };
            self.messages.send(Message::Follow(snapshot.clone())).ok();
            self.sent = Some(snapshot);
        }
    }

    pub(crate) fn store_preferences(&self, file: PreferencesFile) {
        self.messages.send(Message::StorePreferences(file)).ok();
    }

    pub(crate) fn supersede(&self, recovery: Arc<Recovery>) {
        self.messages.send(Message::Supersede(recovery)).ok();
    }

    pub(crate) fn emergency_save(&self) -> EmergencySave {
        EmergencySave(self.messages.clone())
    }

    pub(crate) fn next_event(&self) -> Option<FileEvent> {
        self.events.try_recv().ok()
    }
}

/// Waits for the last write.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl EmergencySave {
    pub(crate) fn write_now(&self) {
        let (done, wait) = mpsc::channel();
        self.0.send(Message::WriteNow(done)).ok();
        wait.recv_timeout(EMERGENCY_TIMEOUT).ok();
    }
}

fn serve(mut writer: Writer, inbox: &Receiver<Message>, report: impl Fn(FileEvent)) {
    let mut snapshot = None;
    let mut seen_version = None;
    let mut is_last = false;
    while !is_last {
        let mut waiting = Vec::new();
        for message in inbox.recv_timeout(POLL).into_iter().chain(inbox.try_iter()) {
            writer.is_due |= !matches!(message, Message::WriteNow(_) | Message::Stop);
            match message {
                Message::Follow(latest) => snapshot = Some(latest),
                Message::StorePreferences(file) => writer.preferences = Some(file),
                Message::Supersede(recovery) => writer.superseded = Some(recovery),
                Message::WriteNow(done) => waiting.push(done),
                Message::Stop => is_last = true,
            }
        }
        if let Some(snapshot) = &snapshot {
            if let Some(error) = writer.write_if_due(snapshot, is_last || !waiting.is_empty()) {
                report(FileEvent::CannotRecover(error));
            }
            if let Some(path) = snapshot.project.path() {
                let version = Some((path.to_owned(), snapshot.project.file_version()));
                if std::mem::replace(&mut seen_version, version.clone()) != version && path.exists() {
                    report(FileEvent::OnDisk(path.to_owned(), Document::open(path)));
                }
            }
        }
        // Dropping them is the answer.
        drop(waiting);
    }
}

/// What the thread has written, and has still to write.
#[derive(Default)]
struct Writer {
    storage: PathBuf,
    is_due: bool,
    last_write: Option<Instant>,
    /// The folder of this editor's recovery copy, and its lock.
    folder: Option<(PathBuf, File)>,
    has_failed: bool,
    superseded: Option<Arc<Recovery>>,
    preferences: Option<PreferencesFile>,
}

impl Writer {
    /// Returns an error only if the write before it worked, so that the user is told once.
    fn write_if_due(&mut self, snapshot: &Snapshot, is_urgent: bool) -> Option<io::Error> {
        let may_wait = snapshot.is_unsaved && !is_urgent;
        let is_too_soon = self.last_write.is_some_and(|last| last.elapsed() < RECOVERY_INTERVAL);
        if !self.is_due || (may_wait && is_too_soon) {
            return None;
        }
        self.last_write = Some(Instant::now());
        let written = self.write_recovery_copy(snapshot);
        // One that cannot be removed is only offered once more.
        self.superseded.take_if(|_| written.is_ok()).map(|recovery| recovery.discard());
        // Losing them is not worth a message.
        self.write_preferences().ok();

        self.is_due = written.is_err();
        let had_failed = std::mem::replace(&mut self.has_failed, written.is_err());
        written.err().filter(|_| !had_failed)
    }

    /// Work that is saved needs no copy.
    fn write_recovery_copy(&mut self, snapshot: &Snapshot) -> io::Result<()> {
        if snapshot.is_unsaved {
            recovery::keep(&self.storage, &mut self.folder, &snapshot.project, &snapshot.saved)
        } else {
            self.folder.take().map_or(Ok(()), |(folder, _)| fs::remove_dir_all(folder))
        }
    }

    fn write_preferences(&mut self) -> io::Result<()> {
        let Some(PreferencesFile { name, bytes }) = self.preferences.take() else { return Ok(()) };
        fs::create_dir_all(&self.storage)?;
        StagedFile::write(&self.storage.join(name), |out| out.write_all(&bytes))?.commit()
    }
}
