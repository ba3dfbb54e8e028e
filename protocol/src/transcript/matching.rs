//! Decides whether a printed reply is the one that a transcript shows.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Match {
    /// Line for line. In the transcript, `{*}` stands for any text and `{1..9}` for an integer in that range.
    #[default]
    Exact,
    /// `@unordered`, or `@unordered 2` for pairs: runs of this many lines may swap places.
    Unordered(usize),
    /// `@varies`: the same layout and types, with any values.
    Varies,
    /// `@any`: anything but an error, for a reply that describes the server itself.
    Any,
}

impl Match {
    pub(super) fn from_mark(mark: &str, detail: &str) -> Option<Match> {
        match (mark, detail) {
            ("any", "") => Some(Match::Any),
            ("varies", "") => Some(Match::Varies),
            ("unordered", "") => Some(Match::Unordered(1)),
            ("unordered", run) => run.parse().ok().filter(|&run| run > 0).map(Match::Unordered),
            _ => None,
        }
    }

    pub fn accepts(self, shown: &[&str], printed: &[&str]) -> bool {
        match self {
            Match::Exact => shown.len() == printed.len() && shown.iter().zip(printed).all(|(a, b)| fits(a, b)),
            Match::Unordered(run) => in_any_order(shown, run) == in_any_order(printed, run),
            Match::Varies => shape(shown) == shape(printed),
            Match::Any => printed.first().is_some_and(|line| !line.starts_with("(error)")),
        }
    }
}

/// Whether a line is the one shown, which may have wildcards.
pub fn fits(pattern: &str, line: &str) -> bool {
    let (mut pattern, mut line) = (pattern.as_bytes(), line.as_bytes());
    // As in a glob, only the last `{*}` ever needs to take more.
    let mut retry = None;
    while !(pattern.is_empty() && line.is_empty()) {
        if let Some(after) = pattern.strip_prefix(b"{*}") {
            (pattern, retry) = (after, Some((after, line)));
        } else if let Some(rests) = fit_one(pattern, line) {
            (pattern, line) = rests;
        } else if let Some((after, [_, later @ ..])) = retry {
            (pattern, line, retry) = (after, later, Some((after, later)));
        } else {
            return false;
        }
    }
    true
}

/// The rest of each, if the line begins with the pattern's first byte or with an integer in its first range.
fn fit_one<'a>(pattern: &'a [u8], line: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    if pattern.first()? == line.first()? {
        return Some((&pattern[1..], &line[1..]));
    }
    let (low, pattern) = integer(pattern.strip_prefix(b"{")?)?;
    let (high, pattern) = integer(pattern.strip_prefix(b"..")?)?;
    let (number, line) = integer(line)?;
    (low..=high).contains(&number).then_some((pattern.strip_prefix(b"}")?, line))
}

fn integer(text: &[u8]) -> Option<(i64, &[u8])> {
    /// One more than any that fits.
    const DIGITS: usize = 20;
    let sign = usize::from(text.starts_with(b"-"));
    let digits = text[sign..].iter().take(DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
    let (number, rest) = text.split_at(sign + digits);
    Some((str::from_utf8(number).ok()?.parse().ok()?, rest))
}

/// A line's leading indices, such as `2) 1~ `, and the value after them.
pub fn split_indices(line: &str) -> (&str, &str) {
    let mut value = line;
    while let Some(number) = value.trim_start().strip_prefix(|c: char| c.is_ascii_digit())
        && let Some(rest) = number.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix([')', '~', '#'])
    {
        value = rest.trim_start();
    }
    line.split_at(line.len() - value.len())
}

/// Runs are counted from the end, so that the cursor of a SCAN reply stands alone.
fn in_any_order<'a>(lines: &[&'a str], run: usize) -> (Vec<&'a str>, Vec<String>) {
    let (indices, values): (Vec<_>, Vec<_>) = lines.iter().map(|line| split_indices(line)).unzip();
    let mut runs: Vec<String> = values.rchunks(run).map(|run| run.join("\n")).collect();
    runs.sort_unstable();
    (indices, runs)
}

/// What a printed value says of its type: a quote, `(integer` or nothing.
pub fn type_label(value: &str) -> &str {
    match value.as_bytes().first() {
        Some(b'"') => "\"",
        Some(b'(') => value.split_once(')').map_or("", |(label, _)| label),
        _ => "",
    }
}

/// Each line's indices and type label. A report of any length counts as one line.
fn shape<'a>(lines: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let mut shape: Vec<_> =
        lines.iter().map(|line| split_indices(line)).map(|(at, value)| (at, type_label(value))).collect();
    shape.dedup_by(|a, b| a == b && *a == ("", ""));
    shape
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(matching: Match, shown: &str, printed: &str) -> bool {
        matching.accepts(&shown.lines().collect::<Vec<_>>(), &printed.lines().collect::<Vec<_>>())
    }

    #[test]
    fn wildcards_stand_for_text_and_ranges() {
        assert!(accepts(Match::Exact, "(integer) {-2..100}", "(integer) -1"));
        assert!(!accepts(Match::Exact, "(integer) {90..100}", "(integer) 101"));
        assert!(accepts(Match::Exact, "id={*} db=0 {tag}", "id=臺 7 db=0 {tag}"));
        assert!(!accepts(Match::Exact, "id={*} db=0", "id=7 db=1"));
        assert!(!accepts(Match::Exact, "OK", "OK\nOK"));
    }

    #[test]
    fn many_wildcards_neither_explode_nor_recurse() {
        assert!(!fits(&("{*}a".repeat(60) + "b"), &"a".repeat(200)));
        assert!(fits(&"{".repeat(200_000), &"{".repeat(200_000)));
        assert!(fits(&"{1..2} ".repeat(100_000), &"2 ".repeat(100_000)));
    }

    #[test]
    fn unordered_runs_keep_their_partners_and_their_container() {
        let shown = "1) \"0\"\n2) 1) a\n   2) 1\n   3) b\n   4) 2";
        assert!(accepts(Match::Unordered(2), shown, "1) \"0\"\n2) 1) b\n   2) 2\n   3) a\n   4) 1"));
        assert!(!accepts(Match::Unordered(2), shown, "1) \"0\"\n2) 1) b\n   2) 1\n   3) a\n   4) 2"));
        assert!(!accepts(Match::Unordered(1), "1) a\n2) b", "1~ b\n2~ a"));
    }

    #[test]
    fn a_varying_reply_keeps_its_types() {
        assert!(accepts(Match::Varies, "1) \"a\"\n2) (integer) 1", "1) \"b\"\n2) (integer) 2"));
        assert!(accepts(Match::Varies, "# Server\na:1", "b:2"));
        assert!(!accepts(Match::Varies, "(integer) 1", "(error) ERR no"));
        assert!(!accepts(Match::Varies, "1) \"a\"", "1) \"a\"\n2) \"a\""));
    }

    #[test]
    fn any_reply_excludes_an_error() {
        assert!(accepts(Match::Any, "", "1) \"a\"") && !accepts(Match::Any, "", "(error) ERR no"));
    }
}
