//! `matchhall local`: a tournament between agents on this machine.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use futures::StreamExt;
use tokio::sync::{mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

use crate::agent::{AgentSpec, Load, NamedFile};
use crate::cli::shared::args::{GameCount, Jobs, LocalGameArgs, RunArgs, ThreadArgs};
use crate::cli::shared::config::Config;
use crate::cli::shared::context::{CommandContext, NamedAgent};
use crate::cli::shared::course_file::{self, AgentArgs, CommandLine, is_course_file};
use crate::cli::shared::entrants::EntrantList;
use crate::cli::shared::format_args::FormatArgs;
use crate::cli::shared::more_games::Course;
use crate::cli::shared::ports::{LOOPBACK, parse_address};
use crate::cli::shared::resubmission::keep_unchanged_games;
use crate::cli::shared::shard::ShardArgs;
use crate::cli::shared::submissions::{changed_submissions, playing};
use crate::cli::shared::web::{Hosted, WebArgs};
use crate::cli::shared::{dry_run, open_files};
use crate::course::submission::StaffSetup;
use crate::hall::event::{EventCommand, EventEnd, EventRunner, EventSettings, JoinRequest};
use crate::hall::server::Directory;
use crate::report::{Style, machine, print};
use crate::tournament::format::Format;
use crate::tournament::{Submission, unique_name};
use crate::util::exit::UsageError;
use crate::util::text::count;

/// The most agents kept running between games, unless `-j` needs more.
const IDLE_LIMIT: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    command_line: CommandLine,
    /// A list of agents, a course's TOML file, or a folder or zip of submissions
    entrants: PathBuf,
    /// Games from each seat against each opponent, unless a TOML file says
    #[arg(allow_negative_numbers = true)]
    games: Option<GameCount>,
    /// Games to play at once [default: a core for each seat, if memory allows]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<Jobs>,
    /// After a course's event, play N more rounds for just the students whose marks could change
    #[arg(long, value_name = "N", conflicts_with = "shard", allow_negative_numbers = true)]
    more: Option<GameCount>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    /// The address of the web page [default: loopback]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    #[command(flatten)]
    web: WebArgs,
    #[command(flatten)]
    table: LocalGameArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    share: ShardArgs,
    #[command(flatten)]
    agents: AgentArgs,
}

