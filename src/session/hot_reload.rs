//! Hot reload. It carries a run over to content that has been edited, and whatever the edit did not touch goes on as it was.

use std::sync::Arc;

use super::Session;
use super::world::{GameWorld, is_story};
use crate::content::Content;
use crate::history::Record;
use crate::rules::stage::Stage;
use crate::rules::{Opening, Rules};
use crate::state::parts::CutsceneState;
use crate::state::{Object, ObjectId, Objects};

/// Content and levels that have been read again.
pub struct HotReload {
    pub content: Arc<Content>,
    stages: Vec<Arc<Stage>>,
}

impl HotReload {
    /// It takes as long as building the levels does. A story's side levels are those that there now are.
    pub fn read(old: &Content, stages: &[Arc<Stage>], route: &[String]) -> anyhow::Result<Self> {
        let content = Arc::new(Content::load(old.files.clone())?);
        let again = |stage: &Arc<Stage>| match &stage.level.file {
            Some(file) => Stage::load(&file.to_string_lossy(), &content),
            None => Stage::recorded(&stage.source(), &content),
        };
        let own = stages
            .iter()
            .filter(|it| !is_story(route) || route.contains(&it.level.name));
        let side = content
            .side_levels()
            .into_iter()
            .filter(|it| is_story(route) && !route.contains(it));
        let stages = own
            .map(again)
            .chain(side.map(|name| Stage::load(&name, &content)));
        Ok(Self {
            stages: stages
                .map(|it| it.map(Arc::new))
                .collect::<Result<_, _>>()?,
            content,
        })
    }
}

impl Session {
    /// After an error, nothing has changed. The recording goes on, with a new header.
    pub fn hot_reload(&mut self, HotReload { content, stages }: HotReload) -> anyhow::Result<()> {
        let (mut state, _) = self.history.join();
        let [before, after] = [(&self.content, self.stages()), (&content, &stages[..])]
            .map(|(content, stages)| fresh_objects(content, stages, &state.level));
        let is_kept = |id: &ObjectId| {
            id.is_player() || *id == ObjectId::game() || placed(&before, id) == placed(&after, id)
        };
        state.objects.retain(|id, _| is_kept(id));
        state.objects.extend(
            after
                .iter()
                .filter(|(id, _)| !is_kept(id))
                .map(|(id, it)| (id.clone(), it.clone())),
        );

        let is_edited = |path: &str| {
            let path = path.to_lowercase();
            self.content.manifest.get(&path) != content.manifest.get(&path)
        };
        for (id, object) in &mut state.objects {
            let archetype = object
                .enemy
                .as_ref()
                .and_then(|it| Some((&it.archetype, content.archetypes.get(&it.archetype)?)));
            if let Some(fresh) = after.get(id)
                && archetype.is_some_and(|(name, it)| {
                    is_edited(&format!("enemies/{name}.toml")) || is_edited(&it.tree_path)
                })
            {
                (object.ai, object.attack) = (fresh.ai.clone(), fresh.attack.clone());
                if object.health.is_some_and(|it| it.is_alive()) {
                    object.health = fresh.health;
                }
            }
            if object
                .scene
                .as_ref()
                .is_some_and(|it| is_edited(&format!("timelines/{}.toml", it.timeline)))
            {
                object.cutscene_state = Some(CutsceneState::Waiting);
            }
        }
        let (route, profiler) = (self.rules.route().to_vec(), self.profiler().clone());
        let has_been_played = self.has_been_played;
        *self = Self::resume(
            GameWorld {
                content,
                stages,
                route,
            },
            &state,
            || Ok(self.recorder.take()),
        )?;
        self.has_been_played = has_been_played;
        self.rules.share_profiler(profiler);
        Ok(())
    }
}

/// What a level's own entry says of an object, less what comes of its kind.
fn placed(objects: &Objects, id: &ObjectId) -> Option<Object> {
    Some(Object {
        ai: None,
        health: None,
        ..Object::clone(objects.get(id)?)
    })
}

/// A level's objects as it begins.
fn fresh_objects(content: &Arc<Content>, stages: &[Arc<Stage>], level: &str) -> Objects {
    let stage = stages.iter().find(|it| it.level.name == level);
    match stage.map(|it| Rules::new(content.clone(), Opening::of(it.clone(), 0)).1) {
        Some(Record::Start(start)) => start.objects,
        _ => Objects::new(),
    }
}
