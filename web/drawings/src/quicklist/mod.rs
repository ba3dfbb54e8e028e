//! A long list: its chain of nodes, the walk to an index, and the nodes that an edit opens, splits and merges.

mod picture;

use crate::listpack::strip;
use crate::{Act, Control, Field, Occasion, Story, Submit, command, gauge};
use glasskey_language::readable::{counted, number, size};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::quicklist::{Event, Frame, QuicklistView, Route};
use std::ops::Range;
use std::rc::Rc;

strings! {
    title: "Quicklist", "快速列表 quicklist";
    element: "element", "个元素";
    elements: "elements", "个元素";
    node: "node", "个节点";
    step: "step", "步";
    most(most: &str): "up to {most} per node", "每个节点至多 {most}";
    caption:
        "A chain of listpacks, so that an edit shifts only one node's bytes. The arrows show their order: Redis links nodes with pointers and can compress them, while Glasskey keeps them in a ring buffer.",
        "由紧凑列表串成的链，编辑时只需移动一个节点内的字节。箭头表示顺序：Redis 用指针连接节点并可压缩它们，Glasskey 则把节点放在环形缓冲区里。";
    limit: "Within half the limit, it can be a listpack again", "不超过上限的一半，就能变回紧凑列表";
    convert: "Make it a listpack", "转换为紧凑列表";
    index: "Index", "索引";
    walk: "Walk to it", "走到该处";
    head: "head", "头部";
    tail: "tail", "尾部";
    start: "start", "开头";
    end: "end", "结尾";
    nearer(index: &str, end: &str): "Index {index} is nearer the {end}, so the walk starts there.", "索引 {index} 离{end}更近，所以从那里出发。";
    passes(nodes: &str, elements: &str): "It passes {nodes} by count alone, without reading the {elements} there.", "只凭计数就跳过 {nodes}，不必读取其中的 {elements}。";
    reached(command: &str, index: &str, nodes: &str, steps: &str, end: &str):
        "{command} reaches index {index} by passing {nodes}, then taking {steps} from its node's {end}.",
        "{command} 跳过 {nodes}，再从所在节点的{end}走 {steps}，到达索引 {index}。";
    searched(command: &str, index: &str): "{command} compares elements one by one from the head, and finds its match at index {index}.", "{command} 从头部起逐个比较，在索引 {index} 处找到。";
    missed(command: &str): "{command} finds no such element.", "{command} 没有找到这个元素。";
    at_end(command: &str, end: &str): "{command} goes straight to the {end} node, however long the list is.", "无论列表多长，{command} 都直接访问{end}节点。";
    found_so(command: &str): "The chain as {command} finds it.", "{command} 执行前的链。";
    placed(nth: &str): "The element is written into node {nth}. No other node's bytes move.", "写入节点 {nth}，其他节点的字节都不动。";
    opened(nth: &str): "There is no room for the element, so a new node opens for it: node {nth}.", "没有空间容纳这个元素，于是为它新建节点 {nth}。";
    plain(nth: &str): "The element is too large for a listpack, so it gets a plain node to itself: node {nth}.", "元素太大，放不进紧凑列表，于是独占一个普通节点：节点 {nth}。";
    split(nth: &str): "Node {nth} has no room for the element, so it splits in two at that place.", "节点 {nth} 容纳不下这个元素，于是在该处一分为二。";
    merged(nth: &str): "Node {nth} and the next fit in one, so they merge.", "节点 {nth} 与下一个节点合起来也放得下，于是合并。";
    outcome(command: &str, elements: &str, nodes: &str): "{command} left {elements} in {nodes}.", "{command} 执行后共有 {elements}，{nodes}。";
    was_split: " A node had no room, and split.", "一个节点因空间不足而分裂。";
    were_merged: " Small neighbours merged.", "相邻的小节点已合并。";
    gained(nodes: &str): " It opened {nodes}.", "新建了 {nodes}。";
    lost(nodes: &str): " It freed {nodes}.", "释放了 {nodes}。";
}

struct Step<'a> {
    sentence: String,
    frame: &'a Frame,
    nodes: Range<u32>,
    lights_element: bool,
}

impl<'a> Step<'a> {
    fn at_element(sentence: String, frame: &'a Frame, is_lit: bool) -> Self {
        Self { sentence, frame, nodes: frame.open..frame.open + u32::from(is_lit), lights_element: is_lit }
    }
}

