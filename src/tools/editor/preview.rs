//! The particle editor's preview. It is the game's own view, with the keeper standing by for scale.

use bevy::prelude::*;

use super::{Editor, EditorTab};
use crate::base::math::Pose;
use crate::frame::FramePhase;
use crate::input::Feed;
use crate::view::{
    ActivePrompt, Burst, CameraSettings, Drawn, ParticleEmitter, PlacePlayer, SecondaryCamera,
    Spectating,
};

const EMITTER_AT: Vec3 = Vec3::new(1.5, 1.2, 0.0);
const BETWEEN_BURSTS_S: f32 = 0.4;
const ROUND_RAD_S: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Spectating)
        .init_resource::<ActivePrompt>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                keep_time.in_set(FramePhase::Sample),
                (look, emit).after(PlacePlayer).in_set(FramePhase::Follow),
            ),
        );
}

#[derive(Component)]
struct Previewed;

fn spawn(editor: Res<Editor>, mut commands: Commands) {
    commands.spawn(CameraSettings::default());
    commands.spawn((
        Previewed,
        ParticleEmitter::new(editor.emitters.previewed.clone()),
    ));
}

/// Particles go by the play clock.
fn keep_time(time: Res<Time<Real>>, mut feed: ResMut<Feed>) {
    feed.advance(time.elapsed(), |_, _| default());
}

fn look(
    camera: Single<(&mut Transform, &mut Camera), (With<CameraSettings>, Without<SecondaryCamera>)>,
    editor: Res<Editor>,
    mut drawn: ResMut<Drawn>,
) {
    let ((mut transform, mut camera), orbit) = (camera.into_inner(), editor.emitters.orbit);
    let rotation = Quat::from_euler(EulerRot::YXZ, orbit.x, orbit.y, 0.0);
    drawn.head = Pose::new(EMITTER_AT + rotation * Vec3::Z * orbit.z, rotation);
    (*transform, camera.is_active) = (drawn.head.into(), editor.tab == EditorTab::Particles);
}

fn emit(
    playing: Single<(&mut ParticleEmitter, &mut Transform), With<Previewed>>,
    (editor, time): (Res<Editor>, Res<Time<Real>>),
    mut burst_at_s: Local<f32>,
    mut commands: Commands,
) {
    let ((mut playing, mut transform), emitter, now_s) = (
        playing.into_inner(),
        &editor.emitters.previewed,
        time.elapsed_secs(),
    );
    let round =
        Vec2::from_angle(now_s * ROUND_RAD_S).extend(0.0) * f32::from(editor.emitters.is_moving);
    transform.translation = EMITTER_AT + round;
    playing.refill(emitter.clone());
    if now_s >= *burst_at_s + emitter.life_s[1] + BETWEEN_BURSTS_S {
        *burst_at_s = now_s;
        commands.trigger(Burst(emitter.clone(), transform.translation));
    }
}
