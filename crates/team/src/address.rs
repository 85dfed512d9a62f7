//! A connection URL. No complaint quotes any value in one.

mod parameters;

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::Host;

use self::parameters::decoded;
use crate::{Result, TeamError, tls};

const FORM: &str = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE";

pub(crate) struct Address {
    pub(crate) config: Config,
    /// The hosts, ports and database, which may be shown.
    pub(crate) name: String,
    pub(crate) tls: tls::TlsSettings,
}

fn url_error(problem: impl Into<String>) -> TeamError {
    TeamError::Url(problem.into())
}

/// Where libpq looks for the certificates that a URL does not name.
pub(crate) fn libpq_folder() -> Option<PathBuf> {
    let below_home = if cfg!(windows) { "AppData/Roaming/postgresql" } else { ".postgresql" };
    Some(std::env::home_dir()?.join(below_home))
}

impl Address {
    pub(crate) fn parse(url: &str, libpq_folder: Option<&Path>) -> Result<Self> {
        let rest =
            ["postgresql://", "postgres://"].iter().find_map(|it| url.trim().strip_prefix(it));
        let rest = rest.ok_or_else(|| url_error(format!("must have the form {FORM}")))?;
        // Taken at its last `@`, so that no part of a password is ever read as a host.
        let (credentials, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
        if credentials.split_once('?').is_some_and(|(_, query)| query.contains('=')) {
            return Err(url_error(
                "is ambiguous; in a password or a parameter, write @ as %40 and ? as %3F",
            ));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let malformed = |_| url_error(format!("has a bad host or port; the form is {FORM}"));
        // First alone, since after a mistake here the query may be the end of a password.
        format!("postgresql://{place}").parse::<Config>().map_err(malformed)?;
        let (mut tls, others) = parameters::read(query)?;
        let mut config: Config =
            format!("postgresql://{place}?{others}").parse().map_err(malformed)?;
        let (user, password) = credentials.split_once(':').unzip();
        if let Some(user) = Some(user.unwrap_or(credentials)).filter(|it| !it.is_empty()) {
            config.user(decoded(user));
        }
        if let Some(password) = password {
            config.password(Vec::from_iter(percent_decode_str(password)));
        }
        if config.get_hosts().is_empty() {
            return Err(url_error(format!("names no host; the form is {FORM}")));
        }
        let is_near = config.get_hosts().iter().all(is_on_this_machine)
            && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        // PostgreSQL has no TLS on a Unix socket, and libpq does not ask for it there.
        if !config.get_hosts().iter().any(|host| matches!(host, Host::Tcp(_)))
            && config.get_hostaddrs().is_empty()
        {
            tls = tls::TlsSettings { mode: Some(tls::Mode::Disable), ..Default::default() };
        }
        tls.complete(is_near, libpq_folder)?;
        if config.get_application_name().is_none() {
            config.application_name("sakshi");
        }
        Ok(Self { name: name(&config), config, tls })
    }
}

fn is_on_this_machine(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name.eq_ignore_ascii_case("localhost")
                || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

/// All that decides where a connection goes.
fn name(config: &Config) -> String {
    let host = |(place, host): (usize, &Host)| {
        let port = config.get_ports().get(place).or(config.get_ports().first()).unwrap_or(&5432);
        let by = config.get_hostaddrs().get(place).map(|it| format!("({it})")).unwrap_or_default();
        match host {
            Host::Tcp(name) if name.contains(':') => format!("[{name}]{by}:{port}"),
            Host::Tcp(name) => format!("{name}{by}:{port}"),
            #[cfg(unix)]
            Host::Unix(folder) => format!("{}{by}:{port}", folder.display()),
        }
    };
    let hosts: Vec<_> = config.get_hosts().iter().enumerate().map(host).collect();
    let database = config.get_dbname().or(config.get_user()).unwrap_or_default();
    sakshi_text::excerpt(&format!("{}/{database}", hosts.join(",")), 1000)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Address;
    use crate::Protection::{Encrypted, KnownAuthority, Plain, Verified};

    /// What has a meaning somewhere in a URL, strung together.
    fn jumble(most: usize) -> impl Strategy<Value = String> {
        let pieces = "@ : / ? & = # % %4 %40 %ff , [ ] ::1 é \0 \x1b db 5432 99999 localhost \
            host= hostaddr= port= sslmode= sslrootcert= sslkey= require";
        let piece = prop::sample::select(Vec::from_iter(pieces.split(' ')));
        prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20_000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_url_panics_or_shows_its_password(
            before in jumble(4),
            after in jumble(4),
            place in jumble(8),
        ) {
            let shown = match Address::parse(&format!("postgres://me:{before}hunter{after}@{place}"), None) {
                Ok(address) => address.name,
                Err(complaint) => complaint.to_string(),
            };
            prop_assert!(!shown.contains("hunter") && !shown.contains(char::is_control), "{}", shown);
        }
    }

    #[test]
    fn the_mode_says_what_is_tried_and_without_one_a_distant_server_is_verified() {
        for (place, attempts) in [
            ("db.example.com/x", &[Verified][..]),
            ("localhost,db.example.com/x", &[Verified]),
            ("localhost/x?hostaddr=192.0.2.1", &[Verified]),
            ("localhost/x?host=db.example.com", &[Verified]),
            ("localhost/x?sslrootcert=system", &[Verified]),
            ("localhost/x?sslrootcert=/ca.pem", &[Verified]),
            ("localhost/x", &[Plain, Encrypted]),
            ("[::1]:6543/x", &[Plain, Encrypted]),
            ("db/x?sslmode=disable", &[Plain]),
            ("db/x?sslmode=allow", &[Plain, Encrypted]),
            ("db/x?sslmode=prefer", &[Encrypted, Plain]),
            ("db/x?%73slmode=require", &[Encrypted]),
            ("db/x?ssl=true", &[Encrypted]),
            ("db/x?sslmode=require&sslrootcert=/ca.pem", &[KnownAuthority]),
            ("db/x?sslmode=verify-ca&sslrootcert=/ca.pem", &[KnownAuthority]),
            ("db/x?sslmode=verify-ca", &[Verified]),
            ("db/x?gssencmode=disable&client_encoding=LATIN1&keepalives_count=3", &[Verified]),
            ("/x?host=/run/postgresql&sslmode=require", &[Plain]),
        ] {
            let address = Address::parse(&format!("postgres://me:pw@{place}"), None).unwrap();
            assert_eq!(address.tls.attempts(), attempts, "{place}");
        }
    }

    #[test]
    fn a_parameter_that_cannot_be_obeyed_is_refused_by_name() {
        for parameter in [
            "gssencmode=require",
            "sslcrl=/revoked.pem",
            "require_auth=scram-sha-256",
            "connect_timeout=soon",
            "sslMode=require",
            "sslmode=Require",
            "sslkey=client.key",
            "sslrootcert=system&sslmode=require",
        ] {
            let refusal = Address::parse(&format!("postgres://me@db/x?{parameter}"), None);
            let name = parameter.split('=').next().unwrap();
            assert!(refusal.err().unwrap().to_string().contains(name), "{parameter}");
        }
    }

    #[test]
    fn no_part_of_a_password_is_taken_for_anything_else() {
        for (typed, meant) in
            [("hun@ter", "hun@ter"), ("hun/t:er#?", "hun/t:er#?"), ("hun%40", "hun@")]
        {
            let address = Address::parse(&format!("postgresql://me:{typed}@db/x"), None).unwrap();
            assert_eq!(address.config.get_password(), Some(meant.as_bytes()));
            assert_eq!(address.name, "db:5432/x");
        }
        for url in [
            "host=db password=hunter",
            "postgres://me:hunter/x",
            "postgres://db/x?password=a@hunter",
            "postgres://db/x?password=a&hunter=2",
            "postgres://me:hunter@/x",
            "postgres://me:pw@db/x?sslmode=hunter",
            "postgres://me:pw@db/x?sslrootcert=hunter",
        ] {
            let complaint = Address::parse(url, None).err().unwrap().to_string();
            assert!(!complaint.contains("hunter"), "{complaint}");
        }
    }
}
