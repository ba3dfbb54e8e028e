//! For tests: a real engine with consoles and programs, and the stories of the whole server.

use crate::{Occasion, Story, clients, pubsub};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_language::Language;
use glasskey_protocol::drawing::DrawingQuery;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::view::{Query, View};
use glasskey_protocol::words;

pub struct TestServer {
    pub engine: Engine,
    pub now: i64,
    pub room: u32,
    pub language: Language,
    /// What each client has been sent since the last command, in the order that they were first written to.
    pub heard: Vec<(ClientId, Vec<Value>)>,
}

impl TestServer {
    /// The consoles have the ids from 1, and the programs those after.
    pub fn new(consoles: u32, programs: u32) -> Self {
        let mut engine = Engine::new(Options::default());
        engine.configure("enable-debug-command", "yes").unwrap();
        (1..=consoles + programs).for_each(|id| _ = engine.connect((id <= consoles).then(|| format!("Console {id}"))));
        Self { engine, now: 1_798_761_600_000, room: 520, language: Language::English, heard: Vec::new() }
    }

    /// Sends the lines together, a tenth of a second later. Returns the first thing that the client is sent, if any.
    pub fn send(&mut self, client: ClientId, lines: &str) -> Option<Value> {
        let mut request = Vec::new();
        lines.lines().for_each(|line| resp::encode_command(&words::arguments(line.as_bytes()).unwrap(), &mut request));
        self.now += 100;
        self.engine.receive(client, &request, self.now);
        self.wait(0);
        self.heard.iter().find(|(id, _)| *id == client).map(|(_, values)| values[0].clone())
    }

    pub fn wait(&mut self, millis: i64) {
        self.now += millis;
        self.engine.tick(self.now);
        self.heard.clear();
        self.engine.drain_output(|output| {
            let (mut bytes, mut values) = (output.bytes, Vec::new());
            while let Some((value, len)) = resp::parse(bytes).unwrap() {
                values.push(value);
                bytes = &bytes[len..];
            }
            self.heard.extend((!values.is_empty()).then_some((output.client, values)));
        });
    }

    pub fn look(&mut self, query: &Query) -> View {
        self.engine.inspect(query, self.now)
    }

    /// No two sprites of its scene share a key.
    pub fn story_at(&self, view: &View, step: usize) -> Story {
        let query = DrawingQuery { room: self.room, ..DrawingQuery::default() };
        let occasion = Occasion { step, ..Occasion::new(self.language, &query) };
        let story = match view {
            View::Clients(view) => clients::story(&occasion, view),
            View::PubSub(view) => pubsub::story(&occasion, view),
            _ => panic!("not a view of the whole server"),
        };
        let sprites = &story.scene.sprites;
        assert!(sprites.iter().all(|sprite| std::ptr::eq(sprite, story.scene.sprite(&sprite.key).unwrap())));
        story
    }

    pub fn story(&mut self, query: &Query) -> Story {
        let view = self.look(query);
        self.story_at(&view, usize::MAX)
    }

    /// The story at each step. All are the same size, and fit the room.
    pub fn steps(&mut self, query: &Query) -> Vec<Story> {
        let view = self.look(query);
        let last = self.story_at(&view, usize::MAX);
        let steps: Vec<Story> = (0..last.steps.len()).map(|step| self.story_at(&view, step)).collect();
        assert!(
            steps.iter().all(|step| (step.scene.width, step.scene.height) == (last.scene.width, last.scene.height))
        );
        assert!(last.scene.width <= self.room as i32 && last.scene.height <= 520);
        steps
    }
}
