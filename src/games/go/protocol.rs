//! Version 2 of the Go Text Protocol, as the controller speaks it.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::board::{MoveError, Point, names};
use super::rules::{CAPTURING, CLEANING_UP, NAMING_DEAD, Terms, list_of};
use crate::game::clock::Limit;
use crate::game::protocol::{Conversation, Expect, GameStep, ParsedLine, Prompt, Prompts, Protocol};
use crate::game::{AgentSettings, Seat, SeatView};
use crate::games::gtp::{self, COLOURS};
use crate::util::short_text::ShortText;
use crate::util::text::quote;

pub static GO_GTP: Protocol = Protocol {
    tells_whole_position: true,
    start_advice: Some(NEEDS_FLAG),
    ..gtp::protocol(|agent_settings, limit| {
        Box::new(GoGtp { agent_settings: agent_settings.clone(), limit, engine: Engine::default() })
    })
};

const NEEDS_FLAG: &str =
    "Many engines speak GTP only with a flag. Give it in quotes, as in 'gnugo --mode gtp'";
const CHOOSE_SIZE: &str = "Choose a size that it can play with -b";
/// The list may take several lines. The blank line after it is not always written, nor always passed on, so the
/// reply to a second command marks its end.
const ASK_FOR_DEAD: &str = "final_status_list dead\nprotocol_version";
/// GNU Go reads commands of under 1000 bytes.
const MOST_OFFERED_POINTS: usize = 240;

struct GoGtp {
    agent_settings: AgentSettings,
    limit: Limit,
    engine: Engine,
}

/// What is known of the agent.
#[derive(Default)]
struct Engine {
    has_replied: bool,
    refuses_size: bool,
    has_clean_up: bool,
    has_restricted_genmove: bool,
    terms: Terms,
    /// The handicap stones that it must be sent as moves.
    missing_stones: Vec<Point>,
    /// How many of the game's moves are on its board.
    told: usize,
    /// What each reply to come is about. One that is not listed is a plain reply.
    awaited: VecDeque<Awaited>,
    dead: BTreeSet<Point>,
    /// The first word of its list that is no point.
    stray_word: Option<String>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy)]
enum Awaited {
    Plain,
    Size,
    HasCleanUp,
    HasRestrictedGenmove,
    Handicap,
    DeadStones,
    EndOfDeadStones,
}

impl GoGtp {
    fn boot(&self) -> Vec<Prompt> {
        let size = self.engine.terms.size;
        let seconds = self.limit.share(size.area() as u32 / 2).as_millis().max(1) as f64 / 1000.0;
        let own = gtp::setup_commands(&self.agent_settings, seconds);
        [Prompt::new(format!("boardsize {size}"), Expect::Success).slow()].into_iter().chain(own).collect()
    }

    fn new_game(&mut self) -> Vec<Prompt> {
        let Engine { terms, missing_stones, told, awaited, .. } = &mut self.engine;
        (*told, *missing_stones) = (0, Vec::new());
        // GTP has main time, and then periods of so many moves, all in whole seconds. It has no increment.
        let seconds = self.limit.at_start().as_secs().max(1);
        let time = match self.limit {
            Limit::PerGame { moves: Some(moves), .. } => format!("0 {seconds} {moves}"),
            Limit::PerGame { base, .. } if !base.is_zero() => format!("{seconds} 0 0"),
            _ => format!("0 {seconds} 1"),
        };
        let mut prompts = vec![
            Prompt::new("clear_board", Expect::Success).slow(),
            Prompt::new(format!("komi {}", terms.komi), Expect::WarnIfRefused),
            Prompt::new(format!("time_settings {time}"), Expect::AnyReply),
        ];
        if !terms.handicap.is_empty() {
            awaited.extend(prompts.iter().map(|_| Awaited::Plain).chain([Awaited::Handicap]));
            prompts
                .push(Prompt::new(format!("set_free_handicap {}", names(&terms.handicap)), Expect::AnyReply));
        }
        prompts
    }

