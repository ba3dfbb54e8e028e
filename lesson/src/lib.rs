//! Reads a lesson: [`markdown`] cuts the file into blocks, [`fences`] reads those that are not prose, and this puts them
//! on pages. docs/teaching.md has the format.

#[macro_use]
extern crate glasskey_language;

mod fences;
mod markdown;
mod mistakes;
#[cfg(test)]
mod tests;

use glasskey_protocol::lesson::{Exercise, LARGEST, Lesson, Mistake, Page, Part};
use glasskey_protocol::transcript::cue::{Cue, without_console};
use markdown::{Block, Fence, both};
use mistakes::{Result, Text, mistake};

const PROGRAMS: [(&str, &str); 3] = [("java", "Java"), ("go", "Go"), ("python", "Python")];

/// Every mistake is reported, in the order of their lines.
pub fn read(file: impl AsRef<[u8]>) -> std::result::Result<Lesson, Vec<Mistake>> {
    let file = file.as_ref();
    if file.len() > LARGEST {
        return Err(vec![mistake(1, Text::too_large)]);
    }
    let line_at = |at| file[..at].split(|&byte| byte == b'\n').count();
    let file = str::from_utf8(file).map_err(|error| vec![mistake(line_at(error.valid_up_to()), Text::not_utf8)])?;
    let file = file.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    markdown::check_cells(&file).map_err(|mistake| vec![mistake])?;
    let mut draft = Draft::default();
    let mut mistakes: Vec<_> =
        markdown::blocks(&file).into_iter().filter_map(|block| block.and_then(|it| draft.add(it)).err()).collect();
    mistakes.extend(draft.end_page().err());
    if draft.lesson.title[0].is_empty() {
        mistakes.push(mistake(1, Text::untitled));
    }
    mistakes.sort_by_key(|mistake| mistake.line);
    if mistakes.is_empty() { Ok(draft.lesson) } else { Err(mistakes) }
}

/// For web/js/runtime/lessons.js: what [`read`] returns, in postcard.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = readLesson)]
pub fn read_lesson(file: &[u8]) -> Vec<u8> {
    postcard::to_allocvec(&read(file)).expect("a lesson is plain data")
}

#[derive(Default)]
struct Draft {
    lesson: Lesson,
    page: Page,
    /// The line of the first fence of the page's exercise, and the kinds that it has had.
    exercise: Option<(usize, Vec<String>)>,
}

impl Draft {
    fn add(&mut self, block: Block) -> Result<()> {
        match block {
            Block::Title(line, _) if !self.lesson.title[0].is_empty() => return Err(mistake(line, Text::retitled)),
            Block::Title(_, title) => self.lesson.title = both(&title),
            // What comes before the first heading opens the first page.
            Block::Heading(title) if self.lesson.pages.is_empty() && self.page.title[0].is_empty() => {
                self.page.title = both(&title);
            }
            Block::Heading(title) => {
                let ended = self.end_page();
                self.page.title = both(&title);
                return ended;
            }
            Block::Setting(_, name) if name == "paused" => self.lesson.is_paused = true,
            Block::Setting(line, _) => return Err(mistake(line, Text::unknown_setting)),
            Block::Prose(prose) => self.page.parts.push(Part::Prose(prose)),
            Block::Fence(fence) => return self.add_fence(&fence),
        }
        Ok(())
    }

    fn add_fence(&mut self, fence: &Fence) -> Result<()> {
        let Page { parts, cues, .. } = &mut self.page;
        match &*fence.kind {
            "redis" => {
                let first = cues.len();
                cues.extend(fences::cues(fence)?);
                parts.push(Part::Commands(first..cues.len()));
            }
            "question" => parts.push(Part::Question(fences::question(fence)?)),
            "interview" => parts.push(fences::interview(fence)?),
            kind if let Some((_, name)) = PROGRAMS.iter().find(|(own, _)| *own == kind) => {
                let program = (name.to_string(), fence.text.trim_end().into());
                match parts.last_mut() {
                    Some(Part::Programs(all)) if all.iter().all(|(other, _)| other != name) => all.push(program),
                    _ => parts.push(Part::Programs(vec![program])),
                }
            }
            _ => return self.add_to_exercise(fence),
        }
        Ok(())
    }

    fn add_to_exercise(&mut self, fence: &Fence) -> Result<()> {
        let (_, kinds) = self.exercise.get_or_insert((fence.line, Vec::new()));
        if kinds.contains(&fence.kind) && !matches!(&*fence.kind, "hint" | "wrong") {
            return Err(mistake(fence.line, Text::second_exercise));
        }
        kinds.push(fence.kind.clone());
        let exercise = self.page.exercise.get_or_insert_default();
        match &*fence.kind {
            "setup" => exercise.setup = fences::cues(fence)?,
            "hint" => exercise.hints.push(markdown::prose(&fence.text, fence.line + 1)?),
            "solution" => exercise.solution = fences::cues(fence)?,
            "wrong" => exercise.wrong.push(fences::cues(fence)?),
            _ => {
                self.page.parts.push(Part::Exercise);
                exercise.checks = fences::checks(fence)?;
            }
        }
        Ok(())
    }

    fn end_page(&mut self) -> Result<()> {
        let page = std::mem::take(&mut self.page);
        let Exercise { setup, solution, .. } = page.exercise.clone().unwrap_or_default();
        let casts = [[&page.cues[..], &solution].concat(), setup];
        let extra = casts.iter().find_map(|cues| without_console(cues)).map(|&Cue { line, .. }| line);
        self.lesson.pages.push(page);
        match (self.exercise.take(), extra) {
            (Some((line, kinds)), _) if kinds.iter().all(|kind| kind != "check") => Err(mistake(line, Text::unchecked)),
            (_, Some(line)) => Err(mistake(line, Text::crowded)),
            _ => Ok(()),
        }
    }
}
