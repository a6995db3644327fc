//! Whole events in each format, with made-up results, held to the format's promises.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::*;
use crate::game::Seat;
use crate::tournament::testing::{field, game, play};
use crate::tournament::{Capacity, Forecast, Ranking, Schedule, Summary};

/// Every size up to 40, and then those around which a format's arithmetic changes.
fn sizes() -> impl Iterator<Item = usize> {
    (2..=40).chain([63, 64, 65, 97, 127, 128, 129, 150, 199, 200])
}

struct TestEvent {
    standings: Standings,
    schedule: Box<dyn Schedule>,
    pairer: Pairer,
    field: Vec<Readiness>,
    pairings: Vec<Pairing>,
    games: Vec<Summary>,
    random: Random,
    /// The better seed wins every game.
    is_predictable: bool,
}

impl TestEvent {
    fn new(entrants: usize, format: Value) -> Self {
        let standings = field(entrants, format);
        let (schedule, (pairer, pairings, games)) = (standings.scheme().schedule(), Default::default());
        let (field, random) = (vec![Readiness::Idle; entrants], Random::new(entrants as u64));
        let mut event =
            Self { standings, schedule, pairer, field, pairings, games, random, is_predictable: false };
        event.restart();
        event
    }

    /// As after a crash: only the pairings and the finished games are left.
    fn restart(&mut self) {
        (self.schedule, self.pairer) = (self.standings.scheme().schedule(), Pairer::default());
        for id in 0..self.field.len() {
            self.schedule.enter();
            self.schedule.set_slots(id, 1);
        }
        self.pairings.iter().for_each(|pairing| self.schedule.add(pairing));
        assert!(
            self.games
                .iter()
                .all(|game| self.schedule.restore(game.fixture) && !self.schedule.restore(game.fixture))
        );
    }

    fn enter(&mut self) {
        self.standings.enter("late".to_owned());
        self.field.push(Readiness::Idle);
        self.restart();
    }

    /// Pairs and plays one stage, with a void game now and then and one crash. Returns whether there was a stage.
    fn stage(&mut self) -> bool {
        for pairing in self.pairer.next(&self.standings, &self.field) {
            self.schedule.add(&pairing);
            self.standings.pair(&pairing);
            self.pairings.push(pairing);
        }
        let (before, crash_at) =
            (self.games.len(), self.games.len() + 1 + self.random.below(4 * self.field.len()));
        while let Some(fixture) = self.schedule.start() {
            if self.random.below(20) == 0 {
                self.schedule.void(fixture);
                continue;
            }
            let better = Seat::BOTH[usize::from(fixture.players[0] > fixture.players[1])];
            let winner = if self.is_predictable {
                Some(better)
            } else {
                [None, Some(better), Some(better.other())][self.random.below(3)]
            };
            self.schedule.finish(fixture);
            self.games.push(game(fixture.players, fixture.round, winner));
            self.standings.add(&self.games[self.games.len() - 1]);
            if self.games.len() == crash_at && self.pairings.len() < 2000 {
                self.restart();
            }
        }
        assert_eq!((self.schedule.unfinished(), self.schedule.total()), (0, self.games.len() as u64));
        self.games.len() > before
    }

    /// Plays to the end, and checks what every format promises.
    fn finish(mut self) -> Self {
        assert!((0..1000).any(|_| !self.stage()), "it does not end");
        self.assert_balanced();
        self
    }

    fn assert_balanced(&self) {
        let fixtures: HashSet<_> = self.games.iter().map(|game| game.fixture).collect();
        assert_eq!(fixtures.len(), self.games.len());
        assert!(fixtures.iter().all(|fixture| fixtures.contains(&fixture.other_leg())));
    }

    fn assert_no_repeats(&self) {
        let both_ways = |pairing: &Pairing| {
            [(Some(pairing.first), pairing.second), (pairing.second, Some(pairing.first))]
        };
        assert_eq!(
            self.pairings.iter().flat_map(both_ways).collect::<HashSet<_>>().len(),
            2 * self.pairings.len()
        );
    }

    fn forecast(&self) -> Forecast {
        Forecast::new(
            self.standings.scheme(),
            self.field.len(),
            Capacity { jobs: 1, slots: 1 },
            std::time::Duration::ZERO,
        )
    }
}

