//! For tests: a real engine with a console, and the story of its last command.

use crate::{Occasion, Story, tell};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_language::Language;
use glasskey_protocol::drawing::{DrawingQuery, DrawingView};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::view::{Query, View};
use glasskey_protocol::words;

pub struct TestConsole {
    pub engine: Engine,
    pub client: ClientId,
    pub now: i64,
    /// It follows the console's commands, as the inspector does.
    pub query: DrawingQuery,
    pub language: Language,
}

impl TestConsole {
    pub fn new() -> Self {
        let mut engine = Engine::new(Options::default());
        engine.configure("enable-debug-command", "yes").unwrap();
        let client = engine.connect(Some("Console 1".into()));
        let query = DrawingQuery { room: 520, ..DrawingQuery::default() };
        let mut console = Self { engine, client, now: 1_798_761_600_000, query, language: Language::English };
        console.view();
        console
    }

    /// Nil if the command has no reply yet.
    pub fn run(&mut self, line: &str) -> Value {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        resp::encode_command(&words::arguments(line.as_bytes()).unwrap(), &mut request);
        self.engine.receive(self.client, &request, self.now);
        self.engine.drain_output(|output| {
            if output.client == self.client {
                reply.extend(output.bytes);
                if let Some(focus) = output.status.and_then(|status| status.focus) {
                    (self.query.db, self.query.key) = (focus.db, focus.key);
                }
            }
        });
        assert_ne!(reply.first(), Some(&b'-'), "{line}: {}", reply.escape_ascii());
        resp::parse(&reply).unwrap().map_or(Value::Nil, |(value, _)| value)
    }

    pub fn view(&mut self) -> DrawingView {
        loop {
            match self.engine.inspect(&Query::Drawing(self.query.clone().into()), self.now) {
                View::Drawing(view) if view.is_partial => {}
                View::Drawing(view) => return *view,
                _ => panic!("not a drawing"),
            }
        }
    }

    /// The story at each of its steps. No two sprites of a scene share a key.
    pub fn steps(&mut self) -> Vec<Story> {
        let view = self.view();
        let at = |step| {
            let occasion = Occasion { step, now: self.now, ..Occasion::new(self.language, &self.query) };
            let story = tell(occasion, &view).expect("there is a drawing");
            let keys: std::collections::BTreeSet<_> = story.scene.sprites.iter().map(|sprite| &sprite.key).collect();
            assert_eq!(keys.len(), story.scene.sprites.len(), "sprites share a key");
            story
        };
        (0..at(0).steps.len().max(1)).map(at).collect()
    }

    /// The story at its last step.
    pub fn story(&mut self) -> Story {
        self.steps().pop().unwrap()
    }
}
