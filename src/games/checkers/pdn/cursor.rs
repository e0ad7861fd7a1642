//! A place in a text that shows plain characters, counts lines and steps over huge ones.

use crate::games::checkers::typing::plain;

pub(super) const LONGEST_LINE: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    /// From 1.
    pub line: usize,
    /// The first line past [`LONGEST_LINE`] that is not yet reported, with its number.
    pub huge_line: Option<(usize, &'a str)>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { rest: text, line: 0, huge_line: None };
        cursor.begin_line();
        cursor
    }

    fn begin_line(&mut self) {
        self.line += 1;
        let (line, rest) = self.split_line();
        if line.len() > LONGEST_LINE {
            self.huge_line.get_or_insert((self.line, line));
            self.rest = rest;
        }
    }

    fn split_line(&self) -> (&'a str, &'a str) {
        self.rest.split_at(self.rest.find('\n').unwrap_or(self.rest.len()))
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next().map(plain)
    }

    /// Passes one character, and returns it as it was written.
    pub(super) fn advance(&mut self) -> Option<char> {
        let written = self.rest.chars().next()?;
        self.rest = &self.rest[written.len_utf8()..];
        if written == '\n' {
            self.begin_line();
        }
        Some(written)
    }

    pub(super) fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.advance().is_some()
    }

    pub(super) fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = *self;
        while self.peek().is_some_and(&wanted) {
            self.advance();
        }
        self.since(start)
    }

    pub(super) fn skip_spaces(&mut self) {
        self.eat_while(|c| c == ' ');
    }

    pub(super) fn skip_to_line_end(&mut self) {
        self.rest = self.split_line().1;
    }

    /// Whether only spaces are left on the line.
    pub(super) fn ends_line(mut self) -> bool {
        self.skip_spaces();
        matches!(self.peek(), None | Some('\n'))
    }

    pub(super) fn since(&self, start: Self) -> &'a str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }
}
