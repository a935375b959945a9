import { html, raw } from "hono/html";
import type { Catalog, CatalogTool } from "../../../worker/base/protocol/catalog.ts";
import { version } from "../../rooms/version.ts";
import { argumentRows } from "./reference.ts";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: auto; padding: 1rem }
nav { display: flex; flex-wrap: wrap; gap: 0 1rem }
section { border-top: 1px solid #8886; margin-top: 2rem }
p, pre { white-space: pre-wrap; overflow-wrap: anywhere }
table { border-collapse: collapse; font-size: .9rem; margin-bottom: 1rem }
th, td { text-align: left; vertical-align: top; padding: .15rem 1rem .15rem 0 }
textarea { display: block; width: 100%; box-sizing: border-box; margin-bottom: .5rem; font: .9rem monospace }
img { image-rendering: pixelated; max-width: 100% }`;

/** Runs in the browser, from its source text, so it can use nothing outside itself. */
function tryToolsOnSubmit(): void {
  for (const form of Array.from(document.forms)) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = document.createElement("pre");
      form.querySelector("output")?.replaceChildren(text);
      text.textContent = "Calling…";
      try {
        const response = await fetch(form.action, {
          method: "POST",
          body: form.querySelector("textarea")?.value,
        });
        const { images = [], ...result } = await response.json();
        text.textContent = `${response.status}\n${JSON.stringify(result, null, 2)}`;
        for (const { mimeType, base64 } of images) {
          text.after(
            Object.assign(new Image(), {
              src: `data:${mimeType};base64,${base64}`,
              alt: "The result's picture",
            }),
          );
        }
      } catch (error) {
        text.textContent = `The relay did not answer: ${error}`;
      }
    });
  }
}

function section(tool: CatalogTool) {
  const rows = argumentRows(tool).map(
    ({ name, type, description }) =>
      html`<tr><td><code>${name}</code></td><td>${type}</td><td>${description}</td></tr>`,
  );
  return html`<section id="${tool.name}">
    <h2>${tool.name}</h2>
    <p>${tool.description}</p>
    ${tool.details && html`<p>${tool.details}</p>`}
    <table><tr><th>Argument</th><th>Type</th><th>Meaning</th></tr>${rows}</table>
    <form action="tool/${tool.name}">
      <textarea rows="3" spellcheck="false" aria-label="Arguments of ${tool.name}">${JSON.stringify(tool.example)}</textarea>
      <button>POST /tool/${tool.name}</button>
      <output></output>
    </form>
  </section>`;
}

export function documentation({ guide, tools }: Catalog) {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>romtab tools</title>
<style>${raw(STYLE)}</style>
<main>
  <h1>romtab ${version} tools</h1>
  <p>Agents call these over MCP at <code>/mcp</code>. See also <a href="openapi.json">OpenAPI</a> and the <a href="romdev-skill.md">Agent Skill</a>.</p>
  <nav>${tools.map(({ name }) => html`<a href="#${name}">${name}</a>`)}</nav>
  <p>${guide}</p>
  ${tools.map(section)}
</main>
<script>(${raw(tryToolsOnSubmit.toString())})()</script>
</html>`;
}
