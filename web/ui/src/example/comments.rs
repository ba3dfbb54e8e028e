//! What an example's text says besides its commands and replies, which stays in view when it is run.

use crate::console::play::{Comment, Cue, CueKind};
use crate::i18n::Language;
use glasskey_protocol::format::prints_raw;
use glasskey_protocol::paste::{Statement, Vocabulary, is_reply};
use glasskey_protocol::transcript::is_remark;

strings! {
    template: "(a template: press Edit to fill it in)", "（语法模板：点击“编辑”填写后再运行）";
}

/// Leaves out the syntax templates, such as `DEL key [key ...]`. One with a reply under it was meant as it stands.
pub fn runnable(text: &str, cues: &[Cue], vocabulary: Vocabulary) -> Vec<Cue> {
    let lines: Vec<_> = text.lines().collect();
    let is_template = |cue: &Cue| {
        matches!(&cue.kind, CueKind::Enter(line) if Statement::new(line, vocabulary).placeholder().is_some())
            && !lines.get(cue.line).is_some_and(|next| is_reply(next.trim()))
    };
    cues.iter().filter(|cue| !is_template(cue)).cloned().collect()
}

/// `played` are those of `cues` that are [`runnable`].
pub fn of(text: &str, cues: &[Cue], played: &[Cue], language: Language) -> Vec<Comment> {
    let (mut cues, mut played) = (cues.iter().peekable(), played.iter().peekable());
    let (mut comments, mut resumes, mut is_report) = (Vec::new(), 0, false);
    let lines: Vec<_> = text.lines().collect();
    for (written, line) in lines.iter().zip(1..) {
        let mut add = |text: &str| comments.extend((!text.is_empty()).then(|| Comment { line, text: text.into() }));
        while let Some(cue) = cues.next_if(|cue| cue.line == line) {
            let is_played = played.next_if(|played| *played == cue).is_some();
            match &cue.kind {
                CueKind::Enter(command) if is_played => {
                    resumes = line + command.lines().count();
                    is_report = prints_raw(&command.split(' ').collect::<Vec<_>>());
                    add(written.split_once(command).map_or("", |(_, rest)| from_sign(rest)));
                }
                CueKind::Enter(command) => add(&[command, " ", Text(language).template()].concat()),
                CueKind::Wait(_) | CueKind::Close => {}
            }
            resumes = resumes.max(line + 1);
        }
        // INFO's headings look like comments.
        let is_heading = is_report && lines.get(line).is_some_and(|next| is_field(next.trim()));
        if line >= resumes && !is_heading {
            add(if is_remark(written) { written.trim() } else { after_reply(written) });
        }
    }
    comments
}

fn is_field(line: &str) -> bool {
    line.split_once(':').is_some_and(|(name, _)| !name.contains([' ', '.', '>']))
}

fn from_sign(rest: &str) -> &str {
    Some(rest.trim()).filter(|rest| !rest.starts_with(['\\', ';'])).unwrap_or_default()
}

/// A `# remark` after a value.
fn after_reply(line: &str) -> &str {
    let unquoted = line.rfind('"').unwrap_or(0);
    let (value, remark) = line.split_at(line[unquoted..].find(" # ").map_or(line.len(), |at| unquoted + at));
    if is_reply(value.trim()) && !value.contains("(error)") { remark.trim() } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::cues::read;

    #[test]
    fn comments_keep_their_lines_and_replies_are_not_among_them() {
        let known = [("get", "key"), ("del", "key..."), ("info", "")];
        let vocabulary =
            |name: &[u8]| known.iter().find(|row| name.eq_ignore_ascii_case(row.0.as_bytes())).map(|row| row.1);
        let text = "# Why\n> GET a // one\n\"x # y\" # two\n> DEL key [key ...]\n@wait 10500\n\
                    > INFO keyspace\n# Keyspace\ndb0:keys=1\n\n# End";
        let cues = read(text, &vocabulary).unwrap();
        let played = runnable(text, &cues, &vocabulary);
        assert_eq!(played.iter().map(|cue| cue.line).collect::<Vec<_>>(), [2, 5, 6]);
        let comments = of(text, &cues, &played, Language::default());
        let template = "DEL key [key ...] (a template: press Edit to fill it in)";
        assert_eq!(
            comments.iter().map(|comment| (comment.line, &*comment.text)).collect::<Vec<_>>(),
            [(1, "# Why"), (2, "// one"), (3, "# two"), (4, template), (10, "# End")]
        );
    }
}
