//! The real binary in a real window, under Xvfb.

mod menus;
mod playing;
mod simulator;
mod tools;
