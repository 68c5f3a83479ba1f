//! The controller's tolerances. Every distance is in metres, and is a multiple of one linear slop.

/// Shapes closer than this are touching, and a shallower overlap is ignored. It must stay above the rounding error in a
/// position, and raising it loosens every distance below.
pub(super) const LINEAR_SLOP: f32 = 0.001;

/// Faces this far out of line count as one face, and feet this far from a floor are on it. Raising it lets a jump end
/// early.
pub(super) const SEAM_TOLERANCE: f32 = 5.0 * LINEAR_SLOP;

/// The overlap with a dynamic body that is left for the solver to correct. Raising it shows as sinking in.
pub(super) const ALLOWED_OVERLAP: f32 = 10.0 * LINEAR_SLOP;

/// A ledge with a wall above it must reach this far under the sole. Lowering it makes uneven walls climbable.
pub(super) const MIN_FOOTHOLD: f32 = 18.0 * LINEAR_SLOP;

/// Bodies this close are in contact, as they are for rapier. Lowering it lets the jitter of a pile break support
/// chains.
pub(super) const CONTACT_DISTANCE: f32 = 20.0 * LINEAR_SLOP;

/// Junk this far inside the body is not giving way. Lowering it lets an ordinary push stop a climb, and raising it lets
/// jammed junk sink in further.
pub(super) const UNYIELDING_DEPTH: f32 = 30.0 * LINEAR_SLOP;

/// Junk this far inside the body shows that the solver is not keeping it out. Lowering it counts ordinary impacts, and
/// raising it lets junk sink in further.
pub(super) const SUNK_DEPTH: f32 = 5.0 * ALLOWED_OVERLAP;

/// How far a hand or a foot can reach past the body. Raising it shows as holding on to thin air.
pub(super) const LIMB_REACH: f32 = 60.0 * LINEAR_SLOP;

/// A body that ends a step further away than this cannot have affected the step. Raising it gives the solver idle
/// contacts.
pub(super) const NEAR_DISTANCE: f32 = 150.0 * LINEAR_SLOP;

/// Contacts are sought this far beyond the body's own move, to catch what is coming toward it. Raising it costs time on
/// a pile.
pub(super) const SPECULATIVE_MARGIN: f32 = 300.0 * LINEAR_SLOP;

/// A body is at rest below this speed, in m/s. Lowering it mistakes jitter for motion.
pub(super) const REST_SPEED: f32 = 0.05;

/// Below this speed, in m/s, a body only creeps: it neither carries a character along nor lifts it off the ground.
/// Lowering it lets a settling pile do both.
pub(super) const CREEP_SPEED: f32 = 0.6;

/// A normal whose y is below this belongs to a sheer wall, which supports nothing. Raising it keeps narrow wedges from
/// counting as support.
pub(super) const MIN_SUPPORT_NORMAL_Y: f32 = 0.02;

/// A normal whose y is beyond this, up or down, belongs to a ledge or a ceiling and not to a wall. Raising it lets more
/// slanted faces count as walls.
pub(super) const MAX_WALL_NORMAL_Y: f32 = 0.3;
