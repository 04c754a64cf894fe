//! Draws on the window at places in the world.

use std::f32::consts::TAU;

use bevy::camera::CameraProjection;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke};

use super::ENAMEL;
use crate::base::math::Pose;

/// Lines are cut off this near the camera.
const NEAR_M: f32 = 0.1;

/// How the window's picture of the world was taken.
#[derive(Resource, Default)]
pub struct WindowCamera {
    pub pose: Pose,
    pub fov_rad: f32,
    /// Of a picture that is cropped to the window.
    pub shape: Option<Vec2>,
}

/// Where a picture of this shape lies when it just covers the window.
pub fn cover(window: egui::Rect, shape: Vec2) -> egui::Rect {
    let shape = egui::vec2(shape.x, shape.y);
    egui::Rect::from_center_size(window.center(), shape * (window.size() / shape).max_elem())
}

pub struct Overlay {
    painter: Painter,
    picture: egui::Rect,
    clip_from_world: Mat4,
}

impl Overlay {
    pub fn over(window_camera: &WindowCamera, context: &egui::Context) -> Self {
        let picture = window_camera.shape.map_or(context.content_rect(), |shape| {
            cover(context.content_rect(), shape)
        });
        Self::within(
            picture,
            (window_camera.pose, window_camera.fov_rad),
            context,
        )
    }

    /// Over a picture that takes up this part of the window.
    pub fn within(
        picture: egui::Rect,
        (pose, fov_rad): (Pose, f32),
        context: &egui::Context,
    ) -> Self {
        let perspective = PerspectiveProjection {
            fov: fov_rad,
            aspect_ratio: picture.aspect_ratio(),
            ..default()
        };
        Self {
            painter: context
                .layer_painter(egui::LayerId::background())
                .with_clip_rect(picture),
            picture,
            clip_from_world: perspective.get_clip_from_view()
                * Transform::from(pose.inverse()).to_matrix(),
        }
    }

    /// `None` if it is behind the camera.
    pub fn place(&self, point: Vec3) -> Option<Pos2> {
        Some(self.clip_from_world * point.extend(1.0))
            .filter(|clip| clip.w >= NEAR_M)
            .map(|clip| self.flatten(clip))
    }

    fn flatten(&self, clip: Vec4) -> Pos2 {
        self.picture.center() + egui::vec2(clip.x, -clip.y) / clip.w * self.picture.size() / 2.0
    }

    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, width_px: f32, colour: Color32) {
        let clips: Vec<Vec4> = points
            .into_iter()
            .map(|it| self.clip_from_world * it.extend(1.0))
            .collect();
        for pair in clips.windows(2).filter(|it| it[0].w.max(it[1].w) > NEAR_M) {
            let in_front = |end: Vec4, other: Vec4| match end.w < NEAR_M {
                true => end.lerp(other, f32::inverse_lerp(end.w, other.w, NEAR_M)),
                false => end,
            };
            let ends = [in_front(pair[0], pair[1]), in_front(pair[1], pair[0])];
            self.painter.line_segment(
                ends.map(|it| self.flatten(it)),
                Stroke::new(width_px, colour),
            );
        }
    }

    /// A level circle.
    pub fn ring(&self, middle: Vec3, radius_m: f32, width_px: f32, colour: Color32) {
        let rim = (0..=40u8).map(|step| {
            middle + Quat::from_rotation_y(f32::from(step) / 40.0 * TAU) * Vec3::X * radius_m
        });
        self.line(rim, width_px, colour);
    }

    /// It has a dark edge, so that it shows on anything.
    pub fn stroke(&self, ends: [Pos2; 2], width_px: f32, colour: Color32) {
        self.painter.line_segment(
            ends,
            Stroke::new(width_px + 2.0, Color32::from_black_alpha(110)),
        );
        self.painter
            .line_segment(ends, Stroke::new(width_px, colour));
    }

    pub fn words(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        size_px: f32,
        colour: Color32,
    ) -> egui::Rect {
        let galley =
            self.painter
                .layout_no_wrap(text.into(), FontId::proportional(size_px), colour);
        let rect = anchor.anchor_size(at, galley.size());
        self.painter.rect_filled(
            rect.expand2(egui::vec2(8.0, 3.0)),
            4,
            ENAMEL.gamma_multiply(0.8),
        );
        self.painter.galley(rect.min, galley, colour);
        rect
    }

    pub fn pointer(&self, tip: Pos2, colour: Color32) {
        let corners = vec![
            tip,
            tip + egui::vec2(-7.0, -12.0),
            tip + egui::vec2(7.0, -12.0),
        ];
        self.painter.add(Shape::convex_polygon(
            corners,
            colour,
            Stroke::new(1.5, ENAMEL),
        ));
    }
}
