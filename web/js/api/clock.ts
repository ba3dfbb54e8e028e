// A database's clock. The changes and the view are those of protocol/src/clock.rs.

export type ClockChange = "pause" | "resume" | "reset" | { advance: number } | { set: number };

/** A bare string says that the change could not be saved. */
export type ClockView = string | { Clock?: { Ok?: { time: number | bigint }; Err?: string } };

/** The year 2200, as in engine/src/clock.rs. */
const LATEST = 7_258_118_400_000;

/** Unix milliseconds, if the clock can show them. */
export function toMillis(time: Date | number): number {
  const millis = time instanceof Date ? time.getTime() : time;
  if (Number.isInteger(millis) && millis >= 0 && millis <= LATEST) return millis;
  throw new RangeError("A time must be a Date or whole Unix milliseconds, between the years 1970 and 2200");
}

/**
 * The time that a database's clients see. Each method acts after the calls made so far, and resolves to the time in
 * Unix milliseconds. By then, keys that fell due have expired and waits have timed out.
 */
export class Clock {
  readonly #ask: (change?: ClockChange) => Promise<ClockView>;

  /** Use `db.clock`. */
  constructor(ask: (change?: ClockChange) => Promise<ClockView>) {
    this.#ask = ask;
  }

  async #turn(change?: ClockChange): Promise<number> {
    const view = await this.#ask(change);
    const { Ok, Err = "ERR not saved, so the clock was not changed" } = (typeof view === "object" && view.Clock) || {};
    if (!Ok) throw new Error(Err);
    return Number(Ok.time);
  }

  now(): Promise<number> {
    return this.#turn();
  }

  pause(): Promise<number> {
    return this.#turn("pause");
  }

  /** Lets it run on from the time that it shows. */
  resume(): Promise<number> {
    return this.#turn("resume");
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
