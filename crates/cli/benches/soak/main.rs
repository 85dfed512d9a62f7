//! Eight agents' hooks, the page and the MCP server on one store, killed at random, with backups
//! taken meanwhile. It needs Linux. `SAKSHI_SOAK_SECONDS` (300) and `SAKSHI_SOAK_SEED` (1) vary it.

mod agents;
mod audit;
mod home;
mod servers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use audit::Audit;
use home::Home;

const AGENTS: u64 = 8;
const BACKUPS: u32 = 10;
/// Low enough to be reached, so that the run shows the store levelling off.
const MOST_EVENTS: u64 = 2000;

/// What all the threads share.
struct Soak {
    home: Home,
    seed: u64,
    end: Instant,
    /// The marks of what has been acknowledged, in order.
    acknowledged: Mutex<Vec<String>>,
    counts: Mutex<BTreeMap<&'static str, u64>>,
}

impl Soak {
    fn goes_on(&self) -> bool {
        Instant::now() < self.end
    }

    fn dice(&self, stream: u64) -> Dice {
        Dice(Pcg32::new(self.seed, stream))
    }

    fn count(&self, what: &'static str) {
        *self.counts.lock().unwrap_or_else(PoisonError::into_inner).entry(what).or_default() += 1;
    }

    fn acknowledge(&self, what: &'static str, mark: String) {
        self.count(what);
        self.acknowledged.lock().unwrap_or_else(PoisonError::into_inner).push(mark);
    }

    fn so_far(&self) -> Vec<String> {
        self.acknowledged.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    fn within(&mut self, span: Duration) -> Duration {
        span * self.below(1000) / 1000
    }
}

fn setting(name: &str, default: u64) -> anyhow::Result<u64> {
    let given = std::env::var(name).ok().map(|value| value.parse());
    Ok(given.transpose().with_context(|| format!("{name} is no number"))?.unwrap_or(default))
}

fn main() -> anyhow::Result<()> {
    let span = Duration::from_secs(setting("SAKSHI_SOAK_SECONDS", 300)?);
    let soak = &Soak {
        home: Home::new()?,
        seed: setting("SAKSHI_SOAK_SEED", 1)?,
        end: Instant::now() + span,
        acknowledged: Mutex::default(),
        counts: Mutex::default(),
    };
    // The pager makes hooks start processes of their own.
    let policy = format!("[store]\nmost_events = {MOST_EVENTS}\n[notify]\ncommand = ['true']");
    std::fs::write(soak.home.store().join("policy.toml"), policy)?;
    soak.home.run(&["memory", "remember", "The store is made"])?;
    println!("Soaking for {} s with seed {}", span.as_secs(), soak.seed);

    let mut audit = Audit::default();
    let backups = std::thread::scope(|scope| {
        let agents = (0..AGENTS).map(|agent| scope.spawn(move || agents::work(soak, agent)));
        let mut workers = Vec::from_iter(agents);
        workers.push(scope.spawn(|| servers::page(soak)));
        workers.push(scope.spawn(|| servers::mcp(soak)));
        let backups = scope.spawn(|| back_up(soak, span / BACKUPS));
        while !workers.iter().all(|worker| worker.is_finished()) {
            audit.follow(&soak.home)?;
            std::thread::sleep(Duration::from_millis(250));
        }
        workers.into_iter().try_for_each(|it| it.join().map_err(|_| anyhow!("a panic"))?)?;
        backups.join().map_err(|_| anyhow!("a panic"))?
    })?;

    let counts = soak.counts.lock().unwrap_or_else(PoisonError::into_inner).clone();
    counts.iter().for_each(|(what, count)| println!("{count:>8}  {what}"));
    for needed in agents::NEEDED.iter().chain(&servers::NEEDED) {
        ensure!(counts.contains_key(needed), "there were no {needed}; soak for longer");
    }
    soak.home.check_that_no_process_stays()?;
    audit.conclude(&soak.home, &soak.so_far())?;
    ensure!(!backups.is_empty(), "no backup was made");
    backups.iter().try_for_each(|(file, before)| audit.check_backup(file, before))?;
    println!(
        "{:>8}  backups, each restored with all that was acknowledged before it",
        backups.len()
    );
    Ok(())
}

/// Each file, with what had been acknowledged when it was begun.
fn back_up(soak: &Soak, pause: Duration) -> anyhow::Result<Vec<(PathBuf, Vec<String>)>> {
    let (mut made, mut next) = (Vec::new(), Instant::now() + pause / 2);
    while next < soak.end && soak.goes_on() {
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
        let (file, before) =
            (soak.home.project(0).join(format!("{}.tar.gz", made.len())), soak.so_far());
        soak.home.run(&["backup", &file.to_string_lossy()])?;
        made.push((file, before));
        next += pause;
    }
    Ok(made)
}
