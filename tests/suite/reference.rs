//! docs/compatibility.md against the code and the real server. `UPDATE=1` rewrites its generated part.

use glasskey_engine::{settings, table};
use glasskey_protocol::resp::Value;
use glasskey_tests::harness::Target;
use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/compatibility.md");
const MARKER: &str = "<!-- The rest is generated: UPDATE=1 cargo test -p glasskey-tests reference -->\n";

#[test]
fn only_the_vector_set_commands_are_missing() {
    let mut redis = Target::Redis.start();
    let mut list = |words: &[&str]| {
        let reply = redis.call("", &[&["COMMAND", "LIST"], words].concat());
        let names = reply.items().iter().filter_map(Value::bytes);
        let mut names: Vec<_> = names.map(|name| String::from_utf8_lossy(name).to_lowercase()).collect();
        names.sort();
        names
    };
    let mut missing = list(&[]);
    missing.retain(|name| table::rows().iter().all(|row| row.name != name));
    assert_eq!(missing, list(&["FILTERBY", "MODULE", "vectorset"]));
}

#[test]
fn the_page_lists_the_commands_and_the_inert_settings() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (prose, _) = page.split_once(MARKER).unwrap();
    let current = [prose, MARKER, &commands(), &inert_settings()].concat();
    if env::var_os("UPDATE").is_some() {
        fs::write(PAGE, &current).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == current, "the page is out of date: run this test with UPDATE=1");
}

fn commands() -> String {
    let top: Vec<_> = table::rows().iter().filter(|row| row.depth == 1).collect();
    let mut text = String::from("\n## Commands\n\n| Group | Count | Commands (subcommands) |\n| --- | --- | --- |\n");
    for group in top.chunk_by(|a, b| a.group.name == b.group.name) {
        let mut names: Vec<_> = group.iter().map(|row| with_subcommands(row).to_uppercase()).collect();
        names.sort();
        text += &format!("| {} | {} | {} |\n", group[0].group.name, names.len(), names.join(", "));
    }
    text
}

fn with_subcommands(row: &table::Row) -> String {
    let mut names: Vec<_> = row.subcommands.iter().map(|command| &command.name[row.name.len() + 1..]).collect();
    names.sort_unstable();
    if names.is_empty() { row.name.into() } else { format!("{} ({})", row.name, names.join(", ")) }
}

fn inert_settings() -> String {
    let mut names: Vec<_> = settings::PARAMETERS
        .iter()
        .filter(|parameter| parameter.is_inert())
        .map(|parameter| format!("`{}`", parameter.name))
        .collect();
    names.sort();
    format!(
        "\n## Inert settings\n\nCONFIG checks, keeps and reports these, and outside the cluster lab they change nothing.\n\n{}\n",
        names.join(", ")
    )
}
