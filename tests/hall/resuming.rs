//! An event resumes only with the programs that began it.

use rustix::process::Signal;

use crate::support::{Room, agent_text, assert_says};

const COMMAND: &str = "local list.txt 2 -b 2 -t 600 -j 1 --json";
/// It plays one game, and then waits for `go`.
const STALL: &str = "[ $command = clear_board ] && games=$((games + 1))
    if [ $games = 2 ]; then : > \"$ROOM/waiting\"; until [ -e \"$ROOM/go\" ]; do sleep 0.02; done; fi";

fn room_with(agent: &str, file: &str, hook: &str) -> Room {
    let room = Room::new();
    let stall = STALL.replace("$ROOM", &room.path("").display().to_string());
    room.script(
        file,
        &agent_text("ann", &format!("{hook}\n{stall}")).replace("#!/bin/sh\n", "#!/bin/sh\ngames=0\n"),
    );
    room.write("list.txt", format!("{agent}\nbot:random\n"));
    room
}

fn interrupt(room: &Room, signal: Signal) {
    let mut hall = room.start(COMMAND);
    hall.await_event("game");
    room.await_file("waiting");
    hall.signal(signal);
    hall.end();
    room.write("go", "");
}

fn append(room: &Room, file: &str) {
    room.write(file, room.read(file) + "# changed\n");
}

#[test]
fn a_changed_file_is_named_however_the_command_names_it() {
    for (agent, program, changed) in [
        ("./ann", "ann", "ann"),
        ("sh ann.sh", "ann.sh", "ann.sh"),
        ("./ann --weights=net.bin", "ann", "net.bin"),
        ("X=1 ./ann net.bin 2> errors", "ann", "net.bin"),
        ("sh -c 'exec ./ann net.bin'", "ann", "net.bin"),
        ("./ann -m team.brain", "ann", "team/brain.py"),
        ("cd team && ./run", "team/run", "team/run"),
        ("team", "team/run", "team/data/net.bin"),
    ] {
        let room = room_with(agent, program, "");
        room.write("net.bin", "1");
        room.write("team/data/net.bin", "1");
        room.write("team/brain.py", "");
        interrupt(&room, Signal::INT);
        let as_it_was = room.read(changed);
        append(&room, changed);
        room.run(COMMAND).fails(2, &[&format!("{changed} changed after"), "--fresh", "--accept-changes"]);
        room.write(changed, as_it_was);
        assert_eq!(room.run(COMMAND).ok().games().len(), 3, "{agent}");
    }
}

#[test]
fn the_organiser_can_start_anew_or_go_on_knowingly_which_is_recorded() {
    for (flag, games) in [("--fresh", 4), ("--accept-changes", 3)] {
        let room = room_with("./ann", "ann", "");
        interrupt(&room, Signal::KILL);
        append(&room, "ann");
        assert_eq!(room.run(&format!("{COMMAND} {flag}")).ok().games().len(), games);
        let report = room.run("report").ok().stdout;
        assert_eq!(report.contains("ann changed after 1 game"), flag == "--accept-changes", "{report}");
    }
}

#[test]
fn a_file_that_the_program_itself_writes_is_no_change() {
    let at_exit = "trap 'echo bye >> play.log; exit' TERM";
    for (hook, signal) in [("echo $command >> play.log", Signal::KILL), (at_exit, Signal::INT)] {
        let room = room_with("./ann play.log", "ann", hook);
        room.write("play.log", "from last time\n");
        interrupt(&room, signal);
        assert_ne!(room.read("play.log"), "from last time\n");
        assert_eq!(room.run(COMMAND).ok().games().len(), 3, "{hook}");
    }
}

#[test]
fn a_changed_referee_stops_a_server_from_resuming() {
    let room = Room::new();
    room.script(
        "referee",
        r#"#!/bin/sh
        while read -r line; do case $line in
            *hello*) echo '{"title":"Wait","hidden":false}' ;;
            *) echo '{"turn":0,"view":""}' ;;
        esac; done
        "#,
    );
    room.script("ann", "#!/bin/sh\nwhile read -r word rest; do [ $word = go ] && : > waiting; done\n");
    let arguments = "2 1 --game custom --referee ./referee -t 600";
    let (server, port) = room.serve(arguments);
    let _clients = [(); 2].map(|()| room.client(port, "./ann"));
    room.await_file("waiting");
    server.kill();
    append(&room, "referee");
    let refused = room.serve(arguments).0.end();
    assert_eq!(refused.status, Some(2));
    assert_says(refused.stderr, &["referee changed after this event began"]);
}

#[test]
fn a_file_that_is_replaced_from_outside_during_play_is_a_change() {
    let room = room_with("./ann net.bin", "ann", "");
    room.write("net.bin", "old weights");
    let mut hall = room.start(COMMAND);
    hall.await_event("game");
    room.await_file("waiting");
    room.write("next.bin", "new, better weights");
    std::fs::rename(room.path("next.bin"), room.path("net.bin")).unwrap();
    hall.kill();
    room.run(COMMAND).fails(2, &["net.bin changed after"]);
}
