//! Lays policy files over the default, and remembers where each value came from.

use std::collections::BTreeMap;
use std::fmt;

use sakshi_model::FindingKind;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::range::Fault;
use crate::{DEFAULT_JSON, DEFAULT_TOML, Policy, TeamRules, lazy_table, notify, salvage};

/// The tables that a repository's own file may set. None of them can allow or run anything.
const OPEN_TO_REPOSITORIES: [&str; 6] = ["loop", "churn", "stall", "stuck", "checks", "stop"];

/// Every hook parses a file's settings.
const LARGEST_SETTINGS: usize = 64 << 10;
/// Past this many faults, the rest of a file is passed over. Each costs a hook some time.
const MOST_FAULTS: usize = 32;
/// A fault that names no key of the file is looked for among this many.
const MOST_SUSPECTS: usize = 24;

/// Who wrote a policy file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The user, who may set anything.
    User,
    /// A repository, which may only tune thresholds, name checks, add rules and block more stops.
    Repository,
}

/// Where a value was set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingSource {
    /// The file or flag.
    pub source: String,
    /// The line, if it was a file.
    pub line: Option<usize>,
}

impl fmt::Display for SettingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Why a policy file, or part of one, was not taken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct PolicyError {
    place: SettingSource,
    cause: String,
}

impl PolicyError {
    pub(crate) fn new(place: SettingSource, cause: String) -> Self {
        Self { place, cause }
    }
}

/// The parts of a file that are not in force.
#[derive(Debug, Clone, Default)]
pub struct SkippedParts {
    /// What its author may not set, or can hardly have meant.
    pub ignored: Vec<PolicyError>,
    /// What is not TOML, or no valid setting.
    pub faults: Vec<PolicyError>,
}

/// One value of the policy in force.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    /// The names of its tables, then its own.
    pub key: Vec<String>,
    pub value: Value,
    /// Where it was set; `None` for a default.
    pub place: Option<SettingSource>,
}

/// The default policy with any number of files laid over it, later ones winning key by key.
#[derive(Debug, Clone)]
pub struct Layers {
    stop_kinds: Vec<FindingKind>,
    policy: Policy,
    overrides: Table,
    places: BTreeMap<Vec<String>, SettingSource>,
}

