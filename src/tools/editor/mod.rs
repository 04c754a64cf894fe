//! `skerry edit`: a window with the tree editor and the particle editor in it.
//!
//! Start with `trees.rs` or `emitters.rs`. Both edit a `document.rs`.

mod document;
mod emitters;
mod graph;
mod preview;
mod trees;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::{self, Key, Modifiers, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::{EMBER, SEA_GREEN};
use crate::content::{Files, has_extension};
use crate::frame::{Quit, Unsaved};
use document::Document;
use emitters::ParticleEditor;
use trees::TreeEditor;

pub fn plugin(app: &mut App) {
    app.add_plugins(preview::plugin)
        .add_systems(EguiPrimaryContextPass, show);
}

#[derive(Clone, Copy, PartialEq)]
enum EditorTab {
    Trees,
    Particles,
}

/// What came of the latest thing that was asked for.
type News = anyhow::Result<String>;

#[derive(Resource)]
pub struct Editor {
    tab: EditorTab,
    trees: TreeEditor,
    emitters: ParticleEditor,
    news: News,
    is_closing: bool,
}

impl Editor {
    /// All but `file` is saved in `folder`.
    pub fn open(files: Files, folder: PathBuf, file: Option<&Path>) -> anyhow::Result<Self> {
        // A name that is mistyped would otherwise open as an empty file.
        file.map(Files::read_from_disk).transpose()?;
        let tab = if file.is_some_and(|it| has_extension(it, "toml")) {
            EditorTab::Particles
        } else {
            EditorTab::Trees
        };
        Ok(Self {
            trees: TreeEditor::open(&files, &folder, file.filter(|_| tab == EditorTab::Trees))?,
            emitters: ParticleEditor::open(
                &files,
                &folder,
                file.filter(|_| tab == EditorTab::Particles),
            )?,
            tab,
            news: Ok(String::new()),
            is_closing: false,
        })
    }

    fn document(&mut self) -> &mut Document {
        match self.tab {
            EditorTab::Trees => self.trees.document(),
            EditorTab::Particles => &mut self.emitters.document,
        }
    }

    fn unsaved(&mut self) -> impl Iterator<Item = &mut Document> {
        self.trees
            .documents()
            .chain([&mut self.emitters.document])
            .filter(|it| it.is_edited())
    }

    fn tool_bar(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.tab, EditorTab::Trees, "Trees");
        ui.selectable_value(&mut self.tab, EditorTab::Particles, "Particles");
        ui.separator();
        let mut is_asked = |label: &str, key| {
            let is_typed = ui.input_mut(|it| it.consume_key(Modifiers::COMMAND, key));
            ui.button(label)
                .on_hover_text(format!("Ctrl+{}", Key::name(key)))
                .clicked()
                || is_typed
        };
        let [save, undo, redo] = [("Save", Key::S), ("Undo", Key::Z), ("Redo", Key::Y)]
            .map(|(label, key)| is_asked(label, key));
        if save {
            self.news = self.document().save().map(|()| "Saved".into());
        } else if undo {
            self.document().undo();
        } else if redo {
            self.document().redo();
        }
        let (is_edited, path) = (
            self.document().is_edited(),
            self.document().path.display().to_string(),
        );
        ui.label(path + if is_edited { " (not saved)" } else { "" });
        match &self.news {
            Ok(_) if is_edited => {}
            Ok(news) => _ = ui.colored_label(SEA_GREEN, news),
            Err(fault) => _ = ui.colored_label(EMBER, format!("{fault:#}")),
        }
    }

    /// Says whether to close.
    fn ask_before_closing(&mut self, ui: &mut Ui) -> bool {
        ui.label("Some changes have not been saved.");
        if ui.button("Save them all and close").clicked() {
            let saved = self.unsaved().try_for_each(Document::save);
            (self.news, self.is_closing) = (saved.map(|()| String::new()), false);
            return self.news.is_ok();
        }
        self.is_closing &= !ui.button("Go back").clicked();
        ui.button("Close without saving").clicked()
    }
}

fn show(
    mut contexts: EguiContexts,
    mut editor: ResMut<Editor>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut commands: Commands,
) -> Result {
    let (context, editor) = (contexts.ctx_mut()?, &mut *editor);
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let mut ui = Ui::new(context.clone(), "editor".into(), whole);
    egui::Panel::top("tools").show(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| editor.tool_bar(ui))
    });
    match editor.tab {
        EditorTab::Trees => editor.trees.show(&mut ui, &mut editor.news),
        EditorTab::Particles => editor.emitters.show(&mut ui, &mut editor.news),
    }

    let is_unsaved = editor.unsaved().next().is_some();
    editor.is_closing = is_unsaved && (editor.is_closing || closes.read().count() > 0);
    if editor.is_closing
        && egui::Modal::new("closing".into())
            .show(context, |ui| editor.ask_before_closing(ui))
            .inner
    {
        commands.trigger(Quit);
    }
    match is_unsaved {
        true => commands.insert_resource(Unsaved),
        false => commands.remove_resource::<Unsaved>(),
    }
    Ok(())
}
