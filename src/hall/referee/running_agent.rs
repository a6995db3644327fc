//! An agent from its start until it is stopped: sends it the prompts for each step of a game.

use std::sync::Arc;
use std::time::Duration;

use super::connection::KnownConnection;
use super::fault::{When, name_of};
use super::timeout_message::TimeAllowed;
use super::{Fault, Transcript, Void};
use crate::agent::connection::{AgentConnection, AgentFactory, Phase, TimedLine};
use crate::game::clock::{Clock, TimeControl};
use crate::game::protocol::{Conversation, Expect, GameStep, Prompt, Prompts, Protocol};
use crate::game::{Reason, SeatView};
use crate::tournament::Play;
use crate::util::short_text::ShortText;

/// After `FAST_TURNS` turns in a row that each took less than `FAST_TURN`, an agent has no time to think between its
/// turns. The news of its own move can then be sent with its next turn, which saves a remote agent a round trip.
const FAST_TURN: Duration = Duration::from_millis(10);
const FAST_TURNS: u32 = 3;

pub struct RunningAgent {
    pub connection: KnownConnection,
    pub conversation: Box<dyn Conversation>,
    pub protocol: &'static Protocol,
    pub control: TimeControl,
    /// Passes warnings on to the entrant.
    factory: Arc<dyn AgentFactory>,
    /// It has not answered or read anything yet, so it gets the start-up time too.
    pub is_starting: bool,
    /// The protocol's first command, until it is sent.
    first_command: Option<&'static str>,
    is_booted: bool,
    /// It is asked to think in its opponent's turn.
    pub ponders: bool,
    /// What it said while it pondered that answers its next turn, such as a resignation.
    pub early_reply: Option<ShortText>,
    /// A command timed out, and its reply may yet come.
    pub owes_a_reply: bool,
    /// A fault has left it in an unknown state.
    pub has_failed: bool,
    /// It has been asked for a move in this game.
    pub was_asked: bool,
    /// It was running before this game and has not replied in it, so an exit now began between games.
    pub may_be_exiting: bool,
    pub bytes_out_of_turn: usize,
    fast_turns: u32,
    /// A command that is held back and sent with the next turn, to save a round trip.
    held_back: Option<Prompt>,
    /// The last optional command that it refused, which may explain a later timeout.
    pub refused_command: Option<String>,
}

impl Drop for RunningAgent {
    fn drop(&mut self) {
        if let Some(command) = self.protocol.quit_command {
            self.connection.send_last_line(command);
        }
    }
}

impl RunningAgent {
    pub fn new(
        connection: Box<dyn AgentConnection>,
        conversation: Box<dyn Conversation>,
        protocol: &'static Protocol,
        control: TimeControl,
        factory: Arc<dyn AgentFactory>,
    ) -> Self {
        Self {
            ponders: conversation.ponders(),
            early_reply: None,
            first_command: protocol.first_command,
            connection: KnownConnection::new(connection),
            conversation,
            protocol,
            control,
            factory,
            is_starting: true,
            is_booted: false,
            owes_a_reply: false,
            has_failed: false,
            was_asked: false,
            may_be_exiting: false,
            bytes_out_of_turn: 0,
            fast_turns: 0,
            held_back: None,
            refused_command: None,
        }
    }

    pub async fn start_game(
        &mut self,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        self.connection.enter(Phase::Seated);
        (self.bytes_out_of_turn, self.fast_turns, self.early_reply) = (0, 0, None);
        if self.ponders {
            self.end_pondering_if_paused(transcript).await;
        }
        if self.may_be_exiting && !self.protocol.confirms_commands {
            // Otherwise it could read the new game along with the end of the last, and seem ready while it exits.
            self.wait_until_read(When::BetweenGames).await?;
        }
        if self.has_failed {
            self.drop_early_lines(transcript).await?;
        }
        if !self.is_booted {
            for step in [GameStep::Greet, GameStep::Boot] {
                let prompts = self.conversation.prompts(step, seat_view);
                self.commands(&prompts, transcript).await?;
            }
            for warning in self.conversation.take_warnings() {
                self.warn(warning, transcript).await;
            }
            (self.is_booted, self.ponders) = (true, self.conversation.ponders());
        }
        if let Some(why) = self.conversation.cannot_play(&seat_view.briefing()) {
            return Err(Fault::player(Reason::Protocol, why));
        }
        let prompts = self.conversation.prompts(GameStep::NewGame, seat_view);
        self.commands(&prompts, transcript).await?;
        if !self.protocol.confirms_commands {
            self.wait_until_read(When::BeforeFirstMove).await?;
            self.is_starting = false;
        }
        self.connection.enter(Phase::Waiting);
        Ok(())
    }

