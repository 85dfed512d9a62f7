//! The one document, and the policy that lets nothing else run in it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::glossary::Glossary;

macro_rules! assets {
    ($($name:literal),+ $(,)?) => {
        &[$(include_str!(concat!("../assets/", $name))),+]
    };
}

const STYLES: &[&str] =
    assets!["base.css", "runs.css", "changes.css", "debate.css", "inbox.css", "memory.css"];
/// `assets/main.js` and all that it imports, joined by `build.rs`.
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/script.js"));
const ICON: &str = include_str!("../assets/icon.svg");

pub(crate) struct Page {
    pub(crate) html: String,
    /// Its Content-Security-Policy.
    pub(crate) policy: String,
}

impl Page {
    /// A page that asks the server for its data, and opens the memories of this project first.
    pub(crate) fn live(project: &str) -> serde_json::Result<Self> {
        Self::new(&serde_json::json!({"mode": "live", "project": project}), "'self'")
    }

    /// A page that holds its data, and may connect to nothing.
    pub(crate) fn offline(content: &impl Serialize) -> serde_json::Result<Self> {
        Self::new(content, "'none'")
    }

    fn new(content: &impl Serialize, connect: &str) -> serde_json::Result<Self> {
        // A browser hashes a script after it has made every line end a line feed.
        let (style, script) = (STYLES.concat().replace('\r', ""), SCRIPT.replace('\r', ""));
        let policy = format!(
            "default-src 'none'; script-src '{}'; style-src '{}'; img-src data:; connect-src {connect}; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
            hash(&script),
            hash(&style),
        );
        let (content, glossary) = (embeddable_json(content)?, embeddable_json(&Glossary::new())?);
        let icon = STANDARD.encode(ICON);
        let html = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sakshi</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>{style}</style>
</head>
<body>
<noscript>This page needs JavaScript. The commands of sakshi show the same in a terminal.</noscript>
<script type="application/json" id="content">{content}</script>
<script type="application/json" id="glossary">{glossary}</script>
<script type="module">{script}</script>
</body>
</html>
"#
        );
        Ok(Self { html, policy })
    }
}

fn hash(text: &str) -> String {
    format!("sha256-{}", STANDARD.encode(Sha256::digest(text)))
}

/// JSON in which nothing can end the element that holds it.
fn embeddable_json(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c").replace('>', "\\u003e"))
}
