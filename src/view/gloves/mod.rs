//! The gloves. A free one is drawn from the newest pose, with fingers that follow the player's own.
//!
//! Start with [`wanted_pose`]. `docs/models.md` has the joints and clips that the model needs.

mod grip;
mod skeleton;

use bevy::ecs::query::QueryFilter;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::foam::Foamed;
use super::props::{PropMaker, shown};
use super::render::{OnHand, RenderMaterial, ShaderKind, tint, wash};
use super::{ComfortOverlay, MenuScreen, Played};
use crate::base::math::Pose;
use crate::base::{Curls, Side, Sided};
use crate::content::Library;
use crate::frame::{FlatScreen, FramePhase, Tracking};
use crate::state::parts::{Fingers, Game, Grasp, Hands, Holder, Thing, Tool};
use crate::state::settings::Settings;
use skeleton::{GlovePose, GloveSkeleton};

pub(super) const PREFAB: &str = "hand";
const CURLING_RATE: f32 = 30.0;
/// No hand at ease is flat.
const AT_EASE: f32 = 0.12;
const ON_A_HANDLE: f32 = 0.62;
const WOUNDED: Vec3 = Vec3::new(0.7, 0.02, 0.01);
const LOST: Vec3 = Vec3::new(0.1, 0.35, 0.8);
const PHANTOM: Vec3 = Vec3::new(0.5, 0.8, 1.1);

