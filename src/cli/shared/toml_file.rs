//! Reads the keys of a TOML table as the flags of a clap parser, with errors that name their line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command, Parser};
use toml::de::{DeTable, DeValue};

use crate::util::text::{line_number, quote};

/// How alike two keys must be for one to be suggested for the other.
const LIKENESS: f64 = 0.7;

pub struct Document<'a> {
    file: &'a Path,
    /// Where each line of the text ends.
    line_ends: Vec<usize>,
    root: DeTable<'a>,
}

fn key_of(flag: &Arg) -> String {
    flag.get_long().unwrap_or_default().replace('-', "_")
}

fn is_called(flag: &Arg, key: &str) -> bool {
    key_of(flag) == key || flag.get_all_aliases().is_some_and(|aliases| aliases.contains(&key))
}

/// A value as it would be typed.
fn plain(value: &DeValue<'_>) -> Result<String, &'static str> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(is_on) => is_on.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(_) | DeValue::Table(_) => return Err("must be a value, not a table"),
    })
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a Path, text: &'a str) -> Result<Self, String> {
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut document = Self { file, line_ends, root: DeTable::new() };
        let explain = |error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let line = text.split('\n').nth(line_number(text, span.start) - 1).unwrap_or_default();
            let hint = match line {
                _ if line.contains('\u{a0}') => {
                    "; the line has a no-break space, which TOML takes only inside quotes"
                }
                _ if line.contains(['“', '”', '‘', '’']) => "; TOML takes only straight quotes",
                _ if line.starts_with("```") => "; remove the Markdown fence",
                _ if error.message().contains("recurs") => "; the limit is 80 levels",
                _ => "",
            };
            format!("{}: {}{hint}", document.place(span), error.message())
        };
        document.root = DeTable::parse(text).map_err(explain)?.into_inner();
        Ok(document)
    }

    /// The same but for a table that another command reads.
    pub fn without(mut self, table: &str) -> Self {
        self.root.remove(table);
        self
    }

    fn place(&self, span: Range<usize>) -> String {
        let line = self.line_ends.partition_point(|&end| end < span.start) + 1;
        format!("{} line {line}", self.file.display())
    }

    /// The keys before any table. `tables` names the array of tables that may follow.
    pub fn top<T: Parser, Table: Parser>(&self, tables: &str) -> Result<T, String> {
        self.refuse_misplaced::<Table>([&self.root], &format!("under [[{tables}]]"))?;
        let each = self.root.get(tables).and_then(|array| array.get_ref().as_array()).into_iter().flatten();
        let home = format!("at the top of the file, before any [[{tables}]]");
        self.refuse_misplaced::<T>(each.filter_map(|table| table.get_ref().as_table()), &home)?;
        self.read(&self.root, 0..0, Some(tables))
    }

    /// Refuses any key in `tables` that is one of `Other`'s, and says that it belongs `home`.
    fn refuse_misplaced<'t, Other: Parser>(
        &self,
        tables: impl IntoIterator<Item = &'t DeTable<'t>>,
        home: &str,
    ) -> Result<(), String> {
        let keys: Vec<_> = Other::command().get_arguments().map(key_of).collect();
        let misplaced = tables
            .into_iter()
            .flat_map(|table| table.keys())
            .find(|key| keys.iter().any(|known| known == key.get_ref()));
        misplaced.map_or(Ok(()), |key| {
            Err(format!("{}: `{}` belongs {home}", self.place(key.span()), key.get_ref()))
        })
    }

    /// The `[name]` table, if there is one.
    pub fn table<T: Parser>(&self, name: &str) -> Result<Option<T>, String> {
        let Some(table) = self.root.get(name) else { return Ok(None) };
        let expected =
            || format!("{}: expected [{name}], with one bracket on each side", self.place(table.span()));
        self.read(table.get_ref().as_table().ok_or_else(expected)?, table.span(), None).map(Some)
    }

    /// The file or folder that a key before any table names.
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.file.with_file_name("").join(self.root.get(key)?.get_ref().as_str()?))
    }

    /// The text under `key` in each `[[name]]` table that has one.
    pub fn texts(&self, name: &str, key: &str) -> Vec<&str> {
        let tables = self.root.get(name).and_then(|array| array.get_ref().as_array()).into_iter().flatten();
        tables.filter_map(|table| table.get_ref().as_table()?.get(key)?.get_ref().as_str()).collect()
    }

    /// Each `[[name]]` table, with its place in the file. More than `limit` are refused unread.
    pub fn tables<T: Parser>(&self, name: &str, limit: usize) -> Result<Vec<(String, T)>, String> {
        let Some(array) = self.root.get(name) else { return Ok(Vec::new()) };
        let expected =
            || format!("{}: expected [[{name}]], with two brackets on each side", self.place(array.span()));
        let tables = array.get_ref().as_array().ok_or_else(expected)?;
        if tables.len() > limit {
            return Err(format!(
                "{} has more [[{name}]] tables than the limit of {limit}",
                self.file.display()
            ));
        }
        let tables = tables.iter().map(|table| {
            let keys = table.get_ref().as_table().ok_or_else(expected)?;
            Ok((self.place(table.span()), self.read(keys, table.span(), None)?))
        });
        tables.collect()
    }

    fn read<T: Parser>(
        &self,
        table: &DeTable<'_>,
        span: Range<usize>,
        skipped: Option<&str>,
    ) -> Result<T, String> {
        let (command, mut words) = (T::command(), vec![String::new()]);
        for (key, value) in table.iter().filter(|(key, _)| Some(&**key.get_ref()) != skipped) {
            let at = |why: String| format!("{}: {why}", self.place(key.span()));
            let flag = command.get_arguments().find(|flag| is_called(flag, key.get_ref()));
            let flag = flag.ok_or_else(|| at(unknown(key.get_ref(), &command, skipped)))?;
            self.push_words(flag, value.get_ref(), &mut words)
                .map_err(|why| at(format!("`{}` {why}", key_of(flag))))?;
        }
        T::try_parse_from(words).map_err(|error| {
            let key = key_in(&error, ContextKind::InvalidArg);
            let span = table.keys().find(|given| *given.get_ref() == key).map_or(span, |given| given.span());
            format!("{}: `{key}` {}", self.place(span), complaint(&error))
        })
    }

    fn push_words(
        &self,
        flag: &Arg,
        value: &DeValue<'_>,
        words: &mut Vec<String>,
    ) -> Result<(), &'static str> {
        let long = flag.get_long().unwrap_or_default();
        let takes =
            |what: &str| flag.get_value_names().is_some_and(|names| names.iter().any(|name| name == what));
        let text = match value {
            DeValue::Boolean(is_on) if !flag.get_action().takes_values() => {
                words.extend(is_on.then(|| format!("--{long}")));
                return Ok(());
            }
            _ if !flag.get_action().takes_values() => return Err("must be true or false"),
            DeValue::Array(items) => {
                return items.iter().try_for_each(|item| self.push_words(flag, item.get_ref(), words));
            }
            DeValue::String(path) if takes("FILE") || takes("DIR") => {
                self.file.with_file_name("").join(&**path).to_string_lossy().into_owned()
            }
            DeValue::Table(pairs) if takes("NAME=VALUE") => {
                // In the file's order, since one option may depend on another.
                let mut pairs: Vec<_> = pairs.iter().collect();
                pairs.sort_by_key(|(name, _)| name.span().start);
                for (name, value) in pairs {
                    words.push(format!("--{long}={}={}", name.get_ref(), plain(value.get_ref())?));
                }
                return Ok(());
            }
            value => plain(value)?,
        };
        words.push(format!("--{long}={text}"));
        Ok(())
    }
}

