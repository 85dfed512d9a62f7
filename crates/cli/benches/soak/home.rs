//! A scratch home with a few projects, and the binary run there in a cleared environment.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::ensure;
use rusqlite::Connection;
use rusqlite::config::DbConfig;

const PROJECTS: u64 = 4;
/// A flusher that the last hook has started may still be at work.
const GRACE: Duration = Duration::from_secs(15);

pub(crate) struct Home(tempfile::TempDir);

impl Home {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let home = Self(tempfile::tempdir()?);
        fs::create_dir(home.store())?;
        (0..PROJECTS).try_for_each(|it| fs::create_dir_all(home.project(it).join(".git")))?;
        Ok(home)
    }

    pub(crate) fn store(&self) -> PathBuf {
        self.0.path().join("sakshi")
    }

    pub(crate) fn project(&self, agent: u64) -> PathBuf {
        self.0.path().join(format!("project-{}", agent % PROJECTS))
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sakshi"));
        command.args(args).current_dir(self.project(0)).env_clear().env("PATH", "/usr/bin:/bin");
        command.env("HOME", self.0.path()).env("SAKSHI_HOME", self.store());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> anyhow::Result<()> {
        let output = self.command(args).output()?;
        ensure!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    pub(crate) fn database(&self) -> anyhow::Result<Connection> {
        let connection = Connection::open(self.store().join("sakshi.db"))?;
        connection.busy_timeout(Duration::from_secs(60))?;
        // Looking must not do the store's tidying for it.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(connection)
    }

    pub(crate) fn check_that_no_process_stays(&self) -> anyhow::Result<()> {
        let (root, started) = (self.0.path().canonicalize()?, Instant::now());
        loop {
            let processes = fs::read_dir("/proc")?.flatten().map(|entry| entry.path());
            let ours = processes
                .filter(|it| it.join("cwd").read_link().is_ok_and(|it| it.starts_with(&root)));
            let left = Vec::from_iter(ours);
            if left.is_empty() {
                return Ok(());
            }
            ensure!(started.elapsed() < GRACE, "these processes have stayed behind: {left:?}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}
