//! Writes one lesson, upgrades an older one, and reads both out in English.

use sakshi_notation::{Affect, Draft, Kind, Known, Record, upgrade};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let written = Draft::choice(Kind::Preference, "js", "pnpm")
        .with_alternative("npm")
        .with_reason("lockfile")
        .with_affect(Affect::clamped(0.2, 0.4))
        .build()?;
    let old = Record::parse("[GOTCHA] [db] long-transaction→lock-wait A:-0.4,0.6");
    let upgraded = upgrade(&old, &Known::default())?;

    for record in [written, upgraded] {
        println!("{}\n  = {}", record.text(), record.english().short());
    }
    Ok(())
}
