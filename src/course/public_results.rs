//! An event's results as the public gets them.
//!
//! A schedule follows the order of entry, which in `local` is that of a list or of the alphabet. So under aliases the
//! standings are added up with other numbers, and games are held back while their choice would betray that order.

use std::collections::{BTreeMap, HashMap};

use super::PublicNames;
use crate::store::{ResultsCursor, Store, StoreError, StoredEvent, StoredResult};
use crate::tournament::format::System;
use crate::tournament::{EntrantId, Fixture, GameId, Pairing, Ranking, Ratings, Standings, Summary, Tie};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Disclosure {
    EachGame,
    /// A game is shown once all meetings have played that pair. Until then, who has met whom follows from the list.
    WholeRounds,
    /// Only places are shown, since a bye or a bot's known seed would reveal everyone's place in the list.
    PlacesOnly,
}

/// What a list of games is filtered by. The players have their public numbers.
pub struct ShownGame {
    pub stored_id: GameId,
    pub players: [EntrantId; 2],
    pub forfeited_by: Option<EntrantId>,
}

pub struct PublicResults {
    /// These use the public names and numbers.
    pub standings: Standings,
    /// Under aliases, the games that count and may be shown, by their public ids. Otherwise it is empty.
    pub games: BTreeMap<GameId, ShownGame>,
    /// For a knockout under aliases, the standings by stored numbers, since those are its seeds.
    seeded: Option<Standings>,
    disclosure: Disclosure,
    /// How many games each round has, if all pairings are known from the start.
    fixed_size: u64,
    /// For each unfinished round, how many games are scheduled, and those that have been played.
    open_rounds: HashMap<u32, (u64, Vec<Summary>)>,
}

impl PublicResults {
    /// The results before any pairing or game.
    pub fn new(event: &StoredEvent, public_names: &PublicNames) -> Self {
        let (scheme, entrants) = (event.plan.scheme(), event.entrants.len());
        let is_knockout = scheme.format.system == System::Knockout;
        let disclosure = if !public_names.hides_list {
            Disclosure::EachGame
        } else if is_knockout && (!entrants.is_power_of_two() || public_names.has_plain_bot) {
            Disclosure::PlacesOnly
        } else if event.has_ended && scheme.format.shard.is_none() {
            Disclosure::EachGame
        } else {
            Disclosure::WholeRounds
        };
        let all_games =
            if scheme.format.is_paired_in_stages() { 0 } else { scheme.shard_plan().size(entrants) };
        let is_ranked = disclosure != Disclosure::PlacesOnly || event.has_ended;
        Self {
            standings: public_names.public_event(event).empty_standings(),
            games: BTreeMap::new(),
            seeded: (is_knockout && public_names.has_aliases && is_ranked).then(|| event.empty_standings()),
            disclosure,
            fixed_size: all_games / u64::from(scheme.rounds.max(1)),
            open_rounds: HashMap::new(),
        }
    }

    pub fn read(store: &Store, event: &StoredEvent, public_names: &PublicNames) -> Result<Self, StoreError> {
        let mut results = Self::new(event, public_names);
        store.read_new_results(event.id, &mut ResultsCursor::default(), |result| {
            match result {
                StoredResult::Pairing(pairing) => results.pair(public_names, &pairing),
                StoredResult::Game(game) => results.add(public_names, game, |_| {}),
            }
            Ok::<_, StoreError>(())
        })?;
        Ok(results)
    }

    pub fn pair(&mut self, public_names: &PublicNames, pairing: &Pairing) {
        if self.disclosure == Disclosure::WholeRounds && pairing.second.is_some() {
            pairing.rounds.clone().for_each(|round| self.open_rounds.entry(round).or_default().0 += 2);
        }
        self.seeded.iter_mut().for_each(|seeded| seeded.pair(pairing));
        if !(public_names.has_aliases && self.is_knockout()) {
            let (first, second) =
                (public_names.number(pairing.first), pairing.second.map(|id| public_names.number(id)));
            self.standings.pair(&Pairing { first, second, ..pairing.clone() });
        }
    }

    /// Adds a game. `follow` is called after each game that can now be shown.
    pub fn add(&mut self, public_names: &PublicNames, game: Summary, mut follow: impl FnMut(&Standings)) {
        match self.disclosure {
            Disclosure::EachGame => self.show(public_names, game, &mut follow),
            Disclosure::PlacesOnly => self.seeded.iter_mut().for_each(|seeded| seeded.add(&game)),
            Disclosure::WholeRounds => {
                let round = game.fixture.round;
                let (scheduled, played) = self.open_rounds.entry(round).or_default();
                played.push(game);
                if played.len() as u64 == *scheduled + self.fixed_size {
                    let (_, mut games) = self.open_rounds.remove(&round).unwrap_or_default();
                    games.sort_by_cached_key(|game| public_names.game_id(game.id));
                    games.into_iter().for_each(|game| self.show(public_names, game, &mut follow));
                }
            }
        }
    }

