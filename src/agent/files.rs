//! Reads the files that people bring.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::base::text;

/// Reads at most `limit_mib` MiB. Errors name the file.
pub fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>, String> {
    let (name, limit) = (path.display(), limit_mib << 20);
    let mut bytes = Vec::new();
    let read = |file: File| match file.metadata()?.len() {
        size if size > limit => Ok(size),
        // A pipe or a device tells no size.
        _ => file.take(limit + 1).read_to_end(&mut bytes).map(|size| size as u64),
    };
    match File::open(path).and_then(read) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(format!("{name} does not exist")),
        Err(error) => Err(format!("cannot read {name}: {error}")),
        Ok(size) if size > limit => Err(format!("{name} is larger than the limit of {limit_mib} MiB")),
        Ok(_) => Ok(bytes),
    }
}

/// The same for text, in whatever encoding it was saved.
pub fn read_text(path: &Path, limit_mib: u64) -> Result<String, String> {
    match text::decode(&read_bytes(path, limit_mib)?) {
        text if text.contains('\0') => {
            Err(format!("{} is not a text file; save it as plain text or CSV", path.display()))
        }
        text => Ok(text),
    }
}
