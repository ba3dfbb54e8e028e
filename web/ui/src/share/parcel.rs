//! What a link holds. A file that stands in for a link holds the same bytes, uncompressed.
//!
//! ```text
//! │ a RESP array: glasskey-link, the version, then names and values │ the data, as a container, or nothing │
//! ```
//!
//! The names are `seed`, `commands`, `db`, `key`, `pubsub` or `tab`, and the view of the key: `lens`, `hex`, `json`,
//! `first`, `mode`, `zoom`. Each may be left out, and one that is not known is passed over.

use crate::inspector::tab_named;
use crate::selection::{Pose, Target, Viewpoint};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::resp::{self, Value};

const MAGIC: &[u8] = b"glasskey-link";
const VERSION: &[u8] = b"1";
const LENSES: [(Lens, &str); 6] = [
    (Lens::Structure, "structure"),
    (Lens::Bitmap, "bits"),
    (Lens::HyperLogLog, "hyperloglog"),
    (Lens::Geo, "geo"),
    (Lens::Throttle, "throttle"),
    (Lens::Algebra, "algebra"),
];

/// The most bytes that a label may take.
pub const LONGEST: usize = 1 << 20;

/// All but the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The sharer's. Every workspace that the link opens begins from it.
    pub seed: u32,
    pub commands: String,
    pub target: Option<Target>,
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer,
}

impl Label {
    pub fn write(&self) -> Vec<u8> {
        let mut words = vec![MAGIC.to_vec(), VERSION.to_vec()];
        let mut field =
            |name: &str, value: Option<Vec<u8>>| words.extend(value.into_iter().flat_map(|value| [name.into(), value]));
        let number = |number: u64| number.to_string().into_bytes();
        field("seed", Some(number(self.seed.into())));
        field("commands", (!self.commands.is_empty()).then(|| self.commands.clone().into()));
        field("pubsub", (self.target == Some(Target::PubSub)).then(Vec::new));
        if let Some(Target::Tab(name)) = self.target {
            field("tab", Some(name.into()));
        }
        if let Some(Target::Key { db, key }) = &self.target {
            field("db", (*db != 0).then(|| number((*db).into())));
            field("key", Some(key.to_vec()));
            if (self.viewpoint.db, &self.viewpoint.key) == (*db, key) {
                let Viewpoint { hex, json, pose: Pose { lens, first, mode, zoom, .. }, .. } = &self.viewpoint;
                field("lens", LENSES.iter().find(|(known, _)| Some(*known) == *lens).map(|(_, name)| Vec::from(*name)));
                field("hex", hex.map(|hex| number(hex.into())));
                field("json", json.then(Vec::new));
                field("first", (*first != 0).then(|| number(*first)));
                field("mode", (*mode != 0).then(|| number((*mode).into())));
                field("zoom", (*zoom != 0).then(|| number((*zoom).into())));
            }
        }
        let mut bytes = Vec::new();
        resp::encode_command(&words, &mut bytes);
        bytes
    }

    /// Also returns where the data begins.
    pub fn read(bytes: &[u8]) -> Result<(Self, usize), Unreadable> {
        let (array, length) = resp::parse(bytes).ok().flatten().ok_or(Unreadable::Damaged)?;
        let words: Vec<_> = array.items().iter().filter_map(Value::bytes).collect();
        let fields = match words[..] {
            [MAGIC, VERSION, ref fields @ ..] => fields.as_chunks().0,
            [MAGIC, ..] => return Err(Unreadable::Newer),
            _ => return Err(Unreadable::Damaged),
        };
        let field = |name: &str| fields.iter().find(|[own, _]| *own == name.as_bytes()).map(|&[_, value]| value);
        let text = |name: &str| str::from_utf8(field(name)?).ok();
        let number = |name: &str| text(name)?.parse::<u64>().ok();
        let small = |name: &str| number(name).and_then(|number| u32::try_from(number).ok()).unwrap_or(0);
        let viewpoint = Viewpoint {
            db: small("db"),
            key: Bytes::from(field("key").unwrap_or_default()),
            hex: number("hex").map(|hex| hex != 0),
            json: field("json").is_some(),
            pose: Pose {
                lens: LENSES.iter().find(|(_, name)| text("lens") == Some(name)).map(|&(lens, _)| lens),
                first: number("first").unwrap_or(0),
                mode: small("mode"),
                zoom: small("zoom"),
                turn: None,
            },
            ..Viewpoint::default()
        };
        let key = field("key").map(|_| Target::Key { db: viewpoint.db, key: viewpoint.key.clone() });
        let tab = text("tab").and_then(tab_named).map(|tab| Target::Tab(tab.name));
        let target = key.or(tab).or(field("pubsub").map(|_| Target::PubSub));
        Ok((
            Self { seed: small("seed"), commands: text("commands").unwrap_or_default().into(), target, viewpoint },
            length,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_comes_back_as_it_was() {
        let key = Bytes::from(&b"\xff\r\n"[..]);
        let viewpoint = Viewpoint {
            db: 3,
            key: key.clone(),
            hex: Some(false),
            json: true,
            pose: Pose { lens: Some(Lens::Bitmap), first: 1 << 32, mode: 2, zoom: 7, turn: None },
            ..Viewpoint::default()
        };
        for label in [
            Label::default(),
            Label {
                commands: "SET 臺南 \"% + # &\"\nGET k".into(), target: Some(Target::PubSub), ..Label::default()
            },
            Label { seed: u32::MAX, commands: String::new(), target: Some(Target::Key { db: 3, key }), viewpoint },
        ] {
            let bytes = label.write();
            assert_eq!(Label::read(&[&bytes[..], b"data"].concat()), Ok((label, bytes.len())));
        }
    }

    #[test]
    fn a_tab_is_kept_by_name_and_an_unknown_one_is_passed_over() {
        for name in crate::inspector::TABS.iter().map(|tab| tab.name).chain(["unknown"]) {
            let label = Label { target: Some(Target::Tab(name)), ..Label::default() };
            assert_eq!(Label::read(&label.write()).unwrap().0.target, label.target.filter(|_| name != "unknown"));
        }
    }

    #[test]
    fn the_view_of_another_key_is_left_out() {
        let viewpoint = Viewpoint { key: Bytes::from("earlier"), hex: Some(true), ..Viewpoint::default() };
        let label = Label { target: Some(Target::Key { db: 0, key: Bytes::from("k") }), viewpoint, ..Label::default() };
        assert_eq!(Label::read(&label.write()).unwrap().0.viewpoint.hex, None);
    }

    #[test]
    fn a_label_without_a_seed_gives_everyone_the_same() {
        assert_eq!(Label::read(b"*2\r\n$13\r\nglasskey-link\r\n$1\r\n1\r\n").unwrap().0.seed, 0);
    }

    #[test]
    fn other_bytes_are_refused() {
        assert_eq!(Label::read(b"*2\r\n$13\r\nglasskey-link\r\n$1\r\n2\r\n"), Err(Unreadable::Newer));
        for bytes in [&b""[..], b"REDIS0011", b"*1\r\n$4\r\nPING\r\n", b"*2\r\n$13\r\nglasskey-li"] {
            assert_eq!(Label::read(bytes), Err(Unreadable::Damaged));
        }
    }
}
