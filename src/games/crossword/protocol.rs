//! The crossword game's protocol, which is MAGPIE's: `cgp POSITION` and `generate`, answered by `bestmove MOVE`.
//!
//! An agent must know the rules from its own settings. A built-in bot has no settings, so it alone is sent `rules`
//! and the digest of the event's setup. If it answers `unknown`, it is sent the whole setup.

use std::sync::Arc;

use smallvec::smallvec;

use crate::game::clock::Limit;
use crate::game::protocol::{Conversation, Expect, GameStep, ParsedLine, Prompt, Prompts, Protocol};
use crate::game::{AgentSettings, SeatView};
use crate::util::short_text::ShortText;

pub const RULES: &str = "rules";
pub const KNOWN: &str = "known";
pub const UNKNOWN: &str = "unknown";
/// A seat's moves in a game, for turning a clock into a command's `{time}`.
const USUAL_MOVES: u32 = 16;

pub static UCGI: Protocol = Protocol {
    tells_whole_position: true,
    quit_command: Some("quit"),
    ..Protocol::new("ucgi", |agent_settings, limit| {
        Box::new(Ucgi { agent_settings: agent_settings.clone(), limit, briefing: Arc::default(), awaited: 0 })
    })
};

struct Ucgi {
    agent_settings: AgentSettings,
    limit: Limit,
    /// Three lines: a position in CGP to practise on, the setup's digest, and the setup.
    briefing: Arc<str>,
    /// How many answers are still to come. The last is the move.
    awaited: usize,
}

impl Ucgi {
    fn is_for_a_bot(&self) -> bool {
        self.agent_settings.dialect.as_deref() == Some(AgentSettings::USUAL)
    }

    fn seconds(&self) -> f64 {
        self.limit.share(USUAL_MOVES).as_secs_f64()
    }

    fn briefing(&self, line: usize) -> &str {
        self.briefing.splitn(3, '\n').nth(line).unwrap_or_default()
    }

    /// Nothing else is ever answered, so only a move for practice shows that the agent has loaded its words.
    fn boot(&mut self) -> Vec<Prompt> {
        let mut prompts: Vec<_> = match self.is_for_a_bot() {
            true => vec![Prompt::new(format!("{RULES} {}", self.briefing(1)), Expect::AnyReply)],
            false => self
                .agent_settings
                .commands(self.seconds())
                .map(|text| Prompt::new(text, Expect::Nothing))
                .collect(),
        };
        let practice = self.briefing(0).to_owned();
        prompts.push(self.ask(&practice, None).slow());
        prompts
    }

    /// A `search` works on the moves that `generate` has listed. The commands are sent together, so all count on the agent's clock.
    fn ask(&mut self, cgp: &str, search: Option<String>) -> Prompt {
        self.awaited = 1 + usize::from(search.is_some());
        let search = search.map(|command| format!("\n{command}")).unwrap_or_default();
        Prompt::new(format!("cgp {cgp}\ngenerate{search}"), Expect::Success)
    }
}

impl Conversation for Ucgi {
    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        match step {
            GameStep::Boot => {
                self.briefing = seat_view.briefing();
                self.boot().into()
            }
            GameStep::Turn { .. } | GameStep::Again => {
                let search = self.agent_settings.search(self.seconds()).filter(|_| !self.is_for_a_bot());
                smallvec![self.ask(&seat_view.news().unwrap_or_default(), search)]
            }
            GameStep::Greet | GameStep::NewGame | GameStep::Moved | GameStep::GameOver(_) => Prompts::new(),
        }
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        // MAGPIE's prompt has no line end, so it comes in front of what follows.
        let line = line.trim_start_matches('\u{feff}').trim().trim_start_matches("magpie>").trim_start();
        match (line, answer(line)) {
            (KNOWN, _) if self.is_for_a_bot() => ParsedLine::Success(ShortText::default()),
            (UNKNOWN, _) if self.is_for_a_bot() => ParsedLine::Refusal,
            _ if line.starts_with("info ") && !line.starts_with("info string") => ParsedLine::Ignored,
            (_, Some(text)) if self.awaited == 1 => {
                self.awaited = 0;
                ParsedLine::Success(text.into())
            }
            (_, answer) => {
                self.awaited = self.awaited.saturating_sub(answer.is_some().into());
                ParsedLine::Other
            }
        }
    }

    fn tells_time(&self) -> bool {
        self.is_for_a_bot()
    }

    fn rephrase(&self, _refused: &Prompt) -> Option<Prompt> {
        Some(Prompt::new(format!("{RULES} {}", self.briefing(2)), Expect::Success).slow())
    }

    fn reply_form(&self) -> &'static str {
        "`bestmove` and a move such as 8d.WORD, ex.ABC or pass"
    }

    fn advice(&self, _prompt: &Prompt, said: &str) -> Option<&'static str> {
        said.starts_with(['=', '?']).then_some("It talks GTP, like a Hex agent, and the dialect here is UCGI")
    }
}

/// The move on a line: after `bestmove`, alone, or in the first row of a table, which is all that later versions of
/// MAGPIE print.
fn answer(line: &str) -> Option<String> {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_move = |word: &str| match word.split_once('.') {
        Some((start, tiles)) => !tiles.is_empty() && (start == "ex" || is_square(start)),
        None => matches!(word, "pass" | "challenge" | "resign"),
    };
    match words[..] {
        ["bestmove", ref rest @ ..] => return Some(rest.join(".")),
        [word] if is_move(word) => return Some(word.to_owned()),
        _ => {}
    }
    let bare = |word: &str| word.replace(['(', ')'], "");
    match words[words.iter().position(|&word| word == "1:")? + 1..] {
        ["(exch", tiles, ..] => Some(format!("ex.{}", bare(tiles))),
        [word, ..] if bare(word).eq_ignore_ascii_case("pass") => Some("pass".to_owned()),
        [square, word, ..] if is_square(square) => Some(format!("{square}.{}", bare(word))),
        _ => None,
    }
}

fn is_square(text: &str) -> bool {
    let letter = |c: char| c.is_ascii_alphabetic();
    text.strip_prefix(letter)
        .or_else(|| text.strip_suffix(letter))
        .is_some_and(|row| row.parse::<u8>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> ParsedLine {
        let limit = Limit::PerMove { time: std::time::Duration::ZERO };
        Ucgi { agent_settings: AgentSettings::default(), limit, briefing: Arc::default(), awaited: 1 }
            .read(line)
    }

    #[test]
    fn a_move_is_read_as_each_version_of_magpie_prints_it() {
        for (line, text) in [
            ("bestmove h8.CANIStER", "h8.CANIStER"),
            ("magpie>magpie>bestmove ex.II", "ex.II"),
            ("8d.WORD", "8d.WORD"),
            ("1:  J3 QIVIU(T) UV   20 8.69 ", "J3.QIVIUT"),
            ("   A B C  ➤ Player 1  VV  0    1:  I7 V(a)V   16 16.00", "I7.VaV"),
            ("1:  (exch CCQ)   0 0.00", "ex.CCQ"),
            ("1:  pass V  0", "pass"),
        ] {
            assert_eq!(read(line), ParsedLine::Success(text.into()));
        }
        for line in ["2:  I5 VIV(a)   IQUU 13 6.48", "step 1: load words", "1:", "thinking...", "0.5", KNOWN]
        {
            assert_eq!(read(line), ParsedLine::Other, "{line}");
        }
    }
}
