//! Slips in a course's file, which are found before any game is played.

use crate::support::Room;

#[test]
fn a_slip_about_the_grades_is_found_before_the_games() {
    let room = Room::new();
    room.write("staff/class.csv", "name\nann\n");
    room.write("in/ann/agent.py", "");
    let top = "submissions = 'in'\nstaff = 'staff'\n[[entrant]]\nname = 'novice'\nagent = 'bot:random'\n";
    let part = "[[grades.part]]\nmarks = 1\nagainst = 'novice'\n";
    let sound = format!("{top}[grades]\nroster = 'class.csv'\n{part}");
    for (right, wrong, words) in [
        ("[grades]", "[grade]", "line 6: there is no table `grade`; did you mean `grades`?"),
        ("[grades]", "[marking]", "no table `marking`"),
        ("[[grades.", "[[grade.", "no table `grade`"),
        ("against = 'novice'", "against = 'novise'", "did you mean `novice`?"),
        ("class.csv", "staff/class.csv", "which every submission can read"),
    ] {
        room.write("course.toml", sound.replace(right, wrong));
        for command in ["check", "local", "export grades"] {
            room.run(&format!("{command} course.toml")).fails(2, &[words]);
        }
    }
}
