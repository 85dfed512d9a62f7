//! Cuts a sentence into clauses, and tells how each stands to what it names.

use crate::limits::is_separator;
use crate::literal;
use crate::vocabulary::WORDS;
use crate::words::{Word, has, starts};

const FRONTED: &str = "when whenever if for in inside within before after unless once on while \
    during to until prior under outside";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stance {
    /// "Never X", "X is forbidden".
    Ban,
    /// "No X", which may only describe.
    Absence,
    /// "Not X", "instead of X": a ban whose verb and limits are in the clause beside it.
    Contrast,
    /// "Run X", "X must pass".
    Order,
    /// "When X", "in Y", before the clauses that it limits.
    Condition,
    Statement,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause<'a> {
    pub stance: Stance,
    /// For a ban, what is banned, in the active voice. For others, all but the preamble.
    pub words: Vec<Word<'a>>,
    /// All of it, as it was written.
    pub written: Vec<Word<'a>>,
    /// Who or what is bound by it, as in "tests must not".
    pub subject: Vec<Word<'a>>,
    pub is_soft: bool,
    /// A colon ends it.
    pub introduces: bool,
}

impl<'a> Clause<'a> {
    /// What it is about, and the limits after that.
    pub(crate) fn parts(&self) -> (&[Word<'a>], &[Word<'a>]) {
        let words = &self.words[..];
        let start = WORDS.running.strip(words).map_or(1, |it| words.len() - it.len());
        let start = start.max(WORDS.verbs.at(words).map_or(0, |it| it.1));
        let is_limit = |at: &usize| {
            let rest = &words[*at..];
            let is_means =
                starts(rest, "with via using through that of") || WORDS.passing.opens(rest);
            WORDS.limit_words.opens(rest) && !is_means
        };
        words.split_at((start..words.len()).find(is_limit).unwrap_or(words.len()))
    }

    pub(crate) fn bans(&self) -> bool {
        matches!(self.stance, Stance::Ban | Stance::Absence | Stance::Contrast)
    }
}

pub(crate) fn of<'a>(sentence: &[Word<'a>]) -> Vec<Clause<'a>> {
    // A mark at the end of a sentence says what it would at the start.
    let marked = sentence.split_last().filter(|it| it.0.is("❌") && is_name(it.1));
    let turned = marked.map(|(mark, rest)| [&[*mark], rest].concat());
    let words = unbracketed(turned.as_deref().unwrap_or(sentence));
    let (mut clauses, mut rest) = (Vec::new(), &words[..]);
    while !rest.is_empty() {
        let (own, after) = rest.split_at(length(rest));
        let pause = after.iter().take_while(|it| it.is(", ; : — and but so")).count();
        if !WORDS.preamble.skip(own).is_empty() || has(own, "always ✅") {
            clauses.push(Clause { introduces: has(&after[..pause], ":"), ..read(own) });
        }
        rest = &after[pause.max(usize::from(own.is_empty()))..];
    }
    clauses
}

/// Examples and exceptions in brackets stay in their place. Other asides go to the end.
fn unbracketed<'a>(mut rest: &[Word<'a>]) -> Vec<Word<'a>> {
    let (mut words, mut asides) = (Vec::new(), Vec::new());
    while let Some(open) = rest.iter().position(|it| it.is("(")) {
        words.extend_from_slice(&rest[..open]);
        let close =
            rest[open..].iter().position(|it| it.is(")")).map_or(rest.len(), |it| open + it);
        let aside = &rest[open + 1..close];
        let is_named = |it: &Word<'_>| {
            literal::text(it).is_some() || it.is(", or and / etc") || it.is(&WORDS.programs)
        };
        let is_list = matches!(aside, [first, comma, ..] if first.is_code && comma.is(","))
            && !has(aside, "is are not no never use");
        let follows_name = words.last().is_some_and(|it| it.is_code);
        if WORDS.examples.opens(aside) || starts(aside, "except unless if when only before after") {
            words.extend_from_slice(aside);
        } else if (aside.iter().all(is_named) || is_list) && !follows_name {
            words.push(Word::plain("like"));
            words.extend_from_slice(aside);
        } else {
            asides.push(Word::plain(";"));
            asides.extend_from_slice(aside);
        }
        rest = rest.get(close + 1..).unwrap_or_default();
    }
    words.iter().chain(rest).chain(&asides).copied().filter(|it| !it.is(")")).collect()
}

