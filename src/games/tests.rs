//! What every game must do, tried with its own random bot speaking its own dialect.

use std::sync::Arc;

use super::*;
use crate::base::chance::Luck;
use crate::bots::{Bot, BotSpec, Response};
use crate::dialects::{Cue, Dialogue, Reading};
use crate::games::{Files, Game, ReadBytes, Rules, Ruling, Seat, Sight, Status, Viewer};

const SEEDS: u64 = 30;
const LONGEST_GAME: usize = 20_000;
const CLOCKS: [Duration; 2] = [Duration::from_secs(1); 2];

pub fn rules_of(kind: &Kind) -> Vec<Arc<dyn Rules>> {
    let mut options = GameOptions::default();
    options.keep_short();
    options.path.graphs.push("graph".into());
    options.crossword.lexicon = Some("words".to_owned());
    let bytes: ReadBytes = |path, _| match path.to_str() {
        Some("graph") => Ok(include_bytes!("../../examples/graph.txt").into()),
        _ => Ok("an at as ate eat in is it no on or so tea tie to toe".replace(' ', "\n").into()),
    };
    let setups = (kind.setups)(&options, Files { bytes, is_file: |_| true, ..Files::NONE }).unwrap();
    setups.iter().map(|setup| (kind.load)(&setup.definition).unwrap()).collect()
}

struct Player {
    bot: Box<dyn Bot>,
    dialogue: Box<dyn Dialogue>,
}

impl Player {
    fn new(kind: &Kind, seed: u64, seat: Seat) -> Self {
        let luck = Luck { event: seed, game: seat as u64 };
        let bot = BotSpec::parse("random", kind.bots).unwrap().make(luck, kind.limit);
        let wishes = Wishes { dialect: Some(Wishes::USUAL.to_owned()), ..Wishes::default() };
        Self { bot, dialogue: (kind.dialects[0].open)(&wishes, kind.limit) }
    }

    /// The reply to the cue's last prompt.
    fn cue(&mut self, cue: Cue, sight: Sight<'_>) -> String {
        let mut reply = String::new();
        for prompt in self.dialogue.prompts(cue, sight) {
            let said = match self.bot.hear(&prompt.text) {
                Response::Silence => String::new(),
                Response::Say(text) => text,
                Response::Think => self.bot.think(&Duration::ZERO),
            };
            for line in said.lines() {
                if let Reading::Success(text) = self.dialogue.read(line) {
                    reply = text;
                }
            }
        }
        reply
    }
}

type Try = (Seat, String, Ruling);

fn random_game(kind: &Kind, rules: &dyn Rules, seed: u64) -> (Box<dyn Game>, Vec<Try>) {
    let (mut game, mut tries) = (rules.start(), Vec::<Try>::new());
    let mut players = Seat::BOTH.map(|seat| Player::new(kind, seed, seat));
    for cue in [Cue::Greet, Cue::Boot, Cue::NewGame] {
        for seat in Seat::BOTH {
            players[seat].cue(cue, Sight::new(&*game, seat));
        }
    }
    while let Status::ToMove(seat) = game.status() {
        assert!(tries.len() < LONGEST_GAME, "{} does not end with seed {seed}", kind.name);
        let is_retry = matches!(tries.last(), Some((_, _, Ruling::Again(_))));
        let cue = if is_retry { Cue::Again } else { Cue::Turn { clocks: CLOCKS } };
        let text = players[seat].cue(cue, Sight::new(&*game, seat));
        assert!(game.vet(&text).is_ok(), "{}: a person could not play {text}", kind.name);
        let ruling = game.play(&text);
        match &ruling {
            Ruling::Lost(_, why) => panic!("{}: the random bot {why}", kind.name),
            Ruling::Again(_) => {}
            _ => drop(players[seat].cue(Cue::Moved, Sight::new(&*game, seat))),
        }
        tries.push((seat, text, ruling));
    }
    (game, tries)
}

/// A custom game needs its program, so `games::custom` and `tests/hall` try that.
fn kinds() -> impl Iterator<Item = &'static Kind> {
    KINDS.iter().copied().filter(|kind| kind.has_own_rules())
}

fn each_game(mut check: impl FnMut(&Kind, &dyn Rules, u64)) {
    for kind in kinds() {
        for rules in rules_of(kind) {
            (0..SEEDS).for_each(|seed| check(kind, &*rules, seed));
        }
    }
}

#[test]
fn random_play_ends_and_its_record_replays_to_the_same_result() {
    each_game(|kind, rules, seed| {
        let (game, tries) = random_game(kind, rules, seed);
        let mut replay = rules.start();
        for (seat, _, ruling) in tries {
            let recorded = match &ruling {
                Ruling::Stood(text) | Ruling::Again(Some(text)) => text,
                Ruling::Again(None) => continue,
                _ => "",
            };
            assert_eq!((replay.status(), &replay.play(recorded)), (Status::ToMove(seat), &ruling));
        }
        let end = |game: &dyn Game| (game.status(), game.cost(), game.view(Viewer::Referee));
        assert_eq!(end(&*replay), end(&*game), "{} with seed {seed}", kind.name);
    });
}

#[test]
fn no_text_breaks_a_game() {
    each_game(|kind, rules, seed| {
        let noise = ["", " ", "é", "a", "a0", "€€€€", "e2é4", "-1 -1", "\0", "swap", &"9".repeat(99)];
        let (mut game, text) = (rules.start(), noise[seed as usize % noise.len()]);
        assert!(game.vet(text).is_err(), "{}: {text}", kind.name);
        assert!(matches!(game.play(text), Ruling::Lost(..) | Ruling::Passed), "{}: {text}", kind.name);
    });
}

/// All that reaches `seat` after each try, or `None` if some try is not ruled as it was.
fn experience(kind: &Kind, rules: &dyn Rules, tries: &[Try], seat: Seat) -> Option<Vec<String>> {
    let (mut game, mut dialogue) = (rules.start(), Player::new(kind, 0, seat).dialogue);
    let step = |(mover, text, ruling): &Try| {
        let was_due = game.status() == Status::ToMove(*mover);
        let is_alike = was_due && std::mem::discriminant(&game.play(text)) == std::mem::discriminant(ruling);
        let sight = Sight::new(&*game, seat);
        let prompts = dialogue.prompts(Cue::Turn { clocks: CLOCKS }, sight);
        is_alike.then(|| {
            format!(
                "{:?}",
                (
                    sight.view(),
                    game.picture(Viewer::Seat(seat)),
                    game.scenery(),
                    sight.news(),
                    sight.moves(),
                    sight.briefing(),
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
    each_game(|kind, rules, seed| {
        if kind.deals_secrets {
            return;
        }
        let ((_, tries), (_, others)) =
            (random_game(kind, rules, seed), random_game(kind, rules, seed + SEEDS));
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
            if let Some(seen) = experience(kind, rules, &changed, mover.other()) {
                let is_the_same = Some(seen) == experience(kind, rules, tries, mover.other());
                assert_eq!(is_the_same, kind.is_hidden, "{} with seed {seed}: {text} or {other}", kind.name);
                compared.insert(kind.name);
            }
        }
    });
    assert_eq!(compared.len(), kinds().filter(|kind| !kind.deals_secrets).count());
}
