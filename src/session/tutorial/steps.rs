//! The tutorial's steps, and how each is known to have been done.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::{level, turn_between};
use crate::content::Content;
use crate::history::{History, Record};
use crate::rules::ParryGuard;
use crate::session::GameView;
use crate::state::parts::{FixtureKind, Glance, Holder, MoveCause, Tool};
use crate::state::settings::Turning;
use crate::state::{Event, HandAction, Object, ObjectId};

/// A walk or a smooth turn counts after this many ticks of it.
const HELD_TICKS: u32 = 30;
/// With turning off, the body turns this far.
const BODY_TURN_RAD: f32 = 1.0;
/// Nobody is kept at the parry. This many blocks will do instead.
const BLOCKS: u8 = 4;
/// A door has been opened once it has gone this share of its way.
const OPENED: f32 = 0.6;
/// The enemy that is there to be parried.
const SPARRER: &str = "lesson-parry";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TutorialStep {
    Move,
    Turn,
    Glance,
    Grab,
    Pull,
    Fire,
    Reload,
    Parry,
    Shutter,
    Door,
    /// It ends with the level.
    Leave,
}

impl TutorialStep {
    pub const ALL: [Self; 11] = {
        use TutorialStep::*;
        [
            Move, Turn, Glance, Grab, Pull, Fire, Reload, Parry, Shutter, Door, Leave,
        ]
    };

    /// Where the thing that it is about is, if the level has one.
    pub fn target(self, session: &dyn GameView) -> Option<Vec3> {
        let (objects, level) = (session.history().objects(), &session.stage().level);
        let named = |name| {
            objects
                .get(&ObjectId::authored(name).ok()?)
                .map(AsRef::as_ref)
        };
        match self {
            Self::Grab => session.landmark(named("lesson-grab")?),
            Self::Pull => session.landmark(named("lesson-pull")?),
            Self::Fire => session.landmark(named("lesson-fire")?),
            Self::Parry => session.landmark(named(SPARRER).filter(|it| it.is_standing())?),
            Self::Door => session.landmark(objects.values().find(|it| is_a_door(it))?),
            Self::Leave => {
                let goal = level.objectives.last()?.when.first()?.objects().first()?;
                Some(session.landmark(objects.get(goal)?)? + Vec3::Y)
            }
            Self::Move | Self::Turn | Self::Glance | Self::Reload | Self::Shutter => None,
        }
    }
}

/// Watches a History for one step.
#[derive(Default)]
pub struct StepWatcher {
    held_ticks: u32,
    blocks: u8,
    first_heading_rad: Option<f32>,
}

impl StepWatcher {
    /// Takes in a record that `history` already has, and says whether the step is now done.
    pub fn sees(
        &mut self,
        step: TutorialStep,
        record: &Record,
        history: &History,
        content: &Content,
    ) -> bool {
        let player = history.player();
        let has = |wanted: &dyn Fn(&Event) -> bool| record.events().any(|it| wanted(it.event));
        let did = |wanted| has(&|it| matches!(it, Event::Handle { deed, .. } if *deed == wanted));
        let heading_rad = player.poses.head.heading();
        let turned_rad = turn_between(
            *self.first_heading_rad.get_or_insert(heading_rad),
            heading_rad,
        )
        .abs();
        let mut keeps = |is_doing: bool| {
            self.held_ticks += u32::from(is_doing);
            self.held_ticks >= HELD_TICKS
        };
        match step {
            TutorialStep::Move => {
                has(&|it| matches!(it, Event::Teleport { .. } | Event::Dash { .. }))
                    || keeps(player.moves.0.contains(&MoveCause::Walk))
            }
            TutorialStep::Turn => {
                has(&|it| matches!(it, Event::Turn { .. }))
                    || keeps(player.moves.0.contains(&MoveCause::SmoothTurn))
                    // Not every controller has a stick to turn with.
                    || turned_rad > BODY_TURN_RAD * if history.settings().turn == Turning::Off { 1.0 } else { 2.5 }
            }
            TutorialStep::Glance => keeps(player.glance != Glance::Away),
            TutorialStep::Grab => did(HandAction::Grab),
            TutorialStep::Pull => did(HandAction::Pull),
            // With no flares there is nothing to wait for.
            TutorialStep::Fire => did(HandAction::Fire) || player.pistol.flares == 0,
            TutorialStep::Reload => {
                did(HandAction::Load)
                    || player.pistol.flares == player.pistol.loaded
                        && player.pistol.loaded < content.tuning.pistol.chambers
            }
            TutorialStep::Parry
                if history
                    .objects()
                    .get(SPARRER)
                    .is_some_and(|it| it.is_standing()) =>
            {
                self.blocks += u8::from(did(HandAction::Block));
                did(HandAction::Parry) || self.blocks >= BLOCKS
            }
            TutorialStep::Parry => keeps(is_guarding(history, content)),
            TutorialStep::Shutter => did(HandAction::Shutter),
            TutorialStep::Door => {
                let mut doors = history.objects().values().filter(|it| is_a_door(it));
                doors
                    .next()
                    .is_none_or(|it| it.travel.is_some_and(|it| it.share >= OPENED))
            }
            TutorialStep::Leave => false,
        }
    }
}

fn is_a_door(object: &Object) -> bool {
    object
        .fixture
        .as_ref()
        .is_some_and(|it| it.kind == FixtureKind::Door)
}

/// Whether the hook would parry a blow from straight ahead, for a level in which nothing strikes one.
fn is_guarding(history: &History, content: &Content) -> bool {
    let (player, hook) = (history.player(), history.objects().get(&Tool::Hook.id()));
    let Some(Holder::Hand { side, offset }) = hook.and_then(|it| Some(it.thing.as_ref()?.holder))
    else {
        return false;
    };
    player.poses.hands[side].is_some_and(|hand| {
        let (head, grip) = (player.poses.head, hand.pose * offset);
        let guard = ParryGuard::of(
            side,
            grip.position,
            grip.point(content.things[Tool::Hook.name()].tip),
        );
        guard
            .parries(
                head.position,
                head.position + level(head.forward()),
                content.tuning.hook.guard_m,
            )
            .is_some()
    })
}
