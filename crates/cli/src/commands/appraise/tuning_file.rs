//! A user's partial tuning, laid over a profile.

use std::path::Path;

use anyhow::anyhow;
use sakshi_appraisal::Tuning;
use sakshi_text::in_plain_words;
use toml::de::DeTable;
use toml::{Table, Value};

use crate::input;

const LARGEST_TUNING: u64 = 64 << 10;

pub(super) fn apply(profile: &Tuning, path: &Path) -> anyhow::Result<Tuning> {
    let (name, text) = input::read(Some(path), LARGEST_TUNING)?;
    let fault = |offset: usize, cause: &str| {
        let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        anyhow!("{name}:{line}: {cause}")
    };

    let overrides: Table = text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        fault(offset, &format!("not valid TOML: {}", error.message()))
    })?;
    let mut merged = Table::try_from(profile)?;
    merge(&mut merged, overrides);

    let tuning: Tuning = serde_path_to_error::deserialize(merged).map_err(|error| {
        let key = error.path().to_string();
        let cause = in_plain_words(error.inner().message());
        fault(offset_of(&text, &key), &format!("`{key}`: {cause}"))
    })?;
    tuning.validate().map_err(|error| fault(offset_of(&text, &error.key), &error.to_string()))?;
    Ok(tuning)
}

fn merge(base: &mut Table, overrides: Table) {
    for (key, value) in overrides {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) => merge(base, overrides),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

/// Where a dotted key is written, or the nearest table around it.
fn offset_of(text: &str, key: &str) -> usize {
    let Ok(root) = DeTable::parse(text) else { return 0 };
    let (mut table, mut offset) = (Some(root.get_ref()), 0);
    for name in key.split('.') {
        let Some((name, value)) = table.and_then(|table| table.get_key_value(name)) else { break };
        (table, offset) = (value.get_ref().as_table(), name.span().start);
    }
    offset
}
