//! What the visitor's device is like. A browser keeps a record of each query, so each is made once; its answer stays current.

use web_sys::MediaQueryList;

thread_local! {
    static CALM: Option<MediaQueryList> = query("(prefers-reduced-motion: reduce)");
    static COARSE: Option<MediaQueryList> = query("(pointer: coarse)");
}

fn query(media: &str) -> Option<MediaQueryList> {
    gloo_utils::window().match_media(media).ok()?
}

fn matches(query: &Option<MediaQueryList>) -> bool {
    query.as_ref().is_some_and(MediaQueryList::matches)
}

/// Whether the visitor has asked for less motion.
pub fn wants_calm() -> bool {
    CALM.with(matches)
}

/// Whether the main pointer is a finger, so that the keyboard is likely to be on the screen.
pub fn is_touched() -> bool {
    COARSE.with(matches)
}