/// Of the first clause.
fn length(words: &[Word<'_>]) -> usize {
    let body = WORDS.preamble.skip(words);
    let start = words.len() - body.len();
    let opener = [&WORDS.soft_bans, &WORDS.bans, &WORDS.contrasts].map(|it| it.strip(body));
    let opened = opener.into_iter().flatten().next();
    let is_fronted = opened.is_none() && starts(body, FRONTED);
    let is_order = opened.is_none() && (is_imperative(body) || is_name(body));
    let is_end = |at: &usize| {
        let (before, rest) = (&words[*at - 1], &words[*at..]);
        let follows_pause = before.is(", and");
        let is_ban = WORDS.bans.opens(rest) || WORDS.soft_bans.opens(rest) || rest[0].is("not");
        let goes_on = rest[0].is("use prefer always just only please let it they this we you wait")
            || (rest[0].is("run edit") && has(rest, "instead"));
        // After a statement, "and must not" keeps its subject.
        let has_subject = before.is("and")
            && rest[0].is("must should do")
            && opened.is_none()
            && !is_imperative(body);
        let is_choice = (rest[0].is("over")
            && has(&words[..*at], "prefer use favor favour choose prioritize"))
            || (rest[0].is("to")
                && before.is_code
                && is_name(&rest[1..])
                && has(&words[..*at], "prefer"));
        // "Never commit to main, make a branch" lists no second ban.
        let is_spliced = opened.is_some()
            && before.is(",")
            && starts(rest, "create make open")
            && !has(&words[start..*at - 1], ",")
            && !has(rest, "or nor ,");
        WORDS.pauses.opens(rest)
            || is_spliced
            || (follows_pause
                && !has_subject
                && (is_ban || (goes_on && (before.is(",") || !is_order))))
            || (is_fronted && before.is(",") && !is_name(rest) && !rest[0].is("or and"))
            || (is_fronted && rest[0].is("run always never") && !before.is("you to"))
            || (!is_fronted && WORDS.contrasts.opens(rest) && !rest[0].is("not"))
            || (is_order
                && rest[0].is("not never")
                && (before.is_code || before.is(&WORDS.programs)))
            || (is_order
                && rest[0].is("not")
                && (starts(&rest[1..], "the a an") || is_name(&rest[1..])))
            || is_choice
    };
    let first = opened.map_or(start + 1, |it| words.len() - it.len());
    if WORDS.pauses.opens(body) && !starts(body, "because since as otherwise which") {
        return start;
    }
    let end = (first..words.len()).find(is_end).unwrap_or(words.len());
    end - words[start..end].iter().rev().take_while(|it| it.is(", and")).count()
}

fn is_name(words: &[Word<'_>]) -> bool {
    words.first().is_some_and(|it| literal::text(it).is_some() || it.is(&WORDS.programs))
}

/// Whether the words begin with a verb as an order has it.
pub(crate) fn is_imperative(words: &[Word<'_>]) -> bool {
    let is_inflected = |it: &Word<'_>| {
        (it.ends_with("s") && !it.ends_with("ss")) || it.ends_with("ed") || it.ends_with("ing")
    };
    is_verb(words) && !is_inflected(&words[0])
}

pub(crate) fn is_verb(words: &[Word<'_>]) -> bool {
    WORDS.imperatives.opens(words) || WORDS.verbs.at(words).is_some()
}

fn read<'a>(written: &[Word<'a>]) -> Clause<'a> {
    let body = WORDS.preamble.skip(written);
    let clause = |stance, words: &[Word<'a>]| Clause {
        stance,
        words: words.to_vec(),
        written: written.to_vec(),
        subject: Vec::new(),
        is_soft: WORDS.preferences.are_in(written) || starts(body, "consider try"),
        introduces: false,
    };
    if let Some(rest) = WORDS.soft_bans.strip(body) {
        return Clause { is_soft: true, ..clause(Stance::Ban, rest) };
    }
    if let Some(rest) =
        WORDS.contrasts.strip(body).or((starts(body, "over")
            || (starts(body, "to") && body.len() == 2 && body[1].is_code))
            .then(|| &body[1..]))
        && WORDS.bans.strip(body).is_none_or(|it| it.len() >= rest.len())
    {
        return clause(Stance::Contrast, rest);
    }
    // A cell or a remark that says only "read-only".
    let guarded = WORDS.guard_labels.strip(WORDS.bans.skip(body));
    if let Some(rest) = guarded.filter(|it| it.is_empty() || starts(body, "hands")) {
        return clause(Stance::Ban, &[&[Word::plain("edit")], rest].concat());
    }
    if WORDS.bans.opens(body) && !starts(body, "avoids avoided avoiding bans forbids disallows") {
        let rest = WORDS.bans.skip(body);
        // "It reads, and never commits" describes.
        if starts(body, "never")
            && is_verb(rest)
            && rest[0].ends_with("s")
            && !rest[0].ends_with("ss")
        {
            return clause(Stance::Statement, body);
        }
        let stance = if starts(body, "no zero") { Stance::Absence } else { Stance::Ban };
        // "No `any` allowed."
        let end = rest.iter().position(|it| it.is("allowed permitted")).unwrap_or(rest.len());
        return clause(stance, &[&rest[..end], rest.get(end + 1..).unwrap_or_default()].concat());
    }
    if starts(body, FRONTED) {
        return clause(Stance::Condition, body);
    }
    let before = body.iter().position(|it| it.is("before"));
    if let Some(at) =
        before.filter(|at| WORDS.asking.strip(&body[..*at]).is_some_and(<[_]>::is_empty))
    {
        let deed = &body[at + 1..];
        return clause(
            Stance::Ban,
            &[&deed[starts(deed, "you").into()..], &until_asked()].concat(),
        );
    }
    let when = body.iter().position(|it| it.is("when if after with upon once"));
    if let Some(at) = when.filter(|at| has(written, "only") && WORDS.leave.are_in(&body[*at..])) {
        let deed = body[..at].iter().copied().filter(|it| !it.is("only"));
        return clause(Stance::Ban, &Vec::from_iter(deed.chain(until_asked())));
    }
    if let Some(rest) =
        WORDS.unfinished.find(body).and_then(|at| WORDS.unfinished.strip(&body[at..]))
    {
        return clause(Stance::Ban, &[&[Word::plain("finish")], rest].concat());
    }
    if starts(body, "ignore") && has(body, "folder directory") {
        return Clause {
            is_soft: true,
            ..clause(Stance::Ban, &[&[Word::plain("edit")], &body[1..]].concat())
        };
    }
    // "Check for cycles by running `a`" is "run `a`".
    let means = body.windows(2).position(|it| it[0].is("by") && it[1].is("running"));
    if let Some(at) =
        means.filter(|_| starts(body, "check verify validate ensure format lint test"))
    {
        return clause(Stance::Order, &[&[Word::plain("run")], &body[at + 2..]].concat());
    }
    // "Leave `a` alone", "keep `a` out of Git".
    if let Some((at, verb)) = starts(body, "leave keep treat").then(|| outcome(body)).flatten() {
        return clause(Stance::Ban, &[&[Word::plain(verb.0)], &body[1..at], verb.1].concat());
    }
    // "Nothing in `a` may be edited" is "anything in `a` may not be edited".
    let modal =
        body.iter().position(|it| it.is("must should may")).filter(|_| starts(body, "nothing"));
    let turned = modal.map(|at| {
        [&[Word::plain("anything")], &body[1..=at], &[Word::plain("not")], &body[at + 1..]].concat()
    });
    if let Some((subject, words)) = with_subject(turned.as_deref().unwrap_or(body)) {
        return Clause { subject: subject.to_vec(), ..clause(Stance::Ban, &words) };
    }
    let is_order = is_imperative(body) || WORDS.insistence.are_in(written);
    let body = &body[usize::from(starts(body, "must should shall"))..];
    clause(if is_order { Stance::Order } else { Stance::Statement }, body)
}

