//! Makes the many commands that load a data set one step to undo.

use crate::console::{Desk, Job};
use crate::workspace::Workspace;
use glasskey_protocol::history::Travel;
use glasskey_protocol::message::Request;

/// Dropping it ends the step too, for when the console is stopped.
struct Gathering(Workspace);

impl Gathering {
    fn set(&self, is_on: bool) {
        self.0.send(&Request::Travel { id: self.0.next_id(), to: Travel::Gather(is_on) });
    }
}

impl Drop for Gathering {
    fn drop(&mut self) {
        self.set(false);
    }
}

pub fn as_one_step(desk: &Desk, mut jobs: Vec<Job>) {
    let gathering = std::rc::Rc::new(Gathering(desk.state().workspace().clone()));
    let first = gathering.clone();
    jobs.insert(0, Job::Then((move |()| first.set(true)).into()));
    jobs.push(Job::Then((move |()| gathering.set(false)).into()));
    desk.run(jobs);
}
