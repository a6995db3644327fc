//! The server's port, with TLS if it is asked for.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use futures::FutureExt;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::net::listener::{Listener, Opening};
use crate::net::wire::LINE_LIMIT;
use crate::net::{Connection, tls};
use crate::util::files::write_private;
use crate::util::movable::Movable;
use crate::util::{digest, os};

/// Holds the certificate and its key.
const PEM_FILE: &str = "tls.pem";

pub struct ServerPort {
    pub listener: TcpListener,
    pub tls: Option<Tls>,
}

pub struct Tls {
    pub acceptor: TlsAcceptor,
    /// The certificate's SHA-256 hash, for clients to pin.
    pub pin: String,
}

impl Tls {
    /// Copies the certificate, if there is one, so that clients' pins hold for a restored backup.
    pub fn back_up(folder: &Path, backup: &Path) -> io::Result<()> {
        if folder.join(PEM_FILE).exists() {
            std::fs::copy(folder.join(PEM_FILE), backup.join(PEM_FILE))?;
        }
        Ok(())
    }

    /// Uses the certificate in the data folder, and makes one there the first time.
    pub fn open(folder: &Path) -> Result<Self> {
        let file = folder.join(PEM_FILE);
        if !file.exists() {
            write_private(&file, self_signed()?.as_bytes())
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Self::read(&file, &file)
    }

    /// Reads PEM files. The certificate may be followed by those of its authorities.
    pub fn read(certificate: &Path, key: &Path) -> Result<Self> {
        let read = || {
            let chain = CertificateDer::pem_file_iter(certificate)?.collect::<Result<Vec<_>, _>>()?;
            let pin = digest(chain.first().context("it holds no certificate")?);
            let config = ServerConfig::builder_with_provider(tls::provider())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(chain, PrivateKeyDer::from_pem_file(key)?)?;
            anyhow::Ok(Self { acceptor: Arc::new(config).into(), pin })
        };
        let second = if key == certificate { String::new() } else { format!(" and {}", key.display()) };
        read().with_context(|| {
            format!("cannot use {}{second} as a certificate and its key", certificate.display())
        })
    }
}

/// A new certificate and its key, as PEM.
fn self_signed() -> Result<String> {
    let key = KeyPair::generate()?;
    let mut facts = CertificateParams::new(["matchhall", "localhost", "127.0.0.1"].map(String::from))?;
    facts.distinguished_name.push(DnType::CommonName, "Matchhall");
    // Apple's systems require this of a web server's certificate.
    facts.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    Ok(facts.self_signed(&key)?.pem() + &key.serialize_pem())
}

#[async_trait]
impl Listener for ServerPort {
    async fn accept(&mut self) -> io::Result<(Opening, SocketAddr)> {
        let (stream, peer) = self.listener.accept().await?;
        let acceptor = self.tls.as_ref().map(|tls| tls.acceptor.clone());
        Ok((open(stream, acceptor).boxed(), SocketAddr::new(peer.ip().to_canonical(), peer.port())))
    }
}

async fn open(stream: TcpStream, acceptor: Option<TlsAcceptor>) -> Option<Connection> {
    stream.set_nodelay(true).ok()?;
    let movable = |stream| Movable::new(stream, os::reopen_socket);
    let Some(acceptor) = acceptor else { return Some(Connection::new(movable(stream), LINE_LIMIT)) };
    if !tls::is_opened_on(&stream).await.ok()? {
        let why = "this server speaks TLS; get its pin from the organiser, and give it with --pin";
        Connection::new(stream, LINE_LIMIT).refuse(why.to_owned()).await;
        return None;
    }
    Some(Connection::over_tls(acceptor.accept(movable(stream)).await.ok()?, LINE_LIMIT))
}
