//! The strip above the panes: a script's caption, the step that comes next, and buttons for those with no clicker.

use super::clicker::{Way, use_clicker};
use super::mode::use_presenting;
use super::script::Step;
use super::setup::Setup;
use super::talk::{Delivery, Refusal, Talk};
use crate::console::play::CueKind;
use crate::console::use_runner;
use crate::controls::{Icon, icon_button, tag};
use crate::i18n::use_language;
use crate::readable::duration;
use crate::rest::later;
use crate::same::Same;
use crate::spaces::use_spaces;
use crate::transfer::explain;
use crate::workspace::use_workspace;
use yew::prelude::*;

strings! {
    script: "Script", "讲稿";
    next: "Next", "下一步";
    back: "Back in the script", "讲稿后退一步";
    on: "On in the script", "讲稿前进一步";
    wait(time: &str): "The clock moves on by {time}", "时钟快进 {time}";
    end: "The end of the script. Escape leaves.", "讲稿到此结束，按 Esc 退出。";
    lasting: "That step ran in your own workspace, so it cannot be taken back.", "这一步是在你自己的工作区中执行的，无法后退。";
    blocked: "The next command's console is blocked. Stop it, or give that command to another client, as in bob> RPUSH q a.", "下一条命令所在的控制台正在阻塞。请先停止它，或把这条命令交给另一个客户端，例如 bob> RPUSH q a。";
    typed: "Going back drops the commands that you entered yourself. Press again to go back.", "后退会丢弃你自己输入的命令。再按一次即可后退。";
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Whether the dialog that starts a presentation is open.
    pub is_asking: bool,
    pub onclose: Callback<()>,
}

#[component]
pub fn ScriptStrip(props: &Props) -> Html {
    let (presenting, workspace, spaces) = (use_presenting(), use_workspace(), use_spaces());
    // Space would press the button that led here.
    use_effect_with(presenting.is_on() && !props.is_asking, move |&has_begun| {
        _ = spaces.prompt().filter(|_| has_begun).map(|prompt| prompt.focus());
    });
    let onclose = props.onclose.clone();
    html! {
        <>
            if let Some(talk) = presenting.talk().filter(|talk| talk.workspace == workspace) {
                {later(|| html! { <Strip talk={Same(talk)} /> })}
            }
            if props.is_asking {
                {later(|| html! { <Setup {onclose} /> })}
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct StripProps {
    talk: Same<Talk>,
}

#[component]
fn Strip(props: &StripProps) -> Html {
    let (text, presenting, update) = (Text(use_language()), use_presenting(), use_force_update());
    let (desk, spaces) = (use_runner().0, use_spaces());
    let delivery = use_memo((), |()| Delivery::new(props.talk.0.clone(), desk, spaces, presenting.clone(), update));
    let (begun, ended, stepped, mode) = (delivery.clone(), delivery.clone(), delivery.clone(), presenting.clone());
    use_effect_with((), move |()| {
        mode.set(true);
        begun.begin();
        move || begun.forget()
    });
    let was_on = use_mut_ref(|| false);
    use_effect_with(presenting.is_on(), move |&is_on| {
        if was_on.replace(is_on) && !is_on {
            ended.end();
        }
    });
    let onstep = Callback::from(move |way| stepped.step(way));
    use_clicker(Some(onstep.clone()));
    if !presenting.is_on() {
        return Html::default();
    }

    let (script, taken) = (&delivery.talk.script, delivery.talk.taken.get());
    let next = match (&*delivery.refusal.borrow(), script.steps.get(taken)) {
        (Some(Refusal::Lasting), _) => tag("b", "", text.lasting()),
        (Some(Refusal::Blocked), _) => tag("b", "", text.blocked()),
        (Some(Refusal::Typed), _) => tag("b", "", text.typed()),
        (Some(Refusal::Failed(failure)), _) => tag("b", "", &explain(failure, text.0)),
        (None, None) => tag("span", "", text.end()),
        (None, Some(step)) => {
            let step = match step {
                Step::Caption(caption) => tag("span", "", &format!("# {}", caption.lines().next().unwrap_or_default())),
                Step::Cue(cue) => match cue.kind {
                    CueKind::Wait(time) => tag("span", "", &text.wait(&duration(text.0, time.into()))),
                    _ => tag("code", "", &cue.spelled(script.is_prompted)),
                },
            };
            [tag("small", "", text.next()), step].into_iter().collect()
        }
    };
    let longest = script.captions(usize::MAX).max_by_key(|caption| (caption.lines().count(), caption.len()));
    html! {
        <section class="gk-script-strip" aria-label={text.script()} aria-busy={delivery.is_busy().to_string()}>
            if let Some(longest) = longest.filter(|longest| !longest.is_empty()) {
                <div class="gk-caption" data-longest={longest.to_owned()}>
                    <p aria-live="polite">{script.captions(taken).last()}</p>
                </div>
            }
            <p class="gk-upcoming" role="status">{next}</p>
            <div class="gk-tools">
                {icon_button(Icon::CHEVRON_LEFT, text.back(), onstep.reform(|_| Way::Back))}
                {tag("span", "gk-count", &format!("{taken}/{}", script.steps.len()))}
                {icon_button(Icon::CHEVRON_RIGHT, text.on(), onstep.reform(|_| Way::On))}
            </div>
        </section>
    }
}
