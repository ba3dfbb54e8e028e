use super::Subject;
use glasskey_protocol::drawing::bitmap::BitmapView;

pub fn draw(_subject: &Subject) -> Option<BitmapView> {
    None
}
