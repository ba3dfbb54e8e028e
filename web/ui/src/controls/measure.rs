//! Reading and setting an element's geometry.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ResizeObserver};
use yew::prelude::*;

/// An element's inner width and height in CSS pixels, followed as they change; zero before the first layout.
/// The element must be rendered for as long as the component is.
#[hook]
pub fn use_size(node: &NodeRef) -> (i32, i32) {
    let size = use_state_eq(|| (0, 0));
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect_throw("a measured element is always rendered");
        let measured = element.clone();
        let measure = move || setter.set((measured.client_width(), measured.client_height()));
        measure();
        // A render inside the observer's own callback could resize again, which browsers report as an error.
        let mut _frame = None;
        let resized = Closure::<dyn FnMut()>::new(move || {
            let measure = measure.clone();
            _frame = Some(gloo_render::request_animation_frame(move |_| measure()));
        });
        let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(resized);
        }
    });
    *size
}

/// Keeps a CSS property of an element at `value`. A strict CSP allows this, where it refuses a `style` attribute.
#[hook]
pub fn use_css(node: &NodeRef, property: &'static str, value: String) {
    let node = node.clone();
    use_effect(move || {
        if let Some(element) = node.cast::<HtmlElement>() {
            let _ = element.style().set_property(property, &value);
        }
    });
}
