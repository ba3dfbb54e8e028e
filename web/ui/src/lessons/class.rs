//! A lesson in progress: turning its pages, and playing its agenda in the consoles.

use super::agenda::{Agenda, Task, Work};
use super::progress::{Mark, Progress};
use super::{address, course, exercise};
use crate::console::play::{Cue, CueKind, Player, Trouble, clients};
use crate::console::{Desk, MOST_CONSOLES, Runner};
use crate::i18n::Language;
use crate::presenter::{Way, use_clicker, use_presenting};
use crate::rest::within;
use crate::spaces::OpenLesson;
use crate::timer::after;
use glasskey_protocol::lesson::Page;
use glasskey_protocol::words::arguments;
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

strings! {
    first: "This is the lesson's first page.", "这已经是本课的第一页。";
    last: "This is the last page. TUTORIAL and a number opens another lesson.", "这已经是最后一页。输入 TUTORIAL 加编号可以打开其他课程。";
    no_lesson: "No lesson is open. TUTORIAL opens one.", "当前没有打开课程。输入 TUTORIAL 即可开始。";
}

#[derive(Default)]
pub struct State {
    pub mark: Mark,
    agenda: Agenda,
    /// Counts the turns of the page.
    pub turns: usize,
    /// Counts the tasks that were begun or given up, so that the end of an old one starts nothing.
    serial: u32,
    pub is_busy: bool,
    player: Option<Player>,
}

#[derive(Clone)]
pub struct Class {
    pub opened: Rc<OpenLesson>,
    state: Rc<RefCell<State>>,
    desk: Desk,
    update: UseForceUpdateHandle,
}

/// Also gives the consoles the words TUTORIAL, NEXT and PREV, where there `is_course`.
#[hook]
pub fn use_class(opened: Option<Rc<OpenLesson>>, desk: &Desk, is_course: bool) -> Option<Class> {
    let (state, update) = (use_mut_ref(State::default), use_force_update());
    let class = opened.map(|opened| Class { opened, state, desk: desk.clone(), update });
    let has_script = use_presenting().has_script();
    use_clicker(
        class.clone().filter(|_| !has_script).map(|class| Callback::from(move |way| within(|| class.step(way)))),
    );
    let (own, desk) = (class.clone(), desk.clone());
    use_effect_with((), move |()| {
        own.iter().for_each(|class| within(|| class.begin()));
        let (class, speaker) = (own.clone(), desk.clone());
        desk.set_tutor(is_course.then(|| Callback::from(move |line: String| hear(class.as_ref(), &speaker, &line))));
        move || {
            desk.set_tutor(None);
            own.iter().for_each(Class::stop);
        }
    });
    class
}

fn hear(class: Option<&Class>, desk: &Desk, line: &str) -> bool {
    let lowered = line.to_ascii_lowercase();
    let say = |why: fn(Text) -> &'static str| {
        let language: Language = desk.state().language;
        Runner(desk.clone()).say(why(Text(language)).into());
    };
    match (&lowered.split_whitespace().collect::<Vec<_>>()[..], class) {
        (["tutorial", wanted], _) => address::go(wanted),
        (["tutorial" | "next"], None) => resume(()),
        (["prev"], None) => say(Text::no_lesson),
        (["tutorial"], Some(class)) => within(|| class.turn(0)),
        (["next"], Some(class)) => within(|| class.next()).unwrap_or_else(|| say(Text::last)),
        (["prev"], Some(class)) => {
            class.page_number().checked_sub(1).map_or_else(|| say(Text::first), |it| within(|| class.turn(it)))
        }
        _ => {
            class.inspect(|class| within(|| class.note_typed(line)));
            return false;
        }
    }
    true
}

/// Opens the first lesson that is not done.
pub fn resume<T>(_: T) {
    spawn_local(async {
        let (index, progress) = (course::index().await.unwrap_or_default(), Progress::load());
        let entries = course::entries(&index);
        let open = entries.iter().find(|entry| !progress.of(entry.name).is_some_and(|mark| mark.is_done));
        address::go(open.map_or("1", |entry| entry.name));
    });
}

/// A lesson writes keywords in capitals, so only those may be typed in another case.
fn is_same_command(written: &str, typed: &str) -> bool {
    let (Ok(written), Ok(typed)) = (arguments(written.as_bytes()), arguments(typed.as_bytes())) else { return false };
    written.len() == typed.len()
        && written.iter().zip(&typed).all(|(written, typed)| written == typed || *written == typed.to_ascii_uppercase())
}

