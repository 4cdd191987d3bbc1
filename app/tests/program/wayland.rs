//! The editor under a headless Weston, with and without XWayland.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{self, ClientMessageEvent, ConnectionExt, EventMask, PropMode, WindowClass},
    },
    wrapper::ConnectionExt as _,
};

use crate::{
    desktop::{Killed, window_named},
    flipwire, repository, wait_for,
};

const SOCKET: &str = "wayland-test";

struct Weston {
    folder: PathBuf,
    _compositor: Killed,
}

impl Weston {
    fn start(folder: &Path, flags: &[&str]) -> Self {
        // Weston puts XWayland's socket there, but does not make the folder.
        fs::create_dir_all("/tmp/.X11-unix").unwrap();
        let mut weston = Command::new("weston");
        weston.args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--idle-time=0"]);
        weston.arg(format!("--socket={SOCKET}")).args(flags).env("XDG_RUNTIME_DIR", folder);
        let compositor =
            Killed(weston.stderr(File::create(folder.join("weston.log")).unwrap()).spawn().unwrap());
        wait_for("Weston's socket", || folder.join(SOCKET).exists().then_some(()));
        Self { folder: folder.to_owned(), _compositor: compositor }
    }

    fn x11_display(&self) -> String {
        wait_for("XWayland's display", || {
            let log = fs::read_to_string(self.folder.join("weston.log")).unwrap();
            Some(log.split_once("xserver listening on display ")?.1.split_once('\n')?.0.to_owned())
        })
    }

    fn editor(&self) -> Command {
        fs::write(self.folder.join("p.flipwire"), r#"{"format": 1}"#).unwrap();
        let mut editor = flipwire(&self.folder);
        editor.arg("p.flipwire").env("XDG_RUNTIME_DIR", &self.folder).env("WAYLAND_DISPLAY", SOCKET);
        editor
    }
}

/// Does what a file manager does, by the XDND protocol.
fn drop_file(display: &str, target: u32, file: &Path) {
    const VERSION: u32 = 5;
    let (server, screen) = x11rb::connect(Some(display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let source = server.generate_id().unwrap();
    let root = server.setup().roots[screen].root;
    server
        .create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())
        .unwrap();
    server.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |name: &str, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, atom(name), data);
        server.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    send("XdndEnter", [source, VERSION << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [source, 0, 300 << 16 | 300, CURRENT_TIME, atom("XdndActionCopy")]);
    let request =
        wait_for("the editor to ask what is dragged", || match server.poll_for_event().unwrap()? {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        });
    let xproto::SelectionRequestEvent { time, requestor, selection, target: kind, property, .. } = request;
    let address = format!("file://{}\r\n", file.display());
    server.change_property8(PropMode::REPLACE, requestor, property, kind, address.as_bytes()).unwrap();
    let answer = xproto::SelectionNotifyEvent {
        response_type: xproto::SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time,
        requestor,
        selection,
        target: kind,
        property,
    };
    server.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
    send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
}

#[test]
fn a_file_that_is_dropped_on_the_editor_is_imported_through_xwayland() {
    let folder = tempfile::tempdir().unwrap();
    let weston = Weston::start(folder.path(), &["--xwayland"]);
    let display = weston.x11_display();
    let _editor = Killed(weston.editor().env("DISPLAY", &display).spawn().unwrap());
    let window = wait_for("the window", || window_named(&display, "^p - Flipwire"));
    let art = folder.path().join("icon.svg");
    fs::copy(repository().join("app/package/flipwire.svg"), &art).unwrap();
    drop_file(&display, window.trim().parse().unwrap(), &art);
    wait_for("the unsaved import", || window_named(&display, r"^p\* - Flipwire"));
}

#[test]
fn the_editor_draws_on_wayland_itself_where_no_x_server_answers() {
    let folder = tempfile::tempdir().unwrap();
    let weston = Weston::start(folder.path(), &[]);
    let log = folder.path().join("protocol.log");
    let mut editor = weston.editor();
    editor.env("DISPLAY", "no display").env("WAYLAND_DEBUG", "client").stderr(File::create(&log).unwrap());
    let _editor = Killed(editor.spawn().unwrap());
    wait_for("a frame, after the title", || {
        let protocol = fs::read_to_string(&log).unwrap();
        protocol.split_once("set_title(\"p - Flipwire\")")?.1.contains(".attach(wl_buffer").then_some(())
    });
}
