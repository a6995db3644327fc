//! What the console remembers. A command works on a copy, so one that fails changes nothing.

use std::fs::File;
use std::sync::Arc;

use super::context::{ConsoleTable, Job};
use super::loader::Kit;
use super::request::{Command, HELP, Request};
use super::settings::Settings;
use super::{autoplay, convert, endgame, gcg, infer, leavegen, moves, simulate};
use crate::util::text::quote;

#[derive(Default)]
pub struct ConsoleState {
    pub settings: Settings,
    pub has_quit: bool,
    table: Option<ConsoleTable>,
    kit: Kit,
    /// If not standard output.
    outfile: Option<Arc<File>>,
}

impl ConsoleState {
    pub fn obey(&mut self, request: Request, should_stop: &(dyn Fn() -> bool + Sync)) -> Result<(), String> {
        let mut settings = self.settings.clone();
        request.options.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        if let Some(file) = settings.infile.as_ref().filter(|file| request.sets("infile") && !file.exists()) {
            return Err(format!("{} does not exist", file.display()));
        }
        let outfile = match &settings.outfile {
            same if *same == self.settings.outfile => self.outfile.clone(),
            Some(file) => Some(Arc::new(
                File::create(file).map_err(|error| format!("cannot write {}: {error}", file.display()))?,
            )),
            None => None,
        };
        let mut job = Job { settings, table: self.table.clone(), kit: &mut self.kit, outfile, should_stop };
        for (_, position) in request.options.iter().filter(|(name, _)| *name == "cgp") {
            moves::cgp(&mut job, position)?;
        }
        let arguments: Vec<_> = request.arguments.iter().map(String::as_str).collect();
        match (request.command, &arguments[..]) {
            (Command::Cgp, words) => moves::cgp(&mut job, &words.join(" "))?,
            (Command::Rack, words) => moves::rack(&mut job, words)?,
            (Command::AddMoves, words) => moves::add(&mut job, &words.join(","))?,
            (Command::Simulate, words) => simulate::run(&mut job, words)?,
            (Command::Infer, words) => infer::run(&mut job, words)?,
            (Command::Autoplay, words) => autoplay::run(&mut job, words)?,
            (Command::Convert, words) => convert::run(&mut job, words)?,
            (Command::Leavegen, words) => leavegen::run(&mut job, words)?,
            (Command::Load, words) => gcg::load(&mut job, words, &|option| request.sets(option))?,
            (Command::Help, _) => job.say(HELP)?,
            (_, [extra, ..]) => {
                return Err(format!("{} is one word too many; an option starts with a dash", quote(extra)));
            }
            (Command::Generate, []) => moves::generate(&mut job)?,
            (Command::Endgame, []) => endgame::run(&mut job)?,
            (Command::Show, []) => moves::show(&mut job)?,
            (Command::SetOptions, []) if !request.options.is_empty() => {
                job.players()?;
                request.sets("winpct").then(|| job.kit.wins(&job.settings)).transpose()?;
            }
            (Command::SetOptions | Command::Stop, []) => {}
            (Command::Quit, []) => self.has_quit = true,
        }
        (self.settings, self.table, self.outfile) = (job.settings, job.table, job.outfile);
        Ok(())
    }
}
