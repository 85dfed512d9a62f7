//! Scores. A memory that holds each word of the query once scores about 1 by its words, and
//! everything else is on that scale.

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use sakshi_notation::Flag;

use super::Strategy;
use super::evidence::{Evidence, Term, Timing};
use crate::index::{Posting, words};
use crate::parsed::ParsedText;
use crate::{CONFIDENT, Hit, Memory, MemoryRow, Query};

/// BM25's constants, and the length in terms that counts as usual.
const K1: f64 = 0.9;
const B: f64 = 0.3;
const USUAL_LENGTH: f64 = 16.0;

/// What a word is worth to a memory that lacks it, from this many places before or after it.
const LENT_FROM_BEFORE: [f64; 4] = [0.8, 0.65, 0.35, 0.35];
const LENT_FROM_AFTER: [f64; 4] = [0.5, 0.4, 0.35, 0.35];
const LENT_BY_THREAD: f64 = 0.13;
/// For a word of the query in the memory's label, domain, heading or tags.
const SUBJECT: f64 = 0.28;
const WITHIN_PERIOD: f64 = 0.5;
const SOON_AFTER_PERIOD: f64 = 0.22;
/// A text of few words seldom holds an answer. This is the weight of the log of its length.
const SUBSTANCE: f64 = 0.1;
const AMPLE_LENGTH: f64 = 24.0;
/// The weights of the likeness in meaning of the memory before, of itself, and of the one after.
const MEANING: [(i64, f64); 3] = [(-1, 0.25), (0, 0.5), (1, 0.12)];
/// The cosine of texts that have nothing to do with each other.
const UNRELATED: f64 = 0.15;

/// The share of the query that a confident hit must match by itself.
const CONFIDENT_SHARE: f64 = 0.55;
/// Unless some memory matches this share, nothing fits.
pub(super) const LEAST_SHARE: f64 = 0.15;

/// A memory that is known only from the index.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) place: MemoryRow,
    /// The weight of the query's terms that it holds.
    matched: f64,
    /// Its BM25, with what its neighbours lend.
    words: f64,
    in_subject: bool,
    length: u8,
}

/// The memories worth reading, best first.
pub(super) fn candidates(evidence: &Evidence, query: &Query<'_>) -> Vec<Candidate> {
    let mut own = by_own_words(evidence);
    own.retain(|place, _| evidence.allowed.as_ref().is_none_or(|allowed| allowed.contains(place)));
    let seeds = query.budget.seeds.max(query.pool).max(query.limit);
    let seeds = best(own.values().copied(), seeds, evidence);
    if query.strategy == Strategy::Keyword {
        return seeds;
    }
    let around = seeds.iter().flat_map(|seed| (-2..=2).map(|step| MemoryRow(seed.place.0 + step)));
    let around: HashSet<_> = around.collect();
    let with_context = around.iter().filter_map(|place| own.get(place)).map(|candidate| {
        let lent = evidence.terms.iter().map(|term| term.weight * lent(term, candidate.place));
        Candidate { words: candidate.words + lent.sum::<f64>(), ..*candidate }
    });
    best(with_context, usize::MAX, evidence)
}

/// Only a memory that has something of the query itself is a candidate.
fn by_own_words(evidence: &Evidence) -> HashMap<MemoryRow, Candidate> {
    let blank =
        |place, length| Candidate { place, matched: 0.0, words: 0.0, in_subject: false, length };
    let most = evidence.terms.iter().map(|term| term.postings.len()).max().unwrap_or(0);
    let mut found = HashMap::with_capacity_and_hasher(most, Default::default());
    for term in evidence.terms.iter().filter(|term| !term.is_fragment) {
        for posting in &term.postings {
            let candidate =
                found.entry(posting.place).or_insert(blank(posting.place, posting.length));
            candidate.add(term, posting);
        }
    }
    for term in evidence.terms.iter().filter(|term| term.is_fragment) {
        for posting in &term.postings {
            found.get_mut(&posting.place).into_iter().for_each(|it| it.add(term, posting));
        }
    }
    let alike = evidence.cosines.iter().filter(|(_, cosine)| likeness(**cosine) >= LEAST_SHARE);
    let timely = evidence.timing.iter().filter(|(_, timing)| **timing == Timing::Within);
    for place in alike.map(|(place, _)| place).chain(timely.map(|(place, _)| place)) {
        found.entry(*place).or_insert(blank(*place, USUAL_LENGTH as u8));
    }
    found
}

