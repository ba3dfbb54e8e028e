//! The way in: each lab with a picture of it, and its scenarios.

use super::{PREFIX, link};
use crate::controls::{Icon, tag};
use crate::i18n::Language;
use crate::visualizers::toolkit::still;
use glasskey_drawings::remote::{Listing, Poster};
use yew::prelude::*;

strings! {
    heading: "Break Redis, and watch it cope", "弄坏 Redis，看它如何应对";
    introduction: "Each lab runs real engines in this tab. Pause time or rewind it, crash a node, cut a link, and open a console on any of them.", "每个实验都在此标签页中运行真正的引擎。你可以暂停或回退时间、让节点崩溃、切断链路，还能在任意节点上打开控制台。";
}

pub fn gallery(language: Language, labs: &[Listing], posters: &[Poster]) -> Html {
    let text = Text(language);
    let card = |(at, lab): (usize, &Listing)| {
        let scenario = |(name, title): &(String, String)| {
            let face = [Icon::PLAY.html(), title.into()].into_iter().collect();
            link("", &[PREFIX, &lab.name, "/", name].concat(), face)
        };
        html! {
            <li data-type={posters.get(at).map(|poster| poster.tint)}>
                <div class="gk-figure" aria-hidden="true">{posters.get(at).map(|poster| still(&poster.scene))}</div>
                <h3>{link("", &[PREFIX, &lab.name].concat(), (&lab.title).into())}</h3>
                {tag("p", "", &lab.summary)}
                <div class="gk-poster-scenarios">{for lab.scenarios.iter().map(scenario)}</div>
            </li>
        }
    };
    html! {
        <main class="gk-gallery">
            {tag("h2", "", text.heading())}
            {tag("p", "", text.introduction())}
            <ul>{for labs.iter().enumerate().map(card)}</ul>
            {tag("p", "gk-teaching", super::Text(language).teaching())}
        </main>
    }
}
