//! ARGREP: the indexes whose values pass some tests of their text.

use super::regex::Regex;
use super::{READS, index, limit, list};
use crate::commands::prelude::*;
use crate::glob::Glob;
use crate::types::Array;

pub const ROWS: &[Command] = &[Command::new("argrep", -6, argrep)
    .flags(READONLY)
    .keys(READS)
    .syntax(
        "key start end <EXACT string|MATCH string|GLOB pattern|RE pattern>... \
        [<AND|OR|LIMIT limit:int|WITHVALUES|NOCASE>...]",
    )
    .doc("8.8.0", "O(N) for the values in the range, per test", "Search the values in a range of an array.")];

const MOST_TESTS: usize = 250;
const LONGEST_REGEX: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Exact,
    Substring,
    Glob,
    Regex,
}

#[derive(Default)]
struct Query<'a> {
    tests: Vec<(Method, &'a [u8])>,
    needs_all: bool,
    any_case: bool,
    with_values: bool,
    limit: Option<usize>,
}

impl<'a> Query<'a> {
    fn parse(mut args: Args<'a>) -> Result<Self> {
        let mut query = Self::default();
        while let Some(option) = args.keyword() {
            match &*option {
                b"exact" => query.add(Method::Exact, args.word()?)?,
                b"match" => query.add(Method::Substring, args.word()?)?,
                b"glob" => query.add(Method::Glob, args.word()?)?,
                b"re" => query.add(Method::Regex, args.word()?)?,
                b"and" => query.needs_all = true,
                b"or" => query.needs_all = false,
                b"nocase" => query.any_case = true,
                b"withvalues" => query.with_values = true,
                b"limit" => query.limit = Some(limit(args.word()?)?),
                _ => return Err(Error::SYNTAX),
            }
        }
        if query.tests.is_empty() { Err(Error::SYNTAX) } else { Ok(query) }
    }

    fn add(&mut self, method: Method, text: &'a [u8]) -> Result<()> {
        if self.tests.len() == MOST_TESTS {
            return Err(format!("ERR too many predicates, maximum is {MOST_TESTS}").into());
        }
        if method == Method::Regex && text.len() > LONGEST_REGEX {
            return Err(format!("ERR regular expression is too long, maximum is {LONGEST_REGEX} bytes").into());
        }
        self.tests.push((method, text));
        Ok(())
    }
}

type Test<'a> = Box<dyn FnMut(&[u8]) -> bool + 'a>;

/// `room` is what the query's regular expressions may still take, once compiled.
fn prepare<'a>(method: Method, text: &'a [u8], any_case: bool, room: &mut usize) -> Result<Test<'a>> {
    let is_same = move |value: &[u8]| if any_case { value.eq_ignore_ascii_case(text) } else { value == text };
    Ok(match method {
        Method::Exact => Box::new(is_same),
        Method::Substring => Box::new(move |value| text.is_empty() || value.windows(text.len()).any(is_same)),
        Method::Glob => {
            let glob = Glob::new(text, any_case)?;
            Box::new(move |value| glob.matches(value))
        }
        Method::Regex if text.is_empty() => return Err(Error::new("ERR regular expression is empty")),
        Method::Regex => {
            let mut regex = Regex::new(text, any_case, room)?;
            Box::new(move |value| regex.is_found_in(value))
        }
    })
}

/// None stands for the highest index in use.
fn bound(word: &[u8]) -> Result<Option<u64>> {
    match word {
        b"-" => Ok(Some(0)),
        b"+" => Ok(None),
        _ => index(word).map(Some),
    }
}

fn argrep(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, start, end) = (args.word()?, bound(args.word()?)?, bound(args.word()?)?);
    let (query, mut room) = (Query::parse(args)?, Regex::ROOM);
    let tests = query.tests.iter().map(|&(method, text)| prepare(method, text, query.any_case, &mut room));
    let mut tests = tests.collect::<Result<Vec<_>>>()?;
    let Some(array) = cx.read::<Array>(key)? else { return Ok(out.array(0)) };
    let last = array.span() - 1;
    let found = array.walk(start.unwrap_or(last), end.unwrap_or(last)).filter(|(_, value)| {
        let mut verdicts = tests.iter_mut().map(|test| test(value));
        if query.needs_all { verdicts.all(|passed| passed) } else { verdicts.any(|passed| passed) }
    });
    Ok(list(out, &mut found.take(query.limit.unwrap_or(usize::MAX)), query.with_values))
}
