//! What every game must do, tried with its own random bot speaking its own protocol.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::*;
use crate::game::bot::{Bot, Response};
use crate::game::protocol::{Conversation, GameStep, ParsedLine};
use crate::game::{
    AgentSettings, BotSpec, Files, Game, Greeting, Purpose, ReadBytes, Rules, Ruling, Seat, SeatView,
    SetupContext, Status, Viewer,
};
use crate::util::random::BotSeed;

const SEEDS: u64 = 30;
const LONGEST_GAME: usize = 20_000;
const TURN: GameStep = GameStep::turn_of(Duration::from_secs(1));

pub fn rules_of(game_spec: &GameSpec) -> Vec<Arc<dyn Rules>> {
    let files = [("graph", json!(["graph"])), ("lexicon", json!("words"))];
    let own = OwnOptions::<false>::from_keys(
        game_spec,
        files.map(|(key, file)| (key.to_owned(), file)).into_iter().collect(),
    )
    .unwrap();
    let bytes: ReadBytes = |path, _| match path.to_str() {
        Some("graph") => Ok(include_bytes!("../../examples/graph.txt").into()),
        _ => Ok("an at as ate eat in is it no on or so tea tie to toe".replace(' ', "\n").into()),
    };
    let context = SetupContext {
        purpose: Purpose::Check,
        files: Files { bytes, is_file: |path| path.extension().is_none() },
        home: "".as_ref(),
    };
    let setups = own.of(game_spec).setups(context).unwrap();
    setups.iter().map(|setup| (game_spec.load)(&setup.definition).unwrap()).collect()
}

struct Player {
    bot: Box<dyn Bot>,
    conversation: Box<dyn Conversation>,
}

impl Player {
    fn new(game_spec: &GameSpec, seed: u64, seat: Seat) -> Self {
        let bot_seed = BotSeed { event: seed, game: seat as u64 };
        let bot = BotSpec::parse("random", game_spec.agents.bots).unwrap().make(bot_seed, game_spec.limit);
        let agent_settings =
            AgentSettings { dialect: Some(AgentSettings::USUAL.to_owned()), ..AgentSettings::default() };
        Self { bot, conversation: (game_spec.agents.protocols[0].open)(&agent_settings, game_spec.limit) }
    }

    /// The reply to the step's last prompt.
    fn step(&mut self, step: GameStep, seat_view: SeatView<'_>) -> String {
        let mut reply = String::new();
        for prompt in self.conversation.prompts(step, seat_view) {
            let said = match self.bot.hear(&prompt.text) {
                Response::Silence => String::new(),
                Response::Say(text) => text,
                Response::Think => self.bot.think(&Duration::ZERO),
            };
            for line in said.lines() {
                if let ParsedLine::Success(text) = self.conversation.read(line) {
                    reply = text.into();
                }
            }
        }
        reply
    }
}

type Try = (Seat, String, Ruling);

fn random_game(game_spec: &GameSpec, rules: &dyn Rules, seed: u64) -> (Box<dyn Game>, Vec<Try>) {
    let (mut game, mut tries) = (rules.start(), Vec::<Try>::new());
    let mut players = Seat::BOTH.map(|seat| Player::new(game_spec, seed, seat));
    for step in [GameStep::Greet, GameStep::Boot, GameStep::NewGame] {
        for seat in Seat::BOTH {
            players[seat].step(step, SeatView::new(&*game, seat));
        }
    }
    while let Status::ToMove(seat) = game.status() {
        assert!(tries.len() < LONGEST_GAME, "{} does not end with seed {seed}", game_spec.name);
        let is_retry = matches!(tries.last(), Some((_, _, Ruling::Again(_))));
        let step = if is_retry { GameStep::Again } else { TURN };
        let text = players[seat].step(step, SeatView::new(&*game, seat));
        assert!(
            game.validate_move(seat, &text).is_ok(),
            "{}: a person could not play {text}",
            game_spec.name
        );
        let ruling = game.play(&text);
        match &ruling {
            Ruling::Lost(_, cause) => panic!("{}: the random bot {cause:?}", game_spec.name),
            Ruling::Again(_) => {}
            _ => drop(players[seat].step(GameStep::Moved, SeatView::new(&*game, seat))),
        }
        tries.push((seat, text, ruling));
    }
    (game, tries)
}

/// A custom game needs its program, so `games::custom` and `tests/hall` try that.
fn built_in_games() -> impl Iterator<Item = &'static GameSpec> {
    GAMES.iter().copied().filter(|game_spec| game_spec.has_own_rules())
}

fn each_game(mut check: impl FnMut(&GameSpec, &dyn Rules, u64)) {
    for game_spec in built_in_games() {
        for rules in rules_of(game_spec) {
            (0..SEEDS).for_each(|seed| check(game_spec, &*rules, seed));
        }
    }
}

