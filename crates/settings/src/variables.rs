//! The variables that sakshi reads, which some hosts pass on only if they are named in the settings.
//! The settings get their names and never their values.

use jsonc_parser::ast::Object;
use serde_json::json;

use crate::document::Document;
use crate::splice::appended;

/// Those that choose a proxy.
pub const PROXY_VARIABLES: [&str; 7] =
    ["https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"];
pub(crate) const HOME: &str = "SAKSHI_HOME";
pub(crate) const TEAM_URL: &str = "SAKSHI_TEAM_URL";
pub(crate) const ENV: &str = "env";

pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    let places = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"];
    [HOME, "SAKSHI_OFF", TEAM_URL].into_iter().chain(places).chain(PROXY_VARIABLES)
}

/// What Gemini CLI replaces with the variable's value, or with nothing.
pub(crate) fn reference(name: &str) -> String {
    format!("${{{name}:-}}")
}

/// One edit towards an entry of Gemini CLI's whose `env` has all of `names`, or `None` if it has.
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
