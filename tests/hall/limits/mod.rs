//! The rows of docs/reference/limits.md, each taken beyond its limit under a cap on memory and a deadline.
//!
//! Every room has a cap, so a row that the other modules try is not tried again here.

mod agents;
mod course;
mod crossword;
mod files;
mod flags;
mod open_files;
mod web;
mod wire;

use std::fs::File;

use crate::support::Room;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
const DUEL: &str = "referee bot:random bot:random";

/// A room with a tight cap, and the list `two`.
fn room() -> Room {
    let room = Room::capped(256);
    room.write("two", "bot:random\nbot:random\n");
    room
}

/// Writes a file of zeros that takes no room.
fn sparse(room: &Room, name: &str, size: usize) {
    room.write(name, "");
    File::create(room.path(name)).unwrap().set_len(size as u64).unwrap();
}

/// `each` so many times, with the number of each time in place of `#`.
fn numbered(each: &str, times: usize) -> String {
    (0..times).map(|number| each.replace('#', &number.to_string())).collect()
}

/// JSON or TOML, so many arrays deep.
fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
#[cfg(target_os = "linux")]
fn the_cap_bites() {
    let command = format!("{DUEL} --game hex --openings book");
    for (room, words) in [(Room::capped(32), "out of memory"), (Room::new(), "not a text file")] {
        room.write("book", [vec![0; 40 * MIB], vec![b'x']].concat());
        room.run(&command).fails(2, &[words]);
    }
}
