//! A sorted set's skiplist.

mod layout;

use super::toolkit::{Figure, Unit, pager};
use crate::i18n::Language;
use crate::readable::{counted, excerpt, number};
use glasskey_protocol::view::SkiplistView;
use yew::prelude::*;

strings! {
    title: "Skiplist", "跳表";
    name(key: &str): "Skiplist of {key}", "跳表：{key}";
    caption:
        "Level 1 links every node in score order and each level above skips about three nodes in four, so a search runs along the top and drops down, adding up the spans on the arrows to get a rank.",
        "第 1 层按分值顺序串起所有节点，每高一层大约只留下四分之一；查找从顶层出发逐层下降，把沿途箭头上的跨度相加就得到排名。";
    prompt: "Point at a node for its links.", "指向节点可查看它的指针。";
    node: "node", "个节点";
    level: "level", "层";
    header: "head", "表头";
    back: "back", "后退";
    rank: "rank", "排名";
    score: "score", "分值";
    member: "member", "成员";
    skipped(count: &str): "{count} more", "略 {count}";
    header_hint(spans: &str): "The header, where every search starts: {spans}", "表头，每次查找的起点：{spans}";
    node_hint(member: &str, score: &str, rank: &str, spans: &str):
        "{member}, score {score}, rank {rank}: {spans}", "{member}，分值 {score}，排名 {rank}：{spans}";
    skipped_hint(count: &str, first: &str, last: &str):
        "{count} not drawn: ranks {first} to {last}", "未画出 {count} 个节点：排名 {first} 至 {last}";
    null_hint: "NULL ends every level.", "每一层都以 NULL 结束。";
    described(member: &str, score: &str, rank: &str, level: usize):
        "{member}: score {score}, rank {rank}, level {level}. ", "{member}：分值 {score}，排名 {rank}，{level} 层。";
}

/// How many nodes of a long list to ask for. The stairs that lead to them take the rest of the room.
pub fn window(room: i32) -> u32 {
    if room < 420 { 3 } else { ((room - 300) / 56).clamp(5, 24) as u32 }
}

pub fn figure(language: Language, key: &str, view: &SkiplistView, room: i32, go: &Callback<u32>) -> Html {
    let text = Text(language);
    let scene = layout::layout(view, room, text);
    let nodes = || view.nodes.iter().filter(|node| node.rank >= view.first);
    let description =
        nodes().map(|node| text.described(&excerpt(&node.member), &node.score, &number(node.rank), node.links.len()));
    let facts = [counted(language, view.len, text.node()), counted(language, view.header.len() as u32, text.level())];
    let tools = pager(language, view.first, nodes().count() as u32, view.len, Unit::Element, go);
    html! {
        <Figure name={text.name(key)} title={text.title()} tint="zset" facts={facts.join(" · ")} caption={text.caption()}
            prompt={text.prompt()} sight={scene.sight.map(|x| x * scene.scale(room) / 100)} {tools}>
            {scene.html(room, description.collect())}
        </Figure>
    }
}
