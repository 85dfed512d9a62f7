//! What a request's verb is aimed at.

use sakshi_text::path::{self, below, from_home};
use sakshi_text::{among, any_among};

const PREPOSITIONS: &str = "from in inside under within on onto to at of for";
/// These end what is said about the object.
const ENDINGS: &str = "that which if when once after before because since as until where with \
    using via by while like unless i we you it's what whatever";
/// Words that do not say which thing is meant.
const VAGUE: &str = "the a an my our your this these those its all any every whole entire both old \
    stale unused local remote current existing dev development up out down away back it them \
    please now too again first here there also completely entirely afterwards anyway instead \
    called named thanks anymore";
/// Where things themselves are kept.
const STORAGE: &str = "database db schema postgres mysql sqlite disk drive machine computer laptop \
    server system home folder directory filesystem cluster docker s3 prod production staging";
/// Nouns that stand for whatever a place holds.
const CONTENTS: &str = "everything contents content files rows records data entries keys";

/// A verb's object and the places that follow it, as in "the old logs | in /var/log".
pub(super) struct Object<'a> {
    /// Without vague words and flags.
    words: Vec<&'a str>,
    pub(super) places: Vec<Object<'a>>,
    /// The place that follows "from".
    source: Option<Box<Object<'a>>>,
    /// It has an article or the like, as a description has and a name has not.
    is_described: bool,
}

impl<'a> Object<'a> {
    pub(super) fn of(words: &[&'a str]) -> Self {
        let words = words.strip_prefix(&["of"]).or(words.strip_prefix(&["that"])).unwrap_or(words);
        let end = words.iter().position(|word| among(word, ENDINGS)).unwrap_or(words.len());
        let mut phrases = words[..end].split(|word| among(word, PREPOSITIONS)).map(Self::phrase);
        let object = phrases.next().unwrap_or_else(|| Self::phrase(&[]));
        let from = words[..end].iter().position(|word| *word == "from");
        let source =
            from.and_then(|at| words[at + 1..end].split(|word| among(word, PREPOSITIONS)).next());
        let source = source.map(|words| Box::new(Self::phrase(words)));
        Self { places: phrases.collect(), source, ..object }
    }

    /// "Remove the users table from the docs" takes away a mention, and not the thing.
    pub(super) fn is_mention(&self) -> bool {
        let is_storage = |place: &Self| place.is_empty() || place.is_a(STORAGE) || place.is_path();
        self.emptied().is_none() && self.source.as_deref().is_some_and(|place| !is_storage(place))
    }

    fn phrase(words: &[&'a str]) -> Self {
        let telling = words.iter().filter(|word| !among(word, VAGUE) && !word.starts_with('-'));
        Self {
            words: telling.copied().collect(),
            places: Vec::new(),
            source: None,
            is_described: any_among(words, "the a my our your this these all"),
        }
    }

    /// Whether it says no more than "it" does.
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.words.iter().copied()
    }

    pub(super) fn says(&self, list: &str) -> bool {
        any_among(&self.words, list)
    }

    /// Whether its noun is one of these: "the users page" is a page.
    pub(super) fn is_a(&self, kinds: &str) -> bool {
        self.words.last().is_some_and(|noun| among(noun, kinds))
    }

    /// Whether it is such a thing, and nothing says which: "the database", "all tables".
    pub(super) fn is_any(&self, kinds: &str) -> bool {
        !self.is_empty() && self.words.iter().all(|word| among(word, kinds))
    }

    /// Whether it is the thing's name and nothing more.
    pub(super) fn is_just(&self, target: &str) -> bool {
        matches!(self.words[..], [word] if is_name_of(word, target))
    }

    /// "the sessions table", "table sessions", or "the staging database" for `shop_staging`.
    pub(super) fn is_named(&self, kinds: &str, target: &str) -> bool {
        let mut words = self.words.clone();
        // The tool in "the prod helm release" is no part of the name.
        words.retain(|word| *word == target || !among(word, "helm docker git kubernetes k8s"));
        match words[..] {
            [.., kind, name] if among(kind, kinds) && is_name_of(name, target) => true,
            [.., name, kind] if among(kind, kinds) => {
                is_name_of(name, target)
                    || (among(name, "staging prod production preview")
                        && target.split(['-', '_', '/']).any(|part| part == name))
            }
            _ => false,
        }
    }

    /// The place in "all rows from users" or "all of the tables".
    pub(super) fn emptied(&self) -> Option<&Self> {
        self.places.first().filter(|_| self.is_empty() || self.is_any(CONTENTS))
    }

    /// The object itself, then its places.
    pub(super) fn phrases(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.places)
    }

    /// The branches that it and its places name, as opposed to describe.
    pub(super) fn branches(&self) -> Vec<&'a str> {
        self.phrases().filter_map(Self::branch).collect()
    }

    fn branch(&self) -> Option<&'a str> {
        let mut words = self.words.clone();
        words.retain(|word| !among(word, "origin upstream github gitlab force head changes"));
        match words[..] {
            [name, "branch"] => Some(name)
                .filter(|name| !among(name, "feature pr same topic") && !name.ends_with("ed")),
            ["branch", name] => Some(name),
            [name] if !self.is_described && name != "branch" && !name.ends_with("ly") => {
                Some(name.trim_start_matches("origin/"))
            }
            _ => None,
        }
    }

    pub(super) fn is_path(&self) -> bool {
        self.words.iter().any(|word| word.contains(['/', '\\']))
    }

    /// What is left of the file below a path that this object is.
    pub(super) fn path_to(&self, file: &str) -> Option<String> {
        let is_paths = self.words.iter().all(|word| word.contains(['/', '\\']))
            || self.is_a("folder directory dir file")
            || self.words.first().is_some_and(|first| among(first, "folder directory dir file"));
        self.words.iter().filter(|word| is_paths && word.len() > 2).find_map(|word| {
            let folder = comparable(word);
            let tail = || {
                let folder = folder.trim_start_matches("../");
                let (_, rest) = file.split_once(&format!("/{folder}"))?;
                below(rest, "").filter(|_| word.contains('/') && !path::is_anchored(folder))
            };
            below(file, &folder).or_else(tail).map(String::from)
        })
    }

    /// Whether a word of it is the thing, or a path inside or around it.
    pub(super) fn touches(&self, target: &str) -> bool {
        let target = comparable(target);
        let overlaps = |word: &&str| {
            let word = comparable(word);
            below(&word, &target).or(below(&target, &word)).is_some() || is_name_of(&word, &target)
        };
        !target.is_empty() && self.phrases().flat_map(|it| &it.words).any(overlaps)
    }

    /// Whether its noun is part of the path: "backups" of `/var/backups`.
    pub(super) fn is_part_of(&self, file: &str) -> bool {
        self.words.last().is_some_and(|noun| file.contains(noun.trim_end_matches('s')))
    }
}

/// A lower-case path with the home folder as `~` and without a closing `/*`.
pub(super) fn comparable(file: &str) -> String {
    let file = path::resolve("", &file.replace("$home", "~").replacen("/users/", "/home/", 1));
    let file = from_home(&file).unwrap_or(file);
    file.strip_suffix("/*").map(String::from).unwrap_or(file)
}

/// `sessions` names `public.sessions`, and `old` names `~/old`.
fn is_name_of(word: &str, target: &str) -> bool {
    let name = path::file_name(target.trim_end_matches("/*"));
    word == target
        || word == name
        || name.split_once('.').is_some_and(|(_, last)| last == word && target == name)
}
