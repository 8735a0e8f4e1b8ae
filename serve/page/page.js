// The search page. It calls the tools over /mcp like any client, and shows each reply as plain text.
// The address's fragment holds the call, so that links, reloading and the back button work.

/**
 * @typedef {{name: string, version: string, path: string, pages: number, textBytes: number}} DocSet
 * @typedef {{sets: DocSet[], advertised: string, choices: Record<string, string[] | null>}} About
 * @typedef {{tool: string, args: Record<string, string>}} Call
 */

const bytesPerToken = 4;

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byID("search"));
const query = /** @type {HTMLInputElement} */ (byID("query"));

/** Kept in memory only: nothing else on this origin can then read it later. */
let token = "";
let dumpTokens = 0;
let definitionTokens = 0;
/** @type {Map<string, number>} The tokens of each reply since the latest search. */
const steps = new Map();
let latestCall = new AbortController();

class Locked extends Error {}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children Strings become text, never markup.
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} text @param {string} href */
const link = (text, href) => Object.assign(element("a", text), { href });
/** @param {string} text */
const tokensOf = (text) => Math.ceil(new TextEncoder().encode(text).length / bytesPerToken);
/** @param {number} n */
const count = (n) => n.toLocaleString("en");

/** @param {string} path @param {RequestInit} [init] */
async function request(path, init) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...init, headers });
  if (response.status === 401) throw new Locked(token && "That is not this server's token.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<{content: {text: string}[], isError?: boolean}>}
 */
async function callTool({ tool, args }, signal) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: args } });
  const { result, error } = await (await request("mcp", { method: "POST", body, signal })).json();
  if (error) throw new Error(error.message);
  return result;
}

/** @returns {Call} */
function callInAddress() {
  const args = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { tool: "query" in args ? "search" : "get", args };
}

async function showCall() {
  const call = callInAddress();
  latestCall.abort();
  latestCall = new AbortController();
  byID("result").ariaBusy = "true";
  const { content, isError } = await callTool(call, latestCall.signal);
  const text = content.map((part) => part.text).join("\n");
  byID("result").ariaBusy = "false";
  byID("call").textContent = `${call.tool} ${JSON.stringify(call.args)}`;
  byID("cost").textContent = `${count(tokensOf(text))} tokens`;
  byID("reply").classList.toggle("refused", Boolean(isError));
  byID("reply").replaceChildren(...withLinks(text, !isError && (call.tool === "search" || text.startsWith("URL: "))));

  if (call.tool === "search") {
    steps.clear();
    for (const field of form.querySelectorAll("[name]")) {
      Object.assign(field, { value: call.args[field.getAttribute("name") ?? ""] ?? "" });
    }
  } else if (call.args.id) {
    // The link that had the focus is gone.
    byID("reply").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  steps.set(`${call.tool} ${call.args.query ?? call.args.id ?? "(contents)"}`, tokensOf(text));
  showSpending();
}

/**
 * Splits a reply into text and links, which together spell the reply exactly. Every ID stands in
 * square brackets, but where a reply quotes the docs, so may much else.
 * @param {string} text
 * @param {boolean} quotesDocs
 */
function withLinks(text, quotesDocs) {
  const id = String.raw`((?:[^[\]\n]|\[+[^[\]\n]*\]+)+)`;
  const offered = String.raw`(?:(?<=^\[)(?=.* \(\d+ tokens\)$)|(?<=\b(?:Continue|Previous|Next): \[))`;
  const pattern = new RegExp(String.raw`${quotesDocs ? offered : String.raw`(?<=(?:^|: |\] )\[)`}${id}(?=\](?: |$))`, "m");
  return text.split(pattern).map((part, i) => (i % 2 ? link(part, `#${new URLSearchParams({ id: part })}`) : part));
}

function showSpending() {
  /** @type {[string, number][]} */
  const rows = [["tool definitions", definitionTokens], ...steps];
  const spent = rows.reduce((sum, [, tokens]) => sum + tokens, 0);
  byID("steps").replaceChildren(...rows.map(([name, tokens]) => element("li", element("span", name), element("span", count(tokens)))));
  byID("spent").textContent = count(spent);
  byID("dump").textContent = count(dumpTokens);
  byID("spent-bar").setAttribute("value", String(spent / Math.max(spent, dumpTokens)));
  byID("dump-bar").setAttribute("value", String(dumpTokens / Math.max(spent, dumpTokens)));
  const times = Math.floor(dumpTokens / spent);
  byID("saving").textContent = query.value && times > 1 ? `Reading it all costs ${count(times)} times as much.` : "";
}

/** @param {About} about */
function showAbout({ sets, advertised, choices }) {
  const pages = sets.reduce((sum, set) => sum + set.pages, 0);
  // A search covers the latest version of each set, which comes first.
  const latest = sets.filter((set, i) => set.name !== sets[i - 1]?.name);
  dumpTokens = Math.ceil(latest.reduce((sum, set) => sum + set.textBytes, 0) / bytesPerToken);
  definitionTokens = tokensOf(advertised);
  document.title = byID("name").textContent = latest.map((set) => set.name).join(", ") || "Documentation";
  byID("size").textContent = `${count(pages)} ${pages === 1 ? "page" : "pages"}, as a coding agent sees them`;
  byID("advertised").textContent = advertised;
  byID("endpoint").textContent = new URL("mcp", location.href).href;
  byID("filters").replaceChildren(...Object.entries(choices).flatMap(([name, values]) => (values?.length ? [filter(name, values)] : [])));
  byID("files").replaceChildren(
    ...sets.map((set) => {
      const label = sets.length > 1 ? [element("strong", `${set.name} ${set.version}`)] : [];
      return element("li", ...label, ...["llms.txt", "llms-full.txt", "llms.idx"].map((name) => fileLink(set.path, name)));
    }),
  );
}

/** @param {string} name @param {string[]} values */
function filter(name, values) {
  const select = element("select", new Option(name === "version" ? "latest" : "any", ""), ...values.map((value) => new Option(value, value)));
  select.name = name;
  select.addEventListener("change", () => query.value && form.requestSubmit());
  return element("label", name, select);
}

/**
 * A browser would follow the link without the token, so then the page fetches the file itself.
 * @param {string} folder
 * @param {string} name
 */
function fileLink(folder, name) {
  const made = link(name, folder + name);
  made.addEventListener("click", (event) => {
    if (!token) return;
    event.preventDefault();
    attempt(async () => {
      const copy = URL.createObjectURL(await (await request(made.href)).blob());
      Object.assign(link(name, copy), { download: name }).click();
      URL.revokeObjectURL(copy);
    });
  });
  return made;
}

async function start() {
  showAbout(await (await request("_docgen/about")).json());
  byID("unlock").hidden = true;
  byID("docs").hidden = false;
  query.focus();
  await showCall();
}

/** @param {() => Promise<void>} action */
async function attempt(action) {
  byID("problem").hidden = true;
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error) || error.name === "AbortError") return;
    byID("problem").textContent = error.message;
    byID("problem").hidden = !error.message;
    if (error instanceof Locked) {
      byID("docs").hidden = true;
      byID("unlock").hidden = false;
      byID("token").focus();
    }
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...new FormData(form)].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  const fragment = `#${new URLSearchParams(filled)}`;
  if (location.hash === fragment) attempt(showCall);
  else location.hash = fragment;
});

byID("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  token = /** @type {HTMLInputElement} */ (byID("token")).value.trim();
  attempt(start);
});

addEventListener("hashchange", () => attempt(showCall));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  query.focus();
  query.select();
});

attempt(start);
