//! A scene's own art: backdrops, a map's layers, and the skins of its objects and characters.

mod backdrop;
mod ground;
mod map_art;
mod piece;
mod scenery;
mod sheet;
mod skin;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use ground::Ground;
use map_art::MapArt;
pub use piece::MapPiece;
pub use scenery::{Scenery, SceneryKeys, is_scenery_file};
pub(crate) use sheet::SpriteSheet;
pub use skin::Placement;
pub(crate) use skin::{GuideKeys, SkinKeys};
use skin::{ObjectSkin, SkinKind};
use surefoot_draw::colour::INK;
use surefoot_draw::{Area, Bitmap, BitmapError, Canvas, Picture, Viewport};
use surefoot_files::Location;
use surefoot_physics::Point;
use surefoot_schema::limits::POSITION;
use surefoot_schema::{Key, Read, SceneError, Section, Table, keys};

use crate::parts::handles::SceneObject;
use crate::scene::CharacterDef;
use crate::scene::templates::{self, Makes};

keys! {
    #[allow(dead_code)]
    struct CameraKeys {
        /// Two opposite corners of the area that the camera may show. Anything that falls 3 m below both this area and
        /// the scene's lowest object is out of the world.
        bounds: Vec<Point> = Vec::new(), within(POSITION).unit("m").at_most(2).example("[[0, -20], [80, 0]]");
    }
}

const CAMERA: Section = Section::table("camera", "Limits on what the camera shows.", CameraKeys::KEYS);

/// The art tables. A scene that extends another may have these too, and they override the base scene's.
pub const SECTIONS: [Section; 4] = [CAMERA, backdrop::TABLE, ground::TABLE, map_art::TABLE];

/// What the art needs to know of the frame that is being drawn.
pub trait DrawContext {
    fn view(&self) -> Viewport;

    /// Whether every layer is drawn in its place, with no parallax.
    fn is_flat(&self) -> bool;

    /// Simulated seconds.
    fn time(&self) -> f64;

    fn placement_of(&self, object: SceneObject) -> Option<Placement>;
}

#[derive(Debug, Default)]
pub struct Art {
    /// The area that the camera may show, in metres.
    pub bounds: Option<Area>,
    pub scenery: Scenery,
    map: Option<MapArt>,
    skins: BTreeMap<SceneObject, ObjectSkin>,
    /// The objects that say whether their guides are drawn.
    guides: BTreeMap<SceneObject, bool>,
    /// Each character's sprite sheet, by the character's name.
    sheets: BTreeMap<Arc<str>, Arc<SpriteSheet>>,
    /// A warning for each image that cannot be used.
    pub warnings: BTreeSet<String>,
}

/// Loads and caches images, and collects warnings about those that cannot be used.
#[derive(Default)]
struct ImageLoader {
    warnings: BTreeSet<String>,
    known: BTreeMap<Location, Result<Bitmap, BitmapError>>,
    sheets: BTreeMap<Location, Option<Arc<SpriteSheet>>>,
}

impl ImageLoader {
    fn warn_unusable(&mut self, location: &Location, cause: &str) {
        let fix = location.suggested_fix().map(|fix| format!("; {fix}")).unwrap_or_default();
        self.warnings.insert(format!("cannot use {}: {cause}{fix}", location.normalised().label()));
    }

    /// An image that is too large is an error. Any other problem with it is a warning.
    fn accept(&mut self, location: &Location, bitmap: Result<&Bitmap, &BitmapError>) -> Read<Option<Bitmap>> {
        match bitmap {
            Ok(bitmap) => return Ok(Some(bitmap.clone())),
            Err(BitmapError::Unreadable(cause)) => self.warn_unusable(location, cause),
            Err(error @ BitmapError::TooLarge(..)) => {
                return Err(SceneError::plain(format!("cannot use {}: {error}", location.label()))
                    .help("scale it down, or cut it up"));
            }
        }
        Ok(None)
    }

    fn load(&mut self, location: &Location) -> Read<Option<Bitmap>> {
        match self.known.get(location) {
            Some(known) => Ok(known.clone().ok()),
            None => {
                let loaded = self.known.entry(location.clone()).or_insert(Bitmap::load(location, None)).clone();
                self.accept(location, loaded.as_ref())
            }
        }
    }

    fn sheet(&mut self, location: &Location) -> Read<Option<Arc<SpriteSheet>>> {
        if !self.sheets.contains_key(location) {
            let sheet = SpriteSheet::load(location, self)?;
            self.sheets.insert(location.clone(), sheet.map(Arc::new));
        }
        Ok(self.sheets[location].clone())
    }

    /// The image that `key` names, if `table` has that key.
    fn named(&mut self, table: &Table, key: &Key) -> Read<Option<Bitmap>> {
        let beside = &table.owner(key.name).source.location;
        table.value::<String>(key)?.map_or(Ok(None), |name| self.load(&beside.sibling_or_built_in(&name)))
    }
}

