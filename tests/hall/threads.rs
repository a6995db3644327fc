//! Games on several threads. With `--threads`, each game starts on another thread than the one before it, so kept
//! processes and clients' sockets move all the time.

use std::collections::BTreeSet;
use std::time::Duration;

use rustix::process::Signal;

use crate::support::{Cable, HALL, Process, Room, assert_says, eventually, get, is_alive};

#[test]
fn a_seeded_event_has_the_same_games_on_any_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let room = Room::new();
        room.agent("ann", "");
        room.write("list", "./ann\nbot:random\nbot:mcts,playouts=20\n");
        let ended = room.run(&format!("local list 10 -b 4 -j 4 --seed 1 --json --threads {threads}")).ok();
        assert_eq!(ended.reasons(), ["rules"; 60]);
        assert!(room.pids("ann").len() <= 4, "its processes are kept");
        let mut games: Vec<_> =
            ended.games().iter().map(|it| format!("{}{}", it["players"], it["moves"])).collect();
        games.sort();
        games
    });
    assert_eq!(one, four);
}

#[test]
fn by_default_many_games_get_a_second_thread_and_a_lone_game_does_not() {
    let cores = std::thread::available_parallelism().unwrap().get();
    for (jobs, expected) in [(1, 1..=1), (40, cores.min(2)..=cores)] {
        let room = Room::new();
        room.agent_on_genmove("ann", "echo >> asked; read -r never");
        room.write("list", "./ann\nbot:random\n");
        let local = format!("local list 20 -b 3 -t 600 -j {jobs} --json --bind 127.0.0.1 --web-port 0");
        let mut command = room.command(HALL, &local);
        command.env_remove("MATCHHALL_THREADS");
        let mut hall = Process::start(command);
        let port = hall.await_event("listening")["web_port"].as_u64().unwrap() as u16;
        eventually("every game to start", || room.read("asked").len() == jobs);
        let metrics = get(port, "/metrics");
        let threads = metrics.lines().find_map(|line| line.strip_prefix("matchhall_threads ")).unwrap();
        assert!(expected.contains(&threads.parse().unwrap()), "{metrics}");
    }
}

#[test]
fn no_reply_is_lost_behind_a_flood_from_a_client_with_games_on_several_threads() {
    let room = Room::new();
    room.agent_on_genmove("loud", "seq 1500");
    let (server, port) = room.serve("2 6 -b 2 -t 60 --threads 3");
    let clients = ["./loud --slots 3", "bot:random --slots 3"].map(|agent| room.client(port, agent));
    assert_eq!(server.end().ok().reasons(), ["rules"; 12]);
    for client in clients {
        assert_says(client.end().ok().stdout, &["Standings"]);
    }
}

#[test]
fn a_client_that_drops_in_every_game_goes_on_with_it_on_whichever_thread() {
    let room = Room::new();
    room.agent("ann", "");
    let (server, port) = room.serve("2 2 -b 3 -t 60 --threads 3");
    let mut has_begun = false;
    let cable = Cable::new(port, Duration::ZERO, Duration::ZERO, move |text, is_to_server| {
        has_begun |= text.contains("clear_board");
        !(is_to_server && text.contains("= a1") && std::mem::take(&mut has_begun))
    });
    let (ann, _bot) = (room.client(cable.port, "./ann"), room.client(port, "bot:random"));
    assert_eq!(server.end().ok().reasons(), ["rules"; 4]);
    assert_eq!(
        (ann.end().ok().stderr.matches("reconnected, and going on").count(), room.pids("ann").len()),
        (4, 1)
    );
}

#[test]
fn the_last_reply_of_a_process_counts_although_another_thread_sees_it_exit() {
    let room = Room::new();
    let hook = "[ $command = clear_board ] && games=$((games + 1))
        [ $command = genmove ] && [ $games = 2 ] && echo = resign && exit";
    room.agent("ann", hook);
    room.write("list", "./ann\nbot:random\n");
    let reasons = room.run("local list 30 -b 3 -j 1 --json --threads 3").ok().reasons();
    assert_eq!(BTreeSet::from_iter(reasons.iter().map(String::as_str)), ["resign", "rules"].into());
}

#[test]
fn the_agents_of_every_thread_end_with_the_hall() {
    for is_killed in [false, true] {
        let room = Room::new();
        room.agent_on_genmove("ann", "trap '' TERM; echo >> asked; exec sleep 600");
        room.write("list", "./ann\nbot:random\n");
        let hall = room.start("local list 3 -b 3 -t 600 -j 6 --json --threads 3");
        eventually("every game to start", || room.read("asked").len() == 6);
        if is_killed {
            hall.kill();
        } else {
            hall.signal(Signal::INT);
            let ended = hall.end();
            assert_eq!((ended.status, ended.games().len(), ended.standings().len()), (Some(130), 0, 2));
            assert!(!ended.stderr.contains("panicked"), "{}", ended.stderr);
        }
        eventually("the agents to stop", || !room.pids("ann").into_iter().any(is_alive));
    }
}

#[test]
fn the_number_of_threads_has_a_limit() {
    for count in ["0", "257", "-1", "many"] {
        Room::new().run(&format!("serve 2 1 --threads {count}")).fails(2, &["--threads", "from 1 to 256"]);
    }
}
