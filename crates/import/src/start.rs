//! Chooses among a map's starts and goals, and finds open ground when it has no start.

use surefoot_maps::{MapPoint, MapVector, TileMap};

use super::guess::Certainty;
use super::{Entity, Notes, Role};

/// The free width and height that a start needs, in metres. With less, the player may start inside a wall.
const START_CLEARANCE: MapVector = MapVector::new(0.9, 1.7);

/// The most starting places that are tested.
/// Each test checks every obstacle, so with more a crowded map is slower to import.
const MAX_TRIES: usize = 4_000;

pub(super) fn choose(map: &TileMap, entities: &mut Vec<Entity>, pixels_per_metre: f64, notes: &mut Notes) {
    // A bare marker is more likely to be the start than a tile object with a doubtful name.
    let rank = |entity: &Entity| (entity.certainty, entity.certainty > Certainty::Likely && entity.piece.is_some());
    let players = entities.iter().enumerate().filter(|(_, entity)| entity.role == Role::Player);
    let (player, mut places) = (players.min_by_key(|(_, entity)| rank(entity)).map(|(index, _)| index), 0..);
    let has_sure_goal =
        entities.iter().any(|entity| entity.role == Role::Goal && entity.certainty != Certainty::Possible);
    entities.retain_mut(|entity| {
        let why = match (entity.role, places.next()) {
            (Role::Player, place) if place != player => {
                "a scene has one player, and another object is a better match or comes first"
            }
            (Role::Goal, _) if has_sure_goal && entity.certainty == Certainty::Possible => {
                "it may be a goal, but another object is a better match"
            }
            _ => {
                entity.guess.take().into_iter().for_each(|guess| notes.guess(guess));
                return true;
            }
        };
        notes.add(format!("skipped {}: {why}", entity.origin));
        false
    });
    if player.is_some() {
        return;
    }
    let fix = "give one object the class `player`";
    match open_ground(map, entities, START_CLEARANCE * pixels_per_metre) {
        Some(feet) => {
            notes.add(format!(
                "put the player on open ground at pixel {:.0}, {:.0}, since the map has no start; {fix}",
                feet.x, feet.y
            ));
            entities.push(Entity::new(Role::Player, usize::MAX, "open ground".into(), vec![vec![feet]]));
        }
        None => notes.add(format!("the scene has no player: {fix}")),
    }
}

/// The leftmost level place with `clearance` above it. Surfaces that are long enough to run on come first.
fn open_ground(map: &TileMap, entities: &[Entity], clearance: MapVector) -> Option<MapPoint> {
    let boxes = |entity: &Entity| entity.outlines.iter().map(super::outline::bounds).collect::<Vec<_>>();
    let is_in_the_way =
        |entity: &&Entity| entity.role.is_body() || matches!(entity.role, Role::Hazard | Role::Goal | Role::Enemy);
    let obstacles: Vec<_> = entities.iter().filter(is_in_the_way).flat_map(boxes).collect();
    let mut places = Vec::new();
    for outline in entities
        .iter()
        .filter(|entity| matches!(entity.role, Role::Fixed | Role::OneWay))
        .flat_map(|entity| &entity.outlines)
    {
        let top = super::outline::bounds(outline).0.y;
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        for (from, to) in edges.filter(|(from, to)| from.y.max(to.y) < top + 1e-3) {
            let (left, length) = (from.x.min(to.x), (to.x - from.x).abs());
            let along =
                (0..(length / clearance.x).min(40.0) as u32).map(|step| left + (f64::from(step) + 0.55) * clearance.x);
            places.extend(along.map(|x| (length < 3.0 * clearance.x, MapPoint::new(x, top))));
        }
    }
    let is_on_map = |feet: &MapPoint| {
        map.size.is_none_or(|size| feet.x > 0.0 && feet.x < size.x && (clearance.y..=size.y).contains(&feet.y))
    };
    places.retain(|(_, feet)| is_on_map(feet));
    places.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)).then(b.1.y.total_cmp(&a.1.y)));
    let is_open = |feet: &MapPoint| {
        let (min, max) =
            (feet - MapVector::new(clearance.x / 2.0, clearance.y), feet + MapVector::new(clearance.x / 2.0, -0.01));
        !obstacles.iter().any(|(low, high)| *low < max && min < *high)
    };
    places.into_iter().map(|(_, feet)| feet).take(MAX_TRIES).find(is_open)
}
