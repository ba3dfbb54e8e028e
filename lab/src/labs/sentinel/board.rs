//! Beside the map: a failover's steps with their tallies, the replicas as a leader weighs them, and the latest writes.

use super::inquiry::Bid;
use super::ledger::fates;
use super::{SERVERS, Watch, beliefs, quorum, upstream};
use crate::app::Fate;
use crate::map::Point;
use crate::sentinel::{Phase, Standing, standing};
use crate::{Sight, World};
use glasskey_drawings::label::clip_end;
use glasskey_drawings::{Scene, Sprite};
use glasskey_language::readable::number;

strings! {
    calm: "The steps of a failover", "故障转移的步骤";
    troubled(primary: &str): "Is {primary} to be replaced?", "要替换 {primary} 吗？";
    replaced(old: &str, new: &str): "The last failover: {old} to {new}", "上一次故障转移：{old} → {new}";
    suspect: "Suspect", "怀疑";
    agree: "Agree", "确认";
    elect: "Elect", "选举";
    choose: "Choose", "挑选";
    promote: "Promote", "提升";
    spread: "Spread", "传播";
    repoint: "Repoint", "切换副本";
    suspecting(count: usize, all: usize): "sdown on {count} of {all}", "{all} 个中 {count} 个主观下线";
    agreeing(count: usize, quorum: usize): "{count} agree; quorum is {quorum}", "{count} 个同意，法定人数 {quorum}";
    votes_needed(needed: usize, all: usize): "a leader needs {needed} of {all}", "领导者需要 {all} 票中的 {needed} 票";
    votes(name: &str, votes: usize, needed: usize, epoch: i64): "epoch {epoch}: {name} has {votes}, needs {needed}", "纪元 {epoch}：{name} 得 {votes} 票，需 {needed}";
    split(tallies: &str, needed: usize): "{tallies}; needs {needed}", "{tallies}，需 {needed} 票";
    forced(name: &str): "{name} was told to: no vote", "{name} 奉命执行，不投票";
    criteria: "priority, offset, run id", "优先级、偏移量、运行 ID";
    none_fit: "no replica is fit", "没有合格的副本";
    is_primary(name: &str): "{name} is a primary", "{name} 已是主节点";
    hellos: "hello, with the new epoch", "带新纪元的 hello 消息";
    naming(count: usize, all: usize, name: &str): "{count} of {all} name {name}", "{all} 个中 {count} 个认 {name}";
    others: "SLAVEOF the new primary", "SLAVEOF 新的主节点";
    following(count: usize, all: usize, name: &str): "{count} of {all} follow {name}", "{all} 个中 {count} 个复制 {name}";

    would_choose(name: &str): "If {name} had to choose now", "如果 {name} 现在就挑选";
    chose(name: &str): "As {name} weighed the replicas", "{name} 挑选时看到的副本";
    nobody: "No sentinel is watching", "没有哨兵在监控";
    priority: "priority", "优先级";
    offset: "offset", "偏移量";
    run_id: "run id", "运行 ID";
    writes: "The latest writes", "最近的写入";
    kept: "kept", "保留";
    failed: "failed", "失败";
    lost: "acknowledged, then lost", "确认后丢失";
}

const ROW: i32 = 17;
const STEPS_HEIGHT: i32 = 8 * ROW + 2;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Ahead,
    Begun,
    Done,
    Failed,
}

struct Step {
    name: &'static str,
    progress: Progress,
    /// How many there are, of how many, and how many are enough.
    tally: Option<[usize; 3]>,
    detail: String,
}

/// Returns where it ends.
pub fn draw(
    watch: &Watch,
    world: &World,
    sight: Sight,
    (x, y): Point,
    scene: &mut Scene,
    outline: &mut Vec<String>,
) -> i32 {
    let (text, room) = (Text(sight.language), sight.room - x);
    let (width, second) =
        if room >= 620 { (room / 2 - 8, (room / 2 + 8, y)) } else { (room, (x, y + STEPS_HEIGHT + 14)) };
    let (mut list, mut table) = (Sprite::new("steps", x, y), Sprite::new("replicas", second.0, second.1));
    let primary = &world.nodes[watch.primary].name;
    let heading = match watch.inquiry.deposed {
        Some(old) => text.replaced(&world.nodes[old].name, primary),
        None if watch.inquiry.suspecting > 0 || !watch.inquiry.bids.is_empty() => text.troubled(primary),
        None => text.calm().into(),
    };
    head(&mut list, heading, width, outline);
    for (row, step) in (1..).zip(steps(watch, world, text)) {
        outline.push(format!("{}: {}", step.name, step.detail));
        draw_step(&mut list, 10 + ROW * row, width, step);
    }
    let height = draw_replicas(&mut table, watch, world, text, width, outline);
    let mut strip = Sprite::new("writes", second.0, second.1 + height + 8);
    draw_writes(&mut strip, watch, world, text, width);
    let bottom = (y + STEPS_HEIGHT).max(strip.y + 56);
    scene.sprites.extend([list, table, strip]);
    bottom
}

