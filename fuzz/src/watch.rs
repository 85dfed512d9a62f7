//! Events through the loop, and what holds for every verdict.

use std::sync::LazyLock;

use sakshi_engine::Supervisor;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Action, MARK, Verdict};
use sakshi_policy::{Policy, Protected};

/// The default policy, with something to guard.
pub static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    Policy::default().guarding(Protected {
        home: Some("/home/user".into()),
        folders: vec!["/home/user/.local/share/sakshi".into()],
        files: vec!["/home/user/.claude/settings.json".into()],
        ..sakshi_app::protected()
    })
});

/// A shell command that is about to run.
pub fn call(command: &str) -> EventKind {
    EventKind::Call(Call::new(Tool::Shell, command))
}

/// A shell command that has run.
pub fn ran(command: &str, output: &str, code: i64) -> EventKind {
    EventKind::Tool(Call::new(Tool::Shell, command), Report::new(output, Some(code)))
}

/// An edit that has been made.
pub fn edited(path: &str, old: &str, new: &str) -> EventKind {
    let mut call = Call::new(Tool::Edit, path);
    (call.old, call.new) = (Some(old.into()), Some(new.into()));
    EventKind::Tool(call, Report::new("", Some(0)))
}

/// Plays one run in a project, and checks each verdict.
pub fn play(policy: &Policy, kinds: impl IntoIterator<Item = EventKind>) -> Vec<Verdict> {
    let mut supervisor = Supervisor::new(policy);
    let observe = |kind| {
        let mut event = Event::from(kind);
        event.project = Some("/home/user/project".into());
        let verdict = supervisor.observe(&event);
        check(&event, &verdict);
        verdict
    };
    kinds.into_iter().map(observe).collect()
}

/// A message is marked, short, and free of what a terminal would obey.
pub fn check(event: &Event, verdict: &Verdict) {
    assert_eq!(verdict.message.is_some(), verdict.action != Action::Proceed, "{verdict:?}");
    let Some(message) = &verdict.message else { return };
    let is_briefing = matches!(event.kind, EventKind::Start | EventKind::Compact)
        || verdict.findings.is_empty() && !verdict.recalled.is_empty();
    assert!(message.starts_with(MARK), "{message}");
    assert!(message.chars().count() <= if is_briefing { 1500 } else { 600 }, "{message}");
    assert!(
        !message.contains(|c: char| c.is_control() && (c != '\n' || !is_briefing)),
        "{message:?}"
    );
}
