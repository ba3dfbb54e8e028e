//! What stands under a picture: its controls, its legend and its log.

use crate::controls::{Look, button, is_composing, pager, problem, select, tag, toggle};
use crate::i18n::Language;
use glasskey_drawings::{Act, Control, Field, Log, Submit};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

strings! {
    legend: "Legend", "图例";
}

/// A choice of more than this many is a list that drops down.
const MOST_IN_A_ROW: usize = 8;

/// The form that was refused, by its first button, and why.
pub type Complaint = (&'static str, String);

pub struct Panel<'a> {
    pub language: Language,
    pub onact: &'a Callback<Act>,
    pub complaint: Option<&'a Complaint>,
    pub oncomplaint: &'a Callback<Complaint>,
}

impl Panel<'_> {
    pub fn html(&self, controls: &[Control]) -> Html {
        let mut keys: Vec<String> = Vec::new();
        let keyed = controls.iter().map(|control| {
            let (class, name, content) = self.control(control);
            // A key keeps a field's text and the focus while the controls around it come and go.
            let mut key = [class, name].concat();
            while keys.contains(&key) {
                key.push('+');
            }
            keys.push(key.clone());
            html! { <div {key} {class}>{content}</div> }
        });
        let keyed: Html = keyed.collect();
        html! { <div class="gk-controls">{keyed}</div> }
    }

    fn acting(&self, act: &Act) -> Callback<MouseEvent> {
        let act = act.clone();
        self.onact.reform(move |_| act.clone())
    }

    fn control(&self, control: &Control) -> (&'static str, &'static str, Html) {
        match control {
            Control::Button(label, act) => ("gk-control", "", button(Look::Plain, None, label, self.acting(act))),
            Control::Choice(name, options, chosen) if options.len() > MOST_IN_A_ROW => {
                let (acts, places) = (options.clone(), Vec::from_iter(0..options.len() as u32));
                let label = |at| options.get(at as usize).map(|(label, _)| label.clone()).unwrap_or_default();
                let onpick = self.onact.reform(move |at: u32| acts[at as usize].1.clone());
                let list = select(name, &places, *chosen as u32, &label, onpick);
                ("gk-control", name, [tag("span", "", name), list].into_iter().collect())
            }
            Control::Choice(name, options, chosen) => {
                let options =
                    options.iter().enumerate().map(|(at, (label, act))| toggle(label, at == *chosen, self.acting(act)));
                let options = html! { <div class="gk-options" role="group" aria-label={*name}>{for options}</div> };
                ("gk-control", name, [tag("span", "", name), options].into_iter().collect())
            }
            Control::Form(fields, submits) => {
                let name = submits.first().map_or("", |submit| submit.label);
                ("gk-control gk-form", name, self.form(name, fields, submits))
            }
            &Control::Pager { first, count, len, unit } => {
                ("gk-wide", "", pager(self.language, first, count, len, unit, &self.onact.reform(Act::Go)))
            }
        }
    }

    fn form(&self, name: &'static str, fields: &[Field], submits: &[Submit]) -> Html {
        let submitting = |submit: &Submit| {
            let (read, onact, oncomplaint) = (submit.act.clone(), self.onact.clone(), self.oncomplaint.clone());
            Callback::from(move |event: Event| match read(&texts(&event).unwrap_or_default()) {
                Ok(act) => onact.emit(act),
                Err(message) => oncomplaint.emit((name, message)),
            })
        };
        let enter = submits.first().map(submitting).unwrap_or_default();
        let onkeydown = Callback::from(move |event: KeyboardEvent| {
            if event.key() == "Enter" && !is_composing(&event) {
                enter.emit(Event::clone(&event));
            }
        });
        let complaint = self.complaint.filter(|(form, _)| *form == name);
        let field = |Field { label, example }: &Field| {
            html! {
                <label>
                    {tag("span", "", label)}
                    <input class="gk-field" type="text" dir="auto" placeholder={example.clone()} autocomplete="off"
                        autocapitalize="off" spellcheck="false" aria-invalid={complaint.map(|_| "true")} onkeydown={&onkeydown} />
                </label>
            }
        };
        let submit = |submit: &Submit| {
            button(Look::Plain, None, submit.label, submitting(submit).reform(|event: MouseEvent| Event::clone(&event)))
        };
        let parts: [Html; 3] = [
            fields.iter().map(field).collect(),
            html! { <div class="gk-control">{for submits.iter().map(submit)}</div> },
            complaint.map(|(_, message)| problem(message)).unwrap_or_default(),
        ];
        parts.into_iter().collect()
    }
}

/// What the fields hold, or else their examples, in the form where `event` happened.
fn texts(event: &Event) -> Option<Vec<String>> {
    let inputs =
        event.target_unchecked_into::<Element>().closest(".gk-form").ok()??.query_selector_all("input").ok()?;
    let text = |at| {
        let input: HtmlInputElement = inputs.get(at)?.unchecked_into();
        Some(Some(input.value()).filter(|typed| !typed.is_empty()).unwrap_or_else(|| input.placeholder()))
    };
    (0..inputs.length()).map(text).collect()
}

pub fn legend(language: Language, entries: &[(&'static str, &'static str)]) -> Html {
    let entry = |&(class, meaning): &(&'static str, &'static str)| {
        html! {
            <li>
                <svg class="gk-scene" width="14" height="12" aria-hidden="true"><rect {class} x="1" y="1" width="12" height="10" /></svg>
                {meaning}
            </li>
        }
    };
    html! { <ul class="gk-legend" aria-label={Text(language).legend()} hidden={entries.is_empty()}>{for entries.iter().map(entry)}</ul> }
}

pub fn log(Log { name, columns, rows }: &Log) -> Html {
    let row = |cell: &'static str, texts: &mut dyn Iterator<Item = &str>| {
        html! { <tr>{for texts.map(|text| tag(cell, "", text))}</tr> }
    };
    html! {
        <table class="gk-table gk-story-log" aria-label={*name} hidden={rows.is_empty()}>
            <thead>{row("th", &mut columns.iter().copied())}</thead>
            <tbody>{for rows.iter().map(|cells| row("td", &mut cells.iter().map(String::as_str)))}</tbody>
        </table>
    }
}