pub(super) fn plugin(app: &mut App) {
    let drawing = (
        dress.run_if(resource_changed::<Library>),
        place_gloves,
        place_phantoms,
        pose_fingers,
    );
    app.init_resource::<Forearms>().add_systems(
        Update,
        drawing.chain().in_set(PoseGloves).in_set(FramePhase::Draw),
    );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PoseGloves;

/// How each forearm has moved in its glove, for what is worn on it.
#[derive(Resource, Default, Deref)]
pub(super) struct Forearms(Sided<Pose>);

#[derive(Component)]
struct Glove {
    side: Side,
    joints: Vec<Entity>,
    /// Where it was last seen, in the play space.
    last_seen: Option<Pose>,
    /// The kind of thing that it was last fitted to, where that was from the palm, and the fit.
    fitted: Option<(String, Pose, GlovePose)>,
}

/// It shows where the real hand is, while the glove is held back.
#[derive(Component)]
struct PhantomHand(Side, Vec<Entity>);

/// They are made again after a hot reload, which may have changed their joints.
fn dress(old: Query<Entity, Or<(With<Glove>, With<PhantomHand>)>>, mut maker: PropMaker) {
    old.iter()
        .for_each(|it| maker.commands.entity(it).despawn());
    for side in Side::BOTH {
        let (glove, phantom) = (
            maker.spawn(PREFAB, OnHand(Some(side))),
            maker.spawn(PREFAB, RenderMaterial::of(ShaderKind::Phantom)),
        );
        maker.commands.entity(glove.root).insert(Glove {
            side,
            joints: glove.skeleton,
            last_seen: None,
            fitted: None,
        });
        maker
            .commands
            .entity(phantom.root)
            .insert((PhantomHand(side, phantom.skeleton), MeshTag(0)));
    }
}

/// A hand that has lost its tracking stays where it was last seen, and turns blue.
fn place_gloves(
    mut gloves: Query<(Entity, &mut Glove, &mut Transform, &mut Visibility)>,
    settings: Single<&Settings>,
    (drawn, comfort, tracking): (Res<Played>, Res<ComfortOverlay>, Tracking),
    (mut tags, foamed): (Query<&mut MeshTag>, Foamed),
) {
    for (entity, mut glove, mut transform, mut visibility) in &mut gloves {
        let (side, rig) = (glove.side, drawn.rig.pose());
        glove.last_seen = drawn.gloves[side]
            .map(|hand| rig.inverse() * hand)
            .or(glove.last_seen);
        let last_seen = glove
            .last_seen
            .filter(|_| settings.uses(side) && !tracking.is_suspended());
        let pose = drawn.gloves[side].or(last_seen.map(|hand| rig * hand));
        visibility.set_if_neq(shown(pose.is_some()));
        // The prefab is a right hand.
        *transform = Transform::from(pose.unwrap_or_default()).with_scale(side.mirror());
        let tag = match drawn.gloves[side] {
            None => wash(LOST, 0.8),
            Some(_) if comfort.hurt > 0.0 => wash(WOUNDED, comfort.hurt * 0.8),
            Some(_) => foamed.wash_of_player(),
        };
        for &part in glove.joints.iter().chain([&entity]) {
            if let Ok(mut worn) = tags.get_mut(part) {
                worn.0 = tag.0;
            }
        }
    }
}

/// On a monitor there is no real hand to show.
fn place_phantoms(
    mut phantoms: Query<(&PhantomHand, &mut Transform, &mut Visibility, &mut MeshTag)>,
    mut joints: Query<&mut Transform, Without<PhantomHand>>,
    fingers: Single<&Fingers>,
    (drawn, library, screen): (Res<Played>, Res<Library>, Option<Res<FlatScreen>>),
) {
    for (PhantomHand(side, own), mut transform, mut visibility, mut tag) in &mut phantoms {
        let poses = drawn.hands[*side]
            .zip(drawn.gloves[*side])
            .filter(|_| screen.is_none());
        let gap_m = poses.map_or(0.0, |(real, glove)| real.position.distance(glove.position));
        let strength = (gap_m / library.handling.arm.ghost_m - 1.0).min(1.0);
        visibility.set_if_neq(shown(strength > 0.0));
        if let Some((real, _)) = poses.filter(|_| strength > 0.0) {
            (*transform, *tag) = (
                Transform::from(real).with_scale(side.mirror()),
                tint(PHANTOM * strength),
            );
            curl_fingers(fingers.0[*side], own, &library, &mut joints);
        }
    }
}

/// Poses a glove that holds nothing.
pub(super) fn curl_fingers(
    curls: Curls,
    own: &[Entity],
    library: &Library,
    joints: &mut Query<&mut Transform, impl QueryFilter>,
) {
    for (&joint, wanted) in own
        .iter()
        .zip(GloveSkeleton::of(&library.prefabs[PREFAB]).curled(curls))
    {
        joints
            .get_mut(joint)
            .into_iter()
            .for_each(|mut it| *it = wanted);
    }
}

fn pose_fingers(
    mut gloves: Query<&mut Glove>,
    mut joints: Query<&mut Transform, Without<Glove>>,
    (things, player): (Query<&Thing>, Single<(&Fingers, &Hands)>),
    (game, screen): (Single<&Game>, Res<MenuScreen>),
    (time, library, mut forearms): (Res<Time<Real>>, Res<Library>, ResMut<Forearms>),
) {
    let (skeleton, (fingers, hands)) = (GloveSkeleton::of(&library.prefabs[PREFAB]), *player);
    let share = 1.0 - ops::exp(-CURLING_RATE * time.delta_secs());
    for mut glove in &mut gloves {
        let (side, curls) = (glove.side, fingers.0[glove.side]);
        let mut pose = match screen.bares_hands(game.phase) {
            // At a panel, the hand points.
            true => skeleton.curled(Curls::of(0.8, curls.0[1] * 0.3, 1.0)),
            false => wanted_pose(&mut glove, curls, hands, &things, (&skeleton, &library)),
        };
        for (&joint, wanted) in glove.joints.iter().zip(&mut pose) {
            if let Ok(mut joint) = joints.get_mut(joint) {
                wanted.translation = joint.translation.lerp(wanted.translation, share);
                wanted.rotation = joint.rotation.slerp(wanted.rotation, share);
                *joint = *wanted;
            }
        }
        let Pose { position, rotation } = skeleton.forearm(&pose);
        let axis = rotation.xyz() * side.mirror() * side.sign();
        forearms.0[side] = Pose::new(
            position * side.mirror(),
            Quat::from_vec4(axis.extend(rotation.w)),
        );
    }
}

/// A clip that is named for the kind of thing in hand is used as it is. Any other thing is fitted.
fn wanted_pose(
    glove: &mut Glove,
    curls: Curls,
    hands: &Hands,
    things: &Query<&Thing>,
    (skeleton, library): (&GloveSkeleton, &Library),
) -> GlovePose {
    let held_by = |wanted: Side| {
        things.iter().find_map(|thing| match thing.holder {
            Holder::Hand { side, offset } if side == wanted => Some((&thing.kind, offset)),
            _ => None,
        })
    };
    let (side, state) = (glove.side, &hands[glove.side]);
    let (name, offset) = match (&state.grasp, held_by(side), held_by(side.other())) {
        (Grasp::Support(_), _, Some((name, _))) if name == Tool::Pistol.name() => {
            return skeleton.blended(&[("support", 1.0)]);
        }
        (Grasp::Support(second), _, Some((name, offset))) => {
            (name, second.offset.inverse() * offset)
        }
        (_, Some(held), _) => held,
        (Grasp::Handle(_) | Grasp::Rung { .. } | Grasp::Key { .. }, ..) => {
            return skeleton.curled(Curls([ON_A_HANDLE; 5]));
        }
        // Its body is flat unless it is a fist.
        _ if state.is_at_wall && curls.0[2] < 0.5 => return skeleton.curled(Curls::default()),
        _ => return skeleton.curled(Curls(curls.0.map(|it| AT_EASE.lerp(1.0, it)))),
    };
    if skeleton.has(name) {
        return skeleton.blended(&[(name, 1.0), (&format!("{name}-fired"), curls.0[1])]);
    }
    let fitted = glove
        .fitted
        .take()
        .filter(|(own, at, _)| own == name && *at == offset);
    let fit = || {
        (
            name.clone(),
            offset,
            grip::fit(skeleton, &library.things[name], (side, offset), library),
        )
    };
    glove.fitted.insert(fitted.unwrap_or_else(fit)).2.clone()
}
