//! Whether recorded objects can be shown or played with this content, which may not be what they
//! were recorded with.

use super::Content;
use super::timeline::Timeline;
use crate::state::{Object, ObjectId, Objects};

impl Content {
    /// Looks at those of `objects` that have these ids, and says what any needs that is not here.
    pub fn check_fit<'a>(
        &self,
        objects: &Objects,
        ids: impl IntoIterator<Item = &'a ObjectId>,
    ) -> Result<(), String> {
        let mut found = ids
            .into_iter()
            .filter_map(|id| Some((id, self.lack(objects.get(id)?)?)));
        found.next().map_or(Ok(()), |(id, lack)| {
            Err(format!("it was made with other content: `{id}` needs {lack}; give the same --assets as it had"))
        })
    }

    fn lack(&self, it: &Object) -> Option<String> {
        let needs =
            |noun, name: &String, is_here: bool| (!is_here).then(|| format!("the {noun} `{name}`"));
        let enemy = it.enemy.as_ref().and_then(|enemy| {
            let weapon = it
                .attack
                .as_ref()
                .and_then(|attack| Some(attack.blow.as_ref()?.weapon));
            let archetype = self.archetypes.get(&enemy.archetype);
            needs(
                "archetype",
                &enemy.archetype,
                archetype.is_some_and(|it| weapon.is_none_or(|index| index < it.weapons.len())),
            )
        });
        let scene = it.scene.as_ref().and_then(|scene| {
            let is_cast = |it: &Timeline| it.roles().all(|role| scene.cast.contains_key(&**role));
            let timeline = self.timelines.get(&scene.timeline);
            needs("timeline", &scene.timeline, timeline.is_some_and(is_cast))
        });
        let thing = it
            .thing
            .as_ref()
            .and_then(|it| needs("thing", &it.kind, self.things.contains_key(&it.kind)));
        let prefab = it.trigger.as_ref().and_then(|it| it.prefab.as_ref());
        let prefab = prefab.and_then(|name| needs("prefab", name, self.prefabs.contains_key(name)));
        let pickup = it.trigger.as_ref().and_then(|it| it.thing.as_ref());
        let pickup = pickup.and_then(|name| needs("thing", name, self.things.contains_key(name)));
        let fixture = it.fixture.as_ref().and_then(|it| {
            let name = it
                .prefab
                .clone()
                .unwrap_or_else(|| format!("{:?}", it.kind));
            needs(
                "fixture",
                &name,
                self.mechanisms.get(it.kind, it.prefab.as_ref()).is_some(),
            )
        });
        enemy.or(scene).or(thing).or(prefab).or(pickup).or(fixture)
    }
}
