//! The player's parts, which every start state has.

use super::parts::{
    Footing, Gesture, Glance, Hands, Health, Lantern, Moves, Pistol, Slowed, Stance, Stride, Torso,
};
use super::{ObjectId, Objects};
use crate::base::Poses;
use crate::base::math::{Place, Pose};

#[derive(Clone, Copy)]
pub struct PlayerState<'a> {
    pub feet: Place,
    pub rig: Place,
    pub poses: Poses,
    pub stance: Stance,
    pub torso: Torso,
    pub stride: Stride,
    pub health: Health,
    pub pistol: Pistol,
    pub lantern: Lantern,
    pub gesture: Gesture,
    pub glance: Glance,
    pub footing: &'a Footing,
    pub moves: &'a Moves,
    pub hands: &'a Hands,
    pub slowed: Option<&'a Slowed>,
}

impl<'a> PlayerState<'a> {
    pub fn of(objects: &'a Objects) -> Option<Self> {
        let it = objects.get(ObjectId::PLAYER)?;
        Some(Self {
            feet: it.place?,
            rig: it.rig?.0,
            poses: it.poses?,
            stance: it.stance?,
            // Before version 5, the belt went by the gaze.
            torso: it.torso.unwrap_or(Torso {
                heading_rad: it.poses?.head.heading(),
            }),
            stride: it.stride?,
            health: it.health?,
            pistol: it.pistol?,
            lantern: it.lantern.unwrap_or(Lantern::Open),
            gesture: it.gesture?,
            glance: it.glance?,
            footing: it.footing.as_ref()?,
            moves: it.moves.as_ref()?,
            hands: it.hands.as_ref()?,
            slowed: it.slowed.as_ref(),
        })
    }

    /// In the world.
    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }
}
