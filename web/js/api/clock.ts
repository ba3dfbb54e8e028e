// A database's clock. The changes and the view are those of protocol/src/clock.rs.

export type ClockChange = "pause" | "resume" | "reset" | { advance: number } | { set: number } | { run: number };

type Reading = { time: number | bigint; rate: number };

/** A bare string says that the change could not be saved. */
export type ClockView = string | { Clock?: { Ok?: Reading; Err?: string } };

/** The year 2200, and a day in a second. */
const LATEST = 7_258_118_400_000;
const FASTEST = 86_400;

/** Unix milliseconds, if the clock can show them. */
export function toMillis(time: Date | number): number {
  const millis = time instanceof Date ? time.getTime() : time;
  if (Number.isInteger(millis) && millis >= 0 && millis <= LATEST) return millis;
  throw new RangeError("A time must be a Date or whole Unix milliseconds, between the years 1970 and 2200");
}

/**
 * The time that a database's clients see. Each method acts after the calls made so far, and all but `rate` resolve to
 * the time in Unix milliseconds. By then, keys that fell due have expired and waits have timed out.
 */
export class Clock {
  readonly #ask: (change?: ClockChange) => Promise<ClockView>;

  /** Use `db.clock`. */
  constructor(ask: (change?: ClockChange) => Promise<ClockView>) {
    this.#ask = ask;
  }

  async #read(change?: ClockChange): Promise<Reading> {
    const view = await this.#ask(change);
    const { Ok, Err = "ERR not saved, so the clock was not changed" } = (typeof view === "object" && view.Clock) || {};
    if (!Ok) throw new Error(Err);
    return Ok;
  }

  async #turn(change?: ClockChange): Promise<number> {
    return Number((await this.#read(change)).time);
  }

  now(): Promise<number> {
    return this.#turn();
  }

  /** How many times as fast as real time it runs: 0 while it is paused. */
  async rate(): Promise<number> {
    return (await this.#read()).rate;
  }

  pause(): Promise<number> {
    return this.#turn("pause");
  }

  /** Lets a paused clock run on from the time that it shows, as fast as real time. */
  resume(): Promise<number> {
    return this.#turn("resume");
  }

  /** Lets it run on `rate` times as fast as real time. At 10,080 a week takes a minute. */
  async run(rate: number): Promise<number> {
    if (!Number.isInteger(rate) || rate < 1 || rate > FASTEST) {
      throw new RangeError(`run takes a whole number from 1 to ${FASTEST}`);
    }
    return this.#turn({ run: rate });
  }

  /** Jumps forward. A paused clock stays paused. */
  async advance(milliseconds: number): Promise<number> {
    if (!Number.isSafeInteger(milliseconds) || milliseconds < 0) {
      throw new RangeError("advance takes a whole number of milliseconds, 0 or more");
    }
    return this.#turn({ advance: milliseconds });
  }

  /** Jumps forward or back. Keys that have expired stay gone. */
  async set(time: Date | number): Promise<number> {
    return this.#turn({ set: toMillis(time) });
  }

  /** Goes back to real time, and runs. */
  reset(): Promise<number> {
    return this.#turn("reset");
  }
}
