//! A drawing as PNG, with a built-in font.

use tiny_skia_path::{LineCap, LineJoin, Path, PathBuilder, Rect, Stroke, StrokeDash, Transform};
use ttf_parser::Face;

use super::canvas::Canvas;
use super::lettering::{Lettering, font};
use super::shapes::{Anchor, Dashes, Drawing, Pen, Shape};
use crate::error::{Error, Result};

impl Drawing {
    pub(super) fn painted(&self) -> Canvas {
        let (font, mut canvas) = (font(), Canvas::white(self.size.map(|it| it.round() as usize)));
        for (shape, colour, pen) in &self.shapes {
            let (path, opacity) = match (shape, *pen) {
                (&Shape::Rectangle(frame), Pen::Fill(opacity)) => {
                    canvas.fill_rectangle(frame, *colour, opacity as f32);
                    continue;
                }
                (_, Pen::Fill(opacity)) => (outline(shape, &font), opacity),
                (_, Pen::Stroke(width, dashes)) => {
                    (outline(shape, &font).and_then(|line| stroked(line, width, dashes)), 1.0)
                }
            };
            path.iter().for_each(|path| canvas.fill(path, *colour, opacity as f32));
        }
        canvas
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>> {
        let (canvas, mut png) = (self.painted(), Vec::new());
        let [width, height] = canvas.size.map(|length| length as u32);
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // The usual compression would take longer than a quick run's training.
        encoder.set_compression(png::Compression::Fastest);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(canvas.bytes()));
        written.map_err(|cause| Error::new(format!("cannot draw the picture: {cause}")))?;
        Ok(png)
    }
}

/// The outline of the ink that a pen leaves along a line.
fn stroked(line: Path, width: f64, dashes: Dashes) -> Option<Path> {
    let (line, line_cap) = match dashes {
        Some(dashes) => (line.dash(&StrokeDash::new(dashes.into(), 0.0)?, 1.0)?, LineCap::Butt),
        None => (line, LineCap::Round),
    };
    let pen =
        Stroke { width: width as f32, line_cap, line_join: LineJoin::Round, ..Stroke::default() };
    line.stroke(&pen, 1.0)
}

/// `None` if there is nothing to see.
fn outline(shape: &Shape, font: &Face) -> Option<Path> {
    match *shape {
        Shape::Rectangle(frame) => {
            let [x, y, width, height] = frame.map(|length| length as f32);
            Rect::from_xywh(x, y, width, height).map(PathBuilder::from_rect)
        }
        Shape::Circle([x, y], radius) => {
            PathBuilder::from_circle(x as f32, y as f32, radius as f32)
        }
        Shape::Points(ref points) => {
            let (&[x, y], mut path) = (points.first()?, PathBuilder::new());
            path.move_to(x as f32, y as f32);
            points[1..].iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
            path.finish()
        }
        Shape::Text([x, y], anchor, size, ref text) => {
            let Lettering { path, width } = Lettering::new(text, font);
            let (shift, degrees) = match anchor {
                Anchor::Start => (0.0, 0.0),
                Anchor::Middle => (-width / 2.0, 0.0),
                Anchor::End => (-width, 0.0),
                Anchor::Upright => (-width / 2.0, -90.0),
            };
            let scale = size as f32 / f32::from(font.units_per_em());
            let place = Transform::from_translate(x as f32, y as f32).pre_rotate(degrees);
            path.finish()?.transform(place.pre_scale(scale, -scale).pre_translate(shift, 0.0))
        }
    }
}
