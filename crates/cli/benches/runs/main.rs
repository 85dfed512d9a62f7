//! `sakshi review` on the public runs, side by side with the simple rules of `score-runs.py`, and
//! how its time grows with the number of runs and with their length. It needs `python3`, `tar`
//! and the folder that `SAKSHI_SHARED` names.

mod sprawl;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::Value;
use wait4::Wait4;

const TIMES: usize = 10;
const TURNS: usize = 5;
/// How much more CPU time a step may take in ten times the input. Quadratic growth shows as 10.
const MOST_GROWTH: f64 = 1.5;
const SPRAWLING_STEPS: [usize; 3] = [2_000, 20_000, 200_000];

fn main() -> anyhow::Result<()> {
    let shared = std::env::var_os("SAKSHI_SHARED").context("SAKSHI_SHARED is not set")?;
    let (shared, scratch) = (fs::canonicalize(shared)?, tempfile::tempdir()?);
    let (data, scratch) = (shared.join("data/runs"), scratch.path());

    // The scorer is faster on a folder than on the archive.
    let mut tar = Command::new("tar");
    tar.arg("-xzf").arg(data.join("runs.tar.gz")).arg("-C").arg(scratch);
    ensure!(tar.status()?.success(), "cannot unpack the runs");
    let public = scratch.join("runs");
    let mut files =
        fs::read_dir(&public)?.map(|it| Ok(it?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.sort();

    let mut scorer = Command::new(interpreter()?);
    scorer.arg(shared.join("tools/score-runs.py")).arg(&public).arg(data.join("labels.csv"));
    let mut rows = vec![
        Row::new("score-runs.py", scorer),
        Row::review("the public runs", &public, scratch),
        Row::review("ten times the runs", &more(&files, scratch)?, scratch),
        Row::review("ten times their length", &longer(&files, scratch)?, scratch),
    ];
    for steps in SPRAWLING_STEPS {
        let file = scratch.join(format!("sprawl-{steps}.jsonl"));
        fs::write(&file, sprawl::run(steps))?;
        rows.push(Row::review(&format!("one sprawling run of {steps}"), &file, scratch));
    }
    let output = scratch.join("output");
    for _ in 0..TURNS {
        rows.iter_mut().try_for_each(|row| row.take_turn(&output))?;
    }
    judge(&rows)
}

/// What `python3` ends up running. A version manager's shim would add its own time to the scorer's.
fn interpreter() -> anyhow::Result<String> {
    let asked =
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output()?;
    ensure!(asked.status.success(), "python3 does not run");
    Ok(String::from_utf8(asked.stdout)?.trim_end().to_owned())
}

fn judge(rows: &[Row]) -> anyhow::Result<()> {
    println!("{:<28} {:>8} {:>8} {:>7} {:>10}", "", "steps", "wall s", "CPU s", "CPU µs/step");
    let [scorer, public, more, longer, short, long, longest] = rows else {
        anyhow::bail!("a row is missing");
    };
    for row in rows {
        let steps = if row.steps > 0 { row.steps } else { public.steps };
        let (wall, cpu) = (median(&row.walls), median(&row.cpus));
        let each = cpu * 1e6 / steps as f64;
        println!("{:<28} {steps:>8} {wall:>8.2} {cpu:>7.2} {each:>10.1}", row.name);
    }
    let wall = median(&public.walls) / median(&scorer.walls);
    let cpu = median(&public.cpus) / median(&scorer.cpus);
    println!("review ÷ score-runs.py: {wall:.2} in wall time, {cpu:.2} in CPU time");
    for (small, large) in [(public, more), (public, longer), (short, long), (long, longest)] {
        let growth = median(&large.cpus) / median(&small.cpus);
        println!("{}: {growth:.1} times the CPU time of {}", large.name, small.name);
        ensure!(small.steps > 0 && large.steps == TIMES * small.steps, "steps were left out");
        ensure!(growth <= MOST_GROWTH * TIMES as f64, "time grows faster than the input");
    }
    ensure!(wall <= 1.0, "the review is slower than the scorer");
    Ok(())
}

/// A folder that holds each run ten times.
fn more(files: &[PathBuf], scratch: &Path) -> anyhow::Result<PathBuf> {
    let folder = scratch.join("more");
    fs::create_dir(&folder)?;
    for (number, file) in files.iter().cycle().take(TIMES * files.len()).enumerate() {
        fs::hard_link(file, folder.join(format!("{number}.jsonl")))?;
    }
    Ok(folder)
}

/// A folder in which each run goes on with nine on other tasks, so that new things keep coming.
fn longer(files: &[PathBuf], scratch: &Path) -> anyhow::Result<PathBuf> {
    let folder = scratch.join("longer");
    fs::create_dir(&folder)?;
    for first in 0..files.len() {
        let mut joined = File::create(folder.join(format!("{first}.jsonl")))?;
        for part in files.iter().cycle().skip(first).step_by(files.len() / TIMES).take(TIMES) {
            std::io::copy(&mut File::open(part)?, &mut joined)?;
        }
    }
    Ok(folder)
}

struct Row {
    name: String,
    command: Command,
    /// As the command's JSON counts them.
    steps: usize,
    walls: Vec<f64>,
    cpus: Vec<f64>,
}

impl Row {
    fn new(name: &str, command: Command) -> Self {
        Self { name: name.to_owned(), command, steps: 0, walls: Vec::new(), cpus: Vec::new() }
    }

    fn review(name: &str, input: &Path, home: &Path) -> Self {
        let mut review = Command::new(env!("CARGO_BIN_EXE_sakshi"));
        review.arg("review").arg(input).arg("--json").current_dir(home);
        review.env_clear().env("HOME", home).env("SAKSHI_HOME", home.join("sakshi"));
        Self::new(name, review)
    }

    fn take_turn(&mut self, output: &Path) -> anyhow::Result<()> {
        self.command
            .stdout(File::create(output)?)
            .stderr(File::create(output.with_extension("err"))?);
        let started = Instant::now();
        let used = self.command.spawn()?.wait4()?;
        self.walls.push(started.elapsed().as_secs_f64());
        self.cpus.push((used.rusage.utime + used.rusage.stime).as_secs_f64());
        let complaints = fs::read_to_string(output.with_extension("err"))?;
        ensure!(used.status.success() && complaints.is_empty(), "{}: {complaints}", self.name);
        let steps = |line: &str| serde_json::from_str::<Value>(line).ok()?["steps"].as_u64();
        self.steps = fs::read_to_string(output)?.lines().filter_map(steps).sum::<u64>() as usize;
        Ok(())
    }
}

fn median(seconds: &[f64]) -> f64 {
    let mut sorted = seconds.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
