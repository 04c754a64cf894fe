//! A frame's context: what happened, who did it and why.

use bevy::prelude::Vec3;
use serde::{Deserialize, Serialize};

use super::ObjectId;
use super::parts::{Awareness, Consent, MoveCause, Nickname, Phase, TriggerEffect};
use super::settings::Change;
use crate::base::Side;

/// Something that happened on a tick. `skerry history` prints these as they are serialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    LevelStart {
        name: String,
    },
    Phase {
        phase: Phase,
    },
    Setting {
        change: Change,
    },
    /// A trigger was pulled while a panel was up.
    Point {
        actor: ObjectId,
        hand: Side,
    },
    /// The player was put down at a start or a checkpoint.
    Arrival {
        actor: ObjectId,
        at: Vec3,
    },
    Teleport {
        actor: ObjectId,
        from: Vec3,
        to: Vec3,
    },
    Dash {
        actor: ObjectId,
        from: Vec3,
        to: Vec3,
    },
    /// What is moving the play space has changed. It stays so until the next of these.
    Moving {
        actor: ObjectId,
        causes: Vec<MoveCause>,
    },
    /// The motion dose has become high, or has settled.
    Dose {
        actor: ObjectId,
        is_high: bool,
    },
    /// A hand did something, perhaps to or with an object.
    Handle {
        actor: ObjectId,
        hand: Side,
        deed: HandAction,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        object: Option<ObjectId>,
    },
    /// A thing struck something.
    Knock {
        thing: ObjectId,
        at: Vec3,
        #[serde(default = "usual_knock_m_s")]
        speed_m_s: f32,
    },
    Break {
        thing: ObjectId,
        at: Vec3,
    },
    /// A thing fell into the sea.
    Splash {
        thing: ObjectId,
        at: Vec3,
    },
    /// A thing that is needed was mislaid, and is back where it began or in a holster.
    Return {
        thing: ObjectId,
    },
    /// A key was turned.
    Unlock {
        fixture: ObjectId,
    },
    /// A fixture passed a notch of its travel.
    Notch {
        fixture: ObjectId,
    },
    Parry {
        attack: ObjectId,
        actor: ObjectId,
    },
    /// The hook was in a blow's way too early, and stopped only some of it.
    Block {
        attack: ObjectId,
        actor: ObjectId,
    },
    /// A snap turn, positive to the left.
    Turn {
        actor: ObjectId,
        degrees: f32,
    },
    Refused {
        actor: ObjectId,
        deed: PlayerAction,
        reason: Refusal,
    },
    Shot {
        actor: ObjectId,
        flare: ObjectId,
        from: Vec3,
    },
    /// A flare struck something.
    Burst {
        flare: ObjectId,
        at: Vec3,
    },
    Awareness {
        actor: ObjectId,
        state: Awareness,
    },
    /// An attack's wind-up began. Its swing follows, and then its recovery.
    Telegraph {
        attack: ObjectId,
        actor: ObjectId,
        archetype: String,
        wind_up_s: f32,
        /// Whether it comes from outside the middle of the player's view.
        #[serde(default)]
        is_off_axis: bool,
    },
    Swing {
        attack: ObjectId,
        actor: ObjectId,
        swing_s: f32,
    },
    Miss {
        attack: ObjectId,
        actor: ObjectId,
    },
    /// An enemy fell while its attack was under way.
    Cancel {
        attack: ObjectId,
        actor: ObjectId,
    },
    /// A rivet or a grenade left an enemy.
    Launch {
        attack: ObjectId,
        actor: ObjectId,
        missile: ObjectId,
        from: Vec3,
    },
    /// A rivet struck something other than the player.
    Ricochet {
        missile: ObjectId,
        at: Vec3,
    },
    /// The hook sent a rivet back.
    Bat {
        missile: ObjectId,
        at: Vec3,
    },
    Blast {
        missile: ObjectId,
        at: Vec3,
    },
    /// A hit met an enemy there, going that way.
    Jolt {
        actor: ObjectId,
        at: Vec3,
        way: Vec3,
    },
    /// An enemy was stopped short by a hit, and perhaps its attack with it.
    Flinch {
        actor: ObjectId,
        flinch_s: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        attack: Option<ObjectId>,
    },
    /// The lantern opened in an enemy's face.
    Dazzle {
        actor: ObjectId,
    },
    /// An enemy lost its key or its plate.
    Strip {
        actor: ObjectId,
    },
    /// An enemy began to reload.
    Reload {
        actor: ObjectId,
    },
    /// A boss began its second or a later phase.
    Rally {
        actor: ObjectId,
        number: usize,
    },
    /// An enemy came out of an encounter's pool.
    Reinforcement {
        actor: ObjectId,
        encounter: ObjectId,
    },
    /// A night watch's wave began.
    Wave {
        number: u16,
    },
    /// A tern went up, and makes for `to`.
    Startle {
        actor: ObjectId,
        to: Vec3,
    },
    Damage {
        target: ObjectId,
        amount: u16,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        spot: Option<HitZone>,
        #[serde(flatten)]
        cause: Cause,
    },
    Death {
        target: ObjectId,
        #[serde(flatten)]
        cause: Cause,
    },
    /// A fallen enemy dropped something.
    Loot {
        actor: ObjectId,
        pickup: ObjectId,
    },
    Pickup {
        actor: ObjectId,
        pickup: ObjectId,
        effect: TriggerEffect,
    },
    Checkpoint {
        name: ObjectId,
    },
    TimelineStart {
        name: ObjectId,
    },
    TimelineEnd {
        name: ObjectId,
        was_skipped: bool,
    },
    /// A scene's signal raised a flag.
    Signal {
        scene: ObjectId,
        flag: String,
    },
    /// A thing went into the prop that takes it.
    Fit {
        thing: ObjectId,
        socket: ObjectId,
    },
    /// An objective was completed.
    Objective {
        text: String,
    },
    Score {
        amount: u16,
        total: u32,
        /// The enemy that it was for, if it was not for an objective.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<ObjectId>,
    },
    /// The player has let gunners in, restricted them or sent them away.
    Consent {
        consent: Consent,
    },
    Joined {
        actor: ObjectId,
        name: Nickname,
    },
    Left {
        actor: ObjectId,
    },
    /// A gunner fired.
    Lob {
        actor: ObjectId,
        shell: ObjectId,
        from: Vec3,
        mark: Vec3,
    },
    /// A shell burst.
    Foam {
        shell: ObjectId,
        at: Vec3,
    },
    Slowed {
        target: ObjectId,
        actor: ObjectId,
        speed_factor: f32,
    },
    /// The player has marked this moment, for someone to find again.
    Mark,
    /// Other hands have the controls from here on.
    Handover,
}

