use crate::{Occasion, Story};
use glasskey_protocol::drawing::listpack::ListpackView;

pub fn story(_occasion: &Occasion, _view: &ListpackView) -> Story {
    Story::default()
}
