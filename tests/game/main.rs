//! Skerry's tests, in one binary so that the engine is linked once. Each gives the game input and
//! looks at what a player would notice.

mod access;
mod audit;
mod baking;
mod bare_hands;
mod battering;
mod bindings;
mod body;
mod checks;
mod cli;
mod comfort;
mod content;
mod crowds;
#[cfg(target_os = "linux")]
mod desktop;
mod doctor;
mod dry_runs;
#[cfg(target_os = "linux")]
mod editors;
mod export;
mod fairness;
mod fender;
mod files;
mod first_level;
mod fixtures;
mod game;
mod gunners;
mod hands;
mod harness;
#[cfg(target_os = "linux")]
mod headset;
mod hearing;
mod human;
mod languages;
mod layers;
mod lettering;
mod levels;
mod maps;
mod mechanisms;
mod models;
mod mods;
mod person;
mod promises;
mod questionnaires;
mod recordings;
mod reloading;
mod replays;
mod reports;
mod riveter;
mod runtime;
mod saves;
mod scenarios;
mod scenes;
mod scoring;
mod senses;
mod settings;
#[cfg(target_os = "linux")]
mod sound;
mod statistics;
mod stealth;
mod steering;
mod story;
mod studies;
mod tactics;
mod terns;
#[cfg(target_os = "linux")]
mod together;
mod trees;
mod trials;
mod tutorial;
mod updates;
mod user_files;
#[cfg(target_os = "linux")]
mod videos;
mod warden;
mod watch;
mod watchman;
mod wild_hands;
mod worlds;
