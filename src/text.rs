//! Text as people save and type it. Every text file and standard input is read through here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result, quote, refuse};

const LARGEST_FILE: u64 = 256 << 20;
pub(crate) const LONGEST_LINE: usize = 64 << 10;
/// How much of a line that is too long is passed over, before the input is given up.
const LONGEST_SKIP: usize = 16 << 20;
/// Enough for the largest board with a line for each cell and each bracket.
const MOST_ARRAY_LINES: usize = 200;
const LONGEST_TIME: Duration = Duration::from_secs(366 * 24 * 3600);

/// Reads a whole file of any kind, unless it is past `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::io("read", path, cause);
    let file = File::open(path).map_err(failed)?;
    let (size, mut bytes) = (file.metadata().map_err(failed)?.len(), Vec::new());
    if size <= limit {
        file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > limit {
        let message = format!("the file is past the limit of {} MiB for its kind", limit >> 20);
        return Err(Error::limit(message).at(path.display()));
    }
    Ok(bytes)
}

pub(crate) fn read_file(path: &Path) -> Result<String> {
    read_small_file(path, LARGEST_FILE)
}

pub(crate) fn read_small_file(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.at(path.display()))
}

/// Decodes a whole text, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (mut lines, mut text) = (Lines::new(bytes), String::with_capacity(bytes.len()));
    lines.longest = usize::MAX;
    for (number, line) in lines {
        text += &line.map_err(|error| error.at(format!("line {number}")))?;
        text.push('\n');
    }
    Ok(text)
}

/// Numbered lines, each handed over as soon as it ends. It reads UTF-8 and UTF-16, with or without
/// a byte-order mark, and the Western and Chinese code pages of Windows.
pub(crate) struct Lines<R> {
    reader: BufReader<R>,
    encoding: Option<&'static Encoding>,
    longest: usize,
    number: usize,
    after_return: bool,
    /// Whether the line being read has been refused as too long.
    is_skipping: bool,
    failed: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(reader: R) -> Self {
        let reader = BufReader::new(reader);
        Self {
            reader,
            encoding: None,
            longest: LONGEST_LINE,
            number: 0,
            after_return: false,
            is_skipping: false,
            failed: false,
        }
    }

    fn read_line(&mut self) -> io::Result<Option<Result<String>>> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => *self.encoding.insert(guess_encoding(self.reader.fill_buf()?)),
        };
        let width = if encoding == UTF_8 { 1 } else { 2 };
        let (mut line, mut skipped) = (Vec::new(), 0);
        loop {
            let mut unit = [0; 2];
            match self.reader.read_exact(&mut unit[..width]) {
                Err(end) if end.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok((!line.is_empty()).then(|| decode_line(&line, encoding)));
                }
                read => read?,
            }
            let code = if encoding == UTF_16BE {
                u16::from_be_bytes(unit)
            } else {
                u16::from_le_bytes(unit)
            };
            let after_return = std::mem::replace(&mut self.after_return, code == 0x0d);
            match code {
                0x0a if after_return => {}
                0x0a | 0x0d if self.is_skipping => self.is_skipping = false,
                0x0a | 0x0d => return Ok(Some(decode_line(&line, encoding))),
                _ if skipped == LONGEST_SKIP => {
                    self.failed = true;
                    return Ok(None);
                }
                _ if self.is_skipping => skipped += 1,
                _ if line.len() >= self.longest => {
                    self.is_skipping = true;
                    return Ok(Some(Err(long_line())));
                }
                _ => line.extend(&unit[..width]),
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = (usize, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = self.read_line().unwrap_or_else(|cause| {
            self.failed = true;
            Some(Err(Error::io("read", Path::new("the input"), cause)))
        });
        self.number += 1;
        Some((self.number, line?))
    }
}

fn long_line() -> Error {
    Error::limit(format!("the line is past the limit of {} KiB", LONGEST_LINE >> 10))
}

fn guess_encoding(start: &[u8]) -> &'static Encoding {
    match start {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

fn decode_line(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let strictly = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    // Chinese takes two high bytes a character, and Western accents mostly stand alone.
    let is_chinese = || bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0);
    let text = match strictly(encoding) {
        None if encoding == UTF_8 => {
            is_chinese().then(|| strictly(GB18030)).flatten().or(strictly(WINDOWS_1252))
        }
        text => text,
    };
    match text {
        // Joined files have byte-order marks inside, and DOS ends a file with Ctrl-Z.
        Some(text) if !text.contains('\0') => Ok(text.replace(['\u{feff}', '\u{1a}'], "")),
        _ => refuse!("this is not text; save it as plain text in UTF-8"),
    }
}

