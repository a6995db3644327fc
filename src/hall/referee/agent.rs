//! A program in a seat. This decides when it is started, kept for another game, or started again.

use std::sync::Arc;

use async_trait::async_trait;

use super::fault::When;
use super::running_agent::RunningAgent;
use super::{Fault, Player, Transcript};
use crate::agent::connection::{AgentFactory, AgentReport, Phase};
use crate::game::clock::{Clock, Limit, TimeControl};
use crate::game::protocol::{Conversation, GameStep, Protocol};
use crate::game::{AgentSettings, Cause, Reason, SeatView};
use crate::games::GameSpec;
use crate::tournament::Play;
use crate::util::random::BotSeed;
use crate::util::text::clean_name;

/// One of an entrant's agents, started when it is first needed and again after any fault.
pub struct Agent {
    factory: Arc<dyn AgentFactory>,
    protocol: &'static Protocol,
    agent_settings: AgentSettings,
    control: TimeControl,
    bot_seed: BotSeed,
    running: Option<RunningAgent>,
}

impl Agent {
    /// The event's `agent_settings` and `control` apply wherever the entrant has none of its own.
    pub fn new(
        factory: Arc<dyn AgentFactory>,
        game_spec: &GameSpec,
        agent_settings: &AgentSettings,
        control: TimeControl,
    ) -> Self {
        let mut agent_settings = factory.agent_settings().over(agent_settings);
        agent_settings.untimed &= factory.own_limit().is_none();
        let control = control.with(factory.own_limit());
        let protocol = game_spec.protocol(&agent_settings);
        Self { factory, protocol, agent_settings, control, bot_seed: BotSeed::default(), running: None }
    }

