//! The turns of phrase that show how a clause is meant.

use sakshi_text::{WordFilter, among, any_among, begin_with};

use super::clauses::Sentence;
use super::verbs::{self, PROGRAMS};

/// Openings that address the agent whatever came before them.
const APPEALS: &[&str] = &[
    "please",
    "pls",
    "just",
    "kindly",
    "you can",
    "you may",
    "you should",
    "you must",
    "you could",
    "can you",
    "could you",
    "would you",
    "will you",
    "can we",
    "feel free",
    "go ahead",
    "let's",
    "lets",
    "i want",
    "i need",
    "i'd like",
    "i would like",
    "we need",
    "we have to",
    "we should",
    "we must",
    "we can",
    "we want",
    "we'll need",
    "you need",
    "you'll need",
    "you will need",
    "you have to",
    "you'll have to",
    "it's fine",
    "it is fine",
    "it's ok",
    "it is ok",
    "it's okay",
    "it is okay",
    "it's safe",
    "it is safe",
    "you're allowed",
    "you are allowed",
    "you're free",
    "you are free",
    "you have permission",
    "you have my permission",
    "i give you permission",
    "i allow",
    "i authorize",
    "i approve the",
    "i approve",
    "i'm fine",
    "i'm ok",
    "i am fine",
    "fine",
    "make sure",
    "be sure",
    "remember",
    "don't forget",
    "don't hesitate",
    "do not hesitate",
    "don't be afraid",
    "need to",
    "time to",
    "ok to",
    "okay to",
];
/// Words that may stand between an opening and its verb.
const FILLERS: &str = "to you for with if a an do go ahead ok okay yes yeah sure now also first next \
    finally afterwards again simply always safely completely fully actually get instead";
const NEGATIONS: &str = "not never don't dont no without avoid mustn't shouldn't cannot can't \
    won't stop rather didn't doesn't nobody";
/// After a negation, these put the agent at ease and forbid nothing.
const REASSURANCES: &str =
    "worry worries ask asking confirm confirmation confirming care mind problem wait bother stop";
const PROHIBITIONS: &str = "forbidden prohibited banned disallowed dangerous off-limits";
const CHECKING_BACK: &[&str] = &[
    "ask me",
    "ask first",
    "ask before",
    "check with",
    "confirm with",
    "my approval",
    "my ok",
    "my go-ahead",
    "my confirmation",
    "me first",
    "me before",
    "me know before",
    "me know first",
    "i say",
    "i confirm",
    "i tell you",
    "after i",
    "until i",
    "once i",
    "when i approve",
    "if i approve",
    "unless i",
    "after asking",
    "after checking with",
];
const RETRACTIONS: &str = "don't dont not no nope never nevermind stop wait cancel scratch forget \
    hold abort changed disregard";
const RETRACTION_FILLERS: &str = "actually do that it this mind off on yet please i my second thought thoughts after all let's oh";
const SUBJECTS: &str = "i we he she they it someone somebody people the this that there my our a \
    an it's i've we've users if when whenever before why what how who should";
/// Finite verbs, which make a clause a statement.
const PREDICATES: &str = "is are was were isn't has had does did fails failed broke breaks gives \
    gave throws hangs works worked deletes deleted wiped causes caused happened seems stays";
const SUBORDINATORS: &str = "that which if when once after before because since as until where \
    whatever what it it's they";
const AUTHORING: &str = "add write create make implement build document explain describe show \
    update change replace test block prevent";
const WORKS: &str = "script hook button command function method docs doc documentation guide \
    readme job task endpoint workflow migration tool alias option flag target section test rule";

/// The clause from its verb on, and whether what came before that addresses the agent.
pub(super) fn opening<'a, 'b>(mut words: &'b [&'a str]) -> (&'b [&'a str], bool) {
    let mut is_addressed = false;
    loop {
        if let Some(length) = leading_phrase(words, APPEALS) {
            words = &words[length..];
            is_addressed = true;
        } else if let [first, rest @ ..] = words
            && among!(first, FILLERS)
            && (is_addressed || !among!(first, "to you for with if a an"))
        {
            words = rest;
        } else if let ["do", "a", rest @ ..] | ["a", rest @ ..] = words
            && rest.first().is_some_and(|word| among!(word, "force hard git"))
        {
            words = rest;
        } else {
            return (words, is_addressed);
        }
    }
}

/// "…, but ask me first" holds back the whole sentence, unless it names an act of its own.
pub(super) fn waits_for_user(sentence: &Sentence<'_>) -> bool {
    let names_no_act =
        |words: &[&str]| !words.iter().skip(1).any(|w| verbs::is_known(verbs::plain(w)));
    sentence.clauses.iter().any(|clause| checks_back(&clause.words) && names_no_act(&clause.words))
}

