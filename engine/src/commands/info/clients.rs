//! INFO's fields about connections, tracking and access control.

use super::Report;
use crate::Ctx;
use crate::acl::Reason;
use crate::clients::{Class, Client};

/// A client is active if it sent something this recently.
const ACTIVE_MILLIS: i64 = 512;

pub fn clients(cx: &Ctx, report: &mut Report) {
    let count = |wanted: fn(&Client) -> bool| cx.clients.open().filter(|client| wanted(client)).count();
    let most = |size: fn(&Client) -> usize| cx.clients.open().map(size).max().unwrap_or(0);
    let [timed, blocking_keys, needed_keys] = cx.blocking_totals();
    report.field("connected_clients", &count(|client| client.class() != Class::Replica));
    report.field("cluster_connections", &0);
    report.field("maxclients", &cx.settings.number("maxclients"));
    report.field("client_recent_max_input_buffer", &most(|client| client.input.capacity()));
    report.field("client_recent_max_output_buffer", &most(Client::backlog));
    report.field("blocked_clients", &count(Client::is_held));
    report.field("tracking_clients", &cx.tracker.clients);
    report.field("pubsub_clients", &count(|client| client.subscriptions.any()));
    report.field("watching_clients", &count(|client| client.watches.any()));
    report.field("clients_in_timeout_table", &timed);
    let is_active = |client: &&Client| client.traffic.times.is_some_and(|(_, active)| cx.now - active < ACTIVE_MILLIS);
    report.field("active_clients", &cx.clients.open().filter(is_active).count());
    report.field("total_watched_keys", &cx.watchers.iter().map(|keys| keys.len()).sum::<usize>());
    report.field("total_blocking_keys", &blocking_keys);
    report.field("total_blocking_keys_on_nokey", &needed_keys);
}

pub fn stats(cx: &Ctx, report: &mut Report) {
    let readers = &cx.tracker.readers;
    report.field("rejected_connections", &cx.stats.rejected_connections);
    report.field("evicted_clients", &cx.stats.evicted_clients);
    report.field("tracking_total_keys", &readers.len());
    report.field("tracking_total_items", &readers.iter().map(|(_, clients)| clients.len()).sum::<usize>());
    report.field("tracking_total_prefixes", &cx.tracker.prefixes.len());
    report.field("client_query_buffer_limit_disconnections", &cx.stats.query_limit_disconnections);
    report.field("client_output_buffer_limit_disconnections", &cx.stats.output_limit_disconnections);
    for reason in [Reason::Auth, Reason::Command, Reason::Key, Reason::Channel] {
        let name = if reason == Reason::Command { "cmd" } else { reason.name() };
        report.field(&format!("acl_access_denied_{name}"), &cx.stats.denials[reason as usize]);
    }
}
