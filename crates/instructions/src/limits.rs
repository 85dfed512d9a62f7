//! The words that say where, when and how firmly an order holds.

use sakshi_rules::{Effect, Moment, Rule};

use crate::literal;
use crate::vocabulary::{CONCEPTS, WORDS};
use crate::words::{FOLDERS, Word, has, starts};

const PREPOSITIONS: &str = "in inside within under to into onto on from for at of against across";

#[derive(Debug, Clone, Default)]
pub(crate) struct Limits {
    pub paths: Vec<String>,
    pub except: Vec<String>,
    /// Commands or code that are exempt.
    pub unless: Vec<String>,
    pub branches: Vec<String>,
    /// Flags with which the order does not hold, and flags with which alone it does.
    pub without: Vec<String>,
    pub with: Vec<String>,
    /// Checks after which a ban is lifted.
    pub checks: Vec<String>,
    pub moments: Vec<Moment>,
    pub is_after_change: bool,
    pub is_in_message: bool,
    /// The user's word lifts it.
    pub is_until_asked: bool,
    /// It is a preference, or has an exception that cannot be checked.
    pub is_soft: bool,
    /// It holds "for" something that is not known.
    pub has_purpose: bool,
    /// It says what a thing is done for, which limits a ban and not a duty.
    pub has_aim: bool,
    /// It has a condition that cannot be checked.
    pub is_unknown: bool,
}

