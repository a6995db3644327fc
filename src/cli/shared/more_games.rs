//! `local --more`: turns the event that a course's file describes into further games for its unsettled marks.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::args::GameArgs;
use super::grading::{course_events, require_grading};
use super::list_file::LIST_LIMIT_MIB;
use super::submissions::playing;
use super::toml_file::Document;
use crate::agent::AgentSpec;
use crate::course::Results;
use crate::games::Plan;
use crate::hall::event::{EventSettings, Start};
use crate::store::{Entrant, SharedStore, Store, StoredEvent};
use crate::tournament::Submission;
use crate::tournament::format::FollowUp;
use crate::util::exit::UsageError;
use crate::util::files::read_text;
use crate::util::text::{count, one_line};

/// The event that a course's file describes today.
pub struct Course<'a> {
    pub file: &'a Path,
    pub game: &'a GameArgs,
    /// What its fingerprint has for the staff's commands.
    pub set_up: Option<&'a str>,
}

/// The event that was played from a course's file, and the games that its marks need.
struct Played {
    event: StoredEvent,
    fingerprint: String,
    submissions: Vec<Submission>,
    follow_up: Option<(Plan, Vec<Entrant>)>,
}

impl Course<'_> {
    /// Makes `settings` and `agents` those of a follow-up of so many `games`, or of one that is unfinished.
    /// Returns false if no mark needs one.
    pub async fn follow_up(
        &self,
        games: u32,
        settings: &mut EventSettings,
        agents: &mut Vec<AgentSpec>,
        store: &SharedStore,
    ) -> Result<bool> {
        let (file, is_fresh) = (self.file.to_owned(), settings.fresh);
        let played = store.with(move |store| read_played(store, &file, games, is_fresh)).await?;
        self.refuse_changes(&played, settings, agents, store).await?;
        let Some((mut plan, entrants)) = played.follow_up else {
            tracing::info!("no mark from event {} needs more games, so none are played", played.event.id);
            return Ok(false);
        };
        plan.restore_referee_program(&settings.plan);
        let agent_of = |entrant: &Entrant| {
            let agent = agents.iter().find(|agent| agent.text == entrant.origin);
            let agent = agent.with_context(|| format!("{} is no longer an entrant", entrant.name))?;
            Ok(AgentSpec { name: Some(entrant.name.clone()), ..agent.clone() })
        };
        *agents = entrants.iter().map(agent_of).collect::<Result<_>>()?;
        let (rounds, students) =
            (count(plan.games, "more round"), one_line(&plan.format.top.join(", "), 400));
        tracing::info!("{rounds} after event {}, which count only for {students}", played.event.id);
        settings.title = FollowUp::TITLE.to_owned();
        settings.fingerprint = format!("{}:{}", FollowUp::TITLE, played.event.id);
        settings.start = Start { quorum: Some(agents.len()), ..Start::default() };
        // Only the course's own event has submissions, so nothing takes a follow-up for it.
        (settings.plan, settings.submissions) = (plan, Vec::new());
        Ok(true)
    }

    /// The games of other programs must not be added to the event's.
    async fn refuse_changes(
        &self,
        played: &Played,
        today: &EventSettings,
        agents: &[AgentSpec],
        store: &SharedStore,
    ) -> Result<()> {
        let StoredEvent { id, plan, .. } = &played.event;
        let (then, now) = (playing(&played.submissions), playing(&today.submissions));
        let is_in = |all: &[&Submission], one: &Submission| {
            all.iter().any(|other| (&other.origin, &other.hash) == (&one.origin, &one.hash))
        };
        let changed = now.iter().chain(&then).find(|one| !is_in(&then, one) || !is_in(&now, one));
        let commands: Vec<_> = agents.iter().map(|agent| agent.text.as_str()).chain(self.set_up).collect();
        // The clock and the game's options are the event's own, so only the entrants can differ.
        let fingerprint_with = |seed| GameArgs { seed, ..self.game.clone() }.fingerprint(plan, &commands);
        let what = match changed {
            _ if plan.game_spec.name != today.plan.game_spec.name || plan.title() != today.plan.title() => {
                bail!(UsageError(format!(
                    "event {id} was of {}; choose the game as you did then",
                    plan.title()
                )))
            }
            Some(submission)
                if today.submissions.iter().any(|one| one.fault.is_some() && one.hash == submission.hash) =>
            {
                bail!(UsageError(format!(
                    "{} played in event {id}, and cannot be built now; give the flags that you gave then, such as --venv",
                    one_line(&submission.name, 200)
                )))
            }
            Some(submission) => format!("the submission of {} has", one_line(&submission.name, 200)),
            None if ![None, Some(plan.seed)].map(fingerprint_with).contains(&played.fingerprint) => {
                "the entrants or their commands have".to_owned()
            }
            None if !today.programs.may_have_changed && !today.programs.are_as_in(store, *id).await? => {
                "a file of the staff's has".to_owned()
            }
            None => return Ok(()),
        };
        bail!(UsageError(format!(
            "{what} changed since event {id} began; run this command without --more first"
        )))
    }
}

fn read_played(store: &Store, file: &Path, games: u32, is_fresh: bool) -> Result<Played> {
    let text = read_text(file, LIST_LIMIT_MIB).map_err(UsageError)?;
    let document = Document::parse(file, &text).map_err(UsageError)?;
    let grading = require_grading(&document)?;
    let event = course_events(store, &document)?.first().map(|&id| store.event(id)).transpose()?.flatten();
    let Some(event) = event.filter(|event| event.is_finished && event.plan.format.shard.is_none()) else {
        let file = file.display();
        bail!(UsageError(format!(
            "--more follows a whole, finished event of {file}; run this command without it first"
        )));
    };
    let results = Results::read(store, &event)?;
    let follow_up = match results.follow_ups.unfinished.first().filter(|_| !is_fresh) {
        Some(unfinished) => Some((unfinished.plan.clone(), unfinished.entrants.clone())),
        None => {
            let unsettled = grading.apply(&results).map_err(UsageError)?.unsettled;
            let unsettled: Vec<_> = unsettled.into_iter().map(|(needs, _)| needs).collect();
            results.follow_up(&unsettled, games)
        }
    };
    let fingerprint = store.tournaments()?.into_iter().find(|&(id, _)| id == event.id).unwrap_or_default().1;
    Ok(Played { fingerprint, submissions: store.submissions(event.id)?, follow_up, event })
}
