//! The pipelining lab's scenarios.

use super::racer::Racer;
use super::{LANES, build, is_over, millis, racer};
use crate::{Action, Beat, Bench, Scenario};
use glasskey_engine::Value;
use glasskey_language::Language;

strings! {
    race: "The race", "赛跑";
    rules: "Both clients will send the same 20 commands. One waits for each reply; the other sends them all at once.",
        "两个客户端将发送同样的 20 条命令。一个等到回复才发下一条，另一个一次全部发出。";
    waiting: "Watch the upper link: it carries one command at a time, and its server is idle nearly always.",
        "看上面的链路：每次只有一条命令在路上，它的服务器几乎一直空闲。";
    times(slow: &str, fast: &str): "One by one took {slow} ms, and pipelined {fast} ms.", "逐条发送用了 {slow} 毫秒，管道用了 {fast} 毫秒。";
    unfinished: "A client did not finish, so there are no times to compare.", "有客户端没有完成，无法比较用时。";
    lesson: "The time goes on round trips, not on commands.", "时间花在往返上，而不是命令上。";
    distance: "Near and far", "近与远";
    near: "First the servers are close by, 25 ms away.", "先让服务器离得近一些，单程 25 毫秒。";
    far: "Now they move to another continent, 400 ms away.", "现在把它们搬到另一个大洲，单程 400 毫秒。";
    farther: "One by one pays the distance for every command; a pipeline pays it once.", "逐条发送的每条命令都要为距离付出代价，管道只付一次。";
    batches: "How large a batch?", "每批多少条？";
    pairs: "A pipeline need not hold everything. Try two commands at a time.", "管道不必装下全部命令。先试试每批两条。";
    tens: "Now ten at a time.", "现在每批十条。";
    enough: "Most of the gain comes early. A huge batch adds little, and its replies wait in the server's memory.",
        "大部分收益来自最初的几倍。过大的批次收益很小，回复还会堆积在服务器内存里。";
    atomic: "Not a transaction", "不是事务";
    counting: "The lower client will send all 20 commands as one pipeline, over a slow link. A long pipeline never fits in one packet: this one takes two.",
        "下面的客户端将通过一条很慢的链路，用一个管道发出全部 20 条命令。长管道装不进一个数据包：这一个分成两包。";
    intruder: "The server has run the first half, and the second is still on its way. Another client adds 100 to the same key.",
        "服务器已执行完前一半，后一半还在路上。这时另一个客户端给同一个键加了 100。";
    jumped(from: i64, to: i64): "The replies jump from {from} to {to}: the other client got into the middle of the pipeline. A pipeline only saves waiting. To keep others out, use MULTI or a script.",
        "回复从 {from} 跳到了 {to}：另一个客户端插到了管道中间。管道只是省去等待；要防止别人插入，请用 MULTI 或脚本。";
    unbroken: "This time nothing got in between, but nothing promised that. To keep others out, use MULTI or a script.",
        "这一次没有命令插进来，但这并无保证。要防止别人插入，请用 MULTI 或脚本。";
}

fn turn(bench: &mut Bench, knob: &str, value: i64) {
    bench.perform(&Action::Knob(knob.into(), value));
}

fn result(bench: &Bench, language: Language, then: &str) -> String {
    let text = Text(language);
    match racer(&bench.world, 0).took.zip(racer(&bench.world, 1).took) {
        Some((slow, fast)) => [&text.times(&millis(slow), &millis(fast)), then].join(language.pick(" ", "")),
        None => text.unfinished().into(),
    }
}

/// The first two replies of the pipelined client that are not consecutive.
fn jump(bench: &Bench) -> Option<(i64, i64)> {
    racer(&bench.world, 1).replies.windows(2).find_map(|pair| match *pair {
        [Value::Integer(from), Value::Integer(to)] if from.checked_add(1) != Some(to) => Some((from, to)),
        _ => None,
    })
}

const OVER: Beat = Beat::after(3_000).until(|bench| is_over(&bench.world));

pub const ALL: &[Scenario] = &[
    Scenario {
        name: "race",
        title: |language| Text(language).race(),
        build: Some(build),
        beats: &[
            Beat::after(0).say(|_, language| Text(language).rules().into()),
            Beat::after(5_000).act(|bench| turn(bench, "race", 0)),
            Beat::after(1_000).say(|_, language| Text(language).waiting().into()),
            OVER.say(|bench, language| result(bench, language, Text(language).lesson())),
        ],
    },
    Scenario {
        name: "distance",
        title: |language| Text(language).distance(),
        build: Some(build),
        beats: &[
            Beat::after(0).act(|bench| turn(bench, "delay", 25)).say(|_, language| Text(language).near().into()),
            OVER.say(|bench, language| result(bench, language, Text(language).far())),
            Beat::after(5_000).act(|bench| turn(bench, "delay", 400)),
            OVER.say(|bench, language| result(bench, language, Text(language).farther())),
        ],
    },
    Scenario {
        name: "batches",
        title: |language| Text(language).batches(),
        build: Some(build),
        beats: &[
            Beat::after(0).act(|bench| turn(bench, "batch", 2)).say(|_, language| Text(language).pairs().into()),
            OVER.say(|bench, language| result(bench, language, Text(language).tens())),
            Beat::after(5_000).act(|bench| turn(bench, "batch", 10)),
            OVER.say(|bench, language| result(bench, language, Text(language).enough())),
        ],
    },
    Scenario {
        name: "not-atomic",
        title: |language| Text(language).atomic(),
        build: Some(build),
        beats: &[
            Beat::after(0).act(|bench| bench.world.perform(&Action::Delay(LANES[1][0], LANES[1][1], 800))),
            Beat::after(0).say(|_, language| Text(language).counting().into()),
            Beat::after(6_000).act(|bench| {
                bench.world.with(LANES[1][0], |racer: &mut Racer, _| racer.gap = Some(1_200));
                turn(bench, "race", 0);
            }),
            Beat::after(1_400)
                .act(|bench| bench.world.run(LANES[1][1], "INCRBY visits 100"))
                .say(|_, language| Text(language).intruder().into()),
            OVER.say(|bench, language| match jump(bench) {
                Some((from, to)) => Text(language).jumped(from, to),
                None => Text(language).unbroken().into(),
            }),
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::super::KIND;
    use super::*;
    use crate::Run;

    fn played(scenario: usize) -> Bench {
        let mut run = Run::new(&KIND, Some(&ALL[scenario]), 1);
        assert!(run.pass_until(60_000, &|run| run.beats_left() == 0));
        run.bench
    }

    #[test]
    fn a_race_takes_as_long_as_its_round_trips_and_gets_the_same_replies() {
        for (scenario, times) in [[6_000, 300], [16_000, 800], [6_000, 600]].into_iter().enumerate() {
            let world = played(scenario).world;
            assert_eq!([0, 1].map(|lane| racer(&world, lane).took), times.map(Some));
            let counted: Vec<_> = (1..=20).map(Value::Integer).collect();
            assert_eq!([0, 1].map(|lane| &racer(&world, lane).replies), [&counted; 2]);
        }
    }

    #[test]
    fn another_client_gets_into_the_middle_of_one_pipeline() {
        let bench = played(3);
        assert_eq!((jump(&bench), racer(&bench.world, 1).trips), (Some((10, 111)), 1));
    }
}
