//! The tree editor: a palette, the graph, and the chosen node's ports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Color32, Key, Ui};

use super::document::Document;
use super::{News, graph};
use crate::base::user_file;
use crate::base::user_file::MayReplace;
use crate::content::tree::draft::{DraftNode, InsertionPoint, TreeDraft};
use crate::content::tree::palette::{self, Family, PALETTE};
use crate::content::tree::{TreeSources, check_alone};
use crate::content::{ContentError, Files, within};
use crate::tools::{BRASS, EMBER, SEA_GREEN};

const FIRST_TREE: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n  <BehaviorTree ID=\"Combat\">\n    <Chase/>\n  </BehaviorTree>\n</root>\n";
/// A node that is dropped within this share of another's top or bottom goes beside it, and not into it.
const EDGE: f32 = 0.25;

pub(super) struct TreeEditor {
    folder: PathBuf,
    /// By name. There is at least one.
    documents: BTreeMap<String, Document>,
    open: String,
    /// Where the chosen node starts in the text.
    chosen: Option<usize>,
    new_name: String,
}

/// The text after an edit, where the node then starts, and what is being typed in.
type Edit = ((String, usize), Option<String>);

impl TreeEditor {
    pub fn open(files: &Files, folder: &Path, file: Option<&Path>) -> anyhow::Result<Self> {
        let open = |(name, path): (String, String)| {
            Ok((
                name,
                Document::open(within(folder, folder.join(&path))?, || {
                    Ok(files.read(&path)?.text().into())
                })?,
            ))
        };
        let mut documents = files
            .list("trees", "xml")
            .into_iter()
            .map(open)
            .collect::<anyhow::Result<BTreeMap<_, _>>>()?;
        let mut open = "watchman".to_owned();
        if let Some(file) = file {
            open = file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            documents.insert(
                open.clone(),
                Document::open(file.into(), || Ok(FIRST_TREE.into()))?,
            );
        }
        Ok(Self {
            folder: folder.into(),
            documents,
            open,
            chosen: None,
            new_name: String::new(),
        })
    }

    pub fn document(&mut self) -> &mut Document {
        self.documents
            .get_mut(&self.open)
            .expect("only a name that is listed is opened")
    }

    pub fn documents(&mut self) -> impl Iterator<Item = &mut Document> {
        self.documents.values_mut()
    }

    /// The open file, with any that it includes as they have been edited.
    fn check(&self) -> Result<(), ContentError> {
        let sources = TreeSources::gather(self.documents[&self.open].source(), |_, path| {
            let document = self.documents.get(&TreeSources::name_in(path));
            let document = document.ok_or_else(|| format!("there is no `{path}` in `trees`"))?;
            Ok(Ok(document.source()))
        });
        check_alone(&sources?)
    }

