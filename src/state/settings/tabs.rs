//! The pages of the settings panel, in a headset and on a monitor.

use super::{ENTRIES, SettingSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsTab {
    Move,
    Turn,
    Body,
    Hands,
    Buttons,
    Reach,
    Fit,
    Sight,
    Sound,
    Hearing,
    Game,
    Display,
    Look,
    Keys,
}

impl SettingsTab {
    pub const IN_A_HEADSET: [Self; 12] = {
        use SettingsTab::*;
        [
            Move, Turn, Body, Hands, Buttons, Reach, Fit, Sight, Sound, Hearing, Game, Display,
        ]
    };
    pub const ON_A_MONITOR: [Self; 6] = {
        use SettingsTab::*;
        [Look, Keys, Move, Sight, Sound, Game]
    };

    /// Its settings. A monitor leaves out what means nothing there.
    pub fn entries(self, is_on_a_monitor: bool) -> impl Iterator<Item = &'static SettingSpec> {
        let own: &[&str] = match self {
            Self::Move if is_on_a_monitor => &[
                "locomotion",
                "walk_speed",
                "run_speed",
                "handedness",
                "reload",
            ],
            Self::Sight if is_on_a_monitor => &[
                "brightness",
                "text_size",
                "flashing",
                "quality",
                "vignette",
                "high_contrast",
            ],
            Self::Sound if is_on_a_monitor => &[
                "volume",
                "effects_volume",
                "voices_volume",
                "ambience_volume",
                "music_volume",
                "speakers",
                "mono",
            ],
            Self::Game if is_on_a_monitor => &[
                "subtitles",
                "captions",
                "language",
                "difficulty",
                "wind_up_stretch",
                "wrist_page",
            ],
            _ => &[],
        };
        ENTRIES
            .iter()
            .filter(move |it| own.contains(&it.key) || own.is_empty() && it.tab == self)
    }
}
