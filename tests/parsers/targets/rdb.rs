//! RDB files and RESTORE's payloads, both with the checksum that stands for none.
//!
//! Every second part of an input lists the elements of a listpack, so that one can change without four lengths
//! changing to match.

use crate::server::{DATA_LIMIT, Server, is_error};
use crate::{SEPARATOR, material, parts, pick, values};
use glasskey_engine::rdb::file::{FileReader, Item};
use glasskey_engine::rdb::{Reader, VERSION, Writer, payload};
use glasskey_engine::settings::Settings;
use glasskey_engine::transfer::File;
use glasskey_engine::types::{Element, Listpack};
use glasskey_protocol::resp::Value;
use glasskey_protocol::transfer::{Cause, Format};

const BETWEEN_ELEMENTS: u8 = 0x1f;

pub fn with_listpacks(input: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, part) in parts(input).enumerate() {
        if index % 2 == 0 {
            bytes.extend_from_slice(part);
        } else {
            let mut pack = Listpack::default();
            part.split(|&byte| byte == BETWEEN_ELEMENTS).for_each(|element| pack.push_back(Element::new(element)));
            Writer::new(&mut bytes, false).string(pack.as_bytes());
        }
    }
    bytes
}

/// The other way.
pub fn with_lists(mut bytes: &[u8]) -> Vec<u8> {
    let mut input = Vec::new();
    while let Some(&first) = bytes.first() {
        let mut reader = Reader::new(bytes, DATA_LIMIT);
        if let Some(pack) = reader.string().ok().and_then(|string| Listpack::from_bytes(&string)) {
            let elements: Vec<_> = pack.iter().map(|element| element.text().to_vec()).collect();
            input.extend([SEPARATOR, &elements.join(&BETWEEN_ELEMENTS), SEPARATOR].concat());
            bytes = &bytes[reader.position()..];
        } else {
            input.push(first);
            bytes = &bytes[1..];
        }
    }
    input
}

pub fn check_file(input: &[u8]) {
    let bytes = [&with_listpacks(input)[..], &[0; 8]].concat();
    values::check_import(vec![File { name: "dump.rdb".into(), bytes }], pick(input));
}

pub fn check_payload(input: &[u8]) {
    let payload = [&with_listpacks(input)[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
    let mut server = Server::new();
    if input.first() == Some(&LIBRARY) {
        let is_refused = is_error(&server.ask("FUNCTION RESTORE $", &[&payload]));
        let dump = server.ask("FUNCTION DUMP", &[]);
        assert!(!is_refused || server.ask("FUNCTION LIST", &[]).items().is_empty());
        return assert!(!is_error(&server.ask("FUNCTION RESTORE $ FLUSH", &[dump.bytes().unwrap()])));
    }
    server.ask("SET key mine", &[]);
    if is_error(&server.ask("RESTORE key 0 $ REPLACE", &[&payload])) {
        return assert_eq!(server.ask("GET key", &[]), Value::Bulk(b"mine".into()));
    }
    let mut reopened = Server::new();
    reopened.engine.replay(&server.engine.take_journal().unwrap()).unwrap();
    assert_eq!(values::contents(&mut reopened), values::contents(&mut server));
    values::check(&mut server, pick(input));
}

const LIBRARY: u8 = 0xf5;

/// What no fixture has: a zipmap, a linked list, scores as text, a ziplist as a whole list, and a library.
const OTHER_PAYLOADS: &[&[u8]] = &[
    b"\x09\x0d\x02\x01a\x01\x001\x01b\x01\x01xy\xff",
    b"\x01\x02\x01a\xc1\x39\x30",
    b"\x03\x02\x01a\x031.5\x01b\xfe",
    b"\x0a\x10\x10\0\0\0\x0d\0\0\0\x02\0\0\x01a\x03\xf2\xff",
    b"\xf5\x3f#!lua name=l\nredis.register_function('f',function()return 1 end)",
];

pub fn payloads() -> Vec<Vec<u8>> {
    let mut payloads: Vec<_> = OTHER_PAYLOADS.iter().map(|payload| payload.to_vec()).collect();
    for mut server in material::servers() {
        server.ask("CONFIG SET rdbcompression no", &[]);
        if let Value::Bulk(dump) = server.ask("DUMP key", &[]) {
            payloads.push(dump[..dump.len() - payload::SEAL_LEN].into());
        }
    }
    for file in material::files("tests/fixtures/rdb", "rdb") {
        let (mut reader, limits) = (FileReader::new(&file).ok().unwrap(), Settings::new(0, DATA_LIMIT).limits);
        loop {
            match reader.next(&file, &limits, DATA_LIMIT, &Cause::Empty).ok().unwrap() {
                Item::Key(..) => {
                    let (code, rest) = file[reader.record()..reader.position()].split_at(1);
                    let mut name = Reader::new(rest, DATA_LIMIT);
                    name.string().unwrap();
                    payloads.push([code, &rest[name.position()..]].concat());
                }
                Item::End => break,
                _ => {}
            }
        }
    }
    payloads.into_iter().flat_map(|payload| [with_lists(&payload), payload]).collect()
}

pub fn files() -> Vec<Vec<u8>> {
    let mut files = material::files("tests/fixtures/rdb", "rdb");
    files.extend(material::servers().take(12).map(|mut server| server.export(Format::Rdb, false)));
    files.iter_mut().for_each(|file| file.truncate(file.len() - 8));
    let notes: [&[u8]; 4] =
        [b"", b"\xfe\x01\xfb\x01\x01\xfc\0\0\0\0\0\x02\0\0", b"\xf8\x09", b"\xfd\xff\xff\xff\x7f\xf9\x05"];
    for (index, payload) in payloads().iter().enumerate() {
        let header: &[u8] = if index % 7 == 0 { b"VALKEY080" } else { b"REDIS0014" };
        let name: &[u8] = if payload[0] == LIBRARY { b"" } else { b"\x01k" };
        files.push([header, notes[index % 4], &payload[..1], name, &payload[1..], b"\xff"].concat());
    }
    files
}
