//! What to call a message.

use glasskey_protocol::resp::{Reader, Token};

const LONGEST_WORD: usize = 16;
/// The commands of a larger packet are not counted, since it is named again for each frame.
const MOST_READ: usize = 8_192;
/// These only prepare the way for the command that follows.
const PRELUDES: [&str; 5] = ["SELECT", "MULTI", "EXEC", "ASKING", "AUTH"];
const HELLO_CHANNEL: &[u8] = b"__sentinel__:hello";

fn word(text: &[u8]) -> String {
    text.iter().take(LONGEST_WORD).take_while(|it| it.is_ascii_graphic()).map(|&it| char::from(it)).collect()
}

/// A command's name, or a reply's first word. A message that is not RESP begins with its name.
pub fn message_name(bytes: &[u8]) -> String {
    let has_file = bytes.windows(7).take(160).any(|window| window == b"\r\nREDIS");
    match (bytes.first(), Reader { rest: bytes }.token()) {
        (Some(b'$'), _) if has_file => "RDB".into(),
        (Some(b'+'), Some(token)) if has_file => word(token.text()) + " + RDB",
        (Some(b'$' | b'*' | b'_'), Some(token)) if token.is_nil() => "nil".into(),
        (Some(b'$'), Some(token)) if token.text().starts_with(b"# ") => "info".into(),
        (Some(b'*'), Some(_)) => commands_name(bytes),
        (Some(b'+' | b'-' | b':' | b'$'), Some(token)) => replies_name(word(token.text()), bytes),
        _ => word(bytes),
    }
}

/// Heartbeats and plain assent, which give way to any other name.
pub fn is_routine(name: &str) -> bool {
    matches!(name, "PING" | "ping" | "PONG" | "ACK" | "OK" | "INFO" | "info" | "hello")
}

/// A pipeline's integers are named by the first and the last.
fn replies_name(first: String, bytes: &[u8]) -> String {
    let mut reader = Reader { rest: &bytes[..bytes.len().min(MOST_READ)] };
    let numbers = std::iter::from_fn(|| reader.token()).take_while(|token| token.marker == b':');
    numbers.skip(1).last().map_or(first.clone(), |last| format!("{first}…{}", word(last.text())))
}

/// The first that matters, and how many of it there are.
fn commands_name(bytes: &[u8]) -> String {
    let (mut reader, mut names) = (Reader { rest: bytes }, Vec::new());
    while let Some(header) = reader.token().filter(|header| header.marker == b'*') {
        let words: Vec<_> = (0..header.children.min(64)).map_while(|_| reader.token()).collect();
        names.push(array_name(&words));
        if bytes.len() > MOST_READ && names.len() > 1 {
            break;
        }
    }
    let Some(name) = names.iter().find(|name| !PRELUDES.contains(&name.as_str())).or(names.first()) else {
        return String::new();
    };
    match names.iter().filter(|other| *other == name).count() {
        2.. if bytes.len() > MOST_READ => format!("{name}…"),
        count @ 2.. if !is_routine(name) => format!("{name} ×{count}"),
        _ => name.clone(),
    }
}

fn array_name(words: &[Token<'_>]) -> String {
    let text = |index: usize| words.get(index).map_or(&[][..], Token::text);
    let [first, second] = [0, 1].map(|index| word(text(index)).to_ascii_uppercase());
    match (words.first().map(|word| word.marker), &*first, &*second) {
        (Some(b':'), ..) if words.len() == 3 && text(1).len() == 40 => "vote".into(),
        (Some(b':'), "1", "*") => "down".into(),
        (Some(b':'), "0", "*") => "not down".into(),
        (Some(b':'), ..) => format!("[{first}, {second}]"),
        (Some(b'$'), ..) if text(1) == HELLO_CHANNEL && first != "SUBSCRIBE" => "hello".into(),
        (_, "SENTINEL", "IS-MASTER-DOWN-B") => if text(5) == b"*" { "down?" } else { "vote?" }.into(),
        (_, "SENTINEL", "GET-MASTER-ADDR-") => "primary?".into(),
        (_, "REPLCONF", "ACK" | "GETACK") | (_, "CLUSTER", _) => second,
        (_, "RESTORE-ASKING", _) => "RESTORE".into(),
        (Some(b'$'), ..) => word(text(0)),
        _ => "[…]".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::message_name;
    use glasskey_protocol::resp::encode_command;

    #[test]
    fn messages_are_named_for_what_matters_in_them() {
        for (lines, name) in [
            ("SELECT 0;SET a 1;SET b 2", "SET ×2"),
            ("ASKING", "ASKING"),
            ("REPLCONF ACK 14", "ACK"),
            ("PUBLISH __sentinel__:hello x", "hello"),
            ("SENTINEL is-master-down-by-addr 10.0.0.1 6379 0 *", "down?"),
        ] {
            let mut bytes = Vec::new();
            lines.split(';').for_each(|line| encode_command(&line.split(' ').collect::<Vec<_>>(), &mut bytes));
            assert_eq!(message_name(&bytes), name);
        }
        for (reply, name) in [
            ("$-1\r\n", "nil"),
            (":1\r\n:2\r\n:3\r\n", "1…3"),
            ("-MOVED 1 a:1\r\n", "MOVED"),
            ("+FULLRESYNC a 0\r\n$9\r\nREDIS0014", "FULLRESYNC + RDB"),
            ("*2\r\n:1\r\n:2\r\n", "[1, 2]"),
            ("*1\r\n*0\r\n", "[…]"),
            ("MEET \x01", "MEET"),
        ] {
            assert_eq!(message_name(reply.as_bytes()), name);
        }
    }
}
