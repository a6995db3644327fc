//! Version 2 of the Chess Engine Communication Protocol, which xboard and WinBoard speak.

mod commands;
mod features;
mod output;
mod set_up;

use std::time::Duration;

use self::features::Features;
use self::output::Output;
use super::rules::{Briefing, ChessEnd, Position, STARTPOS};
use super::uci::USUAL_MOVES;
use super::uci::go::Overrun;
use super::uci::info::{Info, SearchReport};
use crate::game::clock::Limit;
use crate::game::protocol::{
    Conversation, Expect, FLUSH, GameStep, ParsedLine, Prompt, Prompts, Protocol, Text,
};
use crate::game::{AgentSettings, Estimate, Finish, Score, Seat, SeatView};
use crate::util::short_text::ShortText;
use crate::util::text::quote;

pub static XBOARD: Protocol = Protocol {
    tells_name: true,
    // An engine confirms the start of a game by `pong`, and what it says after a move counts in its next turn.
    confirms_commands: true,
    tells_whole_position: true,
    // While it starts, GNU Chess loses whatever it has read together with its first line.
    first_command: Some("xboard"),
    quit_command: Some("quit"),
    ..Protocol::new("xboard", |agent_settings, limit| Box::new(Xboard::new(agent_settings.clone(), limit)))
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Nothing,
    Features,
    Pong,
    Move,
}

struct Xboard {
    agent_settings: AgentSettings,
    limit: Limit,
    awaited: Awaited,
    features: Features,
    /// The games that it has begun. Each has a `ping` with its number.
    games: u64,
    seat: Seat,
    /// The position after so many `moves` of the game.
    position: Position,
    moves: usize,
    /// The engine has left force mode, so it knows its own last move, and answers its opponent's unasked.
    is_playing: bool,
    /// The moves that it was sent last, as they were spelled.
    sent_moves: Vec<String>,
    /// Commands that wait for the next prompt, or for the next line that the engine writes.
    unsent: Vec<String>,
    report: SearchReport,
    overrun: Overrun,
    warnings: Vec<String>,
}

impl Xboard {
    fn new(agent_settings: AgentSettings, limit: Limit) -> Self {
        let (features, games, position, moves, is_playing, sent_moves) = Default::default();
        let (unsent, report, overrun, warnings) = Default::default();
        Self {
            agent_settings,
            limit,
            awaited: Awaited::Nothing,
            features,
            games,
            seat: Seat::First,
            position,
            moves,
            is_playing,
            sent_moves,
            unsent,
            report,
            overrun,
            warnings,
        }
    }

    /// The protocol can limit nodes only by having them stand in for time.
    fn nodes_in_place_of_time(&self) -> Option<u64> {
        self.agent_settings.nodes.filter(|_| self.features.has_node_rate && self.agent_settings.untimed)
    }

    fn take_unsent(&mut self) -> Vec<Prompt> {
        self.unsent.drain(..).map(|command| Prompt::new(command, Expect::Nothing)).collect()
    }

    fn boot(&mut self) -> Vec<Prompt> {
        for setting in &self.agent_settings.options {
            match self.features.command(setting) {
                Ok(command) => self.unsent.push(command),
                Err(warning) => self.warnings.push(warning),
            }
        }
        if self.agent_settings.nodes.is_some() && self.nodes_in_place_of_time().is_none() {
            self.warnings.push("cannot take a limit of nodes, and may search more".to_owned());
        }
        if matches!(self.limit, Limit::PerMove { time } if time.as_secs() == 0) {
            let warning =
                "can be given only whole seconds a move, and may use little of its time; --clock is exact";
            self.warnings.push(warning.to_owned());
        }
        self.unsent.extend(self.agent_settings.commands(self.limit.share(USUAL_MOVES).as_secs_f64()));
        self.take_unsent()
    }

