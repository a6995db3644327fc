//! Turns a token into a key that the client and the server share, by the oblivious pseudorandom
//! function of RFC 9497.
//!
//! The key depends on the token and on a secret of the server's. The client gets it without showing
//! the token, and nobody can work out the key of a guessed token without asking the server.

use rand_core::OsRng;
use voprf::{BlindedElement, EvaluationElement, OprfClient, OprfServer, Ristretto255};

use super::noise::Key;
use crate::util::digest;

/// A token of this many bytes is considered impossible to guess.
const SAFE_LENGTH: usize = 32;
/// The most short tokens on a roster. Someone who poses as the server can list as many guesses.
pub const SHORT_TOKEN_LIMIT: usize = 10_000;
/// The most long tokens on a roster, which is as many lines as a roster can have.
const LONG_TOKEN_LIMIT: usize = 100_000;
const TAG_DIGITS: usize = 16;

/// A token is kept only as its hash.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Token {
    hash: String,
    pub is_short: bool,
}

impl Token {
    pub fn new(text: &str) -> Self {
        Self { hash: digest(text.trim()), is_short: text.trim().len() < SAFE_LENGTH }
    }
}

/// The key that a token gives at one server.
#[derive(Clone)]
pub struct TokenKey {
    /// Names the key in public, in hexadecimal.
    pub tag: String,
    pub key: Key,
}

impl TokenKey {
    /// `output` is the function's 64 bytes.
    fn new(output: &[u8]) -> Self {
        let key = std::array::from_fn(|at| output[32 + at]);
        Self { tag: hex::encode(&output[..TAG_DIGITS / 2]), key }
    }
}

/// The client's side of a lookup.
pub struct TokenLookup<'a> {
    token: &'a Token,
    state: OprfClient<Ristretto255>,
    /// The blinded token that is sent, in hexadecimal. It reveals nothing about the token.
    pub blinded: String,
}

impl<'a> TokenLookup<'a> {
    pub fn new(token: &'a Token) -> Self {
        let asked = OprfClient::blind(token.hash.as_bytes(), &mut OsRng).expect("a hash is a valid input");
        Self { token, state: asked.state, blinded: hex::encode(asked.message.serialize()) }
    }

    /// The token's key, if the server's `tags` show that it knows the token too.
    pub fn finish(self, evaluated: &str, tags: &str) -> Option<TokenKey> {
        let evaluated = EvaluationElement::deserialize(&element(evaluated)?).ok()?;
        let found = TokenKey::new(&self.state.finalize(self.token.hash.as_bytes(), &evaluated).ok()?);
        let limit = if self.token.is_short { SHORT_TOKEN_LIMIT } else { LONG_TOKEN_LIMIT };
        let mut tags = tags.as_bytes().chunks(TAG_DIGITS).take(limit);
        tags.any(|tag| tag == found.tag.as_bytes()).then_some(found)
    }
}

/// The server's side of a lookup.
pub struct ServerSecret(OprfServer<Ristretto255>);

impl ServerSecret {
    pub fn random() -> Self {
        Self(OprfServer::new(&mut OsRng).expect("a random seed gives a key"))
    }

    pub fn key_of(&self, token: &Token) -> TokenKey {
        TokenKey::new(&self.0.evaluate(token.hash.as_bytes()).expect("a hash is a valid input"))
    }

    /// The answer to a `TokenLookup`, unless that is malformed.
    pub fn evaluate(&self, blinded: &str) -> Option<String> {
        let blinded = BlindedElement::deserialize(&element(blinded)?).ok()?;
        Some(hex::encode(self.0.blind_evaluate(&blinded).serialize()))
    }
}

fn element(text: &str) -> Option<[u8; 32]> {
    hex::FromHex::from_hex(text).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(secret: &ServerSecret, token: &str, tags: &str) -> Option<Key> {
        let token = Token::new(token);
        let request = TokenLookup::new(&token);
        let evaluated = secret.evaluate(&request.blinded).unwrap();
        request.finish(&evaluated, tags).map(|found| found.key)
    }

    #[test]
    fn only_a_listed_token_gives_a_key_and_only_at_the_server_that_listed_it() {
        let secret = ServerSecret::random();
        let TokenKey { tag, key } = secret.key_of(&Token::new("tea"));
        assert_eq!((ask(&secret, " tea\n", &tag), ask(&secret, "Tea", &tag)), (Some(key), None));
        assert_eq!(ask(&ServerSecret::random(), "tea", &tag), None);
    }

    #[test]
    fn tags_beyond_the_limit_are_not_read() {
        let secret = ServerSecret::random();
        let after = |others| "0".repeat(others * TAG_DIGITS) + &secret.key_of(&Token::new("tea")).tag;
        assert!(ask(&secret, "tea", &after(SHORT_TOKEN_LIMIT - 1)).is_some());
        assert!(ask(&secret, "tea", &after(SHORT_TOKEN_LIMIT)).is_none());
    }

    /// With the group's identity, the output would depend on the token alone.
    #[test]
    fn what_is_no_element_or_is_the_identity_is_refused() {
        for text in ["", "zz", &"00".repeat(32), &"ff".repeat(32), &"00".repeat(33)] {
            assert_eq!(ServerSecret::random().evaluate(text), None);
            let bytes = element(text).unwrap_or_default();
            assert!(EvaluationElement::<Ristretto255>::deserialize(&bytes).is_err());
        }
    }
}
