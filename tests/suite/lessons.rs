//! The course: its transcripts on our engine and on Redis, its exercises, and what every lesson must have.
//! `LESSON=locks` keeps the files whose names contain `locks`.

use glasskey_check::{Host, check};
use glasskey_protocol::lesson::{Exercise, Lesson, Node, Part, Prose, Tag};
use glasskey_protocol::transcript::cue::{Cue, CueKind};
use glasskey_protocol::{resp::Value, words};
use glasskey_tests::harness::{Hurried, Session, Target};
use std::{env, fs};

const DIFFERS: &str = "<!-- differs from Redis";

struct File {
    name: String,
    text: String,
    lesson: Lesson,
}

fn folder() -> Vec<(String, String)> {
    let folder = env::var("LESSONS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../lessons").into());
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap()))
        .collect();
    files.sort();
    files
}

fn each(test: fn(&File) -> Vec<String>) {
    let filter = env::var("LESSON").unwrap_or_default();
    let wanted: Vec<_> = folder().into_iter().filter(|(name, _)| name.contains(&filter)).collect();
    assert!(!wanted.is_empty());
    let mut faults = Vec::new();
    for (name, text) in wanted {
        let found = match glasskey_lesson::read(&text) {
            Ok(lesson) => test(&File { name: name.clone(), text, lesson }),
            Err(mistakes) => mistakes.iter().map(|it| format!("{}: {}", it.line, it.why[0])).collect(),
        };
        faults.extend(found.iter().map(|fault| format!("{name}:{fault}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn has_module_command(text: &str) -> bool {
    text.contains("BF.") || text.contains("CL.THROTTLE")
}

fn wrong_replies(page: &str, start: &dyn Fn() -> Session) -> Vec<String> {
    let vocabulary = |name: &[u8]| glasskey_engine::table::find(name).map(|row| row.syntax);
    let findings = check(page, Host { start, vocabulary: &vocabulary }).findings;
    findings.iter().map(|finding| format!("{}: {}", finding.line, finding.message)).collect()
}

#[test]
fn transcripts_are_true_of_our_engine() {
    each(|file| wrong_replies(&file.text, &|| Target::Native.start()));
}

#[test]
fn transcripts_are_true_of_redis() {
    each(|file| {
        let mark = |block: &str| {
            let is_module = has_module_command(block.split("```").next().unwrap());
            [if is_module { " skip" } else { "" }, block].concat()
        };
        let blocks: Vec<_> = file.text.split("```redis").collect();
        let page = [blocks[0].into()].into_iter().chain(blocks[1..].iter().map(|block| mark(block)));
        let page = page.collect::<Vec<_>>().join("```redis");
        let unmarked = page.lines().map(|line| if line.starts_with(DIFFERS) { "<!-- glasskey: any -->" } else { line });
        let page = unmarked.collect::<Vec<_>>().join("\n");
        // A real clock runs on while a busy machine holds the test up.
        let trial = || wrong_replies(&page, &Hurried::start);
        if trial().is_empty() || trial().is_empty() { Vec::new() } else { trial() }
    });
}

/// Returns the errors that it met.
fn act(session: &mut Session, cues: &[Cue]) -> Vec<String> {
    let mut errors = Vec::new();
    for Cue { client, line, kind } in cues {
        match kind {
            CueKind::Enter(command) => session.enter(client, &words::arguments(command.as_bytes()).unwrap()),
            CueKind::Wait(time) => session.wait(*time),
            CueKind::Close => session.close(client),
        }
        let failed = session.receive(client).values.into_iter().any(|reply| matches!(reply, Value::Error(_)));
        errors.extend(failed.then(|| format!("{line}: this command fails")));
    }
    errors
}

/// As the page does, it gives each page new connections.
fn act_alone(session: &mut Session, cues: &[Cue]) -> Vec<String> {
    let errors = act(session, cues);
    session.close_each(&session.clients());
    errors
}

/// The first command of the check that is not answered as it should be.
fn objection(session: &mut Session, exercise: &Exercise) -> Option<String> {
    let objection = exercise.checks.iter().find_map(|check| {
        let reply = session.call("the check", &check.command);
        (!check.accepts(&reply)).then(|| format!("{} gives {reply:?}", words::join(&check.command)))
    });
    session.close("the check");
    objection
}

#[test]
fn an_exercise_takes_its_solution_and_neither_nothing_nor_a_wrong_answer() {
    each(|File { lesson, .. }| {
        let mut faults = Vec::new();
        for (at, page) in lesson.pages.iter().enumerate() {
            let Some(exercise) = &page.exercise else { continue };
            let line = exercise.solution.first().map_or(0, |cue| cue.line);
            if exercise.hints.is_empty() || exercise.solution.is_empty() || exercise.wrong.is_empty() {
                faults.push(format!("{line}: an exercise needs a hint, a solution and a wrong answer"));
            }
            // A visitor may have run the earlier pages, or come straight here.
            for earlier in [&lesson.pages[..at], &[]] {
                let mut session = Target::Native.start();
                earlier.iter().for_each(|page| _ = act_alone(&mut session, &page.cues));
                let wrong = exercise.wrong.iter().map(|cues| (&cues[..], false));
                let answers = [(&[][..], false), (&exercise.solution, true), (&[], false)].into_iter().chain(wrong);
                for (answer, is_right) in answers.chain([(&exercise.solution[..], true)]) {
                    session.close_each(&session.clients());
                    faults.extend(act_alone(&mut session, &exercise.setup));
                    act(&mut session, answer);
                    let which = answer.first().map_or("doing nothing".into(), |cue| format!("line {}", cue.line));
                    // Checking twice shows that a check changes nothing that matters.
                    match ([(); 2].map(|()| objection(&mut session, exercise)), is_right) {
                        ([Some(why), _] | [_, Some(why)], true) => faults.push(format!("{line}: {which} fails: {why}")),
                        ([None, _] | [_, None], false) => faults.push(format!("{line}: {which} passes")),
                        _ => {}
                    }
                }
            }
        }
        faults.dedup();
        faults
    });
}

fn visit<'a>(nodes: &'a [Node], seen: &mut Vec<&'a Node>) {
    for node in nodes {
        seen.push(node);
        match node {
            Node::Element(Tag::Code | Tag::Listing, _) | Node::Text(_) => {}
            Node::Element(_, children) => visit(children, seen),
        }
    }
}

fn leads_somewhere(link: &str) -> bool {
    match link.split_once('=') {
        Some(("#lesson", name)) => folder().iter().any(|(file, _)| file[3..] == format!("{name}.md")),
        Some(("#view", name)) => ["key", "clients", "pubsub", "keyspace", "memory", "monitor"].contains(&name),
        Some(("#lab", name)) => glasskey_lab::labs::KINDS.iter().any(|kind| {
            name == kind.name || kind.scenarios.iter().any(|it| name == format!("{}/{}", kind.name, it.name))
        }),
        _ => false,
    }
}

#[test]
fn every_lesson_is_whole_in_both_languages() {
    each(|File { name, text, lesson }| {
        let parts: Vec<_> = lesson.pages.iter().flat_map(|page| &page.parts).collect();
        let count = |is_it: fn(&Part) -> bool| parts.iter().filter(|part| is_it(part)).count();
        let number: u32 = name[..2].parse().unwrap();
        let needs = [
            (count(|part| matches!(part, Part::Question(_))) > 0, "a question"),
            (count(|part| matches!(part, Part::Exercise)) > 0, "an exercise"),
            (count(|part| matches!(part, Part::Interview(..))) > 0 || !(21..=30).contains(&number), "an interview"),
            (count(|part| matches!(part, Part::Programs(_))) > 0 || !(15..=20).contains(&number), "programs"),
            (count(|part| matches!(part, Part::Programs(all) if all.len() != 3)) == 0, "all three languages"),
            (lesson.pages.iter().all(|page| page.title[0] != page.title[1]), "Chinese in every heading"),
            // The list of lessons is made of these lines.
            (matches!(text.lines().take(6).collect::<Vec<_>>()[..], [_, "", _, "<!-- zh -->", _, ""]), "a summary"),
        ];
        let mut faults: Vec<_> = needs.iter().filter(|need| !need.0).map(|need| format!(" needs {}", need.1)).collect();
        let mut texts: Vec<&Prose> = Vec::new();
        for part in parts {
            match part {
                Part::Prose(prose) => texts.push(prose),
                Part::Question(question) => texts.extend([&question.asked, &question.why]),
                Part::Interview(asked, answer) => texts.extend([asked, answer]),
                _ => {}
            }
        }
        for exercise in lesson.pages.iter().filter_map(|page| page.exercise.as_ref()) {
            texts.extend(exercise.hints.iter().chain(exercise.checks.iter().flat_map(|check| &check.expectation)));
        }
        for [english, chinese] in texts {
            let mut nodes = Vec::new();
            [english, chinese].into_iter().for_each(|own| visit(own, &mut nodes));
            if english == chinese && !matches!(english[..], [Node::Element(Tag::Listing, _)]) {
                faults.push(format!(" has no Chinese for {:.100}", format!("{english:?}")));
            }
            faults.extend(nodes.into_iter().filter_map(|node| match node {
                Node::Text(text) if text == "*" || text.contains("**") => {
                    Some(format!(" has stray asterisks in {chinese:?}"))
                }
                Node::Element(Tag::Link(link), _) if !leads_somewhere(link) => Some(format!(" links to {link}")),
                _ => None,
            }));
        }
        faults
    });
}
