//! The steps of a command on a listpack: its walk, the bytes that it shifts, and what comes of it.

use super::strip::{Phase, little, spelling};
use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::listpack::{Holder, ListpackView, Walk};
use glasskey_protocol::drawing::packed::Fate;
use std::ops::Range;

strings! {
    byte: "byte", "字节";
    comparison: "comparison", "次比较";
    step: "step", "步";
    differs(name: &str, sought: &str): "{name} is not {sought}. Its tag tells how far on the next entry is.", "{name} 不是 {sought}。由它的标记可知下一个条目的位置。";
    forwards(name: &str): "Step over {name}: its tag tells how long it is.", "跳过 {name}：它的标记给出了它的长度。";
    backwards(name: &str): "Step back over {name}: its last byte tells how long it is.", "向前跳过 {name}：它的末尾字节给出了它的长度。";
    passes(count: &str): "The walk passes {count} more, one by one: a listpack has no index.", "再逐个经过 {count} 项：紧凑列表没有索引。";
    found(command: &str, sought: &str, cost: &str): "{command} finds {sought} after {cost}.", "{command} 经过 {cost}找到了 {sought}。";
    missed(command: &str, sought: &str, cost: &str):
        "{command} reaches the end after {cost}: {sought} is not there.", "{command} 经过 {cost}到达结尾：没有 {sought}。";
    by_head(command: &str, index: u32, cost: &str): "{command} reaches index {index} in {cost} from the head.", "{command} 从头部走 {cost}到达索引 {index}。";
    by_tail(command: &str, index: u32, cost: &str):
        "{command} reaches index {index} in {cost} from the tail, which is nearer.", "{command} 从较近的尾部走 {cost}到达索引 {index}。";
    others(count: &str): " It walks again for each other name ({count}).", "其余 {count} 个名字各需再遍历一次。";
    reads(command: &str, count: &str, len: &str): "{command} reads {count} of {len}, stepping from entry to entry.", "{command} 逐个条目地读取了 {len} 项中的 {count} 项。";
    counts(command: &str): "{command} needs no walk: the entries are counted already.", "{command} 无需遍历：条目数已经记下了。";
    found_so(command: &str): "The listpack as {command} finds it.", "{command} 执行前的紧凑列表。";
    doomed(bytes: &str): "What is struck out will be removed: {bytes}.", "标出的条目将被移除，共 {bytes}。";
    right(moved: &str, by: &str): "What follows ({moved}) shifts right by {by}, to make room.", "后面的 {moved}右移 {by}，腾出空间。";
    left(moved: &str, by: &str): "What follows ({moved}) shifts left by {by}: a listpack has no gaps.", "后面的 {moved}左移 {by}：紧凑列表不留空隙。";
    same: "The new bytes are as many as the old, so nothing shifts.", "新旧字节一样多，无需移动。";
    scattered(moved: &str): "The entries that stay ({moved} after the first change) shift to their new places.", "保留的条目（第一处改动之后的 {moved}）移到新的位置。";
    made(command: &str, size: &str): "{command} made a listpack of {size}: a header, the entries side by side, and an end mark.", "{command} 创建了 {size}的紧凑列表：头部、紧挨着的条目和结束标记。";
    timed(command: &str, size: &str):
        "{command} rebuilt the listpack with an expiry time after each value, soonest first: listpackex, {size}.",
        "{command} 重建了紧凑列表，在每个值后加上过期时刻，先过期的在前：listpackex，{size}。";
    wrote(command: &str, added: &str, size: &str): "{command} wrote {added}, and the header now says {size}.", "{command} 写入了 {added}，头部现在记录 {size}。";
    took(command: &str, removed: &str, size: &str): "{command} took out {removed}, and the header now says {size}.", "{command} 移除了 {removed}，头部现在记录 {size}。";
    swapped(command: &str, removed: &str, added: &str, size: &str):
        "{command} took out {removed} and wrote {added}. The header says {size}.", "{command} 移除了 {removed}，写入了 {added}。头部记录 {size}。";
    ordered: " Members are kept in order of score.", "成员按分数排序。";
}

/// Of a long walk, this many rows at each end have a step to themselves.
const STEPPED: u32 = 3;

pub struct Step {
    pub sentence: String,
    pub phase: Phase,
    pub lit: Option<Range<u32>>,
    pub passed: Range<u32>,
    pub fate: Option<Fate>,
}

impl Step {
    pub fn new(sentence: String, phase: Phase, fate: Option<Fate>) -> Self {
        Self { sentence, phase, lit: None, passed: 0..0, fate }
    }
}

pub fn is_count(occasion: &Occasion) -> bool {
    matches!(&*occasion.command(), "LLEN" | "SCARD" | "HLEN" | "ZCARD")
}

