use crate::{Occasion, Story};
use glasskey_protocol::drawing::string::StringView;

pub fn story(_occasion: &Occasion, _view: &StringView) -> Story {
    Story::default()
}
