//! Agents outside the sandbox that would spend each other's time or memory. Every stand-in is bounded.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use crate::support::{EXAMPLES, HALL, Process, Room, assert_says, eventually, is_alive};

fn is_stopped(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") T "))
}

fn cores() -> usize {
    std::thread::available_parallelism().unwrap().get()
}

/// Starts three children that ignore polite signals: one in the agent's group, a daemon that has left the group and
/// its parent, and one that has left the group and dropped its environment.
fn children(name: &str) -> String {
    let child = format!("sh -c 'trap \"\" HUP TERM; echo $$ >> {name}.pids; exec sleep 200'");
    format!(
        "{child} & (setsid {child} &); setsid env -i PATH=\"$PATH\" {child} & \
         until [ $(wc -l < {name}.pids) -ge 4 ]; do sleep 0.01; done"
    )
}

#[test]
fn an_idle_agent_stands_still_with_all_that_it_started_and_none_of_it_outlives_the_hall() {
    for signal in [Signal::INT, Signal::KILL] {
        let (room, names) = (Room::new(), ["ann", "bob", "cid", "dee", "eve"]);
        for name in names {
            let wait = "mkdir waiting$(ls | grep -c ^go) 2> /dev/null";
            let on_move = format!("{wait} && until [ -e go ] && [ ! -e hold ]; do sleep 0.02; done");
            room.agent(
                name,
                &format!("case $command in name) {} ;; genmove) {on_move} ;; esac", children(name)),
            );
        }
        room.write("list", names.map(|name| format!("./{name}\n")).concat());
        let mut hall = room.start("local list 1000 -b 2 -j 1 -t 600 --startup 80 --json");
        let count = |is_so: fn(u32) -> bool| {
            names
                .iter()
                .filter(|name| room.pids(name).into_iter().filter(|&pid| is_so(pid)).count() == 4)
                .count()
        };
        let only_two_run = || (count(is_stopped), count(|pid| is_alive(pid) && !is_stopped(pid))) == (3, 2);
        room.await_file("waiting0");
        eventually("those who have only given their names to stop", only_two_run);

        room.write("go", "");
        let mut played = String::new();
        while !names.iter().all(|name| played.contains(name)) {
            let game = hall.await_event("game");
            assert_eq!(game["reason"], "rules");
            played += &game["players"].to_string();
        }
        room.write("hold", "");
        room.write("go2", "");
        room.await_file("waiting2");
        eventually("those who have played to stop", only_two_run);

        hall.signal(signal);
        hall.end();
        eventually("every process to go", || !names.iter().flat_map(|name| room.pids(name)).any(is_alive));
    }
}

#[test]
fn a_client_stops_the_agent_in_a_slot_that_has_no_game() {
    let room = Room::new();
    room.agent_once("ann", "until [ -e go ]; do sleep 0.02; done");
    let (mut server, port) = room.serve("2 1 -b 2 -t 600");
    let _clients = ["./ann", "bot:random"].map(|agent| room.client(port, &format!("{agent} --slots 2")));
    server.await_event("game");
    eventually("one of the two to stop", || {
        room.pids("ann").into_iter().filter(|&pid| is_stopped(pid)).count() == 1
    });
    room.write("go", "");
    assert_eq!(server.end().ok().reasons(), ["rules"; 2]);
    eventually("both to go", || !room.pids("ann").into_iter().any(is_alive));
}

#[test]
fn an_idle_agent_is_woken_to_leave_by_itself() {
    let room = Room::new();
    room.agent("ann", "trap '' TERM");
    room.script("ann", &(room.read("ann") + "echo >> left\n"));
    room.write("list", "./ann\n".repeat(3));
    room.run("local list 1 -b 2 -j 1").ok();
    assert_eq!(room.read("left").len(), room.pids("ann").len());
}

#[test]
#[ignore = "needs python3"]
fn what_an_agent_does_after_a_game_is_not_charged_to_its_next_one() {
    let (room, example) = (Room::new(), format!("{EXAMPLES}/connect4"));
    let starter = fs::read_to_string(format!("{example}/agent.py")).unwrap();
    for (name, deed) in [("learner", "__import__('time').sleep(1)"), ("leaver", "sys.exit()")] {
        let on_over = format!("if word == 'over':\n            {deed}\n        elif word == \"new\":");
        room.write(&format!("{name}.py"), starter.replace("if word == \"new\":", &on_over));
        assert!(room.read(&format!("{name}.py")).contains(deed));
    }
    room.write("list", "learner.py\nleaver.py\n");
    let game = format!("--game custom --referee {example}/referee.py -t 0.5 --grace 0");
    assert_eq!(room.run(&format!("local list 3 {game} -j 1 --json")).ok().reasons(), ["rules"; 6]);
}

