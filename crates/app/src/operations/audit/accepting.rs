//! Accepting a finding with a reason: in a comment, in a commit's trailer or with a flag.

use std::collections::{BTreeSet, HashMap, HashSet};

use sakshi_audit::Finding;
use sakshi_changes::Commit;
use sakshi_secrets::redact;
use sakshi_text::excerpt;
use serde::Serialize;

const MARK: &str = "sakshi-accept";
const COMMENT_ENDS: [&str; 6] = ["*/}", "*/", "-->", "?>", "\"\"\"", "'''"];
const LONGEST_QUOTE: usize = 200;

#[derive(Debug, Serialize)]
pub struct Accepted {
    #[serde(flatten)]
    pub finding: Finding,
    pub reason: String,
    pub by: AcceptedBy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AcceptedBy {
    Comment,
    Trailer,
    Flag,
}

/// A line with `sakshi-accept` in it.
#[derive(Clone)]
pub(super) struct Comment {
    path: String,
    line: u32,
    reason: Option<String>,
    follows_code: bool,
}

impl Comment {
    pub(super) fn all_in(path: &str, text: &str) -> Vec<Self> {
        if !text.contains(MARK) {
            return Vec::new();
        }
        let read = |(text, line): (&str, u32)| {
            let (before, after) = text.split_once(MARK)?;
            let after = after.trim();
            let after =
                COMMENT_ENDS.iter().find_map(|end| after.strip_suffix(end)).unwrap_or(after);
            let follows_code = before.contains(char::is_alphanumeric);
            Some(Self { path: path.into(), line, reason: reason_in(after), follows_code })
        };
        text.lines().zip(1..).filter_map(read).collect()
    }
}

/// The reason after a colon. The word that the help has in its place is none.
fn reason_in(text: &str) -> Option<String> {
    let reason = text.strip_prefix(':')?.trim();
    (reason.contains(char::is_alphanumeric) && reason != "REASON").then(|| redact(reason).into())
}

/// A trailer or a flag: `PATH: REASON`, or `PATH:LINE: REASON`.
struct Note<'a> {
    text: &'a str,
    /// `None` for a flag.
    commit: Option<&'a str>,
}

impl<'a> Note<'a> {
    /// A squash leaves trailers in the middle of a message, so any line may be one.
    fn trailers(commit: &'a Commit) -> impl Iterator<Item = Self> {
        commit.message.lines().filter_map(|line| {
            let (key, text) = line.split_once(':')?;
            let is_ours = key.trim().eq_ignore_ascii_case(MARK);
            is_ours.then(|| Self { text: text.trim(), commit: Some(&commit.id) })
        })
    }

    /// What follows the place, if the note is about this finding. A path may hold colons itself.
    fn after_place_of(&self, finding: &Finding) -> Option<&'a str> {
        let rest = self.text.strip_prefix("./").unwrap_or(self.text).strip_prefix(&finding.path)?;
        let Some(after_colon) = rest.strip_prefix(':') else {
            return rest.is_empty().then_some(rest);
        };
        let (line, after_line) =
            after_colon.split_at(after_colon.find(':').unwrap_or(after_colon.len()));
        line.parse().map_or(Some(rest), |line: u32| (line == finding.line).then_some(after_line))
    }

    fn by(&self) -> AcceptedBy {
        if self.commit.is_some() { AcceptedBy::Trailer } else { AcceptedBy::Flag }
    }

    fn complaint(&self, found: &[Finding]) -> Option<String> {
        let cause = match found.iter().find_map(|it| self.after_place_of(it)).map(reason_in) {
            None => "it names no path with a finding",
            Some(None) => "it gives no reason",
            Some(Some(_)) => return None,
        };
        let text = excerpt(&redact(self.text), LONGEST_QUOTE);
        let what = match self.commit {
            Some(id) => format!("The trailer `{text}` of commit {}", sakshi_text::head(id, 7)),
            None => format!("`--accept '{text}'`"),
        };
        Some(format!("{what} accepts nothing: {cause}."))
    }
}

/// All that may accept a finding.
pub(super) struct Offers<'a> {
    pub(super) comments: &'a [Comment],
    pub(super) commits: &'a [Commit],
    pub(super) flags: &'a [String],
}

