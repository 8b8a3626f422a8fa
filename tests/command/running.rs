//! Processes that run while a test acts on them, or under a shell's limits.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::shell::{BINARY, Ran, Shell};

/// A process that is killed if its test fails before it ends.
pub struct Running(Option<Child>);

impl Running {
    pub fn start(shell: &Shell, arguments: &str) -> Self {
        Self::of(shell.command(arguments))
    }

    pub fn of(mut command: Command) -> Self {
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn signal(self, name: &str) -> Ran {
        self.send(name);
        self.wait()
    }

    pub fn send(&self, name: &str) {
        let id = self.child().id();
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap().success());
    }

    /// Returns once the process stands still or has ended. Sending the signal alone would not wait for either.
    pub fn suspend(&self) {
        let id = Pid::from_child(self.child());
        // Some systems refuse a signal to a process that has ended.
        let _ = kill_process(id, Signal::STOP);
        let still_or_ended = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(id), still_or_ended).unwrap();
    }

    pub fn resume(&self) {
        kill_process(Pid::from_child(self.child()), Signal::CONT).unwrap();
    }

    fn child(&self) -> &Child {
        self.0.as_ref().unwrap()
    }

    pub fn wait(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    pub fn stderr_lines(&mut self) -> impl Iterator<Item = String> {
        BufReader::new(self.0.as_mut().unwrap().stderr.as_mut().unwrap()).lines().map(Result::unwrap)
    }
}

#[cfg(target_os = "linux")]
impl Running {
    /// The folders in `/proc` of all threads but the main one, oldest first.
    pub fn other_threads(&self) -> Vec<std::path::PathBuf> {
        let id = self.child().id().to_string();
        let threads = std::fs::read_dir(format!("/proc/{id}/task")).unwrap();
        threads.flatten().map(|thread| thread.path()).filter(|thread| !thread.ends_with(&id)).collect()
    }

    /// For a study on one thread: waits until a run is under way that is later than the run of the `earlier` thread.
    ///
    /// A study prints nothing between its runs. But each run starts a thread to report its progress, which is then the only
    /// other thread. Returns that thread.
    pub fn wait_for_run_after(&self, earlier: Option<&std::path::Path>) -> std::path::PathBuf {
        let mut later = None;
        wait_until(|| {
            later = self.other_threads().pop().filter(|newest| Some(newest.as_path()) != earlier);
            later.is_some()
        });
        later.unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Waits for an event. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    const MOST_MILLISECONDS: u32 = 300_000;
    for _ in 0..MOST_MILLISECONDS {
        if has_happened() {
            return;
        }
        sleep(Duration::from_millis(1));
    }
    panic!("the event never came");
}

/// The binary, started by a shell after `setup`.
pub fn after(shell: &Shell, setup: &str, arguments: &str) -> Command {
    let mut command = shell.program("sh");
    command.args(["-c", &format!("{setup} && exec \"$0\" {arguments}"), BINARY]);
    command
}

pub fn limited(shell: &Shell, limit: &str, arguments: &str) -> Ran {
    after(shell, &format!("ulimit {limit}"), arguments).output().unwrap().into()
}
