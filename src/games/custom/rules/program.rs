//! What a custom game asks its referee program, and which answers it accepts.

use super::messages::{Answer, Question, RefereeRuling};
use super::{Allowance, Custom};
use crate::game::{RefereedByProgram, Seat};

/// A game that needs more is the referee's fault.
const GAME_ALLOWANCE: Allowance = Allowance { answers: 100_000, mib: 64 };

impl RefereedByProgram for Custom {
    fn question(&self, text: Option<&str>) -> Option<String> {
        let question = match text {
            None if self.status.is_none() => Question::start(self.deal),
            None => Question::Forfeit { seat: self.untold_exit? },
            Some(text)
                if self.rule_without_program(self.mover(), text).is_some() || self.awaits_more_moves() =>
            {
                return None;
            }
            Some(text) if self.movers.is_empty() => Question::Move { seat: self.mover(), text },
            Some(text) => {
                let mut moves = vec![None; self.game.seats()];
                let texts = self.sealed.iter().map(String::as_str).chain([text]);
                self.movers.iter().zip(texts).for_each(|(&seat, text)| moves[seat] = Some(text));
                Question::Moves { moves }
            }
        };
        Some(question.encode())
    }

    fn hear(&mut self, line: &str) -> Result<(), String> {
        let (answer, mover) = (Answer::read(line, &self.game)?, self.mover());
        let is_about_a_move = self.status.is_some() && self.untold_exit.is_none();
        match &answer.ruling {
            RefereeRuling::Retry(_) | RefereeRuling::Illegal(_) if !is_about_a_move => {
                return Err("no move has been made; expected `turn`".to_owned());
            }
            RefereeRuling::Retry(_) | RefereeRuling::Illegal(_) if !self.movers.is_empty() => {
                return Err(
                    "moves made at once cannot be refused; list each seat's moves under `legal`".to_owned()
                );
            }
            RefereeRuling::Retry(_) => {
                self.check_movers(&[mover], |_| answer.legal.first())?;
                self.retries[mover].add(line);
            }
            RefereeRuling::Turn(seat) => {
                self.check_movers(&[*seat], |_| answer.legal.first())?;
                self.turns.add(line);
            }
            RefereeRuling::AtOnce(seats) => {
                self.check_movers(seats, |seat| answer.legal.get(seat as usize))?;
                self.turns.add(line);
            }
            RefereeRuling::Illegal(_) | RefereeRuling::Over(..) => {}
        }
        if self.turns.exceeds(GAME_ALLOWANCE) {
            let Allowance { answers, mib } = GAME_ALLOWANCE;
            return Err(format!("a game must end within {answers} moves and {mib} MiB of answers"));
        }
        if is_about_a_move {
            self.pending = Some(answer);
        } else {
            self.untold_exit = None;
            self.follow(answer, "");
        }
        Ok(())
    }
}

impl Custom {
    /// Somebody must be able to move, unless the hall is about to end the game anyway.
    fn check_movers<'a>(
        &self,
        seats: &[Seat],
        legal: impl Fn(Seat) -> Option<&'a Vec<String>>,
    ) -> Result<(), String> {
        let mut asked = seats.iter().filter(|seat| !self.out.contains(seat)).peekable();
        if self.is_settled_by_exits() {
            Ok(())
        } else if asked.peek().is_none() {
            Err("`turn` names no seat that is still in the game".to_owned())
        } else if asked.any(|&seat| legal(seat).is_some_and(Vec::is_empty)) {
            Err("`legal` is empty; list a move such as \"pass\", or leave `legal` out".to_owned())
        } else {
            Ok(())
        }
    }
}
