//! A small set of integers: its members over their bytes, the binary search, and the widening.

mod picture;

use crate::{Act, Control, Field, Occasion, Story, Submit, command, gauge};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::intset::IntsetView;
use glasskey_protocol::drawing::packed::Fate;
use picture::Moment;
use std::rc::Rc;

strings! {
    title: "Intset", "整数集合 intset";
    byte: "byte", "字节";
    member: "member", "个成员";
    members: "members", "个成员";
    comparison: "comparison", "次比较";
    caption:
        "A sorted array of integers of one width, low byte first, exactly as Redis stores it. A member that needs more bytes widens them all, and they never narrow again.",
        "等宽整数的有序数组，低位字节在前，与 Redis 的存储完全一致。某个成员需要更多字节时，所有成员都会升级加宽，且不再降级。";
    limit: "A non-integer converts it, as does this limit", "超过上限或加入非整数就会转换";
    convert: "Make it a hash table", "转换为哈希表";
    integer: "Member", "成员";
    search: "Search", "查找";
    above(left: &str, value: i64, number: i64): "The middle of {left} is {value}. {number} is greater, so keep the right half.", "{left}的中间是 {value}。{number} 更大，保留右半部分。";
    below(left: &str, value: i64, number: i64): "The middle of {left} is {value}. {number} is less, so keep the left half.", "{left}的中间是 {value}。{number} 更小，保留左半部分。";
    found(command: &str, number: i64, index: u32, cost: &str): "{command} finds {number} at index {index}, after {cost}.", "{command} 经过 {cost}，在索引 {index} 处找到 {number}。";
    missed(number: i64, index: u32, cost: &str): "Nothing is left after {cost}: {number} is not a member. Its place would be index {index}.", "经过 {cost}后范围已空：{number} 不是成员，它应在索引 {index} 处。";
    word: "That is not an integer, so it cannot be in an intset: no search is needed.", "它不是整数，不可能在整数集合里，无需查找。";
    others(count: &str): " Each other member named ({count}) has a search of its own.", "其余 {count} 个成员各需查找一次。";
    found_so(command: &str): "The intset as {command} finds it.", "{command} 执行前的整数集合。";
    too_wide(old: u8, new: u8): "A new member does not fit in {old} bytes, so every member must take {new}.", "新成员用 {old} 字节放不下，所有成员都要改用 {new} 字节。";
    widened(value: i64, new: u8): "{value} is rewritten in {new} bytes. Going from last to first overwrites nothing unread.", "{value} 改写为 {new} 字节。从后往前改写，就不会覆盖还没读的成员。";
    rest(new: u8): "The rest are rewritten in {new} bytes in the same way.", "其余成员也同样改写为 {new} 字节。";
    shift(moved: &str): "To keep the array sorted and whole, later members shift: {moved}.", "为保持数组有序且连续，后面的 {moved}需要移动。";
    made(command: &str, members: &str, width: u8): "{command} made an intset of {members}, sorted, {width} bytes each.", "{command} 创建了整数集合：{members}，有序排列，每个 {width} 字节。";
    added(command: &str, members: &str, width: u8): "{command} added {members} in order, at {width} bytes each.", "{command} 按顺序加入了 {members}，每个 {width} 字节。";
    upgraded(command: &str, old: u8, new: u8): "{command} widened every member from {old} bytes to {new}, because a new one did not fit.", "{command} 把每个成员从 {old} 字节加宽到 {new} 字节，因为新成员放不下。";
    removed(command: &str, members: &str, width: u8): "{command} removed {members}. The width stays at {width} bytes.", "{command} 移除了 {members}。宽度仍是 {width} 字节。";
}

/// This many members are widened one at a time.
const STEPPED: usize = 6;

