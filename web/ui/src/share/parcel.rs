//! What a link holds. A file that stands in for a link holds the same bytes, uncompressed.
//!
//! The names of its [`Fields`] are `seed`, `commands`, `db`, `key`, `pubsub` or `tab`, and the view of the key: `lens`,
//! `hex`, `json`, `first`, `mode`, `zoom`. Each may be left out, and one that is not known is passed over.

use crate::inspector::tab_named;
use crate::selection::{Pose, Target, Viewpoint};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::link::Fields;
pub use glasskey_protocol::link::Unreadable;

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

impl Label {
    pub fn write(&self) -> Vec<u8> {
        let mut fields = Fields::default();
        let number = |number: u64| number.to_string().into_bytes();
        fields.add("seed", Some(number(self.seed.into())));
        fields.add("commands", (!self.commands.is_empty()).then(|| self.commands.clone().into()));
        fields.add("pubsub", (self.target == Some(Target::PubSub)).then(Vec::new));
        if let Some(Target::Tab(name)) = self.target {
            fields.add("tab", Some(name.into()));
        }
        if let Some(Target::Key { db, key }) = &self.target {
            fields.add("db", (*db != 0).then(|| number((*db).into())));
            fields.add("key", Some(key.to_vec()));
            if (self.viewpoint.db, &self.viewpoint.key) == (*db, key) {
                let Viewpoint { hex, json, pose: Pose { lens, first, mode, zoom, .. }, .. } = &self.viewpoint;
                let lens = LENSES.iter().find(|(known, _)| Some(*known) == *lens).map(|(_, name)| Vec::from(*name));
                fields.add("lens", lens);
                fields.add("hex", hex.map(|hex| number(hex.into())));
                fields.add("json", json.then(Vec::new));
                fields.add("first", (*first != 0).then(|| number(*first)));
                fields.add("mode", (*mode != 0).then(|| number((*mode).into())));
                fields.add("zoom", (*zoom != 0).then(|| number((*zoom).into())));
            }
        }
        fields.write()
    }

    /// Also returns where the data begins.
    pub fn read(bytes: &[u8]) -> Result<(Self, usize), Unreadable> {
        let (fields, length) = Fields::read(bytes)?;
        let viewpoint = Viewpoint {
            db: fields.small("db"),
            key: Bytes::from(fields.bytes("key").unwrap_or_default()),
            hex: fields.number("hex").map(|hex| hex != 0),
            json: fields.bytes("json").is_some(),
            pose: Pose {
                lens: LENSES.iter().find(|(_, name)| fields.text("lens") == Some(name)).map(|&(lens, _)| lens),
                first: fields.number("first").unwrap_or(0),
                mode: fields.small("mode"),
                zoom: fields.small("zoom"),
                turn: None,
            },
            ..Viewpoint::default()
        };
        let key = fields.bytes("key").map(|_| Target::Key { db: viewpoint.db, key: viewpoint.key.clone() });
        let tab = fields.text("tab").and_then(tab_named).map(|tab| Target::Tab(tab.name));
        let target = key.or(tab).or(fields.bytes("pubsub").map(|_| Target::PubSub));
        let commands = fields.text("commands").unwrap_or_default().into();
        Ok((Self { seed: fields.small("seed"), commands, target, viewpoint }, length))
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
