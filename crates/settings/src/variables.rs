//! The variables that sakshi reads, which some hosts pass on only if they are named in the settings.
//! The settings get their names and never their values.

/// The variables that choose a proxy.
pub const PROXY_VARIABLES: [&str; 7] =
    ["https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"];
/// The variable that moves the store.
pub const HOME: &str = "SAKSHI_HOME";
pub(crate) const TEAM_URL: &str = "SAKSHI_TEAM_URL";

pub fn all() -> impl Iterator<Item = &'static str> {
    let places = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"];
    [HOME, "SAKSHI_OFF", TEAM_URL].into_iter().chain(places).chain(PROXY_VARIABLES)
}