fn head(sprite: &mut Sprite, heading: String, width: i32, outline: &mut Vec<String>) {
    sprite.text("gk-start gk-heading", (0, 7), &heading);
    sprite.line("gk-rule", (0, 16), (width, 16));
    outline.push(heading);
}

fn steps(watch: &Watch, world: &World, text: Text) -> [Step; 7] {
    let (inquiry, all, quorum, primary) =
        (&watch.inquiry, watch.shown(world).len(), quorum(world), &world.nodes[watch.primary]);
    let (bid, is_over) = (inquiry.bids.first(), inquiry.deposed.is_some());
    let step = |name, has_begun, is_done, tally, detail| {
        let progress = if is_done {
            Progress::Done
        } else if has_begun {
            Progress::Begun
        } else {
            Progress::Ahead
        };
        Step { name, progress, tally, detail }
    };
    // A step of the leader's, which takes these phases.
    let lead = |name, [first, last]: [Phase; 2], tally, detail| match bid.filter(|bid| bid.phase >= first) {
        Some(bid) if bid.phase <= last && bid.is_abandoned && !is_over => {
            Step { name, progress: Progress::Failed, tally, detail }
        }
        bid => step(name, bid.is_some(), bid.is_some_and(|bid| bid.phase > last || is_over), tally, detail),
    };
    let count = |name, count, all, detail: String, ahead: &str| match is_over {
        true => step(name, true, count == all, Some([count, all, 0]), detail),
        false => step(name, false, false, Some([0, all, 0]), ahead.into()),
    };
    let (suspecting, agreeing) = (inquiry.suspecting, inquiry.agreeing);
    let needed = bid.map(|bid| bid.needed).or(beliefs(world).next().map(|(_, it)| it.votes_needed())).unwrap_or(0);
    let name = |bid: &Bid| &world.nodes[bid.by].name;
    let election = match &inquiry.bids[..] {
        [] => text.votes_needed(needed, all),
        [bid, ..] if bid.is_forced => text.forced(name(bid)),
        bids @ [bid, _, ..] if bid.phase == Phase::Election => text.split(
            &bids.iter().map(|bid| format!("{}:{}", name(bid), bid.votes)).collect::<Vec<_>>().join(" "),
            needed,
        ),
        [bid, ..] => text.votes(name(bid), bid.votes, needed, bid.epoch),
    };
    let choice = match inquiry.chosen() {
        Some(chosen) => chosen.label.clone(),
        None if bid.is_some_and(|bid| bid.is_abandoned && bid.phase == Phase::Choice) => text.none_fit().into(),
        None => text.criteria().into(),
    };
    let promotion = if is_over { text.is_primary(&primary.name) } else { "SLAVEOF NO ONE".into() };
    let naming = beliefs(world).filter(|(_, group)| group.announced().address == primary.address).count();
    let following = SERVERS.into_iter().filter(|&id| upstream(world, id) == Some(watch.primary)).count();
    [
        step(text.suspect(), false, suspecting > 0, Some([suspecting, all, 0]), text.suspecting(suspecting, all)),
        step(
            text.agree(),
            suspecting > 0,
            inquiry.is_agreed,
            Some([agreeing, all, quorum]),
            text.agreeing(agreeing, quorum),
        ),
        lead(text.elect(), [Phase::Election; 2], Some([bid.map_or(0, |bid| bid.votes), all, needed]), election),
        lead(text.choose(), [Phase::Choice; 2], None, choice),
        lead(text.promote(), [Phase::Order, Phase::Promotion], None, promotion),
        count(text.spread(), naming, all, text.naming(naming, all, &primary.name), text.hellos()),
        count(text.repoint(), following, 2, text.following(following, 2, &primary.name), text.others()),
    ]
}

