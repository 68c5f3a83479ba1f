//! Generates a random level: a walled floor with an obstacle in each of three bays, junk above it, creatures and input.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_engine::world::JUNK_KINDS;

/// The duration of a level, in seconds. Raising it lets more develop in each level, but tries fewer levels in the same
/// time.
pub const LEVEL_SECONDS: f64 = 12.0;

/// The x coordinates of the room's left and right inner walls, in metres.
pub(super) const ROOM: [f32; 2] = [-1.5, 18.5];

/// The width of a bay, in metres.
const BAY_WIDTH: f32 = 5.0;

#[derive(Clone)]
pub(super) struct Level {
    pub seconds: f64,
    /// The greatest speed at which any belt or motor moves anything, in m/s.
    pub drive: f32,
    /// The greatest `launch` height of any spring, in metres.
    pub launch: f32,
    /// The height of the surface and the density of the water that floods the room, if any does.
    pub water: Option<(f32, f32)>,
    /// The TOML for the player and the room, which shrinking keeps.
    base: String,
    /// The TOML tables that shrinking may remove.
    pub tables: Vec<String>,
}

pub(super) fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2], more: &str) -> String {
    let (at, size) = ([left.midpoint(right), bottom.midpoint(top)], [right - left, top - bottom]);
    format!("[[body]]\nat = {at:?}\nsize = {size:?}\n{more}")
}

pub(super) fn walls() -> [String; 2] {
    let [left, right] = ROOM;
    [[left - 2.0, left], [right, right + 2.0]].map(|sides| block(sides, [-2.0, 200.0], ""))
}

impl Level {
    pub fn with(tables: impl IntoIterator<Item = String>) -> Self {
        let base = format!("[player]\n{}", block([-9.0, 20.0], [-2.0, 0.0], ""));
        Self { seconds: 2.0, drive: 0.0, launch: 0.0, water: None, base, tables: tables.into_iter().collect() }
    }

    #[cfg(test)]
    pub fn starting_at(self, feet: [f32; 2]) -> Self {
        self.with_player_key(&format!("at = {feet:?}"))
    }

    #[cfg(test)]
    pub fn with_player_key(self, line: &str) -> Self {
        Self { base: self.base.replace("[player]", &format!("[player]\n{line}")), ..self }
    }

    pub fn random(seed: u64) -> Self {
        let level = Self { seconds: LEVEL_SECONDS, ..Self::with([]) };
        let mut generator = Generator { rng: Pcg32::seed_from_u64(seed), level };
        generator.room();
        (0..3).for_each(|bay| generator.bay(bay));
        generator.junk();
        generator.creatures();
        generator.input();
        generator.water();
        generator.level
    }

    pub fn text(&self) -> String {
        format!("duration = {}\n{}\n{}\n", self.seconds, self.base, self.tables.join("\n"))
    }
}

struct Generator {
    rng: Pcg32,
    level: Level,
}