    pub fn show(&mut self, ui: &mut Ui, news: &mut News) {
        egui::Panel::top("files").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.choose_file(ui, news))
        });
        let source = self.document().source();
        egui::Panel::bottom("faults").show(ui, |ui| match self.check() {
            Ok(()) => ui.colored_label(SEA_GREEN, "These trees are sound."),
            Err(fault) => ui.colored_label(EMBER, fault.to_string()),
        });
        let Ok(draft) = TreeDraft::read(&source) else {
            egui::CentralPanel::default().show(ui, |ui| {
                ui.label("This is not well-formed XML. Mend it in a text editor first.")
            });
            return;
        };
        let chosen = self.chosen.and_then(|at| draft.item_at(at));
        let added = egui::Panel::left("palette")
            .exact_size(180.0)
            .show(ui, |ui| palette_list(ui, &draft, chosen))
            .inner;
        let changed = egui::Panel::right("ports")
            .exact_size(230.0)
            .show(ui, |ui| attribution(ui, &draft, chosen))
            .inner;
        let graph = egui::CentralPanel::default().show(ui, |ui| {
            egui::ScrollArea::both()
                .auto_shrink(false)
                .show(ui, |ui| self.graph(ui, &draft, chosen))
        });
        if let Some(((text, start), gesture)) = added.or(changed).or(graph.inner.inner) {
            self.chosen = Some(start);
            self.document().edit(text, gesture);
        }
    }

    fn choose_file(&mut self, ui: &mut Ui, news: &mut News) {
        for name in self.documents.keys() {
            if ui
                .selectable_value(&mut self.open, name.clone(), name)
                .changed()
            {
                self.chosen = None;
            }
        }
        ui.separator();
        ui.add(
            egui::TextEdit::singleline(&mut self.new_name)
                .hint_text("name")
                .desired_width(90.0),
        );
        let name = self.new_name.trim().to_lowercase();
        let is_free = !name.is_empty()
            && !self.documents.contains_key(&name)
            && name
                .chars()
                .all(|it| it.is_alphanumeric() || "-_".contains(it));
        if ui
            .add_enabled(is_free, egui::Button::new("New file"))
            .clicked()
        {
            *news = self.start_file(name);
        }
        if ui.button("Export the palette for Groot2").clicked() {
            *news = self.export_palette();
        }
    }

    fn start_file(&mut self, name: String) -> News {
        let path = within(&self.folder, self.folder.join(format!("trees/{name}.xml")))?;
        self.documents.insert(
            name.clone(),
            Document::open(path, || Ok(FIRST_TREE.into()))?,
        );
        (self.open, self.chosen) = (name, None);
        Ok(String::new())
    }

    fn export_palette(&self) -> News {
        let path = within(&self.folder, self.folder.join("groot-palette.xml"))?;
        user_file::write(
            &path,
            MayReplace::Kind(palette::OPENING.as_bytes()),
            palette::for_groot().as_bytes(),
        )?;
        Ok(format!("Wrote {}", path.display()))
    }

    fn graph(&mut self, ui: &mut Ui, draft: &TreeDraft, chosen: Option<usize>) -> Option<Edit> {
        let nodes = draft
            .items
            .iter()
            .enumerate()
            .map(|(index, item)| graph::GraphNode {
                label: &item.label,
                parent: item.parent,
                colour: colour_of(family_of(item)),
                is_chosen: chosen == Some(index),
            });
        let nodes: Vec<_> = nodes.collect();
        let mut edit = None;
        for (index, response) in graph::show(ui, &nodes).into_iter().enumerate() {
            if response.clicked() || response.drag_started() {
                self.chosen = Some(draft.start_of(index));
            }
            response.dnd_set_drag_payload(index);
            let (Some(dragged), Some(pointer)) = (
                response.dnd_hover_payload::<usize>(),
                ui.input(|it| it.pointer.latest_pos()),
            ) else {
                continue;
            };
            let (rect, item) = (response.rect, &draft.items[index]);
            let (spot, mark) = match egui::remap(pointer.y, rect.y_range(), 0.0..=1.0) {
                share if takes_children(item) && (EDGE..1.0 - EDGE).contains(&share) => (
                    InsertionPoint::Within(index),
                    [rect.right_top(), rect.right_bottom()],
                ),
                ..0.5 => (
                    InsertionPoint::Before(index),
                    [rect.left_top(), rect.right_top()],
                ),
                _ => (
                    InsertionPoint::After(index),
                    [rect.left_bottom(), rect.right_bottom()],
                ),
            };
            if let Some(shifted) = draft
                .items
                .get(*dragged)
                .and_then(|_| draft.shift(*dragged, spot))
            {
                ui.painter().line_segment(mark, (4.0, BRASS));
                edit = response
                    .dnd_release_payload::<usize>()
                    .map(|_| (shifted, None));
            }
        }
        edit
    }
}

fn family_of(item: &DraftNode) -> Option<Family> {
    PALETTE
        .iter()
        .find(|it| it.id == item.label[0])
        .map(|it| it.family)
}

