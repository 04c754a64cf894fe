//! Hands: following the real ones, reaching, taking hold, letting go and climbing. What a tool does is in `rules/hand_tools`.
//!
//! Start with `following.rs`, and then `grasping.rs`.

mod catching;
mod climbing;
mod feeling;
mod following;
mod grasping;
mod load;
mod pulling;
mod reach;
mod releasing;
mod supporting;
mod throwing;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) use following::HandContacts;
pub use load::is_heavy;
pub use reach::TargetKind;

use super::anatomy::TrackedBody;
use super::delta_recorder::FrameContext;
use super::judge::{Judge, RulesEnv};

use super::player::{Player, Presses};
use super::tick::{RunTick, TickPhase};
use crate::base::Side;
use crate::base::math::Pose;

use crate::state::parts::{Contents, Hands, Holder, Thing, Tool};
use crate::state::settings::Settings;
use crate::state::{Event, HandAction, ObjectId, PlayerAction, Refusal};

pub(super) fn plugin(app: &mut App) {
    let grasping = (
        super::enemy::pull_key,
        grasping::take_hold,
        catching::catch,
        pulling::pull,
        climbing::climb,
    );
    app.init_resource::<following::Aims>()
        .init_resource::<HandContacts>()
        .init_resource::<throwing::Swings>()
        .add_systems(
            RunTick,
            (following::settle, throwing::watch)
                .chain()
                .in_set(TickPhase::Reach),
        )
        .add_systems(
            RunTick,
            (releasing::let_go, supporting::end)
                .chain()
                .in_set(LetGo)
                .in_set(TickPhase::Release),
        )
        .add_systems(RunTick, grasping.chain().in_set(TickPhase::Grasp))
        .add_systems(
            RunTick,
            (following::settle_loads, following::drive)
                .chain()
                .in_set(DriveHands)
                .in_set(TickPhase::Drive),
        )
        .add_systems(
            RunTick,
            (following::read_back, feeling::feel)
                .chain()
                .in_set(FeelHands)
                .in_set(TickPhase::Impacts),
        )
        .add_observer(change_hands)
        .add_observer(releasing::drop_grasps);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct LetGo;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct DriveHands;

/// After this, each hand is where the step left it, and [`HandContacts`] has what it pressed on.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FeelHands;

/// What was in the main hand is still in the main hand.
fn change_hands(
    _: On<HandsSwapped>,
    mut things: Query<&mut Thing>,
    mut states: Single<&mut Hands>,
) {
    for mut thing in things.iter_mut().filter(|it| it.holder.hand().is_some()) {
        if let Holder::Hand { side, .. } | Holder::Flying { side, .. } = &mut thing.holder {
            *side = side.other();
        }
    }
    **states = Hands::default();
}

/// On a tool: whether there is any of it for a hand to take.
#[derive(Component)]
pub(super) struct InStock(pub bool);

/// The main hand has changed sides.
#[derive(Event)]
pub(super) struct HandsSwapped;

/// What every system of the hands works with.
#[derive(SystemParam)]
pub(super) struct HandsParam<'w, 's> {
    pub player: Single<'w, 's, Player>,
    pub states: Single<'w, 's, &'static mut Hands>,
    pub things: Query<'w, 's, (&'static ObjectId, &'static mut Thing, Option<&'static Tool>)>,
    entities: Query<'w, 's, (Entity, &'static ObjectId), With<Thing>>,
    pub pickups: Query<'w, 's, (Entity, &'static Contents)>,
    stocks: Query<'w, 's, (&'static Tool, &'static InStock)>,
    pub settings: Single<'w, 's, &'static Settings>,
    pub presses: ResMut<'w, Presses>,
    pub context: ResMut<'w, FrameContext>,
    pub env: RulesEnv<'w, 's>,
}

/// A thing in a hand, as it is on this tick.
pub(super) struct Held {
    pub entity: Entity,
    pub id: ObjectId,
    pub tool: Option<Tool>,
    pub thing: Thing,
    pub pose: Pose,
}

impl Held {
    /// Its pose from the palm, unless it is still on its way.
    pub fn offset(&self) -> Option<Pose> {
        match self.thing.holder {
            Holder::Hand { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

impl HandsParam<'_, '_> {
    pub fn judge(&self) -> Judge<'_> {
        self.env.judge(&self.player)
    }

    pub fn tracked_body(&self) -> TrackedBody {
        self.player
            .tracked_body(&self.states, self.settings.wearing())
    }

    /// Where a hand acts from, unless it or the head is through a wall.
    pub fn acting(&self, side: Side) -> Result<Pose, Refusal> {
        let (body, judge) = (self.tracked_body(), self.judge());
        let (real, glove) = body.hands[side]
            .zip(body.gloves[side])
            .ok_or(Refusal::Untracked)?;
        judge.check_reach(body.head.position, glove.position)?;
        // A hand that is only pressing on a surface acts from that surface.
        if real.position.distance(glove.position) > self.env.library.handling.arm.free_m {
            judge.check_reach(body.head.position, real.position)?;
        }
        Ok(glove)
    }

    /// What is in a hand, or on its way there, if that hand is tracked.
    pub fn held(&self, side: Side) -> Option<Held> {
        let (id, thing, tool) = self
            .things
            .iter()
            .find(|(_, thing, _)| thing.holder.hand() == Some(side))?;
        Some(Held {
            pose: self.judge().pose_of(thing, &self.tracked_body())?,
            entity: self.entity_of(id)?,
            id: id.clone(),
            tool: tool.copied(),
            thing: thing.clone(),
        })
    }

    /// The hand that has a tool firmly in it.
    pub fn wielding(&self, tool: Tool) -> Option<(Side, Held)> {
        Side::BOTH.into_iter().find_map(|side| {
            let held = self.held(side).filter(|held| held.tool == Some(tool))?;
            held.offset().map(|_| (side, held))
        })
    }

    pub fn entity_of(&self, thing: &ObjectId) -> Option<Entity> {
        self.entities
            .iter()
            .find(|&(_, id)| id == thing)
            .map(|(entity, _)| entity)
    }

    pub fn give(&mut self, id: &ObjectId, holder: Holder) {
        for (_, mut thing, _) in self.things.iter_mut().filter(|(other, ..)| *other == id) {
            thing.holder = holder;
        }
    }

    pub fn note(&mut self, hand: Side, deed: HandAction, object: Option<ObjectId>) {
        self.context.push(Event::Handle {
            actor: ObjectId::player(),
            hand,
            deed,
            object,
        });
    }

    pub fn refuse(&mut self, deed: PlayerAction, reason: Refusal) {
        self.context.push(Event::Refused {
            actor: ObjectId::player(),
            deed,
            reason,
        });
    }
}
