//! The characters that keyboards and word processors put in place of plain ones.
//!
//! Unlike `text::plain_signs`, it maps one character to one, so PDN is read in place and its tags
//! stay as they were written.

/// The ASCII character that `c` stands for, or else `c`. Every kind of space but `\n` is a space.
#[inline]
pub(super) fn plain(c: char) -> char {
    match c {
        ' '..='~' | '\n' => c,
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '‐'..='―' | '−' | 'ー' => '-',
        '“'..='‟' | '″' | '«' | '»' => '"',
        '×' | '✕' | 'х' => 'x',
        '…' | '。' => '.',
        '、' => ',',
        '⁄' => '/',
        // Byte-order marks, marks of no width, and the end-of-file mark of DOS.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{1a}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The text in plain characters and lower case.
pub(super) fn plain_text(text: &str) -> String {
    text.chars().map(|c| plain(c).to_ascii_lowercase()).collect()
}
