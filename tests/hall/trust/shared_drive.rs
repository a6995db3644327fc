//! Who a client is when it runs from a folder that is read-only, or that others use too.

use std::os::unix::process::CommandExt;

use crate::support::{CLIENT, Process, Room, assert_says};

/// Root can write anywhere, so its tests run the clients as these users.
const ANN: u32 = 61_001;
const BOB: u32 = 61_002;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A folder `drive` that anyone can write to, and an event that never ends, with so many `places` left.
struct Course {
    room: Room,
    port: u16,
    _running: [Process; 2],
}

impl Course {
    fn new(places: usize) -> Self {
        let room = Room::new();
        room.agent_that_waits("slow");
        let (server, port) =
            room.serve(&format!("{} 100 -b 2 -t 600 --absence 600 --reconnect 600", places + 1));
        let slow = room.client(port, "./slow");
        let course = Self { room, port, _running: [server, slow] };
        course.shell(&format!("cp '{CLIENT}' client && mkdir -m 777 drive homes && chmod 755 . client"));
        course
    }

    fn shell(&self, line: &str) {
        assert!(self.room.command("/bin/sh", "-c").arg(line).status().unwrap().success(), "{line}");
    }

    fn client(&self, user: u32, home: &str, agent: &str) -> Process {
        let program = self.room.path("client");
        let mut command =
            self.room.command(program.to_str().unwrap(), &format!("127.0.0.1 {} {agent}", self.port));
        command.current_dir(self.room.path("drive")).env_remove("XDG_STATE_HOME");
        command.env("HOME", self.room.path("homes").join(home));
        if is_root() {
            command.uid(user).gid(user);
        }
        Process::start(command)
    }

    /// Runs a client until the event has given it a game, and returns its name.
    fn name_of(&self, mut client: Process) -> String {
        let name = client.await_line("Joined as");
        self.room.await_file("slow.waiting");
        name
    }

    fn assert_has_no_place(&self, client: Process) {
        assert_says(client.end().stderr, &["has no place"]);
    }

    /// The endings of the files in a user's state folder.
    fn kept(&self, home: &str) -> Vec<String> {
        let files =
            self.room.path(&format!("homes/{home}/.local/state/matchhall-client")).read_dir().unwrap();
        let mut kept: Vec<_> =
            files.map(|file| file.unwrap().path().extension().unwrap().display().to_string()).collect();
        kept.sort();
        kept
    }
}

impl Drop for Course {
    fn drop(&mut self) {
        self.shell("chmod -R u+w drive");
    }
}

#[test]
fn a_client_in_a_read_only_folder_keeps_its_place_over_a_restart_and_after_the_folder_is_opened() {
    let course = Course::new(1);
    course.shell("chmod 555 drive");
    let mut first = course.client(ANN, "ann", "bot:random");
    first.await_line(".local/state/matchhall-client");
    let name = course.name_of(first);
    assert_eq!(course.kept("ann"), ["key", "log"]);
    assert_eq!(course.name_of(course.client(ANN, "ann", "bot:random")), name);
    course.assert_has_no_place(course.client(BOB, "bob", "bot:random"));
    course.assert_has_no_place(course.client(ANN, "ann", "bot:mcts"));
    assert!(!course.room.path("drive/.matchhall-client").exists());
    course.shell("chmod 777 drive");
    assert_eq!(course.name_of(course.client(ANN, "ann", "bot:random")), name);
}

#[test]
fn a_secret_that_lies_in_the_folder_keeps_its_owners_place_and_nobody_elses() {
    for mode in ["a+rX,a-w", "a+rwX"] {
        let course = Course::new(1);
        let name = course.name_of(course.client(ANN, "ann", "bot:random"));
        assert!(!course.room.path("homes/ann").exists());
        course.shell(&format!("chmod -R {mode} drive"));
        course.assert_has_no_place(course.client(BOB, "bob", "bot:random"));
        course.assert_has_no_place(course.client(ANN, "guest", "bot:random"));
        // A secret of the first release does not name its user, so only the file's owner tells.
        course.shell("cd drive/.matchhall-client && chmod u+w *.key && for key in *.key; do old=$(head -n 2 $key) && echo \"$old\" > $key; done");
        course.shell(&format!("chmod -R {mode} drive"));
        if is_root() {
            course.assert_has_no_place(course.client(BOB, "bob2", "bot:random"));
        }
        for _ in 0..2 {
            assert_eq!(course.name_of(course.client(ANN, "ann", "bot:random")), name);
        }
    }
}

#[test]
fn two_clients_at_once_in_a_read_only_folder_are_two_entrants() {
    let course = Course::new(3);
    let mut before = course.client(ANN, "ann", "bot:random");
    let first = before.await_line("Joined as");
    course.shell("chmod -R a+rX,a-w drive");
    let mut after = [(); 2].map(|()| course.client(ANN, "ann", "bot:random"));
    let [second, third] = after.each_mut().map(|client| client.await_line("Joined as"));
    assert!(first != second && second != third && third != first, "{first} {second} {third}");
    assert_eq!(course.kept("ann"), ["key", "key", "log", "log"]);
}
