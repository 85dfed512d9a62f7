//! What a memory is.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sakshi_memory::{Lesson, bans, is_order};
use sakshi_secrets::redact;
use sakshi_secrets::untrusted::redact_in_place;
use serde::{Deserialize, Serialize};

/// The tag of an episode whose command has worked since.
pub const OUTLIVED: &str = "outlived";
const LONGEST_TEXT: usize = 1 << 20;
const LONGEST_NAME: usize = 256;
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// Of 55 bits: a million memories collide once in 70,000 such stores.
const ID_DIGITS: usize = 11;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MemoryError(pub String);

/// One thing that is remembered. As JSON it is a line of an export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// Opaque, and unique in its project. Left empty, it is generated when the memory is stored.
    #[serde(default)]
    pub id: String,
    /// As it was given, less secrets.
    pub text: String,
    /// Such as `episode` or `preference`. Left empty, it is the text's TYPE, or else `episode`.
    #[serde(rename = "type", default)]
    pub kind: String,
    /// When it was made.
    pub at: Timestamp,
    /// When it was last changed or seen again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated: Option<Timestamp>,
    pub author: Author,
    /// Whether a person has vouched for it.
    #[serde(default)]
    pub confirmed: bool,
    /// How often it was stated or learned.
    pub seen: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub global: bool,
    /// Whether it stays on this machine although its project is shared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
    /// Who wrote its words, if they came from another machine of a team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub teammate: Option<Teammate>,
    /// Labels, without commas.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Unless it is set, it is the text's `A:`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub affect: Option<Affect>,
    /// The headings that it stood under.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heading: Option<String>,
    /// The run or file that it came from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// Edges that were added beside those of its text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub connected: Vec<Edge>,
    /// Its earlier texts, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: Vec<EarlierText>,
    /// The memory that took its place in recall.
    #[serde(default, skip_serializing_if = "is_default")]
    pub superseded_by: Option<String>,
    /// For a global memory: the memory that took its place in a project, by that project's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub superseded_in: BTreeMap<String, String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The user, by a command.
    Person,
    /// An agent, by a tool.
    Agent,
    /// A file.
    Imported,
    /// sakshi, from what it saw.
    Learned,
    /// Someone, or some agent, on another machine of a team.
    Teammate,
}

/// Where in a team a memory's words come from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teammate {
    pub name: String,
    /// A person there has confirmed the memory. That keeps agents here from changing it, and gives
    /// it no say.
    #[serde(rename = "vouched", default)]
    pub is_vouched: bool,
}

/// Valence and arousal, as `A:` gives them in SSL.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Affect {
    /// From −1 to 1.
    pub valence: f64,
    /// From 0 to 1.
    pub arousal: f64,
}

/// A statement of three parts. Either end may be a memory's id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub subject: String,
    pub predicate: String,
    pub object: String,
}

/// A text that a memory once had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EarlierText {
    pub text: String,
    /// When it was replaced.
    pub until: Timestamp,
    /// It was written on one machine of a team while the present text was on another, and nobody
    /// has chosen between them yet.
    #[serde(rename = "rival", default, skip_serializing_if = "is_default")]
    pub is_rival: bool,
    /// Set if the ceremony replaced it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) conversion: Option<Conversion>,
}

impl EarlierText {
    pub(crate) fn new(text: String, until: Timestamp) -> Self {
        Self { text, until, is_rival: false, conversion: None }
    }
}

impl Memory {
    /// A memory that is not stored yet. A person's is confirmed.
    pub fn new(text: impl Into<String>, author: Author, at: Timestamp) -> Self {
        Self {
            id: String::new(),
            text: text.into(),
            kind: String::new(),
            at,
            updated: None,
            author,
            confirmed: author == Author::Person,
            seen: 1,
            global: false,
            private: false,
            teammate: None,
            tags: Vec::new(),
            affect: None,
            heading: None,
            source: None,
            connected: Vec::new(),
            history: Vec::new(),
            superseded_by: None,
            superseded_in: BTreeMap::new(),
        }
    }

    /// An id like the generated ones, which is the same for the same seed on every machine.
    pub fn id_from(seed: impl AsRef<[u8]>) -> String {
        let bits = xxhash_rust::xxh3::xxh3_64(seed.as_ref());
        let digits = (0..ID_DIGITS).map(|at| char::from(DIGITS[(bits >> (5 * at)) as usize & 31]));
        std::iter::once('m').chain(digits).collect()
    }

    /// When it was last made, changed or seen.
    pub fn latest(&self) -> Timestamp {
        self.updated.unwrap_or(self.at)
    }

    /// How far it is to be trusted, from 0 to 1. Only a person's word gives 1.
    pub fn confidence(&self) -> f64 {
        if self.confirmed { 1.0 } else { (9.0 - 3.0 / f64::from(self.seen.max(1))) / 10.0 }
    }

    /// From 1 when it is fresh towards 0, halving in about 690 days.
    pub fn strength(&self, now: Timestamp) -> f64 {
        let days = (now.as_second() - self.latest().as_second()).max(0) / 86_400;
        (-0.001 * days as f64).exp()
    }

