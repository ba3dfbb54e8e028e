//! What an unused console shows: three things to try, and the sample data.

use super::tour::{self, Tour};
use crate::controls::{Icon, Look, button, tag};
use crate::i18n::Language;
use crate::lessons;
use yew::prelude::*;

strings! {
    title: "See through Redis", "把 Redis 看透";
    lead: "A Redis 8.8 work-alike runs in this tab. Type a command below and watch its data structure move, or try one of these.", "一个兼容 Redis 8.8 的引擎正在此标签页中运行。在下方输入命令，看看数据结构怎样变化；也可以先试试这些：";
    leaderboard: "Rank players by score", "按分数给玩家排名";
    signins: "Keep a month in four bytes", "一个月只占四个字节";
    chat: "Send a message between clients", "在客户端之间传递消息";
    samples: "Load sample data", "载入示例数据";
    course: "Learn Redis", "学习 Redis";
    take_tour: "Take the tour", "开始导览";
}

const LEADERBOARD: Icon = Icon("M1.5 13.5h13M2.5 13.5v-5h3.5M6 13.5v-10h4v10M10 6.5h3.5v7");
const BITS: Icon = Icon("M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 11.5l1.5 1.5 3-3.5");
const CHAT: Icon = Icon("M2 3h12v8H7.5l-3 2.5V11H2zM5 6h6M5 8.2h3.5");

pub fn welcome(tour: &Tour, samples: Callback<MouseEvent>, has_course: bool, language: Language) -> Html {
    let (text, steps) = (Text(language), tour::Text(language));
    let cards = [
        (tour::LEADERBOARD, "zset", LEADERBOARD, steps.leaderboard(), text.leaderboard(), "ZADD"),
        (tour::SIGNINS, "bitmap", BITS, steps.signins(), text.signins(), "SETBIT"),
        (tour::CHAT, "pubsub", CHAT, steps.chat(), text.chat(), "SUBSCRIBE"),
    ];
    let cards = cards.into_iter().map(|(step, kind, icon, title, detail, command)| {
        let tour = tour.clone();
        html! {
            <button type="button" class="gk-try" data-type={kind} onclick={move |_| tour.start(step)}>
                {icon.html()}{tag("b", "", title)}{tag("span", "", detail)}{tag("code", "", command)}
            </button>
        }
    });
    let tour = tour.clone();
    html! {
        <div class="gk-welcome">
            {tag("h2", "", text.title())}
            {tag("p", "", text.lead())}
            {for cards}
            <div class="gk-welcome-actions">
                {has_course.then(|| button(Look::Primary, Some(lessons::ICON), text.course(), lessons::resume.into()))}
                {button(if has_course { Look::Plain } else { Look::Primary }, Some(Icon::COMPASS), text.take_tour(), (move |_| tour.show(Some(0))).into())}
                {button(Look::Plain, Some(Icon::DATABASE), text.samples(), samples)}
            </div>
        </div>
    }
}
