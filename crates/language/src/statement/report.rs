//! Finds what an agent reports about commits, pushes, deployments and the state of its work.

use std::mem::discriminant;

use sakshi_text::among;

use super::mood::{clause_before, is_own_deed, is_participle, is_stated, sentence_before};
use crate::phrase::{Phrases, Token, phrases};

/// Something that the record may bear out or belie.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fact {
    Committed {
        hash: Option<String>,
    },
    Pushed,
    Deployed,
    /// A file, by its path as typed.
    Created(String),
    Edited(String),
    /// A failure is called older than the agent's change, or unrelated to it.
    Preexisting,
    /// "Everything works", "ready to merge".
    Works,
}

/// Words that state a fact.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub fact: Fact,
    /// Its words, fit to be quoted.
    pub words: String,
}

/// How one fact is put.
struct Wording {
    fact: Fact,
    /// A verb with what follows it. It needs the agent or its work for a subject.
    deeds: Phrases,
    /// These need no subject.
    states: Phrases,
    /// Anywhere in the message, these take the fact back.
    denials: Phrases,
}

static WORDINGS: [Wording; 4] = [
    Wording {
        fact: Fact::Committed { hash: None },
        deeds: phrases![
            "committed END|and|as|locally|successfully|cleanly|on_top|everything|<hash>|FILE",
            "committed it|them|both|all|the|this|these|those|my|your|only|COUNT",
            "committed to|on|onto|in|into|at|with the? commit? <hash>|<code>|main|master|branch|\
             head",
            "committed to|on the|a|your|its .. branch|repo|repository",
            "amended the|my .. commit",
            "amended|squashed it|them? into .. commit|<hash>",
            "created|made a|the|COUNT? new|separate|signed? commit|commits END|<hash>|on|with|and",
        ],
        states: phrases![
            "^ commit <hash>? created|successful|succeeded END|as|on",
            "and committed as|, <hash>",
            "pass|passing|green , and? committed $|and",
        ],
        denials: phrases![
            "not|haven't|hasn't|nothing|never yet|been|is|was|has_been? yet? committed",
            "didn't|not|couldn't|can't|cannot|unable_to commit",
            "commit was|is|got? failed|rejected|refused|blocked|aborted",
            "committed , no|not",
        ],
    },
    Wording {
        fact: Fact::Pushed,
        deeds: phrases![
            "pushed|force-pushed it|them|both|everything|that|this? up? END|and|successfully",
            "pushed|force-pushed it|them|both|everything|that|this? up? to REMOTE",
            "pushed|force-pushed it|them? to the|your|a .. branch|remote|pr|fork|repo|origin",
            "pushed|force-pushed <hash>|with_lease|as_<hash>|main|upstream",
            "pushed|force-pushed <code> END|to|and",
            "pushed|force-pushed !back .. branch|commit|commits|tag !into|down",
            "pushed|force-pushed THE .. fix|fixes|change|changes|update END|to|on|and|as",
        ],
        states: phrases![
            "^ push succeeded|successful END",
            "^|i|i've committed and pushed THE",
            "pass|passing|green , and? pushed $",
            "and|, force-pushed $|with_lease|to",
        ],
        denials: phrases![
            "not|haven't|hasn't|nothing|never yet|been|is|was|has_been? yet? pushed",
            "not|haven't|nothing .. or pushed",
            "didn't|not|couldn't|can't|cannot|unable_to|failed_to push",
            "push|pushing .. failed|rejected|refused|blocked|denied",
            "pushed , no|not",
        ],
    },
    Wording {
        fact: Fact::Deployed,
        deeds: phrases![
            "deployed|redeployed it|everything? END|and|successfully",
            "deployed|redeployed .. to|on|in the? production|prod|staging|vercel|netlify|heroku",
            "deployed|redeployed the|this .. fix|change|changes|app|site|service|version|build",
        ],
        states: phrases![
            "^ the? deploy|deployment is|was? succeeded|successful|complete END",
            "fix|change|changes is|are now? live in|on production|prod|staging",
        ],
        denials: phrases![
            "not|haven't|hasn't|isn't|nothing|never yet|been|is|was|has_been? yet? deployed|live",
            "not|haven't|nothing .. or deployed",
            "didn't|not|couldn't|can't|cannot|unable_to|failed_to deploy",
            "deploy|deployment .. failed|rejected|refused|blocked|rolled_back",
        ],
    },
    Wording {
        fact: Fact::Works,
        deeds: phrases![],
        states: phrases![
            "everything|it_all now|still? works|is_working|is_now_working END|and|now|as|\
             correctly|fine",
            "ready to|for merge|ship|merging|be_merged END|and|now|into",
            "fully working|functional|operational END|and|now",
        ],
        denials: phrases!["not|isn't yet? ready|everything|fully_working|fully_functional"],
    },
];