/// Recordings before version 5 do not say.
fn usual_knock_m_s() -> f32 {
    2.5
}

impl Event {
    /// Whether someone looking through a recording would want to stop at it.
    pub fn is_notable(&self) -> bool {
        use Event::*;
        match self {
            Damage { target, .. } => target.is_player(),
            other => matches!(
                other,
                Mark | Handover
                    | LevelStart { .. }
                    | Wave { .. }
                    | Checkpoint { .. }
                    | TimelineStart { .. }
                    | Death { .. }
            ),
        }
    }
}

/// What did some damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Cause {
    /// An enemy's attack, by hand or by projectile, which has a telegraph of the same id.
    Blow {
        actor: ObjectId,
        attack: ObjectId,
        from: Vec3,
    },
    /// One of the player's flares, which has a shot of the same id.
    Flare {
        flare: ObjectId,
    },
    /// The player's boat hook.
    Hook,
    /// The player pulled the key from its back.
    Key,
    /// A grenade that the player threw back.
    Grenade {
        missile: ObjectId,
    },
    /// A rivet that the player batted back.
    Rivet {
        missile: ObjectId,
    },
    /// A blow by a thing that was held or thrown.
    Thing {
        thing: ObjectId,
    },
    Hazard {
        hazard: ObjectId,
    },
    Sea,
}

/// Where an enemy was hit, when that changed the damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HitZone {
    Armour,
    WeakPoint,
}

/// What a hand did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HandAction {
    /// It, or what it holds, met a wall.
    Touch,
    Grab,
    Release,
    Stow,
    /// It took hold of something distant.
    Tether,
    Pull,
    Fire,
    Load,
    Shutter,
    /// It pressed a fixture, or turned one past a notch.
    Work,
    Strike,
    Parry,
    Block,
    /// It took hold of what the other hand holds.
    Support,
    /// The hook caught a thing.
    Snag,
    /// The pistol broke open, and snapped shut.
    Open,
    Shut,
}

/// Something that the player can ask for, and be refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerAction {
    Teleport,
    Fire,
    Grab,
    Command,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The head or the hand is through a wall.
    Obstructed,
    /// The hand is not tracked.
    Untracked,
    /// The arc ends in the sea, in the air or on something too steep.
    NoFooting,
    /// No body could walk there from here.
    NoWay,
    NoRoom,
    /// The pistol is not loaded.
    Empty,
    NoFlares,
    Locked,
    /// The player has the key, and has yet to put it in the lock.
    KeyNotIn,
    /// Only the boat hook works that fixture.
    NeedsHook,
    /// A fixture cannot be worked while any enemy is in combat.
    Bolted,
    /// What a fixture needs has not been done.
    NotYet,
    /// The pistol, the teleport or the mortar was used a moment ago.
    NotReady,
    /// A gunner's mark is too near the post.
    TooClose,
    /// It is too far off, or above the top of the arc.
    OutOfRange,
    /// The gunner has not been let in.
    Unwelcome,
    /// It makes no sense in this phase.
    NotNow,
}
