//! A sprite sheet, as Aseprite exports it.

use std::collections::BTreeMap;

use serde::Deserialize;
use surefoot_draw::{Area, Bitmap, Picture};
use surefoot_files::Location;
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Read, SceneError};

use super::ImageLoader;

/// The most frames that an Aseprite file can have.
const MAX_FRAMES: usize = 65_536;

#[derive(Deserialize)]
struct Export {
    /// The frames, as a list or as a table keyed by file name.
    frames: serde_json::Value,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    #[serde(default)]
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
    repeat: Option<serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExportedFrame {
    filename: Option<String>,
    frame: Rect,
    sprite_source_size: Option<Rect>,
    source_size: Option<Rect>,
    duration: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Rect {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Clone, Debug)]
struct SheetFrame {
    bitmap: Bitmap,
    part: Area,
    /// The frame's top left corner, in texels from the top middle of the untrimmed sprite.
    corner: Vector,
    /// The size of the untrimmed sprite, in texels.
    whole: Vector,
    seconds: f32,
}

#[derive(Clone, Debug, Default)]
struct Animation {
    frames: Vec<SheetFrame>,
    /// Whether the animation stops on its last frame instead of looping.
    plays_once: bool,
}

#[derive(Debug)]
pub struct SpriteSheet {
    /// The animations by lower-case tag. The one with an empty tag is the fallback for any missing tag.
    animations: BTreeMap<String, Animation>,
    /// The texel rows of the top of the head and of the soles, in the standing frame.
    rows: [f32; 2],
}

impl ExportedFrame {
    /// Returns `None` if the frame lies outside `bitmap`.
    fn in_sheet(&self, bitmap: &Bitmap) -> Option<SheetFrame> {
        let Rect { x, y, w, h } = self.frame;
        let trim = self.sprite_source_size.unwrap_or(Rect { w, h, ..Rect::default() });
        // Inner Padding is part of the frame's rectangle, and shows only as its excess over the trimmed size.
        let padding = Vector::new(w - trim.w, h - trim.h).map(|excess| excess.max(0.0) / 2.0);
        let part = bitmap.part(Vector::new(x, y) + padding, Vector::new(w, h) - 2.0 * padding)?;
        let whole = self.source_size.map_or(Vector::new(trim.w, trim.h), |size| Vector::new(size.w, size.h));
        let corner = Vector::new(trim.x - whole.x / 2.0, trim.y);
        let seconds = self.duration.unwrap_or(100.0).max(1.0) / 1e3;
        Some(SheetFrame { bitmap: bitmap.clone(), part, corner, whole: whole.sup(&Vector::repeat(1.0)), seconds })
    }
}

/// The number at the end of a frame's name, such as 12 in `fox 12.aseprite`.
fn frame_number(name: &str) -> Option<usize> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem[stem.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).len()..].parse().ok()
}

/// Ignore Empty leaves frames out of an export, but its tags still count them. This puts blank frames in their places,
/// which the `numbers` in the frames' names give. Returns `None` if some are missing and the names do not say which.
fn restore_empty_frames(
    frames: Vec<SheetFrame>,
    numbers: &[Option<usize>],
    last_tagged: usize,
) -> Option<Vec<SheetFrame>> {
    let numbers = numbers.iter().copied().collect::<Option<Vec<_>>>();
    let numbers =
        numbers.filter(|all| all.is_sorted_by(|a, b| a < b) && all.last().is_some_and(|last| *last < MAX_FRAMES));
    // Names may count from 1, or from any other number, so numbers with no gap that fit the tags are not needed.
    let has_gap = numbers.iter().any(|all| all[all.len() - 1] - all[0] >= all.len());
    if frames.is_empty() || (last_tagged < frames.len() && !has_gap) {
        return Some(frames);
    }
    let numbers = numbers.filter(|_| last_tagged < MAX_FRAMES)?;
    let frame = |number| {
        let (Ok(index) | Err(index)) = numbers.binary_search(&number);
        let near = frames[index.min(frames.len() - 1)].clone();
        let is_present = numbers.get(index) == Some(&number);
        if is_present { near } else { SheetFrame { part: Area { min: near.part.min, max: near.part.min }, ..near } }
    };
    Some((0..=last_tagged.max(numbers[numbers.len() - 1])).map(frame).collect())
}

impl SpriteSheet {
    /// A sheet with a single animation. Each frame is an image, the area of it to show, and a duration in seconds.
    pub(super) fn single_animation(faces: impl Iterator<Item = (Bitmap, Area, f32)>) -> Option<Self> {
        let frames = faces.map(|(bitmap, part, seconds)| SheetFrame {
            bitmap,
            part,
            corner: Vector::x() * part.size().x / -2.0,
            whole: part.size(),
            seconds,
        });
        Self::new([(String::new(), Animation { frames: frames.collect(), plays_once: false })].into())
    }

    fn new(animations: BTreeMap<String, Animation>) -> Option<Self> {
        let standing = animations[""].frames.iter().find(|frame| frame.part.size().y > 0.0)?;
        let rows = standing.bitmap.opaque_rows(standing.part).map(|row| row - standing.part.min.y + standing.corner.y);
        Some(Self { animations, rows })
    }

