import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { mameTools } from "../relay/local/mame/tools.ts";
import { referencePages } from "../web/build/reference-pages.ts";
import { parseCall } from "../worker/base/calls/declare.ts";
import { tools } from "../worker/tools/index.ts";
import { ROOT } from "./support/roms.ts";

const DOCS = readdirSync(join(ROOT, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", ...DOCS.map((name) => join("docs", name))];

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

/** Returns the anchors that GitHub makes of a page's headings. */
function anchorsOf(page) {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

/** Returns the page's relative links, each with the path that it leads to and any anchor. */
function linksOf(page) {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
  return Array.from(links, ([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** In a `js` block, each line that is not indented starts either a call or, after an arrow, its result. */
function callsOf(page) {
  return Array.from(read(page).matchAll(/^```js\n(.*?)^```/gms), ([, block]) => block.split(/\n(?=\S)/))
    .flat()
    .filter((entry) => !entry.startsWith("→"))
    .map((call) => ({ page, name: call.split(" ")[0], json: call.slice(call.indexOf(" ")) }));
}

test.each(Object.entries(referencePages()))(
  "docs/reference/%s is what `npm run docs` writes",
  (name, text) => {
    expect(read(join("docs/reference", name))).toBe(text);
  },
);

test.each(tools)("the example of $name is a valid call", (tool) => {
  expect(() => parseCall(tool, tool.example)).not.toThrow();
});

test.each(PAGES)("the links and anchors in %s resolve", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) =>
      !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
});

test("each call that the docs show is valid for its tool", () => {
  const calls = PAGES.flatMap(callsOf);
  expect(calls.length).toBeGreaterThan(100);
  for (const { page, name, json } of calls) {
    const tool = [...tools, ...mameTools].find((candidate) => candidate.name === name);
    expect.soft(() => parseCall(tool, JSON.parse(json)), `${page}: ${name}${json}`).not.toThrow();
  }
});
