//! The user's policy on its way into a backup and out of one. Backups get copied to places where a
//! password should not be.

use anyhow::Context;
use sakshi_live::{Environment, policy};
use sakshi_policy::{SECRET_KEYS, Trust};
use sakshi_secrets::redact;
use toml_edit::{DocumentMut, Item};

/// The file as it is, if there is one.
pub(crate) fn own(environment: &Environment) -> anyhow::Result<Option<Vec<u8>>> {
    let Some(file) = environment.user_policy.as_ref().filter(|file| file.is_file()) else {
        return Ok(None);
    };
    std::fs::read(file).map(Some).with_context(|| format!("cannot read {}", file.display()))
}

fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (text, fault) = policy::decode("policy.toml", bytes);
    fault.map_or(Ok(text), |fault| Err(anyhow::anyhow!(fault)))
}

/// The parser's own complaint would quote the line.
fn parse(bytes: &[u8]) -> Option<DocumentMut> {
    decode(bytes).ok()?.parse().ok()
}

fn take(policy: &mut DocumentMut, (table, key): (&str, &str)) -> Option<Item> {
    policy.as_table_mut().get_mut(table)?.as_table_like_mut()?.remove(key)
}

/// What goes into a backup, and the keys that were left out.
pub(crate) fn for_backup(
    environment: &Environment,
    with_secrets: bool,
) -> anyhow::Result<(Option<Vec<u8>>, Vec<String>)> {
    let bytes = match own(environment)? {
        Some(bytes) if !with_secrets => bytes,
        whole => return Ok((whole, Vec::new())),
    };
    // In a broken file, a secret may be under any key.
    let Some(mut policy) =
        parse(&bytes).filter(|_| !policy::is_users_broken(&environment.own_layers().1))
    else {
        (environment.warn)(
            "your policy is broken and is left out; --with-secrets takes it as it is",
        );
        return Ok((None, Vec::new()));
    };
    let taken = SECRET_KEYS.into_iter().filter(|place| take(&mut policy, *place).is_some());
    let taken = taken.map(|(table, key)| format!("{table}.{key}")).collect();
    let text: String =
        policy.to_string().split_inclusive('\n').map(without_secret_comment).collect();
    Ok((Some(text.into_bytes()), taken))
}

/// A setting that was commented out is as secret as it was.
fn without_secret_comment(line: &str) -> String {
    let Some((setting, comment)) = line.split_once('#') else { return line.to_owned() };
    let key = comment.split_once('=').and_then(|(key, _)| key.trim().rsplit(['.', ' ']).next());
    match SECRET_KEYS.iter().any(|(_, secret)| key == Some(secret)) && setting.trim().is_empty() {
        true => String::new(),
        false => format!("{setting}#{}", redact(comment)),
    }
}

/// A backup's policy, with those secrets of the present one that it lacks.
pub(crate) fn from_backup(incoming: &[u8], present: Option<&[u8]>) -> anyhow::Result<Vec<u8>> {
    let name = "the backup's policy.toml";
    sakshi_detectors::policy_layers().add_file(name, &decode(incoming)?, Trust::User)?;
    let mut policy = parse(incoming).with_context(|| format!("{name} is not TOML"))?;
    let mut present = present.and_then(parse).unwrap_or_default();
    for (table, key) in SECRET_KEYS {
        let has_own = policy.get(table).is_some_and(|table| table.get(key).is_some());
        if let Some(secret) = take(&mut present, (table, key)).filter(|_| !has_own) {
            policy.entry(table).or_insert_with(toml_edit::table)[key] = secret;
        }
    }
    Ok(policy.to_string().into_bytes())
}

/// Whether two files have the same settings, secrets aside.
pub(crate) fn agree(one: &[u8], other: &[u8]) -> bool {
    let settings = |bytes| {
        let mut policy = parse(bytes)?;
        SECRET_KEYS.into_iter().for_each(|place| drop(take(&mut policy, place)));
        policy.to_string().parse::<toml::Table>().ok()
    };
    one == other || settings(one).is_some_and(|one| Some(one) == settings(other))
}