pub async fn run(mut args: Args) -> Result<ExitCode> {
    let (mut course, mut staff) = (None, StaffSetup::default());
    if is_course_file(&args.entrants) {
        let (keys, tables) = course_file::read(&args.entrants, &args.command_line).map_err(UsageError)?;
        (args.games, args.jobs, args.agents) = (Some(keys.games), keys.jobs, keys.agents);
        (args.table.game, args.table.output.data, args.format) = (keys.game, keys.data, keys.format);
        (course, staff) = (Some((tables, keys.submissions)), keys.staff);
    } else if args.more.is_some() {
        bail!(UsageError(
            "--more needs a course's TOML file, whose [grades] say which marks could change".to_owned()
        ));
    }
    let Some(GameCount(games)) = args.games else {
        let example = format!("matchhall local {} 5", args.entrants.display());
        bail!(UsageError(format!(
            "GAMES is missing; say how many to play from each seat, as in `{example}`"
        )));
    };
    let mut plan = args.table.game.plan(games, args.format.format())?;
    let EntrantList { agents, folder, handed_in } =
        EntrantList::read(&args.entrants, course, &staff, &plan).map_err(UsageError)?;
    plan.has_own_limits = handed_in.is_empty() && agents.iter().all(|spec| spec.own_limit.is_some());
    let AgentArgs { keep_processes, build, confine } = &args.agents;
    let jobs =
        args.jobs.as_ref().map_or_else(|| confine.usual_games(folder.is_some(), plan.seats()), |jobs| jobs.0);
    let is_for_one_game = folder.is_some() && !keep_processes;
    let load = Load { games: jobs, agents: plan.seats() * jobs };
    let StaffSetup { run, build: build_command, main, .. } = &staff;
    let set_up = (run.is_some() || build_command.is_some() || main.is_some())
        .then(|| format!("{:?}", (run, build_command, main)));
    let settings_for = |commands: &[&str]| -> Result<EventSettings> {
        plan.scheme().check(Some(commands.len())).map_err(UsageError)?;
        let fingerprint =
            args.table.game.fingerprint(&plan, &[commands, set_up.as_deref().as_slice()].concat());
        let once = EventSettings::once("local", fingerprint, plan.clone(), commands.len());
        args.share.narrow(
            EventSettings { fresh: args.run.fresh, jobs, verbose: args.run.verbose, ..once },
            &args.table.game,
        )
    };
    let unnamed = settings_for(&vec![""; agents.len() + handed_in.len()])?;
    let describe = |settings: &_| {
        dry_run::describe(settings, &agents, usize::MAX, args.table.output.json).map(|()| ExitCode::SUCCESS)
    };
    if args.run.dry_run && args.more.is_none() {
        return describe(&unnamed);
    }

    let mut context = CommandContext::open(&args.table.output, args.table.socket_options)?;
    args.threads.apply(&context.contexts.threads);
    context.confine(confine, &agents, load, folder)?;
    let (launcher, data) = (context.launcher.clone(), context.folder.clone());
    let builds = build.prepare(&handed_in, &staff, plan.game_spec, &launcher, &data, args.run.fresh);
    let Some(prepared) = context.unless_stopped(builds).await.transpose()? else {
        return context.close(Ok(EventEnd::Aborted)).await;
    };
    let (submissions, built): (Vec<_>, Vec<_>) =
        prepared.into_iter().map(|one| (one.submission, one.agent)).unzip();
    print(&machine::submissions(&submissions, args.table.output.json));
    let settings_with = |class: &[&Submission]| {
        settings_for(&Vec::from_iter(
            agents.iter().map(|spec| &*spec.text).chain(class.iter().map(|one| &*one.origin)),
        ))
    };
    if let few @ ..2 = agents.len() + playing(&submissions).len()
        && plan.seats() == 2
    {
        bail!(UsageError(format!("{} can play, and a tournament needs at least two", count(few, "entrant"))));
    }
    let settings = settings_with(&playing(&submissions))?;
    let mut programs = args.table.game.programs(&agents, &plan);
    programs.files.extend(staff.staff.iter().flat_map(|folder| NamedFile::all_in("staff", folder)));
    programs.may_have_changed = args.run.accept_changes;
    let mut settings = EventSettings { submissions, programs, ..settings };
    let specs = agents.iter().cloned().chain(built.into_iter().flatten());
    let mut specs: Vec<_> = specs.map(|spec| AgentSpec { is_for_one_game, ..spec }).collect();
    if let Some(GameCount(more)) = args.more {
        let course = Course { file: &args.entrants, game: &args.table.game, set_up: set_up.as_deref() };
        if !course.follow_up(more, &mut settings, &mut specs, &context.contexts.store).await? {
            return Ok(ExitCode::SUCCESS);
        } else if args.run.dry_run {
            return describe(&settings);
        }
    } else if !args.run.fresh {
        let (store, fingerprint_with) =
            (&context.contexts.store, |class: &[&Submission]| Some(settings_with(class).ok()?.fingerprint));
        settings.programs.changed_submissions =
            changed_submissions(store, &settings.submissions, fingerprint_with).await?;
        keep_unchanged_games(&mut settings, store, fingerprint_with).await?;
    }
    let in_play = if specs.iter().all(AgentSpec::is_bot) { 0 } else { load.agents };
    // Half of the spare room is kept for agents that are starting or exiting.
    let spare = open_files::room_for_agents(in_play).saturating_sub(in_play) / 2;
    settings.idle_limit =
        IDLE_LIMIT.max(load.agents).min(launcher.confinement.room().saturating_sub(load.agents)).min(spare);
    let page = args.web.open(args.bind.or(LOOPBACK), false, &context)?;
    let staying = page.as_ref().filter(|page| page.stays);
    settings.stay = staying.map(|page| context.stay_with_runner(page.address, true));
    context.contexts.graded_by =
        is_course_file(&args.entrants).then(|| Config::if_graded(&args.entrants)).flatten();
    let event_context = context.contexts.open(Style::Tournament, None);
    let introduce = |spec| {
        context.introduce(spec, &settings.plan, args.run.verbose.then(|| event_context.verbose_output()))
    };
    let introductions: Vec<_> = specs.into_iter().map(introduce).collect();
    let format = settings.plan.format.clone();
    let (runner, handle) = EventRunner::new(settings.clone(), event_context);
    let commands = handle.commands.clone();
    if let Some(mut page) = page {
        page.graded_by = context.contexts.graded_by.clone();
        let directory =
            Directory { events: [(settings.title.clone(), handle.clone())].into(), ..Directory::default() };
        let hosted = Hosted {
            directory: Some(watch::channel(directory).1),
            control: Some(context.steer(Some((settings, handle)))),
            join_address: None,
        };
        page.serve_alone(&mut context, hosted)?;
    }
    let entering = AbortOnDropHandle::new(tokio::spawn(enter_agents(
        introductions,
        agents.len(),
        spare.clamp(1, IDLE_LIMIT),
        format,
        commands.clone(),
    )));
    // Nobody else is waiting on these games, and they are played again when the event resumes.
    let end = context
        .run_until_stopped(runner.run(), async |_| drop(commands.send(EventCommand::Abort).await))
        .await;
    entering.abort();
    let end = match entering.await {
        Ok(Err(why)) => Err(UsageError(why).into()),
        _ => end,
    };
    context.close(end).await
}

/// Enters the agents in the order of the list. A resumed event recognises each by its place in the list.
/// The first `listed` are the organiser's own. The rest are submissions, and none of those may stop the event.
async fn enter_agents(
    introductions: Vec<impl Future<Output = NamedAgent>>,
    listed: usize,
    at_once: usize,
    format: Format,
    commands: mpsc::Sender<EventCommand>,
) -> Result<(), String> {
    let (all, mut names) = (introductions.len(), Vec::new());
    let mut applicants = futures::stream::iter(introductions).buffered(at_once).enumerate();
    while let Some((place, NamedAgent { name, origin, source, agent, refusal })) = applicants.next().await {
        if let Some(why) = refusal.filter(|_| place < listed) {
            let _stopped = commands.send(EventCommand::Abort).await;
            return Err(why);
        }
        names.push(unique_name(&name, |name| names.iter().any(|taken| taken == name)));
        // The event starts with its last entrant, and only now are all the names known.
        if names.len() == all
            && let Err(why) = format.check_names(&names)
        {
            let _stopped = commands.send(EventCommand::Abort).await;
            return Err(why);
        }
        let key = Some(format!("list:{place}"));
        let request = JoinRequest {
            name,
            key,
            origin,
            version: None,
            slots: usize::MAX,
            contact: source,
            agent: Some(agent),
        };
        let _stopped = commands.send(EventCommand::Join(Box::new(request))).await;
    }
    Ok(())
}
