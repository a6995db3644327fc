//! One entrant's feedback, as an HTML file that needs no other and runs no script.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::feedback_data::{FeedbackData, Log, OwnGame};
use crate::game::{Finish, Scoring, Seat};
use crate::report::ranking::{number, percent};
use crate::report::tables::public_headline;
use crate::tournament::{EntrantId, Score};
use crate::util::text::{count, one_line, printable, seconds};

/// The most rows in a table, and the most reasons for forfeits.
const ROW_LIMIT: usize = 2000;
/// The most games that are listed beside one reason.
const EXAMPLE_LIMIT: usize = 12;
const SENTENCE_LIMIT: usize = 1000;
const LOG_BYTE_LIMIT: usize = 16 << 10;
const BUILD_LOG_BYTE_LIMIT: usize = 64 << 10;
const GENERATOR: &str = "Matchhall feedback";

/// Whether a file that begins with `start` is a feedback page.
pub fn is_feedback(start: &str) -> bool {
    start.contains(&format!(r#"<meta name="generator" content="{GENERATOR}">"#))
}

pub fn write(data: &FeedbackData<'_>) -> String {
    let FeedbackData { results, owner, names, .. } = data;
    let (event, name) = (results.event, printable(&owner.name));
    let alias = owner.entrant.filter(|&id| names[id] != event.entrants[id].name).map(|id| &names[id]);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Feedback for " (name) }
                style { (PreEscaped(include_str!("feedback_page.css"))) }
            }
            body {
                header {
                    p.faint { (public_headline(&event.plan, event.entrants.len())) }
                    h1 { (name) }
                    @if let Some(alias) = alias { p { "On public pages you are " b { (alias) } "." } }
                    @if !event.is_finished { p.bad { "The event is not over, so these results may change." } }
                }
                @if let Some(id) = owner.entrant {
                    (figures(data, id))
                    (forfeits(data))
                    (logs(data))
                    @if event.plan.seats() > 1 { (opponents(data, id)) }
                    (games(data))
                } @else {
                    section.alarm {
                        h2 { "Your submission did not play" }
                        @if let Some(fault) = owner.fault() { p.words { "It " (clip(fault, LOG_BYTE_LIMIT)) } }
                    }
                }
                (submission(data))
            }
        }
    };
    page.into_string()
}

fn figures(FeedbackData { results, standings, games, .. }: &FeedbackData<'_>, id: EntrantId) -> Markup {
    let (places, further) = (&results.ranking.places, games.len().saturating_sub(results.games[id].len()));
    let (score, effort) = (standings.total(id), standings.effort(id));
    let place = places.iter().find(|place| place.entrant == id).map_or(0, |place| place.place);
    let (usage, time) = (effort.usage, |us| seconds(Duration::from_micros(us)));
    let turn = || format!("{:.1} ms", effort.us as f64 / 1000.0 / effort.turns as f64);
    let (plan, row) = (&results.event.plan, standings.row(id));
    let margin = row.mean_margin.map(|margin| format!(" ± {}", number(margin))).unwrap_or_default();
    let mean = row.mean_score.map(|mean| number(mean) + &margin);
    let figures = [
        ("Place", Some(format!("{place} of {}", places.len()))),
        match plan.scoring() {
            Scoring::MeanScore => ("Mean score", mean),
            Scoring::MeanCost => ("Mean cost", mean),
            Scoring::EachGame | Scoring::LowerCostOfPair => ("Score", Some(percent(standings.share(id)))),
        },
        ("Won, drawn, lost", (plan.seats() > 1).then(|| triple(score))),
        ("Forfeits", Some(row.forfeits.to_string())),
        ("Time a turn", (effort.turns > 0).then(turn)),
        ("CPU time", (usage.cpu_us > 0).then(|| time(usage.cpu_us))),
        ("Peak memory", (usage.peak_kib > 0).then(|| format!("{:.1} MiB", usage.peak_kib as f64 / 1024.0))),
    ];
    html! {
        dl { @for (label, figure) in figures { @if let Some(figure) = figure { div { dt { (label) } dd { (figure) } } } } }
        @if further > 0 {
            p.faint { "You played " (count(further, "more game")) " after the event, to settle your mark. They count everywhere on this page, except for your place." }
        }
        @if let Some(worst) = standings.worst().filter(|_| plan.scoring().is_by_mean() && standings.exits(id) > 0) {
            p.faint { "Each game that you left early counts as " (number(worst)) ", the worst score of the event." }
        }
        @if plan.scoring() == Scoring::LowerCostOfPair {
            p.faint { "Two games with the seats exchanged make one contest, and the score counts contests." }
        }
    }
}