impl Art {
    /// `layers` is the chain of `extends`, base scene first, and `root` is the whole scene with its templates applied.
    /// `skinned_tables` are the tables that take the skin keys.
    pub fn read<'a>(
        layers: &[Table],
        root: &Table,
        skinned_tables: &[Section],
        characters: impl Iterator<Item = &'a CharacterDef>,
    ) -> Read<Self> {
        let (mut art, mut loader) = (Self::default(), ImageLoader::default());
        let last_with = |section: &Section| layers.iter().rfind(|layer| layer.has(section.table)).unwrap_or(&layers[0]);
        art.bounds = last_with(&CAMERA)
            .table(&CAMERA)?
            .map(|table| read_bounds(&table, &CameraKeys::bounds))
            .transpose()?
            .flatten();
        if let Some(layer) = layers.iter().rfind(|layer| layer.has(SceneryKeys::scenery.name)) {
            art.scenery = Scenery::named_in(layer, &mut loader.warnings)?;
        }
        art.scenery.update(layers, &mut loader)?;
        if let Some(table) = last_with(&map_art::TABLE).table(&map_art::TABLE)? {
            art.map = MapArt::read(&table, &mut loader)?;
        }
        for section in skinned_tables {
            for (index, table) in root.tables(section)?.iter().enumerate() {
                let object = SceneObject { table: section.table, index };
                let skin = ObjectSkin::read(table, object, art.map.as_mut(), &mut loader)?;
                art.skins.extend(skin.map(|skin| (object, skin)));
                art.guides.extend(GuideKeys::read(table)?.guides.map(|is_on| (object, is_on)));
            }
        }
        for (template, table) in [templates::tables(root, Makes::Body)?, templates::tables(root, Makes::Zone)?].concat()
        {
            let skin = ObjectSkin::read(&table, template.into(), None, &mut loader)?;
            art.skins.extend(skin.map(|skin| (template.into(), skin)));
            art.guides.extend(GuideKeys::read(&table)?.guides.map(|is_on| (template.into(), is_on)));
        }
        for character in characters {
            let still =
                character.art.as_ref().zip(art.map.as_mut()).and_then(|(piece, map)| map.take_sprite_sheet(piece));
            let sheet = character.sheet.as_ref().map(|file| loader.sheet(file)).transpose()?.flatten();
            art.sheets.extend(sheet.or(still.map(Arc::new)).map(|sheet| (character.name.clone(), sheet)));
        }
        Ok(Self { warnings: loader.warnings, ..art })
    }

    /// Whether the scene's own art shows `object`, so that its part need not draw it.
    pub fn shows(&self, object: SceneObject) -> bool {
        self.skins.get(&object).is_some_and(|skin| !matches!(skin.kind, SkinKind::Paint))
    }

    pub fn colour(&self, object: SceneObject) -> Option<surefoot_draw::Colour> {
        self.skins.get(&object)?.colour
    }

    pub(crate) fn shows_guides(&self, object: SceneObject, canvas: &Canvas) -> bool {
        self.guides.get(&object).copied().unwrap_or(canvas.shows_guides)
    }

    pub(crate) fn picture(&self, object: SceneObject) -> Option<Picture> {
        self.skins.get(&object)?.picture()
    }

    pub fn player_picture(&self) -> Picture {
        let own = self.sheet(crate::PLAYER).and_then(|sheet| sheet.picture(""));
        own.unwrap_or_else(|| Picture::built_in("hoarder/idle-0"))
    }

    pub fn sheet(&self, character: &str) -> Option<&SpriteSheet> {
        self.sheets.get(character).map(|sheet| &**sheet)
    }

    /// Whether the art replaces the mode's own backdrop.
    pub fn has_backdrop(&self) -> bool {
        self.scenery.has_backdrop() || self.map.as_ref().is_some_and(MapArt::has_backdrop)
    }

    pub fn draw_behind(&self, canvas: &mut Canvas, frame: &dyn DrawContext) {
        if self.has_backdrop() {
            canvas.background = self.map.as_ref().and_then(MapArt::background).unwrap_or(INK);
        }
        self.scenery.draw(canvas, frame, None);
        self.map.iter().for_each(|map| map.draw(canvas, frame, false));
    }

    pub fn draw_in_front(&self, canvas: &mut Canvas, frame: &dyn DrawContext) {
        self.map.iter().for_each(|map| map.draw(canvas, frame, true));
    }

    /// Draws the object's image, if it has one. Returns the same as [`shows`](Self::shows).
    pub(crate) fn draw_skin(&self, canvas: &mut Canvas, frame: &dyn DrawContext, object: SceneObject) -> bool {
        self.draw_skin_at(canvas, &frame.view(), frame.time(), object, || frame.placement_of(object))
    }

    /// Like [`draw_skin`](Self::draw_skin), for an object or a template that is shown at `placement`.
    pub fn draw_skin_at(
        &self,
        canvas: &mut Canvas,
        view: &Viewport,
        seconds: f64,
        object: SceneObject,
        placement: impl FnOnce() -> Option<Placement>,
    ) -> bool {
        if let Some((skin, placement)) = self.skins.get(&object).and_then(|skin| Some((skin, placement()?))) {
            skin.draw(canvas, view, seconds, placement);
        }
        self.shows(object)
    }
}

/// Reads an area that is given by two opposite corners.
pub(crate) fn read_bounds(table: &Table, key: &Key) -> Read<Option<Area>> {
    let corners: Vec<Point> = table.value(key)?.unwrap_or_default();
    let bounds = corners.first().zip(corners.get(1)).map(|(a, b)| Area { min: a.inf(b), max: a.sup(b) });
    let is_wrong = table.has(key.name) && bounds.is_none_or(|area| area.size().min() < 0.1);
    let error = "`bounds` needs two opposite corners, at least 0.1 m apart each way";
    table.refuse_if(is_wrong, key, error, "write something like [[0, -20], [80, 0]]").map(|()| bounds)
}
