//! The frame around every drawing.

use web_sys::Element;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The accessible name, which starts with the title.
    pub name: String,
    pub title: &'static str,
    /// The `data-type` that colours it.
    pub tint: String,
    /// A few figures, beside the title.
    pub facts: String,
    /// One sentence on what is seen.
    pub caption: String,
    /// Shown under the drawing until something with a `data-hint` is pointed at or focused.
    pub prompt: &'static str,
    /// A point, in pixels from the left, to scroll into sight whenever it moves.
    #[prop_or_default]
    pub sight: Option<i32>,
    /// Controls under the drawing.
    #[prop_or_default]
    pub tools: Html,
    pub children: Html,
}

#[component]
pub fn Figure(props: &Props) -> Html {
    // The element is kept rather than its hint, so that the hint follows what the element shows.
    let pointed = use_state_eq(|| None::<Element>);
    let hint = use_state_eq(|| None);
    let stage = use_node_ref();
    let (element, set_hint) = ((*pointed).clone(), hint.setter());
    use_effect(move || {
        set_hint
            .set(element.filter(|element| element.is_connected()).and_then(|found| found.get_attribute("data-hint")));
    });
    use_effect_with((props.sight, stage.clone()), |(sight, stage)| {
        if let (Some(x), Some(stage)) = (*sight, stage.cast::<Element>()) {
            let (left, width) = (stage.scroll_left(), stage.client_width());
            if !(left + 48..left + width - 48).contains(&x) {
                stage.set_scroll_left(x - width / 2);
            }
        }
    });
    let point = Callback::from(move |event: Event| {
        let entered = event.type_() != "pointerleave";
        pointed.set(event.target_unchecked_into::<Element>().closest("[data-hint]").ok().flatten().filter(|_| entered));
    });
    let by_pointer = point.reform(|event: PointerEvent| Event::clone(&event));
    html! {
        <figure class="gk-figure" role="figure" aria-label={props.name.clone()} data-type={props.tint.clone()}>
            <header><h3>{props.title}</h3><span>{&props.facts}</span></header>
            <div class="gk-stage" ref={stage} tabindex="0" role="group" aria-label={props.title}
                onpointerover={&by_pointer} onpointerleave={by_pointer}
                onfocusin={point.reform(|event: FocusEvent| Event::clone(&event))}>
                {props.children.clone()}
            </div>
            <p class={classes!("gk-detail", hint.is_some().then_some("gk-pointed"))}>
                {hint.as_deref().unwrap_or(props.prompt)}
            </p>
            {props.tools.clone()}
            <figcaption>{&props.caption}</figcaption>
        </figure>
    }
}
