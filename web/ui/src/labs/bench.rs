//! What can be done to the picked node, and to the picked link.

use super::node::Node;
use super::remote::Remote;
use crate::controls::{Icon, Look, button, select, tag};
use crate::i18n::use_language;
use glasskey_drawings::remote::{Machine, Order};
use glasskey_protocol::lab::{Action, Halt, NodeId, Part};
use yew::prelude::*;

strings! {
    node: "Node", "节点";
    up: "running", "运行中";
    stopped: "stopped", "已停止";
    crashed: "crashed", "已崩溃";
    unpowered: "no power", "已断电";
    start: "Start", "启动";
    stop: "Stop", "停止";
    crash: "Crash", "崩溃";
    unplug: "Cut the power", "断电";
    isolate: "Isolate", "隔离";
    stop_hint: "As SHUTDOWN does", "相当于 SHUTDOWN";
    crash_hint: "As kill -9 does: the system closes its connections, and writes out what it was given", "相当于 kill -9：操作系统会关闭它的连接，并把已收到的数据写入磁盘";
    unplug_hint: "The machine falls silent, and loses what was not yet on its disk", "机器不再响应，尚未写入磁盘的数据会丢失";
    isolate_hint: "Cuts every link of this node", "切断此节点的所有链路";
    link: "Link", "链路";
    one_end: "One end", "一端";
    other_end: "Other end", "另一端";
    delay: "Delay", "延迟";
    cut: "Cut", "切断";
    heal: "Heal", "恢复";
    heal_all: "Heal all", "全部恢复";
}

const DELAYS: [u32; 9] = [1, 10, 50, 150, 300, 600, 1000, 3000, 10_000];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub remote: Remote,
    pub nodes: Vec<Machine>,
    pub node: NodeId,
    pub pair: (NodeId, NodeId),
    /// The pair's delay, and whether it is cut.
    pub link: (u32, bool),
    pub picked: Option<Part>,
}

#[component]
pub fn Bench(
    &Props { ref remote, ref nodes, node, pair: (one, other), link: (delay, is_cut), picked }: &Props,
) -> Html {
    let text = Text(use_language());
    // Each keeps its consoles while another is in front.
    let visited = use_mut_ref(Vec::new);
    let Some(machine) = nodes.get(node) else { return Html::default() };
    let mut visited = visited.borrow_mut();
    visited.retain(|&id| id < nodes.len());
    if !visited.contains(&node) {
        visited.push(node);
    }
    let choose = |label, now: NodeId, except: Option<NodeId>, part: Box<dyn Fn(NodeId) -> Part>| {
        let ids: Vec<_> = (0..nodes.len()).filter(|&id| Some(id) != except).map(|id| id as u32).collect();
        let name = |id| nodes.get(id as usize).map(|node| node.name.clone()).unwrap_or_default();
        let remote = remote.clone();
        select(label, &ids, now as u32, &name, (move |id| remote.pick(part(id as usize))).into())
    };
    let action = |label: &'static str, hint: &'static str, is_possible: bool, action| {
        html! {
            <button type="button" class="gk-button" title={hint} aria-disabled={(!is_possible).then_some("true")}
                onclick={is_possible.then(|| remote.doing(action))}>{label}</button>
        }
    };
    let (is_up, (tone, icon, state)) = (
        machine.halt.is_none(),
        match machine.halt {
            None => ("good", Icon::CHECK, text.up()),
            Some(Halt::Stop) => ("warning", Icon::STOP, text.stopped()),
            Some(Halt::Kill) => ("danger", Icon::CLOSE, text.crashed()),
            Some(Halt::PowerCut) => ("danger", Icon::CLOSE, text.unpowered()),
        },
    );
    let delayer = remote.clone();
    let ondelay = Callback::from(move |delay| delayer.order(Order::Do(Action::Delay(one, other, delay))));
    let (mend, mending) =
        if is_cut { (text.heal(), Action::Heal(one, other)) } else { (text.cut(), Action::Cut(one, other)) };
    let desks = visited.iter().map(|&id| {
        html! { <Node key={id} remote={remote.clone()} {id} machine={nodes[id].clone()} is_shown={id == node} /> }
    });
    html! {
        <>
            <section class="gk-lab-link" aria-label={text.link()} hidden={nodes.len() < 2} data-picked={matches!(picked, Some(Part::Link(..))).then_some("")}>
                {tag("h3", "", text.link())}
                {choose(text.one_end(), one, None, Box::new(move |id| Part::Link(id, if id == other { one } else { other })))}
                {choose(text.other_end(), other, Some(one), Box::new(move |id| Part::Link(one, id)))}
                {select(text.delay(), &DELAYS, delay, &|delay| format!("{delay} ms"), ondelay)}
                {button(Look::Plain, None, mend, remote.doing(mending))}
                {button(Look::Quiet, None, text.heal_all(), remote.doing(Action::HealAll))}
            </section>
            <section class="gk-lab-node" aria-label={text.node()} data-picked={matches!(picked, Some(Part::Node(_))).then_some("")}>
                <div class="gk-lab-row">
                    {tag("h3", "", text.node())}
                    {choose(text.node(), node, None, Box::new(Part::Node))}
                    {tag("code", "gk-spacer", &machine.address)}
                    <span class="gk-saved" role="status" data-tone={tone}>{icon.html()}{state}</span>
                </div>
                <div class="gk-lab-row gk-lab-actions">
                    {action(text.start(), "", !is_up, Action::Start(node))}
                    {action(text.stop(), text.stop_hint(), is_up, Action::Halt(node, Halt::Stop))}
                    {action(text.crash(), text.crash_hint(), is_up, Action::Halt(node, Halt::Kill))}
                    {action(text.unplug(), text.unplug_hint(), machine.halt != Some(Halt::PowerCut), Action::Halt(node, Halt::PowerCut))}
                    {action(text.isolate(), text.isolate_hint(), nodes.len() > 1, Action::Isolate(node))}
                </div>
                <>{for desks}</>
            </section>
        </>
    }
}
