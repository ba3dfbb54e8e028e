use super::Subject;
use glasskey_protocol::drawing::stream::StreamView;

pub fn draw(_subject: &Subject) -> Option<StreamView> {
    None
}
