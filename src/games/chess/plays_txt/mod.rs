//! Chess programs that talk through the file `plays.txt`.

mod adapter;
mod protocol;

use self::adapter::PlaysPipe;
pub use self::protocol::FILES;
use crate::agent::Adapter;

pub static ADAPTERS: &[Adapter] = &[Adapter {
    protocol: FILES.name,
    start: |program, launcher| {
        Box::pin(async { Ok(launcher.timed_connection(PlaysPipe::start(program, launcher).await?)) })
    },
}];
