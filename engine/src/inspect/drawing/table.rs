use super::Subject;
use glasskey_protocol::drawing::table::TableView;

pub fn draw(_subject: &Subject) -> Option<TableView> {
    None
}
