use super::Subject;
use glasskey_protocol::drawing::listpack::ListpackView;

pub fn draw(_subject: &Subject) -> Option<ListpackView> {
    None
}