/// Of equals, the later comes first.
fn best(all: impl Iterator<Item = Candidate>, count: usize, evidence: &Evidence) -> Vec<Candidate> {
    let mut scored: Vec<_> = all.map(|it| (it.score(evidence), it)).collect();
    let order = |a: &(f64, Candidate), b: &(f64, Candidate)| {
        b.0.total_cmp(&a.0).then(b.1.place.cmp(&a.1.place))
    };
    if count < scored.len() {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored.into_iter().map(|(_, candidate)| candidate).collect()
}

/// What the nearest holders of a term lend to a memory that lacks it.
fn lent(term: &Term, place: MemoryRow) -> f64 {
    let Err(next) = term.postings.binary_search_by_key(&place, |it| it.place) else { return 0.0 };
    let from = |at: usize, worth: [f64; 4]| {
        let holder = term.postings.get(at).filter(|it| it.place.thread() == place.thread());
        holder.map_or(0.0, |holder| {
            let between = holder.place.0.abs_diff(place.0) as usize - 1;
            worth.get(between).copied().unwrap_or(LENT_BY_THREAD)
        })
    };
    from(next.wrapping_sub(1), LENT_FROM_BEFORE).max(from(next, LENT_FROM_AFTER))
}

/// A cosine as a share of the query. Texts that only share a name reach 0.5, which must not be
/// confident.
fn likeness(cosine: f64) -> f64 {
    (cosine - UNRELATED).max(0.0)
}

impl Candidate {
    fn add(&mut self, term: &Term, posting: &Posting) {
        let (count, length) = (f64::from(posting.count), f64::from(posting.length));
        let saturated = count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length / USUAL_LENGTH));
        self.matched += term.weight;
        self.words += term.weight * saturated;
        self.in_subject |= posting.in_subject;
    }

    fn score(&self, evidence: &Evidence) -> f64 {
        let timing = evidence.timing.get(&self.place).map_or(0.0, |timing| match timing {
            Timing::Within => WITHIN_PERIOD,
            Timing::SoonAfter => SOON_AFTER_PERIOD,
        });
        let meaning = MEANING.iter().filter_map(|(step, weight)| {
            Some(weight * likeness(*evidence.cosines.get(&MemoryRow(self.place.0 + step))?))
        });
        let substance = (f64::from(self.length).min(AMPLE_LENGTH) + 1.0) / (AMPLE_LENGTH + 1.0);
        self.words / evidence.known.max(f64::MIN_POSITIVE)
            + SUBJECT * f64::from(self.in_subject)
            + SUBSTANCE * substance.ln()
            + meaning.sum::<f64>()
            + timing
    }

    pub(super) fn into_hit(mut self, memory: Memory, evidence: &Evidence, now: Timestamp) -> Hit {
        let parsed = ParsedText::of(&memory.text);
        self.add_unread(&parsed, evidence);
        // A short memory cannot hold all of a long prompt, and is held to less of it.
        let room = f64::from(self.length).max(8.0) / evidence.length;
        let asked = (evidence.asked * room.min(1.0).sqrt()).max(f64::MIN_POSITIVE);
        let is_timely = evidence.timing.get(&self.place) == Some(&Timing::Within);
        let by_words = self.matched / asked + WITHIN_PERIOD / 2.0 * f64::from(is_timely);
        let by_meaning = evidence.cosines.get(&self.place).map_or(0.0, |it| likeness(*it));
        let similarity = by_words.max(by_meaning).min(1.0);

        let known =
            if evidence.terms.is_empty() { 1.0 } else { (evidence.known / asked).max(by_meaning) };
        let fit = (self.score(evidence) + prior(&memory, &parsed, now)) * known.min(1.0);
        Hit { memory, relevance: relevance(fit, similarity), similarity }
    }

    /// Looks in the text itself for the common terms whose postings were not read this far back.
    fn add_unread(&mut self, parsed: &ParsedText, evidence: &Evidence) {
        let is_unread = |term: &&Term| {
            term.postings.len() < term.total
                && term.postings.binary_search_by_key(&self.place, |it| it.place).is_err()
        };
        let mut unread: Vec<_> = evidence.terms.iter().filter(is_unread).collect();
        if unread.is_empty() {
            return;
        }
        let once = Posting { place: self.place, count: 1, in_subject: false, length: self.length };
        let text = parsed.searchable();
        words::each_term(sakshi_text::head(&text, evidence.bytes), |found, _| {
            for term in unread.extract_if(.., |term| term.text == found) {
                self.words -= term.weight * lent(term, self.place);
                self.add(term, &once);
            }
        });
    }
}

/// What speaks for a memory whatever the query. It is small, and decides between near equals.
fn prior(memory: &Memory, parsed: &ParsedText, now: Timestamp) -> f64 {
    let flag = |flag: &Flag| if *flag == Flag::Core { 0.08 } else { 0.03 };
    let flags = parsed.flags().iter().map(flag).fold(0.0, f64::max);
    let level = parsed.level().map_or(0.0, f64::from);
    let arousal = memory.affect.map_or(0.0, |affect| affect.arousal);

    flags
        + 0.02 * level
        + 0.03 * arousal
        + 0.04 * f64::from(memory.is_instruction())
        + 0.05 * memory.confidence()
        + 0.08 * memory.strength(now)
}

/// The memory's own share decides on which side of [`CONFIDENT`] it lies, and the score where.
fn relevance(fit: f64, share: f64) -> f64 {
    let rising = |from: f64| 1.0 - (-1.5 * (fit - from).max(0.01)).exp();
    match share >= CONFIDENT_SHARE {
        true => CONFIDENT + (1.0 - CONFIDENT) * rising(0.4),
        false => CONFIDENT * rising(0.0),
    }
}