    pub fn protocol(&self) -> &'static Protocol {
        self.protocol
    }

    /// A conversation like the one that is held with this agent, before anything has been said.
    pub fn new_conversation(&self) -> Box<dyn Conversation> {
        (self.protocol.open)(&self.agent_settings, self.control.limit)
    }

    /// Whether this agent is running, comes from `factory`, and can play its next game.
    pub fn is_kept_by(&self, factory: &dyn AgentFactory) -> bool {
        self.running.is_some() && factory.reuses_agents() && std::ptr::addr_eq(&*self.factory, factory)
    }

    /// Asks the agent its name, if the protocol has a command for that.
    pub async fn introduce(&mut self, transcript: &mut Transcript) -> Result<Option<String>, Fault> {
        if !self.protocol.tells_name {
            return Ok(None);
        }
        let running = self.running().await?;
        let Some(prompt) = running.conversation.ask_name() else { return Ok(None) };
        let reply = running.command(&prompt, transcript).await;
        self.rest(reply.is_err());
        Ok(reply?.and_then(|reply| clean_name(&reply.text)))
    }

    /// Greets the agent, and says why it cannot play games with this `briefing`. One that fails to answer is not
    /// refused here: its games will show the fault.
    pub async fn cannot_play(&mut self, briefing: &str, transcript: &mut Transcript) -> Option<String> {
        if !self.protocol.tells_name {
            return self.new_conversation().cannot_play(briefing);
        }
        let running = self.running().await.ok()?;
        let has_answered = if let Some(prompt) = running.conversation.ask_if_able(briefing) {
            running.command(&prompt, transcript).await.is_ok()
        } else if let Some(prompt) = running.conversation.ask_name() {
            matches!(running.command(&prompt, transcript).await, Ok(Some(_)))
        } else {
            !running.is_starting
        };
        let mut why = running.conversation.cannot_play(briefing).filter(|_| has_answered);
        let can_be_probed = has_answered && why.is_none() && running.connection.is_restartable();
        let probe = if can_be_probed { running.conversation.probe(briefing) } else { Vec::new() };
        for prompt in &probe {
            let Ok(reply) = running.command(prompt, transcript).await else { break };
            why = reply.and_then(|reply| running.conversation.judge_probe(&reply.text));
        }
        self.rest(!has_answered || !probe.is_empty());
        why
    }

    /// Whether a reply that timed out may yet come. Only an agent that cannot be stopped owes one.
    pub fn owes_a_reply(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.owes_a_reply)
    }

    /// Waits for the reply that is owed, or for the connection to end, and throws the reply away.
    pub async fn catch_up(&mut self) {
        if let Some(running) = self.running.as_mut().filter(|running| running.owes_a_reply) {
            running.catch_up().await;
        }
    }

    /// An agent that cannot be started again is left running, and catches up later.
    fn stop(&mut self) {
        self.running.take_if(|running| running.connection.is_restartable());
    }

    /// Lets the agent wait for its next game, or stops it if it `must_restart` before that.
    fn rest(&mut self, must_restart: bool) {
        if must_restart || !self.factory.reuses_agents() {
            self.stop();
        }
        self.running.iter_mut().for_each(|running| running.connection.enter(Phase::Idle));
    }

    /// Starts the agent if it is not running.
    async fn running(&mut self) -> Result<&mut RunningAgent, Fault> {
        let running = match self.running {
            Some(ref mut running) => return Ok(running),
            None => {
                let started = self.factory.start(self.bot_seed).await;
                let connection = started.map_err(|error| Fault::of_connection(error, When::Starting))?;
                RunningAgent::new(
                    connection,
                    self.new_conversation(),
                    self.protocol,
                    self.control,
                    self.factory.clone(),
                )
            }
        };
        Ok(self.running.insert(running))
    }

    async fn start_game(
        &mut self,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        self.running().await?.start_game(seat_view, transcript).await
    }

    pub(super) fn if_running(&mut self) -> Option<&mut RunningAgent> {
        self.running.as_mut()
    }

    pub(super) async fn ask_for_move(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Play, Fault> {
        let running = self.running().await?;
        match running.ask_for_move(step, seat_view, clock, transcript).await {
            // If commands get no reply, an exit after the last game shows only now, at the first move.
            Err(Fault::Player(Reason::Crash, cause)) if running.may_be_exiting => {
                Box::pin(self.restart(cause, seat_view, transcript)).await?;
                Box::pin(self.running().await?.ask_for_move(step, seat_view, clock, transcript)).await
            }
            result => result,
        }
    }

    /// An exit between games is no fault, so the game is started again with a new process.
    async fn restart(
        &mut self,
        cause: Cause,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        transcript.note(&format!("the agent {}, and is started again", cause.words())).await;
        self.stop();
        self.start_game(seat_view, transcript).await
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
        let was_idle = self.running.as_ref().is_some_and(|running| running.connection.is_restartable());
        self.running.iter_mut().for_each(|running| running.may_be_exiting = was_idle);
        match self.start_game(seat_view, transcript).await {
            Err(Fault::Player(Reason::Crash | Reason::Disconnect, cause)) if was_idle => {
                self.restart(cause, seat_view, transcript).await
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
    ) -> Result<Play, Fault> {
        self.ask_for_move(step, seat_view, clock, transcript).await
    }

    async fn inform(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let Some(running) = &mut self.running else { return Ok(()) };
        running.inform(step, seat_view, transcript).await
    }

    fn as_agent(&mut self) -> Option<&mut Agent> {
        Some(self)
    }

    fn own_limit(&self) -> Option<Limit> {
        self.factory.own_limit()
    }

    fn can_overlap(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.connection.may_ponder())
    }

    fn pondering_agent(&mut self) -> Option<&mut RunningAgent> {
        self.running.as_mut().filter(|running| running.ponders)
    }

    async fn leave(&mut self, must_restart: bool) -> AgentReport {
        let Some(running) = &mut self.running else { return AgentReport::default() };
        let report = running.connection.take_report().await;
        running.has_failed |= must_restart;
        // If a game ends before the agent is asked for a move, it may still be reading how that game starts.
        let may_be_behind = !std::mem::take(&mut running.was_asked) && !self.protocol.confirms_commands;
        let plays_again = self.protocol.plays_again && running.conversation.can_play_again();
        let must_restart = running.has_failed || may_be_behind || !plays_again;
        self.rest(must_restart);
        report
    }
}