    /// The book's moves come before `level`, so that the engine counts the moves of a period from there.
    fn new_game(&mut self, seat_view: SeatView<'_>) -> Vec<Prompt> {
        let briefing = seat_view.briefing();
        self.position = Position::read(&briefing).unwrap_or_default();
        (self.seat, self.moves, self.is_playing) = (seat_view.seat(), 0, false);
        (self.games, self.awaited) = (self.games + 1, Awaited::Pong);
        self.unsent = vec!["new".to_owned()];
        self.unsent.extend(self.position.is_chess960().then(|| "variant fischerandom".to_owned()));
        let pondering = if self.agent_settings.ponder { "hard" } else { "easy" };
        self.unsent.extend(["force", "post", pondering].map(str::to_owned));
        if *briefing != *STARTPOS {
            self.unsent.extend(set_up::commands(&self.position, &self.features));
        }
        let book = self.follow(seat_view);
        self.unsent.extend(book);
        match self.nodes_in_place_of_time() {
            Some(nodes) => self.unsent.extend(["st 1".to_owned(), format!("nps {nodes}")]),
            None => self.unsent.push(commands::time_control(self.limit)),
        }
        self.unsent.extend(self.agent_settings.depth.map(|depth| format!("sd {depth}")));
        let mut prompts = self.take_unsent();
        if self.features.has_ping {
            prompts.push(Prompt::new(format!("ping {}", self.games), Expect::Success).slow());
        }
        prompts
    }

    /// Plays the game's new moves, and returns the commands for those that the engine has not made itself.
    fn follow(&mut self, seat_view: SeatView<'_>) -> Vec<String> {
        self.sent_moves.clear();
        for (count, text) in seat_view.moves().iter().skip(self.moves).enumerate() {
            let Ok(step) = self.position.read_uci(text) else { break };
            if count > 0 || !self.is_playing {
                self.sent_moves.push(commands::spell_move(&self.position, step, &self.features));
            }
            self.position.play(step);
            self.moves += 1;
        }
        self.sent_moves.iter().map(|text| commands::play(text, &self.features)).collect()
    }

    fn turn(&mut self, own_time: Duration, other_time: Duration, seat_view: SeatView<'_>) -> Vec<Prompt> {
        let mut moves = self.follow(seat_view);
        let last = match moves.pop() {
            Some(only) if self.is_playing && moves.is_empty() => only,
            last => {
                self.unsent.extend(self.is_playing.then(|| "force".to_owned()));
                self.unsent.extend(moves.into_iter().chain(last));
                "go".to_owned()
            }
        };
        (self.awaited, self.is_playing, self.report) = (Awaited::Move, true, SearchReport::default());
        self.overrun = Overrun::new(&self.agent_settings, self.limit, own_time, 0);
        let has_clocks = !self.features.refuses_clocks && self.nodes_in_place_of_time().is_none();
        let clocks = if has_clocks { commands::clocks(own_time, other_time) } else { String::new() };
        let mut prompts = self.take_unsent();
        prompts.push(Prompt::new(clocks + &last, Expect::Success));
        prompts
    }

    fn game_over(&mut self, finish: Finish) -> Vec<Prompt> {
        let result = match (finish, self.seat) {
            (Finish::Draw, _) => "1/2-1/2 {Draw}",
            (Finish::Win, Seat::First) | (Finish::Loss, Seat::Second) => "1-0 {White wins}",
            _ => "0-1 {Black wins}",
        };
        self.awaited = Awaited::Nothing;
        vec![Prompt::new(format!("result {result}\nforce"), Expect::Nothing)]
    }

    /// A move may come in SAN. What is neither a legal move nor coordinates is passed on for the game to refuse.
    fn read_move(&self, text: &str) -> String {
        let coordinates = text.trim_end_matches(['+', '#']).replace(['=', '-'], "");
        let step = self.position.read_uci(&coordinates).ok().or_else(|| self.position.read_san(text));
        step.map_or_else(|| text.to_owned(), |step| self.position.uci(step))
    }

