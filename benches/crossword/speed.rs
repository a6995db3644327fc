//! Times both engines on self-play, simulation and inference, and checks that they did the same work.

use crate::common::Spread;
use crate::engine::Workspace;
use crate::rack_table;
use crate::session::{Marker, Session};

const ROUNDS: u32 = 5;
const GAMES: u32 = 1500;
const PLAYS: usize = 15;
const ITERATIONS: usize = 400;
/// These come from self-play: the opening, six later turns down to a small bag, and a rack with a blank.
const POSITIONS: &str = include_str!("simulations.txt");
const INFERRED: &str =
    "4AUREOLED3/11O3/11Z3/10FY3/10A4/10C4/10I4/7THANX3/10GUV2/15/15/15/15/15/15 / 177/44 0";
/// Ours takes about a millisecond. MAGPIE can hang if it plays games between simulations.
const MARKERS: [Marker; 2] = [["autoplay games 1 -gp false", "autoplay games 1 "], ["version", "0.0.0"]];

/// Picks from an engine's output the figures that show what work it did.
type Summary = fn(&[String]) -> Vec<String>;

/// The same work for our engine and for MAGPIE.
struct Work {
    name: String,
    /// Each step is timed in one engine and then in the other.
    steps: Vec<[String; 2]>,
    summaries: [Summary; 2],
}

fn self_play() -> Work {
    let script = format!("autoplay games {GAMES} -gp false -r1 best -r2 best");
    let games: Summary = |output| columns(output, |words| words[0] == "autoplay", &[2]);
    Work {
        name: format!("self-play, {GAMES} games"),
        steps: vec![[script.clone(), script]],
        summaries: [games; 2],
    }
}

fn simulation() -> Work {
    // MAGPIE counts the rollouts of all plays together. With `-sr rr` it takes the plays in turn, and drops none.
    let limits = [
        format!("-iterations {ITERATIONS}"),
        format!(
            "-iterations {} -minplayiterations {ITERATIONS} -sr rr -threshold none -sinfer false",
            PLAYS * ITERATIONS
        ),
    ];
    let step = |cgp| {
        limits.each_ref().map(|limits| {
            format!("cgp {cgp}\ngen -numplays {PLAYS} -r1 all -r2 all\nsim -plies 2 -scond none {limits}")
        })
    };
    let steps = Vec::from_iter(POSITIONS.lines().map(step));
    Work {
        name: format!("simulation, {} positions of {} rollouts", steps.len(), PLAYS * ITERATIONS),
        steps,
        // These are each play's score and its number of rollouts.
        summaries: [
            |output| columns(output, |words| words.contains(&"wp"), &[4, 14]),
            |output| {
                columns(
                    output,
                    |words| words.len() > 15 && words[0].ends_with(':') && words.contains(&"-"),
                    &[-14, -7],
                )
            },
        ],
    }
}

fn inference() -> Work {
    let scripts = ["infer 1 HM 31 -equitymargin 5", "p1 a\ninfer a HM 31 -imargin 5"];
    Work {
        name: "inference of 5 tiles".to_owned(),
        steps: vec![scripts.map(|script| format!("cgp {INFERRED}\n{script}"))],
        // This is the number of draws that explain the play.
        summaries: [
            |output| columns(output, |words| words.contains(&"infertotaldraws"), &[4]),
            |output| columns(output, |words| words.starts_with(&["Total", "target", "racks:"]), &[3]),
        ],
    }
}

/// Returns some words of each line that is wanted, sorted. A negative place counts from the end of the line.
fn columns(output: &[String], is_wanted: fn(&[&str]) -> bool, places: &[isize]) -> Vec<String> {
    let lines = output.iter().map(|line| Vec::from_iter(line.split_whitespace()));
    let pick = |words: Vec<&str>| {
        Vec::from_iter(places.iter().map(|place| words[place.rem_euclid(words.len() as isize) as usize]))
            .join(" ")
    };
    let mut picked = Vec::from_iter(lines.filter(|words| !words.is_empty() && is_wanted(words)).map(pick));
    picked.sort();
    picked
}

/// The seconds of each step, for each engine.
type Round = Vec<Vec<f64>>;

impl Work {
    fn round(&self, sessions: &mut [Session], options: &str) -> Round {
        let mut times = vec![Vec::new(); sessions.len()];
        for scripts in &self.steps {
            let mut done = Vec::new();
            for (at, session) in sessions.iter_mut().enumerate() {
                let (seconds, output) = session.run(&format!("set {options}\n{}", scripts[at]));
                times[at].push(seconds);
                done.push((self.summaries[at])(&output));
            }
            let is_same = done.iter().all(|summary| !summary.is_empty() && *summary == done[0]);
            assert!(is_same, "the engines did different work, {done:?}, for:\n{}", scripts[0]);
        }
        times
    }

    /// Prints the figures, and returns our engine's time.
    fn measure(&self, sessions: &mut [Session], threads: usize) -> f64 {
        let rounds = Vec::from_iter(
            (1..=ROUNDS).map(|seed| self.round(sessions, &format!("-seed {seed} -threads {threads}"))),
        );
        let each = |figure: &dyn Fn(&Round) -> f64| Spread::of(rounds.iter().map(figure));
        let total = |round: &Round, engine: usize| round[engine].iter().sum::<f64>();
        let ours = each(&|round| total(round, 0)).median();
        print!("{}, on {threads}: {ours:.2} s", self.name);
        if sessions.len() > 1 {
            let theirs = each(&|round| total(round, 1)).median();
            let ratio = each(&|round| total(round, 1) / total(round, 0));
            print!("; MAGPIE {theirs:.2} s; {ratio:.2} times as fast");
            if self.steps.len() > 1 {
                let by_step =
                    (0..self.steps.len()).map(|step| each(&|round| round[1][step] / round[0][step]).median());
                print!("; by position {:.1?}", Vec::from_iter(by_step));
            }
        }
        println!();
        ours
    }
}

pub fn run(workspace: &Workspace) {
    let engines = workspace.engines();
    if let Some(magpie) = engines.get(1) {
        rack_table::provide(workspace, magpie);
    }
    let mut sessions = Vec::new();
    for ((engine, options), marker) in engines.iter().zip(["", rack_table::OPTIONS]).zip(MARKERS) {
        let mut session = Session::start(engine, options, marker);
        println!(
            "{} starts and plays 100 games in {:.2} s",
            engine.name,
            session.run("autoplay games 100 -threads 1").0
        );
        sessions.push(session);
    }
    println!("Each figure is the median of {ROUNDS} rounds, and each ratio has its range.");
    for work in [self_play(), simulation(), inference()] {
        let [one, two] = [1, 2].map(|threads| work.measure(&mut sessions, threads));
        println!("    two threads are {:.2} times as fast as one", one / two);
    }
    for (engine, session) in engines.iter().zip(sessions) {
        println!("{} took at most {} MB", engine.name, session.peak_mb());
    }
    print!("equity against score: {}", engines[0].output("autoplay games 2000 -gp true -s2 score -hr true"));
}
