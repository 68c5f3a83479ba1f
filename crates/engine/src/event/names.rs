//! The fields of events that name something in the scene. A field's type says what it names, so an expectation can
//! refuse a name that would match nothing.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use crate::world::BodyDef;

/// The kinds of object that an event can name.
#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
pub(crate) enum Namespace {
    Junk,
    Look,
    CrumblingBody,
    Switch,
    Pickup,
    Checkpoint,
    /// Any text, such as what a script says.
    Anything,
}

impl Namespace {
    /// The namespace of a field whose value in a sample event is `text`.
    pub fn of_sample(text: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|it| <&str>::from(it) == text)
    }
}

/// Declares a type for each kind of name. Sample events are built from defaults, so each type's default is a marker
/// that `Namespace::of_sample` recognises.
macro_rules! names {
    ($($(#[$doc:meta])* $name:ident in $namespace:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize)]
        pub struct $name(pub Option<String>);

        impl Default for $name {
            fn default() -> Self {
                Self(Some(<&str>::from(Namespace::$namespace).into()))
            }
        }
    )*};
}

impl LookName {
    pub fn of(body: &BodyDef) -> Self {
        Self(body.look.map(|look| look.name.into()).or(body.created_from.and(body.name.clone())))
    }
}

names! {
    /// The `name` of a piece of junk, if it has one.
    JunkName in Junk;
    /// The `look` of a piece of junk, or else the name of its template.
    LookName in Look;
    /// The `name` of a body that has `breaks_after`, if it has one.
    CrumblingName in CrumblingBody;
    SwitchName in Switch;
    PickupName in Pickup;
    CheckpointName in Checkpoint;
    AnyText in Anything;
}