/// With what follows it, or from the question that it answers. Only the site has lessons, so the document is ours.
fn reveal_last_run() -> Option<()> {
    let run = gloo_utils::document().query_selector_all(".gk-commands > .gk-done").ok()?;
    let last = run.item(run.length().checked_sub(1)?)?.unchecked_into::<Element>();
    let before = last.parent_element()?.previous_element_sibling();
    before.filter(|it| it.matches(".gk-question:has([data-tone])") == Ok(true)).unwrap_or(last).scroll_into_view();
    Some(())
}

/// Scrolls as little as will show it, or its top if it is too tall.
fn reveal_part(selector: &str) -> Option<()> {
    const MARGIN: f64 = 8.0;
    let page = gloo_utils::document().query_selector(".gk-lesson-page").ok()??;
    let (part, room) =
        (page.query_selector(selector).ok()??.get_bounding_client_rect(), page.get_bounding_client_rect());
    let down = (part.bottom() + MARGIN - room.bottom()).max(0.0).min(part.top() - MARGIN - room.top());
    page.scroll_by_with_x_and_y(0.0, down);
    Some(())
}

fn clients_of(page: &Page) -> Vec<String> {
    let solution = page.exercise.iter().flat_map(|exercise| &exercise.solution);
    clients(&page.cues.iter().chain(solution).cloned().collect::<Vec<_>>())
}

impl Class {
    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    pub fn page_number(&self) -> usize {
        self.state().mark.page
    }

    pub fn page(&self) -> &Page {
        &self.opened.lesson.pages[self.page_number()]
    }

    /// On the present page.
    pub fn work(&self) -> Work {
        self.state().agenda.work.get(self.page_number()).cloned().unwrap_or_default()
    }

    pub fn change(&self, change: &mut dyn FnMut(&mut Work)) {
        let page = self.page_number();
        self.state.borrow_mut().agenda.work.get_mut(page).into_iter().for_each(change);
        self.update.force_update();
    }

    /// Makes a change that adds a part to the page, and scrolls to that.
    pub fn show(&self, part: &'static str, mut change: impl FnMut(&mut Work)) {
        self.change(&mut change);
        after(0, move || _ = reveal_part(part));
    }