impl Limits {
    pub(crate) fn and(&self, words: &[Word<'_>]) -> Self {
        let mut limits = self.clone();
        limits.read(words);
        limits
    }

    pub(crate) fn read(&mut self, mut words: &[Word<'_>]) {
        while !words.is_empty() {
            words = self.read_one(words).unwrap_or_else(|| {
                let is_purpose = starts(words, "for");
                self.has_purpose |= is_purpose;
                self.is_unknown |= !is_purpose;
                next_condition(words)
            });
        }
    }

    pub(crate) fn has_moment(&self) -> bool {
        self.is_after_change || !self.moments.is_empty()
    }

    /// Gives a rule its scope and its effect.
    pub(crate) fn bind(&self, mut rule: Rule) -> Rule {
        if !self.paths.is_empty() {
            rule.paths.clone_from(&self.paths);
        }
        rule.except.retain(|it| !self.paths.contains(it) && !self.except.contains(it));
        rule.except.extend_from_slice(&self.except);
        rule.unless.extend_from_slice(&self.unless);
        if self.is_soft {
            rule.effect = Effect::Advise;
        }
        rule
    }

    fn read_one<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        let (first, rest) = words.split_first()?;
        let (is_exception, after) = (WORDS.exceptions.opens(words), next_condition(words));
        let own = &words[..words.len() - after.len()];
        if let Some(rest) = WORDS.softeners.strip(words) {
            self.is_soft = true;
            return Some(rest);
        }
        // Without its comma, "which" picks some of the things.
        if first.is(",") && starts(rest, "which") {
            return Some(after);
        }
        if let Some(rest) = WORDS.background.strip(words) {
            self.with.push("&".to_owned());
            return Some(rest);
        }
        if let Some(rest) = WORDS.messages.strip(words).filter(|it| is_boundary(it)) {
            self.is_in_message = true;
            return Some(rest);
        }
        let harmless = WORDS.harmless.strip(words).filter(|it| is_boundary(it));
        // After "in code", more places take nothing away.
        if harmless.is_some_and(|it| first.is("in") && starts(it, ", or and")) {
            return Some(after);
        }
        if let Some(rest) = harmless.or(first.is(", and or only").then_some(rest)) {
            return Some(rest);
        }
        if (is_exception || first.is("without until before")) && WORDS.leave.are_in(words) {
            self.is_until_asked = true;
            return Some(&[]);
        }
        if WORDS.ended.opens(words) {
            self.is_after_change = true;
            return Some(after);
        }
        // One more moment takes nothing from those that are known.
        if self.has_moment() && first.is("after") && self.clone().read_change(rest).is_none() {
            return Some(after);
        }
        if first.is("before prior")
            && self.read_moments(&own[..WORDS.reasons.find(own).unwrap_or(own.len())])
        {
            return Some(after);
        }
        if first.is("after when whenever if once following for on")
            && let Some(rest) = self.read_change(rest)
        {
            return Some(rest);
        }
        if first.is("without until unless before if with") && self.read_means(first, words) {
            return Some(if self.checks.is_empty() { WORDS.nouns.skip(&words[2..]) } else { &[] });
        }
        if let Some(rest) = WORDS.exceptions.strip(words) {
            return Some(self.read_exception(rest));
        }
        if let Some(rest) = first.is(PREPOSITIONS).then(|| self.read_place(rest)).flatten() {
            return Some(rest);
        }
        self.has_aim |= WORDS.aims.opens(words);
        (WORDS.reasons.opens(words) || WORDS.aims.opens(words)).then_some(after)
    }

    fn read_moments(&mut self, words: &[Word<'_>]) -> bool {
        let kinds = [
            (&WORDS.committing, Moment::Commit),
            (&WORDS.pushing, Moment::Push),
            (&WORDS.finishing, Moment::Stop),
        ];
        // "Before committing a migration" is no moment of every change.
        let is_known = |at: &usize| {
            let rest = &words[*at..];
            let is_named = |it: &Word<'_>| literal::text(it).is_some();
            !is_named(&rest[0]) && CONCEPTS.places.at(rest).is_none()
        };
        let found = kinds.into_iter().filter(|it| it.0.are_in(words)).map(|it| it.1);
        let found = Vec::from_iter(found.filter(|_| (0..words.len()).all(|at| is_known(&at))));
        self.moments.retain(|it| !found.contains(it));
        self.moments.extend_from_slice(&found);
        !found.is_empty()
    }

    /// "Editing `a`", "you change the schema", "any code changes".
    fn read_change<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        let (mut rest, mut changed) = (words, self.clone());
        while !rest.is_empty() && (rest.len() == words.len() || !ends_change(rest)) {
            let verb = WORDS.changing.strip(rest);

            let filler = || {
                rest[0].is("you you've you're we have has are is or and / a to in of config source")
            };
            rest = match verb.or_else(|| filler().then(|| &rest[1..])) {
                Some(rest) => rest,
                None => (changed.read_paths(rest))
                    .or_else(|| WORDS.determiners.strip(rest))
                    .or_else(|| WORDS.whole.strip(rest))?,
            };
        }
        WORDS.changing.are_in(&words[..words.len() - rest.len()]).then_some(())?;
        *self = Self { is_after_change: !starts(words, "writing working"), ..changed };
        Some(rest)
    }

    /// "Without `--flag`", "with `--flag`", "without running the tests".
    fn read_means(&mut self, first: &Word<'_>, words: &[Word<'_>]) -> bool {
        let flag = words.get(1).and_then(literal::text).filter(|it| literal::is_flag(it));
        match flag {
            Some(flag) if first.is("with") => self.with.push(flag.to_owned()),
            Some(flag) if first.is("without") => self.without.push(flag.to_owned()),
            _ if first.is("if with") && !has(words, "fail fails failing") => return false,
            _ => self.checks = crate::checks::named(&words[1..], false),
        }
        flag.is_some_and(|_| first.is("with without")) || !self.checks.is_empty()
    }

