//! The secret key from which neutral names, public numbers and public game ids are derived.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::store::Store;
use crate::tournament::GameId;
use crate::util::files::read_text;
use crate::util::{digest, secret};

/// Public ids start here, so that none is taken for a stored one.
const FIRST_PUBLIC_ID: GameId = 1_000_000_000;
const HALF_BITS: u32 = 15;
const HALF_MASK: u64 = (1 << HALF_BITS) - 1;
const ROUNDS: u8 = 10;

#[derive(Clone)]
pub struct AliasKey {
    key: String,
}

impl AliasKey {
    /// Uses the key of a data `folder`, so that all pages and exports agree. A folder without one is given one.
    pub fn for_folder(folder: &Path) -> Result<Self, String> {
        let (new, file) = (Self { key: secret() }, folder.join(Store::ALIASES_KEY));
        match if file.exists() { Ok(()) } else { new.save(folder, &file) } {
            Err(error)
                if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                tracing::info!(
                    "{} is read-only, so the public numbers will differ next time",
                    folder.display()
                );
                return Ok(new);
            }
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                return Err(format!("cannot write {}: {error}", file.display()));
            }
            _ => {}
        }
        let key = read_text(&file, 1)?.trim().to_owned();
        if key.len() < new.key.len() {
            return Err(format!(
                "{} is too short to be a secret; delete it, and a new one is made",
                file.display()
            ));
        }
        Ok(Self { key })
    }

    /// Only its owner can read the file, and of two commands that race to make it, one wins.
    fn save(&self, folder: &Path, file: &Path) -> io::Result<()> {
        let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(temporary, "{}", self.key)?;
        temporary.as_file().sync_all()?;
        Ok(temporary.persist_noclobber(file).map(drop)?)
    }

    /// A hash of `name` that nobody without the key can compute, and that is unrelated for each `purpose`.
    pub fn hash(&self, purpose: &str, name: &str) -> String {
        digest(format!("{}\n{purpose}\n{name}", self.key))
    }

    /// The id under which the public knows a game. It tells nothing of when the game began.
    pub fn public_id(&self, stored: GameId) -> GameId {
        FIRST_PUBLIC_ID.saturating_add(self.permute(stored, 0..ROUNDS))
    }

    pub fn stored_id(&self, public: GameId) -> Option<GameId> {
        Some(self.permute(public.checked_sub(FIRST_PUBLIC_ID)?, (0..ROUNDS).rev()))
    }

    /// A Feistel network on the low 30 bits. The same rounds in the opposite order undo it.
    fn permute(&self, id: u64, rounds: impl Iterator<Item = u8>) -> u64 {
        let halves = (id >> HALF_BITS & HALF_MASK, id & HALF_MASK);
        let (left, right) = rounds.fold(halves, |(left, right), round| {
            let hash = Sha256::new_with_prefix(&self.key)
                .chain_update([round])
                .chain_update(right.to_le_bytes())
                .finalize();
            (right, left ^ (u64::from(u16::from_le_bytes([hash[0], hash[1]])) & HALF_MASK))
        });
        (id >> (2 * HALF_BITS) << (2 * HALF_BITS)) | (right << HALF_BITS) | left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_id_leads_back_to_its_game_and_a_stored_id_leads_nowhere() {
        let key = AliasKey { key: secret() };
        for id in (1..300).chain([1 << 30, 1 << 40]) {
            assert_eq!(key.stored_id(key.public_id(id)), Some(id));
        }
        assert_eq!(key.stored_id(7), None);
    }
}
