//! One entrant's feedback, as an HTML file that needs no other and runs no script.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::feedback_data::{FeedbackData, Log, OwnGame};
use crate::game::Scoring;
use crate::report::ranking::percent;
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
                    (opponents(data, id))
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

fn figures(FeedbackData { results, .. }: &FeedbackData<'_>, id: EntrantId) -> Markup {
    let (standings, places) = (&results.standings, &results.ranking.places);
    let (score, effort) = (standings.total(id), standings.effort(id));
    let place = places.iter().find(|place| place.entrant == id).map_or(0, |place| place.place);
    let (usage, time) = (effort.usage, |us| seconds(Duration::from_micros(us)));
    let turn = || format!("{:.1} ms", effort.us as f64 / 1000.0 / effort.turns as f64);
    let figures = [
        ("Place", Some(format!("{place} of {}", places.len()))),
        ("Score", Some(percent(score.rate()))),
        ("Won, drawn, lost", Some(triple(score))),
        ("Forfeits", Some(standings.row(id).forfeits.to_string())),
        ("Time a turn", (effort.turns > 0).then(turn)),
        ("CPU time", (usage.cpu_us > 0).then(|| time(usage.cpu_us))),
        ("Peak memory", (usage.peak_kib > 0).then(|| format!("{:.1} MiB", usage.peak_kib as f64 / 1024.0))),
    ];
    html! {
        dl { @for (label, figure) in figures { @if let Some(figure) = figure { div { dt { (label) } dd { (figure) } } } } }
        @if results.event.plan.game_spec.scoring == Scoring::LowerCostOfPair {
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
                "Forfeits and losses come first. " code { ">" } " went to your agent, and " code { "<" } " came from it."
            }
            @for (place, Log { game: at, evidence, replay }) in logs.iter().enumerate() {
                @let game = &games[*at];
                details id={ "game-" (game.shown_id) } open[place == 0 && game.is_forfeited()] {
                    summary {
                        "Game " (game.shown_id) " as " (seat(data, game)) " against "
                        bdi { (opponent(data, game)) } " " (result_tag(game))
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

fn opponents(FeedbackData { results, names, .. }: &FeedbackData<'_>, id: EntrantId) -> Markup {
    let (standings, places) = (&results.standings, results.ranking.places.iter());
    let met: Vec<_> = places.filter(|place| standings.against(id, place.entrant).played() > 0).collect();
    let [first, second] = results.event.plan.game_spec.seats;
    html! {
        section {
            h2 { "Your opponents" }
            p.faint { "What you won, drew and lost against each." }
            table {
                tr { th { "Place" } th { "Opponent" } th { "As " (first) } th { "As " (second) } th { "Your score" } }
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

fn games(data @ FeedbackData { games, .. }: &FeedbackData<'_>) -> Markup {
    html! {
        section {
            h2 { "Your games" }
            table {
                tr { th { "Game" } th { "Opponent" } th { "Seat" } th { "Result" } th { "How" } }
                @for (at, game) in games.iter().enumerate().take(ROW_LIMIT) {
                    tr {
                        td { (link(data, at)) }
                        td { bdi { (opponent(data, game)) } }
                        td { (seat(data, game)) }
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
    data.results.event.plan.game_spec.seats[game.seat]
}

fn opponent<'a>(data: &FeedbackData<'a>, game: &OwnGame) -> &'a str {
    &data.names[game.summary.fixture.players[game.seat.other()]]
}

fn result_tag(game: &OwnGame) -> Markup {
    let outcome = &game.summary.outcome;
    match (outcome.winner, &outcome.cost) {
        _ if game.is_forfeited() => html! { span.tag.bad { "forfeited" } },
        (Some(winner), _) if winner == game.seat => html! { span.tag.good { "won" } },
        (Some(_), _) => html! { span.tag { "lost" } },
        (None, Some(cost)) => html! { span.tag { "cost " (cost.brief(12)) } },
        (None, None) => html! { span.tag { "drawn" } },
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
