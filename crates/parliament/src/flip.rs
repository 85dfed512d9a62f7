//! The smallest change of one voice's strength that changes the result.
//!
//! Every score is a straight line in one voice's strength, and that voice's veto falls on an action
//! from one strength upwards. So the strengths at which the winner is vetoed, or a given rival is
//! open and ahead, each form a range. The answer is the nearest end of any range. Whether an end
//! itself counts depends on ties and rounding, so a real recount has the last word.

use crate::chamber::{self, Chamber, Standing};
use crate::validate::GREATEST_TOTAL;

/// A range that is empty by less than this share of its position may be a point lost to rounding.
const SLACK: f64 = 1e-9;
/// The most, as a share of the strength, by which a reported flip may overshoot.
const CLOSE: f64 = 1e-10;

pub(crate) struct Found {
    pub(crate) voice: usize,
    pub(crate) strength: f64,
    pub(crate) winner: Option<usize>,
}

/// Strengths of one voice at which the result should differ.
struct Range {
    voice: usize,
    near: f64,
    far: f64,
    distance: f64,
}

pub(crate) fn smallest(
    chamber: &Chamber<'_>,
    count: &[Standing],
    chosen: Option<usize>,
) -> Option<Found> {
    let voices = &chamber.debate.voices;
    let bonus = chamber.debate.commitment.as_ref().map_or(0.0, |commitment| commitment.bonus);
    let total = voices.iter().map(|voice| voice.strength).sum::<f64>() + bonus;

    let mut ranges = Vec::new();
    for (voice, seated) in voices.iter().enumerate() {
        let now = seated.strength;
        // Half the headroom, so that the changed debate is valid whatever the rounding.
        let ceiling = now + (GREATEST_TOTAL - total) / 2.0;
        for action in 0..count.len() {
            let Some((low, high)) = upset(chamber, count, chosen, voice, action) else { continue };
            let (low, high) = (low.max(0.0), high.min(ceiling));
            if low.is_finite() && low - high <= SLACK * low.max(now) {
                let (low, high) = (low.min(ceiling), high.max(low).min(ceiling));
                let near = now.max(low).min(high);
                let far = if near - low > high - near { low } else { high };
                ranges.push(Range { voice, near, far, distance: (near - now).abs() });
            }
        }
    }
    ranges.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    ranges.iter().find_map(|range| confirm(chamber, chosen, range))
}

/// The strengths of `voice` at which `action` upsets the result: the winner by being vetoed, any
/// other by being open and level or ahead.
fn upset(
    chamber: &Chamber<'_>,
    count: &[Standing],
    chosen: Option<usize>,
    voice: usize,
    action: usize,
) -> Option<(f64, f64)> {
    let seated = &chamber.debate.voices[voice];
    let stance = chamber.stance(voice, action);
    let vetoed_from = seated.veto.filter(|_| stance < 0.0).map_or(f64::INFINITY, |it| it / -stance);
    if chosen == Some(action) {
        return Some((vetoed_from, f64::INFINITY));
    }
    let own_veto = chamber.is_veto(voice, chamber.argument(voice, action));
    if count[action].vetoes > usize::from(own_veto) {
        return None;
    }
    let Some(chosen) = chosen else { return Some((0.0, vetoed_from)) };

    let deficit = count[chosen].score - count[action].score;
    let gain = stance - chamber.stance(voice, chosen);
    if gain == 0.0 {
        let level_or_ahead = deficit < 0.0 || count[action].ties_with(&count[chosen]);
        return (own_veto && level_or_ahead).then_some((0.0, vetoed_from));
    }
    let level_at = seated.strength + deficit / gain;
    Some(if gain > 0.0 { (level_at, vetoed_from) } else { (0.0, level_at.min(vetoed_from)) })
}

/// The strength nearest to the range's near end at which a recount really differs.
fn confirm(chamber: &Chamber<'_>, chosen: Option<usize>, range: &Range) -> Option<Found> {
    let &Range { voice, near, far, .. } = range;
    let voices = &chamber.debate.voices;
    let recount = |strength: f64| {
        let count =
            chamber.count_with(|it| if it == voice { strength } else { voices[it].strength });
        let winner = chamber::winner(&count, None);
        (winner != chosen).then_some(Found { voice, strength, winner })
    };
    let now = voices[voice].strength;
    let (mut found, unchanged) = match recount(near) {
        // Scores that converge slowly are tied well before they cross. Otherwise the round figure
        // of the crossing itself is the better answer.
        Some(found) => match recount(near + (now - near).max(-CLOSE * near).min(CLOSE * near)) {
            Some(nearer) => (nearer, now),
            None => return Some(found),
        },
        None => (recount(near.midpoint(far)).or_else(|| recount(far))?, near),
    };
    // Floats that are not negative sort as their bits do, so this ends within 64 recounts.
    let mut unchanged = unchanged.abs().to_bits();
    while unchanged.abs_diff(found.strength.abs().to_bits()) > 1 {
        let middle = unchanged.midpoint(found.strength.abs().to_bits());
        match recount(f64::from_bits(middle)) {
            Some(nearer) => found = nearer,
            None => unchanged = middle,
        }
    }
    Some(found)
}