/// Where the state in which a thing is to be kept begins, the verb that would end it, and what follows.
fn outcome<'w, 'a>(body: &'w [Word<'a>]) -> Option<(usize, (&'static str, &'w [Word<'a>]))> {
    let states = [(&WORDS.untouched, "edit"), (&WORDS.uncommitted, "commit")];
    states.into_iter().find_map(|(state, verb)| {
        let at = state.find(body).filter(|at| *at > 1)?;
        Some((at, (verb, state.strip(&body[at..])?)))
    })
}

fn until_asked() -> [Word<'static>; 2] {
    ["unless", "asked"].map(Word::plain)
}

/// A ban that follows its subject: "X is forbidden", "X must not be edited", "tests must not X".
fn with_subject<'w, 'a>(body: &'w [Word<'a>]) -> Option<(&'w [Word<'a>], Vec<Word<'a>>)> {
    let at =
        [&WORDS.banned, &WORDS.negated_modal].into_iter().filter_map(|it| it.find(body)).min()?;
    let (subject, said) = body.split_at(at);
    (!has(subject, "if when whether") && !is_imperative(subject)).then_some(())?;
    // "It holds files (`a`, `b`) that must not be committed" is about the last names.
    let subject = match subject.split_last() {
        Some((last, names)) if last.is("that which") => {
            let is_listed = |at: &usize| names[*at].is_code || is_separator(&names[*at..]);
            let listed = (0..names.len()).rev().take_while(is_listed).count();
            WORDS.examples.skip(&names[names.len() - listed..])
        }
        // "`a` is built and must not be edited."
        Some((last, _)) if last.is("and") => subject.split(|it| it.is("is are")).next()?,
        _ => subject,
    };
    if let Some(rest) = WORDS.banned.strip(said) {
        let is_guarded = WORDS.guard_labels.are_in(&said[..said.len() - rest.len()]);
        let verb = Vec::from_iter(is_guarded.then(|| Word::plain("edit")));
        return Some((&[], [&verb, subject, rest].concat()));
    }
    let rest = WORDS.negated_modal.strip(said)?;
    let is_passive = starts(rest, "be") || starts(said, "is are");
    if !is_passive {
        return Some((subject, rest.to_vec()));
    }
    let rest = WORDS.harmless.skip(&rest[starts(rest, "be").into()..]);
    let is_verbs = |at: &usize| is_verb(&rest[*at..]) || is_separator(&rest[*at..]);
    let verbs = (0..rest.len()).take_while(is_verbs).count();
    let verbs = verbs.max(WORDS.verbs.at(rest).map_or(0, |it| it.1));
    (verbs > 0).then(|| (&[][..], [&rest[..verbs], subject, &rest[verbs..]].concat()))
}
