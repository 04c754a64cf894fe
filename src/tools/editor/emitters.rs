//! The particle editor: an emitter's fields, beside its preview.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, Sense, Ui};

use super::News;
use super::document::Document;
use crate::content::look::Colour;
use crate::content::particles::{
    self, Emitter, LONGEST_LIFE_S, MOST_A_SECOND, MOST_IN_A_BURST, SpriteShape,
};
use crate::content::{Files, within};

const PATH: &str = "particles.toml";
const RAD_A_PIXEL: f32 = 0.006;

pub(super) struct ParticleEditor {
    pub document: Document,
    /// Those of the layers under the document. One is copied into it when it is changed.
    inherited: particles::Emitters,
    chosen: String,
    new_name: String,
    pub previewed: Arc<Emitter>,
    /// The preview's yaw and pitch, and its distance.
    pub orbit: Vec3,
    /// As a projectile's trail does.
    pub is_moving: bool,
}

impl ParticleEditor {
    pub fn open(files: &Files, folder: &Path, file: Option<&Path>) -> anyhow::Result<Self> {
        let path = file.map_or_else(|| within(folder, folder.join(PATH)), |it| Ok(it.into()))?;
        let document = Document::open(path, || Ok(String::new()))?;
        // A layer that is at fault must not keep the trees from being opened.
        let layers = files.layers(PATH)?;
        let inherited: particles::Emitters =
            layers.iter().flat_map(particles::read).flatten().collect();
        let own = file
            .map(|_| particles::read(&document.source()))
            .transpose()?;
        let (chosen, previewed) = own
            .into_iter()
            .flatten()
            .next()
            .unwrap_or(("sparks".into(), inherited["sparks"].clone()));
        Ok(Self {
            document,
            inherited,
            chosen,
            new_name: String::new(),
            previewed,
            orbit: Vec3::new(0.0, -0.15, 5.0),
            is_moving: false,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, news: &mut News) {
        let source = self.document.source();
        let own = match particles::read(&source) {
            Ok(own) => own,
            Err(fault) => {
                *news = Err(fault.into());
                return;
            }
        };
        let all: particles::Emitters = self.inherited.clone().into_iter().chain(own).collect();
        self.previewed = all.get(&self.chosen).unwrap_or(&self.previewed).clone();
        let (shown, mut emitter) = (self.chosen.clone(), Emitter::clone(&self.previewed));
        egui::Panel::left("emitters")
            .exact_size(150.0)
            .show(ui, |ui| {
                ui.add(egui::TextEdit::singleline(&mut self.new_name).hint_text("name"));
                let name = self.new_name.trim().to_lowercase();
                if ui
                    .add_enabled(
                        !name.is_empty() && !all.contains_key(&name),
                        egui::Button::new("Copy to that name"),
                    )
                    .clicked()
                {
                    *news = self.write(&name, &emitter, None);
                    self.chosen = name;
                }
                ui.separator();
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| {
                        all.keys().for_each(|name| {
                            _ = ui.selectable_value(&mut self.chosen, name.clone(), name)
                        });
                    });
            });
        egui::Panel::right("fields")
            .exact_size(300.0)
            .show(ui, |ui| {
                ui.checkbox(&mut self.is_moving, "Preview it as a trail");
                ui.separator();
                egui::ScrollArea::vertical().show(ui, |ui| fields(ui, &mut emitter));
            });
        if emitter != *self.previewed {
            // All of one drag is undone together.
            let began_s = ui.input(|it| it.pointer.press_start_time());
            *news = self.write(&shown, &emitter, began_s.map(|it| it.to_string()));
        }
        let view = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::drag());
        let (drag, wheel) = (
            view.drag_delta() * RAD_A_PIXEL,
            ui.input(|it| it.smooth_scroll_delta.y) * f32::from(view.hovered()),
        );
        self.orbit = (self.orbit - Vec3::new(drag.x, drag.y, wheel * 0.02)).clamp(
            Vec3::new(f32::MIN, -1.4, 1.0),
            Vec3::new(f32::MAX, 0.05, 15.0),
        );
    }

