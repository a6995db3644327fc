//! TLS with a pinned certificate: a club's server has no public name, so no authority is involved.

use std::io;
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use tokio_rustls::rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms, ring};
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme};

use crate::util::digest;

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// Starts TLS on `stream`, with a server whose certificate has the SHA-256 hash `pin`.
pub async fn connect(stream: TcpStream, pin: &str) -> io::Result<TlsStream<TcpStream>> {
    let verifier = Pinned { pin: pin.to_owned(), algorithms: provider().signature_verification_algorithms };
    let config = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let name = ServerName::from(stream.peer_addr()?.ip());
    TlsConnector::from(Arc::new(config.with_no_client_auth())).connect(name, stream).await.map_err(|error| {
        let why = match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(Error::InvalidCertificate(_)) => {
                "the server's certificate does not match --pin; check it with the organiser"
            }
            Some(Error::InvalidMessage(_)) => {
                "the server does not speak TLS; if it is meant not to, leave out --pin"
            }
            _ => return error,
        };
        io::Error::new(io::ErrorKind::InvalidData, why)
    })
}

#[derive(Debug)]
struct Pinned {
    pin: String,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let mismatch = Error::InvalidCertificate(CertificateError::ApplicationVerificationFailure);
        if digest(certificate) == self.pin { Ok(ServerCertVerified::assertion()) } else { Err(mismatch) }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
