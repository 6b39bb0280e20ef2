/** Stand-ins for the browser's clock, storage, events and network. */

import { mock } from "node:test";

class FakeStorage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

class FakeElement {}

/** Saves every change, unless a test has queued another reply. */
class FakeServer {
  /** The address and body of each POST. */
  saves = [];
  /** The replies to the next POSTs, as `{status, data}` or a promise of that. Status 0 loses the answer. */
  replies = [];
  state = { closed: "", values: {} };

  async fetch(url, { body, keepalive }) {
    if (!body) return Response.json(this.state);
    const save = { url, keepalive, ...JSON.parse(body) };
    this.saves.push(save);
    const { status, data } = await (this.replies.shift() ?? this.#accept(save.changes));
    if (status === 0) throw new TypeError("Failed to fetch");
    return Response.json(data ?? {}, { status });
  }

  #accept(changes) {
    for (const change of changes) this.state.values[change.field] = change.new;
    const answers = changes.map((change) => ({ outcome: "saved", value: change.new }));
    return { status: 200, data: { answers } };
  }
}

function defineGlobal(name, descriptor) {
  Object.defineProperty(globalThis, name, { configurable: true, ...descriptor });
}

/** Replaces the globals with those of an empty browser whose clock stands still. */
export function startBrowser() {
  mock.reset();
  mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1_000_000 });
  mock.method(performance, "now", () => Date.now());
  const window = new EventTarget();
  const server = new FakeServer();
  const closedNotice = new FakeElement();
  const document = Object.assign(new EventTarget(), {
    cookie: "",
    hidden: false,
    body: { classList: { toggle() {} } },
    getElementById: () => closedNotice,
  });
  defineGlobal("document", { value: document });
  defineGlobal("HTMLElement", { value: FakeElement });
  defineGlobal("localStorage", { value: new FakeStorage() });
  defineGlobal("sessionStorage", { value: new FakeStorage() });
  defineGlobal("addEventListener", { value: window.addEventListener.bind(window) });
  defineGlobal("fetch", { value: server.fetch.bind(server) });
  return { window, server, closedNotice };
}

export function blockStorage() {
  defineGlobal("localStorage", {
    get() {
      throw new DOMException("Access is denied.", "SecurityError");
    },
  });
}

/** Moves the clock on, and lets the requests that this starts finish. */
export async function wait(milliseconds = 0) {
  mock.timers.tick(milliseconds);
  await new Promise((resolve) => setImmediate(resolve));
}
