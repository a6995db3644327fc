//! A program in a seat: speaks the dialect over a link, and keeps its agent in step with the game.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::fault::{blame, name_of};
use super::running_agent::Running;
use super::{Choice, Fault, Player, Transcript, Void};
use crate::agent::connection::{AgentFactory, AgentReport, Heard, Phase};
use crate::game::clock::{Clock, TimeControl};
use crate::game::protocol::{Expect, GameStep, Prompt, Protocol};
use crate::game::{AgentSettings, Reason, SeatView};
use crate::games::GameSpec;
use crate::util::random::BotSeed;
use crate::util::text::clean_name;

/// After this many turns in a row that took less than this, the opponent's included, an agent is not thinking between
/// its turns. News of its own move can then wait for its next turn, which spares a distant one a round trip.
const BRISK: (u32, Duration) = (3, Duration::from_millis(10));

/// One of an entrant's agents, started when it is first needed and again after any fault.
pub struct Agent {
    source: Arc<dyn AgentFactory>,
    dialect: &'static Protocol,
    agent_settings: AgentSettings,
    control: TimeControl,
    bot_seed: BotSeed,
    running: Option<Running>,
}

impl Agent {
    /// An agent for an event of `game_spec`, whose `agent_settings` fill the gaps in the entrant's own.
    pub fn new(
        source: Arc<dyn AgentFactory>,
        game_spec: &GameSpec,
        agent_settings: &AgentSettings,
        control: TimeControl,
    ) -> Self {
        let agent_settings = source.agent_settings().over(agent_settings);
        Self {
            source,
            dialect: game_spec.protocol(&agent_settings),
            agent_settings,
            control,
            bot_seed: BotSeed::default(),
            running: None,
        }
    }

    /// Whether this is a running agent of `source`, worth keeping for its next game.
    pub fn is_kept_by(&self, source: &dyn AgentFactory) -> bool {
        self.running.is_some() && source.reuses_agents() && std::ptr::addr_eq(&*self.source, source)
    }

    /// Asks the agent its name, if the dialect can and it will tell.
    pub async fn introduce(&mut self, transcript: &mut Transcript) -> Result<Option<String>, Fault> {
        if !self.dialect.tells_name {
            return Ok(None);
        }
        let Some(prompt) = self.running().await?.conversation.ask_name() else { return Ok(None) };
        let reply = self.chore(&prompt, transcript).await;
        if reply.is_err() || !self.source.reuses_agents() {
            self.retire();
        }
        self.enter(Phase::Idle);
        Ok(reply?.and_then(|heard| clean_name(&heard.text)))
    }

