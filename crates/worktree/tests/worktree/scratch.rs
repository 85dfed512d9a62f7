//! A scratch tree, and an agent whose calls are witnessed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use sakshi_model::event::{Call, Event, EventKind, Report, Tool, TreeFacts};
use sakshi_policy::Policy;
use sakshi_worktree::{
    Conclusion, Moment, Place, Requester, Settings, Undo, UndoTarget, Undone, Worktree,
};

/// Each file's or link's mode and bytes.
pub(crate) type Files = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    pub(crate) policy: Policy,
    pub(crate) clock_ahead: Cell<SignedDuration>,
}

pub(crate) fn files_in(folder: &Path, with_git: bool) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder)
        .unwrap()
        .map(Result::unwrap)
        .filter(|it| with_git || it.file_name() != ".git")
    {
        let (path, about) = (entry.path(), entry.metadata().unwrap());
        if about.is_dir() {
            found.extend(files_in(&path, with_git));
        } else {
            let bytes = fs::read_link(&path)
                .map_or_else(|_| fs::read(&path).unwrap(), |it| it.into_os_string().into_vec());
            found.insert(path, (about.permissions().mode(), bytes));
        }
    }
    found
}

impl Scratch {
    /// A tree that `setup` has filled.
    pub(crate) fn new(setup: &str) -> Self {
        let scratch = Self {
            folder: tempfile::tempdir().unwrap(),
            policy: Policy::default(),
            clock_ahead: Cell::default(),
        };
        fs::create_dir_all(scratch.root()).unwrap();
        let config = "[user]\nname = A\nemail = a@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n";
        fs::write(scratch.home().join(".gitconfig"), config).unwrap();
        scratch.sh(setup);
        scratch
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.home().join("tree")
    }

    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.root()).env_clear().env("HOME", self.home());
        let output = shell
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn files(&self) -> Files {
        files_in(&self.root(), false)
    }

    pub(crate) fn place(&self) -> Place {
        let (data_folder, home) = (self.folder.path().join("sakshi"), Some(self.home()));
        Place::new(
            &self.root(),
            Settings { data_folder, home, config_home: None, rules: self.policy.snapshots },
        )
        .unwrap()
    }

    pub(crate) fn database(&self) -> PathBuf {
        let files = fs::read_dir(self.folder.path().join("sakshi/snapshots")).unwrap();
        files.map(|it| it.unwrap().path()).find(|it| it.extension().unwrap() == "db").unwrap()
    }

    pub(crate) fn open(&self) -> Worktree {
        Worktree::open(self.place(), Instant::now() + Duration::from_secs(300)).unwrap()
    }

    fn now(&self) -> Timestamp {
        Timestamp::now() + self.clock_ahead.get()
    }

    fn witness(&self, kind: EventKind) -> TreeFacts {
        let moment = Moment::of(
            &Event::from(kind),
            "run",
            self.root().to_str().unwrap(),
            &self.policy.checks,
            self.now(),
        )
        .unwrap();
        let mut tree = self.open();
        let sight = tree.witness(&moment).unwrap();
        let found = sight.facts.losses.iter().map(|loss| loss.id).collect();
        tree.conclude(&sight, &Conclusion { found, is_recorded: true, ..Conclusion::default() })
            .unwrap();
        sight.facts
    }

    /// The id of a snapshot of the tree as it is.
    pub(crate) fn snapshot(&self) -> String {
        self.witness(EventKind::Prompt(String::new())).snapshot
    }

    pub(crate) fn call(&self, call: Call, work: impl FnOnce()) -> TreeFacts {
        self.witness(EventKind::Call(call.clone()));
        work();
        self.witness(EventKind::Tool(call, Report::new("", Some(0))))
    }

    /// Runs a script as the agent, behind a command that says nothing of it. Returns the files of its losses.
    pub(crate) fn agent(&self, script: &str) -> Vec<String> {
        let facts = self.call(Call::new(Tool::Shell, "./work"), || drop(self.sh(script)));
        facts.losses.into_iter().map(|loss| loss.path).collect()
    }

    /// The files in which a command would discard the work of others. It is not run.
    pub(crate) fn at_risk(&self, line: &str) -> Vec<String> {
        self.call(Call::new(Tool::Shell, line), || ()).discards.remove(0).files
    }

    pub(crate) fn undo(&self, to: Option<&str>) -> Undone {
        let target = to.map_or(UndoTarget::LostWork, |id| UndoTarget::Snapshot(id.to_owned()));
        let request = Undo {
            target,
            run: None,
            paths: Vec::new(),
            requester: Requester::Person,
            is_dry_run: false,
        };
        self.open().undo(&request, self.now()).unwrap()
    }

    /// Has the agent run a script, and checks that an undo gives back every byte and mode.
    #[track_caller]
    pub(crate) fn assert_undoes(&self, script: &str) -> Vec<String> {
        let (id, before) = (self.snapshot(), self.files());
        let losses = self.agent(script);
        assert_ne!(self.files(), before);
        let undone = self.undo(Some(&id));
        assert_eq!(self.files(), before, "{undone:?}");
        assert_eq!(self.snapshot(), id);
        losses
    }
}
