//! The keys of a roster's tokens. They are worked out when it is read, so that a handshake costs the
//! same however long the roster is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tokio_util::bytes::Bytes;

use crate::net::lookup::{ServerSecret, Token};
use crate::net::noise::Key;
use crate::net::wire::Handshake;

// These outlast a reload, so that clients' keys do. Short tokens have a secret of their own, since
// otherwise a guess could escape the limit by claiming to be long.
static SHORT: LazyLock<ServerSecret> = LazyLock::new(ServerSecret::random);
static LONG: LazyLock<ServerSecret> = LazyLock::new(ServerSecret::random);

fn secret(is_short: bool) -> &'static ServerSecret {
    if is_short { &SHORT } else { &LONG }
}

pub struct Keyring {
    /// In the order of the tags, which says nothing about the order of the roster.
    by_tag: BTreeMap<String, (Key, Token)>,
    /// The `tags` messages, of which all connections share one copy.
    short_tags: Bytes,
    long_tags: Bytes,
}

impl Keyring {
    pub fn new<'a>(tokens: impl Iterator<Item = &'a Token>) -> Self {
        let keys = tokens.map(|token| (secret(token.is_short).key_of(token), token));
        let by_tag: BTreeMap<_, _> =
            keys.map(|(found, token)| (found.tag, (found.key, token.clone()))).collect();
        let [short_tags, long_tags] = [true, false].map(|is_short| {
            let listed = by_tag.iter().filter(|(_, (_, token))| token.is_short == is_short);
            Handshake::Tags { tags: listed.map(|(tag, _)| tag.as_str()).collect() }.encode()
        });
        Self { by_tag, short_tags, long_tags }
    }

    /// The two messages that answer a `lookup`, unless that is malformed.
    pub fn answer(&self, is_short: bool, blinded: &str) -> Option<[Bytes; 2]> {
        let evaluated = Handshake::Evaluated { element: secret(is_short).evaluate(blinded)? };
        Some([evaluated.encode(), if is_short { &self.short_tags } else { &self.long_tags }.clone()])
    }

    pub fn find(&self, tag: &str) -> Option<&(Key, Token)> {
        self.by_tag.get(tag)
    }
}
