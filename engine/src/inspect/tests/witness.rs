use super::Server;
use crate::ClientId;
use glasskey_protocol::drawing::{Before, DrawingQuery, DrawingView, Execution};
use glasskey_protocol::view::{Query, View};

impl Server {
    fn drawing(&mut self, key: &str) -> DrawingView {
        let query = DrawingQuery { key: Some(key.as_bytes().to_vec().into()), room: 500, ..DrawingQuery::default() };
        let View::Drawing(view) = self.look(Query::Drawing(query.into())) else { panic!("not a drawing") };
        *view
    }

    fn execution(&mut self, key: &str) -> Option<String> {
        self.drawing(key).execution.map(|execution| execution.command)
    }

    fn pipe(&mut self, client: ClientId, lines: &str) {
        self.engine.receive(client, lines.as_bytes(), self.now);
        self.engine.drain_output(|_| {});
    }
}

#[test]
fn a_consoles_command_is_kept_with_the_key_as_it_found_it() {
    let mut server = Server::new();
    server.run("RPUSH jobs a");
    assert_eq!(server.drawing("jobs").execution.unwrap().before, Before::Missing);
    server.run("LPOP jobs");
    let DrawingView { drawing: None, execution: Some(execution), .. } = server.drawing("jobs") else {
        panic!("it is not gone")
    };
    assert!(matches!(execution.before, Before::Drawn(_)) && execution.wrote && execution.reply == b"$1\r\na\r\n");
}

#[test]
fn a_programs_command_is_noted_only_while_the_key_is_drawn() {
    let mut server = Server::new();
    let program = server.engine.connect(None);
    server.pipe(program, "SET k 1\r\n");
    assert_eq!(server.execution("k"), None);
    server.now += 3_600_000;
    server.pipe(program, "INCR k\r\nSET other 1\r\nLPUSH k wrong\r\n");
    assert_eq!(server.execution("k").as_deref(), Some("incr"));
    server.pipe(program, "EVAL \"redis.call('append', KEYS[1], 'x')\" 1 k\r\n");
    assert_eq!(server.execution("k").as_deref(), Some("append"));
}

#[test]
fn a_program_that_touches_nothing_is_seen_only_when_it_writes() {
    let mut server = Server::new();
    let program = server.engine.connect(None);
    server.run("SET k 0");
    server.pipe(program, "CLIENT NO-TOUCH ON\r\nGET k\r\n");
    assert_eq!(server.execution("k").as_deref(), Some("set"));
    server.pipe(program, "INCR k\r\n");
    assert_eq!(server.execution("k").as_deref(), Some("incr"));
}

#[test]
fn a_flood_leaves_no_stale_execution_and_stops_being_examined() {
    let mut server = Server::new();
    let program = server.engine.connect(None);
    server.run("SET k 0");
    server.pipe(program, &"INCR k\r\n".repeat(1000));
    assert!(!server.engine.cx.witness.is_alert());
    assert_eq!(server.execution("k"), None);
    server.pipe(server.client, &"INCR k\r\n".repeat(1000));
    let execution = server.drawing("k").execution.unwrap();
    assert!(matches!(execution.before, Before::Drawn(_)) && execution.reply == b":2000\r\n");
    server.run("EVAL \"for i = 1, 1000 do redis.call('incr', 'k') end\" 0");
    assert!(!server.engine.cx.witness.is_alert());
}

#[test]
fn a_change_by_other_means_ends_the_execution() {
    let changes = ["FLUSHALL\r\n", "SWAPDB 0 1\r\n", "SELECT 1\r\nCOPY k k DB 0 REPLACE\r\n", "SORT s STORE k\r\n"];
    for change in changes {
        let mut server = Server::new();
        let program = server.engine.connect(None);
        server.pipe(program, "SELECT 1\r\nSET k b\r\nSELECT 0\r\n");
        server.run("SET k a");
        server.pipe(program, change);
        assert_ne!(server.execution("k").as_deref(), Some("set"), "{change}");
    }
    let mut server = Server::new();
    server.run("HSET h a 1 b 2");
    server.run("HPEXPIRE h 5 FIELDS 1 a");
    server.now += 10;
    server.engine.tick(server.now);
    assert_eq!(server.execution("h"), None);
}

#[test]
fn a_huge_command_is_not_kept_whole() {
    let mut server = Server::new();
    server.call(&[&b"SET"[..], b"k", &vec![b'v'; Execution::LONGEST * 2]]);
    let execution = server.drawing("k").execution.unwrap();
    assert!(execution.is_cut && execution.words.iter().all(|word| word.len() <= 64));
    server.run("GET k");
    assert!(server.drawing("k").execution.unwrap().reply.is_empty());
}
