//! The policy's rules for interruptions, effort and convergence, in the terms of the budget kernel.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jiff::civil::Time;
use sakshi_budget::settings::{Allocation, Route};
use sakshi_budget::{Scope, Settings, Unit, reference};
use sakshi_text::path::file_name;
use serde::{Deserialize, Serialize};

use crate::Fault;

/// The longest that a hook waits at a stop. The hosts' time-outs are set above it.
const LONGEST_WAIT: u32 = 600;

/// The `[budget]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BudgetRules {
    daily_interrupts: u32,
    base: Unit,
    cap: Unit,
    high_stakes: Unit,
    hard_cap: Option<u32>,
    /// Commands that are always put to the person, each given by its first words.
    pub always_ask: Vec<String>,
    always_ask_stakes: Option<Unit>,
    quiet_hours: Option<QuietHours>,
    /// The IANA name of the zone whose day and hours count, if it is not the system's.
    pub time_zone: Option<String>,
    /// How long an agent that stops with a question open waits for the answer.
    pub wait_seconds: u32,
    pub stakes: Stakes,
    #[serde(default)]
    projects: BTreeMap<String, Allocation>,
    run: Option<Allocation>,
    subagent: Option<Allocation>,
    effort: Effort,
    pub convergence: Convergence,
    #[serde(skip)]
    root_policy: OnceLock<sakshi_budget::Policy>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stakes {
    pub destructive: Unit,
    pub stuck: Unit,
    pub circling: Unit,
    pub failing: Unit,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Effort {
    medium: Unit,
    high: Unit,
    ceiling: String,
    #[serde(default)]
    models: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Convergence {
    cosmetic_run: u32,
    pub max_transient_retries: u32,
}

/// The keys of `[budget]` that decide who is interrupted. A team has one set of them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TeamTerms {
    /// The ceiling of every scope that has no lower one.
    pub daily_interrupts: u32,
    base: Unit,
    cap: Unit,
    high_stakes: Unit,
    hard_cap: Option<u32>,
    quiet_hours: Option<QuietHours>,
    projects: BTreeMap<String, Allocation>,
    run: Option<Allocation>,
    subagent: Option<Allocation>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct QuietHours(Time, Time);

impl From<QuietHours> for String {
    fn from(QuietHours(from, to): QuietHours) -> Self {
        format!("{}-{}", from.strftime("%H:%M"), to.strftime("%H:%M"))
    }
}

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        let hours = text.split_once(['-', '–']).and_then(|(from, to)| time(from).zip(time(to)));
        let wrong = || format!("{text:?} is not a span of hours such as \"22:00-07:00\"");
        hours.map(|(from, to)| Self(from, to)).ok_or_else(wrong)
    }
}

/// Who is asking, from the outside in. What is not known is left out, with all below it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Asker<'a> {
    /// The project's name: its folder, or what its events call it.
    pub project: Option<&'a str>,
    pub run: Option<&'a str>,
    pub agent: Option<&'a str>,
}

impl BudgetRules {
    /// What these rules would give a team.
    pub fn terms(&self) -> TeamTerms {
        let Self { daily_interrupts, base, cap, high_stakes, hard_cap, quiet_hours, .. } = *self;
        let (projects, run, subagent) = (self.projects.clone(), self.run, self.subagent);
        TeamTerms {
            daily_interrupts,
            base,
            cap,
            high_stakes,
            hard_cap,
            quiet_hours,
            projects,
            run,
            subagent,
        }
    }

    /// These rules under other terms, or what is wrong with those.
    pub fn under(&self, terms: &TeamTerms) -> Result<Self, String> {
        let TeamTerms { daily_interrupts, base, cap, high_stakes, hard_cap, quiet_hours, .. } =
            *terms;
        let (projects, run, subagent) = (terms.projects.clone(), terms.run, terms.subagent);
        let rules = Self {
            daily_interrupts,
            base,
            cap,
            high_stakes,
            hard_cap,
            quiet_hours,
            projects,
            run,
            subagent,
            ..self.clone()
        };
        rules.validate().map(|()| rules).map_err(|(key, cause)| format!("`{key}`: {cause}"))
    }

