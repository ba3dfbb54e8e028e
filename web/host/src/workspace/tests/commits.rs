//! A reply means saved: commits that are slow or fail, and tabs that race for the store.

use super::*;

#[test]
fn a_reply_waits_for_the_writes_before_it_and_for_nothing_else() {
    let mut tab = Browser::new().open();
    tab.send("GET k");
    assert_eq!(tab.replies, "$-1 ");
    for line in ["SET k 1", "GET k", "INCR k", "INCR k"] {
        tab.send(line);
    }
    tab.request(Request::Inspect { id: 7, query: Query::Commands });
    assert_eq!((tab.replies.as_str(), tab.events.len()), ("$-1 ", 1));
    tab.finish(None);
    assert_eq!(tab.replies, "$-1 +OK ");
    tab.finish(None);
    assert_eq!(tab.replies, "$-1 +OK $1 1 :2 :3 ", "the later writes share one commit");
    assert!(tab.events.iter().any(|event| matches!(event, Event::View { id: 7, .. })));
}

#[test]
fn expiry_goes_on_while_the_workspace_is_closed() {
    let browser = Browser::new();
    browser.open().run("SET brief 1 EX 5\nINCR brief\nSET long 1 EX 100\nSET saved 1 EX 5\nPERSIST saved");
    browser.now.update(|now| now + 60_000);
    assert_eq!(browser.open().run("GET brief\nTTL long\nTTL saved"), "$-1 :40 :-1");
}

#[test]
fn a_failed_commit_refuses_its_commands_and_undoes_them() {
    let mut tab = Browser::new().open();
    tab.run("SET k old");
    tab.send("SET k new\nCONFIG SET set-max-intset-entries 1");
    tab.send("GET k");
    tab.fail_writes();
    assert_eq!(tab.settle(), ["-ERR not saved, so nothing was changed: UnknownError"; 3].join(" "));
    assert!(matches!(tab.storage(), Some(Storage::Failed { .. })));
    assert_eq!(tab.run("GET k\nCONFIG GET set-max-intset-entries"), "$3 old *2 $22 set-max-intset-entries $3 512");
    assert_eq!(tab.run("SET k newer"), "+OK");
    assert_eq!(tab.storage(), Some(&Storage::Saved));
}

#[test]
fn refused_commands_leave_their_connection_as_it_was() {
    let mut tab = Browser::new().open();
    tab.run("SELECT 3\nSET k three\nCLIENT SETNAME ann");
    for refused in ["SELECT 4\nCLIENT SETNAME bo\nSET k four\nSUBSCRIBE news", "MULTI\nSET k v\nEXEC"] {
        tab.send(refused);
        tab.fail_writes();
        tab.settle();
        tab.replies.clear();
        assert_eq!(tab.run("GET k\nCLIENT GETNAME"), "$5 three $3 ann");
    }
}

#[test]
fn the_rest_of_a_refused_transaction_never_runs_alone() {
    let mut tab = Browser::new().open();
    tab.send("SET k v\nMULTI\nINCR a");
    tab.fail_writes();
    tab.settle();
    tab.replies.clear();
    assert!(tab.run("INCR b\nEXEC").starts_with("+QUEUED -EXECABORT"));
}

#[test]
fn a_tab_that_lost_the_store_never_takes_it_back() {
    let browser = Browser::new();
    let mut first = browser.open();
    first.run("SET n 1");
    let mut second = browser.open();
    assert_eq!(second.run("INCRBY n 10"), ":11");
    assert_eq!(first.run("INCR n"), "-ERR not saved, so nothing was changed: another tab took over the workspace");
    assert_eq!(first.storage(), Some(&Storage::Elsewhere));
    assert!(first.run("INCR n").starts_with("-ERR not saved"));
    assert_eq!(second.run("INCR n"), ":12");
}

#[test]
fn of_two_tabs_loading_at_once_the_later_wins() {
    let browser = Browser::new();
    browser.open().run("SET n 1");
    let mut tabs = [browser.start(), browser.start()];
    tabs.iter_mut().for_each(|tab| tab.send("INCR n"));
    for _ in 0..20 {
        tabs.iter_mut().for_each(|tab| _ = tab.finish(None));
    }
    assert_eq!(tabs.map(|tab| tab.replies), [format!("-{} ", not_saved(&Fault::Fenced.reason())), ":2 ".into()]);
}

#[test]
fn word_of_a_claim_stops_stale_reads_and_an_old_word_does_no_harm() {
    let browser = Browser::new();
    let mut first = browser.open();
    first.run("SELECT 3\nSET k old");
    first.workspace.suspect();
    assert_eq!(first.run("GET k"), "$3 old");
    browser.open().run("SELECT 3\nSET k new");
    first.workspace.suspect();
    first.poll();
    first.settle();
    assert_eq!(first.storage(), Some(&Storage::Elsewhere));
    assert!(first.run("GET k").starts_with("-ERR not saved"));
}

#[test]
fn a_store_that_is_denied_part_of_the_way_is_not_taken_for_an_empty_one() {
    let mut tab = Browser::new().start();
    tab.send("INCR n");
    tab.finish(Some(Fault::Denied("SecurityError".into())));
    assert!(tab.settle().starts_with("-ERR the workspace could not be opened"));
    assert_eq!(tab.storage(), Some(&Storage::Unreadable { reason: "SecurityError".into() }));
}