pub fn story(occasion: &Occasion, view: &QuicklistView) -> Story {
    let (text, now, key) = (Text(occasion.language), &view.frame, occasion.key().to_vec());
    let (steps, resting) = (steps(occasion, view), Step::at_element(String::new(), now, false));
    let picture = |step: &Step| picture::draw(occasion, view, step.frame, &step.nodes, step.lights_element);
    let step = steps.get(occasion.step_of(steps.len())).unwrap_or(&resting);
    let mut scene = picture(step);
    scene.height = steps.iter().map(|step| picture(step).height).fold(scene.height, i32::max);

    let (first, len) = ((now.index - now.offset + now.pack.first).into(), now.len.into());
    let mut controls = vec![Control::Pager { first, count: now.pack.shown.into(), len, unit: text.elements() }];
    if now.node_count == 1 && !now.nodes[0].is_plain {
        gauge::draw(&mut scene, text.0, text.limit(), &view.limits);
        if view.limits.iter().all(|limit| limit.used <= limit.most) {
            controls
                .push(Control::Button(text.convert().into(), Act::Run(vec![command(&[&"LTRIM", &key, &"0", &"-1"])])));
        }
    }
    let walk = Rc::new(move |typed: &[String]| Ok(Act::Ask(command(&[&"LINDEX", &key, &typed[0].trim()]))));
    let index = Field { label: text.index(), example: (now.len / 3).to_string() };
    controls.push(Control::Form(vec![index], vec![Submit { label: text.walk(), act: walk }]));
    let most = view.most_len.map_or_else(|| size(view.most_size), number);
    Story {
        title: text.title(),
        tint: "list",
        facts: vec![
            counted(text.0, step.frame.len, text.element()),
            counted(text.0, step.frame.node_count, text.node()),
            text.most(&most),
        ],
        steps: steps.into_iter().map(|step| step.sentence).collect(),
        scene,
        caption: text.caption().into(),
        legend: strip::legend(text.0),
        controls,
        outline: [picture::summaries(occasion, now), strip::outline(&now.pack)].concat(),
        ..Story::default()
    }
}

fn steps<'a>(occasion: &Occasion<'a>, view: &'a QuicklistView) -> Vec<Step<'a>> {
    let (text, command, now) = (Text(occasion.language), occasion.command(), &view.frame);
    if occasion.execution.is_none_or(|execution| !execution.wrote) {
        return route(occasion, view);
    }
    let nodes = |count: u32| counted(text.0, count, text.node());
    let mut outcome = text.outcome(&command, &counted(text.0, now.len, text.element()), &nodes(now.node_count));
    let (mut steps, mut is_lit) = (Vec::new(), view.route == Route::Written);
    if let Some(Drawing::Quicklist(before)) = occasion.before() {
        steps = route(occasion, before);
        if steps.is_empty() {
            steps.push(Step::at_element(text.found_so(&command), &before.frame, false));
        }
        for frame in &before.rehearsal {
            let (open, both) = (number(frame.open), |nth, count, sentence| Step {
                sentence,
                frame,
                nodes: nth..nth + count,
                lights_element: false,
            });
            steps.push(match frame.event {
                Event::Split(nth) => both(nth, 2, text.split(&number(nth))),
                Event::Merged(nth) => both(nth, 1, text.merged(&number(nth))),
                _ if frame.pack.header.is_empty() => Step::at_element(text.plain(&open), frame, true),
                Event::Opened => Step::at_element(text.opened(&open), frame, true),
                _ => Step::at_element(text.placed(&open), frame, true),
            });
        }
        let has = |is: fn(Event) -> bool| before.rehearsal.iter().any(|frame| is(frame.event));
        let (was, is) = (before.frame.node_count, now.node_count);
        if has(|event| matches!(event, Event::Split(_))) {
            outcome += text.was_split();
            outcome += if has(|event| matches!(event, Event::Merged(_))) { text.were_merged() } else { "" };
        } else if was != is {
            outcome += &if is > was { text.gained(&nodes(is - was)) } else { text.lost(&nodes(was - is)) };
        }
        is_lit |= !before.rehearsal.is_empty() && view.route != Route::Resting;
    }
    steps.push(Step::at_element(outcome, now, is_lit));
    steps
}

fn route<'a>(occasion: &Occasion, view: &'a QuicklistView) -> Vec<Step<'a>> {
    let (text, command, frame) = (Text(occasion.language), occasion.command(), &view.frame);
    let (index, end) = (number(frame.index), |is_tail| if is_tail { text.tail() } else { text.head() });
    let over = |sentence, nodes| Step { sentence, frame, nodes, lights_element: false };
    match view.route {
        Route::Resting | Route::Written => Vec::new(),
        Route::Missed => vec![over(text.missed(&command), 0..0)],
        Route::End { is_tail } => vec![over(text.at_end(&command, end(is_tail)), frame.open..frame.open + 1)],
        Route::Searched => vec![Step::at_element(text.searched(&command, &index), frame, true)],
        Route::Counted { is_from_tail, is_from_end } => {
            let (own, start) = (frame.nodes[(frame.open - frame.first_node) as usize].len, frame.index - frame.offset);
            let (outermost, passed, elements) = match is_from_tail {
                true => (frame.node_count - 1, frame.open + 1..frame.node_count, frame.len - start - own),
                false => (0, 0..frame.open, start),
            };
            let nodes = counted(text.0, passed.len() as u32, text.node());
            let mut steps = vec![over(text.nearer(&index, end(is_from_tail)), outermost..outermost + 1)];
            if !passed.is_empty() {
                steps.push(over(text.passes(&nodes, &counted(text.0, elements, text.element())), passed));
            }
            let (hops, side) =
                if is_from_end { (own - frame.offset, text.end()) } else { (frame.offset, text.start()) };
            let sentence = text.reached(&command, &index, &nodes, &counted(text.0, hops, text.step()), side);
            steps.push(Step::at_element(sentence, frame, true));
            steps
        }
    }
}
