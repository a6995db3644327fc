//! The Universal Chess Interface.

pub(super) mod go;
pub(super) mod info;
pub(super) mod option;

use std::sync::Arc;
use std::time::Duration;

use smallvec::smallvec;

use self::go::Overrun;
use self::info::{Info, SearchReport};
use self::option::Offered;
use super::rules::{Briefing, FORCED_CASTLING, Position, STARTPOS};
use crate::game::clock::Limit;
use crate::game::protocol::{
    Conversation, Expect, FLUSH, GameStep, ParsedLine, Prompt, Prompts, Protocol, Text,
};
use crate::game::{AgentSettings, Estimate, SeatView};
use crate::util::short_text::ShortText;
use crate::util::text::quote;

pub static UCI: Protocol = Protocol {
    tells_name: true,
    confirms_commands: true,
    tells_whole_position: true,
    quit_command: Some("quit"),
    ..Protocol::new("uci", |agent_settings, limit| Box::new(Uci::new(agent_settings.clone(), limit)))
};

/// The most options that are remembered of one engine.
pub(super) const OPTION_LIMIT: usize = 1024;
/// A seat's moves in a game, for turning a clock into a set-up command's `{time}`.
pub(super) const USUAL_MOVES: u32 = 40;
/// How xboard engines answer a command that they do not know.
const XBOARD_ERRORS: [&str; 3] = ["Illegal move", "Invalid move", "Error ("];

#[derive(PartialEq)]
enum Awaited {
    Nothing,
    UciOk,
    ReadyOk,
    /// `readyok`, and then the move of the probe.
    ReadyForProbe,
    BestMove,
    /// The engine ponders as if its opponent had made this move, and is to give no `bestmove` yet.
    OpponentsMove(String),
    /// It pondered on another move and was told to stop. After its `bestmove` it is sent this search, if any.
    EndOfPondering(Option<Text>),
}

struct Uci {
    agent_settings: AgentSettings,
    limit: Limit,
    awaited: Awaited,
    name: String,
    offered: Vec<Offered>,
    /// Whether `UCI_Chess960` has been turned on.
    is_chess960: bool,
    /// The last search's commands. Their first `position_length` bytes give the position after so many `moves`.
    commands: Arc<String>,
    position_length: usize,
    moves: usize,
    report: SearchReport,
    overrun: Overrun,
    /// The reply that the engine expects to its last move, if it may ponder.
    expected_move: Option<String>,
    /// Its option `Ponder` has been set.
    expects_to_ponder: bool,
    interruption: Option<Text>,
    warnings: Vec<String>,
}

impl Uci {
    fn new(agent_settings: AgentSettings, limit: Limit) -> Self {
        let (name, offered, commands, position_length, moves, report, overrun) = Default::default();
        let (expected_move, expects_to_ponder, interruption, warnings) = Default::default();
        Self {
            agent_settings,
            limit,
            awaited: Awaited::Nothing,
            name,
            offered,
            is_chess960: false,
            commands,
            position_length,
            moves,
            report,
            overrun,
            expected_move,
            expects_to_ponder,
            interruption,
            warnings,
        }
    }

    fn boot(&mut self) -> Vec<Prompt> {
        let mut commands = Vec::new();
        if self.agent_settings.ponder {
            match option::command("Ponder=true", &self.offered) {
                Ok(command) => commands.push(command),
                Err(_) if self.agent_settings.dialect.as_deref() == Some(AgentSettings::USUAL) => {}
                Err(_) => {
                    self.warnings.push("has no option `Ponder`, and plays without pondering".to_owned())
                }
            }
            self.expects_to_ponder = !commands.is_empty();
            self.agent_settings.ponder = self.expects_to_ponder;
        }
        for setting in &self.agent_settings.options {
            match option::command(setting, &self.offered) {
                Ok(command) => commands.push(command),
                Err(warning) => self.warnings.push(warning),
            }
        }
        commands.extend(self.agent_settings.commands(self.limit.share(USUAL_MOVES).as_secs_f64()));
        commands.into_iter().map(|command| Prompt::new(command, Expect::Nothing)).collect()
    }

    fn new_game(&mut self, seat_view: SeatView<'_>) -> Vec<Prompt> {
        let briefing = seat_view.briefing();
        let Briefing { is_chess960, start } = Briefing::read(&briefing);
        let position = Arc::make_mut(&mut self.commands);
        position.clear();
        position.extend([if start == STARTPOS { "position " } else { "position fen " }, start]);
        self.position_length = position.len();
        let mut prompts = Vec::new();
        if self.is_pondering() {
            prompts.push(Prompt::new("stop", Expect::Nothing));
        }
        if self.expects_to_ponder && !self.agent_settings.ponder {
            self.expects_to_ponder = false;
            prompts.push(Prompt::new("setoption name Ponder value false", Expect::Nothing));
        }
        if std::mem::replace(&mut self.is_chess960, is_chess960) != is_chess960 {
            prompts.push(Prompt::new(
                format!("setoption name UCI_Chess960 value {is_chess960}"),
                Expect::Nothing,
            ));
        }
        (self.moves, self.awaited, self.expected_move) = (0, Awaited::ReadyOk, None);
        prompts.push(Prompt::new("ucinewgame\nisready", Expect::Success).slow());
        prompts
    }

