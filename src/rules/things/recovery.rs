//! Nothing that the player needs can be lost. Tools and keys come back to a holster, and the rest to
//! where they began.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::base::math::{Place, Pose, TICK_HZ};
use crate::content::Library;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::facts::Awaited;
use crate::rules::physics::{BodyHandle, Physics};
use crate::rules::stage::OnStage;
use crate::state::parts::{
    Beacon, Clock, Contents, Grenade, Holder, Holster, Rig, Socket, Thing, Tool, TriggerEffect,
    TriggerState,
};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId};

const SUNK_M: f32 = 1.0;
/// A thing this far from where it began may be out of reach.
const ASTRAY_M: f32 = 0.5;
/// One that is this near the player's feet is still being played with.
const AT_HAND_M: f32 = 1.5;

/// Says which things are needed.
#[derive(SystemParam)]
pub(super) struct Needs<'w, 's> {
    things: Query<
        'w,
        's,
        (
            &'static ObjectId,
            Has<Tool>,
            Has<Awaited>,
            Has<Grenade>,
            Option<&'static Contents>,
        ),
    >,
    sockets: Query<'w, 's, &'static Socket>,
    triggers: Query<'w, 's, (&'static ObjectId, &'static Place, &'static TriggerState)>,
    stage: Res<'w, OnStage>,
}

impl Needs<'_, '_> {
    pub fn is_grenade(&self, thing: Entity) -> bool {
        self.things
            .get(thing)
            .is_ok_and(|(.., is_grenade, _)| is_grenade)
    }

    /// Whether it must not break.
    pub fn must_keep(&self, thing: Entity) -> bool {
        self.things
            .get(thing)
            .is_ok_and(|(_, is_tool, _, is_grenade, _)| is_tool || is_grenade)
            || self.home(thing).is_some()
    }

    /// Where it began, if the level cannot do without it, and whether it goes back there when it is only left lying.
    fn home(&self, thing: Entity) -> Option<(Pose, bool)> {
        let (id, _, is_awaited, _, contents) = self.things.get(thing).ok()?;
        if let Some(contents) = contents {
            return self
                .triggers
                .iter()
                .find(|(id, ..)| **id == contents.trigger)
                .map(|(_, place, _)| (place.pose(), true));
        }
        let placed = &self
            .stage
            .level
            .things
            .iter()
            .find(|it| it.id == *id)?
            .part
            .thing;
        let is_wanted = self
            .sockets
            .iter()
            .any(|it| !it.is_filled && it.takes == placed.kind);
        (is_wanted || is_awaited).then_some((placed.holder.loose_pose()?, is_wanted))
    }

    /// Whether it is a key that the player has already found.
    fn is_kept_key(&self, contents: &Contents) -> bool {
        let mut triggers = self.triggers.iter();
        contents.effect == TriggerEffect::Item
            && triggers
                .any(|(id, _, state)| *id == contents.trigger && *state != TriggerState::Ready)
    }
}

/// A holster that nothing is in, for this tool or for any other thing.
pub(super) fn free_holster<'a>(
    tool: Option<Tool>,
    things: impl Iterator<Item = &'a Thing> + Clone,
) -> Option<Holder> {
    Holster::preferred(tool)
        .map(Holder::Holster)
        .find(|&it| things.clone().all(|thing| thing.holder != it))
}

pub(super) fn recover(
    mut things: Query<(
        Entity,
        &ObjectId,
        &mut Thing,
        &BodyHandle,
        Option<&Tool>,
        Option<&Contents>,
    )>,
    mut beacons: Query<(Entity, &mut Beacon)>,
    (game, feet): (Single<(&Clock, &Settings)>, Single<&Place, With<Rig>>),
    (needs, library): (Needs, Res<Library>),
    (mut physics, mut context): (ResMut<Physics>, ResMut<FrameContext>),
    mut commands: Commands,
) {
    let ((clock, settings), sea_m) = (*game, needs.stage.level.sea_m);
    let mut strays = Vec::new();
    for (entity, id, mut thing, &body, tool, contents) in &mut things {
        let Holder::Loose { pose, since, .. } = thing.holder else {
            if thing.holder.hand().is_some_and(|side| !settings.uses(side)) {
                strays.push(entity);
            }
            continue;
        };
        let is_players = tool.is_some() || contents.is_some_and(|it| needs.is_kept_key(it));
        if is_players && clock.now >= since.after(library.tuning.hands.tool_return_s) {
            strays.push(entity);
        }
        let is_in_the_sea = pose.position.y < sea_m;
        // Once a second, so that what has been left lying costs next to nothing.
        let is_left = since.0 > 0
            && clock.now >= since.after(library.handling.things.mislaid_s)
            && (clock.now.0 - since.0).is_multiple_of(TICK_HZ)
            && pose.position.distance(feet.position) > AT_HAND_M;
        if tool.is_some() || !is_in_the_sea && !is_left {
            continue;
        }
        match needs.home(entity) {
            Some((home, is_fetched))
                if (is_in_the_sea || is_fetched)
                    && home.position.distance(pose.position) > ASTRAY_M =>
            {
                // Out of the simulation, so that the next step puts it back in at its new place.
                physics.lift_out(body);
                thing.holder = Holder::at_rest(home);
                commands.entity(entity).insert(Beacon::Lit);
                context.push(Event::Return { thing: id.clone() });
            }
            None if pose.position.y < sea_m - SUNK_M
                && library.things[&thing.kind].material.density >= 1.0 =>
            {
                commands.entity(entity).despawn();
            }
            _ => {}
        }
    }
    for entity in strays {
        let tool = things
            .get(entity)
            .ok()
            .and_then(|(.., tool, _)| tool.copied());
        let free = free_holster(
            tool,
            Vec::from_iter(things.iter().map(|(_, _, thing, ..)| thing)).into_iter(),
        );
        if let (Some(free), Ok((_, id, mut thing, .., contents))) = (free, things.get_mut(entity)) {
            thing.holder = free;
            context.extend(contents.map(|_| Event::Return { thing: id.clone() }));
        }
    }
    for (entity, mut beacon) in &mut beacons {
        if things
            .get(entity)
            .is_ok_and(|(_, _, thing, ..)| thing.holder.loose_pose().is_none())
        {
            beacon.set_if_neq(Beacon::Out);
        }
    }
}

/// Shards and spent cases would otherwise pile up without end.
pub(super) fn sweep_up(
    new: Query<(), Added<Thing>>,
    things: Query<(Entity, &ObjectId, &Thing)>,
    library: Res<Library>,
    mut commands: Commands,
) {
    if new.is_empty() {
        return;
    }
    let debris = things
        .iter()
        .filter_map(|(entity, id, thing)| match thing.holder {
            Holder::Loose { since, .. } if since.0 > 0 && library.things[&thing.kind].is_debris => {
                Some((since, id, entity))
            }
            _ => None,
        });
    let mut debris = Vec::from_iter(debris);
    debris.sort_by_key(|&(since, id, _)| (since, id));
    for &(.., entity) in debris
        .iter()
        .rev()
        .skip(library.handling.things.most_debris.into())
    {
        commands.entity(entity).despawn();
    }
}
