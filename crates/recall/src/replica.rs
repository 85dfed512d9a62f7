//! A memory as a team holds it. Two replicas [join](Replica::join) to the same one in any order and
//! however often, so machines agree once each has seen the others', and a database that has lost
//! something can be given it again. Counters order the changes; no clock does.

mod following;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::Timestamp;
use sakshi_memory::mask_errors;
use sakshi_secrets::untrusted::{self, label};
use serde::{Deserialize, Serialize};

use crate::index::digest;
use crate::{Affect, Author, Edge, Memory};

/// The most bytes of a replica as JSON.
pub const LARGEST_BODY: usize = 1 << 20;
pub(crate) const LONGEST_TEXT: usize = 32 << 10;
const MOST_WORDINGS: usize = 16;
const MOST_ITEMS: usize = 128;
const MOST_WITNESSES: usize = 32;
const MILLION: f64 = 1e6;

/// A value and how often it has been set. The greater pair wins.
type Latest<T> = (u32, T);
/// Items and how often each was added or removed. It is there while that is odd.
type Toggled<T> = Vec<(T, u32)>;

/// One memory, with counters that order its changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replica {
    /// How often it was forgotten or brought back. Nothing of an earlier life counts.
    pub life: u16,
    /// While it is forgotten: the digests of its texts.
    pub marks: BTreeSet<String>,
    pub(crate) birth: Option<Creation>,
    pub(crate) updated: Option<Timestamp>,
    /// Some person has confirmed it.
    pub(crate) is_vouched: bool,
    /// The loop's own wording, which counts until somebody edits it, and has no history.
    drawn: Option<Wording>,
    /// The latest first.
    pub(crate) wordings: Vec<Wording>,
    pub(crate) kind: Latest<String>,
    /// In millionths.
    pub(crate) affect: Latest<Option<(i32, i32)>>,
    pub(crate) heir: Latest<Option<String>>,
    pub(crate) tags: Toggled<String>,
    pub(crate) edges: Toggled<Edge>,
    /// How often each store has seen it.
    seen: Vec<(String, u32)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Creation {
    pub(crate) at: Timestamp,
    pub(crate) source: Option<String>,
    pub(crate) heading: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Wording {
    clock: u32,
    pub(crate) text: String,
    pub(crate) by: String,
    /// Its clock when somebody who had seen it wrote another.
    replaced: u32,
}

impl Wording {
    pub(crate) fn stands(&self) -> bool {
        self.clock > self.replaced
    }
}

/// Who is changing a replica.
#[derive(Debug)]
pub struct ReplicaEditor<'a> {
    /// One store's copy of one project.
    pub id: String,
    pub name: &'a str,
}

impl Memory {
    /// Whether it is short enough to be shared.
    pub fn fits_a_replica(&self) -> bool {
        self.text.len() <= LONGEST_TEXT
    }
}

impl Replica {
    /// A replica from another machine, if it is one.
    pub fn read(body: &str) -> Option<Self> {
        let mut replica = Self::default().join(untrusted::read(body, LARGEST_BODY)?);
        for wording in replica.wordings.iter_mut().chain(&mut replica.drawn) {
            wording.by = label(&wording.by);
        }
        let is_short = |it: &Wording| it.text.len() <= LONGEST_TEXT;
        let is_whole = replica.wordings.iter().chain(&replica.drawn).all(is_short)
            && (replica.is_forgotten() || (replica.current().is_some() && replica.birth.is_some()));
        // One that could not be forgotten is none.
        (is_whole && replica.life < u16::MAX - 1).then_some(replica)
    }

    /// Whether it is forgotten now, which is so while `life` is odd.
    pub fn is_forgotten(&self) -> bool {
        self.life % 2 == 1
    }

    /// What is left of it once it is forgotten: only digests.
    pub fn forgotten(&self, memory: &Memory) -> Self {
        let sent = self.wordings.iter().chain(&self.drawn).map(|it| digest(&it.text));
        let marks = sent.chain([digest(&mask_errors(&memory.text))]);
        Self { marks: marks.collect(), ..self.withdrawn() }
    }

    /// The same without digests, so that teammates may still keep the words as their own.
    pub fn withdrawn(&self) -> Self {
        Self { life: self.life | 1, ..Self::default() }
    }

    pub(crate) fn current(&self) -> Option<&Wording> {
        let standing = self.wordings.iter().find(|it| it.stands());
        standing.or(self.wordings.first()).or(self.drawn.as_ref())
    }

