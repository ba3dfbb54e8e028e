use super::*;
use glasskey_protocol::lesson::{Node, Tag};
use glasskey_protocol::resp::Value;

fn outline(nodes: &[Node]) -> String {
    let shown = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(Tag::Paragraph, children) => outline(children) + ";",
        Node::Element(tag, children) => format!("{tag:?}[{}]", outline(children)),
    };
    nodes.iter().map(shown).collect()
}

fn prose_of(markdown: &str) -> Vec<[String; 2]> {
    let parts = read(format!("# T\n\n{markdown}")).unwrap().pages.remove(0).parts.into_iter();
    parts
        .filter_map(|part| if let Part::Prose(prose) = part { Some(prose.map(|it| outline(&it))) } else { None })
        .collect()
}

#[test]
fn chinese_lasts_until_a_fence_and_what_has_none_is_shared() {
    let prose = prose_of("- a\n<!-- zh -->\n甲\n\n乙\n```redis\nPING\n```\nb\n```sh\nls\n```");
    let listing = "Listing[ls\n]";
    assert_eq!(prose, [["Bullets[Item[a]]", "甲;乙;"], ["b;", "b;"], [listing, listing]]);
}

#[test]
fn nothing_can_run_or_be_fetched() {
    let markdown = "<script>a()</script>\n\n<img src=x> ![cat](https://a.test/c.png) [go](javascript:a()) \
        [near](//a.test) [out](https://a.test) [lab](#lab=cluster)";
    let expected = "Listing[<script>a()</script>\n]<img src=x> cat go near \
        Link(\"https://a.test\")[out] Link(\"#lab=cluster\")[lab];";
    assert_eq!(prose_of(markdown)[0][0], expected);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "# T | 题\n\n## A\n\n~~~Redis\nann> EVAL \"\n  return 1\" 0\n(integer) 1\n@wait 5\n~~~\n\n## B\n";
    let lesson = read(clean).unwrap();
    assert_eq!((&*lesson.title[1], lesson.pages.len(), lesson.pages[0].cues[1].line), ("题", 2, 9));
    assert_eq!(read(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap(), lesson);
    assert_eq!(read(clean.replace('\n', "\r").replace(" 0\r", " 0 \r")).unwrap(), lesson);
    assert_eq!(read(format!("---\ntags: x\n---\n{clean}")).unwrap().title, lesson.title);
}

#[test]
fn a_check_takes_the_comment_above_it_and_any_spelling_of_a_reply() {
    let check =
        "```check\n# One | 一\n> DEL t\n> GET k\n\"臺\"\n# Two\n@unordered\n> SMEMBERS s\n1) \"a\"\n2) \"b\"\n```";
    let checks = read(format!("# T\n{check}")).unwrap().pages.remove(0).exercise.unwrap().checks;
    let expected = checks.iter().map(|check| check.expectation.as_ref().map_or("ditto".into(), |it| outline(&it[1])));
    assert_eq!(expected.collect::<Vec<_>>(), ["一", "ditto", "Two"]);
    let bulk = |text: &str| Value::Bulk(text.into());
    assert!(checks[0].accepts(&Value::Integer(7)) && checks[1].accepts(&bulk("臺")) && !checks[1].accepts(&Value::Nil));
    assert!(checks[2].accepts(&Value::Array(vec![bulk("b"), bulk("a")])));
}

#[test]
fn each_mistake_has_its_line() {
    for (text, line, word) in [
        ("no title", 1, "title"),
        ("# T\n\n# U", 3, "one title"),
        ("# T\n<!-- lesson: fast -->", 2, "paused"),
        ("# T\n```redis\n> GET a\n\n> GET \"a\n```", 5, "never closed"),
        ("# T\n\n```redis\n> GET a\n\n## Next", 3, "fence is never closed"),
        ("# T\n```redis\n> GET a\n\nwords\n```", 5, "neither"),
        ("# T\n```redis\n@sleep 1\n```", 3, "directive"),
        ("# T\n```check\n> GET\u{a0}a\n(nil)\n```", 3, "no-break"),
        ("# T\n```redis\n```", 2, "no command"),
        ("# T\n1. a\n   ```redis\n   PING\n   ```", 3, "margin"),
        ("# T\n```redis\na> PING\nb> PING\nc> PING\nd> PING\ne> PING\n```", 7, "four clients"),
        ("# T\na\n<!-- zh -->\nb\n<!-- zh -->\nc", 5, "begun already"),
        ("# T\n```question\nWhy?\n- a\n- b\n```", 2, "right one"),
        ("# T\n```question\n+ a\n- b\n```", 3, "asks it"),
        ("# T\n```interview\nWhy?\n```", 2, "answer under"),
        ("# T\n\n```solution\nPING\n```\n## Next", 3, "no “check”"),
        ("# T\n```check\n> PING\n```", 2, "needs the reply"),
        ("# T\n```check\nGET a\n\"1\"\n```", 3, "after a prompt"),
        ("# T\n```check\n> PING\nPONG\n```\n```check\n> PING\nPONG\n```", 6, "one exercise"),
        (&format!("# T\n{}", ">".repeat(100_000)), 2, "too deeply"),
        (&format!("# T\n\n{}\n{}\n{}", "|a".repeat(500), "|-".repeat(500), "x\n".repeat(500)), 44, "20,000 cells"),
        (&"a".repeat(LARGEST + 1), 1, "256 kB"),
    ] {
        let mistakes = read(text).unwrap_err();
        assert!(mistakes.iter().any(|it| it.line == line && it.why[0].contains(word)), "{text:.60}: {mistakes:?}");
    }
    assert_eq!(read(b"# T\n\xbf\xce").unwrap_err()[0].line, 2);
}