    fn is_pondering(&self) -> bool {
        matches!(self.awaited, Awaited::OpponentsMove(_))
    }

    /// The `position` and `go` commands. They go as one, which spares the engine a wake-up.
    fn search(&mut self, turn: GameStep, seat_view: SeatView<'_>, pondered_move: Option<&str>) -> Text {
        let text = Arc::make_mut(&mut self.commands);
        text.truncate(self.position_length);
        for step in seat_view.moves().iter().skip(self.moves) {
            text.extend([if self.moves == 0 { " moves " } else { " " }, step.as_str()]);
            self.moves += 1;
        }
        self.position_length = text.len();
        match pondered_move {
            None => text.push_str("\ngo"),
            Some(pondered_move) => text.extend([" ", pondered_move, "\ngo ponder"]),
        }
        go::write_limits(text, &self.agent_settings, self.limit, turn, seat_view.seat());
        self.report = SearchReport::default();
        Text::Reused(self.commands.clone())
    }

    /// After a wrong guess, `stop` is the prompt. The time that the engine takes to stop is thus on its own clock.
    fn turn(&mut self, turn: GameStep, own_time: Duration, seat_view: SeatView<'_>) -> Prompt {
        let prompt = match std::mem::replace(&mut self.awaited, Awaited::BestMove) {
            Awaited::OpponentsMove(guess)
                if self.agent_settings.ponder
                    && matches!(seat_view.moves().get(self.moves..), Some([played]) if *played == guess) =>
            {
                Prompt::new("ponderhit", Expect::Success)
            }
            Awaited::OpponentsMove(_) => {
                self.awaited = Awaited::EndOfPondering(Some(self.search(turn, seat_view, None)));
                Prompt::new("stop", Expect::Success)
            }
            _ => Prompt::new(self.search(turn, seat_view, None), Expect::Success).dropping_early_lines(),
        };
        self.overrun = Overrun::new(&self.agent_settings, self.limit, own_time, self.report.time_ms);
        prompt
    }

    fn read_identity(&mut self, line: &str) {
        let line = Vec::from_iter(line.split_ascii_whitespace()).join(" ");
        if let Some(name) = line.strip_prefix("id name ") {
            name.clone_into(&mut self.name);
        } else if self.offered.len() < OPTION_LIMIT {
            self.offered.extend(Offered::read(&line));
        }
    }

    fn read_info(&mut self, info: &Info) -> ParsedLine {
        if self.awaited == Awaited::BestMove || self.is_pondering() {
            self.report.add(info);
        }
        if self.awaited == Awaited::BestMove && self.overrun.begins_with(info) {
            self.interruption = Some("stop".into());
        }
        match self.awaited {
            Awaited::BestMove if info.score.is_some() => ParsedLine::Progress,
            _ if info.has_text => ParsedLine::Other,
            _ => ParsedLine::Ignored,
        }
    }

    /// Reads the `words` after `bestmove`. Lc0 may add fields of its own.
    fn read_best_move<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> ParsedLine {
        match &mut self.awaited {
            Awaited::BestMove => {
                let text = words.next().unwrap_or_default().into();
                if self.agent_settings.ponder {
                    self.expected_move = words.skip_while(|&word| word != "ponder").nth(1).map(str::to_owned);
                }
                self.awaited = Awaited::Nothing;
                return ParsedLine::Success(text);
            }
            Awaited::EndOfPondering(None) => {
                self.awaited = Awaited::Nothing;
                return ParsedLine::Success(ShortText::default());
            }
            Awaited::EndOfPondering(search) => {
                self.interruption = search.take();
                self.awaited = Awaited::BestMove;
            }
            // The engine has ended its search too soon, and gets a new one in its turn.
            Awaited::OpponentsMove(_) => self.awaited = Awaited::Nothing,
            Awaited::Nothing | Awaited::UciOk | Awaited::ReadyOk | Awaited::ReadyForProbe => {}
        }
        ParsedLine::Other
    }
}

impl Conversation for Uci {
    fn ask_name(&mut self) -> Option<Prompt> {
        let is_first = std::mem::replace(&mut self.awaited, Awaited::UciOk) == Awaited::Nothing;
        is_first.then(|| Prompt::new("uci", Expect::Success))
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        match step {
            GameStep::Greet => Prompts::from_iter(self.ask_name()),
            GameStep::Boot => self.boot().into(),
            GameStep::NewGame => self.new_game(seat_view).into(),
            GameStep::Turn { own_time, .. } => smallvec![self.turn(step, own_time, seat_view)],
            GameStep::GameOver(_) if self.is_pondering() => {
                self.awaited = Awaited::EndOfPondering(None);
                smallvec![Prompt::new("stop", Expect::Success)]
            }
            GameStep::Again | GameStep::Moved | GameStep::GameOver(_) => Prompts::new(),
        }
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut words = line.split_ascii_whitespace();
        match (words.next().unwrap_or_default(), &self.awaited) {
            ("bestmove", _) => self.read_best_move(words),
            ("info", _) => self.read_info(&Info::read(words)),
            ("readyok", Awaited::ReadyOk) => ParsedLine::Success(ShortText::default()),
            ("readyok", Awaited::ReadyForProbe) => {
                self.awaited = Awaited::BestMove;
                ParsedLine::Success(ShortText::default())
            }
            ("uciok", Awaited::UciOk) => ParsedLine::Success(std::mem::take(&mut self.name).into()),
            ("id" | "option", Awaited::UciOk) => {
                self.read_identity(line);
                ParsedLine::Other
            }
            ("?", Awaited::UciOk) if line.to_lowercase().contains("unknown") => ParsedLine::Refusal,
            (_, Awaited::UciOk) if line.ends_with("uci") && is_xboard_error(line) => ParsedLine::Refusal,
            _ => ParsedLine::Other,
        }
    }

