//! Contacts per second of CPU time, beside the figure stated for the model's source.
//!
//! CPU time rather than wall time, so that a busy machine gives much the same answer.

use std::hint::black_box;

use cpu_time::ProcessTime;
use sakshi_appraisal::{Contact, Gate, Mind, Nature, Outcome, Seeds, Tuning};

/// Contacts per CPU-second of dsh-yogacara 0.2.0. It is quoted here, not measured again.
const BASELINE: f64 = 90_000.0;
const TARGET_RATIO: f64 = 30.0;
const CONTACTS: usize = 100_000;
const PASSES: usize = 41;

fn main() {
    let limit = Tuning::default().seeds.most as u64;
    let workloads =
        [("300 situations", 300), ("a full store", limit), ("a full store, pruning", limit * 50)];
    println!(
        "{:<10} {:<22} {:>6} {:>14} {:>9}",
        "profile", "workload", "seeds", "contacts/CPU-s", "baseline"
    );
    for (profile, tuning) in [("published", Tuning::published()), ("mended", Tuning::mended())] {
        for (workload, situations) in workloads {
            let (rate, seeds) = measure(&tuning, contacts(situations));
            let ratio = rate / BASELINE;
            println!("{profile:<10} {workload:<22} {seeds:>6} {rate:>14.0} {ratio:>8.1}×");
        }
    }
    println!("The baseline is {BASELINE} contacts per CPU-second, and the target {TARGET_RATIO}×.");
}

/// The median rate of many passes over the contacts, and the number of seeds at the end.
fn measure(tuning: &Tuning, mut contacts: Vec<Contact>) -> (f64, usize) {
    let (mut mind, mut seeds) = (Mind::new(0), Seeds::new());
    let span_ms = contacts.last().map_or(0, |contact| contact.at_ms);
    let pass = |_| {
        let start = ProcessTime::now();
        for contact in &mut contacts {
            black_box(&mind.meet(black_box(tuning), contact, &mut seeds));
            contact.at_ms += span_ms;
        }
        CONTACTS as f64 / start.elapsed().as_secs_f64()
    };
    let mut rates: [f64; PASSES] = std::array::from_fn(pass);
    rates.sort_by(f64::total_cmp);
    (rates[PASSES / 2], seeds.len())
}

/// A working agent's mix: mostly reading and acting, a quarter of it failing, seconds apart. Half
/// of the contacts return to twenty situations, and the rest spread over all of them.
fn contacts(situations: u64) -> Vec<Contact> {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |bound: u64| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state % bound
    };
    let mut at_ms = 0;
    let contact = |_| {
        at_ms += 200 + below(20_000) as i64;
        let key = if below(2) == 0 { below(20) } else { below(situations) };
        let (gate, kind) = match key % 20 {
            0..8 => (Gate::Eye, "read"),
            8..14 => (Gate::Body, "edit"),
            14..18 => (Gate::Tongue, "shell"),
            18 => (Gate::Ear, "chat"),
            _ => (Gate::Nose, "self"),
        };
        let outcome = match below(20) {
            0..13 => Outcome::Favorable,
            13..18 => Outcome::Adverse,
            _ => Outcome::Neutral,
        };
        let intensity = 0.3 + below(50) as f64 / 100.0;
        let situation = format!("{kind}:src/module_{key}.rs");
        let mut contact = Contact::new(at_ms, gate, outcome, intensity, situation);
        contact.nature = Nature::ALL.get(below(12) as usize).copied();
        contact.note = (below(50) == 0).then(|| "run the generator first".to_owned());
        contact
    };
    (0..CONTACTS).map(contact).collect()
}
