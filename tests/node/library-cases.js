// What the clock and subscriptions do wherever the engine runs. Each case is a name, a function of `open` that uses
// nothing outside itself, and what that returns.

export const CASES = [
  [
    "a fixed start is seen by TIME, TTLs, stream ids and CL.THROTTLE",
    async (open) => {
      const db = await open({ time: new Date(1_900_000_000_000) });
      const throttle = async () => (await db.call("CL.THROTTLE", "door", 0, 1, 60))[0];
      await db.call("SET", "k", "v", "EX", 100);
      const seen = [await throttle(), await throttle(), await db.clock.advance(60_000), await throttle()];
      return [...seen, await db.pipeline([["TIME"], ["PTTL", "k"], ["XADD", "log", "*", "a", 1]])];
    },
    [0, 1, 1_900_000_060_000, 0, [["1900000060", "0"], 40_000, "1900000060000-0"]],
  ],
  [
    "what falls due has happened when advance resolves",
    async (open) => {
      const db = await open({ time: 0 });
      await db.call("CONFIG", "SET", "notify-keyspace-events", "Exh");
      await db.pipeline(Array.from({ length: 5000 }, (_, index) => ["SET", index, "v", "EX", 10]));
      await db.call("HSETEX", "hash", "EX", 10, "FIELDS", 1, "f", "v");
      let [expired, popped] = [0, "waiting"];
      await db.subscribe(["__keyevent@0__:expired", "__keyevent@0__:hexpired"], () => expired++);
      db.call("BLPOP", "jobs", 10).then((reply) => {
        popped = reply;
      });
      await db.clock.advance(9_999);
      const before = [expired, popped];
      await db.clock.advance(1);
      return [before, [expired, popped], await db.call("DBSIZE")];
    },
    [[0, "waiting"], [5001, null], 0],
  ],
  [
    "commands behind a wait run at the time that it ends",
    async (open) => {
      const db = await open({ time: 1_000_000 });
      const replies = db.pipeline([["BLPOP", "a", 1], ["TIME"], ["BLPOP", "a", 2], ["TIME"]]);
      await db.clock.advance(60_000);
      return replies;
    },
    [null, ["1001", "0"], null, ["1003", "0"]],
  ],
  [
    "a resumed clock ends a wait by itself, however far it is from real time",
    async (open) => {
      const db = await open({ time: 5_000_000_000_000 });
      const ahead = db.call("BLPOP", "a", 0.02);
      await db.clock.resume();
      const seen = [await ahead, await db.clock.set(1000), await db.call("BLPOP", "a", 0.02)];
      const before = Date.now();
      const real = await db.clock.reset();
      return [...seen, before <= real && real <= Date.now()];
    },
    [null, 1000, null, true],
  ],
  [
    "a fast clock ends an hour's wait by itself, and a bad rate changes nothing",
    async (open) => {
      const db = await open({ time: 0 });
      const { clock } = db;
      const refused = await Promise.allSettled([0, 1.5, 86_401, "2"].map((rate) => clock.run(rate)));
      const seen = [refused.every(({ reason }) => reason?.name === "RangeError"), await clock.rate()];
      await clock.run(86_400);
      seen.push(await db.call("BLPOP", "jobs", 3600), (await clock.resume()) >= 3_600_000, await clock.rate());
      await clock.reset();
      return [...seen, await clock.rate()];
    },
    [true, 0, null, true, 86_400, 1],
  ],
  [
    "a time out of range changes nothing",
    async (open) => {
      const db = await open({ time: 5 });
      const { clock } = db;
      const tries = [clock.advance(-1), clock.advance("1"), clock.set(new Date(NaN)), clock.advance(2 ** 52)];
      const outcomes = await Promise.allSettled([...tries, open({ time: -1 })]);
      const time = await clock.now();
      await db.close();
      return [outcomes.map(({ reason }) => reason?.name), time, await clock.now().catch((error) => error.message)];
    },
    [["RangeError", "RangeError", "RangeError", "Error", "RangeError"], 5, "The database is closed"],
  ],
  [
    "an export has the TTLs that were left",
    async (open) => {
      const [past, future] = [await open({ time: 0 }), await open({ time: 5_000_000_000_000 })];
      await past.call("SET", "k", "v", "EX", 36_000);
      await future.import(await past.export());
      return Math.round((await future.call("TTL", "k")) / 3600);
    },
    10,
  ],
  [
    "channels, patterns and shard channels carry any bytes until unsubscribed",
    async (open) => {
      const db = await open();
      const heard = [[], [], []];
      const show = (word) => (word instanceof Uint8Array ? [...word] : word);
      const note =
        (index) =>
        (...words) =>
          heard[index].push(words.map(show));
      const binary = new Uint8Array([255, 0]);
      const subscriptions = [
        await db.subscribe(["news", binary], note(0)),
        await db.psubscribe("n*", note(1)),
        await db.ssubscribe(binary, note(2)),
      ];
      await db.pipeline([
        ["PUBLISH", "news", "李"],
        ["PUBLISH", binary, binary],
        ["SPUBLISH", binary, ""],
      ]);
      for (const { unsubscribe } of [...subscriptions, ...subscriptions]) await unsubscribe();
      return [heard, await db.call("PUBLISH", "news", "late"), (await subscriptions[0].closed) === undefined];
    },
    [
      [
        [
          ["李", "news"],
          [
            [255, 0],
            [255, 0],
          ],
        ],
        [["李", "news", "n*"]],
        [["", [255, 0]]],
      ],
      0,
      true,
    ],
  ],
  [
    "a listener that throws or rejects harms nothing else",
    async (open) => {
      const db = await open();
      const [errors, heard] = [[], []];
      const fail = (message) => {
        if (message === "1") throw message;
        return Promise.reject(message);
      };
      const failing = await db.subscribe("c", fail, { onError: (error) => errors.push(error) });
      const sound = await db.subscribe("c", (message) => heard.push(db.call("ECHO", message)));
      await db.pipeline([
        ["PUBLISH", "c", 1],
        ["PUBLISH", "c", 2],
      ]);
      await Promise.all([failing.unsubscribe(), sound.unsubscribe()]);
      return [await Promise.all(heard), errors];
    },
    [
      ["1", "2"],
      ["1", "2"],
    ],
  ],
  [
    "a subscription says why it was refused, or ended",
    async (open) => {
      const db = await open();
      const listen = (names, options) => db.subscribe(names, () => {}, options);
      const killed = await listen("c");
      await db.pipeline([
        ["CLIENT", "KILL", "TYPE", "pubsub"],
        ["CONFIG", "SET", "requirepass", "secret"],
      ]);
      const tries = await Promise.allSettled([listen("c"), listen("c", { password: "wrong" }), db.subscribe("c")]);
      const admitted = await listen("c", { password: "secret" });
      const listeners = await db.call("PUBLISH", "c", "m");
      await db.close();
      const ends = [await killed.closed, await admitted.closed].map((reason) => reason.message);
      return [tries.map(({ reason }) => reason.message.split(" ")[0]), listeners, ends];
    },
    [["NOAUTH", "WRONGPASS", "A"], 1, ["The server closed the connection", "The database is closed"]],
  ],
];
