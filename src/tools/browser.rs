//! The history browser: the latest frames, their contexts, and each object before and after.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use serde_json::{Value, json};

use super::{BRASS, SEA_GREEN, ToolPanels};
use crate::base::math::Tick;
use crate::frame::{FramePhase, Live};
use crate::history::{Cursor, Frame, History, Record};
use crate::state::{Event, Object, ObjectId};

/// Twenty seconds. Anything earlier is in the recording, and a replay can seek to it.
const RECORDS_KEPT: usize = 1800;
/// The fields of an event that name an object, or an attack.
const LINKS: [&str; 14] = [
    "actor",
    "target",
    "attack",
    "object",
    "thing",
    "fixture",
    "flare",
    "missile",
    "hazard",
    "pickup",
    "name",
    "scene",
    "socket",
    "encounter",
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FrameList>()
        .add_systems(Update, follow.in_set(FramePhase::Follow))
        .add_systems(
            EguiPrimaryContextPass,
            show.run_if(|tools: Res<ToolPanels>| tools.shows_browser),
        );
}

#[derive(Resource, Default)]
struct FrameList {
    /// The state before the first of `records`.
    base: History,
    records: VecDeque<Arc<Record>>,
}

#[derive(Default)]
struct Filter {
    /// An id, or part of one.
    object: String,
    /// The kind of an event, or the name of a part.
    kind: String,
    wants_quiet_frames: bool,
}

/// A frame, held as it was when it was picked.
struct Picked {
    frame: Frame,
    /// Each object that changed, as it was before.
    before: Vec<(ObjectId, Option<Box<Object>>)>,
}

impl FrameList {
    fn add(&mut self, record: Arc<Record>) {
        self.records.push_back(record);
        if self.records.len() > RECORDS_KEPT {
            self.records
                .pop_front()
                .into_iter()
                .for_each(|old| self.base.append(old));
        }
    }

    fn frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.records.iter().filter_map(|record| match &**record {
            Record::Frame(frame) => Some(frame),
            Record::Start(_) => None,
        })
    }

    fn pick(&self, tick: Tick) -> Option<Picked> {
        let (frame, mut history) = (
            self.frames().find(|it| it.tick == tick)?.clone(),
            History::default(),
        );
        history.append(Record::Start(self.base.join().0).into());
        self.records
            .iter()
            .take_while(|it| it.tick() < tick)
            .for_each(|it| history.append(it.clone()));
        let ids = frame.changed.keys().chain(&frame.removed);
        Some(Picked {
            before: ids
                .map(|id| (id.clone(), history.objects().get(id).cloned()))
                .collect(),
            frame,
        })
    }
}

fn follow(live: Live, mut cursor: Local<Cursor>, mut pages: ResMut<FrameList>) {
    let history = live.history();
    if !history.goes_on_from(&cursor) {
        (*pages, *cursor) = (default(), history.end());
        // A replay may have played on since it jumped.
        let unread = live
            .lead_in()
            .last()
            .is_none_or(|it| it.tick() != history.tick());
        let records = if unread {
            vec![Record::Start(history.join().0).into()]
        } else {
            live.lead_in().into()
        };
        records.into_iter().for_each(|record| pages.add(record));
    }
    history
        .read(&mut cursor)
        .for_each(|record| pages.add(record.clone()));
}

impl Filter {
    fn takes_event(&self, event: &Event) -> bool {
        let event = json!(event);
        let has =
            |field: &str, wanted: &str| event[field].as_str().is_some_and(|it| it.contains(wanted));
        has("kind", &self.kind)
            && (self.object.is_empty() || LINKS.iter().any(|field| has(field, &self.object)))
    }

    fn takes_change(&self, id: &ObjectId, change: &Object) -> bool {
        id.to_string().contains(&self.object)
            && (self.kind.is_empty() || json!(change).get(&self.kind).is_some())
    }

    fn takes(&self, frame: &Frame) -> bool {
        frame.context.iter().any(|it| self.takes_event(it))
            || self.wants_quiet_frames
                && frame
                    .changed
                    .iter()
                    .any(|(id, change)| self.takes_change(id, change))
    }
}

/// Its kind, and then its fields.
pub(super) fn describe(event: &Event) -> String {
    let event = json!(event);
    let fields = event
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| *name != "kind");
    let fields: Vec<_> = fields
        .map(|(name, value)| format!("{name} {}", brief(value)))
        .collect();
    format!("{}  {}", brief(&event["kind"]), fields.join(", "))
}

/// With no quotes, and numbers to a millimetre.
fn brief(value: &Value) -> String {
    let list = |items: Vec<String>| format!("({})", items.join(", "));
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            ((number.as_f64().unwrap_or_default() * 1e3).round() / 1e3).to_string()
        }
        Value::Array(items) => list(items.iter().map(brief).collect()),
        Value::Object(fields) => list(
            fields
                .iter()
                .map(|(name, it)| format!("{name} {}", brief(it)))
                .collect(),
        ),
        other => other.to_string(),
    }
}

