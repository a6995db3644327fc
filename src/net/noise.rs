//! Encrypts a stream with the Noise protocol, as docs/reference/protocol.md describes.

use std::io;

use snow::{Builder, HandshakeState, TransportState};
use tokio_util::bytes::{BufMut, BytesMut};
use tokio_util::codec::{Decoder, Encoder, Framed, LengthDelimitedCodec};
use tokio_util::io::{SinkWriter, StreamReader};

use super::connection::Stream;

const WITH_KEY: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
const WITHOUT_KEY: &str = "Noise_NN_25519_ChaChaPoly_SHA256";
const PROLOGUE: &[u8] = b"matchhall 1";
/// What encryption adds to each frame, in bytes.
const OVERHEAD: usize = 16;
/// The most bytes of text in one frame.
pub(super) const FRAME_LIMIT: usize = u16::MAX as usize - OVERHEAD;
/// A handshake's message is a public key of 32 bytes and an empty payload.
const HANDSHAKE_LIMIT: usize = 32 + OVERHEAD;

/// A key that both ends know beforehand.
pub type Key = [u8; 32];

/// One end of a handshake, in which the client writes and the server answers.
pub struct Noise(HandshakeState);

impl Noise {
    pub fn client(key: Option<&Key>) -> io::Result<Self> {
        builder(key).and_then(Builder::build_initiator).map(Self).map_err(io::Error::other)
    }

    pub fn server(key: Option<&Key>) -> io::Result<Self> {
        builder(key).and_then(Builder::build_responder).map(Self).map_err(io::Error::other)
    }

    /// This end's message, in hexadecimal.
    pub fn write(&mut self) -> io::Result<String> {
        let mut message = [0; HANDSHAKE_LIMIT];
        let size = self.0.write_message(&[], &mut message).map_err(io::Error::other)?;
        Ok(hex::encode(&message[..size]))
    }

    /// Takes the other end's message. It fails if that end has another key.
    pub fn read(&mut self, message: &str) -> io::Result<()> {
        let message = hex::decode(message).map_err(io::Error::other)?;
        self.0.read_message(&message, &mut []).map(drop).map_err(io::Error::other)
    }

    /// Ends the handshake, and returns a stream whose bytes cross `stream` encrypted.
    pub(super) fn wrap(self, stream: Box<dyn Stream>) -> io::Result<impl Stream> {
        let keys = self.0.into_transport_mode().map_err(io::Error::other)?;
        let frames = LengthDelimitedCodec::builder().length_field_type::<u16>().new_codec();
        Ok(SinkWriter::new(StreamReader::new(Framed::with_capacity(stream, Cipher { keys, frames }, 2048))))
    }
}

fn builder(key: Option<&Key>) -> Result<Builder<'_>, snow::Error> {
    match key {
        Some(key) => Builder::new(WITH_KEY.parse()?).prologue(PROLOGUE)?.psk(0, key),
        None => Builder::new(WITHOUT_KEY.parse()?).prologue(PROLOGUE),
    }
}

struct Cipher {
    keys: TransportState,
    frames: LengthDelimitedCodec,
}

impl Encoder<&[u8]> for Cipher {
    type Error = io::Error;

    fn encode(&mut self, text: &[u8], output: &mut BytesMut) -> io::Result<()> {
        for part in text.chunks(FRAME_LIMIT) {
            let size = part.len() + OVERHEAD;
            output.put_u16(size as u16);
            let start = output.len();
            output.resize(start + size, 0);
            self.keys.write_message(part, &mut output[start..]).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

impl Decoder for Cipher {
    type Item = BytesMut;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<BytesMut>> {
        let Some(frame) = self.frames.decode(input)? else { return Ok(None) };
        let mut text = BytesMut::zeroed(frame.len());
        let size = (self.keys.read_message(&frame, &mut text))
            .map_err(|_| io::Error::other("what came was changed on the way"))?;
        text.truncate(size);
        Ok(Some(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::Connection;

    #[test]
    fn a_handshake_fails_with_another_key_or_with_none() {
        for key in [Some(&[2; 32]), None] {
            let first = Noise::client(key).unwrap().write().unwrap();
            assert!(Noise::server(Some(&[1; 32])).unwrap().read(&first).is_err());
        }
    }

    #[tokio::test]
    async fn lines_of_any_length_arrive_whole_and_plain_text_behind_the_handshake_does_not() {
        let (near, far) = tokio::io::duplex(1000);
        let [mut near, mut far] = [near, far].map(|stream| Connection::new(stream, 1 << 20));
        let (mut client, mut server) = (Noise::client(None).unwrap(), Noise::server(None).unwrap());
        server.read(&client.write().unwrap()).unwrap();
        client.read(&server.write().unwrap()).unwrap();
        near.queue(b"handshake\nslipped in\n");
        near.encrypt(client).await.unwrap();
        assert_eq!(far.next_line().await.unwrap(), "handshake");
        far.encrypt(server).await.unwrap();
        let lines = [1, FRAME_LIMIT - 1, FRAME_LIMIT, 5 * FRAME_LIMIT, 0].map(|length| "x".repeat(length));
        lines.iter().for_each(|line| near.share(&format!("{line}\n").into()));
        for line in lines {
            tokio::select! {
                _ = near.next_line() => panic!("nothing was sent this way"),
                heard = far.next_line() => assert_eq!(heard.unwrap(), line),
            }
        }
    }
}
