//! What the loop makes of a lesson's text.

mod tables;
mod traps;

use sakshi_language::sentence;
use sakshi_notation::{Affect, Flag, Granularity, Kind, Record, Version};
use sakshi_rules::{Fault, Kind as RuleKind, Rule};
use sakshi_text::{Digest, among, excerpt, head, words};

use crate::directive::{self, Lifetime};
use crate::episode::{self, Cure, Fix, predicate};
use crate::preference::LONGEST_ORDER;
use crate::trap::{Trap, cues as keys};
use traps::{depends_on_the_moment, trap_in_fix, trap_in_notation, trap_in_prose};

/// The cue of every procedure.
pub const PROCEDURE: &str = "procedure";
/// The predicate of the triplet that holds the user's own sentence.
pub(crate) const SAID: &str = "said";
/// Predicates that name a command: as a firm rule, as mere advice, and as the right way.
pub(crate) const FORBIDS: &str = "forbids";
pub(crate) const DISCOURAGES: &str = "discourages";
pub(crate) const RECOMMENDS: &str = "recommends";
/// The predicate of a triplet that holds a whole rule, as JSON.
pub(crate) const ENFORCES: &str = "enforces";
/// A longer note is a document, and what it warns of further down is not looked for.
const LONGEST_READ: usize = 2000;
const LONGEST_QUOTE: usize = 280;
const MOST_CUES: usize = 16;

#[derive(Debug)]
pub(crate) struct ParsedLesson {
    record: Record,
    pub(crate) trap: Trap,
    /// For a learned preference: the user's own sentence.
    pub(crate) said: Option<String>,
    pub(crate) fix: Option<Fix>,
    pub(crate) is_core: bool,
    pub(crate) is_procedure: bool,
    /// If it has any, it is exactly these rules.
    tables: Vec<Rule>,
    pub(crate) faults: Vec<Fault>,
}

/// The exact keys under which the loop will look for this text.
pub fn cues(text: &str) -> Vec<String> {
    let parsed = ParsedLesson::of(text);
    let mut cues: Vec<_> = parsed.trap.avoided.iter().map(keys::of_target).collect();
    cues.extend(parsed.trap.bans().iter().flat_map(|ban| keys::of_rule(&ban.rule)));
    cues.sort();
    cues.dedup();
    // A ban without its cue would not be enforced.
    let most = MOST_CUES.max(cues.len());
    if let Some(said) = &parsed.said {
        cues.push(matter_cue(said));
        cues.extend(parsed.trap.preferred.iter().map(|words| choice_cue(words)));
    }
    if let Some(fix) = &parsed.fix {
        cues.extend(fix.exact_cues());
        match fix.runs {
            None => cues.push(episode::family_cue(fix.family())),
            Some(_) => cues.extend([
                episode::claim_cue(fix.family()),
                episode::command_claims_cue(&fix.command),
            ]),
        }
    }
    cues.truncate(most);
    if parsed.is_procedure {
        cues.push(PROCEDURE.to_owned());
    }
    cues.sort();
    cues.dedup();
    cues
}

/// A lesson on one short line for an agent. All that it holds of anybody's text is in quotes.
pub fn plain_words(text: &str) -> String {
    let parsed = ParsedLesson::without_trap(text);
    match (&parsed.fix, &parsed.said) {
        _ if !parsed.tables.is_empty() => {
            let reasons = parsed.tables.iter().filter(|it| !it.reason.is_empty());
            let reason =
                reasons.map(|it| format!(" Reason: `{}`", excerpt(&it.reason, 120))).next();
            format!("{}{}", excerpt_of_rules(&parsed.tables), reason.unwrap_or_default())
        }
        (Some(fix), _) => fix.words(),
        (_, Some(said)) => format!("The user said: `{}`", excerpt(said, LONGEST_ORDER)),
        _ if let (Some(command), Some(steps)) =
            (object(&parsed.record, predicate::COMMAND), parsed.record.hint()) =>
        {
            format!(
                "When `{}` fails, these errors have had these fixes: `{}`",
                excerpt(&command, 80),
                excerpt(&steps.replace('\n', " | "), LONGEST_QUOTE)
            )
        }
        _ => format!("`{}`", excerpt(&parsed.words(), LONGEST_QUOTE)),
    }
}

/// As many of the rules in words as make one short line.
fn excerpt_of_rules(rules: &[Rule]) -> String {
    let mut line = String::new();
    for words in rules.iter().map(Rule::describe) {
        if !line.is_empty() && line.len() + words.len() > LONGEST_QUOTE {
            return line + " …";
        }
        line = if line.is_empty() { words } else { format!("{line} {words}") };
    }
    line
}

/// Whether the text is written as rules, which no other words can replace.
pub fn is_tables(text: &str) -> bool {
    !tables::read(text).0.is_empty()
}

/// The user's own sentence, if the text is a learned preference. Its bans are read from that alone.
pub fn said(text: &str) -> Option<String> {
    ParsedLesson::without_trap(text).said
}

