//! A test that any [`Store`] must pass. It alone in this crate starts threads.

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use crate::{Admission, Reason, Scope, Store, Tier};

const RACERS: usize = 8;
const PLACES: u64 = 3;

/// A promise of [`Store`] that an implementation did not keep.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Breach(String);

/// Tests an implementation of [`Store`]: its counters, its two tiers, and that callers on several
/// threads are admitted as if one after another.
///
/// Each call of `open` must give a new handle on the same store, which starts empty.
pub fn check_store<S>(open: impl Fn() -> S + Sync) -> Result<(), Breach>
where
    S: Store<Error: Debug>,
{
    counters(&mut open())?;
    exclusions(&mut open())?;
    race(&open)
}

fn counters<S: Store<Error: Debug>>(store: &mut S) -> Result<(), Breach> {
    let leaf = Scope::new("root/a").child("50%/é'_");
    expect("an absent counter is 0", store.spent("root"), 0)?;
    expect("a new chain reads as zeros", offer(store, "x", &leaf, true), (false, vec![0, 0, 0]))?;
    for key in ["root/a", "root/ab", "Root", "side/a"] {
        worked(offer(store, "x", &Scope::new(key), true))?;
    }
    let chain = (false, vec![3, 2, 1]);
    expect(
        "a chain is charged whole, and read outermost first",
        offer(store, "x", &leaf, false),
        chain.clone(),
    )?;
    expect("a denial charges nothing", offer(store, "x", &leaf, false), chain)?;
    let counts = [("root", 3), ("root/ab", 1), ("Root", 1), ("side", 1), ("root/%", 0)];
    counts
        .into_iter()
        .try_for_each(|(key, count)| expect("keys are exact", store.spent(key), count))
}

fn exclusions<S: Store<Error: Debug>>(store: &mut S) -> Result<(), Breach> {
    use Tier::{Permanent, Transient};
    let cases: [(&str, &[Tier]); 5] = [
        ("absent", &[]),
        ("permanent", &[Permanent, Permanent]),
        ("transient", &[Transient, Transient]),
        ("permanent, then transient", &[Permanent, Transient]),
        ("transient, then permanent", &[Transient, Permanent]),
    ];
    for (source, tiers) in cases {
        tiers.iter().try_for_each(|tier| worked(store.exclude(source, *tier)))?;
        expect("either tier excludes", store.is_excluded(source), !tiers.is_empty())?;
        let told = offer(store, source, &Scope::default(), false).map(|(excluded, _)| excluded);
        expect("the decision is told of an exclusion", told, !tiers.is_empty())?;
        expect("sources are exact", store.is_excluded(&source.to_uppercase()), false)?;
        worked(store.retract(source))?;
        let stays = tiers.contains(&Permanent);
        expect("retraction lifts the transient tier alone", store.is_excluded(source), stays)?;
    }
    Ok(())
}

/// Siblings race for a few places in their parent, which has no counter yet.
fn race<S: Store<Error: Debug>>(open: &(impl Fn() -> S + Sync)) -> Result<(), Breach> {
    let start = Barrier::new(RACERS);
    let racer = |number: usize| {
        start.wait();
        let scope = Scope::new("race").child(&number.to_string());
        let admission = open().check_and_charge("x", &scope, |_, spent| {
            // Long enough for the others to read the same counter, if the store lets them.
            thread::sleep(Duration::from_millis(20));
            verdict(spent.first().is_some_and(|count| *count < PLACES))
        });
        worked(admission).map(|admission| u64::from(admission.is_admitted()))
    };
    let admitted = thread::scope(|threads| {
        let racers: Vec<_> = (0..RACERS).map(|n| threads.spawn(move || racer(n))).collect();
        let results: Vec<_> = racers.into_iter().map(|racer| racer.join()).collect();
        results.into_iter().map(|result| worked(result)?).sum::<Result<u64, _>>()
    })?;
    expect("the check and the charge are one transaction", Ok::<_, ()>(admitted), PLACES)?;
    expect("every handle sees every charge", open().spent("race"), PLACES)
}

/// What the store tells a decision that then admits or denies.
fn offer<S: Store>(
    store: &mut S,
    source: &str,
    scope: &Scope,
    admit: bool,
) -> Result<(bool, Vec<u64>), S::Error> {
    let told = RefCell::default();
    store.check_and_charge(source, scope, |excluded, spent| {
        told.replace((excluded, spent.to_vec()));
        verdict(admit)
    })?;
    Ok(told.into_inner())
}

fn verdict(admit: bool) -> Admission {
    Admission { reason: if admit { Reason::ClearedBar } else { Reason::BelowBar }, bar: None }
}

fn worked<T>(result: Result<T, impl Debug>) -> Result<T, Breach> {
    result.map_err(|error| Breach(format!("the store failed: {error:?}")))
}

fn expect<T: PartialEq + Debug>(
    promise: &str,
    found: Result<T, impl Debug>,
    wanted: T,
) -> Result<(), Breach> {
    match worked(found)? {
        found if found == wanted => Ok(()),
        found => Err(Breach(format!("{promise}: expected {wanted:?}, found {found:?}"))),
    }
}
