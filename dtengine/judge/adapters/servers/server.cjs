// Loads a JavaScript solution and calls it. `remote_function.py` describes the protocol.
"use strict";
const fs = require("fs");
const { createRequire, register } = require("module");
const { Socket } = require("net");
const { devNull } = require("os");
const { dirname } = require("path");
const { createInterface } = require("readline");
const { fileURLToPath, pathToFileURL } = require("url");
const { inspect } = require("util");
const { compileFunction } = require("vm");

const MOST_DEPTH = 12; // objects may refer to each other
const IS_MODULE = /^(import\b(?!\s*\()|export\b)/m;
const DECLARED = /^(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function[\s*]+|(?:class|const|let|var)\s+)([\p{L}\p{N}_$]+)/gmu;
// This line, added to the file, lets us reach what the file does not export.
const LOOK_UP = "(name) => eval(name)";
const HOOK = `import { readFileSync } from "fs";
export function load(url, context, next) {
  if (!/^file:.*\\.m?js$/.test(url) || url.includes("/node_modules/")) return next(url, context);
  const text = readFileSync(new URL(url), "utf8");
  if (!url.endsWith(".mjs") && !${IS_MODULE}.test(text)) return next(url, context);
  const source = text + (url === MAIN ? "\\n;export const _lookUp = ${LOOK_UP}" : "");
  return { format: "module", source, shortCircuit: true };
}`;

const key = (name) => String(name).normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
const isFunction = (value) => typeof value === "function";
const isClass = (value) => isFunction(value) && /^class\b/.test(Function.prototype.toString.call(value));
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));
const missed = new Set(); // the fields that the function looked for in a record, and did not find
let visible = {}; // what the file declares or exports
let chosen;

