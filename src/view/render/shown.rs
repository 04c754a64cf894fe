//! Gathers the entities that are shown into the render world.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::{Extract, RenderApp};

use super::outline::{Outlined, outline_copies};
use super::painting::byte;
use super::{LodMesh, MeshInstance, Probes, RenderMaterial, ShaderKind, Spotlight};
use crate::base::{Side, Sided};
use crate::view::Drawn;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Shown>()
        .init_resource::<LateHands>()
        .add_systems(ExtractSchedule, gather);
}

/// This entity and its children move with that hand, if there is one.
#[derive(Component, Default, PartialEq)]
pub struct OnHand(pub Option<Side>);

/// On a skinned mesh: each of its prefab's joints, and where that is at rest.
#[derive(Component)]
pub struct Skin(pub Vec<(Entity, Vec3)>);

/// In all the skins that are shown. Any more are drawn at rest.
pub(super) const MOST_JOINTS: usize = 8192;

/// A part of the player that only others see.
#[derive(Component, Clone)]
pub struct ThirdPersonOnly;

/// In the render world: how each hand has moved since the frame was posed.
#[derive(Resource, Default)]
pub struct LateHands(pub Sided<Affine3A>);

#[derive(Resource, Default)]
pub(super) struct Shown {
    pub items: Vec<DrawItem>,
    /// With where it is, and the hand that it is in.
    pub spotlight: Option<(Spotlight, Affine3A, Option<Side>)>,
    /// The rows of what takes each joint's vertices from their rest. The first is not used.
    pub joints: Vec<[Vec4; 3]>,
}

#[derive(Default)]
pub(super) struct DrawItem {
    pub mesh: AssetId<LodMesh>,
    pub shader_kind: ShaderKind,
    pub texture: AssetId<Image>,
    pub pose: Affine3A,
    pub tag: u32,
    pub first_joint: u32,
    /// Two reflection probes, and the second's share. For an outline, how far aside it is.
    pub reflection: [u8; 4],
    pub hand: Option<Side>,
    pub is_third_person_only: bool,
}

/// What is in the hands is looked at closely, so it fades from one reflection probe to the next.
#[derive(Default)]
struct HeldReflection {
    from: u8,
    to: u8,
    share: f32,
}

impl HeldReflection {
    const FADE_S: f32 = 0.6;

    fn follow(&mut self, wanted: u8, step_s: f32) -> [u8; 4] {
        self.share += step_s / Self::FADE_S;
        if self.share >= 1.0 || self.from == self.to {
            *self = Self {
                from: self.to,
                to: wanted,
                share: 0.0,
            };
        }
        [self.from, self.to, byte(self.share), 0]
    }
}

fn gather(
    instances: Extract<
        Query<(
            Entity,
            &InheritedVisibility,
            &MeshInstance,
            &RenderMaterial,
            &GlobalTransform,
            &MeshTag,
            Has<ThirdPersonOnly>,
            Option<&Skin>,
        )>,
    >,
    (bones, spotlights): (
        Extract<Query<&GlobalTransform>>,
        Extract<Query<(Entity, &Spotlight, &GlobalTransform, &InheritedVisibility)>>,
    ),
    (riders, outlined): (
        Extract<Query<(Entity, &OnHand)>>,
        Extract<Query<(Entity, &Outlined)>>,
    ),
    families: Extract<Query<&Children>>,
    (probes, drawn, time): (
        Extract<Res<Probes>>,
        Extract<Res<Drawn>>,
        Extract<Res<Time<Real>>>,
    ),
    (mut hands, mut held): (Local<EntityHashMap<Side>>, Local<HeldReflection>),
    mut shown: ResMut<Shown>,
) {
    let probe_at = |at: Vec3| probes.reflections.probe_at(at + Vec3::Y * 0.3);
    let held = held.follow(
        probe_at(drawn.head.position - Vec3::Y * 0.6),
        time.delta_secs(),
    );
    hands.clear();
    for (root, side) in riders
        .iter()
        .filter_map(|(root, &OnHand(side))| Some((root, side?)))
    {
        let family = families.iter_descendants(root).chain([root]);
        hands.extend(family.map(|entity| (entity, side)));
    }
    let outlined = outlined.iter().filter(|(_, it)| it.width_rad > 0.0);
    let outlines = EntityHashMap::from_iter(outlined.flat_map(|(root, &it)| {
        families
            .iter_descendants(root)
            .chain([root])
            .map(move |entity| (entity, it))
    }));
    let visible = instances
        .iter()
        .filter(|(_, visibility, ..)| visibility.get());
    let Shown {
        items,
        joints,
        spotlight,
    } = &mut *shown;
    *spotlight = (spotlights.iter().find(|(.., visibility)| visibility.get())).map(
        |(entity, &it, pose, _)| {
            (
                it,
                Affine3A::from(pose.to_isometry()),
                hands.get(&entity).copied(),
            )
        },
    );
    items.clear();
    joints.clear();
    joints.push(default());
    for (entity, _, instance, material, pose, tag, is_third_person_only, skin) in visible {
        let skin = skin.filter(|it| joints.len() + it.0.len() <= MOST_JOINTS);
        let hand = hands.get(&entity).copied();
        let item = DrawItem {
            mesh: instance.0.id(),
            shader_kind: material.shader_kind,
            texture: material.texture.as_ref().unwrap_or(&probes.light).id(),
            pose: pose.affine(),
            tag: tag.0,
            first_joint: skin.map_or(0, |_| joints.len() as u32),
            reflection: match hand {
                _ if !material.shader_kind.is_solid() => default(),
                Some(_) => held,
                None => [probe_at(pose.translation()), 0, 0, 0],
            },
            hand,
            is_third_person_only,
        };
        let outline = outlines
            .get(&entity)
            .filter(|_| item.shader_kind == ShaderKind::Figure);
        items.extend(
            outline
                .into_iter()
                .flat_map(|&it| outline_copies(&item, it)),
        );
        items.push(item);
        joints.extend(skin.into_iter().flat_map(|it| &it.0).map(|&(joint, rest)| {
            let moved = bones.get(joint).map(|it| {
                pose.affine().inverse() * it.affine() * Affine3A::from_translation(-rest)
            });
            [0, 1, 2].map(|row| Mat4::from(moved.unwrap_or_default()).row(row))
        }));
    }
}