/// The phrases by which a prompt or a call would give a memory away: each sentence of a learned
/// preference, or the whole of any other note that is too long to be there by chance.
pub fn quotable(text: &str) -> Vec<String> {
    let has_words = |text: &str, count| !text.is_ascii() || words(text).count() >= count;
    match said(text) {
        Some(said) => {
            let parts = sentence::sentences(&said).into_iter().filter(|it| has_words(it, 2));
            [&*said].into_iter().chain(parts).map(String::from).collect()
        }
        None if text.len() <= LONGEST_READ && has_words(text, 4) => vec![text.to_owned()],
        None => Vec::new(),
    }
}

/// Whether a written note is a standing order, such as "Never push to main".
pub fn is_order(text: &str) -> bool {
    let first = text.lines().next().map(sentence::sentences).unwrap_or_default();
    first.into_iter().filter_map(directive::read).any(|it| {
        it.lifetime >= Lifetime::Habit
            || (it.lifetime == Lifetime::Unsaid && !it.avoided.is_empty())
    })
}

/// Whether a heading, such as "Don't", forbids what is listed under it.
pub fn forbids_its_items(heading: &str) -> bool {
    let heading = heading.trim_start_matches(|c: char| !c.is_alphanumeric());
    matches!(&sentence::clauses(heading)[..], [only] if directive::is_ban_heading(&only.words))
}

/// The same for an order and for its opposite.
pub(crate) fn matter_cue(said: &str) -> String {
    let idle = "please always never ever don't dont do not stop from now on going forward actually the a you can";
    let lowered = said.to_lowercase();
    let telling = words(&lowered).filter(|word| !among(word, idle));
    format!("matter:{}", telling.fold(Digest::default(), Digest::and))
}

pub(crate) fn choice_cue(words: &str) -> String {
    format!("prefers:{}", keys::of_command(words))
}

impl ParsedLesson {
    pub(crate) fn of(text: &str) -> Self {
        let parsed = Self::without_trap(text);
        let trap = match (&parsed.said, &parsed.fix) {
            _ if !parsed.tables.is_empty() => {
                Trap { stated: parsed.tables.clone(), ..Trap::default() }
            }
            // The values of a faulty table are no sentences.
            _ if !parsed.faults.is_empty() && text.trim_start().starts_with("[[") => {
                Trap::default()
            }
            (Some(said), _) if depends_on_the_moment(said) => {
                let mut stated = trap_in_prose(said).stated;
                stated.retain(|rule| rule.kind() == RuleKind::Require);
                Trap { stated, ..Trap::default() }
            }
            (Some(said), _) => trap_in_prose(said),
            (_, Some(fix)) => trap_in_fix(fix),
            _ if parsed.record.version() != Version::V1 => trap_in_notation(&parsed.record),
            _ => trap_in_prose(head(text, LONGEST_READ)),
        };
        Self { trap, ..parsed }
    }

    /// With an empty trap, which saves most of the work.
    pub(crate) fn without_trap(text: &str) -> Self {
        let (tables, faults) = tables::read(text);
        let record =
            Record::parse(if tables.is_empty() { head(text, 8 * LONGEST_READ) } else { "" });
        let is_notation = record.version() != Version::V1;
        let said = object(&record, SAID).filter(|_| record.kind() == Some(Kind::Preference));
        let fix = fix(&record);
        let is_core = is_notation && record.flags().contains(&Flag::Core);
        let is_procedure = record.granularity() == Some(Granularity::Procedure);
        Self { record, trap: Trap::default(), said, fix, is_core, is_procedure, tables, faults }
    }

    pub(crate) fn words(&self) -> String {
        if !self.tables.is_empty() {
            return excerpt_of_rules(&self.tables);
        }
        self.said.clone().unwrap_or_else(|| self.record.english().short())
    }

    pub(crate) fn first_source(&self) -> Option<&String> {
        self.record.derived_from().first()
    }

    pub(crate) fn affect(&self) -> Affect {
        self.record.affect().unwrap_or_default()
    }
}

fn object(record: &Record, predicate: &str) -> Option<String> {
    let found = record.triplets().iter().find(|it| it.predicate() == predicate);
    found.map(|it| it.object().to_owned())
}

fn fix(record: &Record) -> Option<Fix> {
    let error = record.triplets().iter().find(|it| it.predicate() == predicate::ERROR)?;
    let cures = record.triplets().iter().filter_map(|it| {
        let cure = match it.predicate() {
            predicate::RAN => Cure::Ran,
            predicate::EDITED => Cure::Edited,
            predicate::WROTE => Cure::Wrote,
            predicate::REWORDED => Cure::Reworded,
            _ => return None,
        };
        Some(cure(it.object().to_owned()))
    });
    let fix = Fix {
        program: error.subject().to_owned(),
        command: object(record, predicate::COMMAND)?,
        error: error.object().to_owned(),
        signature: object(record, predicate::SIGNATURE),
        cures: cures.collect(),
        runs: object(record, predicate::RUNS).and_then(|runs| runs.parse().ok()),
    };
    (!fix.cures.is_empty()).then_some(fix)
}
