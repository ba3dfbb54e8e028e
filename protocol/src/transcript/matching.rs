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
    let Some((before, rest)) = pattern.split_once('{') else { return pattern == line };
    let Some(line) = line.strip_prefix(before) else { return false };
    match rest.split_once('}') {
        Some(("*", after)) => (0..=line.len()).filter_map(|at| line.get(at..)).any(|tail| fits(after, tail)),
        Some((range, after))
            if let Some((low, high)) = range.split_once("..")
                && let (Ok(low), Ok(high)) = (low.parse::<i64>(), high.parse())
                && !line.starts_with('{') =>
        {
            let sign = usize::from(line.starts_with('-'));
            let (number, tail) = line.split_at(sign + line[sign..].bytes().take_while(u8::is_ascii_digit).count());
            number.parse().is_ok_and(|number| (low..=high).contains(&number)) && fits(after, tail)
        }
        _ => line.strip_prefix('{').is_some_and(|tail| fits(rest, tail)),
    }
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
