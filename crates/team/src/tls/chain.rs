//! The chain of a certificate that webpki will not look at. It refuses an authority with any
//! constraint that it cannot check.

use rustls::CertificateError;
use rustls::pki_types::{SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime};
use webpki::RawPublicKeyEntity;
use x509_cert::der::Encode;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::rfc5280::ID_KP_SERVER_AUTH;
use x509_cert::ext::pkix::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName,
};
use x509_cert::{Certificate, Version};

type Algorithm = &'static dyn SignatureVerificationAlgorithm;

const LONGEST_CHAIN: u8 = 8;

/// Of version 1, or marked as an authority, as `openssl req -x509` marks a self-signed one.
pub(super) fn is_v1_or_authority(server: &Certificate) -> bool {
    server.tbs_certificate.version != Version::V3 || constraints(server).is_some_and(|it| it.ca)
}

pub(super) fn verify(
    server: &Certificate,
    intermediates: &[Certificate],
    roots: &[Certificate],
    now: UnixTime,
    algorithms: &[Algorithm],
) -> Result<(), CertificateError> {
    let mut current = server;
    for below in 0..LONGEST_CHAIN {
        check_alone(current, now)?;
        if roots.contains(current) {
            return Ok(());
        }
        let has_issued = |issuer: &&Certificate| {
            may_issue(issuer, below, roots) && is_issued_by(current, issuer, algorithms)
        };
        // A renewed authority has the name and the key of its expired self.
        let issuers = roots.iter().chain(intermediates).filter(has_issued);
        let issuer = issuers.min_by_key(|issuer| check_alone(issuer, now).is_err());
        current = issuer.ok_or(CertificateError::UnknownIssuer)?;
    }
    Err(CertificateError::UnknownIssuer)
}

fn constraints(certificate: &Certificate) -> Option<BasicConstraints> {
    Some(certificate.tbs_certificate.get().ok()??.1)
}

/// Its dates, its purpose, and that it demands nothing unknown.
fn check_alone(certificate: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
    let body = &certificate.tbs_certificate;
    let understood =
        [BasicConstraints::OID, KeyUsage::OID, ExtendedKeyUsage::OID, SubjectAltName::OID];
    let demands_more = body.extensions.iter().flatten().any(|it| {
        it.extn_id == NameConstraints::OID || it.critical && !understood.contains(&it.extn_id)
    });
    let is_for_servers = body
        .get::<ExtendedKeyUsage>()
        .is_ok_and(|found| found.is_none_or(|(_, uses)| uses.0.contains(&ID_KP_SERVER_AUTH)));
    if now.as_secs() < body.validity.not_before.to_unix_duration().as_secs() {
        Err(CertificateError::NotValidYet)
    } else if now.as_secs() > body.validity.not_after.to_unix_duration().as_secs() {
        Err(CertificateError::Expired)
    } else if demands_more {
        Err(CertificateError::UnhandledCriticalExtension)
    } else if !is_for_servers {
        Err(CertificateError::InvalidPurpose)
    } else {
        Ok(())
    }
}

/// Whether it is an authority that may have `below` others under it.
fn may_issue(issuer: &Certificate, below: u8, roots: &[Certificate]) -> bool {
    let body = &issuer.tbs_certificate;
    let is_authority = match constraints(issuer) {
        Some(it) => it.ca && it.path_len_constraint.is_none_or(|most| below <= most),
        None => {
            body.version == Version::V1 && body.subject == body.issuer && roots.contains(issuer)
        }
    };
    let usage = body.get::<KeyUsage>();
    is_authority && usage.is_ok_and(|found| found.is_none_or(|(_, it)| it.key_cert_sign()))
}

fn is_issued_by(certificate: &Certificate, issuer: &Certificate, algorithms: &[Algorithm]) -> bool {
    let (body, signature) = (&certificate.tbs_certificate, certificate.signature.raw_bytes());
    body.issuer == issuer.tbs_certificate.subject
        && body
            .to_der()
            .is_ok_and(|it| has_signed(issuer, &it, signature, algorithms.iter().copied()))
}

pub(super) fn public_key(certificate: &Certificate) -> SubjectPublicKeyInfoDer<'static> {
    certificate.tbs_certificate.subject_public_key_info.to_der().unwrap_or_default().into()
}

/// Whether the certificate's key made the signature, by any of the algorithms.
pub(super) fn has_signed(
    signer: &Certificate,
    message: &[u8],
    signature: &[u8],
    mut algorithms: impl Iterator<Item = Algorithm>,
) -> bool {
    RawPublicKeyEntity::try_from(&public_key(signer))
        .is_ok_and(|key| algorithms.any(|it| key.verify_signature(it, message, signature).is_ok()))
}
