//! Whether a certificate is for a host, by libpq's rules.

use std::net::IpAddr;

use rustls::CertificateError;
use rustls::pki_types::ServerName;
use x509_cert::Certificate;
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

/// The common name counts unless there is an alternative name of the host's kind.
pub(super) fn verify(server: &Certificate, host: &ServerName<'_>) -> Result<(), CertificateError> {
    let body = &server.tbs_certificate;
    let alternatives = body.get::<SubjectAltName>().map_err(|_| CertificateError::BadEncoding)?;
    let (mut names, mut addresses) = (Vec::new(), Vec::new());
    for name in alternatives.into_iter().flat_map(|(_, names)| names.0) {
        match name {
            GeneralName::DnsName(name) => names.push(name.to_string()),
            GeneralName::IpAddress(bytes) => addresses.extend(address(bytes.as_bytes())),
            _ => {}
        }
    }
    let of_its_kind = if matches!(host, ServerName::IpAddress(_)) { &addresses } else { &names };
    if of_its_kind.is_empty() {
        let mut parts = body.subject.0.iter().flat_map(|part| part.0.iter());
        let common = parts.find(|part| part.oid == COMMON_NAME);
        names.extend(common.map(|it| String::from_utf8_lossy(it.value.value()).into_owned()));
    }
    names.append(&mut addresses);
    match names.iter().any(|name| covers(name, &host.to_str())) {
        true => Ok(()),
        false => Err(CertificateError::NotValidForNameContext {
            expected: host.to_owned(),
            presented: names,
        }),
    }
}

fn address(bytes: &[u8]) -> Option<String> {
    let four = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
    Some(four.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()?.to_string())
}

/// A leading `*` stands for one label.
fn covers(name: &str, host: &str) -> bool {
    match name.strip_prefix("*.").zip(host.split_once('.')) {
        Some((domain, (_, rest))) => domain.eq_ignore_ascii_case(rest),
        None => name.eq_ignore_ascii_case(host),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_exactly_one_label() {
        let hosts = ["DB.example.com", "a.db.example.com", "example.com", "db.example.org"];
        assert_eq!(hosts.map(|it| super::covers("*.example.com", it)), [true, false, false, false]);
    }
}
