//! Objects: a stable id, and the parts that make up the state.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use bevy::prelude::*;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::parts::*;
use super::settings::Settings;
use crate::base::Poses;
use crate::base::math::Place;

/// Objects, by id. They are boxed because they are large, and a map moves its values about.
pub type Objects = BTreeMap<ObjectId, Box<Object>>;

/// Names an object for its whole life, in every world and every file.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectId(Arc<str>);

impl ObjectId {
    pub const PLAYER: &str = "player";
    /// The object that holds the phase, score, lives, clock and settings.
    pub const GAME: &str = "game";

    pub fn player() -> Self {
        Self(Self::PLAYER.into())
    }

    pub fn game() -> Self {
        Self(Self::GAME.into())
    }

    /// An id for something made during play. It cannot clash with an authored one.
    pub fn numbered(kind: &str, serial: u32) -> Self {
        Self(format!("{kind}#{serial}").into())
    }

    /// An id for a thing to which its level gives no name.
    pub fn unnamed(kind: &str, index: usize) -> Self {
        Self(format!("{kind}#p{index}").into())
    }

    /// An id from a level file.
    pub fn authored(name: &str) -> Result<Self, &'static str> {
        match name {
            Self::PLAYER | Self::GAME => Err("`player` and `game` are the game's own names"),
            _ if name.is_empty() || name.contains('#') => Err("give a name with no `#` in it"),
            _ => Ok(Self(name.into())),
        }
    }

    /// If it was made during play, how many were before it.
    pub fn serial(&self) -> Option<u32> {
        self.0.rsplit_once('#')?.1.parse().ok()
    }

    pub fn is_player(&self) -> bool {
        &*self.0 == Self::PLAYER
    }
}

impl Borrow<str> for ObjectId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Far more than any level can have. An object is large even when a file says nothing of it.
pub(crate) const MOST_OBJECTS: usize = 20_000;

/// Reads objects, and refuses too many before they can fill the memory.
pub(crate) fn bounded<'de, D: Deserializer<'de>>(source: D) -> Result<Objects, D::Error> {
    struct ObjectsVisitor;

    impl<'de> Visitor<'de> for ObjectsVisitor {
        type Value = Objects;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "at most {MOST_OBJECTS} objects")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Objects, A::Error> {
            let mut objects = Objects::new();
            while let Some((id, object)) = entries.next_entry()? {
                objects.insert(id, object);
                if objects.len() > MOST_OBJECTS {
                    return Err(de::Error::invalid_length(objects.len(), &self));
                }
            }
            Ok(objects)
        }
    }

    source.deserialize_map(ObjectsVisitor)
}

/// A component that is game state.
pub trait Part: Component + Clone + PartialEq {
    const CARRY: Carry<Self>;

    fn slot(object: &mut Object) -> &mut Option<Self>;
}

/// What becomes of a part when its object goes on to another level. The game and the player always
/// go on. So does whatever the player holds or wears, and any repeating scene that needs only those things.
pub enum Carry<P> {
    /// It starts afresh in each level.
    Never,
    /// It is kept through a door. A level that is entered from the menu starts it afresh.
    ThroughDoors,
    /// The same for some of it. The function is given the old part, and the new level's to change.
    /// So it is only for the game, the player and tools, which the new level already has.
    Partly(fn(&P, &mut P)),
    /// On the game or the player, it is kept even in a level that is entered from the menu.
    Always,
}

/// Something to do for each kind of [`Part`].
pub trait PartVisitor {
    fn visit<P: Part>(&mut self);
}

/// Lists the components that are game state, each with its name in a file and its [`Carry`].
macro_rules! parts {
    ($($(#[$attribute:meta])* $name:ident: $part:ty => $carry:expr,)*) => {
        /// Some or all of an object's parts. An object never loses a part.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Object {
            $($(#[$attribute])* #[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$part>,)*
        }

        $(impl Part for $part {
            const CARRY: Carry<Self> = $carry;

            fn slot(object: &mut Object) -> &mut Option<Self> {
                &mut object.$name
            }
        })*

        impl Object {
            pub fn visit_parts(visitor: &mut impl PartVisitor) {
                $(visitor.visit::<$part>();)*
            }

            /// Takes on each part that `changes` has.
            pub fn merge(&mut self, changes: &Self) {
                $(if changes.$name.is_some() {
                    self.$name.clone_from(&changes.$name);
                })*
            }

            /// Gives `entity` a copy of each part, as a component.
            pub fn copy_to(&self, entity: &mut EntityWorldMut) {
                $(if let Some(part) = &self.$name {
                    entity.insert(<$part>::clone(part));
                })*
            }
        }
    };
}

parts! {
    place: Place => Carry::Never,
    health: Health => Carry::ThroughDoors,
    game: Game => Carry::Partly(Game::carry_over),
    clock: Clock => Carry::ThroughDoors,
    #[serde(rename = "chance")]
    rng: Rng => Carry::Always,
    settings: Settings => Carry::Always,
    rig: Rig => Carry::Never,
    poses: Poses => Carry::Never,
    buttons: Buttons => Carry::ThroughDoors,
    fingers: Fingers => Carry::Never,
    stance: Stance => Carry::Never,
    torso: Torso => Carry::Never,
    stride: Stride => Carry::Never,
    momentum: Momentum => Carry::Never,
    moves: Moves => Carry::Never,
    dose: Dose => Carry::Always,
    glance: Glance => Carry::Never,
    hands: Hands => Carry::Never,
    lantern: Lantern => Carry::ThroughDoors,
    thing: Thing => Carry::ThroughDoors,
    peg: Peg => Carry::Never,
    note: Inscription => Carry::ThroughDoors,
    contents: Contents => Carry::ThroughDoors,
    beacon: Beacon => Carry::Never,
    fixture: Fixture => Carry::Never,
    travel: Travel => Carry::Never,
    keyhole: Keyhole => Carry::Never,
    spring: Spring => Carry::Never,
    footing: Footing => Carry::Never,
    gesture: Gesture => Carry::Never,
    pistol: Pistol => Carry::ThroughDoors,
    flare: Flare => Carry::Never,
    enemy: Enemy => Carry::Never,
    awareness: Awareness => Carry::Never,
    #[serde(rename = "mind")]
    ai: AiState => Carry::Never,
    route: NavPath => Carry::Never,
    attack: Attack => Carry::Never,
    bearing: EnemyPosture => Carry::Never,
    presence: Presence => Carry::Never,
    rivet: Rivet => Carry::Never,
    grenade: Grenade => Carry::Never,
    tern: Tern => Carry::Never,
    trigger: Trigger => Carry::Never,
    trigger_state: TriggerState => Carry::Never,
    story: Story => Carry::Partly(Story::carry_over),
    scene: Cutscene => Carry::ThroughDoors,
    #[serde(rename = "playback")]
    cutscene_state: CutsceneState => Carry::ThroughDoors,
    socket: Socket => Carry::Never,
    tide: Tide => Carry::Never,
    tally: Tally => Carry::Always,
    watch: Watch => Carry::Never,
    harbour: Harbour => Carry::Always,
    shell: Shell => Carry::Never,
    slowed: Slowed => Carry::Never,
    stripped: Stripped => Carry::Never,
    battered: Battered => Carry::Never,
    discovered: Discovered => Carry::Never,
}

impl Object {
    /// Whether it is an enemy that is in the level and has not been felled.
    pub fn is_standing(&self) -> bool {
        self.presence == Some(Presence::Present) && self.health.is_some_and(|it| it.is_alive())
    }
}