fn unknown(key: &str, command: &Command, also: Option<&str>) -> String {
    let keys: Vec<_> = command.get_arguments().map(key_of).chain(also.map(String::from)).collect();
    let likeness = |known: &String| strsim::jaro_winkler(&key.to_lowercase(), known);
    match keys
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|known| likeness(known) > LIKENESS)
    {
        Some(known) => format!("there is no key {} here; did you mean `{known}`?", quote(key)),
        None => format!("there is no key {} here; the keys are {}", quote(key), keys.join(", ")),
    }
}

/// The key behind a flag that an error names as `--max-turns <N>`.
fn key_in(error: &clap::Error, context: ContextKind) -> String {
    let flag = match error.get(context) {
        Some(ContextValue::String(flag)) => Some(flag),
        Some(ContextValue::Strings(flags)) => flags.first(),
        _ => None,
    };
    flag.and_then(|flag| flag.trim_start_matches('-').split(' ').next()).unwrap_or_default().replace('-', "_")
}

fn complaint(error: &clap::Error) -> String {
    let value = error.get(ContextKind::InvalidValue).map(ToString::to_string).unwrap_or_default();
    match (error.kind(), std::error::Error::source(error), error.get(ContextKind::ValidValue)) {
        (ErrorKind::MissingRequiredArgument, ..) => "is missing from this table".to_owned(),
        (ErrorKind::ArgumentConflict, ..) => match key_in(error, ContextKind::PriorArg) {
            other if other == key_in(error, ContextKind::InvalidArg) => {
                "takes one value, not several".to_owned()
            }
            other => format!("cannot be given together with `{other}`"),
        },
        (_, Some(cause), _) => format!("cannot be {}: {cause}", quote(&value)),
        (_, _, Some(choices)) => format!("cannot be {}: expected one of {choices}", quote(&value)),
        _ => format!("cannot be {}", quote(&value)),
    }
}
