//! Books of chess openings: positions in EPD or FEN, one on each line, or games in PGN.

use super::Position;
use crate::game::opening;
use crate::game::opening::{BookError, Books, Opening};
use crate::util::text::quote;

pub struct ChessBooks;

fn is_position(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|board| {
        !board.starts_with(['[', '{']) && board.bytes().filter(|&byte| byte == b'/').count() > 2
    })
}

impl Books for ChessBooks {
    fn split<'a>(&self, text: &'a str, most: usize) -> Vec<&'a str> {
        // A first line with a mistake should be reported, and must not make an EPD book look like PGN.
        if opening::lines(text).take(3).any(is_position) && !text.trim_start().starts_with(['[', '{']) {
            return opening::lines(text).take(most).collect();
        }
        let (mut games, mut start, mut has_moves) = (Vec::new(), None, false);
        for (token, part) in Tokens(text) {
            if games.len() >= most {
                break;
            }
            let at = part.as_ptr().addr() - text.as_ptr().addr();
            if matches!(token, Token::Tag | Token::First) && std::mem::take(&mut has_moves) {
                games.extend(start.take().map(|start| &text[start..at]));
            }
            let from = *start.get_or_insert(at);
            has_moves = matches!(token, Token::Move | Token::Unclosed);
            if token == Token::Result {
                games.push(&text[from..at + part.len()]);
                start = None;
            }
        }
        games.extend(start.map(|start| &text[start..]));
        games.truncate(most);
        games
    }

    fn read<'a>(&self, entry: &'a str, plies: usize) -> Result<Opening, BookError<'a>> {
        let (opening, position, last) =
            if is_position(entry) { read_epd(entry)? } else { read_pgn(entry, plies)? };
        match position.finish() {
            Some(_) => Err((last, "the game is over here, which leaves nothing to play".to_owned())),
            None => Ok(opening),
        }
    }
}

/// An opening, where it leads, and the last of its text that counted.
type Read<'a> = Result<(Opening, Position, &'a str), BookError<'a>>;

fn read_epd(line: &str) -> Read<'_> {
    let mut words = line.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty());
    let mut fen = String::with_capacity(line.len() + 4);
    words.by_ref().take(4).for_each(|field| fen.extend([field, " "]));
    let rest: Vec<_> = words.collect();
    // A stray byte in a counter must not make it pass for one of the operations that are skipped.
    let mut counters = rest.iter().take(2).take_while(|word| !word.starts_with(char::is_alphabetic));
    if let Some(word) = counters.find(|word| word.contains(char::REPLACEMENT_CHARACTER)) {
        return Err((line, format!("expected a number of moves, not {}", quote(word))));
    }
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let counter = |place: usize, name: &str| {
        let named = rest.iter().copied().skip_while(|&word| word != name).nth(1);
        named.or(rest.iter().copied().take_while(is_number).nth(place)).unwrap_or(["0", "1"][place])
    };
    fen.extend([counter(0, "hmvc"), " ", counter(1, "fmvn")]);
    let position = Position::read(&fen).map_err(|why| (line, why))?;
    // Engines may choke on counters out of range, which reading has mended.
    let is_tidy = !fen.ends_with(" 0");
    Ok((
        Opening {
            position: Some(if is_tidy { fen } else { position.board().to_string() }),
            moves: Vec::new(),
        },
        position,
        line,
    ))
}

fn read_pgn(game: &str, plies: usize) -> Read<'_> {
    let (mut opening, mut position, mut last) = (Opening::default(), Position::default(), game);
    for (token, part) in Tokens(game) {
        match token {
            Token::Tag if part[1..].trim_start().starts_with("FEN") => {
                position =
                    Position::read(part.split('"').nth(1).unwrap_or_default()).map_err(|why| (part, why))?;
                (opening.position, last) = (Some(position.board().to_string()), part);
            }
            Token::Move if opening.moves.len() < plies => {
                let step = position.read_san(part).or_else(|| position.read_uci(part).ok());
                let step = step.ok_or_else(|| {
                    (part, format!("{} is no legal move in {}", quote(part), position.board()))
                })?;
                opening.moves.push(position.uci(step));
                position.play(step);
                last = part;
            }
            Token::Unclosed => return Err((part, format!("the {} here is never closed", quote(&part[..1])))),
            Token::Tag | Token::First | Token::Move | Token::Result => {}
        }
    }
    Ok((opening, position, last))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Tag,
    /// The number of White's first move, which starts a game that has no tags.
    First,
    Move,
    Result,
    Unclosed,
}

/// PGN's main line, without comments, variations, move numbers and annotations.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let part;
        (part, self.0) = self.0.split_at(length);
        part
    }

    /// The length of the tag, comment or variation that the text opens with.
    fn enclosed(&self) -> Option<usize> {
        let (mut depth, mut until, mut bytes) = (0usize, None, self.0.bytes().enumerate());
        while let Some((at, byte)) = bytes.next() {
            match (until, byte) {
                (Some(b'"'), b'\\') => drop(bytes.next()),
                // A tag whose value lacks its closing quote ends with its line.
                (Some(b'"'), b'\n') => return Some(at),
                // A comment that runs into the next game has lost its own end.
                (Some(b'}'), b'\n') if self.0[at..].starts_with("\n[Event ") => return None,
                (Some(end), _) => until = until.filter(|_| byte != end),
                (None, b'{') => until = Some(b'}'),
                (None, b';') => until = Some(b'\n'),
                (None, b'"') if self.0.starts_with('[') => until = Some(b'"'),
                (None, b'(' | b'[') => depth += 1,
                (None, b')' | b']') => depth -= 1,
                (None, _) => {}
            }
            if depth == 0 && until.is_none() {
                return Some(at + 1);
            }
        }
        None
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Token, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            match self.0.chars().next()? {
                ';' | '%' | '#' => drop(self.take(self.0.find('\n').unwrap_or(self.0.len()))),
                opener @ ('[' | '{' | '(') => match self.enclosed() {
                    Some(length) if opener == '[' => return Some((Token::Tag, self.take(length))),
                    Some(length) => drop(self.take(length)),
                    None => return Some((Token::Unclosed, self.take(self.0.len()))),
                },
                '1' if self
                    .0
                    .strip_prefix("1.")
                    .is_some_and(|rest| !rest.trim_start().starts_with(['.', '…'])) =>
                {
                    return Some((Token::First, self.take(2)));
                }
                first => {
                    let end =
                        self.0[first.len_utf8()..].find(|c: char| c.is_whitespace() || "[{(;$".contains(c));
                    let word = self.take(end.map_or(self.0.len(), |end| end + first.len_utf8()));
                    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
                    let text = if unnumbered.starts_with(['.', '…']) {
                        unnumbered.trim_start_matches(['.', '…'])
                    } else {
                        word
                    };
                    match text {
                        "*" | "1-0" | "0-1" | "1/2-1/2" | "½-½" => return Some((Token::Result, text)),
                        _ if first == '$' || unnumbered.is_empty() || text == "e.p." => {}
                        _ if text.chars().all(|c| "!?+-=/±∓".contains(c)) && text != "--" => {}
                        _ => return Some((Token::Move, text)),
                    }
                }
            }
        }
    }
}