/// A tree does, and so may a node that Skerry does not know.
fn takes_children(item: &DraftNode) -> bool {
    matches!(
        family_of(item),
        None | Some(Family::Control | Family::Decorator)
    )
}

fn colour_of(family: Option<Family>) -> Color32 {
    match family {
        Some(Family::Control) => Color32::from_rgb(120, 170, 255),
        Some(Family::Decorator) => Color32::from_rgb(230, 130, 255),
        Some(Family::Condition) => Color32::from_rgb(255, 215, 90),
        Some(Family::Action) => SEA_GREEN,
        Some(Family::SubTree) | None => Color32::from_gray(170),
    }
}

/// A new node goes into the chosen one, or after it if that takes no children.
fn palette_list(ui: &mut Ui, draft: &TreeDraft, chosen: Option<usize>) -> Option<Edit> {
    let mut edit = ui
        .button("New tree")
        .clicked()
        .then(|| draft.add_tree("Tree"));
    let spot = chosen.map(|it| {
        if takes_children(&draft.items[it]) {
            InsertionPoint::Within(it)
        } else {
            InsertionPoint::After(it)
        }
    });
    ui.weak(if spot.is_some() {
        "Click to add"
    } else {
        "Choose a node to add to"
    });
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            for model in PALETTE {
                let button = egui::Button::new(
                    egui::RichText::new(model.id).color(colour_of(Some(model.family))),
                );
                if let (true, Some(spot)) = (ui.add_enabled(spot.is_some(), button).clicked(), spot)
                {
                    edit = Some(draft.add(model, spot));
                }
            }
        });
    edit.map(|it| (it, None))
}

fn attribution(ui: &mut Ui, draft: &TreeDraft, chosen: Option<usize>) -> Option<Edit> {
    let Some(index) = chosen else {
        ui.label("Click a node to edit its ports. Drag it onto another, or onto that one's edge, to move it.");
        return None;
    };
    let (item, mut edit) = (&draft.items[index], None);
    ui.heading(&item.label[0]);
    let known = PALETTE
        .iter()
        .filter(|it| it.id == item.label[0])
        .flat_map(|it| it.ports)
        .map(|&(name, _, help)| (name, help));
    let mut ports: Vec<(&str, &str)> = [(if item.parent.is_none() { "ID" } else { "name" }, "")]
        .into_iter()
        .chain(known)
        .collect();
    let others: Vec<_> = item
        .attributes
        .iter()
        .map(|(name, _)| (&name[..], ""))
        .filter(|(name, _)| ports.iter().all(|(port, _)| port != name))
        .collect();
    ports.extend(others);
    for (name, help) in ports {
        let mut value = item
            .attributes
            .iter()
            .find(|(other, _)| other == name)
            .map(|(_, value)| value.clone())
            .unwrap_or_default();
        ui.label(name);
        if ui
            .add(
                egui::TextEdit::singleline(&mut value)
                    .id_salt((index, name))
                    .hint_text(help),
            )
            .changed()
        {
            edit = Some((
                draft.set(index, name, &value),
                Some(format!("{index} {name}")),
            ));
        }
    }
    ui.separator();
    let siblings = || (0..draft.items.len()).filter(|&it| draft.items[it].parent == item.parent);
    let spots = [
        (
            "Move up",
            siblings()
                .rfind(|&it| it < index)
                .map(InsertionPoint::Before),
        ),
        (
            "Move down",
            siblings().find(|&it| it > index).map(InsertionPoint::After),
        ),
    ];
    ui.horizontal(|ui| {
        for (label, spot) in spots {
            if ui
                .add_enabled(spot.is_some(), egui::Button::new(label))
                .clicked()
            {
                edit = spot
                    .and_then(|it| draft.shift(index, it))
                    .map(|it| (it, None));
            }
        }
        let is_typed =
            !ui.ctx().egui_wants_keyboard_input() && ui.input(|it| it.key_pressed(Key::Delete));
        if ui.button("Remove").clicked() || is_typed {
            edit = Some((draft.remove(index), None));
        }
    });
    edit
}
