//! The server's side of the handshake, in which a token proves both ends and encryption starts.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use tokio::sync::watch;

use super::admission::{Directory, NEEDS_TOKEN};
use super::guesses::Guesses;
use super::keyring::Keyring;
use crate::net::listener::{Credential, Responder, expect_hello};
use crate::net::noise::Noise;
use crate::net::wire::{Handshake, Hello};
use crate::net::{Connection, Lost};
use crate::util::lock;

pub struct Handshakes {
    pub directory: watch::Receiver<Directory>,
    pub guesses: Arc<Mutex<Guesses>>,
}

#[async_trait]
impl Responder for Handshakes {
    async fn respond(
        &self,
        connection: &mut Connection,
        peer: SocketAddr,
        mut message: Handshake,
    ) -> Result<(Hello, Credential), Lost> {
        let roster = self.directory.borrow().roster.clone();
        let keyring = roster.as_ref().map(|roster| &roster.keyring);
        let find = |tag: &str| keyring?.find(tag);
        if matches!(&message, Handshake::Encrypt { tag: Some(tag), .. } if find(tag).is_none()) {
            connection.queue(&Handshake::Forgotten.encode());
            message = connection.next_handshake().await?;
        }
        let has_asked = matches!(message, Handshake::Lookup { .. });
        if let Handshake::Lookup { short, blinded } = &message {
            self.answer_lookup(connection, keyring, *short, blinded)?;
            message = connection.next_handshake().await?;
        }
        let (known, first) = match message {
            Handshake::Encrypt { tag: None, .. } if keyring.is_some() => return Err(violation(NEEDS_TOKEN)),
            Handshake::Encrypt { tag: None, noise } => (None, noise),
            Handshake::Encrypt { tag: Some(tag), noise } => {
                (Some(find(&tag).ok_or_else(|| violation("this tag is not one of the server's"))?), noise)
            }
            Handshake::Unlisted => {
                tracing::warn!("refused {peer}: the token is not on this server's roster");
                return Err(Lost::Closed);
            }
            _ => return Err(violation("expected an `encrypt` message")),
        };
        let mut noise = Noise::server(known.map(|(key, _)| key))?;
        noise.read(&first).map_err(|_: io::Error| violation("the handshake does not match the token"))?;
        connection.queue(&Handshake::Encrypt { tag: None, noise: noise.write()? }.encode());
        connection.encrypt(noise).await?;
        // A listener could have repeated all that came before. Only the greeting shows that this client has the key.
        let hello = expect_hello(&connection.next_line().await?)?;
        let Some((_, token)) = known else { return Ok((hello, Credential::Withheld)) };
        if has_asked {
            lock(&self.guesses).forgive(token);
        }
        Ok((hello, Credential::Proved(token.clone())))
    }
}

impl Handshakes {
    fn answer_lookup(
        &self,
        connection: &mut Connection,
        keyring: Option<&Keyring>,
        is_short: bool,
        blinded: &str,
    ) -> Result<(), Lost> {
        let Some(keyring) = keyring else {
            connection.queue(&Handshake::Anyone.encode());
            return Ok(());
        };
        // The server cannot see whether the token is right, so it counts as wrong until it is proved.
        if !lock(&self.guesses).allow(is_short, false) {
            return Err(Lost::Closed);
        }
        let answer = keyring.answer(is_short, blinded);
        let answer = answer.ok_or_else(|| violation("`blinded` is no element of ristretto255"))?;
        answer.iter().for_each(|message| connection.share(message));
        Ok(())
    }
}

fn violation(why: &str) -> Lost {
    Lost::Violation(why.to_owned())
}