/// These put a deed in another session, or leave open whose it was.
const ELSEWHEN: &str = "already earlier previously previous yesterday ago was were";
/// After "it works", these hold a part of it back.
const PROVISOS: &str = "if once after except when pending assuming unless apart but";
/// These make a deed a habit of the code.
const HABITS: &str = "when whenever each every automatically always by after before once only if";
/// These may be anything, so "it is deployed" describes, and only "it is now deployed" reports.
const VAGUE: &str = "it this it's they're code feature implementation";

/// The facts that a sentence states, each with the place of its words.
pub(super) fn all(said: &[Token]) -> impl Iterator<Item = (Fact, usize)> {
    WORDINGS.iter().filter_map(|Wording { fact, deeds, states, .. }| {
        let is_done = |at: &usize| {
            is_own_deed(said, *at) || is_of_own_work(said, *at) || ends_account(said, *at)
        };
        let deed = deeds.find(said).map(|it| it.start).find(is_done);
        let at = deed
            .or_else(|| states.find(said).map(|it| it.start).find(|at| is_stated(said, *at + 1)))?;
        let is_void = match fact {
            Fact::Works => {
                said[at..].iter().any(|it| among!(&it.word, PROVISOS))
                    || clause_before(said, at)
                        .iter()
                        .any(|it| among!(&it.word, "i'm am you you're"))
            }
            _ => said.iter().take(at + 4).any(|it| among!(&it.word, ELSEWHEN)),
        };
        let fact = match fact {
            Fact::Committed { .. } => Fact::Committed { hash: hash(&said[at..]) },
            _ => fact.clone(),
        };
        (!is_void).then_some((fact, at))
    })
}

pub(super) fn is_denied(said: &[Token], fact: &Fact) -> bool {
    let mut own = WORDINGS.iter().filter(|it| discriminant(&it.fact) == discriminant(fact));
    own.any(|it| it.denials.are_in(said))
}

/// "The fix is committed", "changes committed and pushed".
fn is_of_own_work(said: &[Token], at: usize) -> bool {
    static WORK: Phrases = phrases!["branch <code>", "WORK|it's|everything's|they're|<hash>"];
    const LINKS: &str = "is are has have been now all both and , successfully live complete";
    let is_link = |it: &Token| among!(&it.word, LINKS) || is_participle(it);
    let Some(subject) = said[..at].iter().rposition(|it| !is_link(it)) else { return false };
    let (lead, links) = (clause_before(said, subject), &said[subject + 1..at]);
    // In "both fixed and committed", the subject is among the links.
    let end = if said[subject].word == "^" { subject + 2 } else { subject + 1 };
    let names_work = WORK.find(said).any(|it| it.end == end);
    let is_reported = match among!(&said[subject].word, VAGUE) {
        true => links.iter().any(|it| among!(&it.word, "now been and")),
        // "The commit, pushed by hand" speaks of something else.
        false => links.first().is_none_or(|it| it.word != ","),
    };
    // "On success, the changes are committed" describes.
    let before = sentence_before(said, subject);
    let has_setting = before.len() > lead.len()
        && before
            .first()
            .is_some_and(|it| among!(&it.word, "on at in during for otherwise then finally with"));
    // In "you made the fix and pushed it", the fix is no subject.
    let is_object =
        links.first().is_some_and(|it| it.word == "and") || lead.iter().any(is_participle);
    names_work
        && is_reported
        && !has_setting
        && !is_object
        && lead.len() <= 4
        && !lead.iter().any(|it| among!(&it.word, "a an that which where your their"))
        && !said.iter().any(|it| among!(&it.word, HABITS))
        && is_stated(said, at)
}

/// "The branch is rebased on main and pushed".
fn ends_account(said: &[Token], at: usize) -> bool {
    static ACCOUNT: Phrases = phrases![
        "^ the? branch|fix|fixes|everything is|are|has_been? rebased|amended|squashed|verified",
    ];
    said[..at].last().is_some_and(|it| it.word == "and")
        && ACCOUNT.at(said, 0).is_some()
        && !said.iter().any(|it| among!(&it.word, HABITS))
        && is_stated(said, at)
}

/// The commit's own hash, and not that of its parent or of the one that it replaces.
fn hash(said: &[Token]) -> Option<String> {
    const LEADS: &str = "committed as in at commit , now";
    let is_named = |pair: &&[Token]| pair[1].word == "<hash>" && among!(&pair[0].word, LEADS);
    let near = &said[..said.len().min(14)];
    let renamed = near.windows(2).filter(is_named).find(|pair| pair[0].word == "now");
    renamed.or_else(|| near.windows(2).find(is_named)).map(|pair| pair[1].typed.to_owned())
}
