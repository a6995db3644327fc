//! `leavegen`: learns leave values, and keeps what it has learnt so that the same command goes on.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::context::Job;
use super::files::write_whole;
use super::settings::number;
use crate::games::crossword::engine::analysis::leavegen::Generation;
use crate::games::crossword::engine::{Player, library};
use crate::util::digest;
use crate::util::files::read_bytes;
use crate::util::text::quote;

const GAMES_A_THREAD: u64 = 200;
/// The most work that a crash can cost.
const SAVE_EVERY: Duration = Duration::from_secs(120);
const CHECKPOINT_LIMIT_MIB: u64 = 2048;
/// Its format, which a hash of the settings and the generation's number follow.
const MARK: &str = "matchhall leavegen 1";

pub fn run(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let usual = format!("{}_gen", library::stem(&job.settings.sides[0].lexicon));
    let (targets, games, name) = match *arguments {
        [targets, games] => (targets, games, &*usual),
        [targets, games, name] => (targets, games, name),
        _ => {
            return Err("expected leavegen TARGETS GAMES [NAME], such as leavegen 10,20,50 100000".to_owned());
        }
    };
    let wrong = |text, what: &str, why| format!("{} cannot be {what}: {why}", quote(text));
    let target = |text| number(text, 1..=1_000_000).map_err(|why| wrong(text, "a target", why));
    let targets: Vec<u32> = targets.split(',').map(target).collect::<Result<_, _>>()?;
    let force_from = number(games, 0..=1 << 40).map_err(|why| wrong(games, "the number of games", why))?;
    let [player, _] = job.players()?;
    let checkpoint = Checkpoint::new(name, &player);
    let (first, mut generation) = match checkpoint.read(&player, &targets)? {
        Some(resumed) => resumed,
        None => (0, Generation::new(player.clone(), targets[0], job.seed())?),
    };
    // Before any work that could not be kept.
    checkpoint.write(first, &generation)?;
    for number in first..targets.len() {
        let (bar, mut saved) = (job.progress_bar(generation.racks as u64, "racks"), Instant::now());
        while generation.short() > 0 {
            let before = generation.games.checked_div(job.settings.print_every);
            generation.play(GAMES_A_THREAD * job.settings.threads as u64, force_from, job.crew());
            bar.set_position((generation.racks - generation.short()) as u64);
            let is_stopped = (job.should_stop)();
            if is_stopped || saved.elapsed() > SAVE_EVERY {
                checkpoint.write(number, &generation)?;
                saved = Instant::now();
            }
            if is_stopped || generation.games.checked_div(job.settings.print_every) != before {
                job.say(&format!(
                    "info leavegen generation {} games {} short {}\n",
                    number + 1,
                    generation.games,
                    generation.short()
                ))?;
            }
            if is_stopped {
                return job.say(&format!(
                    "leavegen stopped; the same command goes on from {}\n",
                    checkpoint.file.display()
                ));
            }
        }
        drop(bar);
        let (leaves, file) = (generation.leaves(), format!("{name}_{}.klv2", number + 1));
        write_whole(Path::new(&file), &library::write_leaves(&leaves, &player.rules.alphabet))?;
        job.say(&format!("leavegen generation {} games {} wrote {file}\n", number + 1, generation.games))?;
        if let Some(&target) = targets.get(number + 1) {
            generation = generation.next(leaves, target)?;
            checkpoint.write(number + 1, &generation)?;
        }
    }
    std::fs::remove_file(&checkpoint.file)
        .map_err(|error| format!("cannot remove {}: {error}", checkpoint.file.display()))
}

struct Checkpoint {
    file: PathBuf,
    head: String,
}

impl Checkpoint {
    fn new(name: &str, Player { rules, .. }: &Player) -> Self {
        let words = digest(rules.lexicon.words().collect::<Vec<_>>().join(&0));
        let settings = format!(
            "{:?}",
            (words, rules.alphabet.to_csv(), rules.layout.to_text(), rules.variant, rules.bingo)
        );
        Self { file: format!("{name}.leavegen").into(), head: format!("{MARK} {}\n", digest(settings)) }
    }

    fn write(&self, number: usize, generation: &Generation) -> Result<(), String> {
        write_whole(
            &self.file,
            &[self.head.as_bytes(), &(number as u32).to_le_bytes(), &generation.save()].concat(),
        )
    }

    fn read(&self, player: &Player, targets: &[u32]) -> Result<Option<(usize, Generation)>, String> {
        if !self.file.exists() {
            return Ok(None);
        }
        let bytes = read_bytes(&self.file, CHECKPOINT_LIMIT_MIB)?;
        let resumed = bytes.strip_prefix(self.head.as_bytes()).and_then(<[u8]>::split_first_chunk).and_then(
            |(number, rest)| {
                let number = u32::from_le_bytes(*number) as usize;
                Some((number, Generation::resume(player.clone(), *targets.get(number)?, rest)?))
            },
        );
        let unfit = || {
            format!(
                "{} is damaged, or from a run with other words, rules or generations; remove it, or give another NAME",
                self.file.display()
            )
        };
        resumed.ok_or_else(unfit).map(Some)
    }
}
