//! The dialog that offers the named sets and the generator.

use super::generator::{self, KINDS, Mistake};
use super::named::{self, DataSet};
use crate::console::use_runner;
use crate::controls::{Look, button, dialog, problem, select, tag, text_field};
use crate::guide::samples;
use crate::history::as_one_step;
use crate::i18n::use_language;
use crate::texts::use_text;
use yew::prelude::*;

strings! {
    lead: "They are added to this workspace by commands that you can read in the console. A key that exists is left alone.",
        "数据会通过控制台中可见的命令加入此工作区。已存在的键不会被改动。";
    shop: "A shop", "商店";
    shop_detail: "Products, stock, customers, carts and a stream of sales", "商品、库存、顾客、购物车和销售流水";
    social: "A social network", "社交网络";
    social_detail: "People, who follows whom, posts, likes and feeds", "用户、关注关系、帖子、点赞和信息流";
    game: "A game's leaderboard", "游戏排行榜";
    game_detail: "Weekly and season scores, guilds, matches and sign-ins", "周榜与赛季榜、公会、对局和签到";
    cities: "City locations", "城市位置";
    cities_detail: "Real cities around the world, and sights in two of them", "世界各地的真实城市，以及其中两座城市的景点";
    sampler: "Sample data", "示例数据";
    sampler_detail: "A few keys, with something of every type", "少量的键，每种类型都有一些";
    unfetched: "The data sets could not be downloaded. Trying again…", "数据集下载失败，正在重试……";
    generated: "Generate any size", "生成任意规模的数据";
    kind: "Type", "类型";
    key: "Key", "键名";
    prefix: "Prefix of the keys", "键名前缀";
    size: "Size", "数量";
    generate: "Generate", "生成";
    guarded: "NX leaves a key that exists alone: each (nil) in the console is one.", "NX 不会改动已存在的键：控制台中的每个 (nil) 对应一个。";
}

pub struct Named {
    /// After `@set` in the file.
    pub name: &'static str,
    pub title: fn(Text) -> &'static str,
    detail: fn(Text) -> &'static str,
}

pub const SETS: [Named; 4] = [
    Named { name: "shop", title: Text::shop, detail: Text::shop_detail },
    Named { name: "social", title: Text::social, detail: Text::social_detail },
    Named { name: "game", title: Text::game, detail: Text::game_detail },
    Named { name: "cities", title: Text::cities, detail: Text::cities_detail },
];

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Given a place in [`SETS`], and that set.
    pub onload: Callback<(usize, DataSet)>,
    pub onrun: Callback<()>,
    pub onclose: Callback<()>,
}

#[component]
pub fn Picker(props: &Props) -> Html {
    let (text, desk, fetched) = (Text(use_language()), use_runner().0, use_text(named::FILE, true));
    let (kind, key, size) =
        (use_state_eq(|| 4), use_state_eq(|| "big".to_owned()), use_state_eq(|| "10000".to_owned()));
    let (onrun, onclose) = (props.onrun.clone(), props.onclose.clone());
    let done = Callback::from(move |()| {
        onrun.emit(());
        onclose.emit(());
    });
    let card = |title: &str, detail: &str, act: Option<Callback<()>>| {
        let (is_missing, done) = (act.is_none().then_some("true"), done.clone());
        let onclick = act.map(|act| {
            Callback::from(move |_| {
                act.emit(());
                done.emit(());
            })
        });
        html! {
            <button type="button" class="gk-dataset" autofocus=true aria-disabled={is_missing} {onclick}>
                {tag("b", "", title)}{tag("span", "", detail)}
            </button>
        }
    };
    let sets = use_memo(fetched.text.clone(), |file| SETS.map(|named| named::find(file.as_deref()?, named.name)));
    let cards = SETS.iter().zip(&*sets).enumerate().map(|(which, (named, set))| {
        let load = set.clone().map(|set| props.onload.reform(move |()| (which, set.clone())));
        card((named.title)(text), (named.detail)(text), load)
    });
    let sampled = desk.clone();
    let sampler = card(text.sampler(), text.sampler_detail(), Some((move |()| samples::load(&sampled)).into()));

    let chosen = &KINDS[*kind as usize];
    let line = chosen.line(&key, &size);
    let (ready, finished) = (line.clone().ok(), done.clone());
    let generate = Callback::from(move |()| {
        if let Some(line) = &ready {
            as_one_step(&desk, vec![chosen.job(line.clone())]);
            finished.emit(());
        }
    });
    let field = |label, value: &UseStateHandle<String>, mistake: Mistake| {
        let (setter, why) = (value.setter(), (line == Err(mistake)).then(|| mistake.explain(text.0)));
        text_field(label, value, why, (move |value| setter.set(value)).into(), generate.clone())
    };
    let (kinds, picker) = ((0..KINDS.len() as u32).collect::<Vec<_>>(), kind.setter());
    let label = |at: u32| (KINDS[at as usize].label)(generator::Text(text.0)).into();
    let body = html! {
        <>
            {tag("p", "gk-hint", text.lead())}
            <div class="gk-datasets">{for cards}{sampler}</div>
            if fetched.text.is_none() && fetched.failures > 0 {
                {problem(text.unfetched())}
            }
            {tag("h3", "gk-generator-title", text.generated())}
            <div class="gk-generator">
                <div class="gk-labelled">
                    <label>
                        {tag("span", "", text.kind())}
                        {select(text.kind(), &kinds, *kind, &label, (move |at| picker.set(at)).into())}
                    </label>
                </div>
                {field(if chosen.makes_many() { text.prefix() } else { text.key() }, &key, Mistake::Key)}
                {field(text.size(), &size, Mistake::Size)}
            </div>
            <div class="gk-generated">
                {tag("code", "", line.as_deref().unwrap_or_default())}
                {button(Look::Primary, None, text.generate(), generate.reform(|_| ()))}
            </div>
            if chosen.makes_many() {
                {tag("p", "gk-hint", text.guarded())}
            }
        </>
    };
    dialog(super::Text(text.0).title(), props.onclose.clone(), body, Html::default())
}
