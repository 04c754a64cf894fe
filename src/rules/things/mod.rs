//! Things that no hand holds: how they tumble, float, knock and break, and come back if they are needed.
//!
//! Start with `tumbling.rs`.

mod floating;
mod impacts;
mod pickups;
mod recovery;
mod tumbling;

use bevy::prelude::*;

pub(super) use impacts::Impact;

use super::hands::{DriveHands, FeelHands, InStock};
use super::physics::{BodyHandle, Physics};
use super::tick::{RunTick, TickPhase, playing};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::level::Level;
use crate::content::{Content, Library};
use crate::state::parts::{Holder, Rng, Thing, Tool};

pub(super) fn plugin(app: &mut App) {
    let before = (tumbling::enter, floating::buoy).chain().after(DriveHands);
    let recovering = (
        pickups::take.run_if(playing),
        recovery::recover,
        pickups::put_out,
        recovery::sweep_up,
    );
    app.add_systems(RunTick, before.in_set(TickPhase::Drive))
        .add_systems(
            RunTick,
            (|mut physics: ResMut<Physics>| physics.step()).in_set(TickPhase::Simulate),
        )
        .add_systems(
            RunTick,
            tumbling::read_back
                .before(FeelHands)
                .in_set(TickPhase::Impacts),
        )
        .add_systems(RunTick, recovering.chain().in_set(TickPhase::Recover))
        .add_observer(impacts::take_impact)
        .add_observer(remove_body);
}

/// Spawns the level's things, and the player's tools with one of them in hand.
pub(super) fn spawn_all(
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
        let body = physics.add_thing(&content.things[&marker.part.thing.kind]);
        let mut thing = world.spawn((marker.id.clone(), marker.part.thing.clone(), body));
        if let Some(peg) = marker.part.peg {
            thing.insert(peg);
        }
        if let Some(note) = &marker.part.note {
            thing.insert(note.clone());
        }
    }
}

/// Makes a thing during play, with `extra` on it.
pub(super) fn spawn(commands: &mut Commands, kind: &str, holder: Holder, extra: impl Bundle) {
    let thing = Thing {
        kind: kind.into(),
        holder,
    };
    commands.queue(move |world: &mut World| -> Result {
        let library = world.resource::<Library>().clone();
        let id = world
            .query::<&mut Rng>()
            .single_mut(world)?
            .new_id(&thing.kind);
        let body = world
            .resource_mut::<Physics>()
            .add_thing(&library.things[&thing.kind]);
        world.spawn((id, thing, body, extra));
        Ok(())
    });
}

/// There is no physics while a recorded state is being laid over the world.
fn remove_body(
    gone: On<Remove, BodyHandle>,
    bodies: Query<&BodyHandle>,
    mut physics: If<ResMut<Physics>>,
) -> Result {
    physics.remove(*bodies.get(gone.entity)?);
    Ok(())
}