    /// The commands that bring the agent's board up to date.
    fn news(&mut self, moves: &[ShortText]) -> Vec<Prompt> {
        let Engine { terms, missing_stones, told, .. } = &mut self.engine;
        let first = usize::from(!terms.handicap.is_empty());
        let stones = missing_stones.drain(..).map(|point| format!("play black {point}"));
        let unseen = moves.iter().enumerate().skip(std::mem::replace(told, moves.len()));
        let plays = unseen.map(|(number, text)| format!("play {} {text}", COLOURS[(first + number) % 2]));
        stones.chain(plays).map(|command| Prompt::new(command, Expect::Success)).collect()
    }

    fn time_left(&self, seat: Seat, left: Duration, moves_to_go: Option<u32>) -> Prompt {
        let (left, stones) = match self.limit {
            Limit::PerMove { time } | Limit::PerGame { base: Duration::ZERO, increment: time, .. } => {
                (left.min(time), 1)
            }
            Limit::PerGame { .. } => (left, moves_to_go.unwrap_or(0)),
        };
        // To an engine, 0 means that its time is up.
        let seconds = left.as_secs().max(1);
        Prompt::new(format!("time_left {} {seconds} {stones}", COLOURS[seat]), Expect::AnyReply)
    }

    /// What is wrong with a list or a move that the rules take all the same.
    fn warning(&self, reply: &str, seat_view: SeatView<'_>) -> Option<String> {
        match seat_view.news()?.as_str() {
            NAMING_DEAD => {
                let stray = self.engine.stray_word.as_ref().map(|word| format!("{} is no point", quote(word)));
                let why = stray.or_else(|| seat_view.validate_move(reply).err())?;
                Some(format!("gave a wrong list of dead stones: {why}, so that word is skipped"))
            }
            CAPTURING if reply.eq_ignore_ascii_case("pass") => Some(
                "passed in the clean-up without capturing the stones that it had called dead. They count as alive, \
                 which can lose a won game"
                    .to_owned(),
            ),
            _ => None,
        }
    }

    fn turn(&mut self, seat_view: SeatView<'_>, time_left: Prompt) -> Vec<Prompt> {
        let (mut prompts, news) = (self.news(seat_view.moves()), seat_view.news());
        let engine = &mut self.engine;
        if news.as_deref() == Some(NAMING_DEAD) {
            (engine.dead, engine.stray_word) = Default::default();
            engine.awaited.extend(prompts.iter().map(|_| Awaited::Plain));
            engine.awaited.extend([Awaited::DeadStones, Awaited::EndOfDeadStones]);
            prompts.push(Prompt::new(ASK_FOR_DEAD, Expect::Success));
        } else {
            let cleans_up = engine.has_clean_up && matches!(news.as_deref(), Some(CLEANING_UP | CAPTURING));
            let command = if cleans_up { "kgs-genmove_cleanup" } else { "genmove" };
            let question = Prompt::new(format!("{command} {}", COLOURS[seat_view.seat()]), Expect::Success);
            prompts.extend([time_left, question]);
            engine.told += 1;
        }
        prompts
    }
}

impl Conversation for GoGtp {
    fn ask_name(&mut self) -> Option<Prompt> {
        self.engine.awaited.clear();
        Some(Prompt::new("name", Expect::AnyReply))
    }

    fn ask_if_able(&mut self, briefing: &str) -> Option<Prompt> {
        self.engine.terms = briefing.parse().ok()?;
        self.engine.awaited = [Awaited::Size].into();
        Some(Prompt::new(format!("boardsize {}", self.engine.terms.size), Expect::AnyReply).slow())
    }

