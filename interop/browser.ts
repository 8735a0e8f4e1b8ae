// Uses the search page for the Kiln docs in Chromium, as a person with a keyboard or a phone would.
//
//   node browser.ts CHROMIUM URL
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { chromium } from "playwright-core";

const [executablePath, url] = process.argv.slice(2);
const token = process.env.DOCGEN_TOKEN ?? "";

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
const problems: string[] = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => message.type() === "error" && !message.text().includes("401") && problems.push(message.text()));
page.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(url) || problems.push(`asked for ${request.url()}`));

/** Waits for the page to show a call, and checks that it shows exactly what an agent gets. */
async function expectCall(name: string, input: Record<string, string>): Promise<void> {
  await page.getByRole("heading", { name: `${name} ${JSON.stringify(input)}` }).waitFor();
  const response = await fetch(`${url}/mcp`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  assert.equal(await page.locator("#reply").textContent(), (await response.json()).result.content[0].text);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}

async function enter(words: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

const spent = async (): Promise<number> => Number((await page.locator("#spent").innerText()).replaceAll(",", ""));

await page.goto(url);
if (token) {
  await page.getByLabel("token").waitFor();
  await enter("wrong");
  await page.getByText("not this server's token").waitFor();
  await enter(token);
}
await expectCall("get", {});

await enter("thermocouple");
await expectCall("search", { query: "thermocouple" });
const afterSearch = await spent();
for (let presses = 0; !(await page.locator("#reply a:focus").count()); presses++) {
  assert(presses < 5, "Tab does not reach the first hit");
  await page.keyboard.press("Tab");
}
const id = await page.locator("#reply a:focus").innerText();
assert.match(id, /^guides\/firing/);
await page.keyboard.press("Enter");
await expectCall("get", { id });
assert((await spent()) > afterSearch);
await page.goBack();
await expectCall("search", { query: "thermocouple" });

await page.getByRole("combobox", { name: "category" }).selectOption("reference");
await expectCall("search", { query: "thermocouple", category: "reference" });
await page.getByRole("combobox", { name: "category" }).selectOption("");
await expectCall("search", { query: "thermocouple" });

await page.keyboard.press("/");
await enter("smuggled");
await expectCall("search", { query: "smuggled" });
await page.locator("#reply a").first().click();
await page.locator("#reply", { hasText: "</pre><script>" }).waitFor();
assert.equal(await page.locator("#reply :not(a)").count(), 0);
assert.equal(await page.title(), "Kiln");

const list = page.getByRole("link", { name: "llms.txt", exact: true });
if (token) {
  const [download] = await Promise.all([page.waitForEvent("download"), list.click()]);
  assert.match(await text(await download.createReadStream()), /^# Kiln/);
} else {
  assert.equal(await list.getAttribute("href"), "./llms.txt");
}

assert.deepEqual(problems, []);
await browser.close();