    fn read_exception<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> &'w [Word<'a>] {
        let words = &words[words.iter().take_while(|it| it.is(PREPOSITIONS)).count()..];
        let mut place = Self::default();
        if let Some(rest) = place.read_paths(words).filter(|it| is_boundary(it)) {
            self.except.append(&mut place.paths);
            return rest;
        }
        // "Outside of `main`" speaks of the entry point.
        if words.first().is_some_and(|it| it.text.trim_end_matches("()") == "main") {
            self.except.extend(["main.*", "cmd/", "bin/"].map(String::from));
            return &[];
        }
        let named = words.iter().filter(|it| !it.is(", and or"));
        self.is_soft |= !named.clone().all(|it| it.is_code);
        self.unless.extend(named.map_while(literal::text).map(String::from));
        &[]
    }

    fn read_place<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        let mut place = self.clone();
        place.paths.clear();
        let rest = list(words, |words| place.read_branch(words));
        let rest = rest.or_else(|| place.read_paths(words)).filter(|it| is_boundary(it))?;
        if place.paths.is_empty() {
            place.paths = std::mem::take(&mut self.paths);
        }
        *self = place;
        Some(rest)
    }

    fn read_branch<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        let words = &words[words.iter().take_while(|it| it.is("a the branch origin")).count()..];
        let (word, rest) = words.split_first()?;
        let is_called_so = starts(rest, "branch branches");
        let name = word.text.trim_start_matches("origin/");
        if is_called_so && word.is("default protected shared") {
            self.branches.extend(["main", "master"].map(String::from));
        } else if (word.is_code && is_called_so)
            || (Word::plain(name).is(&WORDS.branches) && (is_called_so || is_boundary(rest)))
        {
            self.branches.push(name.to_lowercase());
        } else {
            return None;
        }
        Some(&rest[usize::from(is_called_so)..])
    }

    /// A list of paths and well-known places.
    fn read_paths<'w, 'a>(&mut self, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
        list(words, |mut words| {
            loop {
                if let Some((paths, except, length)) = place_at(words) {
                    self.paths.extend(paths);
                    self.except.extend(except);
                    return Some(WORDS.nouns.skip(&words[length..]));
                }
                words = WORDS.determiners.strip(words)?;
            }
        })
    }
}

/// The paths with which the words begin, those that are left out of them, and the name's length.
pub(crate) fn place_at(words: &[Word<'_>]) -> Option<(Vec<String>, Vec<String>, usize)> {
    let (word, rest) = words.split_first()?;
    let is_folder = starts(rest, "folder folders directory directories dir");
    let known = CONCEPTS.places.at(words).filter(|it| it.1 > 1 || !is_folder);
    if let Some((place, length)) = known.filter(|_| !word.is_code || word.text.starts_with(".env"))
    {
        return Some((place.paths.clone(), place.except.clone(), length));
    }
    let is_name = is_folder && word.is(FOLDERS);
    let text = literal::text(word).or(is_name.then_some(word.text))?;
    let path = literal::path(text, is_folder || starts(rest, "file"))?;
    Some((vec![path], Vec::new(), 1))
}

/// Whether a name ends before these words.
pub(crate) fn is_boundary(words: &[Word<'_>]) -> bool {
    words.is_empty()
        || is_separator(words)
        || WORDS.limit_words.opens(words)
        || WORDS.harmless.opens(words)
}

pub(crate) fn is_separator(words: &[Word<'_>]) -> bool {
    starts(words, ", or and nor /") || WORDS.examples.opens(words)
}

fn ends_change(words: &[Word<'_>]) -> bool {
    starts(words, ",") || (WORDS.subordinators.opens(words) && !starts(words, "to"))
}

/// From the first condition after the first word.
pub(crate) fn next_condition<'w, 'a>(words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let is_one = |it: &Word<'_>| it.is("before after when whenever if unless except without until");
    &words[words.iter().skip(1).position(is_one).map_or(words.len(), |at| at + 1)..]
}

/// What follows one or more items with separators between them.
fn list<'w, 'a>(
    words: &'w [Word<'a>],
    mut item: impl FnMut(&'w [Word<'a>]) -> Option<&'w [Word<'a>]>,
) -> Option<&'w [Word<'a>]> {
    let mut rest = item(words)?;
    loop {
        let separators = rest.iter().take_while(|it| it.is(", or and /")).count();
        match (separators > 0).then(|| item(&rest[separators..])).flatten() {
            Some(after) => rest = after,
            None => return Some(rest),
        }
    }
}