#[test]
fn a_commit_that_reports_failure_is_looked_for_before_anything_is_said_of_it() {
    for (lands, failed_reads, reply, stored) in [
        (true, 0, ":1", "$1 1"),
        (false, 0, ":1", "$1 1"),
        (true, 2, ":1", "$1 1"),
        (true, 3, "-ERR outcome unknown", "$1 1"),
        (false, 3, "-ERR outcome unknown", "$-1"),
    ] {
        let mut tab = Browser::new().open();
        tab.send("INCR n");
        if lands {
            tab.apply(tab.in_flight.clone().unwrap()).unwrap();
        }
        for _ in 0..=failed_reads {
            assert!(tab.finish(broken()));
            tab.pass(150);
        }
        assert!(tab.settle().starts_with(reply));
        assert_eq!([tab.run("GET n"), tab.browser.open().run("GET n")], [stored; 2]);
    }
}

#[test]
fn a_store_that_cannot_be_read_is_tried_again_and_never_taken_for_empty() {
    let browser = Browser::new();
    browser.open().run("SET k v");
    let mut tab = browser.start();
    while tab.finish(broken()) {}
    assert_eq!(tab.run("GET k"), "-ERR the workspace could not be opened: UnknownError");
    tab.wait();
    assert_eq!((tab.run("GET k").as_str(), tab.storage()), ("$1 v", Some(&Storage::Saved)));
}

#[test]
fn a_write_that_waits_is_shown_as_saving_even_behind_a_chore() {
    let mut tab = Browser::new().open();
    tab.send("SETRANGE k 3000 x");
    tab.finish(None);
    assert!(tab.in_flight.as_ref().is_some_and(|it| RESERVE.contains(&it.put[0].0)));
    tab.pass(1_000);
    assert_eq!(tab.storage(), Some(&Storage::Saved));
    tab.send("SET k v");
    tab.pass(1_000);
    assert_eq!(tab.storage(), Some(&Storage::Saving));
    tab.settle();
    assert_eq!(tab.storage(), Some(&Storage::Saved));
}

#[test]
fn what_the_owner_saves_while_another_tab_loads_is_not_missed() {
    for writes in [1, 40] {
        for steps in 0..6 {
            let browser = Browser::new();
            let mut first = browser.open();
            first.run("SETRANGE a 900 x\nSETRANGE b 900 x\nSET n 0");
            let mut second = browser.start();
            (0..steps).for_each(|_| _ = second.finish(None));
            let saved = (0..writes).take_while(|_| first.run("INCR n").starts_with(':')).count();
            assert_eq!(second.run("INCR n"), format!(":{}", saved + 1));
        }
    }
}

#[test]
fn commands_sent_before_a_new_store_exists_are_saved() {
    let browser = Browser::new();
    assert_eq!(browser.start().run("INCR n"), ":1");
    assert_eq!(browser.open().run("INCR n"), ":2");
}

#[test]
fn resetting_the_settings_ends_a_lock_out_for_good() {
    let browser = Browser::new();
    browser.open().run("SET k v\nACL SETUSER ann on >pw\nCONFIG SET requirepass lost\nACL SETUSER default off -@all");
    let mut tab = browser.open();
    assert_eq!(tab.run("GET k"), "-NOAUTH Authentication required.");
    tab.request(Request::ResetSettings);
    assert_eq!(tab.run("GET k"), "$1 v");
    assert_eq!(browser.open().run("GET k\nACL USERS"), "$1 v *1 $7 default");
}

#[test]
fn resetting_the_settings_keeps_data_and_functions_and_is_saved() {
    let browser = Browser::new();
    let mut tab = browser.open();
    tab.run("SET k v\nFUNCTION LOAD \"#!lua name=lib\\nredis.register_function('f', function() return 7 end)\"");
    let defaults = tab.run("CONFIG GET *");
    tab.run("CONFIG SET maxmemory 1 maxclients 1 min-replicas-to-write 2 appendonly yes timeout 9 save \"1 1\"");
    assert!(tab.run("SET k w").starts_with('-'));
    tab.run("CLIENT PAUSE 100000000 ALL");
    assert_eq!(tab.run("STRLEN k"), "");
    tab.request(Request::ResetSettings);
    tab.workspace.tick();
    assert_eq!((tab.settle(), tab.run("APPEND k w")), (":1".into(), ":2".into()));
    assert_eq!(tab.run("CONFIG GET *"), defaults);
    let mut tab = browser.open();
    assert_eq!(tab.run("CONFIG GET *"), defaults);
    assert_eq!(tab.run("GET k\nFCALL f 0"), "$2 vw :7");
}

#[test]
fn closing_waits_for_the_last_commit() {
    let browser = Browser::new();
    let mut tab = browser.open();
    tab.send("SET k v");
    tab.request(Request::Close);
    assert!(!tab.events.contains(&Event::Ended));
    assert_eq!((tab.settle().as_str(), tab.events.last()), ("+OK", Some(&Event::Ended)));
    assert_eq!(browser.open().run("GET k"), "$1 v");
}

#[test]
fn a_checkpoint_saves_what_no_journal_has_or_undoes_it() {
    for fails in [false, true] {
        let browser = Browser::new();
        let mut tab = browser.open();
        tab.send("SETRANGE long 900 x\nSETRANGE longer 990 x");
        tab.settle();
        tab.workspace.request(Request::Send { client: 1, bytes: b"SET k 1\r\n".to_vec().into() });
        tab.workspace.engine.take_journal();
        tab.workspace.checkpoint(Event::Changed, |_| Event::Ended);
        tab.send("INCR k");
        tab.finish(None);
        assert_eq!(tab.replies, "");
        if fails {
            tab.fail_writes();
        }
        assert_eq!(tab.settle() == "+OK :2", !fails);
        assert!(tab.events.contains(if fails { &Event::Ended } else { &Event::Changed }));
        assert_eq!(browser.open().run("GET k"), if fails { "$-1" } else { "$1 2" });
    }
}