    fn cannot_play(&self, briefing: &str) -> Option<String> {
        let lacks_option = || option::command("UCI_Chess960=true", &self.offered).is_err();
        (Briefing::read(briefing).is_chess960 && lacks_option())
            .then(|| "does not offer the option UCI_Chess960, so it cannot play Chess960".to_owned())
    }

    /// The search has every kind of limit, since an engine may know only one.
    fn probe(&mut self, briefing: &str) -> Vec<Prompt> {
        if !Briefing::read(briefing).is_chess960 {
            return Vec::new();
        }
        let search = format!(
            "position fen {FORCED_CASTLING}\ngo wtime 1000 btime 1000 movetime 100 depth 1 nodes 1000"
        );
        let mut prompts = self.boot();
        prompts.push(Prompt::new("setoption name UCI_Chess960 value true\nisready", Expect::Success).slow());
        prompts.push(Prompt::new(search, Expect::Success).slow());
        self.awaited = Awaited::ReadyForProbe;
        prompts
    }

    /// Such an engine writes the king's own move, or finds none. Any other fault is left for its games to show.
    fn judge_probe(&self, reply: &str) -> Option<String> {
        ["g1g1", "0000", "(none)"].contains(&reply).then(|| {
            format!(
                "ignores UCI_Chess960, so it cannot play Chess960: in {FORCED_CASTLING} it answered {}, and the only \
                 legal move is to castle, as `g1h1`",
                quote(reply)
            )
        })
    }

    fn ponders(&self) -> bool {
        self.agent_settings.ponder
    }

    fn give_up_pondering(&mut self) {
        self.agent_settings.ponder = false;
    }

    /// A guess that is illegal or would end the game is not pondered on, since many engines crash in such a position.
    fn ponder(&mut self, turn: GameStep, seat_view: SeatView<'_>) -> Option<Prompt> {
        let guess = self.expected_move.take()?.to_ascii_lowercase();
        let mut position = Position::read(&seat_view.briefing()).ok()?.after(seat_view.moves())?;
        let step = position.read_uci(&guess).ok()?;
        let guess = position.uci(step);
        position.play(step);
        position.finish().is_none().then(|| {
            let search = self.search(turn, seat_view, Some(&guess));
            self.awaited = Awaited::OpponentsMove(guess);
            Prompt::new(search, Expect::Nothing).dropping_early_lines()
        })
    }

    fn take_interruption(&mut self) -> Option<Text> {
        self.interruption.take()
    }

    fn remedy(&self, _prompt: &Prompt) -> &'static str {
        match self.awaited {
            Awaited::BestMove => self.overrun.remedy(&self.agent_settings).unwrap_or(FLUSH),
            Awaited::EndOfPondering(_) => {
                "An engine must read its input while it ponders; or leave out --ponder"
            }
            _ => FLUSH,
        }
    }

    fn take_estimate(&mut self) -> Option<Estimate> {
        self.report.estimate()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn reply_form(&self) -> &'static str {
        match self.awaited {
            Awaited::Nothing | Awaited::UciOk => "`uciok`",
            Awaited::ReadyOk | Awaited::ReadyForProbe => "`readyok`",
            Awaited::BestMove | Awaited::OpponentsMove(_) | Awaited::EndOfPondering(_) => {
                "`bestmove` and a move such as e2e4"
            }
        }
    }

    fn advice(&self, _prompt: &Prompt, said: &str) -> Option<&'static str> {
        (self.awaited == Awaited::UciOk).then(|| match said {
            _ if said.starts_with(['=', '?']) => "It talks GTP, like a Hex agent, and the dialect here is UCI",
            _ if is_xboard_error(said) || said.starts_with("tellics") || said.starts_with("feature ") => {
                "It talks like an xboard engine, and the dialect here is UCI; write xboard: before it, or give \
                 --dialect xboard"
            }
            _ => {
                "The dialect here is UCI; an xboard engine needs --dialect xboard, and a program that talks through \
                 plays.txt needs --dialect files"
            }
        })
    }
}

/// A prompt may stand before the error.
fn is_xboard_error(line: &str) -> bool {
    XBOARD_ERRORS.iter().any(|error| line.contains(error))
}
