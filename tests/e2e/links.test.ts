/** What a link shows, and what revokes it. */
import { decode } from "@msgpack/msgpack";
import { expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { joinAs, makeLink, startPublic } from "../support/hosting.ts";
import { button, entries, SLOW } from "../support/page.ts";
import { probePath } from "../support/roms.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const castsTo = (guest, wanted) =>
  guest.heard.filter(({ kind }) => kind === wanted).map(({ body }) => decode(body));
const distinct = (values) => [...new Set(values)];
const framesSeenBy = (guest) =>
  distinct(
    castsTo(guest, "feed")
      .flat()
      .map(({ ended }) => ended?.frame),
  );
const widthsSeenBy = (guest) =>
  distinct(
    castsTo(guest, "picture")
      .filter(Boolean)
      .map((png) => decodePng(png).width),
  );

test("a viewer sees only the stage, from when its link was made", async () => {
  const { relay, page, call } = await setUp();
  await page.evaluate(() => localStorage.setItem("romtab.followsAgents", "false"));
  await page.reload();
  const shoot = (machine, frames) => call("frame", { op: "stepAndShot", frames, machine });
  const stage = (machine) => button(page, new RegExp(`${machine} · `)).click();
  const watch = ({ room, token }) => joinAs(relay.url, room, token);
  await call("loadMedia", { path: probePath("nes"), machine: "shown" });
  await call("loadMedia", { path: probePath("gb"), machine: "hidden" });
  await stage("shown");
  await shoot("shown", 1);
  const earlyLink = await makeLink(page, "viewer");
  await shoot("shown", 1);
  const [early, late] = [await watch(earlyLink), await watch(await makeLink(page, "viewer"))];
  await shoot("hidden", 50);
  await call("library");
  await shoot("shown", 1);
  await expect.poll(() => [early, late].map(framesSeenBy), SLOW).toEqual([[2, 3], [3]]);
  await expect.poll(() => widthsSeenBy(late), SLOW).toEqual([256]);

  await stage("hidden");
  await shoot("hidden", 1);
  await expect.poll(() => framesSeenBy(late), SLOW).toEqual([3, 51]);
  expect(castsTo(late, "feed").at(-1)).toHaveLength(1);
  await expect.poll(() => widthsSeenBy(late), SLOW).toEqual([256, 160]);

  // The relay still has the last picture that it passed on.
  for (const { socket } of [early, late]) socket.close();
  await Promise.all([early.closed, late.closed]);
  await stage("shown");
  const next = await watch(await makeLink(page, "viewer"));
  await expect.poll(() => widthsSeenBy(next), SLOW).toEqual([256]);
});

slowTest(
  "Use it keeps the links for any spelling of the same relay, and asks before it revokes them",
  async () => {
    const [{ page, relay }, hosted] = [await setUp(), await startPublic()];
    const links = entries(page, "Links");
    const use = async (address) => {
      await page.getByLabel("The hosted relay's address").fill(address);
      await button(page, "Use it").click();
    };
    const keepsLinks = async (addresses) => {
      for (const address of addresses) {
        await use(address);
        expect([await links.count(), await button(page, "Revoke and move").count()], address).toEqual([1, 0]);
      }
    };
    await makeLink(page, "viewer");
    await button(page, /^Share/).click();
    await page.getByText("Share through a hosted relay").click();
    await keepsLinks(["", " ", relay.url, `localhost:${relay.port}/mcp`]);
    await use(hosted.url);
    await page.getByText(/revokes your link/).waitFor();
    await button(page, "Stay here").click();
    expect(await links.count()).toBe(1);
    await use(hosted.url);
    await button(page, "Revoke and move").click();
    await expect.poll(() => links.count(), SLOW).toBe(0);

    await button(page, "New viewer link").click();
    await page.getByText(/^http:\/\/relay\.test/).waitFor();
    await keepsLinks([hosted.url, `${hosted.url}/`, `HTTP://LOCALHOST:${hosted.port}`, "relay.test:80"]);
  },
);
