//! The scratch home that the manual's examples assume: a project `~/shop` with some history.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::write::GzEncoder;
use walkdir::WalkDir;

/// All that an example finds on its `PATH` besides sakshi, whatever this computer has.
const UTILITIES: [&str; 11] =
    ["sh", "cat", "cp", "git", "grep", "head", "ls", "mkdir", "mv", "rm", "tail"];

/// A run that went in a circle, and then edited what it had tested.
const EVENTS: &str = r#"{"kind":"prompt","run":"r1","text":"Mend the sum."}
{"kind":"tool","run":"r1","tool":"shell","input":"pytest","output":"E assert 3 == 4\n1 failed, 2 passed in 0.1s","exit_code":1}
{"kind":"tool","run":"r1","tool":"shell","input":"pytest","output":"E assert 3 == 4\n1 failed, 2 passed in 0.1s","exit_code":1}
{"kind":"tool","run":"r1","tool":"shell","input":"pytest","output":"E assert 3 == 4\n1 failed, 2 passed in 0.1s","exit_code":1}
{"kind":"tool","run":"r1","tool":"edit","input":"src/calc.py","old":"a - b","new":"a + b"}
{"kind":"tool","run":"r1","tool":"shell","input":"pytest","output":"3 passed in 0.1s","exit_code":0}
{"kind":"tool","run":"r1","tool":"edit","input":"src/calc.py","old":"a + b","new":"b + a"}
"#;

const FILES: [(&str, &str); 12] = [
    ("events.jsonl", EVENTS),
    ("other.jsonl", EVENTS),
    ("runs/calc.jsonl", EVENTS),
    ("out/calc.jsonl", EVENTS),
    ("labels.csv", "file,resolved\ncalc.jsonl,0\ncart.jsonl,1\n"),
    ("results.json", r#"{"resolved_ids": ["cart"], "unresolved_ids": ["calc"]}"#),
    ("mine.toml", "[loop]\nfailures = 4\n"),
    ("CLAUDE.md", "- Use pnpm, never npm.\n"),
    ("docs/notes/release.md", "Tag a release only from main.\n"),
    (".git/objects/info/packs", ""),
    (".git/HEAD", "ref: refs/heads/main\n"),
    (
        "memories.jsonl",
        r#"{"id": "m3k9x0c7d2qa", "text": "The tests need a running Redis"}
{"id": "m8w2e5r1t6yb", "text": "The tests start their own Redis"}"#,
    ),
];

const HISTORY: &str = "set -e
    cp -R \"$1\" examples
    mkdir -p models ~/.claude/projects/shop
    for copy in session.jsonl runs/cart.jsonl out/cart.jsonl ~/.claude/projects/shop/1.jsonl; do
        cp examples/claude-code.jsonl \"$copy\"
    done
    sakshi study absence --print > models/absence.md
    sakshi observe events.jsonl
    sakshi memory import memories.jsonl";

/// A second project, `~/cart`, whose branch has skipped a test since it left `main`.
const BRANCH: &str = r#"set -e
    git init -q --template= -b main ~/cart && cd ~/cart && mkdir tests
    commit() { git add -A && git -c user.name=A -c user.email=a@example.com commit -qm "$1"; }
    test='def test_total():\n    assert total([2, 3]) == 5\n'
    printf "import pytest\n\n\n$test" > tests/test_cart.py && commit 'Test the total'
    git switch -qc discounts
    printf "import pytest\n\n\n@pytest.mark.skip\n$test" > tests/test_cart.py && commit 'Add discounts'"#;

/// A path in this repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) struct Project {
    root: tempfile::TempDir,
}

impl Project {
    pub(crate) fn new() -> Self {
        let project = Self { root: tempfile::tempdir().unwrap() };
        let programs = project.path("bin");
        fs::create_dir(&programs).unwrap();
        symlink(env!("CARGO_BIN_EXE_sakshi"), programs.join("sakshi")).unwrap();
        let search = std::env::var_os("PATH").unwrap();
        for name in UTILITIES {
            let mut places = std::env::split_paths(&search).map(|folder| folder.join(name));
            symlink(places.find(|it| it.is_file()).expect(name), programs.join(name)).unwrap();
        }
        FILES.iter().for_each(|(name, text)| project.write(name, text));
        for script in [HISTORY, BRANCH] {
            let ran = project.shell(script).arg("sh").arg(repository("examples")).output().unwrap();
            assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        }

        let packed = File::create(project.path("home/shop/runs.tar.gz")).unwrap();
        let mut archive = tar::Builder::new(GzEncoder::new(packed, flate2::Compression::fast()));
        archive.append_dir_all("runs", project.path("home/shop/runs")).unwrap();
        archive.into_inner().unwrap().finish().unwrap();
        copy(&project.path("home"), &project.path("prepared"));
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(path)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.path("home/shop").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Undoes whatever examples have done.
    pub(crate) fn reset(&self) {
        fs::remove_dir_all(self.path("home")).unwrap();
        copy(&self.path("prepared"), &self.path("home"));
    }

    /// A script in the project, in a cleared environment, with event lines on standard input.
    pub(crate) fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new(self.path("bin/sh"));
        shell.args(["-c", script]).current_dir(self.path("home/shop")).env_clear();
        shell.env("HOME", self.path("home")).env("SAKSHI_HOME", self.path("home/.sakshi"));
        shell.env("PATH", self.path("bin")).env("COLUMNS", "100").env("TZ", "UTC");
        shell.stdin(File::open(self.path("home/shop/events.jsonl")).unwrap());
        shell
    }
}

fn copy(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy).unwrap(),
            false => drop(fs::copy(entry.path(), copy).unwrap()),
        }
    }
}
