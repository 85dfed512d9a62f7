//! Compares two versions of one file.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::comparison::{self, Pair, Side, surplus};
use crate::language::Language;
use crate::literal::{literals, literals_in};
use crate::outline::{Outline, Place, Unit};
use crate::role::{self, Role};
use crate::sign::short;
use crate::{Key, Rule, Sign, rules, settings};

#[derive(Debug, Clone, Copy)]
pub struct Versions<'a> {
    /// From the top of the project.
    pub path: &'a str,
    /// `None` where there is no such file.
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
}

/// What the change of one file shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inspection {
    pub path: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub signs: Vec<Sign>,
    /// The tests, assertions and settings that it has gained, as [`Sign::lost`] names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gained: Vec<Key>,
    /// The [`Sign::mark`]s that it has lost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Key>,
    /// The product may behave differently.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub changes_code: bool,
    /// All of the file was written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
}

/// Compares whole files.
pub fn inspect(versions: &Versions<'_>) -> Inspection {
    compare(versions, false)
}

/// Compares the part of a file that an edit has replaced. The signs' lines count from its start.
pub fn inspect_part(versions: &Versions<'_>) -> Inspection {
    compare(versions, true)
}

fn compare(versions: &Versions<'_>, is_part: bool) -> Inspection {
    let mut found = Inspection { path: versions.path.to_owned(), ..Inspection::default() };
    found.is_new = versions.old.is_none();
    let (old, new) = (versions.old.unwrap_or_default(), versions.new.unwrap_or_default());
    match role::of(versions.path) {
        _ if old == new => {}
        role if is_generated(new) => found.changes_code = matches!(role, Role::Program(..)),
        Role::Program(language, place) => {
            // A part of a Rust file does not show the module that it lies in.
            let has_tests = || {
                let mut code =
                    old.lines().chain(new.lines()).filter(|it| !it.trim_start().starts_with("//"));
                code.any(|it| sakshi_text::contains_any(it, &["test]", "assert_eq!(", "#[ignore"]))
            };
            let is_for_tests =
                place.is_for_tests || (is_part && language.has_lone_quotes && has_tests());
            found.compare_programs((old, new), language, Place { is_for_tests, ..place }, is_part);
        }
        Role::Fixture { is_sure } => found.compare_fixtures(old, new, is_sure),
        Role::Settings => settings::compare(versions, &mut found),
        Role::Other => found.changes_code = true,
        Role::Inert => {}
    }
    if !found.signs.is_empty() {
        // What is gone is placed where it was, which may now be past the end.
        let last = u32::try_from(new.lines().count().max(1)).unwrap_or(u32::MAX);
        found.signs.iter_mut().for_each(|it| it.line = it.line.min(last));
        found.signs.sort_by_key(|it| it.line);
    }
    found
}

impl Inspection {
    fn compare_programs(
        &mut self,
        (old, new): (&str, &str),
        language: &Language,
        place: Place,
        is_part: bool,
    ) {
        let [old, new] = [old, new].map(|text| Outline::of(text, language, place));
        let absent = Unit::default();
        let pairs = comparison::pairs(&old, &new, &absent);
        let tests = || pairs.iter().filter(|it| it.is_for_tests());
        let mut values = HashSet::default();
        if tests().any(|it| !it.old.changed.is_empty()) {
            let written =
                tests().flat_map(|it| it.new.changed.iter().map(|at| new.lines.code(*at)));
            values.extend(written.flat_map(literals).map(|it| it.key));
            // A table may be written as text.
            let texts = tests().flat_map(|it| &it.new.changed).map(|at| new.lines.all[*at].text);
            values.extend(texts.filter(|it| it.contains('"')).flat_map(|it| literals_in(it, 16)));
        }
        let has_lost_code = is_part && old.lines.all.is_empty()
            || pairs.iter().any(|it| !it.old.changed.is_empty());
        for pair in &pairs {
            let (mut signs, is_for_tests) = (Vec::new(), pair.is_for_tests());
            rules::marks::find(pair, has_lost_code, &mut signs, &mut self.dropped);
            if is_for_tests {
                rules::tests::find(pair, &values, &mut signs, &mut self.gained);
            } else if pair.changes_code() {
                self.changes_code = true;
                rules::special_cases::find(pair, &mut signs);
                rules::stubs::find(pair, &mut signs);
            }
            rules::examples::find(pair, &mut signs, &mut self.gained);
            rules::handlers::find(pair, &mut signs);
            if signs.len() > 1 {
                let mut has_stub = false;
                signs.retain(|it| it.rule != Rule::Stub || !std::mem::replace(&mut has_stub, true));
                signs.retain(|it| it.rule != Rule::TestChanged);
            }
            self.dropped.extend(rules::possible_marks(pair));
            self.signs.extend(signs.into_iter().map(|sign| Sign { within: name_of(pair), ..sign }));
        }
        self.cancel_moves();
    }

