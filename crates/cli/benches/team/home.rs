//! Homes in a scratch folder, and what one process in them costs.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;
use wait4::Wait4;

use crate::cluster::output;

pub(crate) struct Bench {
    scratch: tempfile::TempDir,
}

pub(crate) struct Home {
    program: PathBuf,
    pub(crate) project: PathBuf,
    folder: PathBuf,
    pub(crate) variables: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
}

impl Bench {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let scratch = tempfile::tempdir()?;
        fs::create_dir_all(scratch.path().join("project/.git"))?;
        // Installing copies a program, and a copy starts faster than the file that the linker left.
        fs::copy(env!("CARGO_BIN_EXE_sakshi"), scratch.path().join("sakshi"))?;
        Ok(Self { scratch })
    }

    pub(crate) fn home(&self, name: &str) -> Home {
        let [program, project, folder] =
            ["sakshi", "project", name].map(|it| self.scratch.path().join(it));
        Home { program, project, folder, variables: Vec::new() }
    }

    /// A home that has the URL in its environment, and shares the project.
    pub(crate) fn member(&self, name: &str, url: &str) -> anyhow::Result<Home> {
        let home = Home { variables: vec![("SAKSHI_TEAM_URL", url.to_owned())], ..self.home(name) };
        home.json(&["team", "init"])?;
        home.json(&["team", "share", "--as", "shop"])?;
        Ok(home)
    }
}

impl Home {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(args).current_dir(&self.project).env_clear().envs(self.variables.clone());
        command.env("HOME", &self.folder).env("SAKSHI_HOME", &self.folder);
        command
    }

    /// The first line that a command prints. It starts no sync afterwards.
    pub(crate) fn json(&self, args: &[&str]) -> anyhow::Result<Value> {
        let printed = output(self.command(args).arg("--json").env("SAKSHI_OFF", "1"))?;
        Ok(serde_json::from_str(printed.lines().next().context("nothing was printed")?)?)
    }

    /// Why the last sync failed, if it did.
    pub(crate) fn sync_error(&self) -> Option<String> {
        sakshi_team::SyncSchedule::of(&self.folder).status()?.error
    }

    /// One process, without any that it leaves running, and what it prints.
    pub(crate) fn time(&self, args: &[&str], input: &str) -> anyhow::Result<(Cost, String)> {
        let mut command = self.command(args);
        let started = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        child.stdin.take().context("no pipe")?.write_all(input.as_bytes())?;
        let printed = std::io::read_to_string(child.stdout.take().context("no pipe")?)?;
        let used = child.wait4()?;
        ensure!(used.status.success(), "sakshi {args:?} failed");
        Ok((Cost { cpu: used.rusage.utime + used.rusage.stime, wall: started.elapsed() }, printed))
    }
}

/// The mean CPU time and the median wall time, in milliseconds.
pub(crate) fn typical(costs: &[Cost]) -> (f64, f64) {
    let mut walls: Vec<_> = costs.iter().map(|cost| cost.wall).collect();
    walls.sort();
    let cpu = costs.iter().map(|cost| cost.cpu).sum::<Duration>().div_f64(costs.len() as f64);
    (cpu.as_secs_f64() * 1e3, walls[walls.len() / 2].as_secs_f64() * 1e3)
}
