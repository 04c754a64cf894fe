//! Breaks a researcher's own words into the lines and pages of the menu.

/// Of ordinary text, at the menu's size.
pub const LINE_CHARS: usize = 34;

/// How many lines of text a page has room for, above this many buttons.
pub fn room_above(buttons: usize) -> usize {
    match buttons {
        ..=3 => 10,
        4 => 9,
        5 => 7,
        6 => 6,
        _ => 4,
    }
}

/// Any run of white space is one space.
pub fn lines_of(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        for piece in Vec::from_iter(word.chars()).chunks(LINE_CHARS) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.len() < LINE_CHARS => {
                    line.extend([' '].iter().chain(piece))
                }
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}

/// Blank lines part the paragraphs. One is split only if it is longer than a page.
pub fn pages_of(text: &str, room: usize) -> Vec<String> {
    let mut pages: Vec<Vec<String>> = Vec::new();
    for paragraph in Vec::from_iter(text.lines()).split(|line| line.trim().is_empty()) {
        for lines in lines_of(&paragraph.join(" ")).chunks(room) {
            match pages.last_mut() {
                Some(page) if page.len() + lines.len() < room => {
                    page.extend([String::new()].iter().chain(lines).cloned())
                }
                _ => pages.push(lines.into()),
            }
        }
    }
    pages.iter().map(|lines| lines.join("\n")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn every_page_fits_and_no_letter_is_lost(text in "([a-zé]{1,50}( |\n|\r\n\r\n)){0,80}", room in 4..11usize) {
            let pages = pages_of(&text, room);
            let letters = |it: &str| String::from_iter(it.split_whitespace());
            prop_assert_eq!(letters(&pages.concat()), letters(&text));
            for page in &pages {
                prop_assert!(page.lines().count() <= room);
                prop_assert!(page.lines().all(|line| line.chars().count() <= LINE_CHARS));
            }
        }
    }
}
