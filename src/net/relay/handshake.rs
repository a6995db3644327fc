//! The client's side of the handshake, in which a token proves both ends and encryption starts.

use crate::net::lookup::{Token, TokenKey, TokenLookup};
use crate::net::noise::Noise;
use crate::net::wire::Handshake;
use crate::net::{Connection, Lost};

/// Why a handshake did not end in an encrypted connection.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Lost(#[from] Lost),
    #[error("the server turned this client away: {0}")]
    Refused(String),
    #[error(
        "the server is too old to keep a token secret, so the token was not sent; ask the organiser to \
         upgrade it or to use --tls, or leave the token out if the server has no roster"
    )]
    TooOld,
    #[error("the token is not on this server's roster, or this is not your organiser's server; check both")]
    Unlisted,
    #[error(
        "the server knew the token before and now has no roster, so it may be someone else's; if the \
         organiser has taken the roster away, start this client again"
    )]
    RosterGone,
}

/// A token, and what has been learnt with it.
pub struct Prover {
    token: Token,
    /// The key from the last server that knew the token. With it the client can reconnect without a lookup, so the
    /// server's limit on guesses cannot keep it from its game.
    key: Option<TokenKey>,
}

impl Prover {
    pub fn new(token: &str) -> Self {
        Self { token: Token::new(token), key: None }
    }

    /// Encrypts `connection`. Returns whether the server has shown that it knows the token.
    pub async fn encrypt(&mut self, connection: &mut Connection) -> Result<bool, Failure> {
        if self.key.is_some() && self.exchange_keys(connection).await? {
            return Ok(true);
        }
        self.look_up(connection).await?;
        if self.exchange_keys(connection).await? { Ok(self.key.is_some()) } else { Err(out_of_order()) }
    }

    async fn look_up(&mut self, connection: &mut Connection) -> Result<(), Failure> {
        let request = TokenLookup::new(&self.token);
        let lookup = Handshake::Lookup { short: self.token.is_short, blinded: request.blinded.clone() };
        connection.queue(&lookup.encode());
        let evaluated = match receive(connection).await? {
            Handshake::Evaluated { element } => element,
            Handshake::Anyone if self.key.is_some() => return Err(Failure::RosterGone),
            Handshake::Anyone => return Ok(()),
            _ => return Err(out_of_order()),
        };
        let Handshake::Tags { tags } = receive(connection).await? else { return Err(out_of_order()) };
        // Until the server has listed the tag, nothing that depends on the key may be sent: whoever
        // chose the secret could test guesses against it.
        let Some(key) = request.finish(&evaluated, &tags) else {
            connection.queue(&Handshake::Unlisted.encode());
            let _only_for_the_servers_log = connection.flush().await;
            return Err(Failure::Unlisted);
        };
        self.key = Some(key);
        Ok(())
    }

    /// Returns false if the server does not know the key, as after a restart.
    async fn exchange_keys(&self, connection: &mut Connection) -> Result<bool, Failure> {
        let mut noise = Noise::client(self.key.as_ref().map(|known| &known.key)).map_err(Lost::from)?;
        let tag = self.key.as_ref().map(|known| known.tag.clone());
        connection.queue(&Handshake::Encrypt { tag, noise: noise.write().map_err(Lost::from)? }.encode());
        match receive(connection).await? {
            Handshake::Encrypt { noise: answer, .. } => noise.read(&answer).map_err(|_| out_of_order())?,
            Handshake::Forgotten => return Ok(false),
            _ => return Err(out_of_order()),
        }
        connection.encrypt(noise).await.map_err(Lost::from)?;
        Ok(true)
    }
}

async fn receive(connection: &mut Connection) -> Result<Handshake, Failure> {
    let line = connection.next_answer().await?;
    match Handshake::decode(&line).ok_or_else(out_of_order)? {
        Handshake::Error { text } if text.starts_with("expected a greeting") => Err(Failure::TooOld),
        Handshake::Error { text } => Err(Failure::Refused(text)),
        message => Ok(message),
    }
}

fn out_of_order() -> Failure {
    Lost::Violation("the handshake was not kept to".to_owned()).into()
}
