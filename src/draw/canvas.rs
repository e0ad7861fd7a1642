//! Pixels, and painting a shape's inside onto them.

use ab_glyph_rasterizer::{Rasterizer, point};
use tiny_skia_path::{Path, PathSegment, Point};

use super::shapes::Colour;

pub(super) struct Canvas {
    pub size: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub(super) fn white(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![[255; 3]; size[0] * size[1]] }
    }

    /// Red, green and blue, row by row.
    pub(super) fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// On whole pixels.
    pub(super) fn fill_rectangle(
        &mut self,
        [x, y, width, height]: [f64; 4],
        colour: Colour,
        opacity: f32,
    ) {
        let [left, top] = self.within([x, y].map(|at| at as f32 + 0.5));
        let [right, bottom] = self.within([x + width, y + height].map(|at| at as f32 + 0.5));
        for y in top..bottom {
            (left..right).for_each(|x| self.blend([x, y], colour, opacity));
        }
    }

    /// With smooth edges.
    pub(super) fn fill(&mut self, path: &Path, colour: Colour, opacity: f32) {
        let bounds = path.bounds();
        let [left, top] = self.within([bounds.left(), bounds.top()]);
        let [right, bottom] = self.within([bounds.right() + 1.0, bounds.bottom() + 1.0]);
        let [width, height] = [right - left, bottom - top];
        // An edge marks the pixels to its right, so a row has two to spare.
        let mut coverage = Rasterizer::new(width + 2, height);
        let placed = |at: Point| {
            point(
                (at.x - left as f32).clamp(0.0, width as f32),
                (at.y - top as f32).clamp(0.0, height as f32),
            )
        };
        let (mut first, mut last) = (point(0.0, 0.0), point(0.0, 0.0));
        for segment in path.segments().chain([PathSegment::Close]) {
            let from = last;
            match segment {
                PathSegment::MoveTo(to) => {
                    coverage.draw_line(from, first);
                    (first, last) = (placed(to), placed(to));
                }
                PathSegment::LineTo(to) => {
                    last = placed(to);
                    coverage.draw_line(from, last);
                }
                PathSegment::QuadTo(control, to) => {
                    last = placed(to);
                    coverage.draw_quad(from, placed(control), last);
                }
                PathSegment::CubicTo(one, other, to) => {
                    last = placed(to);
                    coverage.draw_cubic(from, placed(one), placed(other), last);
                }
                PathSegment::Close => {
                    last = first;
                    coverage.draw_line(from, last);
                }
            }
        }
        coverage.for_each_pixel(|index, share| {
            if share > 0.002 && index % (width + 2) < width {
                let place = [left + index % (width + 2), top + index / (width + 2)];
                self.blend(place, colour, opacity * share.min(1.0));
            }
        });
    }

    /// The nearest corner of a pixel above and to the left.
    fn within(&self, [x, y]: [f32; 2]) -> [usize; 2] {
        [(x as usize).min(self.size[0]), (y as usize).min(self.size[1])]
    }

    #[inline]
    fn blend(&mut self, [x, y]: [usize; 2], colour: Colour, opacity: f32) {
        let ([_, ink @ ..], share) = (colour.to_be_bytes(), (256.0 * opacity + 0.5) as u32);
        for (old, ink) in self.pixels[y * self.size[0] + x].iter_mut().zip(ink) {
            *old = ((u32::from(ink) * share + u32::from(*old) * (256 - share) + 128) >> 8) as u8;
        }
    }
}