fn show(
    mut contexts: EguiContexts,
    pages: Res<FrameList>,
    (mut filter, mut picked): (Local<Filter>, Local<Option<Picked>>),
) -> Result {
    let context = contexts.ctx_mut()?;
    let corner = context.content_rect().right_top() + egui::vec2(-600.0, 8.0);
    egui::Window::new("History (F3)")
        .default_pos(corner)
        .default_size([580.0, 540.0])
        .show(context, |ui| {
            ui.horizontal(|ui| {
                ui.add(
                    egui::TextEdit::singleline(&mut filter.object)
                        .hint_text("object or attack")
                        .desired_width(150.0),
                );
                ui.add(
                    egui::TextEdit::singleline(&mut filter.kind)
                        .hint_text("kind of event, or part")
                        .desired_width(150.0),
                );
                ui.checkbox(&mut filter.wants_quiet_frames, "Frames with no events too");
            });
            let frames: Vec<&Frame> = pages.frames().rev().filter(|it| filter.takes(it)).collect();
            let list = egui::ScrollArea::vertical()
                .id_salt("frames")
                .max_height(190.0)
                .auto_shrink(false);
            list.show_rows(ui, 18.0, frames.len(), |ui, shown| {
                for frame in &frames[shown] {
                    let events: Vec<_> = frame
                        .context
                        .iter()
                        .filter(|it| filter.takes_event(it))
                        .map(describe)
                        .collect();
                    let is_picked = picked
                        .as_ref()
                        .is_some_and(|it| it.frame.tick == frame.tick);
                    let row = egui::Button::selectable(
                        is_picked,
                        format!("{}  {}", frame.tick.0, events.join("; ")),
                    );
                    if ui.add(row.truncate()).clicked() {
                        *picked = pages.pick(frame.tick);
                    }
                }
            });
            ui.separator();
            egui::ScrollArea::vertical()
                .id_salt("picked")
                .auto_shrink(false)
                .show(ui, |ui| match &*picked {
                    Some(picked) => details(ui, picked, &mut filter),
                    None => _ = ui.label("Pick a frame to see each object before and after it."),
                });
        });
    Ok(())
}

fn details(ui: &mut Ui, Picked { frame, before }: &Picked, filter: &mut Filter) {
    for event in &frame.context {
        ui.horizontal_wrapped(|ui| {
            ui.label(describe(event));
            let fields = json!(event);
            let link = ["attack", "missile", "flare"]
                .into_iter()
                .find_map(|it| fields[it].as_str());
            if let Some(link) = link.filter(|link| ui.link(format!("all of {link}")).clicked()) {
                *filter = Filter {
                    object: link.into(),
                    ..default()
                };
            }
        });
    }
    let is_wanted = |id: &ObjectId| {
        id.to_string().contains(&filter.object)
            || !before
                .iter()
                .any(|(id, _)| id.to_string().contains(&filter.object))
    };
    for (id, old) in before.iter().filter(|(id, _)| is_wanted(id)) {
        let (old, new) = (json!(old), json!(frame.changed.get(id)));
        egui::CollapsingHeader::new(id.to_string())
            .default_open(before.len() < 4)
            .show(ui, |ui| {
                for (part, value) in new.as_object().into_iter().flatten() {
                    ui.strong(part);
                    ui.colored_label(BRASS, format!("before  {}", brief(&old[part])));
                    ui.colored_label(SEA_GREEN, format!("after  {}", brief(value)));
                }
                if new.is_null() {
                    ui.colored_label(BRASS, format!("removed. It was {}", brief(&old)));
                }
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};
    use crate::rules::Opening;
    use crate::rules::stage::Stage;
    use crate::session::Session;
    use crate::session::bot::{Bot, BotKind};

    #[test]
    fn a_hit_is_found_by_kind_and_object_and_leads_to_its_telegraph_and_the_health_before_it() {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let opening = Opening::of(Stage::load("slipway", &content).unwrap().into(), 0);
        let (mut session, mut bot) = (
            Session::start(content, opening, None).unwrap(),
            Bot::new(BotKind::Idle, 0),
        );
        let (mut pages, mut cursor) = (FrameList::default(), Cursor::default());
        let mut is_hit = false;
        while !is_hit {
            session.tick(bot.input(&session)).unwrap();
            session
                .history()
                .read(&mut cursor)
                .for_each(|it| pages.add(it.clone()));
            is_hit = session.history().player().health.points < 100;
        }
        let find = |object: &str, kind: &str| {
            let filter = Filter {
                object: object.into(),
                kind: kind.into(),
                ..default()
            };
            pages
                .frames()
                .filter(|it| filter.takes(it))
                .collect::<Vec<_>>()
        };
        let [hit] = find("player", "damage")[..] else {
            panic!("there is one hit")
        };
        let attack = hit
            .context
            .iter()
            .find_map(|it| json!(it)["attack"].as_str().map(str::to_owned))
            .unwrap();
        assert!(matches!(find(&attack, "telegraph")[..], [telegraph] if telegraph.tick < hit.tick));
        let picked = pages.pick(hit.tick).unwrap();
        let (_, player) = picked.before.iter().find(|(id, _)| id.is_player()).unwrap();
        assert_eq!(player.as_ref().unwrap().health.unwrap().points, 100);
    }
}
