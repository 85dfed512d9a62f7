//! A scratch home and project, and the binary run there in a cleared environment.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use serde_json::Value;

/// A path in this repository, such as `examples/traitor.json`.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) struct Sandbox {
    root: tempfile::TempDir,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self { root: tempfile::tempdir().unwrap() };
        fs::create_dir_all(sandbox.project()).unwrap();
        sandbox
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub(crate) fn sakshi_home(&self) -> PathBuf {
        self.root.path().join("sakshi")
    }

    /// The working directory of every command.
    pub(crate) fn project(&self) -> PathBuf {
        self.home().join("project")
    }

    /// Writes a file; a relative path starts at the project.
    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub(crate) fn script(&self, path: &str, body: &str) {
        // Written by another process: a file that one of our threads has open cannot be run.
        let draft = self.write(format!("{path}.txt"), format!("#!/bin/sh\n{body}\n"));
        let mut install = Command::new("install");
        assert!(install.arg(draft).arg(self.project().join(path)).status().unwrap().success());
    }

    /// Ages count only in a store that has been used on each of the last days.
    pub(crate) fn use_for_a_week(&self) {
        let patience = std::time::Duration::from_secs(5);
        let mut store = sakshi_store::Store::open(&self.sakshi_home(), patience).unwrap();
        for days in (0..8).rev() {
            let then = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
            store.age_limit(1, then).unwrap();
        }
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sakshi"));
        command.args(args).current_dir(self.project()).env_clear();
        command.env("HOME", self.home()).env("SAKSHI_HOME", self.sakshi_home());
        command.env("COLUMNS", "100").env("TZ", "UTC");
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        self.feed(args, "")
    }

    pub(crate) fn feed(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        self.finish(self.command(args), stdin)
    }

    pub(crate) fn finish(&self, command: Command, stdin: impl AsRef<[u8]>) -> Ran {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(stdin.as_ref()).output().unwrap();
        let root = self.root.path().to_str().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(root, "$SCRATCH");
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        sakshi_files::overflow_folder(&self.sakshi_home()).map(fs::remove_dir_all);
    }
}

/// What a command left behind. Its `Display` is the whole of it, for snapshots.
#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self}");
        self
    }

    #[track_caller]
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "--- stderr\n{}", self.stderr)?;
        }
        match self.code {
            Some(0) => Ok(()),
            code => write!(f, "--- exit {}", code.unwrap_or(-1)),
        }
    }
}

/// An event line of a test run that fails.
pub(crate) const RED: &str =
    r#"{"kind":"tool","tool":"shell","input":"make test","output":"error: no x","exit_code":2}"#;

/// The line, `count` times.
pub(crate) fn repeated(line: &str, count: usize) -> String {
    format!("{line}\n").repeat(count)
}

/// Waits for something that another process does.
#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed().as_secs() < 30, "it never came to pass");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
