//! Deals out the machine's cores.

use std::sync::Arc;

use crate::util::os;
use crate::util::text::count;

/// Each core's number. Whoever has the core holds a clone.
pub struct Cores(Vec<Core>);

#[derive(Clone)]
pub struct Core(Arc<usize>);

impl Cores {
    pub fn for_games(games: usize) -> Result<Arc<Self>, String> {
        let cores = os::cores();
        if cores.len() < 2 * games {
            let (games, cores) = (count(games, "game"), count(cores.len(), "core"));
            return Err(format!(
                "--pin takes two cores a game, and there are {cores} for {games} at once; lower -j"
            ));
        }
        Ok(Arc::new(Self(cores.into_iter().map(|number| Core(Arc::new(number))).collect())))
    }

    /// The one with the fewest holders. Low numbers go first, since the high ones are often their twins.
    pub fn take(self: &Arc<Self>) -> Core {
        self.0.iter().min_by_key(|core| Arc::strong_count(&core.0)).unwrap_or(&self.0[0]).clone()
    }
}

impl Core {
    pub fn number(&self) -> usize {
        *self.0
    }
}