pub fn steps(occasion: &Occasion, view: &ListpackView) -> Vec<Step> {
    let (text, command, pack) = (Text(occasion.language), occasion.command(), &view.pack);
    let bytes = |count: u32| counted(text.0, count, text.byte());
    let total = |fate| pack.pieces.iter().filter(|piece| piece.fate == fate).map(|piece| piece.size).sum::<u32>();
    let (added, removed, size) = (total(Fate::Added), total(Fate::Removed), bytes(little(&pack.header[..4]) as u32));
    let mut steps =
        view.walk.as_ref().filter(|_| !occasion.is_new()).map_or(Vec::new(), |walk| walked(occasion, view, walk));
    let Some(first) = pack.pieces.iter().position(|piece| piece.fate != Fate::Kept) else {
        let sentence = match (steps.last_mut(), &view.named[..]) {
            (Some(last), _) => {
                (last.phase, last.lit) = (Phase::Done, None);
                return steps;
            }
            _ if is_count(occasion) => text.counts(&command),
            (_, [rows]) if occasion.execution.is_none_or(|execution| !execution.wrote) => {
                text.reads(&command, &number(rows.len() as u32), &number(view.len))
            }
            _ => return steps,
        };
        return vec![Step::new(sentence, Phase::Done, None)];
    };
    if occasion.is_new() {
        return vec![Step::new(text.made(&command, &size), Phase::Done, None)];
    }
    if matches!(occasion.before(), Some(Drawing::Listpack(before)) if before.holder != view.holder) {
        let found = Step::new(text.found_so(&command), Phase::Found, None);
        return vec![found, Step::new(text.timed(&command, &size), Phase::Done, Some(Fate::Added))];
    }
    if removed > 0 {
        steps.push(Step::new(text.doomed(&bytes(removed)), Phase::Found, Some(Fate::Removed)));
    } else if steps.is_empty() {
        steps.push(Step::new(text.found_so(&command), Phase::Found, None));
    }
    let after = &pack.pieces[first..];
    let moved = bytes(after.iter().filter(|piece| piece.fate == Fate::Kept).map(|piece| piece.size).sum::<u32>() + 1);
    let is_one_place = after.iter().skip_while(|piece| piece.fate != Fate::Kept).all(|piece| piece.fate == Fate::Kept);
    let shift = match () {
        _ if !is_one_place => text.scattered(&moved),
        _ if added > removed => text.right(&moved, &bytes(added - removed)),
        _ if added < removed => text.left(&moved, &bytes(removed - added)),
        _ => text.same().into(),
    };
    steps.push(Step::new(shift, Phase::Shifted, None));
    let order = if view.holder == Holder::SortedSet && added > 0 { text.ordered() } else { "" };
    let outcome = match (removed, added) {
        (0, _) => text.wrote(&command, &bytes(added), &size),
        (_, 0) => text.took(&command, &bytes(removed), &size),
        _ => text.swapped(&command, &bytes(removed), &bytes(added), &size),
    };
    steps.push(Step::new(outcome + order, Phase::Done, Some(Fate::Added)));
    steps
}

fn walked(occasion: &Occasion, view: &ListpackView, walk: &Walk) -> Vec<Step> {
    let (text, command) = (Text(occasion.language), occasion.command());
    let (mut names, mut len) = (Vec::new(), 0);
    for piece in view.pack.pieces.iter().filter(|piece| piece.fate != Fate::Added) {
        names.extend(piece.entry.as_ref().filter(|entry| entry.column == 0).map(|entry| (len, entry)));
        len += piece.rows;
    }
    let rows =
        |from: u32, to: u32| if walk.is_from_end { len.saturating_sub(to)..len.saturating_sub(from) } else { from..to };
    let step = |sentence, from, to| Step {
        lit: Some(rows(from, to)),
        passed: rows(0, from),
        ..Step::new(sentence, Phase::Found, None)
    };
    let name = |nth: u32| {
        names.iter().find(|(row, _)| *row == rows(nth, nth + 1).start).map(|(_, entry)| clip(&spelling(entry), 24))
    };
    let sought = walk.name.as_ref().map(|name| clip(&excerpt(name), 24));
    let (mut steps, mut told) = (Vec::new(), 0);
    let late = walk.passed.saturating_sub(STEPPED + 1).max(STEPPED);
    for nth in (0..STEPPED.min(walk.passed)).chain(late..walk.passed) {
        let Some(name) = name(nth) else { continue };
        if told < nth {
            steps.push(step(text.passes(&number(nth - told)), told, nth));
        }
        let sentence = match &sought {
            Some(sought) => text.differs(&name, sought),
            None if walk.is_from_end => text.backwards(&name),
            None => text.forwards(&name),
        };
        steps.push(step(sentence, nth, nth + 1));
        told = nth + 1;
    }
    let comparisons = counted(text.0, walk.passed + u32::from(walk.is_found), text.comparison());
    let index = rows(walk.passed, walk.passed + 1).start;
    let hops = counted(text.0, walk.passed + u32::from(walk.is_from_end), text.step());
    let mut sentence = match &sought {
        Some(sought) if walk.is_found => text.found(&command, sought, &comparisons),
        Some(sought) => text.missed(&command, sought, &comparisons),
        None if walk.is_from_end => text.by_tail(&command, index, &hops),
        None => text.by_head(&command, index, &hops),
    };
    if walk.others > 0 {
        sentence += &text.others(&number(walk.others));
    }
    steps.push(step(sentence, walk.passed, walk.passed + 1));
    steps
}
