//! Installing and uninstalling as edits of a text.
//!
//! Each step makes one edit and the result is parsed again, so places are never stale and nothing
//! that fails to parse can be written.

use sakshi_hosts::Host;
use serde::Serialize;
use serde_json::json;

use crate::document::Document;
use crate::entries::{Entry, HOOKS, Hook, Level, STATUS_LINE, our_hooks, our_status_line};
use crate::error::Flaw;
use crate::launcher::Launcher;
use crate::server;
use crate::splice::{Container, appended, removed, replaced};
use crate::timeouts;
use crate::vacancies::Vacancies;
use crate::variables;

#[derive(Serialize)]
struct Command {
    r#type: &'static str,
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<u64>,
}

#[derive(Serialize)]
struct Group {
    hooks: [Command; 1],
}

pub(crate) struct Editor<'a> {
    pub(crate) host: Host,
    pub(crate) vacancies: &'a Vacancies,
}

impl Editor<'_> {
    pub(crate) fn install(
        &self,
        text: &str,
        launcher: &Launcher,
        status_line: bool,
    ) -> Result<String, Flaw> {
        let command = launcher.hook_command(self.host);
        self.until_settled(text, |document, hooks| {
            let outdated =
                || hooks.iter().find_map(|hook| repointed(document, &hook.entry, &command));
            self.with_missing_event(document, hooks, &command)
                .or_else(|| Some(self.without(document, &self.surplus(hooks)?.entry.nesting)))
                .or_else(outdated)
                .or_else(|| with_variables(document, self.host, hooks))
                .or_else(|| self.with_status_line(document, launcher, status_line))
        })
    }

    pub(crate) fn uninstall(&self, text: &str) -> Result<String, Flaw> {
        self.until_settled(text, |document, hooks| match hooks.last() {
            Some(hook) => Some(self.without(document, &hook.entry.nesting)),
            None => Some(self.without(document, &our_status_line(document)?.nesting)),
        })
    }

    /// With an entry for our server that starts `launcher`, or with none of ours.
    pub(crate) fn set_server(
        &self,
        text: &str,
        launcher: Option<&Launcher>,
    ) -> Result<String, Flaw> {
        let mut text = text.to_owned();
        loop {
            let document = Document::parse(&text)?;
            let edited = match launcher {
                Some(launcher) => server::json::step(&document, launcher)?.or_else(|| {
                    (self.host == Host::Gemini).then(|| server::json::pass_variables(&document))?
                }),
                None => server::json::nesting(&document).map(|it| self.without(&document, &it)),
            };
            let Some(edited) = edited else { return Ok(text) };
            text = edited;
        }
    }

    fn until_settled(
        &self,
        text: &str,
        step: impl Fn(&Document, &[Hook]) -> Option<String>,
    ) -> Result<String, Flaw> {
        let mut text = text.to_owned();
        loop {
            let document = Document::parse(&text)?;
            match step(&document, &our_hooks(&document, self.host)?) {
                Some(edited) => text = edited,
                None => return Ok(text),
            }
        }
    }

    /// Ours goes last, because Codex files its trust in a hook under the hook's position.
    fn with_missing_event(
        &self,
        document: &Document,
        hooks: &[Hook],
        command: &str,
    ) -> Option<String> {
        let event = *missing_events(self.host, hooks).first()?;
        let Some(events) = document.root.get_object(HOOKS) else {
            return Some(appended(document, &(&document.root).into(), Some(HOOKS), &json!({})));
        };
        let timeout = timeouts::of(self.host, event);
        let hook = Command { r#type: "command", command: command.into(), timeout: Some(timeout) };
        let group = Group { hooks: [hook] };
        Some(match events.get_array(event) {
            Some(groups) => appended(document, &groups.into(), None, &group),
            None => appended(document, &events.into(), Some(event), &[group]),
        })
    }

    /// A second copy of a hook, or one for an event that only another version listened to.
    fn surplus<'h>(&self, hooks: &'h [Hook]) -> Option<&'h Hook> {
        hooks.iter().enumerate().find_map(|(index, hook)| {
            let is_same = |other: &Hook| other.event == hook.event && other.matcher == hook.matcher;
            let is_wanted = self.host.hook_events().contains(&hook.event.as_str());
            (!is_wanted || hooks.iter().take(index).any(is_same)).then_some(hook)
        })
    }

    fn with_status_line(
        &self,
        document: &Document,
        launcher: &Launcher,
        is_asked_for: bool,
    ) -> Option<String> {
        let command = launcher.status_command();
        if let Some(entry) = our_status_line(document) {
            return repointed(document, &entry, &command);
        }
        let is_free = self.host == Host::Claude && document.root.get(STATUS_LINE).is_none();
        let line = Command { r#type: "command", command, timeout: None };
        (is_asked_for && is_free)
            .then(|| appended(document, &(&document.root).into(), Some(STATUS_LINE), &line))
    }

    /// Takes out an entry, and with it each container that was only there to hold it.
    fn without(&self, document: &Document, nesting: &[Level]) -> String {
        let text = document.text;
        let mut levels = nesting.iter().peekable();
        while let Some(Level { container, item, keys }) = levels.next() {
            if !container.holds_only(*item, text) {
                return removed(document, container, *item);
            }
            let vacancy = keys.as_ref().and_then(|keys| self.vacancies.space_in(keys));
            let is_commented =
                levels.peek().is_some_and(|outer| document.has_comment_around(*item, outer.item));
            if vacancy.is_some() || is_commented {
                return replaced(text, container.inside, vacancy.unwrap_or_default());
            }
        }
        replaced(text, Container::from(&document.root).inside, "")
    }
}

pub(crate) fn missing_events(host: Host, hooks: &[Hook]) -> Vec<&'static str> {
    let events = host.hook_events().iter().copied();
    events.filter(|event| !hooks.iter().any(|hook| hook.event == *event)).collect()
}

/// In GitHub Actions, or when told to redact, Gemini CLI gives a hook few variables but its own `env`.
pub(crate) fn with_variables(document: &Document, host: Host, hooks: &[Hook]) -> Option<String> {
    hooks.iter().filter(|_| host == Host::Gemini).find_map(|hook| {
        let (groups, (group, place)) = (document.get(&[HOOKS, &hook.event])?, hook.position);
        let list = groups.as_array()?.elements.get(group)?.as_object()?.get_array(HOOKS)?;
        variables::pass_on(document, list.elements.get(place)?.as_object()?, variables::all())
    })
}

/// Only the command changes: a timeout or matcher that the user has tuned is theirs.
fn repointed(document: &Document, entry: &Entry, command: &str) -> Option<String> {
    (entry.command != command)
        .then(|| replaced(document.text, entry.command_place, &json!(command).to_string()))
}
