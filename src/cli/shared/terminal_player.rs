//! Lets a person at the terminal play one seat.

use std::io::Write;
use std::time::Instant;

use async_trait::async_trait;
use futures::StreamExt;
use tokio::io::Stdin;
use tokio_util::codec::FramedRead;

use crate::agent::connection::{AGENT_LINE_LIMIT, AgentReport};
use crate::game::clock::Clock;
use crate::game::protocol::GameStep;
use crate::game::{Reason, Seat, SeatView};
use crate::games::Plan;
use crate::hall::referee::{Fault, Player, Transcript};
use crate::report::print;
use crate::tournament::Play;
use crate::util::lines::LineCodec;
use crate::util::random::BotSeed;
use crate::util::text::quote;

pub struct Person {
    /// Says what is played, in which seat and against whom.
    welcome: String,
    /// Standard output is taken by JSON, so the person reads standard error.
    reads_stderr: bool,
    keyboard: FramedRead<Stdin, LineCodec>,
    last_try: String,
}

impl Person {
    pub fn new(plan: &Plan, seat: Seat, opponents: &str, reads_stderr: bool) -> Self {
        let keyboard = FramedRead::new(tokio::io::stdin(), LineCodec::new(AGENT_LINE_LIMIT));
        let (game, seat) = (plan.title(), plan.seat_name(seat));
        let against = if opponents.is_empty() { String::new() } else { format!(" against {opponents}") };
        let welcome =
            format!("{game}: you play {seat}{against}, with no time limit. To give up, type resign.\n");
        Self { welcome, reads_stderr, keyboard, last_try: String::new() }
    }

    fn say(&self, text: &str) {
        if self.reads_stderr { drop(std::io::stderr().write_all(text.as_bytes())) } else { print(text) }
    }
}

#[async_trait]
impl Player for Person {
    async fn prepare(
        &mut self,
        _seat_view: SeatView<'_>,
        _seed: BotSeed,
        _transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        self.say(&self.welcome);
        Ok(())
    }

    async fn choose(
        &mut self,
        step: GameStep,
        seat_view: SeatView<'_>,
        _: &Clock,
        _: &mut Transcript,
    ) -> Result<Play, Fault> {
        if let Some(why) = seat_view.refusal() {
            self.say(&format!("That was refused: {why}. Try another.\n"));
        } else if step == GameStep::Again {
            self.say(&format!("{} is occupied by your opponent. Try another.\n", self.last_try));
        }
        self.say(&format!("\n{}\n", seat_view.view()));
        let asked = Instant::now();
        loop {
            self.say("Your move: ");
            let line = self.keyboard.next().await.and_then(Result::ok).map(|line| line.text().into_owned());
            let text = line.as_deref().map_or("resign", str::trim);
            if ["resign", "quit", "exit"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
                self.say("\n");
                return Err(Fault::player(Reason::Resign, "resigned"));
            }
            match seat_view.validate_move(text) {
                Ok(text) => {
                    self.last_try.clone_from(&text);
                    return Ok(Play::new(text, asked.elapsed()));
                }
                Err(why) => self.say(&format!("{} cannot be played: {why}.\n", quote(text))),
            }
        }
    }

    async fn inform(
        &mut self,
        step: GameStep,
        _seat_view: SeatView<'_>,
        _transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        match step {
            GameStep::Moved => self.say(&format!("You played {}.\n", self.last_try)),
            _ => self.say("\nThe game is over.\n"),
        }
        Ok(())
    }

    async fn leave(&mut self, _must_restart: bool) -> AgentReport {
        AgentReport::default()
    }
}
