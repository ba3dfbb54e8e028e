use super::Subject;
use glasskey_protocol::drawing::quicklist::QuicklistView;

pub fn draw(_subject: &Subject) -> Option<QuicklistView> {
    None
}
