//! What `<glasskey-console>` would ignore or refuse among its attributes.

use crate::Severity;
use glasskey_protocol::paste::is_among;

const OWN: &str = "autorun setup panels workspace save lang theme height";
/// Those of any element, and of JSX.
const GENERAL: &str = "id class classname style title hidden dir slot role tabindex translate key ref markdown";
const PANELS: &str = "algebra array bitmap bloom clients console drawing geo hashtable hyperloglog intset keys keyspace \
    listpack pubsub quicklist skiplist stream string throttle";

pub fn fault(name: &str, value: &str) -> Option<(Severity, String)> {
    let listed = |names: &str| names.replace(' ', ", ");
    let is_foreign = name.contains([':', '@', '{', '/'])
        || ["data-", "aria-", "v-", "on"].iter().any(|start| name.starts_with(start));
    let ignored = |why: &str| Some((Severity::Warning, format!("{name}=\"{value}\" is ignored: {why}")));
    match name {
        // A template fills it in.
        _ if value.contains('{') && is_among(name, OWN) => None,
        "panels" => {
            let is_known = |panel: &str| panel.is_empty() || PANELS.split(' ').any(|known| known == panel);
            let panel = value.split(|c: char| c == ',' || c.is_whitespace()).find(|panel| !is_known(panel))?;
            Some((Severity::Error, format!("there is no panel named {panel}. The panels are: {}", listed(PANELS))))
        }
        "theme" if !matches!(value, "light" | "dark") => ignored("it is light or dark"),
        "height" if !value.contains(|c: char| c.is_ascii_digit() || c == '(') => {
            ignored("it is pixels or a CSS length")
        }
        _ if is_among(name, OWN) || is_among(name, GENERAL) || is_foreign => None,
        _ => Some((
            Severity::Warning,
            format!("{name} is not an attribute of <glasskey-console>. They are: {}", listed(OWN)),
        )),
    }
}