    fn cannot_play(&self, _briefing: &str) -> Option<String> {
        self.engine
            .refuses_size
            .then(|| format!("refused `boardsize {}`. {CHOOSE_SIZE}", self.engine.terms.size))
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        // After a timeout these steps come before the late replies, which must still be recognised.
        if matches!(step, GameStep::Again | GameStep::Moved | GameStep::GameOver(_)) {
            return Prompts::new();
        }
        self.engine.awaited.clear();
        if let GameStep::Turn { own_time, moves_to_go, .. } = step {
            return self.turn(seat_view, self.time_left(seat_view.seat(), own_time, moves_to_go)).into();
        }
        self.engine.terms = seat_view.briefing().parse().unwrap_or_default();
        match step {
            GameStep::Greet => {
                self.engine.awaited.extend([Awaited::HasCleanUp, Awaited::HasRestrictedGenmove]);
                let questions = ["known_command kgs-genmove_cleanup", "known_command restricted_genmove"];
                questions.map(|question| Prompt::new(question, Expect::AnyReply).slow()).into()
            }
            GameStep::Boot => self.boot().into(),
            _ => self.new_game().into(),
        }
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        let (parsed, engine) = (gtp::read(line), &mut self.engine);
        let points = |text: &str| Vec::from_iter(text.split_whitespace().filter_map(Point::parse));
        let text = match &parsed {
            ParsedLine::Success(text) => Some(text.as_str()),
            ParsedLine::Refusal => None,
            _ => {
                // Only a line of points goes on with the list, since any other is a message.
                let more = points(line);
                let is_in_list = matches!(engine.awaited.front(), Some(Awaited::EndOfDeadStones));
                if is_in_list && more.len() == line.split_whitespace().count() {
                    engine.dead.extend(more);
                }
                return parsed;
            }
        };
        engine.has_replied = true;
        match engine.awaited.pop_front() {
            Some(Awaited::Size) => engine.refuses_size = text.is_none(),
            Some(Awaited::HasCleanUp) => engine.has_clean_up = text == Some("true"),
            Some(Awaited::HasRestrictedGenmove) => engine.has_restricted_genmove = text == Some("true"),
            Some(Awaited::Handicap) if text.is_none() => {
                engine.missing_stones.clone_from(&engine.terms.handicap)
            }
            Some(Awaited::DeadStones) => {
                let text = text.unwrap_or_default();
                engine.dead.extend(points(text));
                engine.stray_word =
                    text.split_whitespace().find(|word| Point::parse(word).is_none()).map(String::from);
                return ParsedLine::Other;
            }
            Some(Awaited::EndOfDeadStones) => return ParsedLine::Success(list_of(&engine.dead).into()),
            Some(Awaited::Plain | Awaited::Handicap) | None => {}
        }
        parsed
    }

    /// GTP cannot tell an engine the ko rule, and GNU Go knows only simple ko unless it is started with a flag.
    /// An engine that can choose among given points therefore gets to take back a move that repeats a position.
    fn follow_up(&mut self, reply: &str, seat_view: SeatView<'_>) -> Vec<Prompt> {
        let warning = self.warning(reply, seat_view);
        self.engine.warnings.extend(warning);
        let repeats = |why: String| why.contains(&MoveError::Repeats.to_string());
        let Some(tried) = Point::parse(reply).filter(|_| {
            self.engine.has_restricted_genmove && seat_view.validate_move(reply).is_err_and(repeats)
        }) else {
            return Vec::new();
        };
        let mut legal = Vec::from_iter(seat_view.choices().iter().filter_map(|text| Point::parse(text)));
        legal.sort_by_key(|point| point.distance(tried));
        legal.truncate(MOST_OFFERED_POINTS);
        // The list may not be empty. A point with a stone on it leaves the engine only a pass.
        if legal.is_empty() {
            legal.extend(seat_view.moves().iter().rev().find_map(|text| Point::parse(text)));
        }
        // The engine does not play the move that it names here, so it is told that one too.
        self.engine.told = seat_view.moves().len();
        let question = format!("restricted_genmove {} {}", COLOURS[seat_view.seat()], names(&legal));
        vec![Prompt::new("undo", Expect::Success), Prompt::new(question, Expect::Success)]
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.engine.warnings)
    }

    fn awaited_command(&self) -> Option<&'static str> {
        ASK_FOR_DEAD
            .lines()
            .next()
            .filter(|_| matches!(self.engine.awaited.front(), Some(Awaited::DeadStones)))
    }

    fn reply_form(&self) -> &'static str {
        gtp::REPLY_FORM
    }

    fn remedy(&self, prompt: &Prompt) -> &'static str {
        match &*prompt.text {
            ASK_FOR_DEAD => {
                "The list is asked for with two commands at once. Answer both, if only with `?`, and flush"
            }
            _ => gtp::remedy(prompt),
        }
    }

    fn advice(&self, prompt: &Prompt, said: &str) -> Option<&'static str> {
        let refuses_size = prompt.text.starts_with("boardsize") && gtp::read(said) == ParsedLine::Refusal;
        let needs_flag = (!self.engine.has_replied).then_some(NEEDS_FLAG);
        if refuses_size { Some(CHOOSE_SIZE) } else { gtp::advice(said).or(needs_flag) }
    }
}