    pub fn acting<T: 'static>(&self, act: impl Fn(&Self) + 'static) -> Callback<T> {
        let class = self.clone();
        Callback::from(move |_| act(&class))
    }

    /// One that is done opens at its start.
    fn begin(&self) {
        let pages = self.opened.lesson.pages.len();
        let mark = Progress::load().of(&self.opened.name).cloned().unwrap_or_default();
        let page = if mark.is_done { 0 } else { mark.page.min(pages - 1) };
        *self.state.borrow_mut() = State { mark, agenda: Agenda::new(pages), ..State::default() };
        self.turn(page);
    }

    fn stop(&self) {
        let mut state = self.state.borrow_mut();
        state.agenda.give_up();
        (state.player, state.is_busy) = (None, false);
        state.serial += 1;
    }

    pub fn turn(&self, page: usize) {
        self.stop();
        let mut state = self.state.borrow_mut();
        (state.mark.page, state.turns) = (page, state.turns + 1);
        let is_bare = self.opened.lesson.pages[page].exercise.is_some() && !state.agenda.work[page].is_set_up;
        state.agenda.arrive(&self.opened.lesson.pages, page);
        drop(state);
        self.keep_mark();
        self.enqueue(is_bare.then_some(Task::SetUp).into_iter().collect());
    }

    /// Turns the page, or opens the next lesson. None if there is neither.
    pub fn next(&self) -> Option<()> {
        match self.page_number() + 1 {
            page if page < self.opened.lesson.pages.len() => self.turn(page),
            _ => address::go(&self.opened.next.as_ref()?.0),
        }
        Some(())
    }

    /// A clicker runs the page's commands one by one, and then turns it.
    fn step(&self, way: Way) {
        let (page, ran) = (self.page_number(), self.work().ran);
        match way {
            Way::On if ran < self.page().cues.len() => {
                self.run(ran..ran + 1);
                after(0, || _ = reveal_last_run());
            }
            Way::On if page + 1 < self.opened.lesson.pages.len() => self.turn(page + 1),
            Way::Back if page > 0 => self.turn(page - 1),
            _ => {}
        }
    }

    /// A lesson is done when its exercises are, or if it has none at its last page.
    fn keep_mark(&self) {
        let (pages, mark) = (&self.opened.lesson.pages, &mut self.state.borrow_mut().mark);
        let mut exercises = (0..pages.len()).filter(|&page| pages[page].exercise.is_some()).peekable();
        let is_read = exercises.peek().is_some() || mark.page + 1 == pages.len();
        mark.is_done |= is_read && exercises.all(|page| mark.passed.contains(&page));
        Progress::one(&self.opened.name, mark.clone()).keep();
    }

    /// Runs the page's cues in this range, after its earlier ones that were skipped.
    pub fn run(&self, cues: std::ops::Range<usize>) {
        let now = self.page_number();
        self.state.borrow_mut().agenda.run(now, cues);
        self.enqueue(Vec::new());
    }

    /// Someone who types the next command has run it.
    fn note_typed(&self, line: &str) {
        let due = self.page().cues.get(self.work().ran);
        if matches!(due, Some(Cue { kind: CueKind::Enter(due), .. }) if is_same_command(due, line)) {
            self.change(&mut |work| work.ran += 1);
        }
    }

    pub fn check(&self) {
        self.enqueue(vec![Task::Check]);
    }

    pub fn start_again(&self, solves: bool) {
        self.stop();
        let now = self.page_number();
        self.state.borrow_mut().agenda.arrive(&self.opened.lesson.pages, now);
        self.enqueue([Task::SetUp].into_iter().chain(solves.then_some(Task::Solution)).collect());
    }

    /// Adds these to the agenda, and works through it.
    fn enqueue(&self, tasks: Vec<Task>) {
        self.state.borrow_mut().agenda.queue.extend(tasks);
        if !self.state().is_busy {
            self.go_on();
        }
        self.update.force_update();
    }

    fn go_on(&self) {
        let mut state = self.state.borrow_mut();
        let task = state.agenda.queue.pop_front();
        (state.player, state.is_busy, state.serial) = (None, task.is_some(), state.serial + 1);
        let (class, serial) = (self.clone(), state.serial);
        drop(state);
        let is_current = move |class: &Self| class.state().serial == serial;
        let onend = Callback::from(move |trouble: Option<Trouble>| {
            let class = class.clone();
            spawn_local(async move {
                if is_current(&class) {
                    class.change(&mut |work| work.trouble = trouble.clone().or(work.trouble.take()));
                    class.go_on();
                }
            });
        });
        let (pages, workspace) = (&self.opened.lesson.pages, self.desk.state().workspace().clone());
        let exercise = || self.page().exercise.clone().unwrap_or_default();
        let player = match task {
            None => return self.update.force_update(),
            Some(Task::Assign(page)) => {
                self.state.borrow_mut().agenda.assigned = Some(page);
                self.desk.assign(&clients_of(&pages[page]));
                return self.go_on();
            }
            Some(Task::Clear) => {
                (1..=MOST_CONSOLES).for_each(|number| self.desk.clear(number));
                return self.go_on();
            }
            Some(Task::Cue { page, cue, .. }) => {
                Player::act(&self.desk, clients_of(&pages[page]), vec![pages[page].cues[cue].clone()], onend)
            }
            Some(Task::Solution) => Player::act(&self.desk, clients_of(self.page()), exercise().solution, onend),
            Some(Task::SetUp) => {
                self.change(&mut |work| (work.is_set_up, work.verdict, work.trouble) = (true, None, None));
                Player::prepare(&workspace, exercise().setup, onend)
            }
            Some(Task::Check) => {
                let (class, checks) = (self.clone(), exercise().checks);
                return spawn_local(async move {
                    let verdict = exercise::judge(&workspace, &checks).await;
                    if is_current(&class) {
                        class.hear_verdict(verdict);
                        onend.emit(None);
                    }
                });
            }
        };
        self.state.borrow_mut().player = Some(player);
    }

    fn hear_verdict(&self, verdict: Vec<Option<String>>) {
        if verdict.iter().all(Option::is_none) {
            let page = self.page_number();
            self.state.borrow_mut().mark.passed.push(page);
            self.keep_mark();
        }
        self.show(".gk-verdict", |work| work.verdict = Some(verdict.clone()));
    }
}