fn draw_step(sprite: &mut Sprite, y: i32, width: i32, step: Step) {
    let (mark, mark_class, class) = match step.progress {
        Progress::Ahead => ("·", "gk-muted", "gk-start gk-small gk-muted"),
        Progress::Begun => ("▸", "gk-marked", "gk-start gk-small gk-marked"),
        Progress::Done => ("✓", "gk-yes", "gk-start gk-small"),
        Progress::Failed => ("✗", "gk-no", "gk-start gk-small gk-no"),
    };
    sprite.text(mark_class, (4, y), mark);
    sprite.text(class, (13, y), step.name);
    let (left, pitch) = if width < 340 { (62, 9) } else { (72, 14) };
    if let Some([count, all, enough]) = step.tally {
        for index in 0..all {
            let class = if index < count { "gk-solid" } else { "gk-blank" };
            sprite.dot(class, (left + pitch * index as i32, y), pitch / 3);
        }
        if (1..=all).contains(&enough) {
            let x = left + pitch * enough as i32 - (pitch + 1) / 2;
            sprite.line("gk-line", (x, y - 6), (x, y + 6));
        }
    }
    let x = left + 5 * pitch + 2;
    sprite.text(class, (x, y), clip_end(&step.detail, (width - x).max(0) as usize / 6));
}

/// Returns its height.
fn draw_replicas(
    sprite: &mut Sprite,
    watch: &Watch,
    world: &World,
    text: Text,
    width: i32,
    outline: &mut Vec<String>,
) -> i32 {
    let bid = watch.inquiry.bids.first();
    let judge = beliefs(world).min_by_key(|(id, _)| bid.is_none_or(|bid| bid.by != *id));
    let (heading, candidates) = match (bid.filter(|bid| !bid.candidates.is_empty()), judge) {
        (Some(bid), _) => (text.chose(&world.nodes[bid.by].name), bid.candidates.clone()),
        (None, Some((id, group))) => (text.would_choose(&world.nodes[id].name), group.candidates(world.unix_now())),
        (None, None) => (text.nobody().into(), Vec::new()),
    };
    head(sprite, heading, width, outline);
    // Where there is no room beside the figures, the verdict goes under them.
    let (columns, verdict, pitch) =
        if width >= 365 { ([98, 156, 200], (212, 0), ROW) } else { ([120, 200, 260], (13, 14), 31) };
    for (x, title) in columns.into_iter().zip([text.priority(), text.offset(), text.run_id()]) {
        sprite.text("gk-end gk-note", (x, 27), title);
    }
    for (row, candidate) in (0..2).zip(&candidates) {
        let (y, why) = (27 + ROW + row * pitch, standing(text.0, candidate.standing));
        let (mark, mark_class, class) = match candidate.standing {
            Standing::Chosen(_) => ("✓", "gk-yes", "gk-start gk-small gk-yes"),
            Standing::Beaten => ("·", "gk-muted", "gk-start gk-small gk-muted"),
            _ => ("✗", "gk-no", "gk-start gk-small gk-no"),
        };
        let figures = [
            candidate.priority.to_string(),
            number(candidate.offset.unsigned_abs()),
            candidate.run_id.chars().take(5).collect(),
        ];
        outline.push(format!("{}: {}, {why}", candidate.label, figures.join(", ")));
        sprite.text(mark_class, (4, y), mark);
        sprite.text("gk-start gk-small", (13, y), clip_end(&candidate.label, 8));
        columns.into_iter().zip(figures).for_each(|(x, figure)| sprite.text("gk-end gk-small", (x, y), figure));
        sprite.text(class, (verdict.0, y + verdict.1), why);
    }
    36 + 2 * pitch
}

/// A column for each write, the newest on the right. One that failed is short, and one that was lost is tall.
fn draw_writes(sprite: &mut Sprite, watch: &Watch, world: &World, text: Text, width: i32) {
    let kinds =
        [("gk-write-kept", 12, text.kept()), ("gk-write-failed", 4, text.failed()), ("gk-write-lost", 20, text.lost())];
    head(sprite, text.writes().into(), width, &mut Vec::new());
    let (fates, width) = (fates(world), width.max(0) as usize);
    let kind = |index: usize| match fates[index] {
        Fate::Pending => None,
        Fate::Acknowledged { .. } => Some(if watch.ledger.lost.binary_search(&(index + 1)).is_ok() { 2 } else { 0 }),
        _ => Some(1),
    };
    let columns: Vec<_> = (fates.len().saturating_sub(width)..fates.len()).map(kind).collect();
    let (mut x, mut paths) = (width - columns.len(), [const { String::new() }; 3]);
    for run in columns.chunk_by(PartialEq::eq) {
        if let Some(kind) = run[0] {
            paths[kind] += &format!("M{x} 40h{0}v-{1}h-{0}z", run.len(), kinds[kind].1);
        }
        x += run.len();
    }
    sprite.line("gk-rule", (0, 40), (width as i32, 40));
    for (((class, height, meaning), path), x) in kinds.into_iter().zip(paths).zip([0, 52, 110]) {
        sprite.path(class, path);
        sprite.rect(class, (x, 55 - height / 2), (8, height / 2));
        sprite.text("gk-start gk-note", (x + 12, 50), meaning);
    }
}
