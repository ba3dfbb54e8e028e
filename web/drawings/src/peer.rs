//! What the page calls a client.

use glasskey_language::Language;
use glasskey_protocol::view::Peer;

strings! {
    client(id: u32): "Client {id}", "客户端 {id}";
    tab(tab: u32): "Tab {tab}", "标签页 {tab}";
}

/// Its own name, and its tab if that is another.
pub fn name_and_tab(language: Language, peer: &Peer) -> (String, Option<String>) {
    let text = Text(language);
    (peer.label.clone().unwrap_or_else(|| text.client(peer.id)), peer.tab.map(|tab| text.tab(tab)))
}

pub fn client_name(language: Language, peer: &Peer) -> String {
    match name_and_tab(language, peer) {
        (name, Some(tab)) => format!("{tab} · {name}"),
        (name, None) => name,
    }
}
