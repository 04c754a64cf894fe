//! Hands, and what they hold and work.

mod catching;
mod climbing;
mod grasping;
mod hook;
mod pistol;
mod pulling;
mod reach;
mod releasing;
mod things;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use hook::Guard;

use super::anatomy::Wearer;
use super::chronicle::Context;
use super::judge::{Bench, Judge};
use super::player::{Player, Presses};
use super::space::Space;
use super::tick::{RunTick, Step};
use crate::base::Side;
use crate::base::math::{Pose, Tick};
use crate::content::Content;
use crate::content::level::Level;
use crate::content::tuning::Tuning;
use crate::state::parts::{Hands, Holder, Lantern, Pistol, Thing, Tool};
use crate::state::settings::Settings;
use crate::state::{Deed, Event, Handling, ObjectId, Refusal};

pub(super) fn plugin(app: &mut App) {
    let grasping = (
        releasing::let_go,
        grasping::take_hold,
        catching::catch,
        pulling::pull,
        grasping::feel_walls,
        climbing::climb,
    );
    let using = (pistol::reload, pistol::fire, hook::strike, hook::guard);
    app.init_resource::<Guard>()
        .add_systems(RunTick, grasping.chain().in_set(Step::Grasp))
        .add_systems(
            RunTick,
            (things::tumble, things::recover)
                .chain()
                .in_set(Step::Simulate),
        )
        .add_systems(RunTick, using.chain().in_set(Step::Use))
        .add_observer(things::change_hands)
        .add_observer(releasing::drop_grasps);
}

/// The parts that the player has for having hands.
pub(super) fn bundle(tuning: &Tuning) -> impl Bundle {
    let pistol = Pistol {
        flares: tuning.pistol.flares,
        loaded: tuning.pistol.flares.min(tuning.pistol.chambers),
        ready_at: Tick(0),
    };
    (Hands::default(), pistol, Lantern::Open)
}

/// Spawns the level's things, and the player's tools with the pistol in hand.
pub(super) fn spawn_things(
    world: &mut World,
    space: &mut Space,
    level: &Level,
    content: &Content,
    main_hand: Side,
) {
    for tool in Tool::ALL {
        let holder = match tool {
            Tool::Pistol => Holder::Hand {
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
            space.add_thing(&content.things[&thing.kind]),
            thing,
        ));
    }
    for marker in &level.things {
        let body = space.add_thing(&content.things[&marker.part.kind]);
        world.spawn((marker.id.clone(), marker.part.clone(), body));
    }
}

/// The main hand has changed sides.
#[derive(Event)]
pub(super) struct HandsSwapped;

/// What every system of the hands works with.
#[derive(SystemParam)]
struct Handler<'w, 's> {
    player: Single<'w, 's, Player>,
    hands: Single<'w, 's, &'static mut Hands>,
    things: Query<'w, 's, (&'static ObjectId, &'static mut Thing, Option<&'static Tool>)>,
    settings: Single<'w, 's, &'static Settings>,
    presses: ResMut<'w, Presses>,
    context: ResMut<'w, Context>,
    bench: Bench<'w, 's>,
}

/// A thing in a hand, as it is on this tick.
struct Held {
    id: ObjectId,
    tool: Option<Tool>,
    thing: Thing,
    pose: Pose,
}

impl Handler<'_, '_> {
    fn judge(&self) -> Judge<'_> {
        self.bench.judge(&self.player)
    }

    fn wearer(&self) -> Wearer {
        self.player.wearer(self.settings.handedness)
    }

    /// What is in a hand, or on its way there, if that hand is tracked.
    fn held(&self, side: Side) -> Option<Held> {
        let (id, thing, tool) = self
            .things
            .iter()
            .find(|(_, thing, _)| thing.holder.hand() == Some(side))?;
        Some(Held {
            pose: self.judge().pose_of(thing, &self.wearer())?,
            id: id.clone(),
            tool: tool.copied(),
            thing: thing.clone(),
        })
    }

    /// The hand that has a tool firmly in it.
    fn wielding(&self, tool: Tool) -> Option<(Side, Held)> {
        Side::BOTH.into_iter().find_map(|side| {
            let held = self.held(side).filter(|held| held.tool == Some(tool))?;
            matches!(held.thing.holder, Holder::Hand { .. }).then_some((side, held))
        })
    }

    fn give(&mut self, id: &ObjectId, holder: Holder) {
        for (_, mut thing, _) in self.things.iter_mut().filter(|(other, ..)| *other == id) {
            thing.holder = holder;
        }
    }

    fn note(&mut self, hand: Side, deed: Handling, object: Option<ObjectId>) {
        self.context.push(Event::Handle {
            actor: ObjectId::player(),
            hand,
            deed,
            object,
        });
    }

    fn refuse(&mut self, deed: Deed, reason: Refusal) {
        self.context.push(Event::Refused {
            actor: ObjectId::player(),
            deed,
            reason,
        });
    }
}