    /// Returns `None` if the JSON file or its image is missing.
    pub(super) fn load(location: &Location, loader: &mut ImageLoader) -> Read<Option<Self>> {
        let Ok(text) = location.text().inspect_err(|cause| loader.warn_unusable(location, cause)) else {
            return Ok(None);
        };
        let invalid = |cause: &dyn std::fmt::Display| {
            SceneError::plain(format!("{} is not a sprite sheet: {cause}", location.label()))
                .help("in Aseprite, choose Export Sprite Sheet with JSON Data and Tags, and name the .json file")
        };
        let Export { frames, meta } = serde_json::from_str(&text).map_err(|error| invalid(&error))?;
        let image = location.sibling(&meta.image.unwrap_or_else(|| location.stem() + ".png"));
        let Some(bitmap) = loader.load(&image)? else { return Ok(None) };
        let in_list = frames.as_array().into_iter().flatten().map(|frame| (None, frame));
        let in_table = frames.as_object().into_iter().flatten().map(|(name, frame)| (Some(name), frame));
        let frame = |(index, (name, exported)): (usize, (Option<&String>, _))| {
            let exported = ExportedFrame::deserialize(exported).map_err(|error| invalid(&error))?;
            let outside = || invalid(&format_args!("frame {index} lies outside {}", image.label()));
            let number = name.or(exported.filename.as_ref()).and_then(|name| frame_number(name));
            Ok((number, exported.in_sheet(&bitmap).ok_or_else(outside)?))
        };
        let (numbers, frames): (Vec<_>, Vec<_>) =
            in_list.chain(in_table).enumerate().map(frame).collect::<Read<_>>()?;
        let (last_tagged, last_tag) = meta.frame_tags.iter().map(|tag| (tag.to, &*tag.name)).max().unwrap_or_default();
        let frames = restore_empty_frames(frames, &numbers, last_tagged).ok_or_else(|| {
            invalid(&format_args!(
                "the tag {last_tag:?} reaches frame {last_tagged}, but there are only {} frames",
                numbers.len()
            ))
            .help("export it again with Ignore Empty turned off, or with `{frame}` in the Item Filename")
        })?;
        let mut animations = BTreeMap::new();
        for Tag { name, from, to, direction, repeat } in &meta.frame_tags {
            let missing =
                || invalid(&format_args!("the tag {name:?} has frames {from} to {to}, and there are {}", frames.len()));
            let mut frames = frames.get(*from..=*to).filter(|it| !it.is_empty()).ok_or_else(missing)?.to_vec();
            if direction.ends_with("reverse") {
                frames.reverse();
            }
            if direction.starts_with("pingpong") {
                frames.extend(frames.clone().into_iter().skip(1).rev().skip(1));
            }
            animations.insert(name.trim().to_lowercase(), Animation { frames, plays_once: repeat.is_some() });
        }
        let first = meta.frame_tags.first().map(|tag| tag.name.trim().to_lowercase()).unwrap_or_default();
        let default = animations
            .get("idle")
            .or(animations.get(&first))
            .cloned()
            .unwrap_or(Animation { frames, plays_once: false });
        animations.insert(String::new(), default);
        Self::new(animations).map(Some).ok_or_else(|| invalid(&"it has no frames"))
    }

    /// The names of the sheet's tags, in lower case.
    pub(super) fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.animations.keys().map(String::as_str).filter(|tag| !tag.is_empty())
    }

    /// The frame at `seconds` into the first of `tags` that the sheet has.
    fn frame_at(&self, tags: &[&str], seconds: f64) -> &SheetFrame {
        let Animation { frames, plays_once } =
            tags.iter().find_map(|tag| self.animations.get(*tag)).unwrap_or(&self.animations[""]);
        let length = f64::from(frames.iter().map(|frame| frame.seconds).sum::<f32>());
        let mut left = if *plays_once { seconds } else { seconds % length } as f32;
        let current = frames.iter().find(|frame| {
            left -= frame.seconds;
            left < 0.0
        });
        current.unwrap_or(&frames[frames.len() - 1])
    }

    /// A character's frame. The corners are top left, top right and bottom left, measured in body heights from the feet
    /// of a character that faces right.
    pub fn frame(&self, tags: &[&str], seconds: f32) -> (&Bitmap, Area, [Point; 3]) {
        let (SheetFrame { bitmap, part, corner, .. }, [head, soles]) = (self.frame_at(tags, seconds.into()), self.rows);
        let place = |x: f32, y: f32| Point::new(corner.x + x, soles - corner.y - y) / (soles - head);
        (bitmap, *part, [place(0.0, 0.0), place(part.size().x, 0.0), place(0.0, part.size().y)])
    }

    /// An object's frame. The corners are as in [`frame`](Self::frame), but measured in fractions of the untrimmed sprite
    /// from its middle.
    pub(super) fn stretched_frame(&self, tag: &str, seconds: f64) -> (&Bitmap, Area, [Vector; 3]) {
        let SheetFrame { bitmap, part, corner, whole, .. } = self.frame_at(&[tag], seconds);
        let place = |x: f32, y: f32| Vector::new(corner.x + x, whole.y / 2.0 - corner.y - y).component_div(whole);
        (bitmap, *part, [place(0.0, 0.0), place(part.size().x, 0.0), place(0.0, part.size().y)])
    }

    /// The first frame of `tag` that is not empty.
    pub(super) fn picture(&self, tag: &str) -> Option<Picture> {
        let frames = &self.animations.get(tag).unwrap_or(&self.animations[""]).frames;
        frames.iter().find(|it| it.part.size().min() > 0.0).map(|it| Picture::Part(it.bitmap.clone(), it.part))
    }
}
