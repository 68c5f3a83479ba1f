//! A game's world map: an image with a spot on it for each level.

use surefoot_draw::Bitmap;
use surefoot_files::Location;
use surefoot_physics::Point;
use surefoot_schema::{Link, Read, Section, Table, keys};

use super::GameKeys;

keys! {
    struct PlaceKeys {
        /// The name that is shown beside each of the place's levels.
        name: String, example("\"The Cellar\"");
        /// The place's first level. The place has every level from this one up to the next place's first.
        first: String, links_to(Link::File).example("\"levels/one.toml\"");
        /// Where the place's first level is on the map, in pixels from the image's top left corner.
        from: Point, within(0.0..=100_000.0).example("[100, 500]");
        /// Where the place's last level is on the map. The levels in between are spaced evenly.
        to: Point, within(0.0..=100_000.0).example("[500, 500]");
    }
}

pub(super) const PLACES: Section =
    Section::list("place", 100, "A group of consecutive levels on the world map.", PlaceKeys::KEYS);

#[derive(Debug)]
pub struct Spot {
    pub place: String,
    /// The position in the map image, in pixels.
    pub at: Point,
}

#[derive(Debug)]
pub struct WorldMap {
    pub image: Bitmap,
    /// One spot for each of the game's levels.
    pub spots: Vec<Spot>,
}

impl WorldMap {
    pub(super) fn read(root: &Table, levels: &[Location]) -> Read<Option<Self>> {
        let tables = root.tables(&PLACES)?;
        let error = "a `map` and its [[place]] tables need each other";
        root.refuse_if(
            root.has(GameKeys::map.name) == tables.is_empty(),
            &GameKeys::map,
            error,
            "give both, or neither",
        )?;
        let Some(image) = super::look::read_image(root, &GameKeys::map)? else { return Ok(None) };
        let mut places: Vec<(usize, PlaceKeys)> = Vec::new();
        for table in &tables {
            table.deny_unknown_keys(PlaceKeys::KEYS.iter().map(|key| key.name))?;
            let (place, field) = (PlaceKeys::read(table)?, table.field(&PlaceKeys::first)?);
            let named = surefoot_maps::levels(&field.existing_file()?)?;
            let first =
                levels.iter().position(|level| named.first().is_some_and(|it| it.normalised() == level.normalised()));
            let first = first.ok_or_else(|| field.error("is not one of the game's `levels`").help("add it to them"))?;
            let is_in_order = places.last().map_or(first == 0, |(before, _)| *before < first);
            let fix = "start the first place at the first level, and list the rest in the order of play";
            table.refuse_if(!is_in_order, &PlaceKeys::first, "this place is out of order", fix)?;
            for (key, at) in [(PlaceKeys::from, place.from), (PlaceKeys::to, place.to)] {
                let (size, is_off) = (image.size(), !image.whole().contains(at));
                let error = format_args!("`{}` is off the map, which is {} by {} pixels", key.name, size.x, size.y);
                table.refuse_if(is_off, &key, error, "count from its top left corner")?;
            }
            places.push((first, place));
        }
        let ends = places.iter().skip(1).map(|(first, _)| *first).chain([levels.len()]);
        let spots = places.iter().zip(ends).flat_map(|((first, place), end)| {
            let (count, way) = (end - first, place.to - place.from);
            let at = move |index: usize| place.from + way * index as f32 / (count - 1).max(1) as f32;
            (0..count).map(move |index| Spot { place: place.name.clone(), at: at(index) })
        });
        Ok(Some(Self { image, spots: spots.collect() }))
    }
}
