//! What the index has on a query.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use jiff::ToSpan;

use super::Strategy;
use crate::index::words::{self, Role};
use crate::index::{EVERY_MEMORY, Posting, dates};
use crate::{Index, MemoryRow, Query, Scope};

/// A store is taken to have this many memories more, so that words are not common by chance in a
/// small one.
const UNSEEN_MEMORIES: f64 = 10.0;
/// Things are often written down some days after they happened.
const DAYS_LATE: i64 = 7;

/// The most work that a query may cause.
#[derive(Debug, Clone, Copy)]
pub(super) struct WorkLimits {
    /// Of each end of the query, and of the start of a hit.
    pub(super) bytes: usize,
    terms: usize,
    postings: usize,
    /// The best memories by their own words, around which context is looked at.
    pub(super) seeds: usize,
}

impl WorkLimits {
    pub(super) const QUICK: Self = Self { bytes: 600, terms: 24, postings: 6000, seeds: 24 };
    pub(super) const THOROUGH: Self =
        Self { bytes: 16 << 10, terms: 256, postings: 4_000_000, seeds: 2000 };
}

/// A term of the query that some memory holds.
pub(super) struct Term {
    pub(super) text: String,
    /// Its rarity, and how much its role in the query counts.
    pub(super) weight: f64,
    /// In the order of places.
    pub(super) postings: Vec<Posting>,
    /// How many memories hold it. The postings of the earlier ones may not have been read.
    pub(super) total: usize,
    /// It is a piece of a word: it counts only in a memory that has more of the query.
    pub(super) is_fragment: bool,
}

/// Where a memory's day lies relative to the period that the query names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Within,
    SoonAfter,
}

#[derive(Default)]
pub(super) struct Evidence {
    pub(super) terms: Vec<Term>,
    /// The weight of those terms.
    pub(super) known: f64,
    /// The weight of the whole query, with the words that no memory holds.
    pub(super) asked: f64,
    /// The query's length in words.
    pub(super) length: f64,
    pub(super) timing: HashMap<MemoryRow, Timing>,
    pub(super) cosines: HashMap<MemoryRow, f64>,
    /// With a tag, the memories that have it.
    pub(super) allowed: Option<HashSet<MemoryRow>>,
    pub(super) bytes: usize,
}

impl Evidence {
    pub(super) fn gather<I: Index>(memories: &I, query: &Query<'_>) -> Result<Self, I::Error> {
        let mut index = Reader { memories, filled: Vec::new(), count: 0 };
        for scope in memories.scopes() {
            let count = memories.postings(*scope, EVERY_MEMORY, 0)?.total;
            index.filled.extend((count > 0).then_some(*scope));
            index.count += count;
        }
        let mut evidence = Self { bytes: query.budget.bytes, ..Self::default() };
        if index.count == 0 {
            return Ok(evidence);
        }
        evidence.allowed = query.tag.map(|tag| memories.tagged(tag)).transpose()?;
        if let Some(meaning) = query.meaning.filter(|_| query.strategy != Strategy::Keyword) {
            evidence.cosines = memories.cosines(meaning)?;
            if query.strategy == Strategy::Field {
                return Ok(evidence);
            }
        }
        let text = ends(query.text, query.budget.bytes);
        let period = dates::named(&text, dates::day_of(query.now));
        evidence.read_terms(&index, query_terms(&text, period.is_some(), query.budget.terms))?;
        evidence.read_more(&index, query.budget.postings)?;
        if let Some(period) = period {
            evidence.read_days(&index, period, query.budget.postings / 64)?;
        }
        Ok(evidence)
    }

    /// Reads the last block of each term, which also tells how rare it is.
    fn read_terms<I: Index>(
        &mut self,
        index: &Reader<'_, I>,
        asked: Vec<QueryTerm>,
    ) -> Result<(), I::Error> {
        for QueryTerm { text, emphasis, role, is_optional } in asked {
            let (postings, total) = index.read(&text, 0)?;
            let weight = emphasis * index.rarity(total.max(1));
            if total > 0 || !is_optional {
                self.asked += weight;
                self.length += emphasis;
            }
            if total > 0 {
                self.known += weight;
                let is_fragment = role == Role::Character;
                self.terms.push(Term { text, weight, postings, total, is_fragment });
            }
        }
        Ok(())
    }

    /// Spends the budget from the rarest term on. Each may take half of what is left.
    fn read_more<I: Index>(
        &mut self,
        index: &Reader<'_, I>,
        mut budget: usize,
    ) -> Result<(), I::Error> {
        self.terms.sort_by_key(|term| term.total);
        for term in &mut self.terms {
            let wanted = term.total.min(budget / 2);
            if wanted > term.postings.len() {
                term.postings = index.read(&term.text, wanted)?.0;
                budget = budget.saturating_sub(term.postings.len());
            }
        }
        Ok(())
    }

    fn read_days<I: Index>(
        &mut self,
        index: &Reader<'_, I>,
        period: dates::Period,
        each: usize,
    ) -> Result<(), I::Error> {
        let end = period.last.saturating_add(DAYS_LATE.days());
        for day in period.first.series(1.day()).take_while(|day| *day <= end) {
            let timing = if day <= period.last { Timing::Within } else { Timing::SoonAfter };
            let (postings, _) = index.read(&dates::term(day), each)?;
            self.timing.extend(postings.iter().map(|posting| (posting.place, timing)));
        }
        Ok(())
    }
}

struct Reader<'a, I> {
    memories: &'a I,
    /// The scopes that hold any memory, the latest places first.
    filled: Vec<Scope>,
    count: usize,
}

impl<I: Index> Reader<'_, I> {
    /// At least a block, and about `wanted` postings, from each scope; and the total.
    fn read(&self, term: &str, wanted: usize) -> Result<(Vec<Posting>, usize), I::Error> {
        let (mut all, mut total) = (Vec::new(), 0);
        for scope in self.filled.iter().rev() {
            let latest = self.memories.postings(*scope, term, wanted)?;
            all.extend(latest.postings);
            total += latest.total;
        }
        Ok((all, total))
    }

    /// BM25's inverse document frequency.
    fn rarity(&self, holders: usize) -> f64 {
        ((self.count.max(holders) as f64 + UNSEEN_MEMORIES + 1.0) / (holders as f64 + 0.5)).ln()
    }
}

struct QueryTerm {
    text: String,
    emphasis: f64,
    role: Role,
    /// It says again what other terms say, so nothing is missing if no memory holds it.
    is_optional: bool,
}

/// The distinct terms of a query; of too many, the first and the last.
fn query_terms(text: &str, names_date: bool, most: usize) -> Vec<QueryTerm> {
    let mut seen = HashSet::default();
    let mut asked = Vec::new();
    words::each_term(text, |term, role| {
        let (emphasis, is_optional) = match role {
            _ if names_date && dates::is_part(term) => (0.1, true),
            Role::Word => (1.0, false),
            Role::Part => (0.7, false),
            Role::Whole => (0.7, true),
            // Every other pair straddles two words.
            Role::Pair => (0.6, true),
            Role::Character => (0.3, false),
        };
        if seen.insert(term.to_owned()) {
            asked.push(QueryTerm { text: term.to_owned(), emphasis, role, is_optional });
        }
    });
    if asked.len() > most {
        asked.drain(most - most / 3..asked.len() - most / 3);
    }
    asked
}

/// The start and end of a long query: a request stands before or after what was pasted into it.
fn ends(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= 2 * bytes {
        return text.into();
    }
    format!("{} {}", sakshi_text::head(text, bytes), sakshi_text::tail(text, bytes)).into()
}
