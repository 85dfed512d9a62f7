//! Whether a request names what a command strikes, for any tool: by its name, or in the command's own words.

use sakshi_text::{among, path};

use super::objects::{Object, comparable};
use crate::Hazard;

/// Nouns for things of any sort, which a command need not have among its words.
const SORTS: &str = "app application service site project repo repository resource instance server vm \
    machine cluster stack environment env deployment release namespace database db table bucket volume \
    disk snapshot backup function worker queue topic index image package version crate gem secret key \
    token variable var credential user account record entry file object data message branch state lock \
    rule permission ownership preview leftover obsolete abandoned orphaned broken temporary k8s \
    kubernetes helm docker github cloud";

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(singular)
}

fn singular(word: &str) -> &str {
    let word = if word == "production" { "prod" } else { word };
    word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(word)
}

/// A command's words in lower case, and its target.
pub(super) struct Struck {
    words: String,
    /// How much of them is the destructive command's, and not that of one that leads to it.
    own: usize,
    target: String,
}

impl Struck {
    pub(super) fn by(hazard: &Hazard) -> Self {
        let outer = hazard.behind.as_ref().map_or("", |it| &it.typed);
        let typed = hazard.typed.to_lowercase();
        Self {
            own: typed.len(),
            words: format!("{typed} {}", outer.to_lowercase()),
            target: hazard.target.to_lowercase(),
        }
    }

    pub(super) fn has(&self, word: &str) -> bool {
        parts(word).all(|part| parts(&self.words).any(|it| it == part))
    }

    pub(super) fn has_verb(&self, verb: &str) -> bool {
        parts(verb).all(|part| parts(&self.words[..self.own]).any(|it| it == part))
    }

    /// "The staging app" for `shop-staging`, "the resize function" for `delete-function resize`.
    pub(super) fn is_named_by(&self, object: &Object<'_>) -> bool {
        let is_elsewhere = object.is_mention()
            && !object.places.iter().flat_map(Object::words).any(|it| self.has(it));
        let is_of_target =
            |word: &str| parts(word).all(|part| parts(&self.target).any(|it| it == part));
        let is_sort =
            |word: &str| among(singular(word), SORTS) || (self.has(word) && !is_of_target(word));
        let names = |phrase: &Object<'_>| {
            let Some(noun) = phrase.words().last() else { return false };
            let is_exact =
                |word: &str| word == self.target || word == path::file_name(&self.target);
            let mut names = phrase.words().filter(|it| !is_sort(it)).peekable();
            // People say "the web instance" of what a command calls `i-0a1b2c`.
            let is_opaque = self.target.bytes().filter(u8::is_ascii_digit).count() > 2
                && !phrase.words().any(|it| it.contains(char::is_numeric));
            let says_prod = phrase.words().any(crate::targets::names_production);
            let is_unsaid = self.words.contains("prod") && !says_prod;
            match names.peek() {
                _ if phrase.words().any(is_exact) => is_sort(noun) || is_of_target(noun),
                _ if is_opaque && self.has(noun) => !is_unsaid,
                None => !is_unsaid && phrase.words().any(|it| self.has(it)),
                Some(_) => names.all(is_of_target) && !is_unsaid,
            }
        };
        !is_elsewhere && (names(object) || object.emptied().is_some_and(names))
    }

    /// Whether a word of the phrase is the file that is struck.
    pub(super) fn is_file_in(&self, phrase: &Object<'_>) -> bool {
        let file = comparable(&self.target);
        let name = path::file_name(&file);
        phrase
            .words()
            .any(|it| comparable(it) == file || it == name || Some(it) == name.strip_prefix('.'))
    }
}
