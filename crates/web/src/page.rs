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

const STYLES: &[&str] = assets!["base.css", "runs.css", "debate.css", "inbox.css", "memory.css"];
/// Each after those whose constants it needs at once. They come to share one scope.
const MODULES: &[&str] = assets![
    "dom.js",
    "words.js",
    "source.js",
    "vote.js",
    "remark.js",
    "voices.js",
    "debate.js",
    "charts.js",
    "receipt.js",
    "step.js",
    "timeline.js",
    "run.js",
    "now.js",
    "review.js",
    "ask.js",
    "standing.js",
    "inbox.js",
    "provenance.js",
    "memory.js",
    "memories.js",
    "main.js",
];
const ICON: &str = include_str!("../assets/icon.svg");

/// What the page starts from.
#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
pub(crate) enum Content<'a> {
    /// It asks the server, and opens the memories of this project first.
    Live {
        project: &'a str,
    },
    Review {
        runs: &'a [crate::Replayed],
    },
    Debate {
        decision: &'a sakshi_parliament::Decision,
    },
}

pub(crate) struct Page {
    pub(crate) html: String,
    /// Its Content-Security-Policy.
    pub(crate) policy: String,
}

impl Page {
    pub(crate) fn of(content: &Content<'_>) -> serde_json::Result<Self> {
        // A browser hashes a script after it has made every line end a line feed.
        let style = STYLES.concat().replace('\r', "");
        let script =
            MODULES.iter().map(|it| without_imports(it)).collect::<String>().replace('\r', "");
        let connect = if matches!(content, Content::Live { .. }) { "'self'" } else { "'none'" };
        let policy = format!(
            "default-src 'none'; script-src '{}'; style-src '{}'; img-src data:; connect-src {connect}; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
            hash(&script),
            hash(&style),
        );
        let (content, glossary) = (inert(content)?, inert(&Glossary::new())?);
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

/// A module's imports follow its opening comment, and each ends with a semicolon.
fn without_imports(module: &str) -> &str {
    match module.rfind("\nimport ") {
        Some(last) => module[last..].split_once(';').map_or(module, |(_, rest)| rest),
        None => module,
    }
}

fn hash(text: &str) -> String {
    format!("sha256-{}", STANDARD.encode(Sha256::digest(text)))
}

/// JSON in which nothing can end the element that holds it.
fn inert(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c").replace('>', "\\u003e"))
}