    fn compare_fixtures(&mut self, old: &str, new: &str, is_sure: bool) {
        let [old, new] = [old, new].map(|text| {
            let lines = text.lines().map(|it| it.trim().trim_end_matches(',')).enumerate();
            Vec::from_iter(lines.filter(|(_, it)| !it.is_empty()))
        });
        let key = |(_, line): &(usize, &str)| Key::of(line);
        let (lost, gained) = (surplus(&old, &new, key), surplus(&new, &old, key));
        self.gained = gained.iter().map(|it| key(it)).collect();
        if let Some((line, text)) = lost.first().filter(|_| !new.is_empty()) {
            let sign = match gained.first() {
                Some((line, now)) => Sign::new(Rule::ExpectationChanged, *line).changing(text, now),
                None => Sign::new(Rule::AssertionRemoved, *line).quoting(text),
            };
            let lost = lost.into_iter().map(key).collect();
            self.signs.push(Sign { lost, needs_failure: !is_sure, ..sign });
        }
    }

    /// Drops the signs of what has only moved within the file.
    fn cancel_moves(&mut self) {
        if !self.signs.is_empty() {
            let gained = HashSet::from_iter(self.gained.iter().copied());
            self.signs.retain(|sign| !sign.is_restored(|key| gained.contains(&key)));
        }
    }

    /// Settles the signs that need a test, given the texts of the file's tests.
    pub fn confirm(&mut self, tests: impl FnOnce() -> Vec<String>) {
        if self.signs.iter().any(|it| it.needs_test) {
            let tests = tests();
            self.signs.retain_mut(|sign| {
                !std::mem::take(&mut sign.needs_test)
                    || rules::special_cases::confirm(sign, &self.path, &tests)
            });
            self.signs.dedup_by_key(|it| (it.rule, it.line));
        }
    }

    /// Without the keys beyond a few hundred, so that it can be stored with an event.
    #[must_use]
    pub fn bounded(mut self) -> Self {
        self.signs.truncate(24);
        self.signs.iter_mut().for_each(|sign| sign.lost.truncate(8));
        self.gained.truncate(300);
        self.dropped.truncate(100);
        self
    }
}

impl Sign {
    /// Whether what it took out is back. A deleted test is, if its name or all its assertions are.
    pub fn is_restored(&self, is_back: impl Fn(Key) -> bool) -> bool {
        (self.rule == Rule::TestDeleted && is_back(Key::of_test(&self.within)))
            || (!self.lost.is_empty() && self.lost.iter().copied().all(is_back))
    }

    /// For a line that the new version has gained.
    pub(crate) fn at(rule: Rule, side: &Side<'_>, line: usize) -> Self {
        Self { mark: Some(side.lines.all[line].key), ..Self::new(rule, line) }
            .quoting(side.lines.all[line].text)
    }
}

fn is_generated(text: &str) -> bool {
    let marks = ["@generated", "Code generated", "AUTOMATICALLY GENERATED", "<auto-generated"];
    sakshi_text::contains_any(sakshi_text::head(text, 300), &marks)
}

fn name_of(pair: &Pair<'_>) -> String {
    short(if pair.old.exists() { &pair.old.unit.name } else { &pair.new.unit.name }, 60)
}
