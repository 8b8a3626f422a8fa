//! Runs the binary in a directory of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_queencount");

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Ran {
    /// Requires this exit code, and `cause` on stderr.
    #[track_caller]
    pub fn ends(self, code: i32, cause: &str) -> Self {
        assert!(
            self.code == Some(code) && self.err.contains(cause) && !self.err.contains("a bug"),
            "{self:?}"
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("RAYON_NUM_THREADS").env_remove("CLICOLOR_FORCE");
        command.env("XDG_STATE_HOME", self.path("state")).env("TMPDIR", self.0.path());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn feed(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
        assert_cmd::Command::from(self.command(arguments)).write_stdin(input).output().unwrap().into()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// The stdout of a run that must succeed.
    #[track_caller]
    pub fn out(&self, arguments: &str) -> String {
        self.run(arguments).ends(0, "").out
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).ends(0, "").json()
    }

    /// Requires exit code 2, `cause` on stderr and nothing on stdout.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        assert_eq!(self.run(arguments).ends(2, cause).out, "", "{arguments}");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}
