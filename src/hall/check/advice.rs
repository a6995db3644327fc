//! Tells from the way in which an agent failed which trial that was, and what to change.

use super::candidate::{Behaviour, Task};
use super::findings::{Finding, Trial};
use crate::game::{Reason, Seat};
use crate::util::text::seconds;

const FLUSH: &str = "Answer every command, and flush standard output after each reply: \
    print(..., flush=True) in Python, fflush(stdout) in C, std::endl in C++, System.out.flush() in Java";
const STUCK: &str = "Look for an endless loop, and stop thinking before the time is up. If it did print a \
    move, flush standard output after it. If your event allows more time, give its -t or --clock";
const PROMPT: &str = "Keep prompts and debugging text off standard output, and write them to standard \
    error. A reply has a line to itself, in the form that is expected";
const LINE_END: &str = "End every reply with a line end, and then flush. If that text is a prompt, remove \
    it from standard output";
const NOT_READING: &str = "Start listening sooner, and read all that is sent";
const CRASH: &str = "Mend what its standard error shows. A program that reads the lines itself must keep running until its input ends; to see it fail, run it by hand and type what was sent";
const CONFINED: &str = "Take less of the machine. In a sandbox, `--memory`, `--processes` and `--files` are its limits, \
    the files that it came with are read-only, and only the system's libraries are there";
/// What the hall or a runtime says when an agent reaches a limit of its sandbox.
const SANDBOX_ERRORS: [&str; 5] =
    ["its limit of", "Read-only file", "No space left", "File too large", "File size limit"];
const REFUSAL: &str = "Obey this command: the game needs it, and a refusal loses";
const COORDINATES: &str = "Check its coordinates: their order, where they start counting, and that it \
    plays on the board that it was sent. It may make only moves that are legal in this position";
const NOTATION: &str = "Write the move in the game's notation, with coordinates as expected and nothing else \
    beside them. Answer each command exactly once, and write prompts and debugging text to standard error";
const COLLISION: &str = "After a collision, remember what it showed, and answer with another move";
pub const LEFTOVER: &str = "A new process plays this game without a fault, so state is probably left from \
    the last game. Reset the board and all else that it remembers when a new game begins";

/// The finding for a game that the agent in `seat` has lost by its own fault.
pub fn diagnose(
    behaviour: Behaviour,
    seat: Seat,
    reason: Reason,
    detail: String,
    stderr: Vec<String>,
) -> Finding {
    let Behaviour { task, has_answered, has_refused, .. } = behaviour;
    let is_late = reason == Reason::Timeout && !has_answered;
    let trial = match task {
        Task::Start => Trial::Startup,
        Task::Command => Trial::Commands,
        Task::Retry if behaviour.came_after.is_none() && reason != Reason::Illegal => Trial::Collisions,
        _ if is_late => Trial::TimeLimit,
        _ if reason == Reason::Protocol && !has_answered => Trial::Commands,
        _ => Trial::of_seat(seat),
    };
    let hit_sandbox_limit = reason == Reason::Crash
        && stderr.iter().chain([&detail]).any(|line| SANDBOX_ERRORS.iter().any(|error| line.contains(error)));
    Finding {
        trial: Some(trial),
        reason: Some(reason),
        detail,
        advice: if hit_sandbox_limit { CONFINED.to_owned() } else { advise(&behaviour, reason) },
        sent: behaviour.exchange.sent,
        received: behaviour.exchange.received,
        unfinished: behaviour.exchange.unfinished,
        stderr,
        position: has_answered.then_some(behaviour.position),
        was_not_told_time: is_late && (task == Task::Command || has_refused && task != Task::Start),
    }
}

fn advise(behaviour: &Behaviour, reason: Reason) -> String {
    let Behaviour { task, has_answered, exchange, .. } = behaviour;
    if let Some(time) = behaviour.came_after {
        return format!(
            "The move came after {}. Stop thinking before the time is up: the limit covers a whole move, with \
             all of its tries. If your event allows more time, give its -t or --clock",
            seconds(time)
        );
    }
    let advice = match (reason, has_answered) {
        (Reason::Crash | Reason::Disconnect, _) => CRASH,
        (Reason::Protocol, _) if *task == Task::Retry => COLLISION,
        (Reason::Protocol, false) => REFUSAL,
        (Reason::Protocol, true) => NOTATION,
        (Reason::Illegal, _) => return format!("{COORDINATES}. Debugging text belongs on standard error"),
        (_, true) => "Make progress towards the end of the game",
        _ if !behaviour.is_awaited => NOT_READING,
        _ if exchange.received.is_empty() && exchange.unfinished.is_some() => LINE_END,
        _ if exchange.received.is_empty() && matches!(task, Task::Start | Task::Command) => FLUSH,
        _ if exchange.received.is_empty() && *task == Task::Retry => return format!("{COLLISION}. {STUCK}"),
        _ if exchange.received.is_empty() => STUCK,
        _ if matches!(task, Task::Start | Task::Command) => PROMPT,
        // What it said may have been a report on a search that never ended.
        _ => return format!("{PROMPT}. {STUCK}"),
    };
    advice.to_owned()
}
