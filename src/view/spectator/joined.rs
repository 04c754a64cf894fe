//! The window of a gunner who has joined from another PC.

use bevy::prelude::*;

use super::OwnSettings;
use super::post::{self, PlacePostView, PostView};
use crate::base::math::Pose;
use crate::frame::FramePhase;
use crate::state::settings::{Settings, Switch};
use crate::view::{ActivePrompt, CameraSettings, Drawn, SecondaryCamera, Spectating};

/// The gunner listens from this far above the mark.
const EARS_M: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.add_plugins(post::plugin)
        .insert_resource(Spectating)
        .init_resource::<ActivePrompt>()
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(CameraSettings::default())
        })
        .add_systems(Update, look.after(PlacePostView).in_set(FramePhase::Follow));
}

fn look(
    camera: Single<
        (&mut Transform, &mut Projection),
        (With<CameraSettings>, Without<SecondaryCamera>),
    >,
    mut shown: Single<&mut Settings>,
    (view, own): (Res<PostView>, Res<OwnSettings>),
    mut drawn: ResMut<Drawn>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    view.aim(&mut transform, &mut projection);
    (drawn.head, drawn.hands) = (
        Pose::new(view.mark + Vec3::Y * EARS_M, view.pose.rotation),
        default(),
    );
    // These hang before the listener's face, which is not where the camera is.
    let (subtitles, captions, floor_grid) = (Switch::Off, Switch::Off, Switch::Off);
    let suited = Settings {
        subtitles,
        captions,
        floor_grid,
        ..shown.as_watched_by(&own.0)
    };
    shown.set_if_neq(suited);
}
