//! The classes of entity. The editor's definitions and the importer both come from this one table.

use crate::content::Content;

/// How a key's value is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueKind {
    Text,
    Number,
    Whole,
    Flag,
    /// Names, with commas between.
    Names,
    /// Another entity's name, to which the editor draws a line.
    Link,
}

/// Its name, which is the same as in a level's own file, its default, and what it is for.
pub(super) type ClassKey = (&'static str, ValueKind, &'static str, &'static str);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Start,
    Light,
    Waypoint,
    Cover,
    Tern,
    Post,
    Enemy,
    Thing,
    Fixture,
    Prefab,
    Pickup,
    Trigger,
    Prop,
    Sign,
    Scene,
    Objective,
}

pub(super) struct Class {
    pub name: String,
    pub role: Role,
    /// The archetype, kind, prefab or effect that it stands for.
    pub subject: String,
    /// The prefab that gives its size.
    pub prefab: Option<String>,
}

impl Role {
    /// Whether a level knows it by name.
    pub fn is_named(self) -> bool {
        use Role::*;
        matches!(
            self,
            Waypoint | Enemy | Thing | Fixture | Pickup | Trigger | Prop | Scene
        )
    }
}

impl Class {
    pub fn keys(&self) -> &'static [ClassKey] {
        use ValueKind::*;
        match (self.role, &self.subject[..]) {
            (Role::Light, _) => &[
                ("power", Number, "2.5", "Brightness close by"),
                ("reach_m", Number, "9", "Where its light ends, in metres"),
                (
                    "halo_m",
                    Number,
                    "0",
                    "The width of the glow round it, in metres",
                ),
            ],
            (Role::Waypoint, _) => &[("target", Link, "", "The next waypoint")],
            (Role::Enemy, _) => &[
                ("target", Link, "", "The first waypoint of its patrol"),
                ("wakes", Names, "", "It sleeps until these conditions hold"),
            ],
            (Role::Fixture, "lift" | "ladder") => {
                &[("rise_m", Number, "3", "Its height, in metres")]
            }
            (Role::Fixture, _) => &[
                ("drives", Link, "", "The door or lift that it works"),
                ("key", Link, "", "The pickup that unlocks it"),
                (
                    "needs",
                    Names,
                    "",
                    "It does not move until these conditions hold",
                ),
            ],
            (Role::Prefab, _) => &[("solid", Flag, "1", "Whether it stops bodies and sight")],
            (Role::Pickup, "flares") => &[
                ("amount", Whole, "4", "Flares"),
                ("prefab", Text, "flare-tin", "How it looks"),
            ],
            (Role::Pickup, "health") => &[
                ("amount", Whole, "50", "Health"),
                ("prefab", Text, "medicine-chest", "How it looks"),
            ],
            (Role::Pickup, _) => &[("prefab", Text, "key", "How it looks")],
            (Role::Trigger, "hurt") => &[
                ("amount", Whole, "8", "Damage, twice a second"),
                ("prefab", Text, "burning-oil", "How it looks"),
            ],
            (Role::Prop, _) => &[
                ("prefab", Text, "", "How it looks"),
                ("animation", Text, "", "Its file in animations"),
                ("look", Text, "", "solid or echo"),
                (
                    "hidden",
                    Flag,
                    "0",
                    "Whether it waits for a scene to show it",
                ),
            ],
            (Role::Sign, _) => &[
                ("text", Text, "Sign", "What it says"),
                ("width_m", Number, "1", "Its width, in metres"),
            ],
            (Role::Scene, _) => &[
                (
                    "timeline",
                    Text,
                    "",
                    "Its file in timelines, whose roles are objects of the same names",
                ),
                ("when", Names, "", "It plays once these conditions hold"),
            ],
            (Role::Objective, _) => &[
                ("order", Whole, "1", "The lowest comes first"),
                ("text", Text, "Go on", "What the wrist says"),
                ("hint", Text, "", "For a player who is stuck"),
                ("reach", Link, "", "A trigger"),
                ("defeat", Names, "", "Or enemies"),
                ("when", Names, "", "Or conditions"),
            ],
            _ => &[],
        }
    }
}

pub(super) fn all(content: &Content) -> Vec<Class> {
    let class = |name: &str, role, subject: &str, prefab: Option<&String>| Class {
        name: name.replace(|it: char| !it.is_alphanumeric(), "_"),
        role,
        subject: subject.into(),
        prefab: prefab.cloned(),
    };
    let plain = [
        ("skerry_start", Role::Start),
        ("light", Role::Light),
        ("waypoint", Role::Waypoint),
        ("cover", Role::Cover),
        ("tern", Role::Tern),
        ("gunner_post", Role::Post),
        ("prop", Role::Prop),
        ("sign", Role::Sign),
        ("scene", Role::Scene),
        ("objective", Role::Objective),
    ];
    let mut classes: Vec<Class> = plain.map(|(name, role)| class(name, role, "", None)).into();
    let mut add = |prefix: &str, role, subject: &str, prefab| {
        classes.push(class(&format!("{prefix}_{subject}"), role, subject, prefab))
    };
    ["zone", "checkpoint", "hurt"]
        .into_iter()
        .for_each(|it| add("trigger", Role::Trigger, it, None));
    ["item", "flares", "health"]
        .into_iter()
        .for_each(|it| add("pickup", Role::Pickup, it, None));
    content
        .archetypes
        .keys()
        .for_each(|name| add("enemy", Role::Enemy, name, None));
    for (name, kind) in content
        .things
        .iter()
        .filter(|(_, kind)| kind.tool.is_none())
    {
        add("thing", Role::Thing, name, Some(&kind.prefab));
    }
    for (kind, mechanism) in &content.mechanisms.kinds {
        add(
            "fixture",
            Role::Fixture,
            &format!("{kind:?}").to_lowercase(),
            Some(&mechanism.prefab_name),
        );
    }
    content
        .prefabs
        .keys()
        .for_each(|name| add("prefab", Role::Prefab, name, Some(name)));
    classes
}
