//! `leavegen` learns leave values. It saves checkpoints, so that the same command resumes a stopped run.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::context::Context;
use super::files::write_whole;
use super::settings::argument;
use crate::games::crossword::engine::analysis::leavegen::Generation;
use crate::games::crossword::engine::formats::klv;
use crate::games::crossword::engine::{Player, library};
use crate::util::digest;
use crate::util::files::read_bytes;

const GAMES_A_THREAD: u64 = 200;
/// The most work that a crash can cost.
const SAVE_EVERY: Duration = Duration::from_secs(120);
const CHECKPOINT_LIMIT_MIB: u64 = 2048;
/// A checkpoint starts with this, followed by a hash of the settings and the generation's number.
const MAGIC: &str = "matchhall leavegen 1";

pub fn run(context: &mut Context<'_>, arguments: &[&str]) -> Result<(), String> {
    let usual = format!("{}_gen", library::stem(&context.settings.sides[0].lexicon));
    let (targets, games, name) = match *arguments {
        [targets, games] => (targets, games, &*usual),
        [targets, games, name] => (targets, games, name),
        _ => {
            return Err("expected leavegen TARGETS GAMES [NAME], such as leavegen 10,20,50 100000".to_owned());
        }
    };
    let target = |text| argument(text, "a target", 1..=1_000_000);
    let targets: Vec<u32> = targets.split(',').map(target).collect::<Result<_, _>>()?;
    let force_from = argument(games, "the number of games", 0..=1 << 40)?;
    let [player, _] = context.players()?;
    let checkpoint = Checkpoint::new(name, &player);
    let (first, mut generation) = match checkpoint.read(&player, &targets)? {
        Some(resumed) => resumed,
        None => (0, Generation::new(player.clone(), targets[0], context.seed())?),
    };
    // Writing at once shows that the file is writable, before any work could be lost.
    checkpoint.write(first, &generation)?;
    for number in first..targets.len() {
        let (bar, mut saved) = (context.progress_bar(generation.racks as u64, "racks"), Instant::now());
        while generation.short() > 0 {
            let before = generation.games.checked_div(context.settings.print_every);
            generation.play(GAMES_A_THREAD * context.settings.threads as u64, force_from, context.workers());
            bar.set_position((generation.racks - generation.short()) as u64);
            let is_stopped = (context.should_stop)();
            if is_stopped || saved.elapsed() > SAVE_EVERY {
                checkpoint.write(number, &generation)?;
                saved = Instant::now();
            }
            if is_stopped || generation.games.checked_div(context.settings.print_every) != before {
                context.print(&format!(
                    "info leavegen generation {} games {} short {}\n",
                    number + 1,
                    generation.games,
                    generation.short()
                ))?;
            }
            if is_stopped {
                return context.print(&format!(
                    "leavegen stopped; the same command goes on from {}\n",
                    checkpoint.file.display()
                ));
            }
        }
        drop(bar);
        let (leaves, file) = (generation.leaves(), format!("{name}_{}.klv2", number + 1));
        write_whole(Path::new(&file), &klv::write(&leaves, &player.rules.alphabet, klv::Version::Klv2))?;
        context.print(&format!(
            "leavegen generation {} games {} wrote {file}\n",
            number + 1,
            generation.games
        ))?;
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
        Self { file: format!("{name}.leavegen").into(), head: format!("{MAGIC} {}\n", digest(settings)) }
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
