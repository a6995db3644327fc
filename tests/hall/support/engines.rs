//! Chess engines in POSIX shell, and an independent judge of their games.

use super::{Process, Room};

/// Plays the `MOVES` of both sides in order. `HOOK` runs on each command, and may answer it and `continue`.
const ENGINE: &str = r#"#!/bin/sh
echo $$ >> NAME.pids
while read -r command arguments; do
    echo "$command $arguments" >> NAME.heard
    HOOK
    case $command in
        uci) printf 'id name NAME\noption name Skill Level type spin default 1 min 0 max 9\nuciok\n' ;;
        isready) echo readyok ;;
        position) set -- $(echo "$arguments" | sed -n 's/.* moves//p'); played=$# ;;
        go) set -- MOVES 0000; shift $played; echo "bestmove $1 ponder a1a1" ;;
    esac
done
"#;

pub const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

impl Room {
    /// Writes the UCI engine `./name`, which keeps notes as an agent does.
    pub fn engine(&self, name: &str, moves: &str, hook: &str) {
        self.script(name, &ENGINE.replace("NAME", name).replace("MOVES", moves).replace("HOOK", hook));
    }

    /// Has PyPI's `chess` check the latest event's PGN. Returns the number of games, then each kind of ending.
    pub fn judge_pgn(&self) -> String {
        self.write("games.json", self.run("report --json").ok().stdout);
        self.run("export pgn -o games.pgn").ok();
        let judge = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge_pgn.py");
        let mut command = self.command("python3", "");
        command.args([judge, "games.pgn", "games.json"]);
        Process::start(command).end().ok().stdout.trim().to_owned()
    }
}
