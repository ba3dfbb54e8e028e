//! Opens what follows `#lesson=`: a name or a number in the course, the address of a file, or a file itself.

use super::course;
use crate::i18n::Language;
use crate::links::{bare, pack};
use crate::spaces::{OpenLesson, Opening, Space, Spaces};
use glasskey_drawings::label::clip_end;
use glasskey_protocol::lesson::{LARGEST, Lesson, Mistake};
use js_sys::{Promise, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

pub const PREFIX: &str = "#lesson=";
/// The format of a link that holds a file: its bytes, packed as any link's are.
const PACKED: &str = "1.";
/// So that a whole class sees the same skiplist, and draws the same prize.
const SEED: u32 = 1;
const MOST_MISTAKES: usize = 8;

strings! {
    offline: "It could not be downloaded. Check the connection. If this site has just been updated, reload the page.", "无法下载。请检查网络连接；如果网站刚刚更新过，请刷新页面。";
    unknown(name: &str): "The course has no lesson called “{name}”.", "课程中没有名为“{name}”的一课。";
    unreachable(address: &str, why: &str): "{address} could not be fetched ({why}). Its host must allow requests from other sites; if it does not, save the file and open that.", "无法获取 {address}（{why}）。它所在的网站必须允许跨域请求；如果不允许，请先保存文件再打开。";
    damaged: "The link was cut short or changed on its way. Ask for it again, or for the file.", "链接在传递途中被截断或改动了。请让对方重新发送，或改为发送文件。";
    newer: "The link was made by a newer Glasskey. Reload this page, or open it on the site that made it.", "此链接由更新版本的 Glasskey 生成。请刷新此页面，或在生成它的网站上打开。";
    at(line: usize, why: &str): "Line {line}: {why}", "第 {line} 行：{why}";
    more(count: usize): "Further mistakes: {count}.", "另有 {count} 处错误。";
}

#[wasm_bindgen(raw_module = "./lessons.js")]
extern "C" {
    #[wasm_bindgen(js_name = readLesson)]
    fn read_lesson(kind: &str, source: &str, limit: usize) -> Promise;
}

pub fn go(address: &str) {
    _ = gloo_utils::window().location().set_hash(&[PREFIX, address].concat());
}

/// The address that holds a file. Of one that is too large it holds enough to be refused.
pub async fn of_file(file: &Blob) -> Option<String> {
    let start = file.slice_with_i32_and_i32(0, LARGEST as i32 + 1).ok()?;
    Some([PACKED, &JsFuture::from(pack(&start, 2 * LARGEST)).await.ok()?.as_string()?].concat())
}

/// Fails with the lines that say why.
async fn read(address: &str, language: Language) -> Result<OpenLesson, Vec<String>> {
    let text = Text(language);
    let (version, packed) = address.split_once('.').filter(|(it, _)| it.parse::<u32>().is_ok()).unzip();
    let (mut place, mut next) = (None, None);
    let (kind, source) = match (version, packed) {
        _ if address.contains('/') => ("web", address.into()),
        (Some(_), Some(packed)) if address.starts_with(PACKED) => ("packed", bare(packed).into()),
        (Some(_), Some(packed)) if !bare(packed).is_empty() => return Err(vec![text.newer().into()]),
        _ => {
            let index = course::index().await.ok_or_else(|| vec![text.offline().into()])?;
            let entries = course::entries(&index);
            let entry =
                course::find(&entries, bare(address)).ok_or_else(|| vec![text.unknown(&clip_end(address, 40))])?;
            next = entries.get(entry.number).map(|next| (next.name.into(), next.title.map(String::from)));
            place = Some((entry.name.to_owned(), entry.number));
            ("course", format!("lesson-{}.txt", entry.name))
        }
    };
    let bytes = JsFuture::from(read_lesson(kind, &source, LARGEST)).await.map_err(|error| match kind {
        "web" => {
            let why: String = error.unchecked_into::<js_sys::Error>().message().into();
            vec![text.unreachable(&clip_end(&source, 200), &why)]
        }
        "packed" => vec![text.damaged().into()],
        _ => vec![text.offline().into()],
    })?;
    let read: Result<Lesson, Vec<Mistake>> = postcard::from_bytes(&bytes.unchecked_into::<Uint8Array>().to_vec())
        .expect_throw("the reader is of this build");
    let lesson = read.map_err(|mistakes| {
        let lines = mistakes.iter().take(MOST_MISTAKES).map(|it| text.at(it.line, &it.why[language.pick(0, 1)]));
        lines
            .chain((mistakes.len() > MOST_MISTAKES).then(|| text.more(mistakes.len() - MOST_MISTAKES)))
            .collect::<Vec<_>>()
    })?;
    let (name, number) = place.unzip();
    let own = || ["own", &lesson.title[0].split_whitespace().collect::<Vec<_>>().join(" ")].join(":");
    Ok(OpenLesson { name: name.unwrap_or_else(own), number, next, lesson })
}

/// `fragment` begins with [`PREFIX`].
pub async fn open(fragment: &str, spaces: &Spaces, language: Language) -> Result<(Space, Opening), Vec<String>> {
    let opened = read(&fragment[PREFIX.len()..], language).await?;
    let space = spaces.open_seeded(super::Text(language).lesson(), SEED);
    if opened.lesson.is_paused {
        space.workspace.pause_clock();
    }
    let opening = Opening { lesson: Some(Rc::new(opened)), ..Opening::default() };
    Ok((Space { link: Some(fragment.to_owned().into()), ..space }, opening))
}