#[test]
fn a_round_robin_and_a_gauntlet_have_the_meetings_that_they_should() {
    for n in sizes() {
        for (format, challengers) in [
            (json!({}), n),
            (json!({"system": "gauntlet"}), 1),
            (json!({"system": "gauntlet", "top": ["0", "1"]}), 2),
        ] {
            if challengers > 65 && n != 200 {
                continue;
            }
            let event = TestEvent::new(n, format).finish();
            assert!(event.games.iter().all(|game| game.fixture.players.iter().any(|&id| id < challengers)));
            assert_eq!(
                event.games.len(),
                n * (n - 1) - (n - challengers) * (n - challengers).saturating_sub(1)
            );
            assert_eq!(event.games.len() as u64, event.forecast().games);
        }
    }
}

#[test]
fn a_swiss_pairs_everyone_in_every_round_with_no_repeat_and_no_second_bye() {
    for n in sizes() {
        // The usual number, the most that need no foresight, and more than there can be.
        for rounds in
            [None, Some(n.div_ceil(2)), Some(100)].into_iter().filter(|rounds| rounds.is_none() || n <= 40)
        {
            let event = TestEvent::new(n, json!({"system": "swiss", "rounds": rounds})).finish();
            let stages = event.standings.stages() as usize;
            let most = n.next_multiple_of(2) - 1;
            assert!(
                rounds.map_or(1 << stages >= n && stages <= 10, |rounds| stages == rounds.min(most)),
                "{n} {rounds:?} {stages}"
            );
            let appearances = event
                .pairings
                .iter()
                .flat_map(|pairing| [Some(pairing.first), pairing.second].map(|id| (pairing.stage, id)));
            assert_eq!(appearances.collect::<HashSet<_>>().len(), stages * n.next_multiple_of(2));
            assert_eq!(event.games.len() as u64, event.forecast().games);
            event.assert_no_repeats();
        }
    }
}

#[test]
fn a_swiss_finds_the_best_and_gives_the_bye_to_the_lowest() {
    for n in sizes().filter(|&n| n > 8) {
        let mut event = TestEvent { is_predictable: true, ..TestEvent::new(n, json!({"system": "swiss"})) };
        event.stage();
        event.stage();
        let points = |id| {
            event
                .games
                .iter()
                .filter(|game| game.fixture.round == 0 && game.fixture.players.iter().min() == Some(&id))
                .count()
        };
        let second_round = || event.pairings.iter().filter(|pairing| pairing.stage == 1);
        assert!(second_round().all(|pairing| pairing.second.is_some() || points(pairing.first) == 0));
        assert!(
            second_round().filter_map(Pairing::players).filter(|&[a, b]| points(a) != points(b)).count() <= 3
        );
        assert_eq!(Ranking::of(&event.finish().standings).places[0].entrant, 0);
    }
}

#[test]
fn a_swiss_takes_in_latecomers_and_leaves_out_those_who_have_gone() {
    for n in sizes().filter(|&n| n > 3) {
        let mut event = TestEvent::new(n, json!({"system": "swiss"}));
        event.stage();
        (event.field[0], event.field[1]) = (Readiness::Withdrawn, Readiness::Absent);
        event.enter();
        let event = event.finish();
        event.assert_no_repeats();
        let later: HashSet<_> = event
            .pairings
            .iter()
            .filter(|pairing| pairing.stage == 1)
            .flat_map(|pairing| [Some(pairing.first), pairing.second])
            .flatten()
            .collect();
        assert_eq!(later, (2..=n).collect());
    }
}

#[test]
fn a_knockout_has_one_winner_whom_all_others_have_lost_to_in_a_bounded_number_of_games() {
    for n in sizes() {
        let event = TestEvent::new(n, json!({"system": "knockout", "tie_breaks": 2})).finish();
        let Ranking { places, bracket, .. } = Ranking::of(&event.standings);
        assert_eq!(Some(places[0].entrant), bracket.last().unwrap()[0].winner);
        assert_eq!((places[0].place, places[1].place), (1, 2));
        let ties: Vec<_> = bracket.iter().flatten().filter(|tie| !tie.is_bye).collect();
        assert_eq!(ties.len(), n - 1);
        for tie in ties {
            let [a, b] = tie.players.map(Option::unwrap);
            let score = event.standings.against(a, b);
            let due = [
                (score.wins > score.losses).then_some(a),
                (score.wins < score.losses).then_some(b),
                (score.played() == 6).then_some(a.min(b)),
            ];
            assert!(tie.winner == due.into_iter().flatten().next() && score.played() <= 6, "{tie:?}");
        }
        assert!((event.forecast().games..=event.forecast().most_games).contains(&(event.games.len() as u64)));
    }
}