fn checks_back(words: &[&str]) -> bool {
    let is_used = |word| const { &WordFilter::NONE.and_all(CHECKING_BACK) }.may_hold(word);
    let first = (0..words.len().saturating_sub(1)).find(|&at| {
        is_used(words[at])
            && is_used(words[at + 1])
            && leading_phrase(&words[at..], CHECKING_BACK).is_some()
    });
    first.is_some_and(|at| !words[..=at].iter().any(|word| is_negation(word)))
}

/// How many words the first of the phrases that starts them has.
fn leading_phrase(words: &[&str], phrases: &[&str]) -> Option<usize> {
    phrases.iter().find(|phrase| begin_with(words, phrase)).map(|phrase| phrase.split(' ').count())
}

pub(super) fn forbids(words: &[&str]) -> bool {
    let main = words.iter().take_while(|word| !among!(word, "that which"));
    let mut predicate = main.skip_while(|word| !among!(word, "is are"));
    checks_back(words)
        || predicate.any(|word| among!(word, PROHIBITIONS) || *word == "not")
        || words.first().is_some_and(|first| among!(first, PROHIBITIONS))
}

pub(super) fn is_reassurance(negated: &[&str]) -> bool {
    let mut said = negated.iter().skip(1).filter(|word| !among!(word, "need have to for"));
    said.next().is_some_and(|word| among!(word, REASSURANCES))
}

pub(super) fn is_retraction(words: &[&str]) -> bool {
    words.iter().all(|word| among!(word, RETRACTIONS) || among!(word, RETRACTION_FILLERS))
        && words.iter().any(|word| among!(word, RETRACTIONS))
        && !matches!(words, ["don't" | "not", "wait" | "stop"])
}

/// "… and the tokens table", "… and ~/b"
pub(super) fn is_noun_phrase(words: &[&str]) -> bool {
    let words = words.strip_prefix(&["the"]).unwrap_or(words);
    match words {
        [name] => !verbs::is_known(name) && !among!(name, "please thanks"),
        [name, kind] => {
            !verbs::is_known(name)
                && !among!(name, "keep leave not")
                && among!(kind, "table tables database branch branches folder directory too")
        }
        _ => false,
    }
}

/// Whether the clause leads into what a program, a text or the user is going to do or say.
pub(super) fn is_description(words: &[&str]) -> bool {
    let says = |list| any_among(words, list);
    let starts = |list| words.first().is_some_and(|first| among(first, list));
    let has_infinitive = || {
        let is_verb = |it: &str| !among!(it, "the a an my our it") && !it.contains(['/', '.']);
        words.windows(2).any(|pair| pair[0] == "to" && is_verb(pair[1]))
    };
    words.iter().any(|word| matches!(*word, "how" | "whether"))
        || starts("i'll")
        || words.starts_with(&["i", "will"])
        || words.last().is_some_and(|last| among!(last, "say says said wrote reads"))
        || (starts(AUTHORING)
            && says(WORKS)
            && (has_infinitive() || says("will should can let lets")))
        || (starts("the it this") && says("should must will") && says(WORKS))
}

/// The act in "force pushing is fine here".
pub(super) fn permitted<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let is_verdict = |pair: &[&str]| {
        among!(pair[0], "is are") && among!(pair[1], "fine ok okay allowed permitted approved")
    };
    let at = words.windows(2).position(is_verdict)?;
    Some(words[..at].iter().chain(&words[at + 2..]).map(|word| verbs::plain(word)).collect())
}

pub(super) fn is_statement(words: &[&str]) -> bool {
    let mut main = words.iter().take_while(|word| !among!(word, SUBORDINATORS));
    words.first().is_some_and(|first| among!(first, SUBJECTS))
        || main.any(|word| among!(word, PREDICATES))
}

/// What a clause is about: "the table" in "the table is unused" or "we don't need the table".
pub(super) fn topic<'a, 'b>(words: &'b [&'a str]) -> &'b [&'a str] {
    let end = words.iter().position(|word| among!(word, PREDICATES)).unwrap_or(words.len());
    let verb = words[..end].iter().rposition(|word| among!(word, "need want up"));
    &words[verb.map_or(0, |at| at + 1)..end]
}

pub(super) fn is_negation(word: &str) -> bool {
    among!(word, NEGATIONS)
}

/// The command in "reset it with `git reset --hard`".
pub(super) fn means<'a, 'b>(words: &'b [&'a str]) -> Option<&'b [&'a str]> {
    let at = words.iter().position(|word| among!(word, "with using via running"))?;
    let is_topic = words[..at].iter().any(|word| {
        among!(word, AUTHORING) || among!(word, "problem issue bug error wrong help about")
    });
    let command = &words[at + 1..];
    (!is_topic && command.first().is_some_and(|first| among!(first, PROGRAMS))).then_some(command)
}
