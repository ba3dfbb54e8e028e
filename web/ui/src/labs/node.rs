//! The playground's own consoles, key browser and inspector, on one node of a lab.

use super::remote::Remote;
use crate::console::{Consoles, Desk, Runner, ask_help, use_translation};
use crate::controls::{tag, toggle, use_size};
use crate::countdown::ForeignClock;
use crate::editors::Editors;
use crate::i18n::use_language;
use crate::inspector::{FRAME, KeyInspector};
use crate::keys::KeyBrowser;
use crate::selection::{Selection, Target, after_the_reply};
use crate::workspace::{Shown, Workspace};
use glasskey_drawings::remote::Machine;
use glasskey_protocol::lab::NodeId;
use glasskey_protocol::message::Event;
use yew::prelude::*;

strings! {
    console: "Console", "控制台";
    keys: "Keys", "键";
    value: "Value", "值";
    down(node: &str): "{node} is down. Start it, and the console connects again with your next command.", "{node} 没有在运行。启动它之后，下一条命令会自动重新连接。";
    no_keys(node: &str): "{node} is down, and has nothing in memory.", "{node} 没有在运行，内存中没有任何数据。";
    application(node: &str): "{node} is an application, with no Redis of its own. Pick a server for its console and its keys.", "{node} 是一个应用程序，本身没有 Redis。请选择一台服务器来使用控制台和查看键。";
    invitation(node: &str): "This console is on {node} itself: no link delays it, and it answers while time is paused. A command that waits needs time to play, and a rewind ends the connection.", "此控制台就在 {node} 上：没有链路延迟，时间暂停时也会回复。需要等待的命令只有在时间流动时才会继续；回退会断开连接。";
    sentinel(node: &str): "{node} is a sentinel, and holds no keys. Ask it SENTINEL MASTERS in its console.", "{node} 是哨兵，不保存任何键。可以在它的控制台里执行 SENTINEL MASTERS。";
    no_key: "Pick a key, or run a command on one.", "请选择一个键，或对一个键运行命令。";
}

const CONSOLE: usize = 0;
const VALUE: usize = 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub remote: Remote,
    pub id: NodeId,
    pub machine: Machine,
    pub is_shown: bool,
}

#[component]
pub fn Node(&Props { ref remote, id, ref machine, is_shown }: &Props) -> Html {
    let (text, selection, front) = (Text(use_language()), use_reducer_eq(Selection::default), use_state_eq(|| CONSOLE));
    let held = use_memo((), |()| {
        let (workspace, remote) = (remote.workspace(id), remote.clone());
        // A command may change the picture, even while time is paused.
        let listener = workspace.listen(move |event| {
            if matches!(event, Event::Output { .. } | Event::Closed { .. }) {
                remote.change(&mut |_| {});
            }
        });
        let select = after_the_reply(&selection);
        (Desk::for_node(workspace.clone(), select, &machine.address, machine.is_clustered), workspace, listener)
    });
    let (desk, workspace, _) = &*held;
    use_translation(desk);
    let (show, value) = (front.setter(), use_node_ref());
    use_effect_with(selection.picks, move |&picks| show.set(if picks > 0 { VALUE } else { CONSOLE }));
    let room = use_size(&value).0 - FRAME;

    let (name, is_up) = (&machine.name, machine.halt.is_none());
    let vacant = |message: &str| tag("p", "gk-vacant", message);
    let consoles = html! {
        <>
            {tag("p", "gk-lab-down", &if is_up { String::new() } else { text.down(name) })}
            <Consoles desk={desk.clone()} focus=false draft="" welcome={vacant(&text.invitation(name))} />
        </>
    };
    let keys = if machine.is_sentinel {
        vacant(&text.sentinel(name))
    } else if is_up {
        html! { <KeyBrowser /> }
    } else {
        vacant(&text.no_keys(name))
    };
    let inspector = match &selection.target {
        _ if !is_up => vacant(&text.no_keys(name)),
        _ if room <= 0 => Html::default(),
        Some(Target::Key { db, key }) => html! { <KeyInspector db={*db} name={key.clone()} {room} /> },
        _ => vacant(text.no_key()),
    };
    let inspector = html! { <div ref={value} class="gk-inspector" tabindex="-1">{inspector}</div> };
    let tab = |(at, label)| {
        let show = front.setter();
        toggle(label, *front == at, (move |_| show.set(at)).into())
    };
    let pane = |(at, content): (usize, Html)| {
        let is_shown = is_shown && machine.has_server && *front == at;
        html! { <div class="gk-pane" hidden={!is_shown}><ContextProvider<Shown> context={Shown(is_shown)}>{content}</ContextProvider<Shown>></div> }
    };
    let tabs = [text.console(), text.keys(), text.value()].into_iter().enumerate().map(tab);
    let head = if machine.has_server {
        html! { <div class="gk-lab-panes">{for tabs}</div> }
    } else {
        vacant(&text.application(name))
    };
    html! {
        <ContextProvider<Workspace> context={workspace.clone()}>
        <ContextProvider<UseReducerHandle<Selection>> context={selection}>
        <ContextProvider<Runner> context={Runner(desk.clone())}>
        <ContextProvider<ForeignClock> context={ForeignClock}>
            <div class="gk-lab-desk" hidden={!is_shown} onclick={ask_help(desk)}>
                {head}
                <Editors>{for [consoles, keys, inspector].into_iter().enumerate().map(pane)}</Editors>
            </div>
        </ContextProvider<ForeignClock>>
        </ContextProvider<Runner>>
        </ContextProvider<UseReducerHandle<Selection>>>
        </ContextProvider<Workspace>>
    }
}