/// Turns what Chinese keyboards and word processors type into plain ASCII signs.
pub(crate) fn plain_signs(text: &str) -> String {
    let plain = |c| match c {
        '。' | '｡' => Some('.'),
        '、' => Some(','),
        '【' | '「' => Some('['),
        '】' | '」' => Some(']'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        _ => Some(c),
    };
    if text.is_ascii() { text.into() } else { text.nfkc().filter_map(plain).collect() }
}

/// One position, move or name as it was typed, without the spaces or quotes around it.
pub(crate) fn tidy(text: &str) -> Result<String> {
    if text.len() > LONGEST_LINE {
        return Err(long_line());
    }
    let plain = plain_signs(text);
    let unquoted = ['"', '\''].into_iter().find_map(|mark| {
        plain.trim().strip_prefix(mark)?.strip_suffix(mark).filter(|inner| !inner.contains(mark))
    });
    Ok(unquoted.unwrap_or(&plain).trim().into())
}

/// Whether a line opens or closes a block of code in Markdown, and so came along with what was pasted.
pub(crate) fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// Whether a tidied line is empty, a comment or a fence. A board may have `#` for its empty cells.
pub(crate) fn says_nothing(line: &str) -> bool {
    let is_board =
        line.contains(['x', 'o', 'X', 'O', '/']) && line.chars().all(|c| "#xoXO0/|,; ".contains(c));
    line.chars().all(|c| c.is_whitespace() || ",;".contains(c))
        || line.starts_with('#') && !is_board
        || is_fence(line)
}

fn open_brackets(text: &str) -> usize {
    text.matches('[').count().saturating_sub(text.matches(']').count())
}

/// Whether a line is the first of an array that is printed a row a line, and not a whole board
/// that lacks a bracket.
fn begins_array(line: &str) -> bool {
    let rows = line.trim_start_matches(|c: char| c.is_ascii_alphabetic() || ".(".contains(c));
    let is_one_row = rows.matches(']').count() == 1 || rows.ends_with(',');
    open_brackets(rows) > 0 && (rows == "[" || rows.starts_with("[[") && is_one_row)
}

fn continues_array(array: &str, line: &str) -> bool {
    let is_in_row = open_brackets(array) > 1 || !array.contains(']');
    is_in_row || line.starts_with(['[', ']']) && !line.starts_with("[[")
}

/// Groups lines into entries. Empty lines and `#` comments are skipped, and an array that NumPy
/// printed over several lines is one entry.
pub(crate) fn entries(
    lines: impl Iterator<Item = (usize, Result<String>)>,
) -> impl Iterator<Item = (usize, Result<String>)> {
    let tidied = lines.map(|(number, line)| (number, line.and_then(|line| tidy(&line))));
    let mut lines = tidied.filter(|(_, line)| !line.as_deref().is_ok_and(says_nothing)).peekable();
    std::iter::from_fn(move || {
        let (number, mut entry) = lines.next()?;
        if let Some(array) = entry.as_mut().ok().filter(|line| begins_array(line)) {
            for _ in 0..MOST_ARRAY_LINES {
                let next = lines.next_if(|(_, line)| {
                    line.as_ref().is_ok_and(|line| continues_array(array, line))
                });
                let Some((_, Ok(line))) = next else { break };
                *array += &line;
                if open_brackets(array) == 0 {
                    break;
                }
            }
        }
        Some((number, entry))
    })
}

/// The [`entries`] of a text that is already decoded.
pub(crate) fn entries_in(text: &str) -> impl Iterator<Item = (usize, Result<String>)> {
    entries(text.lines().enumerate().map(|(index, line)| (index + 1, Ok(line.into()))))
}

/// Reads `100ms`, `1.5s`, `10m` or `1h 30m`.
pub(crate) fn read_duration(text: &str) -> Result<Duration> {
    match humantime::parse_duration(&tidy(text)?.to_lowercase()) {
        Ok(time) if time.is_zero() => refuse!("a time must be more than zero"),
        Ok(time) if time > LONGEST_TIME => Err(Error::limit("a time must be a year at most")),
        Ok(time) => Ok(time),
        Err(_) => refuse!(
            "{} is not a time; write a number and a unit, such as 100ms, 30s or 10m",
            quote(text)
        ),
    }
}

/// Reads `200000`, `200,000` or `200_000`.
pub(crate) fn read_count(text: &str) -> Result<u64> {
    let tidied = tidy(text)?;
    let in_thousands = tidied.split([',', '_']).skip(1).all(|group| group.len() == 3);
    match tidied.replace([',', '_'], "").parse() {
        Ok(count) if in_thousands => Ok(count),
        _ => refuse!("{} is not a count; write a whole number, such as 200000", quote(text)),
    }
}

/// Writes `200,000`.
pub(crate) fn grouped(count: impl Into<u64>) -> String {
    let digits = count.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Writes `1 game` or `200,000 games`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{} {stem}ies", grouped(count)),
        (count, None) => format!("{} {noun}s", grouped(count)),
    }
}

