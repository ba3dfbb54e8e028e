use crate::{Occasion, Story};
use glasskey_protocol::drawing::array::ArrayView;

pub fn story(_occasion: &Occasion, _view: &ArrayView) -> Story {
    Story::default()
}
