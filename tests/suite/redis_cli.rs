//! Our layout of replies against what the real redis-cli prints.

use glasskey_protocol::format::{self, Escapes, Options};
use glasskey_protocol::words;
use glasskey_tests::harness::{Target, process};
use std::process::Command;

const COMMANDS: &[&str] = &[
    "COMMAND DOCS xadd bitfield",
    "COMMAND INFO sort missing",
    "CONFIG GET nothing",
    "SMEMBERS missing",
    "LATENCY DOCTOR",
    "NOPE",
    "DEBUG PROTOCOL double",
    "DEBUG PROTOCOL null",
    "DEBUG PROTOCOL set",
    "DEBUG PROTOCOL map",
    "DEBUG PROTOCOL true",
    "DEBUG PROTOCOL verbatim",
    r#"ECHO "\x01\a\b\t\n\x0b\r \"'\\~\x7f\x80臺""#,
];

#[test]
fn prints_replies_as_redis_cli_does() {
    let server = process::redis();
    let mut session = Target::Port(server.port).start();
    for protocol in ["2", "3"] {
        session.call("", &["HELLO", protocol]);
        for line in COMMANDS {
            let args = words::arguments(line.as_bytes()).unwrap();
            let ours = format::plain(&session.call("", &args), Options::for_command(&args, Escapes::Ascii));
            let mut cli = Command::new("redis-cli");
            cli.args(["-h", "127.0.0.1", "-p", &server.port.to_string(), &format!("-{protocol}")]);
            cli.args(["--no-raw", "--quoted-input"]).args(args.iter().map(|arg| words::quote(arg)));
            let printed = String::from_utf8(cli.output().unwrap().stdout).unwrap();
            assert_eq!(ours, printed.strip_suffix('\n').unwrap(), "RESP{protocol}: {line}");
        }
    }
}
