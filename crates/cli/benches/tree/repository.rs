//! A repository to measure in, with a scratch home for sakshi and for Git.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

const FILES_PER_FOLDER: usize = 20;
const WORDS: [&str; 12] = [
    "total", "order", "price", "cart", "items", "index", "value", "result", "config", "user",
    "rate", "count",
];

pub(crate) struct Repository {
    pub(crate) name: String,
    pub(crate) root: PathBuf,
    pub(crate) home: PathBuf,
    pub(crate) program: PathBuf,
    /// The tracked files.
    pub(crate) files: Vec<PathBuf>,
}

/// A line that compresses about as well as source code does.
pub(crate) fn line(random: &mut Pcg64) -> String {
    let mut word = || {
        format!("{}_{}", WORDS[random.next_u32() as usize % WORDS.len()], random.next_u32() % 40)
    };
    format!("    {} = {}({}, {})\n", word(), word(), word(), word())
}

impl Repository {
    /// Folders of 20 files, three deep, and an ignored folder of a tenth as many files again.
    pub(crate) fn generate(scratch: &Path, count: usize) -> anyhow::Result<Self> {
        let (root, mut random) = (scratch.join(format!("tree-{count}")), Pcg64::seed_from_u64(19));
        for number in 0..count + count / 10 {
            let (top, folder) =
                (if number < count { "src" } else { "build" }, number / FILES_PER_FOLDER);
            let folder = root.join(format!("{top}/package{}/module{}", folder / 25, folder % 25));
            fs::create_dir_all(&folder)?;
            let lines = 10 + random.next_u32() % 120;
            fs::write(
                folder.join(format!("file{number}.py")),
                String::from_iter((0..lines).map(|_| line(&mut random))),
            )?;
        }
        fs::write(root.join(".gitignore"), "build/\n*.pyc\n")?;
        let setup = "git init -q . && git add -A && git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm all && git repack -qad && sleep 1 && git status -s";
        let made = Command::new("sh")
            .args(["-c", setup])
            .current_dir(&root)
            .env("HOME", scratch)
            .status()?;
        ensure!(made.success(), "the repository could not be made");
        Ok(Self { name: "generated".into(), ..Self::existing(scratch, &root)? })
    }

    pub(crate) fn existing(scratch: &Path, root: &Path) -> anyhow::Result<Self> {
        let name = root.file_name().context("a tree needs a name")?.to_string_lossy().into_owned();
        let home = scratch.join(format!("home-{name}"));
        fs::create_dir(&home)?;
        let mut repository = Self {
            name,
            root: root.to_owned(),
            home,
            program: scratch.join("sakshi"),
            files: Vec::new(),
        };
        let listed = repository.command("git").args(["ls-files", "-z"]).output()?.stdout;
        repository.files = String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(|it| root.join(it))
            .collect();
        Ok(repository)
    }

    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", &self.home).env("SAKSHI_HOME", self.home.join("sakshi"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    pub(crate) fn append(file: &Path, text: &str) -> anyhow::Result<()> {
        Ok(fs::OpenOptions::new().append(true).open(file)?.write_all(text.as_bytes())?)
    }
}
