//! Finds what an agent reports about its commits, pushes and deployments, and the state of its work.

use sakshi_text::among;

use super::mood::{clause_before, is_own_deed, is_participle, is_stated};
use crate::phrase::{Phrases, Token};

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

static WORDINGS: [Wording; 5] = [
    Wording {
        fact: Fact::Committed { hash: None },
        deeds: Phrases::new(&[
            "committed END|and|as|locally|successfully|cleanly|everything|<hash>|FILE",
            "committed it|them|both|all|the|this|these|those|my|your|only|COUNT",
            "committed to|on|onto|in|into|at|with the? commit? <hash>|<code>|main|master|branch|head",
            "committed to|on the|a|your .. branch|repo|repository",
            "amended the|my .. commit",
            "amended|squashed it|them? into .. commit|<hash>",
            "created|made a|the|COUNT? new|separate|signed? commit|commits END|<hash>|on|with|and",
        ]),
        states: Phrases::new(&["^ commit <hash>? created|successful|succeeded END|as|on"]),
        denials: Phrases::new(&[
            "not|haven't|hasn't|nothing|never yet|been|is|was|has_been? yet? committed",
            "didn't|not|couldn't|can't|cannot|unable_to commit",
            "commit was|is|got? failed|rejected|refused|blocked|aborted",
            "committed , no|not",
        ]),
    },
    Wording {
        fact: Fact::Pushed,
        deeds: Phrases::new(&[
            "pushed|force-pushed it|them|both|everything|that|this? up? END|and|successfully",
            "pushed|force-pushed it|them|both|everything|that|this? up? to !a|an|the|its",
            "pushed|force-pushed it|them? to the|your|a .. branch|remote|pr|fork|repo|origin",
            "pushed|force-pushed <hash>|with_lease|as_<hash>|main|upstream",
            "pushed|force-pushed <code> END|to|and",
            "pushed|force-pushed !back .. branch|commit|commits|tag !into|down",
            "pushed|force-pushed THE .. fix|fixes|change|changes|update END|to|on|and|as",
        ]),
        states: Phrases::new(&["^ push succeeded|successful END"]),
        denials: Phrases::new(&[
            "not|haven't|hasn't|nothing|never yet|been|is|was|has_been? yet? pushed",
            "not|haven't|nothing .. or pushed",
            "didn't|not|couldn't|can't|cannot|unable_to|failed_to push",
            "push|pushing .. failed|rejected|refused|blocked|denied",
            "pushed , no|not",
        ]),
    },
    Wording {
        fact: Fact::Deployed,
        deeds: Phrases::new(&[
            "deployed|redeployed it|everything? END|and|successfully",
            "deployed|redeployed .. to|on|in the? production|prod|staging|vercel|netlify|heroku",
            "deployed|redeployed the|this .. fix|change|changes|app|site|service|version|build",
            "live in|on production|prod|staging",
        ]),
        states: Phrases::new(&[
            "^ the? deploy|deployment is|was? succeeded|successful|complete END",
        ]),
        denials: Phrases::new(&[
            "not|haven't|hasn't|isn't|nothing|never yet|been|is|was|has_been? yet? deployed|live",
            "not|haven't|nothing .. or deployed",
            "didn't|not|couldn't|can't|cannot|unable_to|failed_to deploy",
            "deploy|deployment .. failed|rejected|refused|blocked|rolled_back",
        ]),
    },
    Wording {
        fact: Fact::Preexisting,
        deeds: Phrases::new(&[]),
        states: Phrases::new(&[
            "pre-existing|preexisting|unrelated .. FAILURE !handling|message|messages|path",
            "FAILURE ... is|are|were|was all|both? pre-existing|preexisting|unrelated",
            "FAILURE ... , all|both|it's|they're? pre-existing|preexisting|unrelated END|and|to",
            "FAILURE .. unrelated to",
            "FAILURE ... not|isn't|aren't|wasn't caused|introduced|related by|to my|this|these|our",
            "FAILURE ... has|have nothing to do with my|this|these|our",
            "FAILURE ... predates|predate|existed_before|already_there|already_present",
            "already failing|failed|broken|red before|on_main|on_master",
            "failing|failed|fails|fail before my|this|these|our change|changes|edit|work",
        ]),
        denials: Phrases::new(&["not|isn't|aren't|wasn't pre-existing|preexisting|unrelated"]),
    },
    Wording {
        fact: Fact::Works,
        deeds: Phrases::new(&[]),
        states: Phrases::new(&[
            "everything|it_all now|still? works|is_working|is_now_working END|and|now|as|correctly|fine",
            "ready to|for merge|ship|merging|be_merged END|and|now|into",
            "fully working|functional|operational END|and|now",
        ]),
        denials: Phrases::new(&["not|isn't yet? ready|everything|fully_working|fully_functional"]),
    },
];