    /// When the quiet hours end, if this time of the day is in them.
    pub fn quiet_until(&self, now: Time) -> Option<Time> {
        let QuietHours(from, to) = self.quiet_hours?;
        let is_quiet = if from < to { (from..to).contains(&now) } else { now >= from || now < to };
        is_quiet.then_some(to)
    }

    /// The kernel's policy, for the root scope.
    pub fn kernel_policy(&self) -> sakshi_budget::Policy {
        self.root_policy().clone()
    }

    /// The same, built only once, since every event asks for its effort.
    pub fn root_policy(&self) -> &sakshi_budget::Policy {
        self.root_policy.get_or_init(|| self.for_asker(Asker::default()).0)
    }

    /// The asker's scope, and the kernel's policy with the allocations of that scope's chain.
    pub fn for_asker(&self, asker: Asker<'_>) -> (sakshi_budget::Policy, Scope) {
        let named = |name: &str| {
            self.projects.get(name).or_else(|| self.projects.get(file_name(name))).copied()
        };
        let levels = [
            (asker.project, asker.project.and_then(named)),
            (asker.run, self.run),
            (asker.agent, self.subagent),
        ];
        let (mut settings, mut scope) = (self.settings(), Scope::default());
        for (name, allocation) in levels.into_iter().map_while(|(name, it)| Some((name?, it))) {
            scope = scope.child(name);
            settings.budget.scopes.extend(allocation.map(|it| (scope.to_string(), it)));
        }
        // A policy is checked as it is loaded, so this cannot fail.
        (sakshi_budget::Policy::new(settings).unwrap_or_else(|_| reference::pack()), scope)
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.name, settings.version) = ("sakshi".to_owned(), "1".to_owned());
        let budget = &mut settings.budget;
        (budget.daily_interrupts, budget.hard_cap) = (self.daily_interrupts, self.hard_cap);
        (budget.base, budget.cap, budget.high_stakes) = (self.base, self.cap, self.high_stakes);
        settings.judgment.always_ask_stakes = self.always_ask_stakes;
        settings.convergence.cosmetic_run = Some(self.convergence.cosmetic_run);
        settings.convergence.max_transient_retries = self.convergence.max_transient_retries;
        let Effort { medium, high, ceiling, models } = &self.effort;
        let route = |(from, level): (Unit, &str)| Route::new(from.get(), level, "");
        settings.effort.routes =
            [(*high, "high"), (*medium, "medium"), (Unit::ZERO, "low")].map(route).into();
        (settings.effort.ceiling, settings.effort.models) = (ceiling.clone(), models.clone());
        settings
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        crate::within("budget.wait_seconds", self.wait_seconds.into(), 0.0, LONGEST_WAIT.into())?;
        if let Some(at) = self.always_ask.iter().position(|command| command.trim().is_empty()) {
            return Err((format!("budget.always_ask[{at}]"), "a command is empty".to_owned()));
        }
        if let Some(Err(error)) = self.time_zone.as_deref().map(jiff::tz::TimeZone::get) {
            return Err(("budget.time_zone".to_owned(), error.to_string()));
        }
        let mut settings = self.settings();
        let scopes = &mut settings.budget.scopes;
        scopes.extend(self.projects.iter().map(|(name, it)| (format!("projects.{name}"), *it)));
        scopes.extend(self.run.map(|it| ("run".to_owned(), it)));
        scopes.extend(self.subagent.map(|it| ("subagent".to_owned(), it)));
        sakshi_budget::Policy::new(settings).map(drop).map_err(|invalid| {
            let key = invalid.key.trim_start_matches("budget.").trim_start_matches("scopes.");
            (format!("budget.{key}"), invalid.problem)
        })
    }
}