    pub async fn ask_for_move(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Play, Fault> {
        if self.ponders {
            Box::pin(self.end_pondering_if_paused(transcript)).await;
        }
        let mut prompts = self.conversation.prompts(step, seat_view);
        if self.connection.takes_next() && step != GameStep::Again {
            self.fast_turns = if self.connection.spent() < FAST_TURN { self.fast_turns + 1 } else { 0 };
            self.start_with_held_back(&mut prompts);
        }
        let no_question = || Fault::Hall(Void("was asked for no move".to_owned()));
        let (question, before) = prompts.split_last().ok_or_else(no_question)?;
        if !before.is_empty() {
            self.commands_before(question, before, transcript).await?;
        }
        let control = (!clock.is_topped_up()).then_some(self.control);
        let allowed = TimeAllowed { left: clock.left(), control };
        let reply = self.exchange(question, allowed, transcript).await;
        self.was_asked = true;
        let TimedLine { mut text, mut spent } = reply?.ok_or_else(no_question)?;
        if let Some((question, before)) = self.conversation.follow_up(&text, seat_view).split_last() {
            Box::pin(self.commands_before(question, before, transcript)).await?;
            let allowed = TimeAllowed { left: clock.left().saturating_sub(spent), control };
            let reply =
                Box::pin(self.exchange(question, allowed, transcript)).await?.ok_or_else(no_question)?;
            (text, spent) = (reply.text, spent + reply.spent);
        }
        for warning in self.conversation.take_warnings() {
            Box::pin(self.warn(warning, transcript)).await;
        }
        if spent >= FAST_TURN {
            self.fast_turns = 0;
        }
        Ok(Play { score: self.conversation.take_estimate(), ..Play::new(text, spent) })
    }

    pub async fn inform(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let will_be_stopped = self.has_failed && self.connection.is_restartable();
        if !will_be_stopped {
            let mut prompts = self.conversation.prompts(step, seat_view);
            self.start_with_held_back(&mut prompts);
            if step == GameStep::Moved && self.fast_turns >= FAST_TURNS {
                self.held_back = prompts.pop();
            }
            if !prompts.is_empty() {
                self.commands(&prompts, transcript).await?;
            }
        }
        if step == GameStep::Moved {
            self.connection.enter(Phase::Waiting);
        }
        Ok(())
    }

    /// Sends a prompt that needs no thought, so its time is not charged to the agent's clock.
    pub async fn command(
        &mut self,
        prompt: &Prompt,
        transcript: &mut Transcript,
    ) -> Result<Option<TimedLine>, Fault> {
        let extra = if self.is_starting || prompt.is_slow { self.control.startup } else { Duration::ZERO };
        let allowed = TimeAllowed { left: self.control.for_simple_command() + extra, control: None };
        if let Some(first_command) = self.first_command.take() {
            self.exchange(&Prompt::new(first_command, Expect::Nothing), allowed, transcript).await?;
            let read = self.wait_until_read(When::Sending(name_of(prompt))).await;
            self.has_failed = read.is_err();
            read?;
        }
        self.exchange(prompt, allowed, transcript).await
    }

    fn start_with_held_back(&mut self, prompts: &mut Prompts) {
        if let Some(held_back) = self.held_back.take() {
            prompts.insert(0, held_back);
        }
    }

    async fn commands(&mut self, prompts: &[Prompt], transcript: &mut Transcript) -> Result<(), Fault> {
        for prompt in prompts {
            let is_refused = self.command(prompt, transcript).await?.is_none();
            if is_refused && prompt.expect == Expect::WarnIfRefused {
                let warning = format!("refused the set-up command {}, and plays without it", name_of(prompt));
                self.warn(warning, transcript).await;
            } else if is_refused
                && prompt.expect == Expect::AnyReply
                && let Some(other) = self.conversation.rephrase(prompt)
            {
                self.command(&other, transcript).await?;
            }
        }
        Ok(())
    }

    /// Sends the `prompts` that come before `question`. A client is sent the question with the last of them.
    async fn commands_before(
        &mut self,
        question: &Prompt,
        prompts: &[Prompt],
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        let Some((last, earlier)) = prompts.split_last().filter(|(last, _)| last.expect == Expect::Success)
        else {
            return self.commands(prompts, transcript).await;
        };
        self.commands(earlier, transcript).await?;
        if let Some(sign) = self.protocol.success_sign {
            self.connection.send_ahead(sign, &question.text);
        }
        self.command(last, transcript).await.map(drop)
    }

    async fn wait_until_read(&mut self, when: When) -> Result<(), Fault> {
        self.connection
            .ready(self.control.for_reading())
            .await
            .map_err(|error| Fault::of_connection(error, when))
    }

    pub async fn warn(&self, warning: String, transcript: &mut Transcript) {
        transcript.note(&format!("the agent {warning}")).await;
        self.factory.warn(warning);
    }
}
