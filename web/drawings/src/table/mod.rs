use crate::{Occasion, Story};
use glasskey_protocol::drawing::table::TableView;

pub fn story(_occasion: &Occasion, _view: &TableView) -> Story {
    Story::default()
}
