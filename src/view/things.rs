//! Things: in a hand, in a holster or loose. Also the marks that show what a hand would take.

use std::mem::{Discriminant, discriminant};

use bevy::prelude::*;

use super::MenuScreen;
use super::follow::{Before, Played, Playhead};
use super::props::{PropMaker, shown};
use super::render::{BlobShadow, OnHand, tint};
use super::teleport_marker::beam;
use crate::base::Side;
use crate::base::math::Pose;
use crate::frame::{FlatScreen, FramePhase, Live};

use crate::state::ObjectId;
use crate::state::parts::{Grasp, Hands, Holder, Phase, Thing, Tool};
use crate::state::settings::Settings;

/// A thing that changes holder closes the gap to its new place at this rate.
const BLEND_RATE: f32 = 25.0;

pub(super) fn plugin(app: &mut App) {
    let drawing = (place_things.in_set(PlaceThings), place_marks).chain();
    app.init_resource::<InReach>()
        .add_observer(dress)
        .add_systems(Startup, spawn_marks)
        .add_systems(
            Update,
            drawing
                .after(super::fixtures::PlaceHandles)
                .in_set(FramePhase::Draw),
        );
}

/// After this, each thing is where this frame shows it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlaceThings;

/// A tool has been given its model, for its own view to add to.
#[derive(EntityEvent)]
pub(super) struct ToolShown {
    pub entity: Entity,
    pub tool: Tool,
    /// The root of its prefab.
    pub model: Entity,
    /// Its joints, in order.
    pub skeleton: Vec<Entity>,
}

/// The gap between where a thing is drawn and where it is, which hides a change of holder.
#[derive(Component, Default)]
struct Blend {
    holder: Option<Discriminant<Holder>>,
    gap: Pose,
}

/// Where on an object a hand would take it, in the world.
#[derive(Component, Default)]
pub(super) struct HandHold(pub Vec3);

#[derive(Component)]
enum Mark {
    Focus(Side),
    Tether(Side),
}

fn dress(added: On<Add, Thing>, things: Query<&Thing>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let kind = &library.things[&things.get(added.entity)?.kind];
    let shadow = BlobShadow {
        at: kind.centre_of_mass,
        radius_m: kind.hull.breadth() * 0.55,
    };
    let prop = maker.spawn(&kind.prefab, ChildOf(added.entity));
    maker.commands.entity(added.entity).insert((
        Blend::default(),
        HandHold::default(),
        OnHand(None),
        shadow,
    ));
    if let Some(tool) = kind.tool {
        maker.commands.trigger(ToolShown {
            entity: added.entity,
            tool,
            model: prop.root,
            skeleton: prop.skeleton,
        });
    }
    Ok(())
}

fn spawn_marks(mut maker: PropMaker) {
    for side in Side::BOTH {
        let halo = maker.props.halo(Vec3::ZERO, 1.0, Vec3::new(0.5, 1.6, 1.5));
        maker
            .commands
            .spawn((halo, Mark::Focus(side), Visibility::Hidden));
        maker.spawn(
            "beam",
            (
                Mark::Tether(side),
                tint(Vec3::new(0.25, 0.9, 0.8)),
                Visibility::Hidden,
            ),
        );
    }
}

/// On a monitor, what the use key would take or work.
#[derive(Resource, Default)]
pub(super) struct InReach(pub Option<ObjectId>);

fn place_things(
    mut things: Query<(
        &Thing,
        &Before<Thing>,
        &mut Blend,
        (&mut HandHold, &mut OnHand),
        &mut Transform,
        &mut Visibility,
    )>,
    settings: Single<&Settings>,
    (drawn, playhead, time): (Res<Played>, Res<Playhead>, Res<Time<Real>>),
    (live, screen): (Live, Res<MenuScreen>),
) {
    let tracked_body = drawn.tracked_body(settings.wearing());
    for (thing, before, mut blend, (mut hold, mut on_hand), mut transform, mut visibility) in
        &mut things
    {
        on_hand.0 = thing.holder.hand();
        let pose = match (before.holder, thing.holder) {
            (Holder::Loose { pose: from, .. }, Holder::Loose { pose: to, .. }) => {
                Some(if from == to {
                    to
                } else {
                    from.lerp(to, playhead.share())
                })
            }
            (_, Holder::Hand { .. }) if screen.bares_hands(live.game().phase) => None,
            _ => live.judge().pose_of(thing, &tracked_body),
        };
        visibility.set_if_neq(shown(pose.is_some()));
        let Some(pose) = pose else {
            continue;
        };
        let holder = discriminant(&thing.holder);
        if blend
            .holder
            .replace(holder)
            .is_some_and(|before| before != holder)
        {
            blend.gap = pose.inverse() * Pose::new(transform.translation, transform.rotation);
        }
        blend.gap = blend.gap.lerp(
            Pose::default(),
            1.0 - ops::exp(-BLEND_RATE * time.delta_secs()),
        );
        let kind = &live.content().things[&thing.kind];
        transform.set_if_neq((pose * blend.gap).into());
        hold.0 = *transform * kind.centre_of_mass;
    }
}

fn place_marks(
    mut marks: Query<(&Mark, &mut Transform, &mut Visibility)>,
    holds: Query<(&ObjectId, &HandHold)>,
    (hands, settings): (Single<&Hands>, Single<&Settings>),
    (drawn, in_reach, screen): (Res<Played>, Res<InReach>, Option<Res<FlatScreen>>),
    live: Live,
) {
    // There the hands rest where they point at nothing that the player means.
    let focus = |side: Side| match screen.is_some() && live.is_played_by_a_person() {
        true => in_reach
            .0
            .as_ref()
            .filter(|_| side == settings.wrist_hand()),
        false => hands[side].focus.as_ref(),
    };
    let hold_of = |id: &ObjectId| {
        holds
            .iter()
            .find(|(other, _)| *other == id)
            .map(|(_, hold)| hold.0)
    };
    for (mark, mut transform, mut visibility) in &mut marks {
        let placed = match *mark {
            _ if live.game().phase != Phase::Play => None,
            Mark::Focus(side) => focus(side).and_then(hold_of).map(|at| {
                Transform::from_translation(at)
                    .with_scale(Vec3::splat(0.15 + at.distance(drawn.head.position) * 0.2))
            }),
            Mark::Tether(side) => match (&hands[side].grasp, drawn.gloves[side]) {
                (Grasp::Tether(id), Some(hand)) => {
                    hold_of(id).map(|at| beam(hand.position, at, 0.8))
                }
                _ => None,
            },
        };
        visibility.set_if_neq(shown(placed.is_some()));
        *transform = placed.unwrap_or(*transform);
    }
}
