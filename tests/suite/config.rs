//! Every CONFIG parameter, against the real server.

use glasskey_engine::settings::PARAMETERS;
use glasskey_engine::{Engine, Options};
use glasskey_tests::harness::{Session, Target};

/// The real server has no Bloom filters, and never stops a script.
fn is_ours_alone(name: &str) -> bool {
    name.starts_with("bf-") || name == "script-time-limit"
}

/// The harness gives these to the real server, or they depend on the machine.
const LOCAL_DEFAULTS: &[&str] = &["bind", "dir", "locale-collate", "port"];
/// Setting these would move the real server's socket, cut the test off, stall or fork.
const NEVER_SET: &[&str] = &[
    "appendonly",
    "bind",
    "bind-source-addr",
    "maxclients",
    "maxmemory-clients",
    "port",
    "requirepass",
    "timeout",
    "tls-port",
    "watchdog-period",
];
const VALUES: &[&str] =
    &["", "YES", "no", "0", "1", "300", "-1", "01", "2kb", "3G", "2147483648", "18446744073709551615", "a b"];
const SPECIAL_VALUES: &[(&str, &[&str])] = &[
    ("save", &["900 1 300 10", "01 +1", "1 1 2", "0 1", "1 -1", ""]),
    ("client-output-buffer-limit", &["replica 1mb 2kb 3", "pubsub 1 1 x", "master 0 0 0", "PUBSUB 0 0 0 slave 5 5 5"]),
    ("latency-tracking-info-percentiles", &["50.0 99.990 0", "100.1", "x"]),
    ("maxclients", &["0", "100", "4294967296"]),
    ("oom-score-adj-values", &["1 2 3", "1 2 2001"]),
    ("maxmemory-clients", &["50%", "101%", "1gb", "x%", "0"]),
    ("shutdown-on-sigint", &["NOW save", "save nosave", "default force", "default"]),
    ("cluster-slot-stats-enabled", &["net cpu", "mem", "no"]),
    ("cluster-announce-ip", &["::1", "a-b.c", "a_b"]),
    ("proc-title-template", &["{title} {port}", "{nosuch}", "{title"]),
];

fn get(session: &mut Session, name: &str) -> String {
    session.show("", &format!("CONFIG GET {name}"))
}

#[test]
fn a_pattern_lists_the_same_names() {
    let [real, ours] = [Target::Redis, Target::Native].map(|target| {
        let reply = target.start().call("", &["CONFIG", "GET", "*"]);
        let names = reply.items().iter().step_by(2).map(|name| String::from_utf8_lossy(name.bytes().unwrap()).into());
        names.filter(|name: &String| !is_ours_alone(name)).collect::<std::collections::BTreeSet<String>>()
    });
    assert_eq!(real, ours);
}

#[test]
fn every_parameter_has_the_same_default_errors_and_spelling() {
    let mut sessions = [Target::Redis.start(), Target::Native.start()];
    let mut differences = Vec::new();
    let mut compare = |what: String, run: &dyn Fn(&mut Session) -> String| {
        let [real, ours] = sessions.each_mut().map(run);
        if real != ours {
            differences.push(format!("{what}\n  real: {real}\n  ours: {ours}"));
        }
    };
    for parameter in PARAMETERS.iter().filter(|parameter| !is_ours_alone(parameter.name)) {
        let name = parameter.name;
        for name in parameter.names().filter(|name| !LOCAL_DEFAULTS.contains(name)) {
            compare(name.into(), &|session| get(session, name));
        }
        let special = SPECIAL_VALUES.iter().filter(|(other, _)| *other == name).flat_map(|(_, values)| *values);
        for value in VALUES.iter().filter(|_| !NEVER_SET.contains(&name)).chain(special) {
            // In one transaction, so that no value is in force for long enough to matter.
            let text = format!(
                "MULTI\r\nCONFIG SET {name} \"{value}\"\r\nCONFIG GET {name}\r\nCONFIG SET {name} \"{}\"\r\nEXEC\r\n",
                parameter.default
            );
            compare(format!("{name} {value:?}"), &|session| {
                session.send_raw("", text.as_bytes());
                let replies = session.expect("", 5).values;
                let shown = &replies[4].items()[..if LOCAL_DEFAULTS.contains(&name) { 1 } else { 2 }];
                shown.iter().map(|reply| glasskey_protocol::format::plain(reply, Default::default())).collect()
            });
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_bad_setting_at_start_up_is_named() {
    let refusal = |name, value| Engine::new(Options::default()).configure(name, value).unwrap_err().to_string();
    assert_eq!(refusal("nosuch", "1"), "Cannot start with the setting 'nosuch': no such setting");
    assert_eq!(
        refusal("maxmemory", "lots"),
        "Cannot start with the setting 'maxmemory': argument must be a memory value"
    );
}
