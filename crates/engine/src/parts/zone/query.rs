//! Questions about the zones, for the HUD, the camera, scripts and the solver.

use surefoot_draw::Picture;
use surefoot_physics::{Point, Vector};

use super::{Zone, ZoneDef, ZoneKind, Zones, object};
use crate::scene::art::Art;
use crate::sim::{Progress, Signals};

impl Zones {
    pub fn iter(&self) -> impl Iterator<Item = &Zone> {
        self.all.iter()
    }

    pub fn get(&self, id: usize) -> Option<&Zone> {
        self.all.binary_search_by_key(&id, |zone| zone.id).ok().map(|index| &self.all[index])
    }

    pub fn of_kind(&self, kind: ZoneKind) -> impl Iterator<Item = &Zone> {
        self.all.iter().filter(move |zone| zone.def.kind == kind)
    }

    /// The ids of the listed zones of this kind that the player has reached.
    fn reached(&self, kind: ZoneKind, progress: &Progress) -> impl Iterator<Item = usize> {
        let reached = progress.reached.range(object(0)..=object(usize::MAX)).map(|it| it.index);
        reached.filter(move |&index| self.listed[index].kind == kind)
    }

    pub fn checkpoints(&self, progress: &Progress) -> usize {
        self.reached(ZoneKind::Checkpoint, progress).count()
    }

    pub fn has_checkpoint(&self, progress: &Progress) -> bool {
        self.checkpoints(progress) > 0
    }

    /// The ids of the listed pickups that have been collected.
    pub fn pickups_taken(&self, progress: &Progress) -> impl Iterator<Item = usize> {
        self.reached(ZoneKind::Pickup, progress)
    }

    pub fn pickups_left(&self, progress: &Progress) -> impl Iterator<Item = (usize, Point)> {
        self.of_kind(ZoneKind::Pickup).filter(|zone| !zone.is_reached(progress)).map(|zone| (zone.id, zone.centre()))
    }

    /// How many of the listed pickups have been collected, and how many there are.
    pub fn pickups(&self, progress: &Progress) -> (usize, usize) {
        (self.pickups_taken(progress).count(), self.listed.iter().filter(|def| def.kind == ZoneKind::Pickup).count())
    }

    /// How many pickups have been collected, including those that were created.
    pub fn collected(&self, progress: &Progress) -> usize {
        self.pickups_taken(progress).count() + self.created_pickups
    }

    /// The look of the first listed pickup, or else of one that can be created. It is `None` if there is neither.
    pub fn pickup_picture(&self, art: &Art) -> Option<Picture> {
        let listed = self.listed.iter().enumerate().map(|(index, def)| (object(index), def));
        let mut all = listed.chain(self.templates.iter().map(|(id, def)| ((*id).into(), def)));
        let (first, _) = all.find(|(_, def)| def.kind == ZoneKind::Pickup)?;
        Some(art.picture(first).unwrap_or_else(|| Picture::built_in("things/gem")))
    }

    /// The names of the listed zones.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.listed.iter().filter_map(|def| def.name.as_deref())
    }

    /// The names that a listed or a created zone of this kind can have.
    pub(crate) fn names_of(&self, kind: ZoneKind) -> Vec<&str> {
        let defs = self.listed.iter().chain(self.templates.values());
        defs.filter(|def| def.kind == kind).filter_map(|def| def.name.as_deref()).collect()
    }

    /// The middle of the base of the listed zone of this name.
    pub(crate) fn entrance(&self, name: &str) -> Option<Point> {
        let def = self.listed.iter().find(|def| def.name.as_deref() == Some(name))?;
        Some(def.centre() - Vector::y() * def.size.y / 2.0)
    }

    pub fn goals(&self) -> impl Iterator<Item = Point> {
        self.of_kind(ZoneKind::Goal).map(Zone::centre)
    }

    /// The switches that keep every goal locked, each with the state that it needs. It is empty if a goal is open.
    pub fn goal_locks(&self, signals: &Signals) -> Vec<(usize, bool)> {
        self.of_kind(ZoneKind::Goal).map(|goal| signals.unmet(&goal.def.when)).min_by_key(Vec::len).unwrap_or_default()
    }

    /// Whether a hazard would hurt a character of `size` at `feet`.
    pub fn is_deadly(&self, size: Vector, feet: Point, signals: &Signals) -> bool {
        self.of_kind(ZoneKind::Hazard).any(|zone| zone.is_active(signals) && zone.holds(feet, size))
    }

    /// The distance from a character of `size` at `feet` to the nearest goal.
    pub fn gap_to_goal(&self, size: Vector, feet: Point) -> f32 {
        let gap = |goal: &Zone| {
            let apart = goal.pose.inverse_transform_point(&(feet + Vector::y() * size.y / 2.0)).coords.abs();
            (apart - (goal.def.size + size) / 2.0).sup(&Vector::zeros()).norm()
        };
        self.of_kind(ZoneKind::Goal).map(gap).fold(f32::MAX, f32::min)
    }

    /// The camera zone that `at` is in. Where several overlap, the last one wins.
    pub fn camera_at(&self, at: Point, signals: &Signals) -> Option<&ZoneDef> {
        let around =
            self.of_kind(ZoneKind::Camera).filter(|it| it.is_active(signals) && it.holds(at, Vector::repeat(0.01)));
        around.last().map(|zone| &*zone.def)
    }
}
