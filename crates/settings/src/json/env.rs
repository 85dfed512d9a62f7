//! Listing our variables in an entry's `env`, for a host that otherwise holds them back.

use jsonc_parser::ast::Object;
use serde_json::json;

use super::splice::appended;
use crate::document::Document;

pub(crate) const ENV: &str = "env";

/// What the host replaces with the variable's value, or with nothing.
pub(crate) fn reference(name: &str) -> String {
    format!("${{{name}:-}}")
}

/// One edit towards an entry whose `env` has all of `names`, or `None` if it has.
pub(crate) fn pass_on<'a>(
    document: &Document,
    entry: &Object,
    mut names: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let Some(env) = entry.get(ENV) else {
        let all: serde_json::Map<_, _> =
            names.map(|name| (name.to_owned(), json!(reference(name)))).collect();
        return Some(appended(document, &entry.into(), Some(ENV), &all));
    };
    let env = env.value.as_object()?;
    let name = names.find(|name| env.get(name).is_none())?;
    Some(appended(document, &env.into(), Some(name), &reference(name)))
}
