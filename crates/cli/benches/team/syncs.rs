//! `sakshi team sync` as a whole process, and what it leaves to the server.

use std::fs;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::home::{Bench, Cost, Home, typical};

const SIZES: [usize; 2] = [10_000, 100_000];
const CHANGES: [usize; 4] = [0, 10, 100, 1000];
const ROUNDS: usize = 7;
/// Ten times the store may cost this much more. A sync that read it all would cost ten times.
const MOST_RATIO: f64 = 2.0;
const CONNECTIONS: usize = 200;

/// Gives the memories with these numbers a text that they have not had, or makes them.
fn write(home: &Home, numbers: impl Iterator<Item = usize>, edition: usize) -> anyhow::Result<()> {
    let line = |number: usize| {
        let (service, host, flag) = (number % 977, number % 89, number * 7 + edition);
        let text = format!(
            "Service s{service} on host h{host} needs the flag f{flag} before it is deployed"
        );
        format!("{}\n", json!({"id": format!("n{number}"), "text": text}))
    };
    fs::write(home.project.join("notes.jsonl"), numbers.map(line).collect::<String>())?;
    home.json(&["memory", "import", "notes.jsonl"]).map(drop)
}

fn sync(home: &Home, key: &str, expected: usize) -> anyhow::Result<Cost> {
    let (cost, printed) = home.time(&["team", "sync", "--json"], "")?;
    let report: Value = serde_json::from_str(&printed)?;
    ensure!(report[key] == expected, "{expected} should have been synced: {report}");
    Ok(cost)
}

pub(crate) fn by_size(bench: &Bench) -> anyhow::Result<()> {
    let (cluster, mut pairs) = (Cluster::new()?, Vec::new());
    println!();
    for size in SIZES {
        cluster.sql(&format!("CREATE DATABASE team{size}"))?;
        let member = |role: &str| {
            bench.member(&format!("{role}{size}"), &format!("{}{size}", cluster.url()))
        };
        let (writer, reader) = (member("writer")?, member("reader")?);
        write(&writer, 0..size, 0)?;
        let [up, down] =
            [sync(&writer, "memories_sent", size)?, sync(&reader, "memories_received", size)?];
        let [up, down] = [up, down].map(|it| {
            format!("{:.1} s ({:.1} of CPU)", it.wall.as_secs_f64(), it.cpu.as_secs_f64())
        });
        println!(
            "The first sync of {size} memories sends them in {up}, and receives them in {down}."
        );
        pairs.push((size, writer, reader));
    }
    println!(
        "{:<22} {:>17} {:>17} {:>13}",
        "CPU / wall ms", "10,000 stored", "100,000 stored", "ratios"
    );
    let (mut edition, mut made, mut worst) = (0, 0, 0.0_f64);
    for changes in CHANGES {
        let mut costs = [[Vec::new(), Vec::new()], [Vec::new(), Vec::new()]];
        for _ in 0..ROUNDS {
            // Half are new, and half are edits from all over the store.
            let (half, fresh): (_, Range<usize>) = (changes / 2, made..made + changes / 2);
            (edition, made) = (edition + 1, fresh.end);
            for (place, (size, writer, reader)) in pairs.iter().enumerate() {
                let edited = (0..half).map(|it| (it * size / half + edition) % size);
                if changes > 0 {
                    write(writer, edited.chain(fresh.clone().map(|it| size + it)), edition)?;
                }
                costs[0][place].push(sync(writer, "memories_sent", changes)?);
                costs[1][place].push(sync(reader, "memories_received", changes)?);
            }
        }
        for (way, costs) in ["sent", "received"].into_iter().zip(costs) {
            let [small, large] = costs.map(|costs| typical(&costs));
            let ratios = (large.0 / small.0, large.1 / small.1);
            let [small, large] = [small, large].map(|(cpu, wall)| format!("{cpu:.1} / {wall:.1}"));
            let name = format!("{changes} changes {way}");
            println!("{name:<22} {small:>17} {large:>17} {:>6.2} / {:.2}", ratios.0, ratios.1);
            worst = worst.max(ratios.0).max(ratios.1);
        }
    }
    ensure!(worst <= MOST_RATIO, "a sync follows the size of the store");
    Ok(())
}

/// The CPU time of the server's processes that have ended, as Linux counts it.
fn server_time(cluster: &Cluster) -> anyhow::Result<Duration> {
    const TICK: Duration = Duration::from_millis(10);
    std::thread::sleep(Duration::from_millis(500));
    let id = fs::read_to_string(cluster.path("data/postmaster.pid"))?;
    let stat =
        fs::read_to_string(format!("/proc/{}/stat", id.lines().next().context("no process")?))?;
    let ticks = stat.split(' ').skip(13).take(4).map(str::parse::<u32>).sum::<Result<u32, _>>()?;
    Ok(TICK * ticks)
}

pub(crate) fn at_the_server(bench: &Bench) -> anyhow::Result<()> {
    let cluster = Cluster::new()?;
    let home = bench.member("fleet", &cluster.url())?;
    println!("\n{:<34} {:>14}", "one after another", "server CPU ms");
    let row = |name: &str, work: &dyn Fn(usize) -> anyhow::Result<()>| {
        let before = server_time(&cluster)?;
        (0..CONNECTIONS).try_for_each(work)?;
        let each = (server_time(&cluster)? - before).as_secs_f64() * 1e3 / CONNECTIONS as f64;
        println!("{name:<34} {each:>14.1}");
        anyhow::Ok(())
    };
    row("psql: connect, SELECT 1", &|_| cluster.sql("SELECT 1").map(drop))?;
    row("a sync with nothing to do", &|_| home.json(&["team", "sync"]).map(drop))?;
    row("an ask", &|number| {
        let question = format!("Number {number}?");
        home.json(&[
            "ask",
            "--question",
            &question,
            "--option",
            "a",
            "--option",
            "b",
            "--stakes",
            "1",
        ])
        .map(drop)
    })?;
    ensure!(
        cluster.sql("SELECT count(*) FROM sakshi.asks WHERE is_open")? == CONNECTIONS.to_string()
    );
    Ok(())
}
