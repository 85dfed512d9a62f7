//! A notification as plain text and as JSON.

use sakshi_text::clean;
use std::path::Path;

use sakshi_asks::Notification;
use serde_json::{Value, json};

/// One line. It starts with our name, so no program takes it for a flag.
pub(super) fn heading(notification: &Notification) -> String {
    let project = notification.project.as_deref().map(|name| {
        Path::new(name).file_name().map_or(name.into(), |folder| folder.to_string_lossy())
    });
    let project = project.map(|name| format!(" ({name})")).unwrap_or_default();
    clean(&format!("sakshi{project}: {}", notification.title))
}

/// All that follows the heading.
pub(super) fn details(notification: &Notification) -> String {
    let mut lines: Vec<_> = notification.body.lines().map(clean).collect();
    if let Some(ask) = &notification.ask {
        for (place, option) in ask.options.iter().enumerate() {
            let star = if place == ask.star { " ★" } else { "" };
            lines.push(clean(&format!("{}. {option}{star}", place + 1)));
        }
        lines.push(clean(&format!("To answer: sakshi answer {} NUMBER", ask.id)));
    }
    lines.join("\n")
}

pub(super) fn text(notification: &Notification) -> String {
    format!("{}\n{}", heading(notification), details(notification)).trim_end().to_owned()
}

pub(super) fn json(notification: &Notification) -> Value {
    let mut value = json!(notification);
    value["text"] = text(notification).into();
    value
}

/// For readers that take `<…>` as markup.
pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