impl Generator {
    /// A random number, rounded to two decimals so that a shrunk scene is easy to read.
    fn between(&mut self, min: f32, max: f32) -> f32 {
        (self.rng.random_range(min..max) * 100.0).round() / 100.0
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn add(&mut self, table: String) {
        self.level.tables.push(table);
    }

    fn room(&mut self) {
        let [left, right] = ROOM;
        let moves = ["grab = true\n", "wall_jump = true\n", "air_jumps = 1\n", "dash_distance = 3\n"];
        let moves: String = moves.into_iter().filter(|_| self.chance(0.5)).collect();
        let walls = walls().join("\n");
        let tile = self.pick(&[2.0, 20.0, 20.0]);
        let tiles = (0..((right - left) / tile) as u8).map(|index| left + f32::from(index) * tile);
        let floor = Vec::from_iter(tiles.map(|from| block([from, from + tile], [-2.0, 0.0], ""))).join("\n");
        let [plate, lever] = [(); 2].map(|()| self.between(-1.0, 2.0));
        self.level.base = format!(
            "[player]\nat = [-0.5, 0]\n{moves}{walls}\n{floor}\n\
             [[switch]]\nname = 'plate'\nat = [{plate}, 0]\n[[switch]]\nname = 'lever'\nkind = 'lever'\nat = [{lever}, 0]"
        );
        if self.chance(0.5) {
            let x = self.between(2.0, 14.0);
            self.add(format!("[[zone]]\nkind = 'checkpoint'\nat = [{x}, 1]"));
        }
    }

    fn bay(&mut self, bay: u8) {
        let (x, name) = (1.5 + (f32::from(bay) + 0.5) * BAY_WIDTH, format!("b{bay}"));
        match self.rng.random_range(0..10) {
            0..3 => {
                let (side, height) = (self.pick(&[1.0, 1.0, -1.0]), self.between(0.5, 3.0));
                let peak = self.pick(&[2.4, 2.4, 0.5]) * side;
                self.add(format!("[[body]]\nat = [{x}, 0]\npoints = [[-2.4, 0], [2.4, 0], [{peak}, {height}]]"));
                if self.chance(0.3) {
                    let (ends, sag) = ([x - 2.4, x + 2.4], self.between(0.0, 0.06));
                    let y = height + self.between(0.45, 1.2);
                    self.add(format!(
                        "[[chain]]\nkind = 'bridge'\nat = [{}, {y}]\nto_at = [{}, {y}]\nsag = {sag}\nlinks = 6",
                        ends[0], ends[1]
                    ));
                } else {
                    // The plank hangs over the foot of the slope, where a character's head meets it.
                    let (at, clear) = (x - 1.3 * side, height * 2.2 / (2.4 + peak.abs()) + 0.2);
                    let y = self.between(1.7, 2.6).max(clear);
                    self.jointed(&name, [at, y], 1.1);
                }
            }
            3 => {
                // The plank hangs in the corner between a block and the floor.
                let (height, y) = (self.between(0.8, 2.0), self.between(0.3, 2.0));
                self.add(block([x + 1.2, x + 2.2], [0.0, height], ""));
                self.jointed(&name, [x, y], 1.1);
            }
            4 => {
                let (limit, mass) = (self.between(10.0, 25.0), self.between(15.0, 80.0));
                self.add(block(
                    [x - 2.0, x + 2.0],
                    [0.9, 1.1],
                    &format!("kind = 'junk'\nname = '{name}'\nmass = {mass}"),
                ));
                self.add(format!("[[joint]]\nkind = 'hinge'\nbody = '{name}'\nlimits = [{}, {limit}]", -limit));
                if self.chance(0.6) {
                    let (at, mover) = (x + self.pick(&[-1.5, 1.5]), self.mover());
                    self.add(block([at - 0.7, at + 0.7], [3.5, 3.8], &format!("{mover}\npath = [[{at}, 0.2]]")));
                }
            }
            5 | 6 => {
                let (height, mover) = (self.between(0.5, 3.0), self.mover());
                let shape = self.rng.random_range(0..3);
                self.add(match shape {
                    0 => block([x - 1.4, x + 1.4], [height, height + 0.2], &format!("{mover}\npath = [[{x}, 0.1]]")),
                    1 => block([x - 0.25, x + 0.25], [0.0, 3.0], &format!("{mover}\npath = [[{x}, 4.5]]")),
                    _ => {
                        let path = format!("{mover}\npath = [[{}, {}]]", x + 1.5, height / 2.0);
                        block([x - 1.5, x], [0.0, height], &path)
                    }
                });
            }
            7 => {
                let height = self.between(1.8, 4.0);
                self.add(block([x - 1.5, x + 1.5], [height - 0.2, height], "one_way = true"));
                if self.chance(0.6) {
                    self.add(format!(
                        "[[zone]]\nkind = 'ladder'\nat = [{x}, {}]\nsize = [0.8, {height}]",
                        height / 2.0
                    ));
                } else {
                    self.add(format!("[[chain]]\nat = [{0}, 5]\nto_at = [{0}, 1]\nlinks = 5", x - 2.0));
                }
            }
            _ => {
                let (height, keys) = (self.between(0.1, 1.5), self.surface());
                self.add(block([x - 1.2, x + 1.2], [0.0, height], &keys));
                if self.chance(0.3) {
                    self.add(format!("[[zone]]\nkind = 'hazard'\nat = [{}, 0.25]", x + 1.8));
                }
            }
        }
    }

    /// Adds a plank on a random kind of joint.
    fn jointed(&mut self, name: &str, [x, y]: [f32; 2], half: f32) {
        let (mass, friction) = (self.between(8.0, 120.0), self.pick(&[0.0, 0.6]));
        let keys = format!("kind = 'junk'\nname = '{name}'\nmass = {mass}\nfriction = {friction}");
        self.add(block([x - half, x + half], [y - 0.12, y + 0.12], &keys));
        let (limit, pivot) = (self.between(5.0, 40.0), x + self.pick(&[0.0, -1.0, 1.0]));
        let keys = match self.rng.random_range(0..7) {
            0 => "kind = 'weld'".into(),
            1 => format!("kind = 'hinge'\nat = [{pivot}, {y}]\nlimits = [{}, {limit}]", -limit),
            2 => format!("kind = 'rope'\nto_at = [{x}, {}]", y + 2.0),
            3 => format!("kind = 'spring'\nto_at = [{x}, {}]", y + 2.0),
            4 => format!("kind = 'slider'\nto_at = [{}, {}]\nlimits = [0, 0.5]", x + self.pick(&[0.0, 1.0]), y + 1.0),
            5 => {
                let speed = self.between(-2.0, 2.0);
                self.level.drive = self.level.drive.max(speed.abs());
                format!("kind = 'slider'\nmotor = {speed}\nlimits = [-1, 1]\nruns_when = 'plate'")
            }
            _ => {
                let speed = self.between(-90.0, 90.0);
                self.level.drive = self.level.drive.max(speed.to_radians().abs() * (2.0 * half + 0.1));
                format!(
                    "kind = 'hinge'\nat = [{pivot}, {y}]\nmotor = {speed}\n{}",
                    self.pick(&["", "runs_when = 'lever'"])
                )
            }
        };
        self.add(format!("[[joint]]\nbody = '{name}'\n{keys}"));
    }

    fn mover(&mut self) -> String {
        let (speed, wait, ease) = (self.between(0.5, 6.0), self.between(0.0, 1.0), self.between(-0.5, 0.5).max(0.0));
        let (squeeze, carries) = (self.pick(&["pass", "stop", "crush"]), self.chance(0.3));
        let wiring = self.pick(&["", "", "when = 'plate'", "when = '!lever'", "runs_when = '!plate|lever'"]);
        let surface = if self.chance(0.2) { self.surface() } else { String::new() };
        let surface = if surface.contains("when") { "" } else { &surface };
        format!(
            "kind = 'moving'\nspeed = {speed}\nwait = {wait}\nease = {ease}\ncarries = {carries}\nsqueeze = '{squeeze}'\n\
             {wiring}\n{surface}"
        )
    }

    fn surface(&mut self) -> String {
        match self.rng.random_range(0..6) {
            0 | 1 => {
                let speed = self.between(-4.0, 4.0);
                self.level.drive = self.level.drive.max(speed.abs());
                format!("belt = {speed}")
            }
            2 => {
                let height = self.between(1.0, 5.0);
                self.level.launch = self.level.launch.max(height);
                format!("launch = {height}")
            }
            3 => "breaks_after = 0.3\nreturns_after = 1".into(),
            4 => "hurts = true".into(),
            _ => format!("when = '{}'", self.pick(&["!plate", "lever"])),
        }
    }

    fn junk(&mut self) {
        for column in 0..7u8 {
            if self.chance(0.45) {
                let top = self.pick(&[8.0, 8.0, 16.0]);
                let at = [1.0 + f32::from(column) * 2.35, self.between(6.5, top)];
                let shape = match self.chance(0.15) {
                    true => format!("radius = {}", self.between(0.25, 0.5)),
                    false => format!("look = '{}'", JUNK_KINDS[self.rng.random_range(0..JUNK_KINDS.len())].name),
                };
                let (friction, angle) = (self.between(-0.6, 0.8).max(0.0), self.between(0.0, 90.0));
                let bounce = self.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 1.0]);
                self.add(format!(
                    "[[body]]\nkind = 'junk'\nat = {at:?}\n{shape}\nfriction = {friction}\nangle = {angle}\nbounce = {bounce}"
                ));
            }
        }
        if self.chance(0.5) {
            self.add("[[body]]\nkind = 'junk'\nlook = 'crate'\nat = [0.6, 0.4]\nfriction = 0.4".into());
        }
    }

    /// Floods some levels, and drops a heap into the water.
    fn water(&mut self) {
        if !self.chance(0.15) {
            return;
        }
        let (surface, density, x) = (self.between(0.5, 4.5), self.between(30.0, 150.0), self.between(3.0, 13.0));
        let (at, size) = ([ROOM[0].midpoint(ROOM[1]), surface / 2.0], [ROOM[1] - ROOM[0], surface]);
        self.level.water = Some((surface, density));
        self.add(format!("[[zone]]\nkind = 'water'\nat = {at:?}\nsize = {size:?}\ndensity = {density}"));
        for piece in 0..6u8 {
            let (look, at) = (
                self.pick(&["crate", "box", "barrel", "suitcase"]),
                [x + f32::from(piece % 3), 18.0 + f32::from(piece / 3)],
            );
            self.add(format!("[[body]]\nkind = 'junk'\nlook = '{look}'\nat = {at:?}\nfriction = 0.4"));
        }
    }

    fn creatures(&mut self) {
        if self.chance(0.3) {
            let (behaviour, x) = (self.pick(&["follow", "patrol", "chase"]), self.between(6.0, 16.0));
            self.add(format!(
                "[[creature]]\nbehaviour = '{behaviour}'\nat = [{x}, 5.5]\nsize = [0.7, 0.5]\nmass = 8\nrun_speed = 4\n\
                 sight = 5\nhurts = {}",
                behaviour != "follow"
            ));
        }
    }

    fn input(&mut self) {
        let mut time = 0.0;
        while time < LEVEL_SECONDS as f32 {
            let (way, length) = (self.pick(&["right", "right", "right", "left"]), self.between(0.2, 2.0));
            self.add(format!("[[input]]\nhold = '{way}'\nat = {time:.2}\nfor = {length}"));
            time += length + self.between(-0.5, 0.5).max(0.0);
        }
        let buttons =
            [("jump", 0.5), ("jump", 0.5), ("jump", 0.5), ("down", 0.6), ("up", 1.5), ("grab", 0.1), ("dash", 0.1)];
        for _ in 0..self.rng.random_range(4..28) {
            let (button, max) = if self.chance(0.02) { ("retry", 0.1) } else { self.pick(&buttons) };
            let (at, length) = (self.between(0.0, LEVEL_SECONDS as f32), self.between(0.0, max));
            self.add(format!("[[input]]\nhold = '{button}'\nat = {at}\nfor = {length}"));
        }
    }
}
