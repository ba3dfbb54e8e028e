use super::Subject;
use glasskey_protocol::drawing::string::StringView;

pub fn draw(_subject: &Subject) -> Option<StringView> {
    None
}