    /// Whether a reply that timed out may yet come. Only an agent that cannot be stopped owes one.
    pub fn owes_a_reply(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.owes_a_reply)
    }

    /// Waits for the reply that is owed, or for the link to end, and throws it away.
    pub async fn catch_up(&mut self) {
        if let Some(running) = self.running.as_mut().filter(|running| running.owes_a_reply) {
            running.catch_up().await;
        }
    }

    /// Stops an agent that is out of step. One that cannot be stopped is brought back in step later.
    fn retire(&mut self) {
        self.running.take_if(|running| running.link.is_restartable());
    }

    fn enter(&mut self, phase: Phase) {
        self.running.iter_mut().for_each(|running| running.link.enter(phase));
    }

    async fn running(&mut self) -> Result<&mut Running, Fault> {
        match &mut self.running {
            Some(running) => Ok(running),
            none => {
                let link = self.source.start(self.bot_seed).await.map_err(|error| blame(error, ""))?;
                Ok(none.insert(Running::new(
                    link,
                    (self.dialect.open)(&self.agent_settings, self.control.limit),
                )))
            }
        }
    }

    async fn chore(&mut self, prompt: &Prompt, transcript: &mut Transcript) -> Result<Option<Heard>, Fault> {
        let is_slow = self.running().await?.is_starting || prompt.is_slow;
        let allowed = self.control.for_chores() + if is_slow { self.control.startup } else { Duration::ZERO };
        self.exchange(prompt, allowed, None, transcript).await
    }

    async fn chores(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let prompts = self.running().await?.conversation.prompts(step, seat_view);
        self.send_all(prompts, transcript).await
    }

    async fn send_all(&mut self, prompts: Vec<Prompt>, transcript: &mut Transcript) -> Result<(), Fault> {
        for prompt in prompts {
            let reply = self.chore(&prompt, transcript).await?;
            match prompt.expect {
                Expect::Consent if reply.is_none() => {
                    let remark =
                        format!("refused the set-up command {}, and plays without it", name_of(&prompt));
                    self.warn(remark, transcript).await;
                }
                Expect::AnyReply if reply.is_none() => {
                    if let Some(other) = self.running().await?.conversation.rephrase(&prompt) {
                        self.chore(&other, transcript).await?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Sends the `prompts` that come before `question`, which may travel with the last of them.
    async fn lead_up_to(
        &mut self,
        question: &Prompt,
        mut prompts: Vec<Prompt>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let last = prompts.pop_if(|last| last.expect == Expect::Success);
        self.send_all(prompts, transcript).await?;
        let (Some(last), Running { link, conversation, .. }) = (last, self.running().await?) else {
            return Ok(());
        };
        if let Some(sign) = conversation.sign_of_success() {
            link.foretell(sign, &question.text);
        }
        self.chore(&last, transcript).await.map(drop)
    }

    async fn warn(&self, remark: String, transcript: &mut Transcript) {
        transcript.note(&format!("the agent {remark}")).await;
        self.source.warn(remark);
    }

    /// Sends a prompt and awaits its reply. The time is a move's if `limit` is given.
    async fn exchange(
        &mut self,
        prompt: &Prompt,
        allowed: Duration,
        limit: Option<TimeControl>,
        transcript: &mut Transcript,
    ) -> Result<Option<Heard>, Fault> {
        let (dialect, time_to_send) = (self.dialect, self.control.for_reading());
        let running = self.running().await?;
        if prompt.expect != Expect::Nothing && !dialect.confirms_commands {
            running.drop_early_lines(transcript).await?;
        }
        transcript.sent(&prompt.text).await;
        running.has_failed = true;
        if let Err(error) = running.link.send(&prompt.text, time_to_send).await {
            let fault = blame(error, &format!(" before it could be sent {}", name_of(prompt)));
            return Err(running.with_advice(fault, prompt, ""));
        }
        let reply = match prompt.expect {
            Expect::Nothing => None,
            _ => running.await_reply(prompt, allowed, limit, transcript).await?,
        };
        running.has_failed = false;
        Ok(reply)
    }

    async fn start_game(
        &mut self,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let (dialect, allowed) = (self.dialect, self.control.for_reading());
        let running = self.running().await?;
        running.link.enter(Phase::Seated);
        (running.dropped, running.brisk_turns) = (0, 0);
        if running.may_be_leaving && !dialect.confirms_commands {
            // Or it could read the new game along with the end of the last, and seem ready while it exits.
            running.link.ready(allowed).await.map_err(|error| blame(error, " after its last game"))?;
        }
        if running.has_failed {
            running.drop_early_lines(transcript).await?;
        }
        if !running.is_booted {
            self.chores(GameStep::Greet, seat_view, transcript).await?;
            self.chores(GameStep::Boot, seat_view, transcript).await?;
            for remark in self.running().await?.conversation.take_remarks() {
                self.warn(remark, transcript).await;
            }
            self.running().await?.is_booted = true;
        }
        self.chores(GameStep::NewGame, seat_view, transcript).await?;
        if !dialect.confirms_commands {
            let running = self.running().await?;
            running.link.ready(allowed).await.map_err(|error| blame(error, " before the first move"))?;
            running.is_starting = false;
        }
        self.enter(Phase::Waiting);
        Ok(())
    }

    /// Leaving between games is no fault.
    async fn start_again(
        &mut self,
        why: &str,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        transcript.note(&format!("the agent {why}, and is started again")).await;
        self.retire();
        self.start_game(seat_view, transcript).await
    }

    async fn ask_for_move(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Choice, Fault> {
        let running = self.running().await?;
        let mut prompts = running.conversation.prompts(step, seat_view);
        if running.link.takes_next() && step != GameStep::Again {
            running.brisk_turns = if running.link.spent() < BRISK.1 { running.brisk_turns + 1 } else { 0 };
            prompts.splice(..0, running.deferred.take());
        }
        let no_question = || Fault::Hall(Void("was asked for no move".to_owned()));
        let question = prompts.pop().ok_or_else(no_question)?;
        if !prompts.is_empty() {
            Box::pin(self.lead_up_to(&question, prompts, transcript)).await?;
        }
        let reply = self.exchange(&question, clock.left(), Some(self.control), transcript).await;
        let running = self.running().await?;
        running.was_asked = true;
        let Heard { text, spent } = reply?.ok_or_else(no_question)?;
        if spent >= BRISK.1 {
            running.brisk_turns = 0;
        }
        Ok(Choice { text, spent, estimate: running.conversation.take_estimate() })
    }
}

#[async_trait]
impl Player for Agent {
    async fn prepare(
        &mut self,
        seat_view: SeatView<'_>,
        bot_seed: BotSeed,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        self.bot_seed = bot_seed;
        let was_idle = self.running.as_ref().is_some_and(|running| running.link.is_restartable());
        self.running.iter_mut().for_each(|running| running.may_be_leaving = was_idle);
        match self.start_game(seat_view, transcript).await {
            Err(Fault::Player(Reason::Crash | Reason::Disconnect, why)) if was_idle => {
                self.start_again(&why, seat_view, transcript).await
            }
            started => started,
        }
        .inspect_err(|_| self.running.iter_mut().for_each(|running| running.has_failed = true))
    }

    async fn choose(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Choice, Fault> {
        match self.ask_for_move(step, seat_view, clock, transcript).await {
            // Where commands get no reply, the first move is the first proof that the agent has stayed.
            Err(Fault::Player(Reason::Crash, why))
                if self.running.as_ref().is_some_and(|it| it.may_be_leaving) =>
            {
                Box::pin(self.start_again(&why, seat_view, transcript)).await?;
                Box::pin(self.ask_for_move(step, seat_view, clock, transcript)).await
            }
            choice => choice,
        }
    }

    async fn inform(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let is_listening = |running: &&mut Running| !running.has_failed || !running.link.is_restartable();
        if let Some(running) = self.running.as_mut().filter(is_listening) {
            let mut prompts = running.conversation.prompts(step, seat_view);
            prompts.splice(..0, running.deferred.take());
            if step == GameStep::Moved && running.brisk_turns >= BRISK.0 {
                running.deferred = prompts.pop();
            }
            if !prompts.is_empty() {
                Box::pin(self.send_all(prompts, transcript)).await?;
            }
        }
        if step == GameStep::Moved {
            self.enter(Phase::Waiting);
        }
        Ok(())
    }

    fn can_overlap(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.link.may_ponder())
    }

    async fn leave(&mut self, forfeited: bool) -> AgentReport {
        let Some(running) = &mut self.running else { return AgentReport::default() };
        let report = running.link.take_report().await;
        running.has_failed |= forfeited;
        // A game that ended before it began may have left the agent in the middle of its briefing.
        let may_be_lost = !std::mem::take(&mut running.was_asked) && !self.dialect.confirms_commands;
        if running.has_failed || may_be_lost || !self.dialect.plays_again || !self.source.reuses_agents() {
            self.retire();
        }
        self.enter(Phase::Idle);
        report
    }
}
