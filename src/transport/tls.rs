//! TLS settings. Reading the system's roots takes longer than a whole call, so it is never done for plain http.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;

use crate::config::Profile;
use crate::error::{Error, Result};
use crate::files;

const MAX_PEM_BYTES: u64 = 16 << 20;

static CRYPTOGRAPHY: LazyLock<Arc<CryptoProvider>> = LazyLock::new(cryptography);
static SYSTEM: LazyLock<Result<Verifier, rustls::Error>> = LazyLock::new(|| Verifier::new(Arc::clone(&CRYPTOGRAPHY)));

#[allow(deprecated, reason = "the other provider takes several times as long to start as a whole call")]
fn cryptography() -> Arc<CryptoProvider> {
    use rustls::crypto::ring::{default_provider, kx_group};
    // The first group makes the handshake's key. X25519 is what servers expect, and P-384 costs 4 ms more.
    let kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    Arc::new(CryptoProvider { kx_groups, ..default_provider() })
}

/// Whether TLS itself refused the connection, so that the server has read no request.
pub fn is_cause_of(error: &reqwest::Error) -> bool {
    use rustls::AlertDescription as Alert;
    type Cause<'a> = &'a (dyn std::error::Error + 'static);
    // An I/O error's `source` skips the error that it wraps.
    fn inner<'a>(cause: &Cause<'a>) -> Option<Cause<'a>> {
        let wrapped = cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
        wrapped.map(|wrapped| wrapped as Cause).or(cause.source())
    }
    match std::iter::successors(Some(error as Cause), inner).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
        // Under TLS 1.3, a server refuses the client's certificate only after the handshake.
        Some(rustls::Error::AlertReceived(
            Alert::CertificateRequired
            | Alert::BadCertificate
            | Alert::CertificateExpired
            | Alert::CertificateRevoked
            | Alert::CertificateUnknown
            | Alert::UnsupportedCertificate,
        )) => true,
        found => found.is_some() && error.is_connect(),
    }
}

pub struct Tls {
    /// Trusted in place of the system's roots.
    ca_file: Option<PathBuf>,
    /// A client certificate and its key, in one file or two.
    identity_files: Vec<PathBuf>,
}

impl Tls {
    pub fn of(profile: &Profile) -> Self {
        let path = |key| profile.text(key).map(PathBuf::from);
        Self {
            ca_file: path("ca-file"),
            identity_files: path("client-cert").into_iter().chain(path("client-key")).collect(),
        }
    }

    pub fn config(&self) -> Result<ClientConfig> {
        let builder = ClientConfig::builder_with_provider(Arc::clone(&CRYPTOGRAPHY))
            .with_safe_default_protocol_versions()
            .map_err(|cause| super::network::misconfigured("cannot set up TLS", cause))?;
        let builder = match &self.ca_file {
            Some(path) => builder.with_root_certificates(roots_in(path)?),
            None => builder.dangerous().with_custom_certificate_verifier(Arc::new(SystemRoots)),
        };
        let mut config = if self.identity_files.is_empty() {
            builder.with_no_client_auth()
        } else {
            let (chain, key) = self.identity()?;
            builder.with_client_auth_cert(chain, key).map_err(unusable_identity)?
        };
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }

    fn identity(&self) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
        let each = self.identity_files.iter().map(|path| files::read_input(path, MAX_PEM_BYTES));
        let pem = each.collect::<Result<Vec<_>>>()?.join(&b'\n');
        let chain = CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>().map_err(unusable_identity)?;
        Ok((chain, PrivateKeyDer::from_pem_slice(&pem).map_err(unusable_identity)?))
    }
}

fn unusable_identity(cause: impl std::fmt::Display) -> Error {
    super::network::misconfigured("client-cert and client-key are not usable", cause)
}

fn roots_in(path: &Path) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(&files::read_input(path, MAX_PEM_BYTES)?).flatten());
    if roots.is_empty() { Err(Error::unreadable(path, "it holds no PEM certificate")) } else { Ok(roots) }
}

/// The platform's verifier, made only once there is a handshake.
#[derive(Debug)]
struct SystemRoots;

fn system() -> Result<&'static Verifier, rustls::Error> {
    SYSTEM.as_ref().map_err(Clone::clone)
}

impl ServerCertVerifier for SystemRoots {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        system()?.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        system()?.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        system()?.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        CRYPTOGRAPHY.signature_verification_algorithms.supported_schemes()
    }
}
