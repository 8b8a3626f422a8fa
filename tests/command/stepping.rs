//! `trace --step`, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};

use crate::shell::Shell;

struct Session {
    keyboard: File,
    terminal: File,
    child: Child,
}

impl Session {
    fn start(arguments: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(pty::openpt(flags).unwrap());
        pty::grantpt(&keyboard).unwrap();
        pty::unlockpt(&keyboard).unwrap();
        let terminal = File::from(pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap());
        let stdin = terminal.try_clone().unwrap();
        let stdout = terminal.try_clone().unwrap();
        let child = Shell::new()
            .command(arguments)
            .current_dir("/")
            .env("NO_COLOR", "1")
            .stdin(stdin)
            .stdout(stdout)
            .spawn()
            .unwrap();
        Self { keyboard, terminal, child }
    }

    fn read_until(&mut self, end: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(end.as_bytes()) {
            shown.push(0);
            let last = shown.len() - 1;
            self.keyboard.read_exact(&mut shown[last..]).unwrap();
        }
        String::from_utf8(shown).unwrap()
    }

    /// Returns the frame that is drawn after the key.
    fn press(&mut self, key: &str) -> String {
        self.keyboard.write_all(key.as_bytes()).unwrap();
        self.read_until("q: quit")
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.terminal)
            .unwrap()
            .local_modes
            .contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG)
    }

    /// Requires that the cursor, the screen and the modes are put back.
    fn exit_code(mut self) -> Option<i32> {
        let code = self.child.wait().unwrap().code();
        assert!(!self.is_raw());
        self.read_until("\x1b[?25h\x1b[?1049l");
        code
    }
}

#[test]
fn keys_go_forward_back_and_on_to_a_solution() {
    let mut session = Session::start("trace 4 --step");
    for (key, shown) in [
        ("", "step 1: place"),
        ("b", "step 1: place"),
        (" ", "step 2: place"),
        ("\x1b[C", "step 3: dead end"),
        ("\x1b[D", "step 2: place"),
        ("s", ": solution 1"),
        ("s", ": solution 2"),
        ("b", "place a queen in row 3"),
        ("\r", ": solution 2"),
        ("s", "no further step"),
    ] {
        let frame = session.press(key);
        assert!(frame.contains(shown) && session.is_raw(), "{key:?}: {frame}");
    }
    session.keyboard.write_all(b"q").unwrap();
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn the_terminal_is_restored_after_a_signal_or_ctrl_c_even_in_a_long_search() {
    for (keys, signal) in
        [("\x03", None), ("s\x03", None), ("", Some(Signal::TERM)), ("s", Some(Signal::USR2))]
    {
        let mut session = Session::start("trace 32 --step");
        session.press("");
        session.keyboard.write_all(keys.as_bytes()).unwrap();
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&session.child), signal).unwrap();
        }
        assert_eq!(session.exit_code(), Some(3), "{keys:?}");
    }
}

#[test]
fn a_pipe_is_refused() {
    Shell::new().refuses("trace 4 --step", "needs a terminal");
}
