//! The joints of the tools, which their models' own clips pose: the pistol's breech and trigger, and the lantern's shutter.

use bevy::prelude::*;

use crate::content::Library;
use crate::content::animation::{ClipTime, JointPose};
use crate::frame::FramePhase;
use crate::state::parts::{Fingers, Lantern, Pistol, Thing, Tool};
use crate::view::things::ToolShown;

/// Each clip, the tool that it is for, and how fast it comes and goes.
const CLIPS: [(&str, Tool, f32); 3] = [
    ("open", Tool::Pistol, 28.0),
    ("fired", Tool::Pistol, 60.0),
    ("shut", Tool::Lantern, 22.0),
];

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, pose.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct ToolJoints {
    tool: Tool,
    joints: Vec<Entity>,
    weights: [f32; CLIPS.len()],
}

fn dress(shown: On<ToolShown>, mut commands: Commands) {
    commands.entity(shown.entity).insert(ToolJoints {
        tool: shown.tool,
        joints: shown.skeleton.clone(),
        weights: default(),
    });
}

fn pose(
    mut tools: Query<(&Thing, &mut ToolJoints)>,
    mut joints: Query<&mut Transform>,
    player: Single<(&Pistol, &Lantern, &Fingers)>,
    (library, time): (Res<Library>, Res<Time<Real>>),
    mut posture: Local<JointPose>,
) -> Result {
    let (pistol, &lantern, fingers) = *player;
    for (thing, mut tool) in &mut tools {
        let prefab = &library.prefabs[&library.things[&thing.kind].prefab];
        let Some(animation) = &prefab.animation else {
            continue;
        };
        let pull = thing.holder.hand().map_or(0.0, |side| fingers.0[side].0[1]);
        let wanted = [
            f32::from(pistol.is_open),
            pull,
            f32::from(lantern == Lantern::Shuttered),
        ];
        posture.reset(prefab.joints.len());
        let own = tool.tool;
        for ((weight, wanted), (name, of, rate)) in tool.weights.iter_mut().zip(wanted).zip(CLIPS) {
            weight.smooth_nudge(&wanted, rate, time.delta_secs());
            if let Some(clip) = animation.get(name).filter(|_| of == own) {
                posture.blend(clip, ClipTime::Once(1.0), *weight);
            }
        }
        for (index, &joint) in tool.joints.iter().enumerate().take(prefab.joints.len()) {
            *joints.get_mut(joint)? = posture.joint(index, prefab);
        }
    }
    Ok(())
}
