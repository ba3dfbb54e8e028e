//! Access control: who may log in, and what each user may then do.
//!
//! A [`User`] is passwords and one or more [`Selector`]s. A command is allowed if a single selector allows the command
//! itself, all its keys and all its channels.

mod check;
mod log;
mod selector;
mod user;

pub use check::{Denial, Reason};
pub use log::{Context, Log};
pub use selector::{Selector, category_named};
pub use user::{User, hex};

use crate::Ctx;
use crate::clients::Client;
use crate::clients::pubsub::Topic;
use crate::error::{Error, Result};
use crate::resp::{Args, Request};
use crate::settings::Phase;

pub const DEFAULT_USER: &[u8] = b"default";

pub struct Acl {
    /// In order of name.
    users: Vec<User>,
    pub log: Log,
    /// The host's [`entropy`](crate::Options::entropy).
    pub(crate) entropy: fn(&mut [u8]),
}

impl Default for Acl {
    fn default() -> Self {
        Self { users: vec![User::administrator()], log: Log::default(), entropy: |_| {} }
    }
}

impl Acl {
    pub fn users(&self) -> &[User] {
        &self.users
    }

    fn index(&self, name: &[u8]) -> Result<usize, usize> {
        self.users.binary_search_by(|user| user.name.as_slice().cmp(name))
    }

    pub fn user(&self, name: &[u8]) -> Option<&User> {
        self.index(name).ok().map(|index| &self.users[index])
    }

    /// Whether a connection is logged in without asking.
    fn is_open(&self) -> bool {
        self.user(DEFAULT_USER).is_some_and(|user| user.enabled && user.any_password)
    }

    /// The users that a snapshot must keep, as [`Ctx::restore_user`] reads them.
    pub(crate) fn saved(&self) -> impl Iterator<Item = Request> {
        self.users.iter().filter(|user| **user != User::administrator()).map(User::saved)
    }

    pub(crate) fn guard(&self, client: &mut Client) {
        let login = &mut client.login;
        let is_free = login.authenticated && self.user(&login.user).is_some_and(User::is_unrestricted);
        // Client 0 is the journal.
        login.guarded = !is_free && client.id != 0 && client.outbound.is_none();
    }

    /// Makes a client the default user, as it is when it connects.
    pub(crate) fn log_out(&self, client: &mut Client) {
        (client.login.user, client.login.authenticated) = (DEFAULT_USER.into(), self.is_open());
        self.guard(client);
    }
}

impl User {
    /// Whether it may listen to everything that a client is subscribed to.
    pub(crate) fn may_hear_all(&self, client: &Client) -> bool {
        Topic::ALL.into_iter().all(|topic| client.subscriptions.names(topic).all(|name| self.may_hear(name, topic)))
    }
}

/// Who a client is.
#[derive(Default)]
pub struct Login {
    pub user: Vec<u8>,
    pub authenticated: bool,
    /// False if it may do anything, which spares its commands every check.
    pub(crate) guarded: bool,
}

impl Ctx {
    pub fn log_in(&mut self, name: &[u8], password: &[u8], command: &[u8]) -> Result<()> {
        if !self.acl.user(name).is_some_and(|user| user.accepts(password)) {
            self.log_denial(Reason::Auth, self.context(), command, name);
            return Err(Error::new("WRONGPASS invalid username-password pair or user is disabled."));
        }
        let client = self.clients.current_mut();
        (client.login.user, client.login.authenticated) = (name.into(), true);
        self.acl.guard(client);
        Ok(())
    }

    #[inline]
    pub(crate) fn must_log_in(&self) -> bool {
        let login = &self.clients.current().login;
        login.guarded && !((login.authenticated || self.acl.is_open()) && self.acl.user(&login.user).is_some())
    }

    /// Adds or replaces a user, and drops its clients that listen to a channel they may no longer hear.
    pub fn put_user(&mut self, user: User) {
        self.journal.write(None, true, |record| _ = record.word(b"@user").words(user.saved().args()));
        self.hang_up_user(&user.name, &|client| !user.may_hear_all(client));
        self.install_user(user);
    }

    fn install_user(&mut self, user: User) {
        match self.acl.index(&user.name) {
            Ok(index) => self.acl.users[index] = user,
            Err(index) => self.acl.users.insert(index, user),
        }
        self.guard_all();
    }

    /// Removes a user, if there is one, and drops its clients.
    pub fn remove_user(&mut self, name: &[u8]) -> bool {
        let Ok(index) = self.acl.index(name) else { return false };
        self.acl.users.remove(index);
        self.journal.write(None, true, |record| _ = record.word(b"@deluser").word(name));
        self.hang_up_user(name, &|_| true);
        self.guard_all();
        true
    }

    /// Leaves only the default user, able to do anything with no password.
    pub(crate) fn reset_users(&mut self) {
        let names: Vec<_> = self.acl.users.iter().map(|user| user.name.clone()).collect();
        names.iter().filter(|name| name[..] != *DEFAULT_USER).for_each(|name| _ = self.remove_user(name));
        _ = self.configure(&[(b"requirepass", b"")], Phase::Running);
        self.put_user(User::administrator());
    }

    pub(crate) fn restore_user(&mut self, saved: Args<'_>) -> Result<()> {
        self.install_user(User::restore(saved)?);
        Ok(())
    }

    /// Takes another server's users in place of ours.
    pub(crate) fn take_users(&mut self, other: &mut Acl) {
        let names: Vec<_> = self.acl.users.iter().map(|user| user.name.clone()).collect();
        names.iter().filter(|name| other.user(name).is_none()).for_each(|name| _ = self.remove_user(name));
        std::mem::take(other).users.into_iter().for_each(|user| self.put_user(user));
    }

    pub(crate) fn forget_users(&mut self) {
        self.acl.users = Acl::default().users;
        self.guard_all();
    }

    /// What setting `requirepass` does: it replaces the default user's passwords.
    pub(crate) fn require_password(&mut self, password: &[u8]) {
        if let Some(mut user) = self.acl.user(DEFAULT_USER).cloned() {
            user.set_only_password(password);
            self.put_user(user);
        }
    }

    fn guard_all(&mut self) {
        self.clients.iter_mut().for_each(|client| self.acl.guard(client));
    }

    /// A replay passes through states that the clients have already outlived.
    fn hang_up_user(&mut self, name: &[u8], unfit: &dyn Fn(&Client) -> bool) {
        if !self.replaying {
            self.hang_up_all(&|client| client.login.user == name && unfit(client));
        }
    }
}
