//! Assigns the machine's cores to agents.

use std::sync::{Arc, Mutex};

use crate::util::text::count;
use crate::util::{lock, os};

/// An agent holds a clone of its core, so the reference count says how many agents use it.
pub struct Cores(Mutex<Vec<Core>>);

#[derive(Clone)]
pub struct Core(Arc<usize>);

impl Cores {
    pub fn for_agents(agents: usize) -> Result<Self, String> {
        let cores = os::cores();
        if cores.len() < agents {
            let (agents, cores) = (count(agents, "agent"), count(cores.len(), "core"));
            return Err(format!(
                "--pin takes a core for each seat, and there are {cores} for {agents} at once; lower -j"
            ));
        }
        Ok(Self(Mutex::new(cores.into_iter().map(|number| Core(Arc::new(number))).collect())))
    }

    /// Takes the core with the fewest users. Low numbers go first, since high ones are often their hyperthreads.
    pub fn take(&self) -> Core {
        let cores = lock(&self.0);
        cores.iter().min_by_key(|core| Arc::strong_count(&core.0)).unwrap_or(&cores[0]).clone()
    }
}

impl Core {
    pub fn number(&self) -> usize {
        *self.0
    }
}
