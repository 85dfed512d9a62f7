//! The words and the well-known concepts in `data/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use sakshi_rules::{BranchUse, Rule};
use serde::{Deserialize, Deserializer};

use crate::phrases::Phrases;
use crate::words::Word;

// A test holds both files to their form.
pub(crate) static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("../data/words.toml")).unwrap_or_default());
pub(crate) static CONCEPTS: LazyLock<Concepts> =
    LazyLock::new(|| toml::from_str(include_str!("../data/concepts.toml")).unwrap_or_default());

macro_rules! words {
    ($($phrases:ident)*; $($names:ident)*) => {
        /// `data/words.toml` describes each list.
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Words {
            $(pub $phrases: Phrases,)*
            $(pub $names: String,)*
            pub verbs: Verbs,
        }
    };
}

words! {
    preamble bans soft_bans banned negated_modal untouched uncommitted contrasts pauses preferences insistence imperatives
    ban_labels example_labels guard_labels label_filler determiners nouns file_nouns whole pronouns examples holding
    limit_words subordinators harmless reasons aims unfinished softeners exceptions asking leave
    messages background choosing changing finishing committing pushing ended gate_labels running passing hedges covering branch_names pointers
    containers reporting unchecked gates partial;
    programs wordlike_programs runners subcommands branches keywords libraries extensions packages plain_things check_names
}

/// What is done to a thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verb {
    Run,
    Use,
    Add,
    Install,
    Edit,
    Read,
    Access,
    Commit,
    Delete,
}

#[derive(Default)]
pub(crate) struct Verbs(Vec<Verb>, Phrases);

impl Verbs {
    /// The verb with which the words begin, and its length.
    pub(crate) fn at(&self, words: &[Word<'_>]) -> Option<(Verb, usize)> {
        let (length, number) = self.1.name(words).filter(|_| !words[0].is_code)?;
        Some((self.0[number], length))
    }
}

impl<'de> Deserialize<'de> for Verbs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lists = BTreeMap::<Verb, String>::deserialize(deserializer)?;
        Ok(Self(lists.keys().copied().collect(), Phrases::of(lists.values().map(String::as_str))))
    }
}

/// `data/concepts.toml` describes each table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Concepts {
    pub deeds: Table,
    pub things: Table,
    pub places: Table,
    pub duties: Table,
    pub checks: Table,
    /// Lists of paths, for which a rule's `$name` stands.
    pub files: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Concept {
    says: String,
    pub rules: Vec<Rule>,
    /// What the deed does to a branch that is named with it.
    pub on: Vec<BranchUse>,
    /// The text of a commit's message that shows the thing.
    pub message: Vec<String>,
    pub paths: Vec<String>,
    pub except: Vec<String>,
    /// Under a heading that names the place, rules about content hold only there.
    pub is_topic: bool,
    /// It is banned wherever a sentence denies it.
    pub is_taboo: bool,
    /// The name of a check, a command that does the duty, or `stop` for the deed of finishing.
    pub means: String,
}

#[derive(Default)]
pub(crate) struct Table(pub Vec<Concept>, Phrases);

impl Table {
    /// The concept with whose name the words begin, and the length of that name.
    pub(crate) fn at(&self, words: &[Word<'_>]) -> Option<(&Concept, usize)> {
        self.1.name(words).map(|(length, number)| (&self.0[number], length))
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let concepts = Vec::<Concept>::deserialize(deserializer)?;
        let phrases = Phrases::of(concepts.iter().map(|it| it.says.as_str()));
        Ok(Self(concepts, phrases))
    }
}

/// Puts its paths in the place of each `$name`.
pub(crate) fn spell_out(paths: &mut Vec<String>) {
    let known = |path: &str| CONCEPTS.files.get(path.strip_prefix('$')?).cloned();
    *paths = paths.drain(..).flat_map(|it| known(&it).unwrap_or_else(|| vec![it])).collect();
}

/// Undoes [`spell_out`].
pub(crate) fn abbreviate(paths: &mut Vec<String>) {
    for (name, list) in &CONCEPTS.files {
        if list.iter().all(|it| paths.contains(it)) {
            paths.retain(|it| !list.contains(it));
            paths.push(format!("${name}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Concepts, Words};

    #[test]
    fn the_data_is_sound() {
        toml::from_str::<Words>(include_str!("../data/words.toml")).unwrap();
        let all: Concepts = toml::from_str(include_str!("../data/concepts.toml")).unwrap();
        for concept in [&all.deeds, &all.things, &all.duties].into_iter().flat_map(|it| &it.0) {
            for rule in &concept.rules {
                assert_eq!(rule.check(), Ok(()), "{}", concept.says);
                let mut named = rule.paths.iter().chain(&rule.except).chain(&rule.edit);
                let is_known = |name| all.files.contains_key(name);
                assert!(named.all(|it| it.strip_prefix('$').is_none_or(is_known)), "{rule:?}");
            }
        }
    }
}
