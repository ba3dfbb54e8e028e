//! Line icons, each one stroked path on a 16-unit grid.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const ALERT: Self = Self("M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01");
    pub const BIN: Self = Self("M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9");
    pub const CHECK: Self = Self("m3 8.5 3.2 3.2L13 4.5");
    pub const CHEVRON_DOWN: Self = Self("m4 6 4 4 4-4");
    pub const CHEVRON_LEFT: Self = Self("M10 4 6 8l4 4");
    pub const CHEVRON_RIGHT: Self = Self("m6 4 4 4-4 4");
    pub const CLOCK: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3l2 1.5");
    pub const CLOSE: Self = Self("m4 4 8 8M12 4l-8 8");
    pub const COMPASS: Self = Self("M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM10.5 5.5 9.2 9.2l-3.7 1.3 1.3-3.7z");
    pub const DATABASE: Self = Self("M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0");
    pub const DUPLICATE: Self = Self("M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1");
    pub const ERASE: Self = Self("M2.5 4h11M2.5 8h7M2.5 12h5M10.5 10.5l3 3M13.5 10.5l-3 3");
    pub const FAST: Self = Self("M2.5 4v8l5-4zM8.5 4v8l5-4z");
    pub const MOON: Self = Self("M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z");
    pub const PAUSE: Self = Self("M5.5 3.5v9M10.5 3.5v9");
    pub const PENCIL: Self = Self("m2.5 13.5.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8zM9.5 4 12 6.5");
    pub const PLAY: Self = Self("M5 3v10l8-5z");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const RESET: Self = Self("M2.5 2.5V6H6M2.8 6A5.5 5.5 0 1 1 2.6 9");
    pub const SAVE: Self = Self("M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10");
    pub const STOP: Self = Self("M4 4h8v8H4z");
    pub const SUN: Self = Self(
        "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
    );

    pub fn html(self) -> Html {
        html! { <svg class="gk-icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