    /// A move that completes fifty moves or a repetition.
    fn drawing_move(&self) -> Option<String> {
        let draws = |&step: &cozy_chess::Move| {
            let mut after = self.position.clone();
            after.play(step);
            matches!(after.finish(), Some(ChessEnd::FiftyMoves | ChessEnd::Repetition))
        };
        self.position.legal_moves().into_iter().find(draws).map(|step| self.position.uci(step))
    }

    fn read_thinking(&mut self, mut info: Info) -> ParsedLine {
        if self.agent_settings.scores_for_white && self.seat == Seat::Second {
            info.score = info.score.map(|score| match score {
                Score::Cp(cp) => Score::Cp(cp.saturating_neg()),
                Score::Mate(moves) => Score::Mate(-moves),
            });
        }
        self.report.add(&info);
        // The reports of an engine that ponders may be of its opponent's time.
        if !self.agent_settings.ponder && self.overrun.begins_with(&info) {
            self.unsent.push("?".to_owned());
        }
        if info.score.is_some() { ParsedLine::Progress } else { ParsedLine::Ignored }
    }

    /// Many engines call any command that they do not know an illegal move, so only the moves that were sent count.
    fn is_sent_move(&self, subject: &str) -> bool {
        let text = subject.trim_start_matches("usermove").trim();
        self.sent_moves.iter().any(|sent| sent == text)
    }
}

