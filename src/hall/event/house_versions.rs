//! Numbers the versions of an arena's house players, and notices when the staff edit one.

use std::time::Duration;

use anyhow::Result;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::{EventRunner, JoinRequest};
use crate::agent::{AgentSpec, NamedFile};
use crate::games::Plan;
use crate::util::digest;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// The files of code that house players run, each with its hash. Other files are not watched, since a program may
/// write them itself.
#[derive(Default)]
pub struct HouseCode(Vec<(NamedFile, Option<String>)>);

impl HouseCode {
    /// Returns the hash of all that decides how a player plays, and its code. It blocks.
    fn read(spec: &AgentSpec, event_settings: &[String]) -> (String, Self) {
        let hashed = spec.named_files(event_settings).into_iter().map(|file| (file.hash(), file));
        let mut files = Vec::from_iter(hashed.map(|(hash, file)| (file, hash)));
        let mut hashes = Vec::from_iter(files.iter().map(|(file, hash)| (&file.key, hash.clone())));
        // A stored hash of a bot's first revision has no number in it.
        let revision = spec.bot_revision().filter(|&revision| revision > 1);
        hashes.extend(revision.map(|revision| (&spec.text, Some(revision.to_string()))));
        let hash = digest(serde_json::json!([spec.text, spec.agent_settings, hashes]).to_string());
        files.retain(|(file, _)| !file.may_be_output());
        (hash, Self(files))
    }

    fn is_edited(&mut self) -> bool {
        self.0.iter_mut().any(|(file, hash)| file.was_touched() && file.hash() != *hash)
    }

    /// Returns whether a file was edited. If there is none to watch, it returns at once.
    pub async fn wait_for_edit(mut self) -> bool {
        while !self.0.is_empty() {
            sleep(BETWEEN_LOOKS).await;
            match spawn_blocking(move || (self.is_edited(), self)).await {
                Ok((false, code)) => self = code,
                looked => return looked.is_ok(),
            }
        }
        false
    }
}

impl EventRunner {
    /// The requests with which the house players join. On an arena's ladder they have versions, and code to watch.
    pub(super) async fn house_to_admit(&self, plan: &Plan) -> (Vec<JoinRequest>, HouseCode) {
        let (mut requests, mut code) = (self.settings.house_requests(plan), HouseCode::default());
        for request in requests.iter_mut().filter(|_| self.settings.is_arena_ladder()) {
            let known = self.entrants.known_version(request);
            // The standings of a closed ladder stay as they are.
            if self.is_closed && known.is_some() {
                request.version = known;
                continue;
            }
            let version = self.house_version(&request.name, plan, &mut code).await.inspect_err(|error| {
                tracing::warn!("{} keeps its version until the next reload: {error}", request.name)
            });
            request.version = version.ok().or(known).or(Some(1));
        }
        (requests, code)
    }

    async fn house_version(&self, name: &str, plan: &Plan, code: &mut HouseCode) -> Result<u32> {
        let player = self.settings.house.iter().find(|player| player.name == name).cloned();
        let player = player.ok_or_else(|| anyhow::anyhow!("it is not in the config"))?;
        let settings = [&plan.agent_settings.setup[..], &plan.agent_settings.options].concat();
        let (hash, own) = spawn_blocking(move || HouseCode::read(&player.spec, &settings)).await?;
        code.0.extend(own.0);
        let (arena, name) = (self.settings.title.clone(), name.to_owned());
        Ok(self.context.store.with(move |store| store.house_version(&arena, &name, &hash)).await?)
    }
}
