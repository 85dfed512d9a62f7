//! A failure and its fix, as a lesson's triplets hold them, and the keys that find it again.

use sakshi_analysis::signature;
use sakshi_text::path::file_name;
use sakshi_text::{Digest, contains_any, excerpt, until, words};
use serde::{Deserialize, Serialize};

use crate::masking::Masked;
use crate::obstacle::{self, Obstacle, ObstacleKind};

/// The predicates of a fix's triplets. Their subject is the program that failed.
pub(crate) mod predicate {
    pub(crate) const COMMAND: &str = "runs_as";
    pub(crate) const ERROR: &str = "fails_with";
    pub(crate) const SIGNATURE: &str = "has_signature";
    pub(crate) const RAN: &str = "fixed_by";
    pub(crate) const EDITED: &str = "fixed_in";
    pub(crate) const WROTE: &str = "fixed_with";
    pub(crate) const REWORDED: &str = "works_as";
    pub(crate) const RUNS: &str = "seen_in_runs";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cure {
    Ran(String),
    Edited(String),
    /// What the edit before it wrote. Only lessons from earlier releases have it.
    Wrote(String),
    Reworded(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Fix {
    pub(crate) program: String,
    pub(crate) command: String,
    pub(crate) error: String,
    pub(crate) signature: Option<String>,
    pub(crate) cures: Vec<Cure>,
    /// For a claim: how many runs its episodes come from.
    pub(crate) runs: Option<u32>,
}

impl Cure {
    pub(crate) fn triplet(&self) -> (&'static str, &str) {
        match self {
            Self::Ran(text) => (predicate::RAN, text),
            Self::Edited(text) => (predicate::EDITED, text),
            Self::Wrote(text) => (predicate::WROTE, text),
            Self::Reworded(text) => (predicate::REWORDED, text),
        }
    }
}

impl Fix {
    fn edits_code(&self) -> bool {
        self.cures.iter().any(|cure| matches!(cure, Cure::Edited(_)))
    }

    fn is_reworded(&self) -> bool {
        self.cures.iter().any(|cure| matches!(cure, Cure::Reworded(_)))
    }

    /// Whether the command is sure to fail again as it stands, whatever the state of the code.
    pub(crate) fn condemns_its_command(&self) -> bool {
        let is_of_form = Masked::read(&self.error).is_some()
            || obstacle::of_line(&self.error).is_some_and(|it| {
                matches!(it.kind, ObstacleKind::Program | ObstacleKind::Argument)
            });
        is_of_form && self.runs.is_none() && matches!(self.cures[..], [Cure::Reworded(_)])
    }

    /// "mismatched types" has as many fixes as places, so an edit needs an error that names something.
    fn is_told_by_its_line(&self) -> bool {
        is_specific(&self.error) && (!self.edits_code() || quotes_names(&self.error))
    }

    /// The same for the same error with the same fix, whatever the noise in the error.
    pub(crate) fn identity(&self) -> Digest {
        // A rewording is the same for any files and tests: its first new word tells it.
        let is_new =
            |word: &&str| !self.command.split(' ').any(|old| old == word.trim_matches('\''));
        let cures = self.cures.iter().map(|cure| match cure {
            Cure::Reworded(line) => {
                line.split(' ').find(is_new).map_or("", |word| file_name(until(word, b'=')))
            }
            cure => cure.triplet().1,
        });
        cures.fold(error_key(&self.error).and(&self.program), Digest::and)
    }

    /// The cues by which this very error finds it.
    pub(crate) fn exact_cues(&self) -> Vec<String> {
        // A missing module is the same whoever imports it. Other fixes are about one program.
        let program = if self.edits_code() || self.is_reworded() { &self.program } else { "" };
        let by_line =
            self.is_told_by_its_line().then(|| error_cue(error_key(&self.error), program));
        by_line.into_iter().chain(self.signature.as_deref().map(signature_cue)).collect()
    }

    /// What the episodes of one claim share. Commands may cure a whole kind of error.
    pub(crate) fn family(&self) -> Digest {
        match &self.signature {
            _ if !self.edits_code() && !self.is_reworded() && self.is_told_by_its_line() => {
                kind_key(&self.error, &self.program)
            }
            Some(signature) if !self.is_told_by_its_line() => Digest::of(signature),
            _ => error_key(&self.error).and(&self.program),
        }
    }

    /// "`a`, then an edit to `b`"
    pub(crate) fn cure_words(&self, joint: &str) -> String {
        let mut text = String::new();
        for cure in &self.cures {
            let lead = if text.is_empty() { "" } else { joint };
            text += &match cure {
                Cure::Ran(command) => format!("{lead}`{}`", excerpt(command, 120)),
                Cure::Edited(file) => format!("{lead}an edit to `{}`", excerpt(file, 80)),
                Cure::Wrote(code) => format!(" (it wrote `{}`)", excerpt(code, 120)),
                Cure::Reworded(command) => {
                    format!("{lead}running `{}` in its place", excerpt(command, 120))
                }
            };
        }
        text
    }

    pub(crate) fn words(&self) -> String {
        let error = Masked::read(&self.error)
            .map_or_else(|| excerpt(&without_long_paths(&self.error), 110), Masked::name);
        let command = excerpt(&without_long_paths(&self.command), 80);
        let (failure, joint) = match self.runs {
            Some(runs) => (format!("has failed in {runs} runs with errors like"), "; "),
            None => ("failed before with".to_owned(), ", then "),
        };
        format!("`{command}` {failure} `{error}`. What fixed it: {}.", self.cure_words(joint))
    }
}

/// A long path would push what matters out of a short quotation.
fn without_long_paths(line: &str) -> String {
    let short = |word: &str| match word.len() > 40 && word.matches('/').count() > 3 {
        true => format!("…/{}", excerpt(file_name(word), 24)),
        false => word.to_owned(),
    };
    line.split(' ').map(short).collect::<Vec<_>>().join(" ")
}

/// The cues of the lessons about a failure: first the exact ones, then that of a claim on its kind.
pub(crate) fn failure_cues(Failure { program, line, signature, .. }: &Failure) -> [String; 4] {
    let key = error_key(line);
    [
        signature_cue(&signature.to_string()),
        error_cue(key, program),
        error_cue(key, ""),
        claim_cue(kind_key(line, program)),
    ]
}

pub(crate) fn family_cue(family: Digest) -> String {
    format!("episodes:{family}")
}

pub(crate) fn claim_cue(family: Digest) -> String {
    format!("claim:{family}")
}

pub(crate) fn command_claims_cue(command: &str) -> String {
    format!("claims:{}", Digest::of(command))
}

fn signature_cue(signature: &str) -> String {
    format!("signature:{signature}")
}

fn error_cue(key: Digest, program: &str) -> String {
    format!("error:{}", key.and(program))
}

pub(crate) fn error_key(line: &str) -> Digest {
    if let Some(masked) = Masked::read(line) {
        return masked.key;
    }
    // Another checkout, build or release of a dependency has the same error.
    fn general(word: &str) -> &str {
        let is_path = word.trim_start_matches(['\'', '"', '`']).starts_with('/');
        let word = if is_path { file_name(word) } else { word };
        let is_version = word.trim_start_matches('v').starts_with(char::is_numeric)
            && word.matches('.').count() == 2;
        match word.as_bytes().windows(2).position(|pair| pair == b"0x") {
            Some(at) => &word[..at],
            None if is_version => "",
            None => word,
        }
    }
    signature::whole(&line.split([' ']).map(general).collect::<Vec<_>>().join(" "))
}

fn kind_key(line: &str, program: &str) -> Digest {
    unquoted_key(line).and(program).and("kind")
}

pub(crate) fn quotes_names(line: &str) -> bool {
    Masked::read(line).map_or_else(|| line.contains(['\'', '"', '`']), |it| it.quotes_names)
}

/// The error without the names that it quotes.
pub(crate) fn unquoted_key(line: &str) -> Digest {
    if let Some(masked) = Masked::read(line) {
        return masked.kind;
    }
    let unquoted: String = line.split(['\'', '"', '`', '‘', '’']).step_by(2).collect();
    error_key(&unquoted)
}

/// Whether the line alone tells one failure from another. A failed assertion could be any test's.
pub(crate) fn is_specific(line: &str) -> bool {
    if let Some(masked) = Masked::read(line) {
        return masked.is_specific;
    }
    let vague = [
        "assert",
        "expected",
        "could not compile",
        "test failed",
        "tests failed",
        "build fail",
        " failed, ",
        " failed in ",
        "exit code",
        "exit status",
        "make: ***",
    ];
    obstacle::of_line(line).is_some_and(|it| !it.name.is_empty())
        || (words(line).nth(2).is_some()
            && (words(line).nth(5).is_some() || signature::names_cause(line))
            && !contains_any(&line.to_lowercase(), &vague))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub(crate) program: String,
    pub(crate) line: String,
    pub(crate) signature: Digest,
    pub(crate) obstacle: Option<Obstacle>,
    /// Its closing lines and what they quote, any of which may be a command that it suggests.
    #[serde(default)]
    pub(crate) hints: Vec<Digest>,
}

/// A lesson's first line quotes this much of a command or an error. The lines below it hold them whole.
pub(crate) const HEAD_QUOTE: usize = 70;
