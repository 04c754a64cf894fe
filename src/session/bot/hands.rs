//! A bot's hands: they take things, work fixtures and swap the pistol, all by single presses.

use bevy::prelude::*;

use super::BotKnowledge;
use super::puppet::Puppet;
use crate::base::math::Pose;
use crate::base::{Hand, Side};
use crate::state::ObjectId;
use crate::state::parts::{Holder, Thing, Tool};

use crate::state::settings::Controllers;

/// From the eyes to the palm of an arm that is stretched out.
const ARM_M: f32 = 0.75;
const THROW_M_S: f32 = 11.0;

impl BotKnowledge<'_> {
    /// The hand that is not for the pistol, if there is one.
    pub fn working_hand(&self) -> Side {
        match self.settings.controllers {
            Controllers::Both => self.settings.handedness.other(),
            Controllers::One => self.settings.handedness,
        }
    }

    pub fn hand_with(&self, id: &ObjectId) -> Option<Side> {
        self.object(id)?.thing.as_ref()?.holder.hand()
    }

    pub fn held_in(&self, side: Side) -> Option<&ObjectId> {
        let mut ids = self.objects().map(|(id, _)| id);
        ids.find(|id| self.hand_with(id) == Some(side))
    }

    /// Whether a press would now take or work that object.
    pub fn has_in_focus(&self, id: &ObjectId) -> bool {
        let hands = self
            .object(&ObjectId::player())
            .and_then(|it| it.hands.as_ref());
        hands.is_some_and(|hands| hands[self.working_hand()].focus.as_ref() == Some(id))
    }

    /// Where a hand takes a thing or a fixture.
    pub fn hold_of(&self, id: &ObjectId) -> Option<Vec3> {
        let is_loose = |it: &Thing| matches!(it.holder, Holder::Loose { .. });
        let object = self
            .object(id)
            .filter(|it| it.thing.as_ref().is_none_or(is_loose))?;
        self.session.landmark(object)
    }
}

/// Says whether the working hand is empty, and does a tick's work towards it if not.
pub(super) fn empty_hand(known: &BotKnowledge, puppet: &mut Puppet) -> bool {
    let side = known.working_hand();
    let Some(held) = known.held_in(side) else {
        return true;
    };
    if *held == Tool::Pistol.id() {
        puppet.reach_for(side, Tool::Pistol.holster());
    }
    puppet.press(side, known.now);
    false
}

/// Says whether the pistol is in hand, and does a tick's work towards it if not.
pub(super) fn draw_pistol(known: &BotKnowledge, puppet: &mut Puppet) -> bool {
    let (side, pistol) = (puppet.main_hand, Tool::Pistol.id());
    match known.held_in(side) {
        Some(held) if *held == pistol => return true,
        Some(_) => {}
        None => puppet.reach_for(side, Tool::Pistol.holster()),
    }
    puppet.press(side, known.now);
    false
}

/// Points the working hand from under the chin, where no wall is in its way. The pistol hangs
/// out of its reach.
pub(super) fn point_at(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    puppet.lower_main_hand();
    let palm = (puppet.head().position - Vec3::Y * 0.15).move_towards(target, 0.12);
    puppet.put(
        known.working_hand(),
        Pose::facing(palm, target - palm).into(),
    );
}

/// Holds what is in the working hand out towards a point.
pub(super) fn hold_out(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    let head = puppet.head().position;
    let palm = head.move_towards(target.move_towards(head, 0.15), ARM_M);
    puppet.put(
        known.working_hand(),
        Pose::facing(palm, target - head).into(),
    );
}

/// Throws what is in the working hand as far as it can.
pub(super) fn hurl(known: &BotKnowledge, puppet: &mut Puppet) {
    let (side, head) = (known.working_hand(), puppet.head());
    let hand = Hand {
        velocity_m_s: (head.rotation * Vec3::new(1.0, 0.8, -0.5)).normalize() * THROW_M_S,
        ..head.into()
    };
    puppet.put(side, hand);
    puppet.press(side, known.now);
}
