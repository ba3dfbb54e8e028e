use super::Subject;
use glasskey_protocol::drawing::skiplist::SkiplistView;

pub fn draw(_subject: &Subject) -> Option<SkiplistView> {
    None
}