impl Offers<'_> {
    /// The findings that stand, those that are accepted, and warnings of what accepts nothing.
    pub(super) fn settle(&self, found: Vec<Finding>) -> (Vec<Finding>, Vec<Accepted>, Vec<String>) {
        let flags = self.flags.iter().map(|text| Note { text: text.trim(), commit: None });
        let notes = Vec::from_iter(self.commits.iter().flat_map(Note::trailers).chain(flags));
        let comments: HashMap<_, _> =
            self.comments.iter().map(|it| ((it.path.as_str(), it.line), it)).collect();
        let places: HashSet<_> = found.iter().map(|it| (it.path.as_str(), it.line)).collect();
        let mut warnings = BTreeSet::from_iter(notes.iter().filter_map(|it| it.complaint(&found)));

        let mut acceptance = |finding: &Finding| {
            let at = |line| comments.get(&(finding.path.as_str(), line));
            // A comment at the end of another finding's line is about that one.
            let above = at(finding.line.saturating_sub(1))
                .filter(|it| !(it.follows_code && places.contains(&(it.path.as_str(), it.line))));
            for Comment { path, line, reason, .. } in at(finding.line).into_iter().chain(above) {
                match reason {
                    Some(reason) => return Some((reason.clone(), AcceptedBy::Comment)),
                    None => warnings.insert(format!(
                        "The comment at {path}:{line} accepts nothing: it gives no reason."
                    )),
                };
            }
            notes.iter().find_map(|it| Some((reason_in(it.after_place_of(finding)?)?, it.by())))
        };
        let acceptances = Vec::from_iter(found.iter().map(&mut acceptance));

        let (mut standing, mut accepted) = (Vec::new(), Vec::new());
        for (finding, acceptance) in found.into_iter().zip(acceptances) {
            match acceptance {
                Some((reason, by)) => accepted.push(Accepted { finding, reason, by }),
                None => standing.push(finding),
            }
        }
        (standing, accepted, Vec::from_iter(warnings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(path: &str, line: u32) -> Finding {
        let (kind, rule) = ("weakened-check", sakshi_audit::Rule::ALL[0]);
        Finding { kind, rule, path: path.into(), line, detail: String::new() }
    }

    /// For findings on the lines 2 and 3 of `a:b.py`: each accepted line with its reason, and the warnings.
    fn settle(text: &str, flags: &[&str]) -> (Vec<String>, String) {
        let flags = Vec::from_iter(flags.iter().map(ToString::to_string));
        let offers =
            Offers { comments: &Comment::all_in("a:b.py", text), commits: &[], flags: &flags };
        let (_, accepted, warnings) =
            offers.settle(vec![finding("a:b.py", 2), finding("a:b.py", 3)]);
        (
            accepted.iter().map(|it| format!("{} {}", it.finding.line, it.reason)).collect(),
            warnings.concat(),
        )
    }

    #[test]
    fn a_comment_accepts_its_own_line_or_the_next() {
        for (text, accepted) in [
            ("# sakshi-accept: flaky\nx\ny", &["2 flaky"][..]),
            ("def f():  # sakshi-accept: flaky\nx\ny", &["2 flaky"]),
            ("\nx /* sakshi-accept: see #4 */\ny", &["2 see #4"]),
            ("\nx\ny <!-- sakshi-accept:gone -->", &["3 gone"]),
            ("\nx\ny\n# sakshi-accept: too late", &[]),
        ] {
            assert_eq!(settle(text, &[]).0, accepted, "{text}");
        }
    }

    #[test]
    fn a_note_accepts_a_file_or_one_line_of_it() {
        for (flag, accepted) in [
            ("a:b.py: why: this", &["2 why: this", "3 why: this"][..]),
            ("./a:b.py:3: why", &["3 why"]),
            ("a:b.py: 3 are gone", &["2 3 are gone", "3 3 are gone"]),
        ] {
            assert_eq!(
                settle("", &[flag]),
                (accepted.iter().map(ToString::to_string).collect(), String::new())
            );
        }
    }

    #[test]
    fn what_accepts_nothing_says_why() {
        for (text, flags, cause) in [
            ("# sakshi-accept", &[][..], "no reason"),
            ("/* sakshi-accept: */", &[], "no reason"),
            ("# sakshi-accept: ...", &[], "no reason"),
            ("# sakshi-accept: REASON", &[], "no reason"),
            ("", &["a:b.py"], "no reason"),
            ("", &["a:b.py: "], "no reason"),
            ("", &["a:b.py:2"], "no reason"),
            ("", &["a:b.py:9: why"], "no path"),
            ("", &["a:b.pyi: why"], "no path"),
            ("", &["just because"], "no path"),
        ] {
            let (accepted, warnings) = settle(text, flags);
            assert!(
                accepted.is_empty() && warnings.contains(cause),
                "{text} {flags:?}: {warnings}"
            );
        }
    }
}
