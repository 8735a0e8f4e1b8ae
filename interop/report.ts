// Reads the files of "docgen compare" for testdata/queries.jsonl in Chromium, on a desktop and a phone.
//
//   node report.ts CHROMIUM PAGE CHART
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, ...files] = process.argv.slice(2);
const [report, chart] = files.map((file) => pathToFileURL(file).href);

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
const page = await browser.newPage();
const problems: string[] = [];
page.on("console", (message) => problems.push(message.text()));
page.on("request", (request) => [report, chart].includes(request.url()) || problems.push(`asked for ${request.url()}`));

async function expectClearChart(): Promise<void> {
  const boxes = await page.locator("svg text").evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
  assert(boxes.length > 16, "the chart has no labels");
  for (const [i, a] of boxes.entries()) {
    const overlapped = boxes.slice(0, i).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    assert(!overlapped, `label ${i} of the chart lies on another`);
  }
}

await page.goto(chart);
await expectClearChart();

for (const width of [1200, 360]) {
  await page.setViewportSize({ width, height: 740 });
  await page.goto(report);
  await expectClearChart();

  const rows = page.locator("summary:visible");
  await page.getByLabel("misses").uncheck();
  assert.equal(await rows.count(), 2);
  await page.getByLabel("misses").check();
  assert.match(await rows.innerText(), /^<img src=x onerror=alert\(1\)>/);
  await rows.press("Enter");
  await page.getByText("is on none of them").waitFor();
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}

assert.deepEqual(problems, []);
await browser.close();
