//! Reads a graph file as people write it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::graph::Graph;
use super::words::{Label, label, two_words, words};
use crate::util::lock;
use crate::util::text::quote;

pub const EDGE_LIMIT: usize = 2_000_000;
pub const FILE_LIMIT_MIB: u64 = 64;
const SHELF_LIMIT: usize = 4;

/// The graphs read last. The referee, the bots and the teams' sockets of every leg each read the
/// same text, and this spares all but the first the work.
static SHELF: Mutex<VecDeque<Arc<Graph>>> = Mutex::new(VecDeque::new());

#[derive(Debug, PartialEq, Eq)]
pub struct GraphError {
    /// From 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl GraphError {
    pub fn in_file(self, name: impl std::fmt::Display) -> String {
        match self.line {
            Some(line) => format!("{name} line {line}: {}", self.cause),
            None => format!("{name}: {}", self.cause),
        }
    }
}

pub fn read(text: &str) -> Result<Arc<Graph>, GraphError> {
    if let Some(graph) = lock(&SHELF).iter().find(|graph| **graph.text() == *text) {
        return Ok(graph.clone());
    }
    let graph = Arc::new(parse(text)?);
    let mut shelf = lock(&SHELF);
    shelf.push_front(graph.clone());
    shelf.truncate(SHELF_LIMIT);
    Ok(graph)
}

fn parse(text: &str) -> Result<Graph, GraphError> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        reader.read(line, number).map_err(|cause| GraphError { line: Some(number), cause })?;
    }
    let whole = |cause: &str| GraphError { line: None, cause: cause.to_owned() };
    let (start, _) = reader.ends[0]
        .ok_or_else(|| whole("expected a line such as `Starting node: 165`, and found none"))?;
    let (end, line) =
        reader.ends[1].ok_or_else(|| whole("expected a line such as `Ending node: 157`, and found none"))?;
    let line = reader
        .ends
        .iter()
        .flatten()
        .find(|(label, _)| !reader.edges.as_flattened().contains(label))
        .map_or(line, |end| end.1);
    Graph::new(start, end, &reader.edges).map_err(|cause| GraphError { line: Some(line), cause })
}

#[derive(Default)]
struct Reader {
    /// The start and the end, each with its line.
    ends: [Option<(Label, usize)>; 2],
    edges: Vec<[Label; 2]>,
}

impl Reader {
    fn read(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some([a, b]) = two_words(line)
            && let (Some(a), Some(b)) = (label(a), label(b))
        {
            return self.add_edge(a, b);
        }
        let plain = line.to_lowercase().replace([':', '='], " ");
        // A fourth word is enough to tell that there are too many.
        match words(&plain).take(4).collect::<Vec<_>>()[..] {
            [] | ["edges"] => Ok(()),
            [first, ..] if first.starts_with('#') => Ok(()),
            ["starting" | "start", "node", ref rest @ ..] => self.set_end(0, rest, line, number),
            ["ending" | "end", "node", ref rest @ ..] => self.set_end(1, rest, line, number),
            // A title.
            _ if self.ends == [None, None] => Ok(()),
            _ if self.ends.contains(&None) => Err(self.missing_header(&quote(line))),
            _ => Err(format!("expected an edge as two node numbers, such as `84 163`, not {}", quote(line))),
        }
    }

    fn missing_header(&self, found: &str) -> String {
        let example = if self.ends[0].is_none() { "Starting node: 165" } else { "Ending node: 157" };
        format!("expected a line such as `{example}` before {found}")
    }

    fn set_end(&mut self, which: usize, rest: &[&str], line: &str, number: usize) -> Result<(), String> {
        let role = ["starting", "ending"][which];
        let given = if let [word] = rest { label(word) } else { None };
        let label =
            given.ok_or_else(|| format!("expected one number as the {role} node, not {}", quote(line)))?;
        match self.ends[which].replace((label, number)) {
            Some((_, earlier)) => Err(format!("the {role} node was already given on line {earlier}")),
            None => Ok(()),
        }
    }

    fn add_edge(&mut self, a: Label, b: Label) -> Result<(), String> {
        if self.ends.contains(&None) {
            return Err(self.missing_header("the first edge"));
        } else if a == b {
            return Err(format!("the edge `{a} {b}` joins a node to itself; remove it"));
        } else if self.edges.len() == EDGE_LIMIT {
            return Err(format!("the graph has more edges than the limit of {EDGE_LIMIT}"));
        }
        self.edges.push([a, b]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str =
        "Starting node: 7\nEnding node: 90000000000000000000001\nEdges:\n7 3\n90000000000000000000001 3\n";

    #[test]
    fn every_usual_spelling_reads_like_the_clean_file() {
        for text in [
            CLEAN.trim_end().to_owned(),
            CLEAN.to_uppercase().replace(' ', "\t"),
            format!("Contest graph, 2026\n\n{}#\n", CLEAN.replace(" 3\n", ", 3\n\n")),
            format!("{CLEAN}3 7\n007 3\n"),
            CLEAN.replace(": ", ":;").replace(" 3\n", ";\"3\";\n;;\n"),
        ] {
            assert_eq!(parse(&text).unwrap().file(), CLEAN, "{text}");
        }
    }

    #[test]
    fn anything_else_names_its_line_and_cause() {
        let graph = |edges| format!("Starting node: 1\nEnding node: 2\nEdges:\n{edges}");
        for (text, expected) in [
            (graph("1 2 5"), "g line 4: expected an edge as two node numbers, such as `84 163`, not `1 2 5`"),
            (graph("1 2\n\n-1 2"), "g line 6: expected an edge"),
            (graph("1 2\n2"), "g line 5: expected an edge"),
            (graph("1 2\n2 2"), "g line 5: the edge `2 2` joins a node to itself"),
            (graph("1 3\n2 4"), "g line 2: the ending node, 2, cannot be reached"),
            (graph("2 3"), "g line 1: the starting node, 1, is in no edge"),
            (graph("1 2\nEnding node: 3"), "g line 5: the ending node was already given on line 2"),
            (
                "Starting node: 1\nEnding node: 1\n1 2".into(),
                "g line 2: the starting node and the ending node are both 1",
            ),
            ("Starting node: one\n".into(), "g line 1: expected one number as the starting node"),
            (
                "Starting node: 1\nGoal: 2\n".into(),
                "g line 2: expected a line such as `Ending node: 157` before `Goal: 2`",
            ),
            ("1 2\n".into(), "g line 1: expected a line such as `Starting node: 165` before the first edge"),
            (String::new(), "g: expected a line such as `Starting node: 165`, and found none"),
        ] {
            let error = parse(&text).unwrap_err().in_file("g");
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
