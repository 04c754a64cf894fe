//! Hands, and the things and fixtures that they work. The holsters are the player's whole inventory.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Condition, Story, Subject, Tool};
use crate::base::math::{Pose, Tick};
use crate::base::{Side, Sided};
use crate::state::{ObjectId, Refusal};

#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Hands(pub Sided<HandState>);

/// What a hand is doing. What it holds is in that thing's [`Holder`], so a thing has one owner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandState {
    pub grasp: Grasp,
    /// What it would take or work, if the player pressed now.
    pub focus: Option<ObjectId>,
    /// Whether it, or what it holds, is pressing on something.
    pub is_at_wall: bool,
    /// Where it is in the world, while a surface, a weight or a handle keeps it from the real hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_back: Option<Pose>,
    /// What the hook in it has caught.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snag: Option<Snag>,
    /// When it can next strike.
    pub ready_at: Tick,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grasp {
    #[default]
    Free,
    /// On a distant thing, which a flick will bring.
    Tether(ObjectId),
    Handle(ObjectId),
    /// On a ladder, at this height in the world.
    Rung {
        ladder: ObjectId,
        height_m: f32,
        /// The later of two hands takes the weight.
        #[serde(default)]
        since: Tick,
    },
    /// On the thing that the other hand holds.
    Support(SecondHand),
    /// On the key in this fixture's lock, which the hand would leave unturned if it were turned so.
    Key {
        fixture: ObjectId,
        unturned: Quat,
    },
}

/// Where a supporting hand is, from the hand that holds the thing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecondHand {
    pub offset: Pose,
    /// How the real hand was turned from the other, as it took hold.
    pub turn: Quat,
    /// On a pole, how far from the other hand it can slide.
    pub slide_m: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snag {
    pub thing: ObjectId,
    /// In the thing's own space.
    pub at: Vec3,
}

/// Named for the main hand and the off hand, so that they mirror.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holster {
    MainHip,
    OffHip,
    MainShoulder,
    OffShoulder,
    /// It holds the flares and nothing else.
    Pouch,
}

impl Holster {
    /// Those that take anything.
    pub const GENERAL: [Self; 4] = [
        Self::OffShoulder,
        Self::MainShoulder,
        Self::OffHip,
        Self::MainHip,
    ];

    /// Where to put a thing away, best first. A tool's own holster comes before the rest.
    pub fn preferred(tool: Option<Tool>) -> impl Iterator<Item = Self> {
        tool.map(Tool::holster).into_iter().chain(Self::GENERAL)
    }
}

/// Something that a hand can hold.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    pub kind: String,
    pub holder: Holder,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// In the world. The velocity is its centre of mass's.
    Loose {
        pose: Pose,
        velocity_m_s: Vec3,
        spin_rad_s: Vec3,
        since: Tick,
    },
    /// `offset` is its pose from the palm.
    Hand {
        side: Side,
        offset: Pose,
    },
    Holster(Holster),
    /// On its way to a hand that pulled it.
    Flying {
        side: Side,
        from: Pose,
        since: Tick,
    },
}

impl Holder {
    pub fn at_rest(pose: Pose) -> Self {
        Self::Loose {
            pose,
            velocity_m_s: Vec3::ZERO,
            spin_rad_s: Vec3::ZERO,
            since: Tick(0),
        }
    }

    /// Where it is, if it is loose.
    pub fn loose_pose(self) -> Option<Pose> {
        match self {
            Self::Loose { pose, .. } => Some(pose),
            _ => None,
        }
    }

    /// The hand that has it, or is about to.
    pub fn hand(self) -> Option<Side> {
        match self {
            Self::Hand { side, .. } | Self::Flying { side, .. } => Some(side),
            Self::Loose { .. } | Self::Holster(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixtureKind {
    Door,
    Lever,
    Crank,
    Button,
    Lift,
    Ladder,
    /// A drawer, a cupboard's door, a lid or a hatch. Its prefab says how it moves.
    Furniture,
}

/// What the level says of something that is fixed in it and can be worked.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    pub kind: FixtureKind,
    /// For a lift or a ladder.
    pub rise_m: f32,
    /// The door or lift that it moves.
    pub drives: Option<ObjectId>,
    /// It is locked until this pickup has been taken.
    pub key: Option<ObjectId>,
    /// And until these hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Condition>,
    /// The lift that it stands on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rides: Option<ObjectId>,
    /// For furniture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefab: Option<String>,
    /// With this, it goes back so long after it is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returns_s: Option<f32>,
    /// Whether only the boat hook works it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hooked: bool,
}

impl Fixture {
    /// Why it cannot be worked, if it cannot.
    pub fn lock(&self, story: &Story) -> Option<Refusal> {
        let key = self.key.as_ref().filter(|key| !story.facts.contains(*key));
        let unmet = self.needs.iter().filter(|it| !story.meets(it));
        let needs = unmet
            .map(|it| it.subject == Subject::Alarm && it.is_negated)
            .min()
            .map(|is_only_the_alarm| match is_only_the_alarm {
                true => Refusal::Bolted,
                false => Refusal::NotYet,
            });
        key.map(|_| Refusal::Locked).or(needs)
    }
}

/// How far a fixture has moved, from 0 to 1, and how far it is going.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Travel {
    pub share: f32,
    pub target: f32,
}

/// On a fixture that goes back by itself.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spring {
    pub returns_at: Option<Tick>,
}

/// On a fixture whose key is a thing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyhole {
    Empty,
    /// The key went in from the fixture's +Z side or its other, and has gone this share of its turn.
    Keyed {
        is_in_front: bool,
        share: f32,
    },
}

impl Keyhole {
    pub fn is_unlocked(self) -> bool {
        matches!(self, Self::Keyed { share: 1.0, .. })
    }
}