impl Layers {
    /// The default policy alone. `stop_kinds` are the findings for which a stop could be blocked.
    pub fn new(stop_kinds: Vec<FindingKind>) -> Self {
        let (policy, overrides, places) = Default::default();
        Self { stop_kinds, policy, overrides, places }
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Takes the policy in force.
    pub fn into_policy(self) -> Policy {
        self.policy
    }

    /// Lays a file over what is there, and returns a complaint for each part that its author may
    /// not set or can hardly have meant. After an error, nothing has changed.
    pub fn add_file(
        &mut self,
        name: &str,
        text: &str,
        trust: Trust,
    ) -> Result<Vec<PolicyError>, PolicyError> {
        let mut layers = self.clone();
        let SkippedParts { ignored, faults } = layers.add_sound_parts(name, text, trust);
        let of_rules = layers.policy.written_rules().1.into_iter().map(|(_, fault)| fault);
        let of_rules = of_rules.filter(|fault| fault.place.source == name);
        faults.into_iter().chain(of_rules).next().map_or(Ok(()), Err)?;
        *self = layers;
        Ok(ignored)
    }

    /// The same, but a fault costs only its own key or statement. [`Policy::written_rules`] has
    /// the faults of its rules.
    pub fn add_sound_parts(&mut self, name: &str, text: &str, trust: Trust) -> SkippedParts {
        let (settings, rules) = sakshi_rules::split(text);
        let mut written = std::mem::take(&mut self.policy.written);
        written.add(name, rules, trust);
        let settings = settings.trim_end();
        let is_cut = settings.len() > LARGEST_SETTINGS;
        let whole_lines =
            sakshi_text::head(settings, LARGEST_SETTINGS).rsplit_once('\n').unwrap_or_default().0;
        let mut skipped =
            self.add_settings(name, if is_cut { whole_lines } else { settings }, trust);
        skipped.faults.extend(is_cut.then(|| PolicyError {
            place: SettingSource { source: name.to_owned(), line: None },
            cause: format!(
                "apart from its rules, it is larger than {} KiB",
                LARGEST_SETTINGS >> 10
            ),
        }));
        self.policy.written = written;
        skipped
    }

    fn add_settings(&mut self, name: &str, text: &str, trust: Trust) -> SkippedParts {
        let place = |line| SettingSource { source: name.to_owned(), line };
        let (mut lines, mut faults) = (BTreeMap::new(), Vec::new());
        let parsed = text.parse::<Table>().and_then(|table| Ok((table, DeTable::parse(text)?)));
        let mut table = match parsed {
            Ok((table, spanned)) => {
                note_lines(spanned.get_ref(), text, &mut Vec::new(), &mut lines);
                table
            }
            Err(error) => {
                let line = error.span().map(|span| line_at(text, span.start));
                let cause = error.message().trim().to_owned();
                faults.push(PolicyError { place: place(line), cause });
                let mut table = Table::new();
                for statement in salvage::statements(text) {
                    let start = Some(statement.line);
                    if statement.is_faulty && start > line && faults.len() < MOST_FAULTS {
                        let cause = "this is not TOML".to_owned();
                        faults.push(PolicyError { place: place(start), cause });
                    }
                    let keys = leaves(statement.table.clone(), &[]).into_iter();
                    lines.extend(keys.map(|(key, _)| (key, statement.line)));
                    merge(&mut table, statement.table);
                }
                table
            }
        };
        let place_of = |key: &[String]| {
            place((1..=key.len()).rev().find_map(|length| lines.get(&key[..length]).copied()))
        };

        let mangled = |line| PolicyError {
            place: place(Some(line)),
            cause: "`\\t`, `\\n` and the like between double quotes are control characters; \
                    in a path, double each backslash"
                .to_owned(),
        };
        let mut ignored: Vec<_> = salvage::mangled_paths(text).map(mangled).collect();
        table.retain(|key, _| {
            let allowed = trust == Trust::User || OPEN_TO_REPOSITORIES.contains(&key);
            if !allowed {
                let cause = format!(
                    "`{key}` is ignored: a repository's policy can only set {}, and add `[[rules]]` tables",
                    OPEN_TO_REPOSITORIES.join(", ")
                );
                ignored.push(PolicyError { place: place_of(&[key.to_owned()]), cause });
            }
            allowed
        });
        if table.is_empty() {
            return SkippedParts { ignored, faults };
        }
        if trust == Trust::Repository {
            self.keep_blocking(&mut table);
        }
        for _ in 0..MOST_FAULTS {
            let fault = match self.build(&table) {
                Ok(built) => {
                    (self.policy, self.overrides) = built;
                    let keys = leaves(table, &[]).into_iter();
                    self.places.extend(keys.map(|(key, _)| (key.clone(), place_of(&key))));
                    return SkippedParts { ignored, faults };
                }
                Err(fault) => fault,
            };
            let named =
                Vec::from_iter(fault.0.replace(']', "").split(['.', '[']).map(String::from));
            let cause = sakshi_text::in_plain_words(fault.1.lines().next().unwrap_or_default());
            let cause = format!("`{}`: {cause}", fault.0);
            faults.push(PolicyError { place: place_of(&named), cause });
            table = self.without_cause(&table, &named, &fault);
        }
        let cause = format!("it has {MOST_FAULTS} faults or more, so none of it is in force");
        faults.push(PolicyError { place: place(None), cause });
        SkippedParts { ignored, faults }
    }

    /// Adds the findings that block a stop so far to the table's own list, so that it can only tighten the gate.
    fn keep_blocking(&self, table: &mut Table) {
        let list = table.get_mut("stop").and_then(|it| it.get_mut("block")?.as_array_mut());
        let Some(list) = list else { return };
        let blocking = self.policy.stop.block.iter().map(|kind| Value::from(kind.as_str()));
        let missing = Vec::from_iter(blocking.filter(|kind| !list.contains(kind)));
        list.extend(missing);
    }

    /// Sets the mode, as a flag or a variable does.
    pub fn set_mode(&mut self, mode: crate::Mode, source: &str) {
        self.policy.mode = mode;
        self.set(&["mode"], mode.to_string(), source);
    }

    /// Sets the team's database, as a variable does.
    pub fn set_team_url(&mut self, url: String, source: &str) {
        self.policy.team.url = Some(url.clone().into());
        self.set(&["team", "url"], url, source);
    }

    fn set(&mut self, key: &[&str], value: String, source: &str) {
        let key = Vec::from_iter(key.iter().map(ToString::to_string));
        let Some((name, tables)) = key.split_last() else { return };
        let leaf = Table::from_iter([(name.clone(), value.into())]);
        merge(&mut self.overrides, salvage::nested(tables, leaf));
        self.places.insert(key, SettingSource { source: source.to_owned(), line: None });
    }

    /// The policy under a file that has nothing but a good `[team]`. Joining a team writes such a
    /// file, and should not make every hook build its whole policy twice.
    fn with_team_alone(&self, overrides: &Table) -> Option<Policy> {
        let team = overrides.get("team").filter(|_| overrides.len() == 1)?;
        let team: TeamRules = team.clone().try_into().ok()?;
        team.validate().ok().map(|()| Policy { team, ..self.policy.clone() })
    }

    /// The policy and the overrides with one more table laid over them.
    fn build(&self, table: &Table) -> Result<(Policy, Table), Fault> {
        let mut overrides = self.overrides.clone();
        merge(&mut overrides, table.clone());
        if let Some(policy) = self.with_team_alone(&overrides) {
            return Ok((policy, overrides));
        }
        let whole = over_needed_defaults(overrides.clone());
        let policy: Policy = serde_path_to_error::deserialize(whole).map_err(|error| {
            let (key, cause) = (error.path().to_string(), error.inner().message());
            let may_be_secret = key.starts_with("notify") || key.starts_with("team");
            (key, if may_be_secret { notify::discreet(cause) } else { cause.to_owned() })
        })?;
        policy.validate(&self.stop_kinds).map(|()| (policy, overrides))
    }

    /// The table less what causes a fault. That may be another key than the one named: a value can
    /// put its neighbour's default out of range.
    fn without_cause(&self, table: &Table, named: &[String], fault: &Fault) -> Table {
        let known = &named[..salvage::reach(table, named)];
        let keys = leaves(table.clone(), &[]).into_iter().map(|(key, _)| key);
        let suspects = keys.filter(|key| key.len() > known.len() && key.starts_with(known));
        let mut trials = suspects.take(MOST_SUSPECTS).map(|key| salvage::without(table, &key));
        let is_mended = |trial: &Table| self.build(trial).err().is_none_or(|it| it.0 != fault.0);
        trials.find(is_mended).unwrap_or_else(|| salvage::without(table, known))
    }

    /// Every value in force, in the order of the default policy. Tokens and URLs are hidden.
    pub fn settings(&self) -> Vec<Setting> {
        let setting = |(key, value): (Vec<String>, Value)| Setting {
            place: self.places.get(&key).cloned(),
            value: notify::masked(&key, &value).unwrap_or(value),
            key,
        };
        leaves(over_defaults(self.overrides.clone()), &[]).into_iter().map(setting).collect()
    }
}

fn over_defaults(overrides: Table) -> Table {
    let mut table: Table = DEFAULT_TOML.parse().unwrap_or_default();
    table.extend(tuning());
    merge(&mut table, overrides);
    table
}

/// The same without the large tables that nothing overrides, since every hook comes this way.
fn over_needed_defaults(overrides: Table) -> Table {
    let mut table: Table = lazy_table::built_in(DEFAULT_JSON);
    let parts = lazy_table::LAZY_TABLES.iter().filter(|(name, _)| overrides.contains_key(*name));
    table.extend(parts.map(|(name, json)| ((*name).to_owned(), lazy_table::built_in(json))));
    table.extend(overrides.contains_key("appraisal").then(tuning).flatten());
    merge(&mut table, overrides);
    table
}

fn tuning() -> Option<(String, Value)> {
    Some(("appraisal".to_owned(), Value::try_from(sakshi_appraisal::Tuning::mended()).ok()?))
}

fn merge(under: &mut Table, over: Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => merge(inner, value),
            (Some(held), value) => *held = value,
            (None, value) => drop(under.insert(key, value)),
        }
    }
}

/// A table's own values come before its tables', as TOML needs them.
fn leaves(table: Table, path: &[String]) -> Vec<(Vec<String>, Value)> {
    let (mut own, mut nested) = (Vec::new(), Vec::new());
    for (name, value) in table {
        let key = [path, &[name]].concat();
        match value {
            Value::Table(inner) => nested.extend(leaves(inner, &key)),
            value => own.push((key, value)),
        }
    }
    own.extend(nested);
    own
}

fn note_lines(
    table: &DeTable<'_>,
    text: &str,
    key: &mut Vec<String>,
    lines: &mut BTreeMap<Vec<String>, usize>,
) {
    for (name, value) in table {
        key.push(name.get_ref().to_string());
        lines.insert(key.clone(), line_at(text, name.span().start));
        if let DeValue::Table(inner) = value.get_ref() {
            note_lines(inner, text, key, lines);
        }
        key.pop();
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', sakshi_text::head(text, offset).as_bytes()).count() + 1
}