pub fn story(occasion: &Occasion, view: &IntsetView) -> Story {
    let (text, key) = (Text(occasion.language), occasion.key().to_vec());
    let steps = steps(occasion, view);
    let moment = steps.get(occasion.step_of(steps.len())).map_or(Moment::Done, |step| step.1);
    let mut scene = picture::draw(occasion, view, moment);
    gauge::draw(&mut scene, text.0, text.limit(), &view.limits[..1]);

    let present: Vec<_> =
        view.members.iter().filter(|it| it.fate != Fate::Removed).map(|it| it.value.to_string()).collect();
    let example = present.first().cloned().unwrap_or_default();
    let convert = Act::Run(gauge::crossing(&view.limits[0], 0, command(&[&"SADD", &key, &example])));
    let search = Rc::new(move |typed: &[String]| Ok(Act::Ask(command(&[&"SISMEMBER", &key, &typed[0]]))));
    let (first, count, len) = (view.first.into(), present.len() as u64, view.len.into());
    let change = view.change.as_ref().filter(|_| !matches!(moment, Moment::Done));
    let (members, width) = change.map_or((len, view.header[0]), |change| (change.len.into(), change.header[0]));
    Story {
        title: text.title(),
        tint: "set",
        facts: vec![
            counted(text.0, members, text.member()),
            format!("int{}", 8 * width),
            counted(text.0, 8 + members * u64::from(width), text.byte()),
        ],
        steps: steps.into_iter().map(|step| step.0).collect(),
        scene,
        caption: text.caption().into(),
        controls: vec![
            Control::Pager { first, count, len, unit: text.members() },
            Control::Form(
                vec![Field { label: text.integer(), example }],
                vec![Submit { label: text.search(), act: search }],
            ),
            Control::Button(text.convert().into(), convert),
        ],
        outline: present.into_iter().chain(gauge::lines(text.0, &view.limits[..1])).collect(),
        ..Story::default()
    }
}

fn steps(occasion: &Occasion, view: &IntsetView) -> Vec<(String, Moment)> {
    let (text, command, width) = (Text(occasion.language), occasion.command(), view.header[0]);
    let members = |count: u32| counted(text.0, count, text.member());
    if occasion.is_new() {
        return vec![(text.made(&command, &members(view.len), width), Moment::Done)];
    }
    let change = view.change.as_ref().filter(|change| change.added + change.removed > 0);
    if let Some(change) = change.filter(|change| change.header[0] != width) {
        let kept: Vec<_> = view.members.iter().filter(|member| member.fate == Fate::Kept).collect();
        let mut steps = vec![(text.too_wide(change.header[0], width), Moment::Widening(kept.len()))];
        let stepped = kept.iter().enumerate().rev().take(STEPPED);
        steps.extend(stepped.map(|(nth, member)| (text.widened(member.value, width), Moment::Widening(nth))));
        if change.len as usize > kept.len().min(STEPPED) {
            steps.push((text.rest(width), Moment::Widening(0)));
        }
        steps.push((text.upgraded(&command, change.header[0], width), Moment::Done));
        return steps;
    }
    let mut steps = Vec::new();
    if let Some(search) = view
        .search
        .as_ref()
        .filter(|_| view.change.is_some() || occasion.execution.is_none_or(|execution| !execution.wrote))
    {
        let cost = counted(text.0, search.probes.len() as u32, text.comparison());
        for (nth, probe) in search.probes.iter().enumerate() {
            let (left, number) = (members(probe.high - probe.low), search.number.unwrap_or(0));
            if number != probe.value {
                let half = if number > probe.value { Text::above } else { Text::below };
                steps.push((half(text, &left, probe.value, number), Moment::Probe(nth)));
            }
        }
        let mut sentence = match search.number {
            None => text.word().into(),
            Some(number) if search.is_found => text.found(&command, number, search.index, &cost),
            Some(number) => text.missed(number, search.index, &cost),
        };
        if search.others > 0 {
            sentence += &text.others(&number(search.others));
        }
        steps.push((sentence, Moment::Searched));
    }
    let Some(change) = change else { return steps };
    if steps.is_empty() {
        steps.push((text.found_so(&command), Moment::Searched));
    }
    if change.moved > 0 {
        steps.push((text.shift(&members(change.moved)), Moment::Shifted));
    }
    let (outcome, count): (fn(_, &str, &str, _) -> _, _) =
        if change.added > 0 { (Text::added, change.added) } else { (Text::removed, change.removed) };
    steps.push((outcome(text, &command, &members(count), width), Moment::Done));
    steps
}
