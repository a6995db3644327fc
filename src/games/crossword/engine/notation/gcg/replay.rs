//! Plays a record through, to find the position before each turn. Phonies and scores stand as they were recorded.

use super::{Deed, Event, Record};
use crate::games::crossword::engine::notation::ucgi;
use crate::games::crossword::engine::{
    Action, Placement, Position, RACK_SIZE, Rack, Ruleset, SCORELESS_LIMIT,
};
use crate::util::text::quote;

pub struct Replay<'a> {
    /// Each placement, exchange and pass.
    pub turns: Vec<Played<'a>>,
    pub end: Position,
    /// Where the record is playable but odd, as a game that was scored by hand may be.
    pub doubts: Vec<String>,
}

pub struct Played<'a> {
    /// With what its mover knew: the opponent's tiles are in the bag, unless they are all that is left.
    pub before: Position,
    /// `None` for an exchange of tiles that were not recorded.
    pub action: Option<Action>,
    pub event: &'a Event,
    pub is_withdrawn: bool,
}

impl Record {
    pub fn replay(&self, rules: &Ruleset) -> Result<Replay<'_>, String> {
        let mut replay = Replay { turns: Vec::new(), end: Position::new(rules), doubts: Vec::new() };
        for event in &self.events {
            replay.follow(event, rules).map_err(|why| format!("line {}: {why}", event.line))?;
        }
        let end = &mut replay.end;
        for (player, rack) in self.last_racks.iter().enumerate() {
            let held = Rack::parse(rack, &rules.alphabet).and_then(|rack| end.set_rack(rules, player, rack));
            held.map_err(|why| format!("#rack{}: {why}", player + 1))?;
        }
        reveal_last_tiles(end);
        Ok(replay)
    }
}

impl<'a> Replay<'a> {
    /// Between events, both racks are empty.
    fn follow(&mut self, event: &'a Event, rules: &Ruleset) -> Result<(), String> {
        let mut scores = self.end.scores;
        let sum = scores[event.player] + event.score;
        if sum != event.total {
            self.doubt(event, &format!("the total is {}, where the scores add up to {sum}", event.total));
        }
        let rack = Rack::parse(&event.rack, &rules.alphabet)?;
        match &event.deed {
            deed if deed.is_turn() => self.take_turn(event, rack, rules)?,
            Deed::Withdrawal => {
                let last = self.own_placement(event)?;
                last.is_withdrawn = true;
                let mut restored = last.before.clone();
                restored.racks.into_iter().for_each(|rack| restored.bag.put_back(rack));
                self.end = Position { racks: Default::default(), ..restored };
                self.pass_on(false);
            }
            Deed::ChallengeBonus => drop(self.own_placement(event)?),
            Deed::WentOut(tiles) | Deed::RackPenalty(tiles) => {
                Rack::parse(tiles, &rules.alphabet)?;
                self.end.is_over = true;
            }
            _ => {}
        }
        scores[event.player] = event.total;
        self.end.scores = scores;
        Ok(())
    }

    fn take_turn(&mut self, event: &'a Event, rack: Rack, rules: &Ruleset) -> Result<(), String> {
        if event.player != self.end.mover && !self.turns.is_empty() {
            self.doubt(event, "the same player moves twice");
        }
        self.end.mover = event.player;
        let action = match &event.deed {
            Deed::Place { square, word } => Some(Action::Place(self.placement(square, word, rules)?)),
            Deed::Exchange(count) if count.parse().is_ok_and(|count| (1..=RACK_SIZE).contains(&count)) => {
                None
            }
            Deed::Exchange(tiles) => Some(Action::Exchange(Rack::parse(tiles, &rules.alphabet)?)),
            _ => Some(Action::Pass),
        };
        let used = action.map(|action| action.used()).unwrap_or_default();
        let rack = if rack.is_empty() { used } else { rack };
        if rack.without(used).is_none() {
            let used = rules.alphabet.spell(&used);
            return Err(format!("the move takes {used}, and the rack is {}", quote(&event.rack)));
        }
        let mut before = Position { is_over: false, ..self.end.clone() };
        before.set_rack(rules, event.player, rack)?;
        reveal_last_tiles(&mut before);
        self.turns.push(Played { before, action, event, is_withdrawn: false });
        if let Some(Action::Place(placement)) = &action {
            let score = self.end.board.score(rules, placement);
            if score != event.score {
                self.doubt(event, &format!("it scores {score} by these rules, not {}", event.score));
            }
            self.end.board.place(rules, placement);
            used.iter().for_each(|&letter| _ = self.end.bag.take(letter));
        }
        self.pass_on(matches!(action, Some(Action::Place(_))));
        Ok(())
    }

    fn pass_on(&mut self, has_placed: bool) {
        let end = &mut self.end;
        end.zeros = if has_placed { 0 } else { SCORELESS_LIMIT.min(end.zeros + 1) };
        (end.mover, end.is_over) = (1 - end.mover, end.zeros == SCORELESS_LIMIT);
    }

    /// A tile that is played through may be a dot, or its letter, with or without round brackets.
    fn placement(&self, square: &str, word: &str, rules: &Ruleset) -> Result<Placement, String> {
        let mut tiles = Vec::new();
        for part in word.replace(['(', ')'], "").split('.') {
            tiles.extend(rules.alphabet.read(part)?.into_iter().map(Some).chain([None]));
        }
        tiles.pop();
        ucgi::place(square, &tiles, &self.end.board, rules)
            .map_err(|why| format!("{} cannot be played: {why}", quote(&format!("{square} {word}"))))
    }

    fn own_placement(&mut self, event: &Event) -> Result<&mut Played<'a>, String> {
        let stands = |last: &&mut Played<'_>| {
            last.event.player == event.player
                && !last.is_withdrawn
                && matches!(last.action, Some(Action::Place(_)))
        };
        let last = self.turns.last_mut().filter(stands);
        last.ok_or_else(|| format!("expected the same player's placement before `{}`", event.deed))
    }

    fn doubt(&mut self, event: &Event, why: &str) {
        self.doubts.push(format!("line {}: {why}", event.line));
    }
}

/// Once the bag is empty, the mover knows the opponent's rack.
fn reveal_last_tiles(position: &mut Position) {
    if !position.rack().is_empty() && position.in_bag() == 0 {
        let other = 1 - position.mover;
        position.bag.refill(&mut position.racks[other], other);
    }
}
