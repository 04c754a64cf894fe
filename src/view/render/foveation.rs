//! Fixed foveation. The whole view is drawn coarsely, and its middle again at full resolution. The two are the
//! same size, and lie one over the other in one texture. `shaders/drawn.wgsl` puts them together.

use bevy::prelude::*;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::CameraSettings;
use super::scene::SceneUniform;

/// The fovea blends into the periphery over this share of its width, at each edge. `shaders/drawn.wgsl` has the same.
const BLEND: f32 = 0.1;
/// The filter reads this far beyond where the periphery is seen.
const FILTER_PX: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    let laying_out = lay_out
        .after(RenderSystems::PrepareViews)
        .before(RenderSystems::PrepareResources);
    app.sub_app_mut(RenderApp).add_systems(Render, laying_out);
}

/// On a camera in the render world: the parts of its picture that are drawn.
#[derive(Component, Clone, Copy, Debug)]
pub(super) struct Regions {
    /// Of each.
    pub size: UVec2,
    /// From 0 at the picture's top left to 1 at its bottom right.
    pub fovea: Option<Rect>,
}

impl Regions {
    /// The fovea is as near to `centre` as it can be, with each of its pixels on one of the picture's.
    fn of(picture: UVec2, settings: &CameraSettings, centre: Vec2) -> Self {
        let whole = (picture.as_vec2() * settings.scale).ceil();
        let size = (whole * settings.fovea.unwrap_or(1.0)).ceil();
        let corner = (centre * whole - size / 2.0)
            .round()
            .max(Vec2::ZERO)
            .min(whole - size);
        Self {
            size: size.as_uvec2(),
            fovea: (settings.fovea)
                .map(|_| Rect::from_corners(corner / whole, (corner + size) / whole)),
        }
    }

    pub fn texture_size(self) -> UVec2 {
        self.size * UVec2::new(1, 1 + u32::from(self.fovea.is_some()))
    }

    /// What nothing is ever seen of in the periphery.
    pub fn hole(self) -> Option<Rect> {
        let fovea = self.fovea?;
        let half_size = fovea.size() * (0.5 - BLEND) - FILTER_PX / self.size.as_vec2();
        (half_size.min_element() > 0.0)
            .then(|| Rect::from_center_half_size(fovea.center(), half_size))
    }
}

/// The projection that sees only this part of another's picture.
pub(super) fn cropped(clip_from_view: Mat4, part: Rect) -> Mat4 {
    let centre = (part.center() - 0.5) * Vec2::new(2.0, -2.0);
    Mat4::from_scale(part.size().recip().extend(1.0))
        * Mat4::from_translation(-centre.extend(0.0))
        * clip_from_view
}

/// The fovea is where the head points, which on a canted display is not where the eye's camera does.
fn lay_out(
    cameras: Query<(Entity, &ExtractedView, &CameraSettings)>,
    scene: Res<SceneUniform>,
    mut commands: Commands,
) {
    for (camera, view, settings) in &cameras {
        let ahead = view.world_from_view.rotation().inverse() * scene.gaze;
        let centre = view.clip_from_view.project_point3(ahead).xy() * Vec2::new(0.5, -0.5) + 0.5;
        commands
            .entity(camera)
            .insert(Regions::of(view.viewport.zw(), settings, centre));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn each_pixel_of_the_fovea_is_one_of_the_pictures_and_shows_what_that_would(
            picture in (200..4000u32, 200..4000u32), share in 0.3..0.7f32, centre in (0.0..1f32, 0.0..1f32), way in (-1.0..1f32, -1.0..1f32),
        ) {
            let (picture, settings) = (UVec2::from(picture), CameraSettings { fovea: Some(share), ..default() });
            let regions = Regions::of(picture, &settings, centre.into());
            let (fovea, hole) = (regions.fovea.unwrap(), regions.hole().unwrap());
            prop_assert!(fovea.min.min_element() >= 0.0 && fovea.max.max_element() <= 1.0);
            prop_assert!(fovea.contains(hole.min) && fovea.contains(hole.max));

            let whole = Mat4::perspective_infinite_reverse_rh(1.7, 0.9, 0.03);
            let pixel = |projection: Mat4, size: UVec2| {
                (projection.project_point3(Vec2::from(way).extend(-1.0)).xy() * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2()
            };
            let corner = (fovea.min * picture.as_vec2()).round();
            prop_assert!((corner + pixel(cropped(whole, fovea), regions.size)).abs_diff_eq(pixel(whole, picture), 0.02));
        }
    }
}
