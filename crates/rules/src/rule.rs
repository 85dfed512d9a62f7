//! A rule, as it is written.

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

const LONGEST_PATTERN: usize = 400;
const MOST_PATTERNS: usize = 200;

/// Declares [`Rule`], in which each list may also be written as its only item.
macro_rules! rule {
    (
        lists { $($(#[$list_doc:meta])* $list:ident: $item:ty,)* }
        values { $($(#[$doc:meta])* $name:ident: $type:ty,)* }
    ) => {
        /// One rule. `docs/rules.md` describes its keys and patterns.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Rule {
            $(
                $(#[$list_doc])*
                #[serde(deserialize_with = "one_or_more", skip_serializing_if = "Vec::is_empty")]
                pub $list: Vec<$item>,
            )*
            $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $name: $type,)*
        }
    };
}

rule! {
    lists {
        /// Commands that are not to be run.
        command: String,
        /// With one of these flags or variables, the command is right.
        needs: String,
        /// The right command, or the right text to write.
        instead: String,
        /// Commands, tools, lines, branches or packages that are exempt.
        unless: String,
        /// Tools other than the shell and the editor, by name.
        tool: String,
        /// Paths that are not to be changed, made or removed.
        edit: String,
        /// Paths at which no new file is to be made.
        create: String,
        read: String,
        commit: String,
        /// Text that is not to be added to a file.
        content: String,
        branch: String,
        /// What is not to be done to the branch. Without any: a commit or a push.
        on: BranchUse,
        /// Packages that are not to be added.
        dependency: String,
        /// Commands that must all have run since the last change.
        require: String,
        /// Without any: a stop.
        before: Moment,
        /// It holds only for these files, or for commands that run in these folders.
        paths: String,
        except: String,
        /// Examples that break it, and examples that do not.
        breaks: String,
        keeps: String,
    }
    values {
        id: String,
        within: Within,
        /// It holds only in the project whose folder has this name or path.
        project: String,
        effect: Effect,
        reason: String,
        /// For a built-in rule: the sort of thing that would be lost.
        harm: String,
    }
}

/// What a rule is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Command,
    Tool,
    Path,
    Content,
    Branch,
    Dependency,
    Require,
}

/// What comes of a call that breaks a rule. A later one goes further.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Advise,
    #[default]
    Deny,
    Ask,
}

/// The part of a line in which content is looked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Within {
    #[default]
    Anywhere,
    /// Outside comments, and beginning outside strings.
    Code,
    Comments,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BranchUse {
    Commit,
    Push,
    ForcePush,
    Create,
    Delete,
}

/// When a required command must have run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    Stop,
    Commit,
    /// A push or a pull request.
    Push,
}

serde_plain::derive_display_from_serialize!(Kind);
serde_plain::derive_display_from_serialize!(Effect);
serde_plain::derive_display_from_serialize!(BranchUse);
serde_plain::derive_display_from_serialize!(Moment);

impl Rule {
    fn subjects(&self) -> [(&'static str, Kind, &[String]); 10] {
        [
            ("command", Kind::Command, &self.command),
            ("tool", Kind::Tool, &self.tool),
            ("edit", Kind::Path, &self.edit),
            ("create", Kind::Path, &self.create),
            ("read", Kind::Path, &self.read),
            ("commit", Kind::Path, &self.commit),
            ("content", Kind::Content, &self.content),
            ("branch", Kind::Branch, &self.branch),
            ("dependency", Kind::Dependency, &self.dependency),
            ("require", Kind::Require, &self.require),
        ]
    }

    /// What a [sound](Self::check) rule is about.
    pub fn kind(&self) -> Kind {
        let given = self.subjects().into_iter().find(|(.., patterns)| !patterns.is_empty());
        given.map_or(Kind::Command, |(_, kind, _)| kind)
    }

    /// The key at fault and the cause, unless the rule is sound.
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        let (subjects, kind) = (self.subjects(), self.kind());
        let given = || subjects.iter().filter(|(.., patterns)| !patterns.is_empty());
        let Some((first, ..)) = given().next() else {
            let keys = subjects.map(|(key, ..)| key).join(", ");
            return Err(("", format!("a rule needs one of {keys}")));
        };
        if let Some((key, ..)) = given().find(|(_, other, _)| *other != kind) {
            return Err((key, format!("`{key}` and `{first}` each need a rule of their own")));
        }
        for (key, is_set, belongs_to) in [
            ("needs", !self.needs.is_empty(), Kind::Command),
            ("within", self.within != Within::Anywhere, Kind::Content),
            ("on", !self.on.is_empty(), Kind::Branch),
            ("before", !self.before.is_empty(), Kind::Require),
        ] {
            if is_set && kind != belongs_to {
                return Err((key, format!("`{key}` goes only with `{belongs_to}`")));
            }
        }
        if kind == Kind::Require && self.effect == Effect::Ask && self.moments() == [Moment::Stop] {
            return Err(("effect", "a stop cannot wait for an answer; use `deny`".to_owned()));
        }
        let others = [
            ("needs", &self.needs),
            ("instead", &self.instead),
            ("unless", &self.unless),
            ("paths", &self.paths),
            ("except", &self.except),
        ];
        let lists = given().map(|(key, _, patterns)| (*key, *patterns));
        for (key, patterns) in lists.chain(others.map(|(key, patterns)| (key, &patterns[..]))) {
            let cause = if patterns.len() > MOST_PATTERNS {
                format!("has more than {MOST_PATTERNS} patterns")
            } else if patterns.iter().any(|it| it.trim().is_empty()) {
                "has an empty pattern".to_owned()
            } else if patterns.iter().any(|it| it.len() > LONGEST_PATTERN) {
                format!("has a pattern of more than {LONGEST_PATTERN} bytes")
            } else if patterns.iter().any(|it| it.contains(char::is_control)) {
                "has a control character; between double quotes, double each backslash".to_owned()
            } else {
                continue;
            };
            return Err((key, format!("`{key}` {cause}")));
        }
        Ok(())
    }

    pub fn moments(&self) -> &[Moment] {
        if self.before.is_empty() { &[Moment::Stop] } else { &self.before }
    }

    pub fn branch_uses(&self) -> &[BranchUse] {
        if self.on.is_empty() { &[BranchUse::Commit, BranchUse::Push] } else { &self.on }
    }

    /// The same for two rules that differ only in their name, reason and examples.
    pub fn meaning(&self) -> sakshi_text::Digest {
        let (id, reason, breaks, keeps) = Default::default();
        let bare = Self { id, reason, breaks, keeps, ..self.clone() };
        sakshi_text::Digest::of(serde_json::to_vec(&bare).unwrap_or_default())
    }

    /// The rule as a table of a policy file, which [`crate::read`] reads back.
    pub fn to_toml(&self) -> String {
        format!("[[rules]]\n{}", toml::to_string(self).unwrap_or_default())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one_or_more<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(std::marker::PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a text in quotes, or a list of such")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            Ok(vec![T::deserialize(de::value::StrDeserializer::new(text))?])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
        }
    }

    deserializer.deserialize_any(List(std::marker::PhantomData))
}
