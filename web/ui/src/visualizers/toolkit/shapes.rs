//! A scene's sprites as SVG.

use crate::same::Same;
use glasskey_drawings::{Element, Scene, Shape, Sprite};
use std::rc::Rc;
use yew::prelude::*;
use yew::virtual_dom::VTag;

/// More new sprites than this appear at once, as a browser gives each one that fades a layer of its own.
const MOST_FADING: usize = 12;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Same<Scene>,
}

#[component]
pub fn Sprites(props: &Props) -> Html {
    let (scene, last) = (&props.scene.0, use_mut_ref(|| None::<Rc<Scene>>));
    let are_few = last.replace(Some(scene.clone())).is_some_and(|last| {
        scene.sprites.iter().filter(|sprite| last.sprite(&sprite.key).is_none()).nth(MOST_FADING).is_none()
    });
    let sprites: Html = scene.sprites.iter().map(sprite).collect();
    html! { <g class={are_few.then_some("gk-fading")}>{sprites}</g> }
}

/// A small picture, with nothing to point at.
pub fn still(scene: &Scene) -> Html {
    html! { <svg class="gk-scene" viewBox={format!("0 0 {} {}", scene.width, scene.height)}>{for scene.sprites.iter().map(sprite)}</svg> }
}

fn sprite(Sprite { key, x, y, class, spot, shapes, .. }: &Sprite) -> Html {
    // A button's name has the words on its face, so that it can be called by voice.
    let name = spot.as_ref().filter(|spot| spot.act.is_some()).map(|spot| {
        let face =
            shapes.iter().filter_map(|shape| if let Shape::Text { text, .. } = shape { Some(&**text) } else { None });
        [&*spot.hint].into_iter().chain(face).collect::<Vec<_>>().join(" ")
    });
    let is_button = name.is_some();
    // Those words would otherwise run together.
    let space = |shape: &Shape| (is_button && matches!(shape, Shape::Text { .. })).then(|| Html::from(" "));
    let (role, tabindex, hidden) =
        if is_button { (Some("button"), Some("-1"), None) } else { (None, None, Some("true")) };
    html! {
        <g key={key.as_str()} class={["gk-sprite ", class].concat()} data-key={key.clone()}
            transform={format!("translate({x} {y})")} {role} {tabindex} aria-hidden={hidden} aria-label={name}>
            {for shapes.iter().flat_map(|each| [Some(shape(each)), space(each)]).flatten()}
        </g>
    }
}

pub fn shape(shape: &Shape) -> Html {
    let Element { tag, attributes, text } = shape.element();
    let mut element = VTag::new(tag);
    for (name, value) in attributes {
        element.add_attribute(name, value);
    }
    if !text.is_empty() {
        element.add_child(text.into());
    }
    element.into()
}
