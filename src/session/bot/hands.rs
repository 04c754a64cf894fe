//! A bot's hands: they take things, work fixtures and swap tools, all by single presses.

use bevy::prelude::*;

use super::BotKnowledge;
use super::puppet::Puppet;
use crate::base::math::{Pose, level};
use crate::base::{Hand, Side};
use crate::state::parts::{Contents, Holder, Holster, Thing, Tool, TriggerEffect, TriggerState};
use crate::state::{Object, ObjectId};

use crate::state::settings::Controllers;

/// From the eyes to the palm of an arm that is stretched out.
const ARM_M: f32 = 0.75;
const STAND_BACK_M: f32 = 0.8;
const THROW_M_S: f32 = 11.0;
const WIND_UP_TICKS: u32 = 16;

impl<'a> BotKnowledge<'a> {
    /// The hand that is not for the pistol, if there is one.
    pub fn working_hand(&self) -> Side {
        match self.settings.controllers {
            Controllers::Both => self.settings.handedness.other(),
            Controllers::One => self.settings.handedness,
        }
    }

    pub fn hand_with(&self, id: &ObjectId) -> Option<Side> {
        self.holder(id)?.hand()
    }

    /// Whether it is in a hand, and no longer on its way there.
    pub fn has_hold_of(&self, id: &ObjectId) -> bool {
        matches!(self.holder(id), Some(Holder::Hand { .. }))
    }

    fn holder(&self, id: &ObjectId) -> Option<Holder> {
        Some(self.object(id)?.thing.as_ref()?.holder)
    }

    pub fn held_in(&self, side: Side) -> Option<&ObjectId> {
        let is_there = |it: &Thing| it.holder.hand() == Some(side);
        let held = self
            .objects()
            .find(|(_, it)| it.thing.as_ref().is_some_and(is_there));
        held.map(|(id, _)| id)
    }

    /// The thing that a pickup has put out.
    pub fn thing_of(&self, pickup: &ObjectId) -> Option<&'a ObjectId> {
        let mut things = self.objects();
        things
            .find(|(_, it)| it.contents.as_ref().is_some_and(|it| it.trigger == *pickup))
            .map(|(id, _)| id)
    }

    /// Whether a thing is a pickup that would do some good.
    pub fn has_use_for(&self, thing: &Object) -> bool {
        let (player, tuning) = (
            self.session.history().player(),
            &self.session.content().tuning.pistol,
        );
        thing.contents.as_ref().is_some_and(|it| {
            !it.effect.is_wasted_on(player.health, player.pistol, tuning)
                && it.effect != TriggerEffect::Item
        })
    }

    /// Whether a hand has yet to finish with a pickup, which it would drop if it did anything else.
    fn is_picking_up(&self, held: &ObjectId) -> bool {
        let is_unfound = |it: &Contents| {
            self.object(&it.trigger).and_then(|it| it.trigger_state) == Some(TriggerState::Ready)
                && it.effect == TriggerEffect::Item
        };
        self.object(held)
            .is_some_and(|it| self.has_use_for(it) || it.contents.as_ref().is_some_and(is_unfound))
    }

    /// Whether a press would now take or work that object.
    pub fn has_in_focus(&self, side: Side, id: &ObjectId) -> bool {
        let hands = self
            .object(&ObjectId::player())
            .and_then(|it| it.hands.as_ref());
        hands.is_some_and(|hands| hands[side].focus.as_ref() == Some(id))
    }

    /// Where it goes to take a thing or work a fixture. A handle for the hook may be far above the floor.
    pub fn footing_for(&self, id: &ObjectId) -> Option<Vec3> {
        let hold = self.hold_of(id)?;
        let navmesh = &self.session.stage().navmesh;
        let under = self
            .is_hooked(id)
            .then(|| navmesh.nearest(hold - Vec3::Y * 1.5));
        Some(under.flatten().map_or(hold, |under| {
            // From right under it, the hook would jam against whatever it hangs from.
            let back = level(self.feet - under).normalize_or(Vec3::X) * STAND_BACK_M;
            let is_open = level(under - hold).length() < STAND_BACK_M / 2.0
                && navmesh.holds(under + back)
                && self
                    .session
                    .judge()
                    .physics
                    .is_clear(under + back + Vec3::Y, under + Vec3::Y);
            under + back * f32::from(is_open)
        }))
    }

    pub fn is_hooked(&self, id: &ObjectId) -> bool {
        (self.object(id).and_then(|it| it.fixture.as_ref())).is_some_and(|it| it.is_hooked)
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
    put_away(known.working_hand(), known, puppet)
}

