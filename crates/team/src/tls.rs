//! libpq's `sslmode`: which connections are tried, and what each checks of the server.

mod chain;
mod names;
mod verifier;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, RootCertStore};
use serde::{Deserialize, Serialize};

use self::verifier::{Roots, Verifier};
use crate::{Result, TeamError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    Plain,
    /// TLS, with whatever certificate the server shows.
    Encrypted,
    /// TLS, with a certificate from a trusted authority.
    KnownAuthority,
    /// That, and the certificate has the host's name.
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Authority {
    System,
    File(PathBuf),
}

/// What a URL says of TLS.
#[derive(Debug, Default)]
pub(crate) struct TlsSettings {
    pub(crate) mode: Option<Mode>,
    pub(crate) authority: Option<Authority>,
    pub(crate) certificate: Option<PathBuf>,
    pub(crate) key: Option<PathBuf>,
    /// `sslsni=0`.
    pub(crate) hides_name: bool,
    /// TLS 1.3 only.
    pub(crate) needs_newest: bool,
}

impl TlsSettings {
    /// Fills in what the URL leaves out, with the files that libpq takes from `folder`.
    /// libpq's default mode verifies nothing, so ours differs unless the server `is_near`.
    pub(crate) fn complete(&mut self, is_near: bool, folder: Option<&Path>) -> Result<()> {
        let names_files = self.authority.is_some() || self.certificate.is_some();
        let default = if is_near && !names_files { Mode::Allow } else { Mode::VerifyFull };
        let mode = *self.mode.get_or_insert(default);
        if self.authority == Some(Authority::System) && mode != Mode::VerifyFull {
            let problem = "has sslrootcert=system, which needs sslmode=verify-full";
            return Err(TeamError::Url(problem.to_owned()));
        }
        let usual = |name: &str| Some(folder?.join(name)).filter(|file| file.is_file());
        self.authority = self.authority.take().or_else(|| usual("root.crt").map(Authority::File));
        self.certificate = self.certificate.take().or_else(|| usual("postgresql.crt"));
        self.key =
            self.key.take().or_else(|| self.certificate.as_ref().and(usual("postgresql.key")));
        match usual("root.crl").filter(|_| mode != Mode::Disable && self.authority.is_some()) {
            Some(list) => Err(TeamError::Url(format!(
                "cannot be used beside {}: sakshi does not check lists of revoked certificates",
                list.display()
            ))),
            None => Ok(()),
        }
    }

    /// The connections to try, in order.
    pub(crate) fn attempts(&self) -> Vec<Protection> {
        let has_root = self.authority.is_some();
        let tls = if has_root { Protection::KnownAuthority } else { Protection::Encrypted };
        match self.mode {
            Some(Mode::Disable) => vec![Protection::Plain],
            Some(Mode::Allow) => vec![Protection::Plain, tls],
            Some(Mode::Prefer) => vec![tls, Protection::Plain],
            Some(Mode::Require) => vec![tls],
            Some(Mode::VerifyCa) if has_root => vec![tls],
            // Anyone can have a certificate from a public authority, so only its name tells.
            Some(Mode::VerifyCa | Mode::VerifyFull) | None => vec![Protection::Verified],
        }
    }

    pub(crate) fn client(&self, protection: Protection) -> Result<ClientConfig> {
        #[allow(
            deprecated,
            reason = "the notifier's provider; a second would be loaded by every hook"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let checks_name = protection == Protection::Verified;
        let checks_chain = checks_name || protection == Protection::KnownAuthority;
        let roots = checks_chain.then(|| self.roots()).transpose()?;
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { roots, checks_name, algorithms };
        let newest = [&rustls::version::TLS13];
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_protocol_versions(if self.needs_newest { &newest } else { rustls::ALL_VERSIONS })
            .map_err(|error| TeamError::Database(error.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match (&self.certificate, &self.key) {
            _ if protection == Protection::Plain => builder.with_no_client_auth(),
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).ok();
                let key = key.and_then(|key| provider.key_provider.load_private_key(key).ok());
                let key = key.ok_or_else(|| {
                    unreadable("sslkey", "it is no private key in PEM without a passphrase")
                })?;
                // The shorter way, `with_client_auth_cert`, refuses a certificate of version 1.
                let pair = CertifiedKey::new(certificates("sslcert", certificate)?, key);
                builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(pair)))
            }
            _ => return Err(TeamError::Url("needs both sslcert and sslkey, or neither".into())),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        config.enable_sni = !self.hides_name;
        Ok(config)
    }

    fn roots(&self) -> Result<Roots> {
        let mut anchors = RootCertStore::empty();
        let certificates = match &self.authority {
            Some(Authority::File(file)) => certificates("sslrootcert", file)?,
            _ => rustls_native_certs::load_native_certs().certs,
        };
        if self.authority.is_none() || certificates.is_empty() {
            anchors.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        anchors.add_parsable_certificates(certificates.iter().cloned());
        Ok(Roots { anchors, certificates })
    }
}

fn certificates(name: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(all) if all.is_empty() => Err(unreadable(name, "it holds no certificate")),
        all => all.map_err(|error| unreadable(name, error)),
    }
}

fn unreadable(name: &str, cause: impl Display) -> TeamError {
    TeamError::Url(format!("has an {name} that cannot be read: {cause}"))
}