/// At most `most` characters of a name. The end is kept, since that tells a path from its neighbours.
pub(crate) fn shortened(name: &str, most: usize) -> String {
    match name.chars().count() {
        length if length <= most => name.into(),
        length => std::iter::once('…').chain(name.chars().skip(length + 1 - most)).collect(),
    }
}

/// "; did you mean `…`?" for the name nearest to a mistyped one, or nothing if none is near.
pub(crate) fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let likeness = names.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness > 0.6 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_way_to_save_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        for bytes in [
            "a é\n\nb\n".into(),
            "\u{feff}a é\r\n\r\nb".into(),
            "a é\r\rb\u{1a}".into(),
            b"a \xe9\r\n\r\nb\r\n".into(),
            utf16("\u{feff}a é\r\n\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}a é\n\nb", u16::to_be_bytes),
            utf16("a é\n\nb", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Ok("a é\n\nb\n"), "{bytes:?}");
        }
        assert_eq!(decode(b"0\xa3\xac2").as_deref(), Ok("0，2\n"));
        assert!(decode(b"\x89PNG\0\0\0").is_err());
    }

    #[test]
    fn typed_signs_become_plain() {
        assert_eq!(tidy("　“ＸＯ。／【１，２】”\u{200b}").as_deref(), Ok("XO./[1,2]"));
    }

    #[test]
    fn a_printed_array_is_one_entry() {
        let found: Vec<_> = entries_in("# note\n\n[[1 0]\n [2 1]]\n start \n").collect();
        assert_eq!(found, [(3, Ok("[[1 0][2 1]]".into())), (5, Ok("start".into()))]);
    }

    #[test]
    fn an_array_without_its_end_takes_no_other_entry_with_it() {
        for broken in ["[[1,0],[2,1]", "[[1 0]", "[[1 0]\n[2 1]"] {
            for next in ["start", "[[1,0],[2,1]]"] {
                let text = format!("{broken}\n{next}");
                let found: Vec<_> = entries_in(&text).map(|(_, entry)| entry.unwrap()).collect();
                assert_eq!(found, [&broken.replace('\n', ""), next]);
            }
        }
    }

    #[test]
    fn a_board_of_hashes_is_no_comment() {
        let found: Vec<_> = entries_in("```text\n#####\n# x wins\n#X#/###/###\n```").collect();
        assert_eq!(found, [(4, Ok("#X#/###/###".into()))]);
    }

    #[test]
    fn reading_goes_on_after_a_long_line() {
        let text = "x".repeat(3 * LONGEST_LINE) + "\r\nnext";
        let lines: Vec<_> = Lines::new(text.as_bytes()).collect();
        assert_eq!(lines, [(1, Err(long_line())), (2, Ok("next".into()))]);
    }

    #[test]
    fn an_endless_line_is_refused() {
        let lines: Vec<_> = Lines::new(io::repeat(b'x')).collect();
        assert_eq!(lines, [(1, Err(long_line()))]);
    }

    #[test]
    fn counts_are_never_guessed() {
        assert_eq!(read_count("200,000"), Ok(200_000));
        assert!(read_count("1,5").is_err() && read_count("1.000").is_err());
        assert_eq!(grouped(1_234_567u32), "1,234,567");
    }
}