// The texts between the commas of a list that opens at `start`.
function split(text, start) {
  const parts = [""];
  for (let at = start + 1, depth = 0; at < text.length; at++) {
    depth += "([{".includes(text[at]) - ")]}".includes(text[at]);
    if (depth < 0) break;
    if (text[at] === "," && !depth) parts.push("");
    else parts[parts.length - 1] += text[at];
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

// Each is a name, or has the `fields` of an object that is taken apart.
function parameters(callable) {
  if (!isFunction(callable)) return [];
  const noise = /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
  const text = Function.prototype.toString.call(callable).replace(noise, " ");
  const opening = (isClass(callable) ? /(?<![.\w])constructor\s*\(/ : /\(/).exec(text);
  const bare = /^(?:async\s+)?([\p{L}\p{N}_$]+)\s*=>/u.exec(text);
  if (isClass(callable) && !opening) return parameters(Object.getPrototypeOf(callable));
  const parsed = (part, at) => {
    if (part.startsWith("{")) return { fields: split(part, 0).filter((p) => p[0] !== ".").map(parsed) };
    const name = part.startsWith("...") ? "*" : (/^[\p{L}\p{N}_$]+/u.exec(part)?.[0] ?? `#${at + 1}`);
    return { name, isRequired: name !== "*" && !part.includes("=") };
  };
  if (text.includes("[native code]")) return Array.from({ length: callable.length }, (_, at) => parsed("", at));
  return bare ? [parsed(bare[1])] : split(text, opening.index + opening[0].length - 1).map(parsed);
}

function bound(wanted, given) {
  const values = wanted.flatMap(({ name, fields }) => {
    if (!fields) return name === "*" ? decoded(given[name] ?? []) : [decoded(given[name])];
    const present = fields.filter((field) => Object.hasOwn(given, field.name));
    return [Object.fromEntries(present.map((field) => [field.name, decoded(given[field.name])]))];
  });
  return values.slice(0, values.findLastIndex((value) => value !== undefined) + 1);
}

// The inputs as one value, for `order["Unit price"]` and `order.unitPrice` alike.
function record(fields) {
  const get = (target, name) => {
    if (typeof name === "symbol" || name in target) return target[name];
    const field = Object.keys(target).find((each) => key(each) === key(name));
    if (field === undefined && !["then", "toJSON"].includes(name)) missed.add(name);
    return target[field];
  };
  return new Proxy(fields, { get });
}

// An enum is an object of constants, as in `const Zone = { LOCAL: Symbol() }`.
function members() {
  const enums = Object.entries(visible).filter(([name, value]) => /^[A-Z][a-z]/.test(name) && value instanceof Object);
  return enums.flatMap(([, value]) => Object.entries(value)).filter(([, value]) => !isFunction(value));
}

function decoded(value) {
  if (Array.isArray(value)) return value.map(decoded);
  if (!(value instanceof Object)) return value;
  const [[tag, content]] = Object.entries(value);
  if (tag === "record") return record(mapValues(content, decoded));
  if (tag === "set") return new Set(decoded(content));
  if (tag === "date" || tag === "datetime") return new Date(content);
  if (tag === "time") return new Date(`1970-01-01T${content}`);
  if (tag === "member") return chosen.members.find(([name]) => key(name) === key(content))?.[1] ?? content;
  return tag === "decimal" ? Number(content) : decoded(content);
}

function encoded(value, depth = 0) {
  const inner = (item) => encoded(item, depth + 1);
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return { decimal: `${value}` };
  if (typeof value !== "object" && typeof value !== "symbol" && !isFunction(value)) return value ?? null;
  if (value === null || depth > MOST_DEPTH) return value && "...";
  if (typeof value === "symbol") {
    return { member: [chosen.members.find(([, each]) => each === value)?.[0] ?? "", value.description ?? ""] };
  }
  if (isFunction(value)) return { record: { function: value.name } };
  if (value instanceof Date) return isNaN(value) ? `${value}` : { datetime: value.toISOString().slice(0, -1) };
  if (value instanceof Map) return encoded(Object.fromEntries(value), depth);
  if (value instanceof Set) return { set: Array.from(value, inner) };
  if (Symbol.iterator in value) return Array.from(value, inner);
  if ("toNumber" in value) return { decimal: `${value}` }; // from a library for exact decimals
  const properties = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value) ?? {});
  const getters = Object.keys(properties).filter((name) => properties[name].get && name !== "__proto__");
  const names = [...Object.keys(value), ...getters];
  return { record: Object.fromEntries(names.map((name) => [name, encoded(value[name], depth + 3)])) };
}

async function imported(file, text) {
  if (file.endsWith(".mjs") || IS_MODULE.test(text)) {
    const url = pathToFileURL(file).href;
    register(`data:text/javascript,${encodeURIComponent(`const MAIN = ${JSON.stringify(url)};${HOOK}`)}`);
    const { _lookUp, ...exported } = await import(url);
    return [exported, _lookUp];
  }
  const module = { exports: {} };
  const scope = { exports: module.exports, require: createRequire(file), module, __filename: file, __dirname: dirname(file) };
  const body = `${text.replace(/^\ufeff?#!/, "//")}\n;return ${LOOK_UP}`;
  const lookUp = compileFunction(body, Object.keys(scope), { filename: file }).apply(module.exports, Object.values(scope));
  return [isFunction(module.exports) ? { default: module.exports } : module.exports, lookUp];
}

function methods(owner) {
  const names = [...Object.getOwnPropertyNames(owner.prototype), ...Object.getOwnPropertyNames(owner).filter((name) => isFunction(owner[name]))];
  return names.filter((name) => name !== "constructor" && !name.startsWith("_"));
}

const requests = {
  async *load(file) {
    const text = fs.readFileSync(file, "utf8");
    const [{ default: main, ...named }, lookUp] = await imported(file, text);
    const declared = {};
    for (const [, name] of text.matchAll(DECLARED)) {
      if (name !== "extends" && lookUp(`typeof ${name}`) !== "undefined") declared[name] = lookUp(name);
    }
    const exported = { ...(isFunction(main) ? { [main.name || "default"]: main } : main), ...named };
    visible = { ...declared, default: main, ...exported };
    const offered = Object.values(exported).some(isFunction) ? exported : declared;
    yield Object.keys(offered).filter((name) => isFunction(offered[name]));
  },

  *choose(name) {
    const path = name.split(/\.prototype\.|[.#]|::/);
    const last = path.pop();
    const owner = path.reduce((holder, part) => holder?.[part], visible);
    if (isClass(owner?.[last])) {
      const names = methods(owner[last]);
      return yield* names.length === 1 ? this.choose(`${name}.${names[0]}`) : [null];
    }
    const isMethod = isFunction(owner) && last in (owner.prototype ?? {}) && (!Object.hasOwn(owner, last) || /#|prototype/.test(name));
    const getter = isMethod && owner.prototype.__lookupGetter__(last);
    const callable = getter || (isMethod ? owner.prototype : owner)?.[last];
    if (!isFunction(callable)) return yield null;
    const [initial, wanted] = [isMethod ? parameters(owner) : [], parameters(callable)];
    chosen = { name, path, last, owner, isMethod, getter, callable, initial, wanted, members: members() };
    const flat = [...initial, ...wanted].flatMap((each) => each.fields ?? [each]);
    yield { parameters: flat.map((each) => [each.name ?? "#", "", each.isRequired ?? true]), file: "" };
  },

  async *call(calls, wantsState) {
    const { owner, isMethod, callable, initial, wanted } = chosen;
    for (const given of calls) {
      if (isMethod && (initial.length || !chosen.instance)) chosen.instance = new owner(...bound(initial, given));
      const values = bound(wanted, given);
      const result = await callable.apply(isMethod ? chosen.instance : owner, values);
      yield [encoded(result), wantsState || result == null ? encoded([...values, chosen.instance]) : []];
    }
  },

  *show(given) {
    const options = { breakLength: Infinity, compact: true, depth: null };
    const listed = (wanted) => bound(wanted, given).map((value) => inspect(value, options)).join(", ");
    const name = chosen.isMethod ? `new ${chosen.path.join(".")}(${listed(chosen.initial)}).${chosen.last}` : chosen.name;
    const text = chosen.getter ? name : `${name}(${listed(chosen.wanted)})`;
    yield text.replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "new Date('$&')").replace(/Set\(\d+\) \{(.*?)\}/g, "new Set([$1])");
  },

  *missed() {
    yield [...missed];
    missed.clear();
  },
};

function failure(error) {
  const frames = String(error?.stack).matchAll(/(?:^|\(|at (?:async )?)((?:file:\/\/|\/|\w:\\)[^\n]*?):(\d+)/gm);
  const [, file = "", line] = [...frames].find(([, each]) => each !== __filename && !each.includes("node_modules")) ?? [];
  const [kind, text] = error instanceof Error ? [error.name, error.message] : [inspect(error), ""];
  return [kind, text, file.startsWith("file:") ? fileURLToPath(file) : file, line ? Number(line) : null];
}

const reply = (...content) => new Promise((done) => process.stdout.write(`\x1e${JSON.stringify(content)}\n`, done));

function requestPipe() {
  if (process.platform === "win32") return process.stdin;
  const fd = fs.openSync("/dev/fd/0", "r");
  fs.closeSync(0);
  fs.openSync(devNull, "r"); // it takes the free number 0
  return new Socket({ fd, writable: false });
}

async function serve() {
  const { exit } = process;
  process.argv.length = 2;
  process.exit = () => {
    throw Object.assign(new Error(""), { name: "SystemExit" });
  };
  process.on("uncaughtException", (error) => reply(false, failure(error)));
  for await (const line of createInterface({ input: requestPipe() })) {
    const [method, ...values] = JSON.parse(line);
    try {
      for await (const answer of requests[method](...values)) await reply(true, answer);
    } catch (error) {
      await reply(false, failure(error));
    }
  }
  exit();
}

process.env.TZ = "UTC"; // so that `getDay` and `getUTCDay` agree
serve();
