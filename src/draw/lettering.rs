//! Text in the built-in font: its outlines, and the room that it needs.

use tiny_skia_path::PathBuilder;
use ttf_parser::{Face, OutlineBuilder};

use crate::phrases::shortened;

/// No line of a chart has room for more characters than this.
const LONGEST_LINE: usize = 200;

pub(super) fn font() -> Face<'static> {
    Face::parse(font_file(), 0).expect("the built-in font is sound")
}

#[cfg(not(all(target_family = "wasm", feature = "api")))]
use dejavu::sans::regular as font_file;

/// It would be a third of a page's download, so the page fetches it only to train.
#[cfg(all(target_family = "wasm", feature = "api"))]
fn font_file() -> &'static [u8] {
    static FILE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        crate::platform::take_contents("DejaVuSans.ttf".as_ref()).expect("a training has the font")
    });
    &FILE
}

/// A sign that the font lacks counts as a square, as an SVG's viewer draws most of them.
pub(super) fn width_of(text: &str, size: f64) -> f64 {
    let font = font();
    let square = font.units_per_em();
    let advance = |sign| font.glyph_hor_advance(font.glyph_index(sign)?);
    let units: f64 = text.chars().map(|sign| f64::from(advance(sign).unwrap_or(square))).sum();
    size * units / f64::from(square)
}

/// As much of a name as fits in `room`. The middle goes, since names differ at either end.
pub(super) fn fitted(name: &str, size: f64, room: f64) -> String {
    let length = name.chars().count();
    if length <= LONGEST_LINE && width_of(name, size) <= room {
        return name.into();
    }
    let cut = |kept: usize| {
        String::from_iter(name.chars().take(kept / 2)) + &shortened(name, kept - kept / 2)
    };
    let lengths = Vec::from_iter(1..length.min(LONGEST_LINE));
    match lengths.partition_point(|&kept| width_of(&cut(kept), size) <= room) {
        0 => String::new(),
        kept => cut(kept),
    }
}

/// The outlines of a line of text from left to right, in the font's units, where y points up.
#[derive(Default)]
pub(super) struct Lettering {
    pub path: PathBuilder,
    pub width: f32,
}

impl Lettering {
    pub(super) fn new(text: &str, font: &Face) -> Self {
        let kerning = font.tables().kern.and_then(|table| table.subtables.into_iter().next());
        let (mut line, mut previous) = (Self::default(), None);
        for glyph in text.chars().map(|sign| font.glyph_index(sign).unwrap_or_default()) {
            let kern = previous.and_then(|left| kerning.as_ref()?.glyphs_kerning(left, glyph));
            line.width += f32::from(kern.unwrap_or(0));
            font.outline_glyph(glyph, &mut line);
            line.width += f32::from(font.glyph_hor_advance(glyph).unwrap_or(0));
            previous = Some(glyph);
        }
        line
    }
}

impl OutlineBuilder for Lettering {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.width + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.width + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.width + x1, y1, self.width + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.width + x1, y1, self.width + x2, y2, self.width + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
