//! Fitting text to a number of monospace columns, since SVG neither wraps nor clips it.

fn width(character: char) -> usize {
    if matches!(u32::from(character), 0x1100..=0x115f | 0x2600..=0x27bf | 0x2e80..) { 2 } else { 1 }
}

pub fn columns(text: &str) -> usize {
    text.chars().map(width).sum()
}

/// How many bytes of `characters` fit.
fn fitting(characters: &mut dyn Iterator<Item = char>, mut room: usize) -> usize {
    let fits = characters.take_while(|&character| room.checked_sub(width(character)).map(|left| room = left).is_some());
    fits.map(char::len_utf8).sum()
}

/// Cuts out the middle, because names tend to differ at their ends.
pub fn clip(text: &str, room: usize) -> String {
    if columns(text) <= room {
        return text.into();
    }
    let front = fitting(&mut text.chars(), room.saturating_sub(1) / 2);
    let back = fitting(&mut text.chars().rev(), room / 2);
    [&text[..front], "…", &text[text.len() - back..]].concat()
}

/// Cuts off the end, for a command or a message, which says most at its start.
pub fn clip_end(text: &str, room: usize) -> String {
    let cut = || [&text[..fitting(&mut text.chars(), room.saturating_sub(1))], "…"].concat();
    if columns(text) <= room { text.into() } else { cut() }
}

/// Breaks after a separator if there is one to break at. The second line is empty if the first holds it all.
pub fn two_lines(text: &str, room: usize) -> [String; 2] {
    let most = fitting(&mut text.chars(), room);
    let separator = text[..most].rfind([':', ' ', '-', '_', '.']).map(|at| at + 1);
    let at = separator.filter(|&at| most < text.len() && columns(&text[at..]) <= room).unwrap_or(most);
    [text[..at].into(), clip(&text[at..], room)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_fitted_by_columns() {
        assert_eq!(clip("player:12345", 8), "pla…2345");
        assert_eq!(clip("臺南臺北高雄", 7), "臺…雄");
        assert_eq!(two_lines("player:12345", 8), ["player:", "12345"]);
        assert_eq!(two_lines("a:b", 8), ["a:b", ""]);
        assert_eq!(two_lines("abcdefghijklmnop", 5), ["abcde", "fg…op"]);
    }
}
