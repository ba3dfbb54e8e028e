//! Reads the named data sets, which `web/ui/datasets/` holds and the build joins into one file.
//!
//! `@set NAME` begins one, and `@try COMMAND | English | 中文` suggests a command that only reads. Any other line is a
//! `#` comment or a command. The commands of one key follow each other, and the first has the key as its second word.

pub const FILE: &str = "datasets.txt";

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub line: String,
    pub english: String,
    pub chinese: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataSet {
    /// Each key, and the lines that make it. The inspector is left on the last.
    pub keys: Vec<(String, String)>,
    pub suggestions: Vec<Suggestion>,
}

pub fn find(text: &str, name: &str) -> Option<DataSet> {
    let lines = text.lines().skip_while(|line| line.strip_prefix("@set ") != Some(name)).skip(1);
    let mut set = DataSet::default();
    for line in lines.take_while(|line| !line.starts_with("@set ")).filter(|line| !line.starts_with('#')) {
        if let Some(suggestion) = line.strip_prefix("@try ") {
            let mut parts = suggestion.split(" | ").map(String::from);
            set.suggestions.push(Suggestion { line: parts.next()?, english: parts.next()?, chinese: parts.next()? });
            continue;
        }
        let Some(key) = line.split(' ').nth(if line.starts_with("XGROUP ") { 2 } else { 1 }) else { continue };
        match set.keys.last_mut().filter(|(last, _)| last == key) {
            Some((_, lines)) => *lines += &format!("\n{line}"),
            None => set.keys.push((key.into(), line.into())),
        }
    }
    Some(set).filter(|set| !set.keys.is_empty())
}