fn forfeits(data @ FeedbackData { games, forfeits, .. }: &FeedbackData<'_>) -> Markup {
    html! {
        @if !forfeits.is_empty() {
            section.alarm {
                h2 { "Why you forfeited" }
                @for alike in forfeits.iter().take(ROW_LIMIT) {
                    @let outcome = &games[alike[0]].summary.outcome;
                    h3 { (count(alike.len(), "game")) " " span.tag.bad { (outcome.reason.to_string()) } }
                    p.words { (one_line(&outcome.detail, SENTENCE_LIMIT)) }
                    p.faint {
                        @for &at in alike.iter().take(EXAMPLE_LIMIT) { (link(data, at)) " " }
                        @if alike.len() > EXAMPLE_LIMIT { "and " (alike.len() - EXAMPLE_LIMIT) " more" }
                    }
                }
                (left_out(forfeits.len(), "rarer reason"))
            }
        }
    }
}

fn logs(data @ FeedbackData { games, logs, .. }: &FeedbackData<'_>) -> Markup {
    html! {
        section {
            h2 { "Your logs" }
            p.faint {
                @if logs.len() < games.len() { (logs.len()) " of your " (games.len()) " games. " }
                @if games.iter().any(|game| game.is_hidden) { "A game's logs are kept back while others have yet to play its deal. " }
                "Forfeits and losses come first. " code { ">" } " went to your agent, and " code { "<" } " came from it."
            }
            @for (place, Log { game: at, evidence, replay }) in logs.iter().enumerate() {
                @let game = &games[*at];
                details id={ "game-" (game.shown_id) } open[place == 0 && game.is_forfeited()] {
                    summary {
                        "Game " (game.shown_id) " "
                        @if game.summary.fixture.players.len() > 1 { "as " (seat(data, game)) " against " (opponents_in(data, game)) " " }
                        (result_tag(game))
                    }
                    p.words { (one_line(&game.summary.outcome.detail, SENTENCE_LIMIT)) }
                    (listing("Transcript", &evidence.transcript, LOG_BYTE_LIMIT))
                    (listing("Standard error", &evidence.stderr, LOG_BYTE_LIMIT))
                    (listing("The last position", replay.as_deref().unwrap_or_default(), LOG_BYTE_LIMIT))
                }
            }
        }
    }
}

fn opponents(FeedbackData { results, standings, names, .. }: &FeedbackData<'_>, id: EntrantId) -> Markup {
    let places = results.ranking.places.iter();
    let met: Vec<_> = places.filter(|place| standings.against(id, place.entrant).played() > 0).collect();
    let plan = &results.event.plan;
    let (about, [first, second]) = match plan.seats() {
        2 => (
            "What you won, drew and lost against each.",
            Seat::BOTH.map(|seat| format!("As {}", plan.seat_name(seat))),
        ),
        _ => (
            "How often you finished ahead of each, level and behind.",
            ["Seated before", "Seated after"].map(String::from),
        ),
    };
    html! {
        section {
            h2 { "Your opponents" }
            p.faint { (about) }
            table {
                tr { th { "Place" } th { "Opponent" } th { (first) } th { (second) } th { "Your score" } }
                @for place in met.iter().take(ROW_LIMIT) {
                    @let rate = standings.against(id, place.entrant).rate();
                    tr {
                        td { (place.place) }
                        td { bdi { (names[place.entrant]) } }
                        td { (triple(standings.with_first_seat(id, place.entrant))) }
                        td { (triple(standings.with_first_seat(place.entrant, id).reversed())) }
                        td { span.bar { i style={ "width:" (percent(rate)) } {} } (percent(rate)) }
                    }
                }
            }
            (left_out(met.len(), "more opponent"))
        }
    }
}