    pub(crate) fn seen(&self) -> u32 {
        self.seen.iter().fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    pub(crate) fn decoded_affect(&self) -> Option<Affect> {
        let whole = |millionths| f64::from(millionths) / MILLION;
        self.affect.1.map(|it| Affect { valence: whole(it.0), arousal: whole(it.1) })
    }

    /// Merges two replicas. It is commutative, associative and idempotent.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        let life = self.life.max(other.life);
        let [a, b] = [self, other].map(|it| if it.life == life { it } else { Self::default() });
        if life % 2 == 1 {
            let marks = a.marks.into_iter().chain(b.marks).collect::<BTreeSet<_>>();
            let marks = marks.into_iter().take(MOST_ITEMS).collect();
            return Self { life, marks, ..Self::default() };
        }
        let mut seen = greatest([a.seen, b.seen].concat(), usize::MAX);
        seen.sort_by_key(|(_, count)| Reverse(*count));
        seen.truncate(MOST_WITNESSES);
        let wordings = latest([a.wordings, b.wordings].concat());
        Self {
            life,
            marks: BTreeSet::new(),
            birth: a.birth.into_iter().chain(b.birth).min(),
            updated: a.updated.max(b.updated),
            is_vouched: a.is_vouched || b.is_vouched,
            drawn: a.drawn.max(b.drawn).filter(|_| wordings.is_empty()),
            wordings,
            kind: a.kind.max(b.kind),
            affect: a.affect.max(b.affect),
            heir: a.heir.max(b.heir),
            tags: greatest([a.tags, b.tags].concat(), MOST_ITEMS),
            edges: greatest([a.edges, b.edges].concat(), MOST_ITEMS),
            seen,
        }
    }

    /// Takes in whatever has been done to the memory since the two last agreed.
    #[must_use]
    pub fn absorb(mut self, memory: &Memory, editor: &ReplicaEditor<'_>) -> Self {
        if self.is_forgotten() {
            self = Self { life: self.life.saturating_add(1), ..Self::default() };
        }
        // A file's folder tells of this machine, and not of the project.
        let file = memory.source.as_deref().and_then(|it| it.rsplit(['/', '\\']).next());
        let (source, heading) = (file.map(label), memory.heading.clone());
        self.birth.get_or_insert(Creation { at: memory.at, source, heading });
        self.updated = self.updated.max(memory.updated);
        self.is_vouched |= memory.confirmed;
        self.reword(memory, editor.name);
        let millionths = |value: f64| (value * MILLION).round() as i32;
        let affect = memory.affect.map(|it| (millionths(it.valence), millionths(it.arousal)));
        set(&mut self.affect, affect);
        set(&mut self.kind, memory.kind.clone());
        set(&mut self.heir, memory.superseded_by.clone());
        toggle(&mut self.tags, &memory.tags);
        toggle(&mut self.edges, &memory.connected);
        if let more @ 1.. = memory.seen.saturating_sub(self.seen()) {
            let own = self.seen.iter().find(|(id, _)| *id == editor.id).map_or(0, |it| it.1);
            self.seen.push((editor.id.clone(), own.saturating_add(more)));
        }
        self.join(Self::default())
    }

    fn reword(&mut self, memory: &Memory, by: &str) {
        let text = mask_errors(&memory.text);
        let current = self.current().map(|it| it.text.clone());
        let clock = self.wordings.iter().chain(&self.drawn).map(|it| it.clock).max().unwrap_or(0);
        let (clock, by) = (clock.saturating_add(1), by.to_owned());
        let next = Wording { clock, text: text.to_string(), by, replaced: 0 };
        let is_drawn = self.wordings.is_empty()
            && memory.history.is_empty()
            && (memory.author == Author::Learned || self.drawn.is_some());
        if current.as_deref() == Some(&text) {
            return;
        }
        if is_drawn {
            if self.drawn.is_none() || is_redrawn(memory) {
                self.drawn = Some(next);
            }
            return;
        }
        self.wordings.iter_mut().for_each(|it| it.replaced = it.clock);
        // Earlier texts stay here: an update may have been made to remove something.
        self.wordings.push(next);
    }
}

/// Other lessons of the loop's are the same wherever they have the same id, whatever their words.
pub(crate) fn is_redrawn(memory: &Memory) -> bool {
    matches!(&*memory.kind, "claim" | "procedure")
}

pub(crate) fn present<T>(items: &[(T, u32)]) -> impl Iterator<Item = &T> {
    items.iter().filter(|(_, count)| count % 2 == 1).map(|(item, _)| item)
}

fn set<T: PartialEq>(latest: &mut Latest<T>, value: T) {
    if latest.1 != value {
        *latest = (latest.0.saturating_add(1), value);
    }
}

fn toggle<T: Clone + PartialEq>(known: &mut Toggled<T>, items: &[T]) {
    for (item, count) in &mut *known {
        *count = count.saturating_add(u32::from(items.contains(item) != (*count % 2 == 1)));
    }
    known.extend(items.iter().map(|item| (item.clone(), 1)));
}

/// The first `most` items, each with its greatest count.
fn greatest<T: Ord>(mut all: Vec<(T, u32)>, most: usize) -> Vec<(T, u32)> {
    all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
    all.dedup_by(|later, first| later.0 == first.0);
    all.truncate(most);
    all
}

fn latest(mut all: Vec<Wording>) -> Vec<Wording> {
    all.sort_by(|a, b| a.text.cmp(&b.text).then(b.cmp(a)));
    all.dedup_by(|later, first| {
        let is_same = later.text == first.text;
        first.replaced = first.replaced.max(if is_same { later.replaced } else { 0 });
        is_same
    });
    all.sort_by(|a, b| b.cmp(a));
    all.truncate(MOST_WORDINGS);
    all
}
