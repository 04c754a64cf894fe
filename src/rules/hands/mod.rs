//! Hands: reaching, taking hold, letting go and climbing. What a tool does is in `rules/hand_tools`.
//!
//! Start with `grasping.rs`.

mod catching;
mod climbing;
mod grasping;
mod pulling;
mod reach;
mod releasing;
mod things;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use reach::TargetKind;

use super::anatomy::TrackedBody;
use super::delta_recorder::FrameContext;
use super::judge::{Judge, RulesEnv};
use super::physics::Physics;
use super::player::{Player, Presses};
use super::tick::{RunTick, TickPhase};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::Content;
use crate::content::level::Level;
use crate::state::parts::{Hands, Holder, Thing, Tool};
use crate::state::settings::Settings;
use crate::state::{Event, HandAction, ObjectId, PlayerAction, Refusal};

pub(super) fn plugin(app: &mut App) {
    let grasping = (
        grasping::take_hold,
        catching::catch,
        pulling::pull,
        grasping::feel_walls,
        climbing::climb,
    );
    app.add_systems(RunTick, releasing::let_go.in_set(TickPhase::Release))
        .add_systems(RunTick, grasping.chain().in_set(TickPhase::Grasp))
        .add_systems(
            RunTick,
            (things::tumble, things::recover)
                .chain()
                .in_set(TickPhase::Simulate),
        )
        .add_observer(things::change_hands)
        .add_observer(releasing::drop_grasps);
}

/// Spawns the level's things, and the player's tools with one of them in hand.
pub(super) fn spawn_things(
    world: &mut World,
    physics: &mut Physics,
    level: &Level,
    content: &Content,
    main_hand: Side,
) {
    for &tool in Tool::ALL {
        let holder = match tool {
            Tool::DRAWN_AT_START => Holder::Hand {
                side: main_hand,
                offset: Pose::default(),
            },
            _ => Holder::Holster(tool.holster()),
        };
        let thing = Thing {
            kind: tool.name().into(),
            holder,
        };
        world.spawn((
            tool.id(),
            tool,
            InStock(true),
            physics.add_thing(&content.things[&thing.kind]),
            thing,
        ));
    }
    for marker in &level.things {
        let body = physics.add_thing(&content.things[&marker.part.kind]);
        world.spawn((marker.id.clone(), marker.part.clone(), body));
    }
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
    stocks: Query<'w, 's, (&'static Tool, &'static InStock)>,
    pub settings: Single<'w, 's, &'static Settings>,
    pub presses: ResMut<'w, Presses>,
    pub context: ResMut<'w, FrameContext>,
    pub env: RulesEnv<'w, 's>,
}

/// A thing in a hand, as it is on this tick.
pub(super) struct Held {
    pub id: ObjectId,
    pub tool: Option<Tool>,
    pub thing: Thing,
    pub pose: Pose,
}

impl HandsParam<'_, '_> {
    pub fn judge(&self) -> Judge<'_> {
        self.env.judge(&self.player)
    }

    pub fn tracked_body(&self) -> TrackedBody {
        self.player.tracked_body(self.settings.handedness)
    }

    /// What is in a hand, or on its way there, if that hand is tracked.
    pub fn held(&self, side: Side) -> Option<Held> {
        let (id, thing, tool) = self
            .things
            .iter()
            .find(|(_, thing, _)| thing.holder.hand() == Some(side))?;
        Some(Held {
            pose: self.judge().pose_of(thing, &self.tracked_body())?,
            id: id.clone(),
            tool: tool.copied(),
            thing: thing.clone(),
        })
    }

    /// The hand that has a tool firmly in it.
    pub fn wielding(&self, tool: Tool) -> Option<(Side, Held)> {
        Side::BOTH.into_iter().find_map(|side| {
            let held = self.held(side).filter(|held| held.tool == Some(tool))?;
            matches!(held.thing.holder, Holder::Hand { .. }).then_some((side, held))
        })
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