    fn show(&mut self, public_names: &PublicNames, game: Summary, follow: &mut impl FnMut(&Standings)) {
        self.seeded.iter_mut().for_each(|seeded| seeded.add(&game));
        let players = game.fixture.players.map(|id| public_names.number(id));
        if public_names.has_aliases {
            let forfeited_by = game.outcome.forfeited_by().map(|seat| players[seat]);
            self.games.insert(
                public_names.game_id(game.id),
                ShownGame { stored_id: game.id, players, forfeited_by },
            );
        }
        self.standings.add(&Summary { fixture: Fixture { players, ..game.fixture }, ..game });
        follow(&self.standings);
    }

    pub fn set_closed(&mut self, is_closed: bool) {
        self.seeded
            .iter_mut()
            .chain([&mut self.standings])
            .for_each(|standings| standings.set_closed(is_closed));
    }

    fn is_knockout(&self) -> bool {
        self.standings.scheme().format.system == System::Knockout
    }

    /// Whether some games, and all that are in play, are kept from the public.
    pub fn holds_back(&self) -> bool {
        self.disclosure != Disclosure::EachGame
    }

    /// A sentence that says why games are held back, if any are.
    pub fn note(&self) -> Option<&'static str> {
        match self.disclosure {
            Disclosure::EachGame => None,
            Disclosure::WholeRounds => Some(
                "Under aliases, games are shown a whole round at a time, since their order would tell who is who.",
            ),
            Disclosure::PlacesOnly => Some(
                "Under aliases, this knockout shows only its final places, since its bracket would tell who is who.",
            ),
        }
    }

    pub fn ranking(&self, public_names: &PublicNames) -> Ranking {
        let mut ranking = Ranking::of(&self.standings);
        if !(public_names.has_aliases && self.is_knockout()) {
            return ranking;
        }
        let (mut places, is_bare) =
            (vec![1; ranking.places.len()], self.disclosure == Disclosure::PlacesOnly);
        ranking.bracket.clear();
        if let Some(seeded) = &self.seeded {
            let by_seed = Ranking::with(seeded, Ratings::default());
            let mut ranks: Vec<_> = by_seed.places.iter().map(|place| place.place).collect();
            ranks.dedup();
            // Only those without a bye can go out in the first stage, so they share the place of the second.
            let worst = if is_bare && ranks.len() > 2 { ranks[ranks.len() - 2] } else { usize::MAX };
            by_seed
                .places
                .iter()
                .for_each(|place| places[public_names.number(place.entrant)] = place.place.min(worst));
            if !is_bare && !by_seed.bracket.is_empty() {
                ranking.bracket = rearranged(&by_seed.bracket, 0, public_names).1;
            }
        }
        ranking.places.iter_mut().for_each(|place| place.place = places[place.entrant]);
        ranking.places.sort_by_key(|place| (place.place, place.row.losses, place.entrant));
        ranking
    }
}

/// The part of a bracket that leads to one `position` of the last of `stages`, and the lowest public number in it.
/// At each tie the side with the lower number goes on top, so that no position tells a seed.
fn rearranged(
    stages: &[Vec<Tie>],
    position: usize,
    public_names: &PublicNames,
) -> (EntrantId, Vec<Vec<Tie>>) {
    let (mut tie, earlier) = (stages[stages.len() - 1][position].clone(), &stages[..stages.len() - 1]);
    let number = |id: Option<EntrantId>| id.map(|id| public_names.number(id));
    (tie.players, tie.winner) = (tie.players.map(number), number(tie.winner));
    let mut sides = [0, 1].map(|side| match earlier {
        [] => (tie.players[side].unwrap_or(EntrantId::MAX), Vec::new()),
        _ => rearranged(earlier, 2 * position + side, public_names),
    });
    if sides[0].0 > sides[1].0 {
        sides.reverse();
        tie.players.reverse();
        tie.half_points.reverse();
    }
    let [(lowest, upper), (_, lower)] = sides;
    let joined = upper.into_iter().zip(lower).map(|(upper, lower)| [upper, lower].concat());
    (lowest, joined.chain([vec![tie]]).collect())
}
