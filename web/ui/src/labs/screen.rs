//! One lab: its scenarios and its figure, and beside them its nodes, its links and its events.

use super::bench::Bench;
use super::events::Events;
use super::remote::{Lab, Remote};
use super::{PREFIX, address, go, time};
use crate::controls::{Icon, icon_button, problem, select, tag, toggle, use_size};
use crate::i18n::Language;
use crate::same::Same;
use crate::visualizers::toolkit::StoryFigure;
use glasskey_drawings::remote::Order;
use glasskey_drawings::{Act, Story};
use glasskey_protocol::lab::Action;
use glasskey_protocol::view::View;
use yew::prelude::*;

strings! {
    scenarios: "Scenarios", "场景";
    free: "Free play", "自由探索";
    workload: "Workload rate", "负载速率";
    off: "Off", "关闭";
    rate(rate: u32): "{rate} a second", "每秒 {rate} 条";
    reseed(seed: u32): "Restart with another seed (this one is {seed})", "换一个随机种子重新开始（当前为 {seed}）";
}

const RATES: [u32; 9] = [0, 1, 2, 5, 10, 20, 50, 100, 1000];
const DIE: Icon = Icon("M2.5 2.5h11v11h-11zM5.5 5.5v.01M8 8v.01M10.5 10.5v.01M10.5 5.5v.01M5.5 10.5v.01");
/// The figure's padding, on both sides.
const FRAME: i32 = 2 * 12;

pub fn screen(language: Language, remote: &Remote, lab: &Lab) -> Html {
    let (text, state) = (Text(language), remote.state());
    let listing = &state.labs[lab.place];
    let scenario = |at: Option<usize>| {
        let (name, title) = match at.map(|at| &listing.scenarios[at]) {
            Some((name, title)) => ([&listing.name, "/", name].concat(), &**title),
            None => (listing.name.clone(), text.free()),
        };
        let remote = remote.clone();
        let begin =
            move |_| if address().as_ref() == Some(&name) { remote.reopen() } else { go(&[PREFIX, &name].concat()) };
        toggle(title, at == lab.scenario, begin.into())
    };
    let loader = remote.clone();
    let rate = |rate| if rate == 0 { text.off().into() } else { text.rate(rate) };
    let onrate = Callback::from(move |rate| loader.order(Order::Do(Action::Workload(rate))));
    let figure = html! {
        <Figure remote={remote.clone()} story={lab.story.clone().map(Same)} narration={lab.narration.clone()}
            player={time::controls(language, remote, lab)} />
    };
    let bench = html! {
        <><Bench key={state.opening} remote={remote.clone()} nodes={lab.nodes.clone()} node={lab.node} pair={state.look.pair}
            link={lab.link} picked={state.look.picked} /></>
    };
    html! {
        <main class="gk-lab" data-scenario={lab.scenario.map(|_| "")} onkeydown={time::keys(remote, lab.clock)}
            onclick={time::keep_space_for_pause}>
            {tag("h2", "gk-unseen", &listing.title)}
            <div class="gk-lab-main">
                <div class="gk-lab-scenarios">
                    <div role="group" aria-label={text.scenarios()}>
                        {scenario(None)}{for (0..listing.scenarios.len()).map(|at| scenario(Some(at)))}
                    </div>
                    <label>{tag("span", "", text.workload())}{select(text.workload(), &RATES, lab.workload, &rate, onrate)}</label>
                    {icon_button(DIE, &text.reseed(lab.clock.seed), remote.restarting(None))}
                </div>
                if let Some(notice) = &lab.notice { {problem(notice)} }
                {figure}
            </div>
            <div class="gk-lab-side">
                {bench}
                <Events remote={remote.clone()} lines={Same(lab.events.clone())} is_playing={lab.clock.is_playing} />
                {tag("p", "gk-teaching", super::Text(language).teaching())}
            </div>
        </main>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    remote: Remote,
    story: Option<Same<Story>>,
    narration: String,
    player: Html,
}

#[component]
fn Figure(Props { remote, story, narration, player }: &Props) -> Html {
    let (node, view, other_room) = (use_node_ref(), use_memo((), |()| View::Unavailable), use_state_eq(|| None));
    let room = use_size(&node).0 - FRAME;
    use_memo(other_room.unwrap_or(room), |&room| remote.change(&mut |state| state.look.room = room));
    let (story, actor) = (story.clone(), remote.clone());
    let teller = Callback::from(move |_| story.as_ref().map(|story| Story::clone(&story.0)));
    let onact = move |act| match act {
        Act::Do(action) => actor.order(Order::Do(action)),
        Act::Pick(part) => actor.pick(part),
        _ => {}
    };
    html! {
        <div ref={node} class="gk-lab-figure">
            <StoryFigure {teller} {view} {room} plot=1 remark={narration.clone()} {onact} player={player.clone()}
                onroom={move |room| other_room.set(room)} />
        </div>
    }
}
