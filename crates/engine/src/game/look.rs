//! How a game's menus and HUD look, and how it sounds.

use surefoot_audio::{Clip, EffectSet, SoundEffect};
use surefoot_draw::colour::{CREAM, INK, MUSTARD, STEEL, WOOD_LIGHT};
use surefoot_draw::{Bitmap, Canvas, Colour, Font, Picture, msg};
use surefoot_files::Location;
use surefoot_schema::{Field, Key, Link, Read, Section, Table, keys, syntax};
use surefoot_time::slices;

/// The size of the largest font file, in bytes. Fonts for Chinese take about half of it.
const MAX_FONT_BYTES: u64 = 32 << 20;
/// The size of the largest file for a sound effect, in bytes. All of them are decoded before the window opens.
const MAX_EFFECT_BYTES: u64 = 4 << 20;

keys! {
    pub(super) struct LookKeys {
        /// A TrueType or OpenType file. The built-in font draws the letters that it lacks.
        font: Option<String> = None, links_to(Link::File);
        /// The image for the window and the web page's tab. By default, the first level's player.
        icon: Option<String> = None, links_to(Link::File);
        /// The image that marks the selected level on the map. By default, that level's player.
        marker: Option<String> = None, links_to(Link::File);
        /// Text that is shown from the title menu, and after the ending.
        credits: String = String::new();
        /// Whether a level's time is shown.
        show_clock: bool = true;
        /// Whether the medals of levels are shown.
        show_medals: bool = true;
        /// Whether the dashed paths of movers and the dashed outlines of hidden bodies are drawn.
        guides: bool = true;
    }
}

keys! {
    #[derive(Clone, Copy, Debug)]
    pub struct MenuColours {
        /// The colour of a menu's panel, and of the selected row's text.
        background: Colour = INK;
        /// The colour of ordinary text.
        text: Colour = CREAM;
        /// The colour of headings, values and the selected row.
        accent: Colour = MUSTARD;
        /// The colour of remarks.
        faint: Colour = STEEL;
        /// The colour of a panel's edge.
        border: Colour = WOOD_LIGHT;
    }
}

keys! {
    #[allow(dead_code)]
    struct MenuKeys {
        /// An image that the title menu shows in place of the title.
        picture: Option<String> = None, links_to(Link::File);
        /// The image that points at the selected row. By default, an arrow.
        cursor: Option<String> = None, links_to(Link::File);
    }
}

keys! {
    #[allow(dead_code)]
    struct PickupKeys {
        /// What pickups are called, in the plural. By default, they are counted with no name.
        name: Option<String> = None;
        /// The image beside a count of pickups. By default, the level's first pickup.
        icon: Option<String> = None, links_to(Link::File);
    }
}

const MENU: Section = Section::table("menu", "The look of the menus.", MenuKeys::KEYS);
const PICKUP: Section = Section::table("pickup", "How pickups are counted.", PickupKeys::KEYS);
const SOUNDS: Section = Section::table("sounds", "A file for each sound effect that is replaced.", &[]);

pub(super) const TABLES: [&str; 3] = [MENU.table, PICKUP.table, SOUNDS.table];

#[derive(Clone, Debug)]
pub struct Look {
    pub font: Font,
    pub colours: MenuColours,
    pub title_picture: Option<Picture>,
    pub cursor: Option<Picture>,
    pub icon: Option<Picture>,
    pub marker: Option<Picture>,
    pub pickup_name: Option<String>,
    pub pickup_icon: Option<Picture>,
    pub credits: String,
    pub shows_clock: bool,
    pub shows_medals: bool,
    pub shows_guides: bool,
    pub effects: EffectSet,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            font: Font::default(),
            colours: MenuColours { background: INK, text: CREAM, accent: MUSTARD, faint: STEEL, border: WOOD_LIGHT },
            title_picture: None,
            cursor: None,
            icon: None,
            marker: None,
            pickup_name: None,
            pickup_icon: None,
            credits: String::new(),
            shows_clock: true,
            shows_medals: true,
            shows_guides: true,
            effects: EffectSet::default(),
        }
    }
}

