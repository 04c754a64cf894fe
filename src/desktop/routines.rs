//! What each key has the virtual hands do.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::arms::{ArmStep, Arms, HandGoal};
use crate::base::{Side, Sided};

use crate::content::keys::DesktopAction;
use crate::frame::{FlatScreen, Live};
use crate::rules::anatomy;
use crate::state::parts::{Gesture, Grasp, Holder, Holster, Phase, Thing, Tool, Torso};
use crate::state::settings::{Grip, Settings};

const QUICK: u8 = 8;
const STEADY: u8 = 18;
const SLOW: u8 = 45;
const ELBOW_ROOM_M: f32 = 0.55;

/// What the player can see of their own hands and holsters.
#[derive(SystemParam)]
pub(super) struct Kit<'w> {
    live: Live<'w>,
}

impl Kit<'_> {
    pub fn settings(&self) -> Settings {
        self.live.history().settings()
    }

    pub fn torso(&self) -> Torso {
        self.live.history().player().torso
    }

    pub fn is_playing(&self) -> bool {
        self.live.game().phase == Phase::Play
    }

    pub fn is_aiming(&self) -> bool {
        matches!(self.live.history().player().gesture, Gesture::Aiming { .. })
    }

    /// Whether the fire key swings the main hand, where it would otherwise pull its trigger.
    pub fn swings(&self) -> bool {
        self.is_playing()
            && self.holder_of(Tool::Hook).and_then(Holder::hand) == Some(self.settings().handedness)
    }

    /// Where each hand goes when it has nothing to do.
    pub fn idle_spots(
        &self,
        held: impl Fn(DesktopAction) -> bool,
        screen: FlatScreen,
    ) -> Sided<HandGoal> {
        let settings = self.settings();
        let has_a_tool = |side| {
            self.held(side)
                .is_some_and(|it| self.live.content().things[&it.kind].tool.is_some())
        };
        Sided::from_fn(
            |side| match (side == settings.handedness, side == settings.wrist_hand()) {
                _ if !self.is_playing() => HandGoal::Rest,
                _ if matches!(self.grasp(side), Grasp::Support(_)) => HandGoal::OtherHand,
                (_, true) if held(DesktopAction::Wrist) => HandGoal::Wrist,
                (_, true) if held(DesktopAction::Grab) && self.held(side).is_none() => {
                    self.reaching()
                }
                (true, _) if held(DesktopAction::Guard) => HandGoal::Guard,
                // A wall would push it into the face, and into the other hand's way.
                (true, _) if self.is_facing_a_wall() => HandGoal::Rest,
                _ if self.holder_of(Tool::Lantern).and_then(Holder::hand) == Some(side) => {
                    HandGoal::Lighting
                }
                (true, _) if !self.swings() => HandGoal::Aiming,
                (false, true) if !has_a_tool(side) => HandGoal::InTheCorner(screen.half_size_m),
                _ if self.held(side).is_some() => HandGoal::Carrying,
                _ => HandGoal::Rest,
            },
        )
    }

    /// Starts the movement for a key that has gone down or come up.
    pub fn start(&self, action: DesktopAction, is_down: bool, arms: &mut Arms) {
        let (main, free) = (self.settings().handedness, self.settings().wrist_hand());
        let go = |spot| ArmStep::Move(spot, STEADY);
        if matches!(self.grasp(main), Grasp::Support(_)) {
            arms.perform(main, LET_GO);
        }

        match (action, is_down) {
            (DesktopAction::Grab, false)
                if self.held(free).is_some() || self.grasp(free) != Grasp::Free =>
            {
                arms.perform(free, LET_GO);
            }
            (_, false) => {}
            (DesktopAction::Grab, _) if self.held(free).is_none() => {
                self.take(free, self.reaching(), arms)
            }
            (DesktopAction::Use, _) if let Some(at) = self.socket_in_reach() => {
                arms.perform(free, [go(HandGoal::At(at)); 2])
            }
            (DesktopAction::Use, _) => {
                self.stow(free, arms);
                arms.perform(
                    free,
                    [ArmStep::Move(self.reaching(), QUICK), ArmStep::Trigger],
                )
            }
            (DesktopAction::Fire, _) if self.swings() => {
                arms.perform(
                    main,
                    [
                        ArmStep::Move(HandGoal::Cocked, 12),
                        ArmStep::Move(HandGoal::Struck, 12),
                    ],
                );
            }
            (DesktopAction::Throw, _) if self.held(free).is_some() => {
                // A throw goes by its last few ticks.
                let fling =
                    [true, true, true, true, false].map(|squeeze| ArmStep::Fling { squeeze });
                arms.perform(
                    free,
                    [go(HandGoal::Cocked), ArmStep::Move(self.reaching(), QUICK)]
                        .into_iter()
                        .chain(fling),
                );
            }
            (DesktopAction::Reload, _) if self.swings() => {
                let (out, back) = (
                    ArmStep::Move(HandGoal::Hooking, SLOW),
                    ArmStep::Move(HandGoal::Hauling, SLOW),
                );
                arms.perform(main, [out, ArmStep::Trigger, back, back, ArmStep::Trigger])
            }
            (DesktopAction::Reload, _) => {
                arms.perform(main, [go(HandGoal::Holster(Holster::Pouch))])
            }
            (DesktopAction::Pistol, _) => self.draw(Tool::Pistol, arms),
            (DesktopAction::Hook, _) => self.draw(Tool::Hook, arms),
            (DesktopAction::Lantern, _) => self.draw(Tool::Lantern, arms),
            (DesktopAction::Shutter, _) => match self.holder_of(Tool::Lantern) {
                Some(Holder::Holster(holster)) => {
                    self.stow(free, arms);
                    arms.perform(free, [go(HandGoal::Holster(holster)), ArmStep::Trigger])
                }
                Some(Holder::Hand { side, .. }) => arms.perform(side, [ArmStep::Trigger]),
                _ => {}
            },
            (DesktopAction::Pass, _) => match Side::BOTH.map(|side| self.held(side).is_some()) {
                [true, false] => self.pass_to(Side::Right, arms),
                [false, true] => self.pass_to(Side::Left, arms),
                _ => {}
            },
            (DesktopAction::Stow, _) if self.held(free).is_some() => self.stow(free, arms),
            (DesktopAction::Stow, _) => {
                self.take(free, HandGoal::Holster(Holster::OffShoulder), arms)
            }
            _ => {}
        }
    }

    /// A hand that has taken hold of something distant flicks it over, and an idle one helps with a load.
    pub fn follow_through(&self, arms: &mut Arms) {
        let (main, free) = (self.settings().handedness, self.settings().wrist_hand());
        let is_a_load = |it: &Thing| {
            let kind = &self.live.content().things[&it.kind];
            kind.is_two_handed && kind.tool.is_none()
        };
        let is_idle = main != free && self.held(main).is_none() && self.grasp(main) == Grasp::Free;
        if is_idle && self.is_playing() && self.held(free).is_some_and(is_a_load) {
            self.take(main, HandGoal::OtherHand, arms);
        }
        if matches!(self.grasp(free), Grasp::Tether(_)) {
            arms.perform(free, [ArmStep::Move(HandGoal::Cocked, QUICK)]);
        }
    }

    fn is_facing_a_wall(&self) -> bool {
        let head = self.live.history().player().head();
        !self
            .live
            .judge()
            .physics
            .is_clear(head.position, head.point(Vec3::NEG_Z * ELBOW_ROOM_M))
    }

    fn reaching(&self) -> HandGoal {
        let (side, head) = (
            self.settings().wrist_hand(),
            self.live.history().player().head(),
        );
        HandGoal::Reaching(anatomy::reaching(side, head, self.live.judge().physics))
    }

    /// In the play space.
    fn socket_in_reach(&self) -> Option<Vec3> {
        let (history, side) = (self.live.history(), self.settings().wrist_hand());
        let (_, at) = anatomy::socket_in_reach(history.objects(), side, history.player().head())?;
        Some(history.player().rig.pose().inverse().point(at))
    }

    fn draw(&self, tool: Tool, arms: &mut Arms) {
        let main = self.settings().handedness;
        let spot = match self.holder_of(tool) {
            Some(Holder::Holster(holster)) => HandGoal::Holster(holster),
            Some(Holder::Hand { side, .. }) if side != main => {
                self.stow(main, arms);
                return self.pass_to(main, arms);
            }
            Some(Holder::Hand { .. }) => return self.stow(main, arms),
            _ => return,
        };
        self.stow(main, arms);
        self.take(main, spot, arms);
    }

    /// The second hand only supports some things, until the first lets go.
    fn pass_to(&self, side: Side, arms: &mut Arms) {
        self.take(side, HandGoal::OtherHand, arms);
        let is_two_handed = |it: &Thing| self.live.content().things[&it.kind].is_two_handed;
        if self.held(side.other()).is_some_and(is_two_handed) {
            arms.perform(side.other(), LET_GO);
        }
    }

    fn stow(&self, side: Side, arms: &mut Arms) {
        let Some(thing) = self.held(side) else {
            return;
        };

        let is_free = |&holster: &Holster| {
            self.things()
                .all(|thing| thing.holder != Holder::Holster(holster))
        };
        let spot = Holster::preferred(self.live.content().things[&thing.kind].tool)
            .find(is_free)
            .map_or(HandGoal::Rest, HandGoal::Holster);
        arms.perform(
            side,
            [ArmStep::Move(spot, STEADY)].into_iter().chain(LET_GO),
        );
    }

    fn take(&self, side: Side, spot: HandGoal, arms: &mut Arms) {
        let keeps_squeezing = ArmStep::Squeeze(self.settings().grip == Grip::Hold);
        arms.perform(
            side,
            [
                ArmStep::Squeeze(false),
                ArmStep::Move(spot, STEADY),
                ArmStep::Squeeze(true),
                keeps_squeezing,
            ],
        );
    }

    fn held(&self, side: Side) -> Option<&Thing> {
        self.things()
            .find(|thing| thing.holder.hand() == Some(side))
    }

    fn holder_of(&self, tool: Tool) -> Option<Holder> {
        self.things()
            .find(|thing| thing.kind == tool.name())
            .map(|thing| thing.holder)
    }

    fn things(&self) -> impl Iterator<Item = &Thing> {
        self.live
            .history()
            .objects()
            .values()
            .filter_map(|it| it.thing.as_ref())
    }

    fn grasp(&self, side: Side) -> Grasp {
        self.live.history().player().hands[side].grasp.clone()
    }
}

/// A squeeze and a release lets go, whether the grip holds or toggles.
const LET_GO: [ArmStep; 2] = [ArmStep::Squeeze(true), ArmStep::Squeeze(false)];
