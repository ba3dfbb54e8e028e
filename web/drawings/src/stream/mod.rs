use crate::{Occasion, Story};
use glasskey_protocol::drawing::stream::StreamView;

pub fn story(_occasion: &Occasion, _view: &StreamView) -> Story {
    Story::default()
}