/// The image that `key` names, if `table` has that key.
pub(super) fn read_image(table: &Table, key: &Key) -> Read<Option<Bitmap>> {
    table.get(key.name, |field| {
        let location = field.location()?;
        Bitmap::load(&location, None).map_err(|error| field.unreadable(&location, &error.to_string()))
    })
}

fn read_font(field: Field) -> Read<Font> {
    let (location, bytes) = field.file(MAX_FONT_BYTES)?;
    let wrong = || field.unreadable(&location, "it is not a TrueType or OpenType font").help("use a .ttf or .otf file");
    Font::from_bytes(bytes).ok_or_else(wrong)
}

fn read_effects(table: &Table) -> Read<EffectSet> {
    table.deny_unknown_keys(SoundEffect::ALL.into_iter().map(<&str>::from))?;
    let mut effects = EffectSet::default();
    for effect in SoundEffect::ALL {
        table.get(effect.into(), |field| {
            let (location, bytes) = field.file(MAX_EFFECT_BYTES)?;
            let clip = slices::finish(Clip::decode(&bytes, &Default::default()));
            effects.replace(
                effect,
                clip.map_err(|cause| field.unreadable(&location, &cause.to_string()).help(cause.fix()))?,
            );
            Ok(())
        })?;
    }
    Ok(effects)
}

impl Look {
    /// The look of Surefoot's own game.
    pub(super) fn built_in() -> Self {
        let [title_picture, cursor, icon, marker] =
            ["things/logo", "things/paw", "things/paw", "cat/idle-0"].map(|name| Some(Picture::built_in(name)));
        Self { title_picture, cursor, icon, marker, pickup_name: Some(msg("gems").into()), ..Self::default() }
    }

    pub(super) fn read(root: &Table) -> Read<Self> {
        let (menu, pickup) = (root.table_or_empty(&MENU)?, root.table_or_empty(&PICKUP)?);
        menu.deny_unknown_keys(MenuKeys::KEYS.iter().chain(MenuColours::KEYS).map(|key| key.name))?;
        pickup.deny_unknown_keys(PickupKeys::KEYS.iter().map(|key| key.name))?;
        let picture = |table, key| read_image(table, key).map(|image| image.map(Picture::from));
        let LookKeys { credits, show_clock, show_medals, guides, .. } = LookKeys::read(root)?;
        Ok(Self {
            font: root.get(LookKeys::font.name, read_font)?.unwrap_or_default(),
            colours: MenuColours::read(&menu)?,
            title_picture: picture(&menu, &MenuKeys::picture)?,
            cursor: picture(&menu, &MenuKeys::cursor)?,
            icon: picture(root, &LookKeys::icon)?,
            marker: picture(root, &LookKeys::marker)?,
            pickup_name: PickupKeys::read(&pickup)?.name.filter(|name| !name.trim().is_empty()),
            pickup_icon: picture(&pickup, &PickupKeys::icon)?,
            credits: credits.trim().into(),
            shows_clock: show_clock,
            shows_medals: show_medals,
            shows_guides: guides,
            effects: read_effects(&root.table_or_empty(&SOUNDS)?)?,
        })
    }

    /// The look of the designer's game whose folder holds `file`, if there is one.
    pub fn around(file: &Location) -> Read<Option<Self>> {
        let Some(source) = super::enclosing_manifest(file)?.filter(|it| !it.location.is_built_in()) else {
            return Ok(None);
        };
        Self::read(&Table::root(&source, &syntax::parse(&source)?, "the game")).map(Some)
    }

    /// Makes `canvas` draw in this look.
    pub fn apply(&self, mut canvas: Canvas) -> Canvas {
        (canvas.font, canvas.shows_guides) = (self.font.clone(), self.shows_guides);
        canvas
    }
}
