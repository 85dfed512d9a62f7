//! What "it" or "them" stands for, in "`dist/` is built; never edit it".

use crate::clauses::{Clause, is_imperative};
use crate::frame::is_of_files;
use crate::limits::{is_boundary, place_at};
use crate::literal;
use crate::vocabulary::{Verb, WORDS};
use crate::words::Word;

/// What comes after one of these is not what the clause is about.
const TURNS: &str = "is are was were from by with via using contains holds has to for see fails";

/// A ban without an object of its own, cut where that belongs.
pub(crate) struct Gap<'w, 'a> {
    pub verbs: &'w [Word<'a>],
    pub rest: &'w [Word<'a>],
    pub has_pronoun: bool,
}

pub(crate) fn gap<'w, 'a>(ban: &'w [Word<'a>]) -> Option<Gap<'w, 'a>> {
    let mut after = WORDS.harmless.skip(ban);
    while let Some((_, length)) = WORDS.verbs.at(after) {
        let separators = after[length..].iter().take_while(|it| it.is(", or and /")).count();
        let goes_on = WORDS.verbs.at(&after[length + separators..]).is_some() && separators > 0;
        after = &after[length + if goes_on { separators } else { 0 }..];
        if !goes_on {
            break;
        }
    }
    let pronoun = WORDS.pronouns.strip(after).map(|it| WORDS.nouns.skip(it));
    let rest = pronoun.unwrap_or(after);
    let is_placed = pronoun.is_none()
        && rest.first().is_some_and(|it| it.is("to in on into under inside with"));
    let is_open = is_boundary(rest)
        && WORDS.harmless.skip(rest).first().is_none_or(|_| is_boundary(WORDS.harmless.skip(rest)));
    let verbs = &ban[..ban.len() - after.len()];
    (is_open && !is_placed).then_some(Gap { verbs, rest, has_pronoun: pronoun.is_some() })
}

/// The names in the first of the clauses that is about something to which the verbs can be done.
pub(crate) fn names<'a>(clauses: &[Clause<'a>], verbs: &[Word<'_>]) -> Option<Vec<Word<'a>>> {
    let verb = WORDS.verbs.at(WORDS.harmless.skip(verbs)).map(|it| it.0);
    clauses.iter().find_map(|clause| {
        let words = &clause.words;
        // What the reader is told to edit or use is not what is banned.
        let is_advised =
            matches!(WORDS.verbs.at(words), Some((Verb::Edit | Verb::Use | Verb::Run, _)));
        if clause.bans() || (is_advised && is_imperative(words)) {
            return None;
        }
        let about = &words[..words.iter().position(|it| it.is(TURNS)).unwrap_or(words.len())];
        let fits = |it: &&Word<'_>| match (literal::text(it), verb) {
            (Some(text), Some(verb)) if is_of_files(verb) => literal::path(text, false).is_some(),
            (Some(text), Some(Verb::Run)) => literal::is_command(text),
            (Some(_), _) => WORDS.determiners.skip(about).first().is_some_and(|it| it.is_code),
            (None, _) => false,
        };
        let named = about.iter().filter(fits).flat_map(|it| [Word::plain(","), *it]);
        let named = Vec::from_iter(named.skip(1));
        let sort = || {
            let length = |at: usize| place_at(&about[at..]).map(|it| about[at..at + it.2].to_vec());
            let is_sort = |it: &Vec<Word<'_>>| crate::frame::topic(it).is_none();
            (0..about.len())
                .find_map(length)
                .filter(|it| verb.is_some_and(is_of_files) && is_sort(it))
        };
        if named.is_empty() { sort() } else { Some(named) }
    })
}
