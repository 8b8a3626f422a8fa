//! Processes that run while a test acts on them, or under a shell's limits.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::shell::{BINARY, Ran, Shell};

/// Kills its process if a test fails first.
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
        let id = self.0.as_ref().unwrap().id();
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap().success());
    }

    pub fn wait(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    pub fn stderr_lines(&mut self) -> impl Iterator<Item = String> {
        BufReader::new(self.0.as_mut().unwrap().stderr.as_mut().unwrap()).lines().map(Result::unwrap)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.take().map(|mut child| child.kill().and_then(|()| child.wait()));
    }
}

pub fn wait_until(is_ready: impl Fn() -> bool) {
    assert!((0..60_000).any(|_| {
        sleep(Duration::from_millis(1));
        is_ready()
    }));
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
