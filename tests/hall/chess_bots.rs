//! The chess bots in real games.

use serde_json::Value;

use crate::support::Room;

fn moves(game: &Value) -> String {
    Vec::from_iter(game["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap())).join(" ")
}

/// Courses grade against these bots, so a change in their play would change grades.
#[test]
fn the_lower_levels_always_play_the_same_seeded_games() {
    for (players, expected) in [
        (
            "bot:random bot:easy",
            "g1f3 b8c6 h1g1 e7e6 e2e3 g8f6 h2h3 f8d6 e3e4 f6e4 f3e5 d6e5 g2g4 e8g8 g1g3 e4g3 c2c3 g3f1 e1f1 d7d5 \
             f1e2 d8g5 d1a4 g5h6 h3h4 h6h4 e2e3 e5d6 a4c4 h4h3 e3e2 d5c4 f2f4 h3g4 e2e3 g4g1 e3f3 g1h1 f3e2 h1c1",
        ),
        (
            "bot:easy bot:medium",
            "b1c3 b8c6 g1f3 e7e6 h1g1 g8f6 a2a4 f8d6 g2g4 e8g8 f1h3 c6e7 g4g5 f6d5 h3g4 d5c3 b2c3 c7c5 a1b1 d8a5 \
             b1a1 b7b5 g4h3 c8b7 c1b2 b5a4 g1h1 d6f4 d2d4 c5c4 b2a3 a5c3 e1f1 b7f3 e2f3 f4g5 a3e7 g5e7 a1a4 f8b8",
        ),
        (
            "bot:medium,nodes=300 bot:easy,depth=2 --variant chess960",
            "b1c3 b8c6 g2g4 g7g6 d1e3 f8h6 f1g2 a7a6 b2b3 d8e6 c1a3 h8d4 h2h4 h6e3 f2e3 d4e5 e1g1 e5a5 g2c6 b7c6 \
             a3b2 d7d5 a2a4 h7h5 g4g5 a8b8 d2d3 b8b7 d3d4 c8d7 f1f2 e8f8 a1f1 g8g7 h1h2 g7h7 g1h1 b7b8 h2g3 f8g8",
        ),
        (
            "bot:medium bot:random --depth 2",
            "b1c3 a7a6 g1f3 f7f6 d2d4 e7e6 e2e4 d7d5 e4d5 h7h5 f1c4 b7b5 c4b3 f8b4 d5e6 c7c5 c1e3 b8c6 d4c5 a6a5 \
             d1d8 c6d8 b3d5 a8b8 e3f4 b8b6 c5b6 h8h7 d5e4 b4a3 e4h7 a3f8 b6b7 g8e7 b7b8q e7d5 h7g6 d8f7 b8c8 e8e7",
        ),
    ] {
        let command = format!("referee {players} --game chess --seed 7 --max-moves 20 --json");
        assert_eq!(moves(&Room::new().run(&command).ok().only_game()), expected, "{players}");
    }
}

#[test]
fn with_a_limit_on_nodes_the_seed_decides_the_games_of_hard() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let command =
            format!("referee bot:hard bot:hard --game chess --nodes 300 --max-moves 15 --seed {seed} --json");
        moves(&Room::new().run(&command).ok().only_game())
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn hard_mates_easy_with_either_colour_in_each_variant() {
    for variant in ["standard", "dfrc"] {
        let room = Room::new();
        room.write("list", "bot:hard,nodes=2000,name=hard\nbot:easy\n");
        let games =
            room.run(&format!("local list 1 --game chess --variant {variant} --seed 1 --json")).ok().games();
        let details = Vec::from_iter(games.iter().map(|game| &game["detail"]));
        assert_eq!(details, ["hard gave checkmate"; 2], "{variant}");
    }
}

#[test]
fn tune_takes_the_options_of_hard_and_refuses_a_range_that_is_too_wide() {
    let room = Room::new();
    let tune = "tune bot:hard params.txt 2 --nodes 200 --max-moves 10 --seed 1 --json";
    room.write("params.txt", "CutoffMargin, int, 75, 20, 250, 15, 0.002\n");
    assert_eq!(room.run(tune).ok().events("tuned")[0]["pairs"], 2);
    room.write("params.txt", "CutoffMargin, int, 75, 0, 250, 15, 0.002\n");
    assert!(room.run(tune).stderr.contains("20 to 250"));
}
