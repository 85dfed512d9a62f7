//! A connection URL, and how far it may be trusted. No complaint quotes any part of one.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use crate::TeamError;

const FORM: &str = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE";

pub(crate) struct Address {
    pub(crate) config: Config,
    /// The hosts, ports and database, which may be shown.
    pub(crate) name: String,
    authority: Option<PathBuf>,
    certificate: Option<PathBuf>,
    key: Option<PathBuf>,
}

fn wrong(problem: impl Into<String>) -> TeamError {
    TeamError::Url(problem.into())
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

impl Address {
    pub(crate) fn parse(url: &str) -> Result<Self, TeamError> {
        let rest =
            ["postgresql://", "postgres://"].iter().find_map(|it| url.trim().strip_prefix(it));
        let rest = rest.ok_or_else(|| wrong(format!("must have the form {FORM}")))?;
        // Taken at its last `@`, so that no part of a password is ever read as a host.
        let (credentials, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
        if credentials.split_once('?').is_some_and(|(_, query)| query.contains('=')) {
            return Err(wrong(
                "is ambiguous; in a password or a parameter, write @ as %40 and ? as %3F",
            ));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (mut mode, mut files, mut others) = (None, [None, None, None], Vec::new());
        for parameter in query.split('&').filter(|it| !it.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", "system")) => mode = mode.or(Some("verify-full")),
                Some(("sslrootcert", file)) => files[0] = Some(decoded(file).into()),
                Some(("sslcert", file)) => files[1] = Some(decoded(file).into()),
                Some(("sslkey", file)) => files[2] = Some(decoded(file).into()),
                _ => others.push(parameter),
            }
        }
        let parsed = format!("postgresql://{place}?{}", others.join("&")).parse::<Config>();
        let mut config = parsed.map_err(|_| {
            wrong(format!("has a bad host, port or parameter; the form is {FORM}?sslrootcert=FILE"))
        })?;
        let (user, password) = credentials.split_once(':').unzip();
        if let Some(user) = Some(user.unwrap_or(credentials)).filter(|it| !it.is_empty()) {
            config.user(decoded(user));
        }
        if let Some(password) = password {
            config.password(Vec::from_iter(percent_decode_str(password)));
        }
        if config.get_hosts().is_empty() {
            return Err(wrong(format!("names no host; the form is {FORM}")));
        }
        let is_near = config.get_hosts().iter().all(is_on_this_machine)
            && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        // Whatever libpq would let pass unverified is verified here, and nothing falls back.
        let is_plain = match mode {
            Some("disable") => true,
            None | Some("allow" | "prefer") => is_near && files.iter().all(Option::is_none),
            Some("require" | "verify-ca" | "verify-full") => false,
            Some(_) => return Err(wrong("has an unknown sslmode; use verify-full or disable")),
        };
        config.ssl_mode(if is_plain { SslMode::Disable } else { SslMode::Require });
        if config.get_application_name().is_none() {
            config.application_name("sakshi");
        }
        let [authority, certificate, key]: [Option<PathBuf>; 3] = files;
        // A sync starts in whatever folder an agent is in, and must not trust a file of that one's.
        if [&authority, &certificate, &key].into_iter().flatten().any(|it| it.is_relative()) {
            return Err(wrong("needs absolute paths in sslrootcert, sslcert and sslkey"));
        }
        Ok(Self { name: name(&config), config, authority, certificate, key })
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.config.get_ssl_mode() == SslMode::Require
    }

    /// Checks the chain and the host name, against `sslrootcert` or else the public roots.
    pub(crate) fn tls(&self) -> Result<ClientConfig, TeamError> {
        let unreadable = |key: &str, cause: &dyn std::fmt::Display| {
            wrong(format!("has an {key} that cannot be read: {cause}"))
        };
        let certificates = |key, file: &PathBuf| {
            let all = CertificateDer::pem_file_iter(file)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>);
            all.map_err(|error| unreadable(key, &error))
        };
        let mut roots = RootCertStore::empty();
        match self.authority.as_ref().filter(|_| self.is_secure()) {
            Some(file) => drop(roots.add_parsable_certificates(certificates("sslrootcert", file)?)),
            None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
        }
        if roots.is_empty() {
            return Err(unreadable("sslrootcert", &"it holds no certificate"));
        }
        #[allow(
            deprecated,
            reason = "the notifier's provider; a second would be loaded by every hook"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| TeamError::Database(error.to_string()))?
            .with_root_certificates(roots);
        let mut config = match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key)
                    .map_err(|_| unreadable("sslkey", &"it is no private key in PEM"))?;
                builder
                    .with_client_auth_cert(certificates("sslcert", certificate)?, key)
                    .map_err(|error| unreadable("sslcert", &error))?
            }
            _ => return Err(wrong("needs both sslcert and sslkey, or neither")),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(config)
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
    sakshi_supervisor::excerpt(&format!("{}/{database}", hosts.join(",")), 1000)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Address;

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
            let shown = match Address::parse(&format!("postgres://me:{before}hunter{after}@{place}")) {
                Ok(address) => address.name,
                Err(complaint) => complaint.to_string(),
            };
            prop_assert!(!shown.contains("hunter") && !shown.contains(char::is_control), "{}", shown);
        }
    }

    #[test]
    fn plain_text_is_only_for_this_machine_or_when_asked_for() {
        for (place, is_secure) in [
            ("db.example.com/x", true),
            ("db.example.com/x?sslmode=prefer", true),
            ("db.example.com/x?sslmode=allow", true),
            ("localhost,db.example.com/x", true),
            ("localhost/x?hostaddr=192.0.2.1", true),
            ("localhost/x?host=db.example.com", true),
            ("localhost/x?%73slmode=require&sslrootcert=system", true),
            ("127.0.0.1/x?sslmode=require", true),
            ("localhost/x?sslrootcert=/ca.pem", true),
            ("db.example.com/x?sslmode=disable", false),
            ("localhost/x", false),
            ("[::1]:6543/x", false),
            ("/x?host=/run/postgresql", !cfg!(unix)),
        ] {
            let address = Address::parse(&format!("postgres://me:pw@{place}")).unwrap();
            assert_eq!(address.is_secure(), is_secure, "{place}");
        }
    }

    #[test]
    fn no_part_of_a_password_is_taken_for_anything_else() {
        for (typed, meant) in
            [("hun@ter", "hun@ter"), ("hun/t:er#?", "hun/t:er#?"), ("hun%40", "hun@")]
        {
            let address = Address::parse(&format!("postgresql://me:{typed}@db/x")).unwrap();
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
            let complaint = Address::parse(url).err().unwrap().to_string();
            assert!(!complaint.contains("hunter"), "{complaint}");
        }
    }
}
