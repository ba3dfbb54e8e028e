//! The list of commands that the monitor and the slow log both are.

use crate::controls::tag;
use crate::i18n::Language;
use crate::readable::number;
use glasskey_drawings::peer::client_name;
use glasskey_protocol::view::Ran;
use yew::prelude::*;

strings! {
    script: "script", "脚本";
    waits: "blocked", "阻塞";
    database(db: u32): "db {db}", "库 {db}";
    skipped(count: &str): "{count} more, counted but not listed", "另有 {count} 条，已计数但未列出";
}

pub fn sender(language: Language, ran: &Ran) -> String {
    let client = client_name(language, &ran.client);
    if ran.name.is_empty() { client } else { format!("{client} ({})", ran.name) }
}

/// A browser's stopwatch moves in tenths of a millisecond.
pub fn duration(micros: u64) -> String {
    match micros {
        0..50 => "<0.1 ms".into(),
        50..99_950 => format!("{}.{} ms", (micros + 50) / 1000, (micros + 50) / 100 % 10),
        _ => format!("{} ms", number((micros + 500) / 1000)),
    }
}

fn time_of_day(time: i64) -> String {
    let date = js_sys::Date::new(&(time as f64).into());
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        date.get_hours(),
        date.get_minutes(),
        date.get_seconds(),
        date.get_milliseconds()
    )
}

pub struct Row<'a> {
    pub id: u64,
    pub ran: &'a Ran,
    pub is_slow: bool,
    /// How many commands before it were not sampled.
    pub skipped: u64,
}

pub fn list(language: Language, label: &'static str, rows: &mut dyn Iterator<Item = Row>) -> Html {
    let text = Text(language);
    let row = |Row { id, ran, is_slow, skipped }: Row| {
        let (name, arguments) = ran.line.split_at(ran.line.find(' ').unwrap_or(ran.line.len()));
        let badge = |shown: bool, label| if shown { tag("span", "gk-badge", label) } else { Html::default() };
        let line = [
            badge(ran.scripted, text.script()),
            tag("b", "", name),
            arguments.into(),
            badge(ran.blocked, text.waits()),
        ];
        html! {
            <li key={id}>
                {tag("span", "gk-ran-time", &time_of_day(ran.time))}
                {tag("span", "gk-ran-client", &sender(language, ran))}
                {tag("span", "gk-ran-db", &text.database(ran.db))}
                <code>{Html::from_iter(line)}</code>
                {tag("span", if is_slow { "gk-ran-took gk-ran-slow" } else { "gk-ran-took" }, &duration(ran.micros))}
                {(skipped > 0).then(|| tag("small", "", &text.skipped(&number(skipped))))}
            </li>
        }
    };
    html! { <ol class="gk-ran" aria-label={label}>{for rows.map(row)}</ol> }
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations_are_rounded_to_what_was_measured() {
        assert_eq!(
            [0, 99, 9_999, 99_960, 1_234_567].map(super::duration),
            ["<0.1 ms", "0.1 ms", "10.0 ms", "100 ms", "1,235 ms"]
        );
    }
}
