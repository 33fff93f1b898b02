// Requests to the engine. The page itself knows no rules.

import { byId, withCode } from "./dom.js";
import { load } from "./storage.js";
import { notify } from "./notice.js";
import { say } from "./i18n.js";

const PAUSE_BETWEEN_TRIES = 500; // milliseconds

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
export const newSeed = () => Math.floor(Math.random() * 2 ** 32);
export const isOffline = () => byId("offline").hasChildNodes();

/**
 * The engine's answer. If it refuses, the error's message says why. If it is offline, the
 * request is repeated. That does no harm, since each request holds all that it needs.
 */
export async function ask(route, fields = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Language": load("language", "") },
    body: new Blob([JSON.stringify(fields)]), // a long string would hold up the page as it is sent
  };
  for (; ; await pause(PAUSE_BETWEEN_TRIES)) {
    const response = await fetch(`api/${route}`, request).catch(() => null);
    const body = await response?.text().catch(() => undefined);
    showOffline(body === undefined);
    if (body !== undefined && !response.ok) throw new Error(body);
    if (body !== undefined) return JSON.parse(body);
  }
}

function showOffline(isNow) {
  if (isNow !== isOffline())
    byId("offline").replaceChildren(...(isNow ? withCode(say("offline")) : []));
}

/** Gives a function that runs jobs one after another, and shows why any of them fails. */
export function createQueue(onFailure = () => {}) {
  let last = Promise.resolve();
  return (job) => {
    last = last.then(job).catch((error) => {
      notify(error.message);
      onFailure();
    });
    return last;
  };
}

/** Gives a function that runs the job, or if it is running already, once more after that. */
export function coalesced(job) {
  const enqueue = createQueue();
  let waiting = null;
  return () =>
    (waiting ??= enqueue(() => {
      waiting = null;
      return job();
    }));
}