/// A tool goes in a holster, and anything else is dropped.
fn put_away(side: Side, known: &BotKnowledge, puppet: &mut Puppet) -> bool {
    let Some(held) = known.held_in(side) else {
        return true;
    };
    if known.is_picking_up(held) {
        return false;
    }
    let is_free = |&holster: &Holster| {
        (known.objects()).all(|(_, it)| {
            it.thing
                .as_ref()
                .is_none_or(|it| it.holder != Holder::Holster(holster))
        })
    };
    let tool = Tool::ALL.iter().copied().find(|it| it.id() == *held);
    match tool.map(|_| Holster::preferred(tool).find(is_free)) {
        Some(Some(holster)) => puppet.reach_for(side, holster),
        // With every holster full, only a hand that opens lets go of a tool.
        Some(None) => {
            puppet.controls.squeezes[side] = f32::from(known.now.0.is_multiple_of(2));
            return false;
        }
        None => puppet.reach_clear_of_holsters(side),
    }
    puppet.press(side, known.now);
    false
}

/// Says whether a tool is in the main hand, and does a tick's work towards it if not.
pub(super) fn draw(tool: Tool, known: &BotKnowledge, puppet: &mut Puppet) -> bool {
    let side = puppet.main_hand;
    match known.holder(&tool.id()) {
        Some(Holder::Hand { side: own, .. }) if own == side => return true,
        Some(Holder::Hand { side: other, .. }) => _ = put_away(other, known, puppet),
        Some(Holder::Holster(holster)) => press_at(holster, side, known, puppet),
        // One that has been dropped comes back by itself.
        _ => {}
    }
    false
}

/// Says whether the hook is out of its hand, and does a tick's work towards it if not. It would catch on door posts.
pub(super) fn stow_hook(known: &BotKnowledge, puppet: &mut Puppet) -> bool {
    (known.hand_with(&Tool::Hook.id())).is_none_or(|side| put_away(side, known, puppet))
}

/// Does a tick's work towards opening the lantern if it is shut, or shutting it if it is open.
pub(super) fn work_shutter(known: &BotKnowledge, puppet: &mut Puppet) {
    let side = known.working_hand();
    match known.holder(&Tool::Lantern.id()) {
        Some(Holder::Hand { side, .. }) => puppet.press(side, known.now),
        Some(Holder::Holster(holster)) => press_at(holster, side, known, puppet),
        _ => {}
    }
}

/// Does a tick's work towards a press at a holster, with an empty hand.
fn press_at(holster: Holster, side: Side, known: &BotKnowledge, puppet: &mut Puppet) {
    if put_away(side, known, puppet) {
        puppet.reach_for(side, holster);
        puppet.press(side, known.now);
    }
}

/// Points the working hand from the chest, where no wall is in its way and no holster is in its reach.
/// The pistol hangs out of its reach too.
pub(super) fn point_at(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    puppet.lower_main_hand();
    let palm = (puppet.head().position - Vec3::Y * 0.29).move_towards(target, 0.12);
    puppet.put(
        known.working_hand(),
        Pose::facing(palm, target - palm).into(),
    );
}

/// Holds a hand out towards a point, and stops it this far short.
pub(super) fn hold_out(side: Side, target: Vec3, short_m: f32, puppet: &mut Puppet) {
    let head = puppet.head().position;
    let palm = head.move_towards(target.move_towards(head, short_m), ARM_M);
    puppet.put(side, Pose::facing(palm, target - head).into());
}

/// Throws what is in the working hand as far as it can.
pub(super) fn hurl(known: &BotKnowledge, puppet: &mut Puppet) {
    let (side, head) = (known.working_hand(), puppet.head());
    let hand = Hand {
        velocity_m_s: (head.rotation * Vec3::new(1.0, 0.8, -0.5)).normalize() * THROW_M_S,
        ..head.into()
    };
    puppet.put(side, hand);
    // A throw goes by the last few ticks.
    if known.now.0 % WIND_UP_TICKS == WIND_UP_TICKS - 2 {
        puppet.press(side, known.now);
    }
}