    fn write(&mut self, name: &str, emitter: &Emitter, gesture: Option<String>) -> News {
        self.document.edit(
            particles::rewritten(&self.document.source(), name, emitter)?,
            gesture,
        );
        Ok(String::new())
    }
}

fn fields(ui: &mut Ui, it: &mut Emitter) {
    ui.horizontal_wrapped(|ui| {
        for sprite in SpriteShape::ALL {
            let is_on = it.sprites.contains(&sprite);
            match ui.selectable_label(is_on, format!("{sprite:?}")).clicked() {
                true if !is_on => it.sprites.push(sprite),
                true if it.sprites.iter().any(|&other| other != sprite) => {
                    it.sprites.retain(|&other| other != sprite)
                }
                _ => {}
            }
        }
    });
    egui::Grid::new("fields").show(ui, |ui| {
        ui.label("burst");
        ui.add(DragValue::new(&mut it.burst).range(0..=MOST_IN_A_BURST));
        ui.end_row();
        numbers(
            ui,
            "per_second",
            [&mut it.per_second],
            0.0..=MOST_A_SECOND,
            0.2,
        );
        numbers(
            ui,
            "life_s",
            it.life_s.each_mut(),
            0.01..=LONGEST_LIFE_S,
            0.01,
        );
        numbers(ui, "width_m", it.width_m.each_mut(), 0.0..=20.0, 0.01);
        ui.label("colour");
        ui.horizontal(|ui| it.colour.iter_mut().for_each(|colour| pick(ui, colour)));
        ui.end_row();
        numbers(
            ui,
            "velocity",
            AsMut::<[f32; 3]>::as_mut(&mut it.velocity).each_mut(),
            -50.0..=50.0,
            0.02,
        );
        numbers(
            ui,
            "scatter_m_s",
            it.scatter_m_s.each_mut(),
            0.0..=50.0,
            0.02,
        );
        numbers(
            ui,
            "gravity_m_s2",
            [&mut it.gravity_m_s2],
            -50.0..=50.0,
            0.02,
        );
        numbers(ui, "drag_per_s", [&mut it.drag_per_s], 0.0..=50.0, 0.02);
        numbers(ui, "wind", [&mut it.wind], 0.0..=2.0, 0.01);
        numbers(
            ui,
            "spin_deg_s",
            [&mut it.spin_deg_s],
            -1000.0..=1000.0,
            1.0,
        );
        numbers(ui, "light_m", [&mut it.light_m], 0.0..=30.0, 0.05);
        let mut is_matter = it.opacity.is_some();
        ui.checkbox(&mut is_matter, "opacity");
        it.opacity = is_matter.then(|| it.opacity.unwrap_or(0.6));
        it.opacity.iter_mut().for_each(|share| {
            _ = ui.add(
                DragValue::new(share)
                    .range(0.0..=1.0)
                    .speed(0.01)
                    .max_decimals(2),
            )
        });
    });
}

fn numbers<const N: usize>(
    ui: &mut Ui,
    name: &str,
    values: [&mut f32; N],
    range: RangeInclusive<f32>,
    speed: f32,
) {
    ui.label(name);
    let field = |value| {
        DragValue::new(value)
            .range(range.clone())
            .clamp_existing_to_range(false)
            .speed(speed)
            .max_decimals(3)
    };
    ui.horizontal(|ui| {
        values
            .into_iter()
            .for_each(|value| _ = ui.add(field(value)))
    });
    ui.end_row();
}

fn pick(ui: &mut Ui, colour: &mut Colour) {
    let mut bytes = Srgba::from(LinearRgba::from_vec3(colour.0)).to_u8_array_no_alpha();
    if ui.color_edit_button_srgb(&mut bytes).changed() {
        colour.0 = LinearRgba::from(Srgba::from_u8_array_no_alpha(bytes)).to_vec3();
    }
}
