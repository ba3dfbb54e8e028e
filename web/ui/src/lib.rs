//! The page. It draws what a workspace tells it over a `MessagePort`, and links none of the engine.
//!
//! Two rules let it run inside other people's pages. Nothing is global: state lives in Yew contexts under one
//! root element. And nothing has a `style` attribute, which a strict CSP refuses: use a class, an SVG attribute
//! or [`controls::use_css`].

#[macro_use]
extern crate glasskey_language;

mod clock;
pub mod console;
pub mod controls;
mod countdown;
pub mod editors;
mod example;
pub mod files;
mod guide;
mod history;
pub mod i18n;
pub mod inspector;
pub mod keys;
mod labs;
mod lessons;
mod monitor;
mod mount;
mod preferences;
pub mod presenter;
mod programs;
mod reference;
mod rest;
pub mod selection;
pub mod share;
mod shell;
pub mod spaces;
pub mod theme;
mod visualizers;
pub mod workspace;

use glasskey_language::readable;
