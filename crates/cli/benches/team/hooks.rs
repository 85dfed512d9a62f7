//! The same hooks in homes with and without a team, in turn.

use std::time::Duration;

use anyhow::ensure;
use serde_json::json;

use crate::cluster::Cluster;
use crate::home::{Bench, Home, typical};
use crate::steps;

const ROUNDS: usize = 1000;
const STOPS: usize = 20;
const MOST_RATIO: f64 = 1.1;

pub(crate) fn side_by_side(bench: &Bench) -> anyhow::Result<()> {
    let (up, mut down, hanging) = (Cluster::new()?, Cluster::new()?, Cluster::new()?);
    let by_policy = bench.home("policy");
    by_policy.json(&["team", "init", &up.url()])?;
    by_policy.json(&["team", "share", "--as", "other"])?;
    let mut homes = [
        ("no team", bench.home("alone")),
        ("server up", bench.member("up", &up.url())?),
        ("server up, URL in a policy file", by_policy),
        ("server down", bench.member("down", &down.url())?),
        ("server hanging", bench.member("hanging", &hanging.url())?),
    ]
    .map(|(name, home)| (name, home, Vec::new()));
    down.kill()?;
    hanging.signal("STOP")?;

    for round in 0..ROUNDS {
        // Each has every place in the order as often, since a sync that one starts slows the next.
        for turn in 0..homes.len() {
            let (_, home, costs) = &mut homes[(turn + round / 5) % 5];
            let payload = steps::payload(&home.project, round).to_string();
            costs.push(home.time(&["hook", "claude"], &payload)?.0);
        }
    }
    let (least_cpu, least_wall) = typical(&homes[0].2);
    println!(
        "{:<34} {:>7} {:>7} {:>8} {:>7}",
        "tool-result hook", "CPU ms", "ratio", "wall ms", "ratio"
    );
    for (name, _, costs) in &homes {
        let (cpu, wall) = typical(costs);
        println!(
            "{name:<34} {cpu:>7.2} {:>7.3} {wall:>8.2} {:>7.3}",
            cpu / least_cpu,
            wall / least_wall
        );
    }
    starting_a_sync(&homes[0].1, &homes[1].1)?;

    let errors = homes.each_ref().map(|(_, home, _)| home.sync_error().unwrap_or_default());
    let has_tried = errors[3].contains("refused") && errors[4].contains("did not answer");
    let has_synced = up.sql("SELECT count(*) FROM sakshi.runs")? == "2" && errors[1].is_empty();
    ensure!(has_tried && has_synced, "the hooks did not sync as they should have: {errors:?}");
    hanging.signal("CONT")?;
    for (name, home, costs) in &homes {
        ensure!(
            home.json(&["runs", "run-0"])?["steps"] == ROUNDS,
            "{name}: the hooks stored too little"
        );
        let (cpu, wall) = typical(costs);
        let is_within = cpu <= MOST_RATIO * least_cpu && wall <= MOST_RATIO * least_wall;
        ensure!(is_within, "{name}: a hook costs over a tenth more than without a team");
    }
    Ok(())
}

/// The dearest case, which the rounds above have only now and then.
fn starting_a_sync(alone: &Home, member: &Home) -> anyhow::Result<()> {
    let stop = json!({"hook_event_name": "Stop", "session_id": "run-0", "cwd": alone.project});
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..STOPS {
        for (home, costs) in [alone, member].into_iter().zip(&mut costs) {
            // Until the last sync has gone.
            std::thread::sleep(Duration::from_millis(400));
            costs.push(home.time(&["hook", "claude"], &stop.to_string())?.0);
        }
    }
    let [(alone, _), (member, _)] = costs.map(|costs| typical(&costs));
    println!("A stop, which always starts a sync, takes {member:.2} CPU ms beside {alone:.2}.");
    Ok(())
}
