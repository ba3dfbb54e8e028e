//! Files of commands: an AOF, or a script. An input of several parts is several files, each after its name.

use crate::{SEPARATOR, material, parts, pick, values};
use glasskey_engine::transfer::File;
use glasskey_protocol::transfer::Format;
use glasskey_protocol::{resp, words};

pub fn check(input: &[u8]) {
    let parts: Vec<_> = parts(input).collect();
    let file = |name: &[u8], bytes: &[u8]| File { name: String::from_utf8_lossy(name).into(), bytes: bytes.into() };
    let files = match parts[..] {
        [only] => vec![file(b"", only)],
        _ => parts.as_chunks().0.iter().map(|[name, bytes]| file(name, bytes)).collect(),
    };
    values::check_import(files, pick(input));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = material::files("tests/fixtures/aof", "aof");
    for (index, mut server) in material::servers().enumerate() {
        seeds.push(server.export([Format::Aof, Format::Script][index % 2], false));
    }
    for (index, paragraph) in material::paragraphs().iter().step_by(5).enumerate() {
        // An AOF may have commands as they are typed, which are far easier to change.
        let mut seed = b"#TS:1700000000\r\n".to_vec();
        resp::encode_command(&["SELECT", "0"], &mut seed);
        material::commands(paragraph).iter().for_each(|words| seed.extend((words::join(words) + "\r\n").bytes()));
        seeds.push(if index % 4 == 0 { paragraph.clone().into() } else { seed });
    }
    let parts: [&[u8]; 6] = [
        b"a.1.base.rdb",
        b"REDIS0014\0\x01k\x011\xff\0\0\0\0\0\0\0\0",
        b"a.2.incr.aof",
        b"*1\r\n$5\r\nMULTI\r\n*2\r\n$4\r\nINCR\r\n$1\r\nk\r\n*1\r\n$4\r\nEXEC\r\n",
        b"a.manifest",
        b"file a.1.base.rdb seq 1 type b\nfile a.1.incr.aof seq 1 type h\nfile a.2.incr.aof seq 2 type i\n",
    ];
    seeds.extend([parts.join(SEPARATOR), parts[..4].join(SEPARATOR), [parts[1], parts[3]].concat()]);
    seeds
}
