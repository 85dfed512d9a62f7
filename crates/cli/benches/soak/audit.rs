//! Reads every event before it is pruned, and holds the store against what was acknowledged.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, ensure};
use rusqlite::Connection;
use sakshi_files::{FaultLog, Spool};

use crate::MOST_EVENTS;
use crate::home::Home;

/// Events are pruned once in this many.
const SLACK: u64 = 128;
/// The bounds of docs/live.md, in bytes.
const AN_EVENT: u64 = 4_000;
const A_RUN: u64 = 40_000;
const A_MEMORY_OR_ASK: u64 = 4_000;
const THE_REST: u64 = 1_000_000;
const LARGEST_LOG: u64 = 32_000_000;

/// Each query gives a number and a mark.
const EVENTS: &str =
    "SELECT id, concat(event ->> 'kind', ' ', coalesce(event ->> 'id', event ->> 'text', id))
    FROM events WHERE id > ? ORDER BY id";
const MEMORIES: &str =
    "SELECT memory ->> 'seen', concat('memory ', memory ->> 'text') FROM memories
    WHERE memory ->> 'author' != 'learned' AND place >= ?";

#[derive(Default)]
pub(crate) struct Audit {
    /// The id of each event, by its mark.
    events: HashMap<String, i64>,
    last: i64,
    /// The file's size as the events reached each multiple of the limit.
    sizes: Vec<u64>,
    largest_log: u64,
    longest_spool: usize,
}

fn marks(database: &Connection, select: &str, from: i64) -> anyhow::Result<Vec<(i64, String)>> {
    let mut select = database.prepare(select)?;
    Ok(select.query_map([from], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

fn number(database: &Connection, select: &str) -> anyhow::Result<u64> {
    Ok(database.query_row(select, [], |row| row.get(0).map(i64::unsigned_abs))?)
}

fn size(database: &Connection) -> anyhow::Result<u64> {
    number(database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / 1e6)
}

impl Audit {
    pub(crate) fn follow(&mut self, home: &Home) -> anyhow::Result<()> {
        let database = home.database()?;
        for (id, mark) in marks(&database, EVENTS, self.last)? {
            ensure!(id == self.last + 1, "the events after {} have gone unread", self.last);
            ensure!(self.events.insert(mark.clone(), id).is_none(), "`{mark}` is stored twice");
            self.last = id;
        }
        if self.last.unsigned_abs() / MOST_EVENTS > self.sizes.len() as u64 {
            self.sizes.push(size(&database)?);
        }
        let log = home.store().join("sakshi.db-wal").metadata().map_or(0, |file| file.len());
        self.largest_log = self.largest_log.max(log);
        self.longest_spool = self.longest_spool.max(Spool::of(&home.store()).waiting().len());
        Ok(())
    }

    pub(crate) fn conclude(&mut self, home: &Home, acknowledged: &[String]) -> anyhow::Result<()> {
        // Any command takes in what is still spooled.
        for _ in 0..=self.longest_spool / 100 {
            home.run(&["runs"])?;
            self.follow(home)?;
        }
        let database = home.database()?;
        let finding: String = database.query_row("PRAGMA integrity_check", [], |row| row.get(0))?;
        ensure!(finding == "ok", "the store is corrupt: {finding}");
        self.check_presence(&database, acknowledged)?;
        for fault in FaultLog::of(&home.store()).read() {
            let is_delay = fault.cause.contains("locked")
                || fault.cause.contains("still taking in")
                || fault.part == "time";
            ensure!(is_delay && !fault.cause.contains("lost"), "{}: {}", fault.part, fault.cause);
        }
        let spooled = number(&database, "SELECT count(*) FROM receipts")?;
        println!("{:>8}  events stored, none lost and none twice", self.last);
        println!(
            "{spooled:>8}  of them by way of the spool, at most {} at once",
            self.longest_spool
        );
        self.check_growth(&database)
    }

    /// An event may be absent only if it was read here before it was pruned.
    fn check_presence(&self, database: &Connection, acknowledged: &[String]) -> anyhow::Result<()> {
        let (events, memories) = (marks(database, EVENTS, 0)?, marks(database, MEMORIES, 0)?);
        let oldest = events.first().map_or(0, |(id, _)| *id);
        ensure!(oldest <= 1 || events.len() as u64 >= MOST_EVENTS, "too much has been pruned");
        let mut times = HashMap::<String, i64>::new();
        for (count, mark) in events.into_iter().map(|(_, mark)| (1, mark)).chain(memories) {
            *times.entry(mark).or_default() += count;
        }
        let twice = Vec::from_iter(times.iter().filter(|(_, count)| **count > 1));
        ensure!(twice.is_empty(), "stored more than once: {twice:?}");
        let is_pruned = |mark: &String| self.events.get(mark).is_some_and(|id| *id < oldest);
        let lost = Vec::from_iter(
            acknowledged.iter().filter(|it| !times.contains_key(*it) && !is_pruned(it)),
        );
        ensure!(lost.is_empty(), "acknowledged and lost: {lost:?}");
        Ok(())
    }

    fn check_growth(&self, database: &Connection) -> anyhow::Result<()> {
        let count = |table: &str| number(database, &format!("SELECT count(*) FROM {table}"));
        let (events, runs, others) =
            (count("events")?, count("runs")?, count("memories")? + count("asks")?);
        let (size, bound) = (
            size(database)?,
            AN_EVENT * events + A_RUN * runs + A_MEMORY_OR_ASK * others + THE_REST,
        );
        let mean = |value: &str, table: &str| {
            number(database, &format!("SELECT sum(octet_length({value})) / count(*) FROM {table}"))
        };
        let (event, run) =
            (mean("event || verdict", "events")?, mean("concat(state, memo)", "runs")?);
        let sizes = Vec::from_iter(self.sizes.iter().copied().map(megabytes)).join(", ");
        println!(
            "The store ends with {events} events of {event} bytes, {runs} runs of {run}, and {others} memories and asks"
        );
        println!("It has {} MB, against a bound of {}", megabytes(size), megabytes(bound));
        println!("MB after each {MOST_EVENTS} events: {sizes}");
        println!("Its log reached {} MB", megabytes(self.largest_log));
        ensure!(events <= MOST_EVENTS + SLACK && size <= bound, "the store has outgrown its bound");
        ensure!(self.largest_log <= LARGEST_LOG, "the log has outgrown its bound");
        Ok(())
    }

    pub(crate) fn check_backup(&self, file: &Path, acknowledged: &[String]) -> anyhow::Result<()> {
        let home = Home::new()?;
        home.run(&["restore", &file.to_string_lossy()])?;
        self.check_presence(&home.database()?, acknowledged)
            .with_context(|| file.display().to_string())
    }
}