    /// Whether it is a preference or a correction, which every run is briefed with.
    pub fn is_instruction(&self) -> bool {
        matches!(&*self.kind, "preference" | "correction")
    }

    /// Whether it is an instruction, is worded as an order, or bans something.
    pub fn is_rule(&self) -> bool {
        self.is_instruction() || is_order(&self.text) || !bans(&self.text).targets.is_empty()
    }

    /// What the loop sees of it.
    pub fn to_lesson(&self) -> Lesson {
        let mut lesson = Lesson::new(&self.id, &self.text, self.latest());
        (lesson.runs, lesson.is_confirmed) = (self.seen, self.confirmed);
        lesson.is_teammates = self.author == Author::Teammate && !self.confirmed;
        lesson.is_hearsay =
            lesson.is_teammates || (self.author == Author::Agent && !self.confirmed);
        lesson.is_outlived = self.tags.iter().any(|tag| tag == OUTLIVED);
        lesson
    }

    /// Its earlier texts, and then the present one.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.history.iter().map(|earlier| &earlier.text).chain([&self.text])
    }

    /// Redacts it, tidies its lists, and refuses what cannot be kept.
    pub fn prepare(&mut self) -> Result<(), MemoryError> {
        self.connected.iter_mut().try_for_each(Edge::prepare)?;
        let earlier = self.history.iter_mut().map(|earlier| &mut earlier.text);
        let texts = [&mut self.text, &mut self.kind].into_iter().chain(earlier);
        let labels = self.tags.iter_mut().chain(&mut self.heading).chain(&mut self.source);
        let labels = labels.chain(self.teammate.iter_mut().map(|it| &mut it.name));
        let heirs = self.superseded_by.iter_mut().chain(self.superseded_in.values_mut());
        texts.chain(labels).chain(heirs).for_each(redact_in_place);
        self.tags = distinct(self.tags.iter().flat_map(|tags| split_tags(tags)));
        self.connected = distinct(std::mem::take(&mut self.connected));
        self.kind = self.kind.trim().to_lowercase();
        self.seen = self.seen.max(1);
        self.fault().map_or(Ok(()), |fault| Err(MemoryError(fault)))
    }

    fn fault(&self) -> Option<String> {
        let Affect { valence, arousal } =
            self.affect.unwrap_or(Affect { valence: 0.0, arousal: 0.0 });
        let is_long = |name: &String| name.len() > LONGEST_NAME;
        Some(if self.text.trim().is_empty() {
            "a memory needs some text".to_owned()
        } else if self.text.len() > LONGEST_TEXT {
            "a memory holds at most 1 MiB of text; split it".to_owned()
        } else if self.tags.iter().chain([&self.id, &self.kind]).any(is_long) {
            format!("an id, a type or a tag has at most {LONGEST_NAME} bytes")
        } else if self.id.contains(char::is_control) || self.id.trim() != self.id {
            "an id has no control characters, and no space at either end".to_owned()
        } else if redact(&self.id) != self.id {
            "the id looks like a secret, and those are never stored".to_owned()
        } else if !(-1.0..=1.0).contains(&valence) {
            format!("valence is from -1 to 1, not {valence}")
        } else if !(0.0..=1.0).contains(&arousal) {
            format!("arousal is from 0 to 1, not {arousal}")
        } else {
            return None;
        })
    }
}

impl Edge {
    pub fn new(subject: &str, predicate: &str, object: &str) -> Self {
        Self { subject: subject.into(), predicate: predicate.into(), object: object.into() }
    }

    pub fn touches(&self, name: &str) -> bool {
        self.subject == name || self.object == name
    }

    /// Redacts it, and refuses one with a blank part.
    pub fn prepare(&mut self) -> Result<(), MemoryError> {
        let mut parts = [&mut self.subject, &mut self.predicate, &mut self.object];
        parts.iter_mut().for_each(|part| redact_in_place(part));
        if parts.iter().any(|part| part.trim().is_empty()) {
            let fault = "an edge needs a subject, a predicate and an object";
            return Err(MemoryError(fault.to_owned()));
        }
        Ok(())
    }
}

serde_plain::derive_display_from_serialize!(Author);
serde_plain::derive_fromstr_from_deserialize!(Author);

/// Whether an id looks like those of [`Memory::id_from`].
pub fn is_generated(id: &str) -> bool {
    let is_code =
        |code: &str| code.len() == ID_DIGITS && code.bytes().all(|it| DIGITS.contains(&it));
    id.strip_prefix('m').is_some_and(is_code)
}

pub(crate) fn split_tags(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(String::from)
}

/// The items without repeats, in order.
pub fn distinct<T: Clone + Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// What a conversion changed beside the text. It is kept with the text that it replaced, so it is
/// exported and forgotten with the memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conversion {
    /// Each before and after.
    pub(crate) kind: (String, String),
    pub(crate) affect: (Option<Affect>, Option<Affect>),
    pub(crate) added_tags: Vec<String>,
}
