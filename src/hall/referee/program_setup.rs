//! Finds the referee program of a custom game, and tries it before any game is played.

use std::path::Path;

use super::{RefereePool, RefereeProgram};
use crate::agent::{Launch, RefereeProcess};
use crate::game::Deal;
use crate::games::{GameOptions, Plan};
use crate::util::files::read_text_using;
use crate::util::hall_clock::HallClock;
use crate::util::text::quote;

/// The most bytes in the module that draws a board.
const BOARD_LIMIT: usize = 256 << 10;

/// Makes the program that `options` name, if any, the referee of `plan`, once it has said what its game is and started one.
/// This blocks, so it is for the time when settings are read.
pub fn set_referee_program(
    options: &GameOptions,
    config: Option<&Path>,
    plan: &mut Plan,
) -> Result<(), String> {
    let Some(command) = options.referee() else { return Ok(()) };
    let launch = match plan.game_spec.library {
        Some(library) => library.launch(command, config)?,
        None => RefereeProcess::find(command.trim(), config).map_err(|why| format!("--referee: {why}"))?,
    };
    let trial_start = async {
        let mut referee_program = RefereeProgram::new(plan, RefereePool::default(), HallClock::start());
        referee_program.launch = Some(launch.clone());
        let greeting = referee_program.greet().await?;
        let board = greeting.board.as_deref().map(|name| read_board(name, &launch)).transpose()?;
        plan.set_referee_program(options, greeting, board, launch);
        let mut game =
            plan.start(&*(plan.game_spec.load)(&plan.setup(0).definition)?, plan.seal(Deal::default()));
        let question = game.question(None).unwrap_or_default();
        referee_program.consult(&question, &mut *game).await.map(drop)
    };
    // The caller may be on a runtime's thread, where no other runtime can run.
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| format!("the referee could not be tried: {error}"))?.block_on(trial_start)
    };
    std::thread::scope(|scope| scope.spawn(run).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Looks for the file beside each file that the referee's command names, and then in its working folder.
fn read_board(name: &str, launch: &Launch) -> Result<String, String> {
    let command = launch();
    let working_folder = command.get_current_dir().unwrap_or(Path::new(""));
    let named = command.get_args().chain([command.get_program()]).map(|word| working_folder.join(word));
    let beside = named.filter(|file| file.is_file()).map(|file| file.with_file_name(name));
    let file = beside.chain([working_folder.join(name)]).find(|file| file.is_file()).ok_or_else(|| {
        format!(
            "the referee's board {} does not exist (looked beside the referee and in its working folder)",
            quote(name)
        )
    })?;
    let source = read_text_using(&file, 1, |line| line)?;
    match source.len() {
        ..=BOARD_LIMIT => Ok(source),
        _ => Err(format!("the referee's board {} has more than {} KiB", file.display(), BOARD_LIMIT >> 10)),
    }
}
