//! Fonts, and text measurement.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, GlyphId};

/// The height of a line, as a multiple of the text's size.
pub const LINE_HEIGHT: f32 = 1.25;

static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
    let face = |bytes| FontArc::try_from_slice(bytes).expect("the built-in fonts are valid");
    Font([surefoot_assets::FONT, surefoot_assets::EXTENDED_FONT].map(face).into())
});

/// A list of typefaces. Each letter comes from the first one that has it.
#[derive(Clone, Debug)]
pub struct Font(Arc<[FontArc]>);

/// One letter of a line of text. Its edges are in canvas units.
pub(super) struct Glyph<'a> {
    pub face: &'a FontArc,
    pub id: GlyphId,
    pub left: f32,
    pub right: f32,
}

/// Canvas units per font unit, for text of this `size`.
pub(super) fn scale(face: &FontArc, size: f32) -> f32 {
    size / face.units_per_em().unwrap_or(1000.0)
}

impl Default for Font {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Font {
    /// A TrueType or OpenType font, backed by the built-in one. Returns `None` if `bytes` is not such a font.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let face = FontArc::try_from_vec(bytes).ok().filter(|face| face.codepoint_ids().next().is_some())?;
        Some(Self([face].into_iter().chain(BUILT_IN.0.iter().cloned()).collect()))
    }

    /// The bytes of each typeface's file.
    pub fn files(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|face| face.font_data())
    }

    fn find(&self, letter: char) -> Option<(&FontArc, GlyphId)> {
        self.0.iter().map(|face| (face, face.glyph_id(letter))).find(|(_, id)| id.0 != 0)
    }

    /// The letters of `text` that no typeface has.
    pub fn missing(&self, text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|letter| !letter.is_whitespace() && !letter.is_control() && self.find(*letter).is_none())
    }

    /// How far the baseline is below the middle of a line.
    pub(super) fn baseline(&self, size: f32) -> f32 {
        let face = &self.0[0];
        (face.ascent_unscaled() + face.descent_unscaled()) * scale(face, size) / 2.0
    }

    pub(super) fn layout(&self, text: &str, size: f32) -> impl Iterator<Item = Glyph<'_>> {
        let found = text.chars().map(|letter| self.find(letter).or(self.find('?')).unwrap_or((&self.0[0], GlyphId(0))));
        found.scan((0.0, None), move |(pen, last): &mut (f32, Option<(&FontArc, GlyphId)>), (face, id)| {
            let before = last.filter(|(other, _)| std::ptr::eq(*other, face));
            let left = *pen + before.map_or(0.0, |(_, before)| face.kern_unscaled(before, id)) * scale(face, size);
            (*pen, *last) = (left + face.h_advance_unscaled(id) * scale(face, size), Some((face, id)));
            Some(Glyph { face, id, left, right: *pen })
        })
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        self.layout(text, size).last().map_or(0.0, |glyph| glyph.right)
    }

    pub fn widest(&self, lines: &[String], size: f32) -> f32 {
        lines.iter().map(|line| self.width(line, size)).fold(0.0, f32::max)
    }

    /// The start of `text` that is no wider than `max_width`.
    fn prefix<'a>(&self, text: &'a str, size: f32, max_width: f32) -> &'a str {
        let count = self.layout(text, size).take_while(|glyph| glyph.right <= max_width).count();
        text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
    }

    /// Breaks `text` into lines no wider than `max_width`. A word is broken only if no line could hold it, as in a
    /// script that has no spaces.
    pub fn wrap(&self, text: &str, size: f32, max_width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for mut word in paragraph.split_whitespace() {
                let longer = if line.is_empty() { Cow::from(word) } else { format!("{line} {word}").into() };
                if self.width(&longer, size) <= max_width {
                    line = longer.into();
                    continue;
                }
                lines.extend(Some(line).filter(|line| !line.is_empty()));
                loop {
                    let (head, rest) = word.split_at(self.prefix(word, size, max_width).len());
                    if head.is_empty() || rest.is_empty() {
                        break;
                    }
                    lines.push(head.into());
                    word = rest;
                }
                line = word.into();
            }
            lines.push(line);
        }
        lines
    }

    /// Shortens `text` with an ellipsis if it is wider than `max_width`.
    pub fn fit(&self, text: &str, size: f32, max_width: f32) -> String {
        match self.prefix(text, size, max_width).len() == text.len() {
            true => text.into(),
            false => format!("{}...", self.prefix(text, size, max_width - size)),
        }
    }

    /// The largest whole size in `sizes` at which `text` is no wider than `max_width`, or else the smallest.
    pub fn size_to_fit(&self, text: &str, sizes: std::ops::RangeInclusive<f32>, max_width: f32) -> f32 {
        (max_width / self.width(text, 1.0)).floor().min(*sizes.end()).max(*sizes.start())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_font_has_latin_greek_and_cyrillic_letters() {
        let text = "Dvořák, Łódź, Știință, Tiếng Việt, Ξεσκεπάζω, Съешь же ещё, Ґанок їжака, Қазақ № 5 €";
        assert_eq!(String::from_iter(Font::default().missing(text)), "");
        assert_eq!(String::from_iter(Font::default().missing("a 猫 ก")), "猫ก");
    }

    #[test]
    fn text_with_no_spaces_is_wrapped_and_loses_nothing() {
        let (font, text) = (Font::default(), "Wort ".to_owned() + "жш".repeat(40).as_str());
        let lines = font.wrap(&text, 20.0, 150.0);
        assert!(font.widest(&lines, 20.0) <= 150.0);
        assert_eq!((lines[0].as_str(), lines.concat()), ("Wort", text.replace(' ', "")));
        assert_eq!(font.wrap("wide", 20.0, 0.0), ["wide"]);
    }

    #[test]
    fn a_file_that_is_not_a_font_is_refused() {
        assert!(Font::from_bytes(b"wOF2 and so on".into()).is_none());
        assert_eq!(Font::from_bytes(surefoot_assets::EXTENDED_FONT.into()).unwrap().files().count(), 3);
    }
}
