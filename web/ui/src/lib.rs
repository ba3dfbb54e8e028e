//! The page. It draws what a workspace tells it over a `MessagePort`, and links none of the engine.
//!
//! Two rules let it run inside other people's pages. Nothing is global: state lives in Yew contexts under one
//! root element. And nothing has a `style` attribute, which a strict CSP refuses: use a class, an SVG attribute
//! or [`controls::use_css`].

#[macro_use]
extern crate glasskey_language;

mod clock;
mod commands;
mod console;
mod controls;
mod countdown;
mod download;
mod editors;
mod example;
mod files;
#[cfg(test)]
mod garbling;
mod guide;
mod history;
mod i18n;
mod inspector;
mod keys;
mod labs;
mod lessons;
mod links;
mod monitor;
mod mount;
mod preferences;
mod presenter;
mod programs;
mod reference;
mod rest;
mod same;
mod selection;
mod share;
mod shell;
mod spaces;
mod texts;
mod theme;
mod timer;
mod transfer;
mod visualizers;
mod workspace;

use glasskey_language::readable;
