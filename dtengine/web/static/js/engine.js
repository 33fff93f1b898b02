// Asking the engine, which alone knows the rules.

import { recall } from "./memory.js";
import { notify } from "./notice.js";
import { say } from "./words.js";

/** The engine's answer. If it refuses, the error's message says why. */
export async function ask(question, fields = {}) {
  const response = await fetch(`api/${question}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Language": recall("language", "") },
    body: JSON.stringify(fields),
  }).catch(() => null);
  if (!response) throw new Error(say("offline"));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Gives a function that runs jobs one after another, and shows why any of them fails. */
export function inOrder(onFailure = () => {}) {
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
  const enqueue = inOrder();
  let waiting = null;
  return () =>
    (waiting ??= enqueue(() => {
      waiting = null;
      return job();
    }));
}
