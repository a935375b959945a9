import { basename } from "node:path";
import { html, raw } from "hono/html";
import { toBase64 } from "../../../worker/base/calls/fields.ts";
import { captionOf, type Failure, headline } from "../../../worker/base/protocol/verdict.ts";
import type { Image } from "../../../worker/base/protocol/wire.ts";
import { detailsOf, summaryOf, type TestResult } from "./results.ts";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
section { border-top: 1px solid #8886; padding: .5rem 0 }
h2 { font-size: 1.05rem; margin: 0 }
small, figcaption { color: light-dark(#555, #aaa); font-weight: normal; font-size: .85rem }
figure { margin: 0 }
img { image-rendering: pixelated; max-width: 100% }
a { margin-right: 1rem }
.passed b { color: light-dark(#0f7b45, #4ade91) }
.failed b, .error b { color: light-dark(#b3203a, #ff8f9f) }`;

function failureBlock(failure: Failure, images: Image[]) {
  const image = images[failure.image ?? -1];
  const caption = captionOf(failure);
  return html`<p>${headline(failure)}</p>
    ${image && html`<figure><img src="data:image/png;base64,${toBase64(image.bytes)}" alt="${caption}"><figcaption>${caption}</figcaption></figure>`}`;
}

function section(result: TestResult) {
  const { name, status, seconds } = result;
  const { failures = [], images = [], replay } = status === "error" ? {} : result.verdict;
  const file = `${basename(name).replace(/(\.playtest)?\.\w+$/i, "")}.romtab-run`;
  return html`<section class="${status}">
    <h2><b>${status}</b> ${name} <small>${seconds.toFixed(1)} s</small></h2>
    ${replay?.link && html`<a href="${replay.link}">Open the replay</a>`}
    ${replay?.base64 && html`<a download="${file}" href="data:application/zip;base64,${replay.base64}">Download the run</a>`}
    ${failures.map((failure) => failureBlock(failure, images))}
    ${detailsOf(result)
      .slice(failures.length)
      .map((line) => html`<p>${line}</p>`)}
  </section>`;
}

/** Writes the report as one self-contained file with no script. */
export function htmlReport(results: TestResult[], site: string): string {
  const failedFirst = results.toSorted(
    (a, b) => Number(a.status === "passed") - Number(b.status === "passed"),
  );
  const hasReplays = results.some(({ status }) => status === "failed");
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>romtab test: ${summaryOf(results)}</title>
<style>${raw(STYLE)}</style>
<main>
  <h1>${summaryOf(results)}</h1>
  ${hasReplays && html`<p>A replay opens on the romtab page at ${site}, at its first failure. It holds no ROM, so add the tested build to that page's library first.</p>`}
  ${failedFirst.map(section)}
</main>
</html>
`);
}
