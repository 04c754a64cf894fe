//! `tuning.toml`: the numbers that shape play. That file explains each one.

use serde::Deserialize;

use super::{ContentError, Files, unknown};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub game: GameTuning,
    pub body: BodyTuning,
    pub sticks: StickTuning,
    pub teleport: TeleportTuning,
    pub hands: HandTuning,
    pub pistol: PistolTuning,
    pub hook: HookTuning,
    pub comfort: ComfortTuning,
    pub dose: DoseTuning,
}

impl Tuning {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let source = files.read("tuning.toml")?;
        let tuning: Self = source.toml_of_positives()?;
        // Anywhere else a name that is not a level's would be taken for a path.
        let (game, levels) = (&tuning.game, files.levels());
        let names = game.story().chain([game.practice_level.to_lowercase()]);
        // A recording carries only the levels that it could enter.
        let missing = names
            .filter(|name| !levels.contains_key(name) && files.carried().is_none())
            .map(|name| {
                let at = source.text().to_ascii_lowercase().find(&name).unwrap_or(0);
                source
                    .at(at..at)
                    .error(unknown("level", name, levels.keys()))
            });
        ContentError::unless_none(missing).map(|()| tuning)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameTuning {
    pub first_level: String,
    /// Those that follow the first, in order.
    #[serde(default)]
    pub later_levels: Vec<String>,
    /// Where the menu is, before the first.
    pub home_level: Option<String>,
    pub practice_level: String,
    pub lives: u8,
    pub health: u16,
    pub objective_score: u16,
    pub hazard_interval_s: f32,
    pub panel_guard_s: f32,
    pub hint_after_s: f32,
}

impl GameTuning {
    /// The levels that lead one to the next, from the home level if there is one.
    pub fn story(&self) -> impl Iterator<Item = String> {
        self.home_level
            .iter()
            .map(|name| name.to_lowercase())
            .chain(self.chapters())
    }

    pub fn chapters(&self) -> impl Iterator<Item = String> {
        [&self.first_level]
            .into_iter()
            .chain(&self.later_levels)
            .map(|name| name.to_lowercase())
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyTuning {
    pub height_m: f32,
    pub radius_m: f32,
    pub step_m: f32,
    pub slope_deg: f32,
    pub gravity_m_s2: f32,
    pub gap_m: f32,
    pub eyes_m: f32,
    pub lowest_eyes_m: f32,
    pub highest_eyes_m: f32,
    pub crouch_m: f32,
    pub origin_jump_m: f32,
    pub turned_origin_jump_m: f32,
    pub lean_m: f32,
    pub floor_follow_m_s: f32,
    pub wading_depth_m: f32,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StickTuning {
    pub dead_zone: f32,
    pub engage: f32,
    pub release: f32,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeleportTuning {
    pub range_m: f32,
    pub arc_m_s: f32,
    pub pace_m_s: f32,
    pub dash_m_s: f32,
    pub detour_m: f32,
    pub drop_m: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PistolTuning {
    pub flares: u8,
    pub capacity: u8,
    pub chambers: u8,
    pub reload_s: f32,
    pub automatic_reload_s: f32,
    pub damage: u16,
    pub interval_s: f32,
    pub flare_m_s: f32,
    pub flare_drop_m_s2: f32,
    pub flare_radius_m: f32,
    pub burn_s: f32,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComfortTuning {
    pub blink_s: f32,
    pub arrival_fade_s: f32,
    pub wall_fade_from_m: f32,
    pub wall_fade_full_m: f32,
    pub vignette_full_m_s: f32,
    pub vignette_full_deg_s: f32,
    pub vignette_open_s: f32,
    pub vignette_clear_deg: f32,
    pub vignette_tightening: f32,
    pub missed_share: f32,
    pub fall_fade_from_m_s: f32,
    pub fall_fade_full_m_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HandTuning {
    pub press: f32,
    pub release: f32,
    pub reach_m: f32,
    pub use_m: f32,
    pub pull_m: f32,
    pub flick_m_s: f32,
    pub flick_rad_s: f32,
    pub flight_s: f32,
    pub let_go_m: f32,
    pub tool_return_s: f32,
    pub lift_m_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HookTuning {
    pub damage: u16,
    pub strike_m_s: f32,
    pub interval_s: f32,
    pub guard_m: f32,
    pub stagger_s: f32,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoseTuning {
    pub metres_per_unit: f32,
    pub degrees_per_unit: f32,
    pub decay_s: f32,
    pub high: f32,
    pub settled: f32,
}