#[test]
fn random_play_ends_and_its_record_replays_to_the_same_result() {
    each_game(|game_spec, rules, seed| {
        let (game, tries) = random_game(game_spec, rules, seed);
        let mut replay = rules.start();
        for (seat, _, ruling) in tries {
            let recorded = match &ruling {
                Ruling::Stood(text) | Ruling::Declared(text) | Ruling::Again(Some(text)) => text.as_str(),
                Ruling::Again(None) => continue,
                _ => "",
            };
            assert_eq!((replay.status(), &replay.play(recorded)), (Status::ToMove(seat), &ruling));
        }
        let end = |game: &dyn Game| (game.status(), game.cost(), game.view(Viewer::Referee));
        assert_eq!(end(&*replay), end(&*game), "{} with seed {seed}", game_spec.name);
    });
}

#[test]
fn no_text_breaks_a_game() {
    each_game(|game_spec, rules, seed| {
        let noise = ["", " ", "é", "a", "a0", "€€€€", "e2é4", "-1 -1", "\0", "swap", &"9".repeat(99)];
        let (mut game, text) = (rules.start(), noise[seed as usize % noise.len()]);
        assert!(game.validate_move(Seat::First, text).is_err(), "{}: {text}", game_spec.name);
        assert!(matches!(game.play(text), Ruling::Lost(..) | Ruling::Passed), "{}: {text}", game_spec.name);
    });
}

/// All that reaches `seat` after each try, or `None` if some try is not ruled as it was.
fn everything_seen(
    game_spec: &GameSpec,
    rules: &dyn Rules,
    tries: &[Try],
    seat: Seat,
) -> Option<Vec<String>> {
    let (mut game, mut conversation) = (rules.start(), Player::new(game_spec, 0, seat).conversation);
    let step = |(mover, text, ruling): &Try| {
        let was_due = game.status() == Status::ToMove(*mover);
        let is_alike = was_due && std::mem::discriminant(&game.play(text)) == std::mem::discriminant(ruling);
        let seat_view = SeatView::new(&*game, seat);
        let prompts = conversation.prompts(TURN, seat_view);
        is_alike.then(|| {
            format!(
                "{:?}",
                (
                    seat_view.view(),
                    game.picture(Viewer::Seat(seat)),
                    game.board_layout(),
                    seat_view.news(),
                    seat_view.moves(),
                    seat_view.briefing(),
                    prompts
                )
            )
        })
    };
    tries.iter().map(step).collect()
}

/// Puts another move in place of one of the opponent's. An open game must show that, and a hidden one must not.
/// A game whose secrets are dealt, and not played, has a test of its own.
#[test]
fn no_view_shows_what_its_viewer_may_not_know() {
    let mut compared = std::collections::BTreeSet::new();
    each_game(|game_spec, rules, seed| {
        if game_spec.deals_secrets {
            return;
        }
        let ((_, tries), (_, others)) =
            (random_game(game_spec, rules, seed), random_game(game_spec, rules, seed + SEEDS));
        let tries = &tries[..tries.len().min(8)];
        for (place, (mover, text, _)) in
            tries.iter().enumerate().filter(|(_, (.., ruling))| matches!(ruling, Ruling::Stood(_)))
        {
            let Some((_, other, _)) =
                others.get(place).filter(|(seat, other, _)| seat == mover && other != text)
            else {
                continue;
            };
            let mut changed = tries.to_vec();
            changed[place].1.clone_from(other);
            if let Some(seen) = everything_seen(game_spec, rules, &changed, mover.other()) {
                let is_the_same = Some(seen) == everything_seen(game_spec, rules, tries, mover.other());
                assert_eq!(
                    is_the_same, game_spec.is_hidden,
                    "{} with seed {seed}: {text} or {other}",
                    game_spec.name
                );
                compared.insert(game_spec.name);
            }
        }
    });
    assert_eq!(compared.len(), built_in_games().filter(|game_spec| !game_spec.deals_secrets).count());
}

/// In a turn of up to sixteen seats, two games differ only in the moves that have been made so far.
#[test]
fn no_view_shows_a_sealed_move() {
    for seats in 2..=Seat::LIMIT {
        let hello = json!({"title": "Bids", "hidden": false, "seats": seats}).to_string();
        let setup = custom::rules::setup("referee", Greeting::read(&hello).unwrap());
        let turn = json!({"turn": Vec::from_iter(0..seats), "view": "bid", "legal": vec![["1", "2"]; seats]});
        let everything_seen = |text: &str, moved: usize| {
            let mut game = (custom::SPEC.load)(&setup.definition).unwrap().start();
            game.hear(&turn.to_string()).unwrap();
            for _ in 0..moved {
                assert_eq!((game.question(Some(text)), game.play(text)), (None, Ruling::Stood(text.into())));
            }
            let seen = |seat| {
                let seat_view = SeatView::new(&*game, seat);
                let prompts = Player::new(&custom::SPEC, 0, seat).conversation.prompts(TURN, seat_view);
                let pictures = [Viewer::Seat(seat), Viewer::Referee].map(|viewer| game.picture(viewer));
                format!(
                    "{:?}",
                    (prompts, pictures, game.public_picture(), seat_view.news(), seat_view.moves())
                )
            };
            Seat::all(seats).map(seen).collect::<Vec<_>>()
        };
        for (text, moved) in (1..seats).flat_map(|moved| [("1", moved), ("2", moved)]) {
            assert_eq!(everything_seen(text, moved), everything_seen(text, 0), "{moved} of {seats} seats");
        }
    }
}
