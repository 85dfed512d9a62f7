//! One memory to convert, and the check that every rewrite of it must pass.

use sakshi_memory::keep_warnings;
use sakshi_notation::{Known, Record, UpgradeError, Version, Violation, check_rewrite, upgrade};
use sakshi_secrets::redact;

use crate::Memory;

/// A record may be this many bytes longer than twice its original.
const ROOM_TO_GROW: usize = 1000;

/// A memory that needs work, as it was at the survey.
#[derive(Debug, Clone)]
pub struct Task {
    id: String,
    fingerprint: String,
    record: Record,
    pub(super) kind: String,
    pub(super) heading: Option<String>,
    pub(super) affect: Option<sakshi_notation::Affect>,
    pub(super) sources: Vec<String>,
    pub(super) refused: Option<String>,
    pub(super) objections: Vec<Objection>,
}

/// A record that has passed the check, and may take its memory's place.
#[derive(Debug, Clone)]
pub struct Rewrite {
    id: String,
    fingerprint: String,
    text: String,
}

/// A reason why a memory was not converted. It displays as one line that says how to mend it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Objection {
    #[error(transparent)]
    Violation(Violation),
    #[error(transparent)]
    NeedsJudgement(UpgradeError),
    /// The loop would no longer stop this command or edit as it did.
    #[error("the original warns of `{0}`, and the record must do so in the same way")]
    LostWarning(String),
    #[error("the record is far longer than the memory; add nothing to it")]
    Bloated,
    #[error("the record has a control character; write plain text")]
    ControlCharacter,
    #[error("the reply has no record for it")]
    NoRecord,
    #[error("the reply has several records for it; write one")]
    SeveralRecords,
    #[error("the record is about another memory; mind the labels")]
    Misplaced,
}

/// Differs once anything is changed that a rewrite depends on or would replace.
fn fingerprint(memory: &Memory) -> String {
    let Memory { text, kind, affect, global, superseded_by, .. } = memory;
    let parts =
        serde_json::json!([text, kind, affect, global, superseded_by, memory.derived_from()]);
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(parts.to_string().as_bytes()))
}

impl Task {
    pub(super) fn new(memory: &Memory, record: Record) -> Self {
        Self {
            id: memory.id.clone(),
            fingerprint: fingerprint(memory),
            record,
            kind: memory.kind.clone(),
            heading: memory.heading.clone(),
            affect: memory
                .affect
                .map(|it| sakshi_notation::Affect::clamped(it.valence, it.arousal)),
            sources: memory.derived_from().iter().map(|id| sakshi_notation::name(id)).collect(),
            refused: None,
            objections: Vec::new(),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn text(&self) -> &str {
        self.record.text()
    }

    pub fn version(&self) -> Version {
        self.record.version()
    }

    /// The names that may follow `<=@`.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// The same in a later survey only if the memory is unchanged. It lets a server that keeps no
    /// tasks tell that a rewrite is of an older text.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Why a [`TaskBatch`](super::TaskBatch) refused its last rewrite.
    pub fn objections(&self) -> &[Objection] {
        &self.objections
    }

    /// The rewrite that takes no judgement. `domain` is for a record that has none.
    pub fn upgrade(&self, domain: &str) -> Result<Rewrite, Vec<Objection>> {
        let known = Known::default().with_affect(self.affect).with_sources(&self.sources);
        match upgrade(&self.record, &known.with_domain(domain)) {
            Ok(record) => self.pass(record.text()),
            Err(error) => Err(vec![Objection::NeedsJudgement(error)]),
        }
    }

    /// Checks one record, and adds the triplets that it needs to warn of what the memory did.
    pub fn check(&self, record: &str) -> Result<Rewrite, Vec<Objection>> {
        let is_foreign =
            |c: char| c.is_control() && !"\r\n\t".contains(c) && !self.text().contains(c);
        if record.len() > 2 * self.text().len() + ROOM_TO_GROW {
            return Err(vec![Objection::Bloated]);
        }
        if record.contains(is_foreign) {
            return Err(vec![Objection::ControlCharacter]);
        }
        self.pass(record.trim())
    }

    fn pass(&self, record: &str) -> Result<Rewrite, Vec<Objection>> {
        let inspect = |text: &str| {
            let violations = check_rewrite(&self.record, &Record::parse(text), &self.sources);
            let objections: Vec<_> = violations.into_iter().map(Objection::Violation).collect();
            if objections.is_empty() { Ok(()) } else { Err(objections) }
        };
        // What is checked must be what is stored.
        let record = redact(record);
        inspect(&record)?;
        let text = keep_warnings(self.text(), &record)
            .map_err(|lost| vec![Objection::LostWarning(lost)])?;
        if text != record {
            inspect(&text)?;
        }
        Ok(Rewrite { id: self.id.clone(), fingerprint: self.fingerprint.clone(), text })
    }
}

impl Rewrite {
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether this is the memory, as it was at the survey.
    pub fn is_of(&self, memory: &Memory) -> bool {
        fingerprint(memory) == self.fingerprint
    }

    /// The record as it will be stored.
    pub fn text(&self) -> &str {
        &self.text
    }
}
