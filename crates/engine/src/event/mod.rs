//! The events that a tick reports.

mod names;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

pub use names::*;
use serde::Serialize;
use serde_json::{Value, json};
use strum::{IntoEnumIterator, IntoStaticStr, VariantArray};
use surefoot_controller::{Cause, Causes, JumpKind, Refusal};
use surefoot_physics::Point;
use surefoot_time::Seconds;

/// The characters that an event can happen to. Events of machines and of games count as the player's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Player,
    Creature,
    Anyone,
    /// The event counts as the player's, but also happens in a scene that has none.
    Level,
}

/// Identifies a character for as long as it exists. Ids count up, and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ActorId(pub u32);

impl ActorId {
    pub const PLAYER: Self = Self(0);
}

/// Every event type says who it happens to, so that an expectation cannot look for it on anyone else.
pub trait HappensTo {
    fn happens_to(&self) -> Who;
}

/// An event type that a part or a mode declares. strum supplies each variant's name, and untagged serde its fields.
/// A field that names an object has one of the types in `names.rs`.
pub trait OwnEvent: HappensTo + Any + Debug + Send + Sync {
    fn name(&self) -> &'static str;
    fn fields(&self) -> Value;
}

impl<T: HappensTo + Any + Debug + Send + Sync + Serialize + Clone + Into<&'static str>> OwnEvent for T {
    fn name(&self) -> &'static str {
        self.clone().into()
    }

    fn fields(&self) -> Value {
        json!(self)
    }
}

impl PartialEq for dyn OwnEvent {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.fields()) == (other.name(), other.fields())
    }
}

#[derive(Clone, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EventKind {
    Jump { kind: JumpKind, decided_by: Causes },
    Dash,
    Grabbed { body: JunkName },
    Released { body: JunkName, thrown: bool },
    Land { speed: f32 },
    JumpRefused { reason: Refusal, pressed: Seconds },
    Hurt { health: u32 },
    Died,
    Finished,
    Respawned,
    Own(Arc<dyn OwnEvent>),
}

impl EventKind {
    pub fn own(event: impl OwnEvent) -> Self {
        Self::Own(Arc::new(event))
    }

    /// Downcasts to a part's or a mode's event type.
    pub fn get<T: OwnEvent>(&self) -> Option<&T> {
        if let Self::Own(event) = self { (&**event as &dyn Any).downcast_ref() } else { None }
    }

    /// The event's type, as traces and expectations spell it.
    pub fn name(&self) -> &'static str {
        if let Self::Own(event) = self { event.name() } else { self.into() }
    }

    /// One sample of each variant of a part's or a mode's event enum.
    pub fn each_of<T: OwnEvent + IntoEnumIterator>() -> Vec<Self> {
        T::iter().map(Self::own).collect()
    }

    /// One sample of each built-in event, which shows its name and fields. Each list field holds every possible item.
    pub fn samples() -> Vec<Self> {
        let decided_by = Cause::VARIANTS.iter().fold(Causes::default(), |all, cause| all.with(*cause, true));
        let refused = EventKind::JumpRefused { reason: Refusal::Airborne, pressed: Seconds(0.0) };
        let mut all = Vec::from_iter(JumpKind::VARIANTS.iter().map(|&kind| EventKind::Jump { kind, decided_by }));
        all.extend([
            EventKind::Land { speed: 0.0 },
            refused,
            EventKind::Dash,
            EventKind::Grabbed { body: JunkName::default() },
            EventKind::Released { body: JunkName::default(), thrown: false },
        ]);
        all.extend([EventKind::Hurt { health: 0 }, EventKind::Died, EventKind::Finished, EventKind::Respawned]);
        all
    }

    /// The fields that a trace shows for this event, besides its type, character and time.
    pub fn fields(&self) -> Value {
        match self {
            Self::Jump { kind: JumpKind::Ground, decided_by } => json!({ "kind": "ground", "decided_by": decided_by }),
            Self::Jump { kind, .. } => json!({ "kind": <&str>::from(kind) }),
            Self::Grabbed { body } => json!({ "body": body }),
            Self::Released { body, thrown } => json!({ "body": body, "thrown": thrown }),
            Self::Land { speed } => json!({ "speed": speed }),
            Self::JumpRefused { reason, pressed } => json!({ "reason": reason.name(), "pressed": pressed }),
            Self::Hurt { health } => json!({ "health": health }),
            Self::Own(event) => event.fields(),
            Self::Dash | Self::Died | Self::Respawned | Self::Finished => Value::Null,
        }
    }

    pub fn happens_to(&self) -> Who {
        match self {
            Self::Own(event) => event.happens_to(),
            Self::Dash | Self::Grabbed { .. } | Self::Released { .. } | Self::Finished => Who::Player,
            Self::Jump { .. }
            | Self::Land { .. }
            | Self::JumpRefused { .. }
            | Self::Hurt { .. }
            | Self::Died
            | Self::Respawned => Who::Anyone,
        }
    }

    pub fn is_jump(&self) -> bool {
        matches!(self, Self::Jump { .. })
    }

    pub fn refusal(&self) -> Option<Refusal> {
        if let Self::JumpRefused { reason, .. } = self { Some(*reason) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub actor: ActorId,
    /// `player`, or a creature's name. Creatures that are created from one template share its name.
    pub who: Arc<str>,
    pub time: Seconds,
    pub at: Point,
}

impl Event {
    pub fn is_players(&self) -> bool {
        self.actor == ActorId::PLAYER
    }

    /// The event as a trace shows it.
    pub fn describe(&self) -> Value {
        let mut described = json!({ "type": self.kind.name(), "who": &*self.who, "time": self.time.0 });
        if let (Value::Object(described), Value::Object(fields)) = (&mut described, self.kind.fields()) {
            described.extend(fields);
        }
        described
    }
}
