//! What a custom game asks its referee program, and which answers it accepts.

use super::messages::{Answer, Question, RefereeRuling};
use super::{Allowance, Custom};
use crate::game::RefereedByProgram;

/// A game that needs more is the referee's fault.
const GAME_ALLOWANCE: Allowance = Allowance { answers: 10_000, mib: 8 };

impl RefereedByProgram for Custom {
    fn question(&self, text: Option<&str>) -> Option<String> {
        let question = match text {
            None => Question::start(self.deal),
            Some(text) if self.rule_without_program(text).is_some() => return None,
            Some(text) => Question::Move { seat: self.mover(), text },
        };
        Some(question.encode())
    }

    fn hear(&mut self, line: &str) -> Result<(), String> {
        let (answer, mover) = (Answer::read(line, self.is_hidden)?, self.mover());
        match answer.ruling {
            RefereeRuling::Retry(_) | RefereeRuling::Illegal(_) if self.status.is_none() => {
                return Err("no move has been made; expected `turn`".to_owned());
            }
            RefereeRuling::Retry(_) => self.retries[mover].add(line),
            RefereeRuling::Turn(_) => self.turns.add(line),
            RefereeRuling::Illegal(_) | RefereeRuling::Over(_) => {}
        }
        if self.turns.exceeds(GAME_ALLOWANCE) {
            let Allowance { answers, mib } = GAME_ALLOWANCE;
            return Err(format!("a game must end within {answers} moves and {mib} MiB of answers"));
        }
        match self.status {
            None => drop(self.follow(answer, "")),
            Some(_) => self.pending = Some(answer),
        }
        Ok(())
    }
}