fn games(data @ FeedbackData { games, results, .. }: &FeedbackData<'_>) -> Markup {
    let has_opponents = results.event.plan.seats() > 1;
    html! {
        section {
            h2 { "Your games" }
            table {
                tr { th { "Game" } @if has_opponents { th { "Opponent" } th { "Seat" } } th { "Result" } th { "How" } }
                @for (at, game) in games.iter().enumerate().take(ROW_LIMIT) {
                    tr {
                        td { (link(data, at)) }
                        @if has_opponents { td { (opponents_in(data, game)) } td { (seat(data, game)) } }
                        td { (result_tag(game)) }
                        td.words.faint { (one_line(&game.summary.outcome.detail, 120)) }
                    }
                }
            }
            (left_out(games.len(), "later game"))
        }
    }
}

fn submission(FeedbackData { owner, .. }: &FeedbackData<'_>) -> Markup {
    html! {
        @if let Some(handed) = owner.submission.as_ref().filter(|it| it.hash.is_some() || !it.log.is_empty()) {
            section {
                h2 { "Your submission" }
                @if let Some(hash) = &handed.hash { p.words.faint { "SHA-256 of its files: " code { (hash) } } }
                (listing("Build log", &handed.log, BUILD_LOG_BYTE_LIMIT))
            }
        }
    }
}

fn seat(data: &FeedbackData<'_>, game: &OwnGame) -> &'static str {
    data.results.event.plan.seat_name(game.seat)
}

fn opponents_in(data: &FeedbackData<'_>, game: &OwnGame) -> Markup {
    let others = game.summary.fixture.players.seated().filter(|&(seat, _)| seat != game.seat);
    html! { @for (at, (_, id)) in others.enumerate() { @if at > 0 { ", " } bdi { (data.names[id]) } } }
}

fn result_tag(game: &OwnGame) -> Markup {
    let (outcome, seats) = (&game.summary.outcome, game.summary.fixture.players.len());
    let (own, finish) = (&outcome.seats[game.seat], outcome.finish(game.seat));
    let words = match (finish, &outcome.cost) {
        _ if game.is_forfeited() => return html! { span.tag.bad { "forfeited" } },
        _ if seats == 1 => "played".to_owned(),
        (Finish::Win, _) => "won".to_owned(),
        _ if seats > 2 => format!("place {} of {seats}", own.place),
        (Finish::Loss, _) => "lost".to_owned(),
        (Finish::Draw, Some(cost)) => format!("cost {}", cost.brief(12)),
        (Finish::Draw, None) => "drawn".to_owned(),
    };
    html! {
        span.tag.good[finish == Finish::Win && seats > 1] { (words) }
        @if let Some(score) = own.score.filter(|_| outcome.cost.is_none()) { " score " (number(score)) }
    }
}

/// A game's number, which leads to its logs if they are on the page.
fn link(FeedbackData { games, logs, .. }: &FeedbackData<'_>, at: usize) -> Markup {
    let id = games[at].shown_id;
    html! { @if logs.iter().any(|log| log.game == at) { a href={ "#game-" (id) } { "#" (id) } } @else { "#" (id) } }
}

fn left_out(all: usize, noun: &str) -> Markup {
    html! { @if all > ROW_LIMIT { p.faint { "Left out: " (count(all - ROW_LIMIT, noun)) "." } } }
}

fn triple(Score { wins, draws, losses }: Score) -> String {
    format!("{wins}–{draws}–{losses}")
}

fn listing(heading: &str, text: &str, limit: usize) -> Markup {
    html! { @if !text.trim().is_empty() { h3 { (heading) } pre tabindex="0" { (clip(text, limit)) } } }
}

/// At most about `limit` bytes of `text`, mostly from its end, where the trouble is.
fn clip(text: &str, limit: usize) -> String {
    let text = text.replace("\r\n", "\n");
    let text = printable(text.trim_end());
    if text.len() <= limit {
        return text.into_owned();
    }
    let (head, tail) =
        (text.floor_char_boundary(limit / 4), text.ceil_char_boundary(text.len() - limit * 3 / 4));
    format!("{}\n[{} left out]\n{}", &text[..head], count(tail - head, "byte"), &text[tail..])
}