#[test]
fn a_daemon_does_not_outlive_the_agent_that_crashed() {
    let room = Room::new();
    let daemon = "(setsid sh -c 'echo $$ > daemon.pids; exec sleep 200' &)";
    room.agent_once("bad", &format!("{daemon}; until [ -s daemon.pids ]; do :; done; exit 3"));
    room.agent_that_waits("ann");
    room.write("list", "./bad\n./ann\n");
    let mut hall = room.start("local list 1 -b 3 -j 1 -t 600 --json");
    assert_eq!(hall.await_event("game")["reason"], "crash");
    eventually("the daemon to go", || !is_alive(room.pids("daemon")[0]));
    assert!(is_alive(hall.id()));
}

#[test]
fn one_that_ponders_on_more_cores_than_its_own_is_kept_to_its_turns() {
    // One thread too many with a core each, and a single one with too few cores to go round.
    for (threads, jobs) in [(cores() / 2 + 1, 1), (1, cores())] {
        let room = Room::new();
        let spin = format!("for i in $(seq {threads}); do timeout 100 sh -c 'while :; do :; done' & done");
        room.agent_once("keen", &spin);
        room.agent_that_waits("ann");
        room.write("list", "./keen\n./ann\n");
        let hall = room.start(&format!("local list 1 -b 3 -j {jobs} -t 600 --json"));
        room.await_file("keen.once");
        eventually("it to be stopped", || room.pids("keen").into_iter().any(is_stopped));
        room.write("go", "");
        assert_eq!(hall.end().ok().reasons(), ["rules"; 2]);
    }
}

#[test]
fn time_spent_waiting_for_a_core_is_not_charged_but_thinking_is() {
    let games = 3 * cores();
    for (ticks, reason) in [(30, "rules"), (9000, "timeout")] {
        let room = Room::new();
        let read = "read -r stat < /proc/$$/stat; set -- $stat; used=$((${14} + ${15}))";
        room.agent_on_genmove(
            "ann",
            &format!("{read}; end=$((used + {ticks})); while [ $used -lt $end ]; do {read}; done"),
        );
        room.write("list", "./ann\n./ann\n");
        let played = room.run(&format!("local list {games} -b 1 -t 0.8 --grace 0 -j {} --json", 2 * games));
        assert_eq!(played.ok().reasons(), vec![reason; 2 * games]);
    }
}

#[test]
fn the_kernel_would_end_an_agent_before_the_hall() {
    let room = Room::new();
    room.agent_on_genmove("ann", "cat /proc/self/oom_score_adj /proc/$PPID/oom_score_adj > scores");
    room.run("referee ./ann bot:random -b 1").ok();
    assert_eq!(
        room.read("scores"),
        format!("1000\n{}", fs::read_to_string("/proc/self/oom_score_adj").unwrap())
    );
}

#[test]
#[ignore = "needs control groups and python3"]
fn as_memory_runs_out_the_idle_go_first_and_then_the_one_that_keeps_growing() {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap();
    let (parent, file) = match memberships.lines().find_map(|line| line.split_once(":memory:")) {
        Some((_, own)) => (format!("/sys/fs/cgroup/memory{own}"), "memory.limit_in_bytes"),
        None => (format!("/sys/fs/cgroup{}/..", memberships.trim().trim_start_matches("0::")), "memory.max"),
    };
    let machine = Path::new(&parent).join(format!("small-machine-{}", std::process::id()));
    fs::create_dir(&machine).unwrap();
    fs::write(machine.join(file), "600M").unwrap();

    let room = Room::uncapped();
    room.write("keep.py", "import time\nkept = b'x' * (60 << 20)\nprint(flush=True)\ntime.sleep(200)");
    room.write(
        "leak.py",
        "import time\nkept = []\nfor _ in range(200):\n kept += [b'x' * (4 << 20)]\n time.sleep(0.04)",
    );
    room.agent_once("leaky", "python3 leak.py");
    room.agent("ann", "[ -n \"$kept\" ] || { (python3 keep.py &) | read -r kept; kept=yes; }");
    room.write("list", "./leaky\n./ann\n./ann\n./ann\n");
    let hall = format!(
        "echo 0 > {}/cgroup.procs && exec {HALL} local list 1 -b 2 -j 1 -t 80 --json",
        machine.display()
    );
    room.write("hall", hall);
    let played = Process::start(room.command("sh", "hall")).end();
    eventually("the group to empty", || fs::remove_dir(&machine).is_ok());
    let played = played.ok();
    assert_eq!(played.reasons(), [vec!["crash"], vec!["rules"; 11]].concat());
    assert_says(&played.stdout, &["leaky took ", "more than its share, as the machine ran out of memory"]);
    assert_eq!(room.pids("ann").len(), 3 + 2);
}
