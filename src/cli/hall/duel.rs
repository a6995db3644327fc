//! `matchhall referee` and `matchhall play`: two players, and no schedule to speak of.

use std::process::ExitCode;

use anyhow::{Result, anyhow};

use super::args::{GameArgs, OutputArgs};
use super::person::Person;
use super::stage::Stage;
use crate::agent::AgentSpec;
use crate::catalog::Plan;
use crate::cli::Usage;
use crate::director::{Announcement, Applicant, Close, Venue};
use crate::games::Seat;
use crate::referee::{Agent, Player, Table};
use crate::report::Style;
use crate::store::{Change, Entrant};
use crate::tournament::{Fixture, unique_name};

#[derive(clap::Args)]
pub struct RefereeArgs {
    /// The agent that moves first: a file, a folder, a quoted command line or bot:NAME
    #[arg(value_name = "AGENT")]
    first: String,
    /// The agent that moves second
    #[arg(value_name = "AGENT")]
    second: String,
    /// Show every line exchanged, and the board after each move
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// Your opponent: a file, a folder, a quoted command line or bot:NAME
    agent: String,
    /// Move first; otherwise the agent does
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// One of the two, with a name.
struct Duellist {
    name: String,
    origin: String,
    player: Box<dyn Player>,
}

impl Duellist {
    fn from_applicant(Applicant { name, origin, source, agent, .. }: Applicant, plan: &Plan) -> Self {
        let agent = agent.unwrap_or_else(|| Agent::new(source, plan.kind.dialect, plan.control));
        Self { name, origin, player: Box::new(agent) }
    }
}

pub async fn referee(args: RefereeArgs) -> Result<ExitCode> {
    let plan = args.game.plan(1)?;
    let resolve = |text| AgentSpec::resolve(text, Some(plan.kind), None).map_err(Usage);
    let specs = [resolve(&args.first)?, resolve(&args.second)?];
    let stage = Stage::open_beside_others(&args.output, Style::Duel)?;
    let [first, second] = specs.map(|spec| stage.introduce(spec, &plan, args.verbose));
    let venue = stage.venue.clone();
    let duel = async move {
        let applicants: [Applicant; 2] = tokio::join!(first, second).into();
        let duellists = applicants.map(|applicant| Duellist::from_applicant(applicant, &plan));
        let fixtures = vec![Fixture { players: [0, 1], round: 0 }];
        Duel { title: "referee", plan, venue, fixtures, verbose: args.verbose }.fight(duellists).await
    };
    unless_interrupted(stage, duel).await
}

pub async fn play(args: PlayArgs) -> Result<ExitCode> {
    let plan = args.game.plan(1)?;
    let spec = AgentSpec::resolve(&args.agent, Some(plan.kind), None).map_err(Usage)?;
    let stage = Stage::open_beside_others(&args.output, Style::Duel)?;
    let (opponent, venue) = (stage.introduce(spec, &plan, false), stage.venue.clone());
    let duel = async move {
        let opponent = Duellist::from_applicant(opponent.await, &plan);
        let player = Box::new(Person::new(plan.kind, &opponent.name, args.output.json));
        let person = Duellist { name: "human".to_owned(), origin: "the terminal".to_owned(), player };
        let fixtures = vec![Fixture { players: if args.first { [0, 1] } else { [1, 0] }, round: 0 }];
        Duel { title: "play", plan, venue, fixtures, verbose: false }.fight([person, opponent]).await
    };
    unless_interrupted(stage, duel).await
}

async fn unless_interrupted(mut stage: Stage, duel: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    let close = tokio::select! {
        fought = duel => fought.map(|()| Close::Finished),
        () = stage.signals.next() => Ok(Close::Aborted),
    };
    if let Ok(close) = &close {
        stage.venue.announce(Announcement::Ended(close.clone())).await;
    }
    stage.close(close).await
}

struct Duel {
    title: &'static str,
    plan: Plan,
    venue: Venue,
    fixtures: Vec<Fixture>,
    verbose: bool,
}

impl Duel {
    async fn fight(self, mut duellists: [Duellist; 2]) -> Result<()> {
        let Self { title, plan, venue, fixtures, verbose } = self;
        let names =
            [duellists[0].name.clone(), unique_name(&duellists[1].name, |name| name == duellists[0].name)];
        let mut entrants = Vec::new();
        for (name, Duellist { name: given_name, origin, .. }) in names.iter().zip(&duellists) {
            entrants.push(Entrant {
                name: name.clone(),
                given_name: given_name.clone(),
                key: None,
                origin: origin.clone(),
            });
        }
        let (rules, control, seed) = (plan.rules().map_err(|why| anyhow!(why))?, plan.control, plan.seed);
        let event =
            venue.archive.with(move |store| store.create_event(title.into(), title, plan, entrants)).await?;
        let (event_id, standings, total) = (event.id, event.empty_standings(), fixtures.len() as u64);
        venue.announce(Announcement::Started { event: Box::new(event), standings, total }).await;
        for fixture in fixtures {
            let table = Table {
                id: venue.archive.next_game_id(),
                fixture,
                seed,
                names: fixture.players.map(|id| names[id].clone()),
                game: rules[fixture.setup(rules.len())].start(),
                control,
                pulse: venue.pulse.clone(),
                commentary: verbose.then(|| venue.commentary()),
            };
            let mut players = duellists.each_mut().map(|duellist| &mut *duellist.player as &mut dyn Player);
            players.rotate_left(fixture.players[Seat::First]);
            let record = Box::new(table.play(players).await?);
            let change = Change::Played(record.clone());
            venue.archive.with(move |store| store.commit(event_id, &[change])).await?;
            venue.announce(Announcement::Game(record)).await;
        }
        Ok(venue.archive.with(move |store| store.commit(event_id, &[Change::Finished])).await?)
    }
}