impl Conversation for Xboard {
    fn ask_name(&mut self) -> Option<Prompt> {
        let is_first = std::mem::replace(&mut self.awaited, Awaited::Features) == Awaited::Nothing;
        is_first.then(|| Prompt::new("protover 2", Expect::Success).slow())
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts {
        match step {
            GameStep::Greet => Prompts::from_iter(self.ask_name()),
            GameStep::Boot => self.boot().into(),
            GameStep::NewGame => self.new_game(seat_view).into(),
            GameStep::Turn { own_time, other_time, .. } => self.turn(own_time, other_time, seat_view).into(),
            GameStep::GameOver(finish) => self.game_over(finish).into(),
            GameStep::Again | GameStep::Moved => Prompts::new(),
        }
    }

    fn read(&mut self, line: &str) -> ParsedLine {
        match (Output::read(line), self.awaited) {
            (Output::Features(text), Awaited::Features) => {
                self.unsent.extend(self.features.add(text));
                match self.features.is_done {
                    Some(true) => ParsedLine::Success(self.features.name.as_str().into()),
                    _ => ParsedLine::Other,
                }
            }
            (Output::Error(subject) | Output::IllegalMove(subject), Awaited::Features)
                if subject.contains("protover") =>
            {
                ParsedLine::Refusal
            }
            (Output::Unknown, Awaited::Features) if line.starts_with("? ") => ParsedLine::Refusal,
            (Output::Pong(number), Awaited::Pong) if number.parse() == Ok(self.games) => {
                ParsedLine::Success(ShortText::default())
            }
            // GNU Chess and Phalanx have another word for `sd`.
            (Output::Error(subject) | Output::IllegalMove(subject), Awaited::Pong)
                if subject.split(' ').next() == Some("sd") && self.unsent.is_empty() =>
            {
                self.unsent.extend(self.agent_settings.depth.map(|depth| format!("depth {depth}")));
                ParsedLine::Other
            }
            (Output::IllegalMove(subject), Awaited::Pong | Awaited::Move) if self.is_sent_move(subject) => {
                ParsedLine::Refusal
            }
            (Output::IllegalPosition, Awaited::Pong | Awaited::Move) => ParsedLine::Refusal,
            (Output::Move(text), Awaited::Move) => ParsedLine::Success(self.read_move(text).into()),
            (Output::Thinking(info), Awaited::Move) => self.read_thinking(info),
            (Output::Resignation, Awaited::Move) => ParsedLine::Success("resign".into()),
            (Output::Claim(Some(winner)), Awaited::Move) if winner != self.seat => {
                ParsedLine::Success("resign".into())
            }
            // A draw may be claimed for the move that is about to be made. The engine need not send that move then.
            (Output::Claim(None), Awaited::Move) if let Some(text) = self.drawing_move() => {
                ParsedLine::Success(text.into())
            }
            // The hall ends a game as soon as the rules do, so any other claim that is read in a turn is false.
            (Output::Claim(_), Awaited::Move) => ParsedLine::Refusal,
            (Output::Remark | Output::Thinking(_), Awaited::Pong | Awaited::Move) => ParsedLine::Ignored,
            _ => ParsedLine::Other,
        }
    }

    /// The protocol lets an engine leave out `done=1`, unless it has sent `done=0`.
    fn reply_to_silence(&self) -> Option<String> {
        let is_complete = self.features.has_any && self.features.is_done.is_none();
        (self.awaited == Awaited::Features && is_complete).then(|| self.features.name.clone())
    }

    fn cannot_play(&self, briefing: &str) -> Option<String> {
        let AgentSettings { depth, untimed, .. } = self.agent_settings;
        if Briefing::read(briefing).is_chess960 && !self.features.has_chess960 {
            Some("does not list fischerandom among its variants, so it cannot play Chess960".to_owned())
        } else if untimed && depth.is_none() && self.nodes_in_place_of_time().is_none() {
            Some(
                "lacks the feature nps, so nodes alone cannot limit it; give it a time or a depth".to_owned(),
            )
        } else {
            None
        }
    }

    /// Without `ping`, its last words in one game could be taken for its first in the next.
    fn can_play_again(&self) -> bool {
        self.features.has_ping && !self.features.refuses_reuse
    }

    fn ponders(&self) -> bool {
        self.agent_settings.ponder
    }

    fn give_up_pondering(&mut self) {
        self.agent_settings.ponder = false;
        self.unsent.extend((self.awaited == Awaited::Move).then(|| "easy".to_owned()));
    }

    fn take_interruption(&mut self) -> Option<Text> {
        (!self.unsent.is_empty()).then(|| std::mem::take(&mut self.unsent).join("\n").into())
    }

    fn take_estimate(&mut self) -> Option<Estimate> {
        self.report.estimate()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn refused(&self, line: &str) -> Option<String> {
        match Output::read(line) {
            Output::IllegalMove(subject) if self.is_sent_move(subject) => {
                Some(format!("the move {}", quote(subject.trim_start_matches("usermove").trim())))
            }
            Output::IllegalPosition => Some("its start position".to_owned()),
            Output::Claim(_) => Some("to move".to_owned()),
            _ => None,
        }
    }

    fn reply_form(&self) -> &'static str {
        match self.awaited {
            Awaited::Nothing | Awaited::Features => "`feature` lines that end with `done=1`",
            Awaited::Pong => "`pong` and the same number",
            Awaited::Move => "`move` and a move such as e2e4",
        }
    }

    fn remedy(&self, _prompt: &Prompt) -> &'static str {
        self.overrun.remedy(&self.agent_settings).filter(|_| self.awaited == Awaited::Move).unwrap_or(FLUSH)
    }

    fn advice(&self, _prompt: &Prompt, said: &str) -> Option<&'static str> {
        match (Output::read(said), self.awaited) {
            (_, Awaited::Nothing | Awaited::Features) if !self.features.has_any => {
                Some("The dialect here is version 2 of xboard's protocol; a UCI engine needs --dialect uci")
            }
            (Output::Claim(_), Awaited::Move) => Some("That claim is false, since the game is not over"),
            (Output::IllegalMove(subject), _) if self.is_sent_move(subject) => Some("That move is legal"),
            (Output::IllegalPosition, _) => Some("That position is legal"),
            _ => None,
        }
    }
}
