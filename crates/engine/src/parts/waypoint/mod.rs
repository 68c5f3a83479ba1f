//! Waypoints: the route that a level's bot follows.

mod bot;
mod hands;
mod planner;
mod prediction;
mod surroundings;

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;
use surefoot_draw::colour::TEAL;
use surefoot_draw::{Align, Area, Canvas};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{POSITION, SIZE, TIME};
use surefoot_schema::{Link, Read, Section, Table, keys};
use surefoot_time::Seconds;

use super::handles::EditorShape;
use super::wiring::ConditionText;
use super::{Part, wiring};
use crate::event::EventKind;
use crate::scene::{Button, Hold, Scene, inputs};
use crate::sim::{Bot, SwitchCondition};
use crate::view::DrawState;
use crate::world::World;

keys! {
    #[derive(Debug)]
    #[allow(dead_code)]
    struct WaypointKeys {
        /// The centre of the box that the bot takes the player's feet to.
        at: Point, within(POSITION).unit("m").example("[10.0, 0.0]");
        /// The width and height of that box.
        size: Vector = Vector::new(1.6, 2.0), within(SIZE).unit("m");
        /// The name of a body, or of a template that makes one. `at` is then measured from the nearest such body.
        body: Option<String> = None, links_to(Link::Body);
        /// Whether the player must be on the ground there.
        lands: bool = false;
        /// Whether the bot may jump on the way there. If not, it pushes whatever is in its way.
        jumps: bool = true;
        /// Whether the bot goes on without it, once it has drifted past or has come no nearer for 3 s.
        optional: bool = false;
        /// Buttons to hold on the way there, such as `down` to drop through a platform.
        hold: Vec<Button> = Vec::new(), at_most(8).example("[\"down\"]");
        /// Buttons to press after stopping there. The last is tapped while the others are held.
        press: Vec<Button> = Vec::new(), at_most(8).example("[\"right\", \"grab\"]");
        /// A condition on switches, written like `when`. The bot stays there, and repeats its `press`, until it holds.
        until: Option<ConditionText> = None, links_to(Link::Switch);
        /// With a `body`, the bot rides there until the box reaches this point.
        until_at: Option<Point> = None, within(POSITION).unit("m").links_to(Link::WorldPoint).needing("body");
        /// The name of a turning body. The bot stays there until that body is at `watch_angle`, or half a turn from it.
        watch: Option<String> = None, links_to(Link::Body);
        /// The angle that the bot watches for.
        watch_angle: f32 = 0.0, within(-360.0..=360.0).unit("°").needing("watch");
        /// How long the bot then stays there.
        wait: Seconds = Seconds(0.0), within(TIME).unit("s");
    }
}

pub(crate) const TABLE: Section =
    Section::list("waypoint", 1_000, "The next place that the bot heads for, with `autoplay`.", WaypointKeys::KEYS);

const INPUT: Section = Section::list(
    "waypoint.input",
    100,
    "A press that the bot makes from memory, timed from when it leaves the waypoint.",
    inputs::TABLE.keys,
);

#[derive(Debug)]
struct Waypoint {
    keys: WaypointKeys,
    until: Option<SwitchCondition>,
    input: Vec<Hold>,
}

impl Waypoint {
    fn read(table: &Table, scene: &Scene) -> Read<Self> {
        let keys = WaypointKeys::read(table)?;
        let names = scene.body_names.keys().chain(scene.body_templates.values().filter_map(|it| it.name.as_ref()));
        for (key, name) in [(WaypointKeys::body, &keys.body), (WaypointKeys::watch, &keys.watch)] {
            if let Some(name) = name.as_ref().filter(|name| names.clone().all(|known| known != *name)) {
                let error = table.field(&key)?.error(format!("names \"{name}\", but no body has that name"));
                return Err(error.suggest(name, names.map(String::as_str)));
            }
        }
        let steers = keys.hold.iter().any(|button| !matches!(button, Button::Up | Button::Down));
        table.refuse_if(
            steers,
            &WaypointKeys::hold,
            "`hold` takes only `up` and `down`",
            "use `press` for the others",
        )?;
        let error = "`until_at` needs a `body`, since a box with none never moves";
        table.refuse_if(
            keys.until_at.is_some() && keys.body.is_none(),
            &WaypointKeys::until_at,
            error,
            "name the body to ride",
        )?;
        let until = wiring::condition(table, &WaypointKeys::until, scene)?;
        let input = inputs::read(table, &INPUT)?;
        Ok(Self { keys, until, input })
    }

    fn is_stop(&self) -> bool {
        let waits = self.until.is_some() || self.keys.until_at.is_some() || self.keys.watch.is_some();
        waits || !self.keys.press.is_empty() || self.keys.wait > Seconds(0.0)
    }

    /// Whether the watched body will pass its angle during `window`, in seconds from now. It is true if no body is watched.
    fn is_angle_due(&self, world: &World, window: Range<f32>) -> bool {
        let Some(name) = &self.keys.watch else { return true };
        world.bodies().filter(|body| body.def.name.as_ref() == Some(name)).any(|body| {
            let to_turn = ((self.keys.watch_angle - body.angle()) * body.spin().signum()).rem_euclid(180.0);
            window.contains(&(to_turn / body.spin().to_degrees().abs()))
        })
    }

    /// Where the box is now, and its velocity. It is `None` while its body is absent.
    fn place(&self, world: &World, feet: Point) -> Option<(Point, Vector)> {
        let Some(name) = &self.keys.body else { return Some((self.keys.at, Vector::zeros())) };
        let bodies = world.bodies().filter(|body| body.def.name.as_ref() == Some(name));
        let nearest = bodies.min_by(|a, b| (a.at() - feet).norm().total_cmp(&(b.at() - feet).norm()))?;
        Some((nearest.at() + self.keys.at.coords, nearest.velocity()))
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Waypoints {
    #[serde(skip)]
    all: Arc<[Waypoint]>,
}

impl Waypoints {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// A bot that follows them, if there are any. `seed` sets its timing errors.
    pub(crate) fn bot(&self, seed: u64) -> Option<Box<dyn Bot>> {
        (!self.is_empty()).then(|| Box::new(bot::WaypointBot::new(self.all.clone(), seed)) as _)
    }
}

impl Part for Waypoints {
    fn sections(&self) -> &'static [Section] {
        &[TABLE, INPUT]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let tables = root.tables(&TABLE)?;
        if let Some(table) = tables.first().filter(|_| scene.player.is_none()) {
            return Err(table
                .error("waypoints are for the player, but the scene has no [player]")
                .help("add [player]"));
        }
        self.all = tables.iter().map(|table| Waypoint::read(table, scene)).collect::<Read<_>>()?;
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn draw_overlay(&self, canvas: &mut Canvas, DrawState { sim, view, .. }: &DrawState) {
        for (waypoint, number) in self.all.iter().zip(1u32..).filter(|_| sim.scene.autoplay) {
            let place = waypoint.place(&sim.stage.world, view.centre);
            if let Some((at, _)) = place.filter(|(at, _)| view.sees(*at, waypoint.keys.size.max())) {
                canvas.outline(Area::around(view.point(at), waypoint.keys.size * view.scale).corners(), 1.5, TEAL);
                canvas.caption(number.to_string(), view.point(at), 14.0, Align::Centre, TEAL);
            }
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        self.all.get(index).map(|waypoint| EditorShape::marker(waypoint.keys.at, waypoint.keys.size))
    }
}