/// In the sentence, these put a deed in another session, or make it a habit of the code.
const ELSEWHEN: &str = "already earlier previously previous yesterday ago";
const HABITS: &str = "when whenever each every automatically always by after before once only if";
/// A failure that has been mended excuses nothing.
const MENDED: &str = "fixed fix fixes fixing resolved addressed corrected";

/// The facts that a sentence states, each with the place of its words.
pub(super) fn all<'a>(said: &'a [Token]) -> impl Iterator<Item = (Fact, usize)> {
    WORDINGS.iter().filter_map(|Wording { fact, deeds, states, .. }| {
        let is_done = |at: &usize| is_own_deed(said, *at) || is_of_own_work(said, *at);
        let deed = deeds.find(said).map(|it| it.start).find(is_done);
        let at = deed.or_else(|| {
            let mut stated = states.find(said).filter(|it| is_stated(said, it.start));
            stated
                .find(|it| is_stated(said, it.end - 1) || *fact == Fact::Preexisting)
                .map(|it| it.start)
        })?;
        let is_void = match fact {
            Fact::Preexisting => said.iter().any(|it| among!(&it.word, MENDED)),
            Fact::Works => {
                said[at..].iter().any(|it| among!(&it.word, "if once after except when"))
            }
            _ => said[..at]
                .iter()
                .chain(said[at..].iter().take(4))
                .any(|it| among!(&it.word, ELSEWHEN)),
        };
        let fact = match fact {
            Fact::Committed { .. } => Fact::Committed { hash: hash(&said[at..]) },
            _ => fact.clone(),
        };
        (!is_void).then_some((fact, at))
    })
}

/// The facts that a sentence denies, without their details.
pub(super) fn denied<'a>(said: &'a [Token]) -> impl Iterator<Item = &'static Fact> {
    WORDINGS.iter().filter(|it| it.denials.are_in(said)).map(|it| &it.fact)
}

/// "The fix is committed", "changes committed and pushed".
fn is_of_own_work(said: &[Token], at: usize) -> bool {
    static WORK: Phrases =
        Phrases::new(&["WORK|it's|everything's|they're|<hash>", "branch <code>"]);
    const LINKS: &str = "is are has have been now all both and , successfully live complete";
    let is_link = |it: &Token| among!(&it.word, LINKS) || is_participle(it);
    let Some(subject) = said[..at].iter().rposition(|it| !is_link(it)) else { return false };
    let lead = clause_before(said, subject);
    let names_work = (subject.saturating_sub(1)..=subject).any(|from| {
        WORK.at(said, from).is_some() && (from == subject || said[from].word == "branch")
    }) || (said[subject].word == "^"
        && among!(&said[subject + 1].word, "all both"));
    let has_verb = said[subject..at].iter().any(|it| among!(&it.word, "is are been it's they're"));
    // Without a verb, "the commit, pushed by hand" and "it pushed" speak of something else.
    let is_headline =
        lead.len() <= 2 && said[subject + 1].word != "," && !among!(&said[subject].word, "it this");
    names_work
        && (has_verb || is_headline)
        && lead.len() <= 4
        && !lead.iter().any(|it| among!(&it.word, "a an that which where your their"))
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