#[test]
fn the_best_seeds_get_the_byes_and_meet_last() {
    for n in sizes() {
        let event =
            TestEvent { is_predictable: true, ..TestEvent::new(n, json!({"system": "knockout"})) }.finish();
        let bracket = knockout::bracket(&event.standings);
        let byes: HashSet<_> =
            bracket[0].iter().filter(|tie| tie.is_bye).filter_map(|tie| tie.winner).collect();
        assert_eq!(byes, (0..n.next_power_of_two() - n).collect());
        for ties in &bracket {
            assert_eq!(ties.iter().filter_map(|tie| tie.winner).max(), Some(ties.len() - 1));
        }
    }
}

#[test]
fn a_result_that_changes_later_leaves_the_bracket_as_it_was_paired() {
    let mut event = TestEvent { is_predictable: true, ..TestEvent::new(4, json!({"system": "knockout"})) };
    event.stage();
    event.stage();
    let mut standings = event.standings.emptied();
    play(&mut standings, "3>0 0<3 1>2 2<1 0>1 1>0");
    let winners = |standings: &Standings| {
        knockout::bracket(standings).concat().iter().map(|tie| tie.winner).collect::<Vec<_>>()
    };
    assert_eq!(winners(&standings), [Some(0), Some(1), None]);
    assert_eq!(
        knockout::pair_stage(&standings),
        [Pairing { stage: 1, position: 0, first: 0, second: Some(1), rounds: 5..6 }]
    );
    standings.set_closed(true);
    assert_eq!(winners(&standings)[2], Some(0));
}

#[test]
fn a_ladder_goes_on_pairing_those_who_are_there_fairly_and_mostly_with_their_like() {
    for n in sizes().filter(|n| n % 3 == 2 || *n < 9) {
        let mut event = TestEvent { is_predictable: true, ..TestEvent::new(n, json!({"system": "ladder"})) };
        event.enter();
        event.field[n] = Readiness::Away;
        assert!((0..30).all(|_| event.stage()));
        event.assert_balanced();
        let mut meetings = HashMap::<_, usize>::new();
        event
            .pairings
            .iter()
            .filter_map(Pairing::players)
            .flatten()
            .for_each(|id| *meetings.entry(id).or_default() += 1);
        assert!(meetings.len() == n && meetings.values().all(|&count| count >= 15), "{meetings:?}");
        let gaps: Vec<_> = event
            .pairings
            .iter()
            .filter(|pairing| pairing.stage >= 20)
            .filter_map(Pairing::players)
            .map(|[a, b]| a.abs_diff(b))
            .collect();
        assert!(
            n < 20 || gaps.iter().filter(|&&gap| gap < n / 4).count() * 3 > gaps.len() * 2,
            "{n}: {gaps:?}"
        );
    }
}

#[test]
fn ties_are_broken_in_the_stated_order() {
    let mut standings = field(4, json!({}));
    // 0 and 1 have two points, and 1 won their game. 2 and 3 have one, and drew theirs.
    play(&mut standings, "1>0 0>2 0>3 1=2 1=3 2=3");
    let figures = |standings: &Standings| {
        let places = Ranking::of(standings).places.into_iter();
        places
            .map(|place| {
                (place.place, place.entrant, place.head_to_head, place.sonneborn_berger, place.buchholz)
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        figures(&standings),
        [(1, 1, 1.0, 3.0, 4.0), (2, 0, 0.0, 2.0, 4.0), (3, 2, 0.5, 1.5, 5.0), (3, 3, 0.5, 1.5, 5.0)]
    );
    let mut standings = field(5, json!({"system": "swiss"}));
    play(&mut standings, "0>2 1>3 3>4 4=2");
    assert_eq!(figures(&standings).iter().map(|figures| figures.1).collect::<Vec<_>>(), [3, 1, 0, 2, 4]);
}
