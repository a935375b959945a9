/** A public relay under load on loopback: many rooms with simulated tabs, then many viewers of one real tab. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DEMO_ROM } from "../../tests/support/demo.ts";
import { joinAs, makeLink, simulatedTab, startPublic } from "../../tests/support/hosting.ts";
import { playsPast } from "../../tests/support/page.ts";
import { choose } from "../../tests/support/page-files.ts";
import { connectAgent, openProfile } from "../../tests/support/relay.ts";
import { median, report, timeOf } from "../measure.ts";

const CALLS = 5000;
const AT_ONCE = 8;
const VIEWERS = 20;
const WATCH_SECONDS = 15;

const residentKb = ({ child }) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]);
const from = (index) => ({ "X-Forwarded-For": `10.0.${index >> 8}.${index & 255}` });

async function callAround(tabs) {
  const times = [];
  let [next, wrong] = [0, 0];
  const caller = async () => {
    for (let call = next++; call < CALLS; call = next++) {
      const { base, room } = tabs[call % tabs.length];
      const ask = () =>
        fetch(`${base}/tool/host`, {
          method: "POST",
          body: JSON.stringify({ call }),
          headers: from(call % tabs.length),
        }).then((response) => response.json());
      const check = (answer) => {
        wrong += Number(answer.room !== room || answer.call !== call);
      };
      times.push(await timeOf(() => ask().then(check)));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, caller));
  return { wrong, ms: median(times) };
}

async function manyRooms() {
  const relay = await startPublic();
  const [tabs, results] = [[], []];
  for (const count of [100, 1000]) {
    while (tabs.length < count) tabs.push(await simulatedTab(relay.url, { headers: from(tabs.length) }));
    await callAround(tabs);
    const result = { ...(await callAround(tabs)), kb: residentKb(relay) };
    const detail = `median ${result.ms.toFixed(1)} ms with ${AT_ONCE} at once; the relay has ${Math.round(result.kb / 1024)} MB, ${Math.round(result.kb / count)} KB a room`;
    report(`${count} rooms: calls of ${CALLS} lost or misrouted`, result.wrong, { most: 0, detail });
    results.push(result);
  }
  report("latency at 1,000 rooms / at 100", results[1].ms / results[0].ms);
  report("memory for each further room", (results[1].kb - results[0].kb) / 900, { unit: " KB" });
  for (const { socket } of tabs) socket.close();
}

async function manyViewers() {
  const { url } = await startPublic();
  const page = await openProfile(url, { serviceWorkers: "block" });
  await choose(page, /Open a ROM/, DEMO_ROM);
  await playsPast(page, 60);
  await page.keyboard.press("Enter", { delay: 100 });
  const [viewer, agent] = [await makeLink(page, "viewer"), await makeLink(page, "agent")];
  const { call } = await connectAgent(`${url}/r/${agent.room}/${agent.token}`);
  let [bytes, pictures] = [0, 0];
  for (let at = 0; at < VIEWERS; at++) {
    let count = 0;
    const onMessage = ({ type, kind }, { send }, length) => {
      [bytes, pictures] = [bytes + length, pictures + Number(kind === "picture")];
      if (type === "cast" && ++count % 4 === 0) send({ type: "seen", count });
    };
    await joinAs(url, viewer.room, viewer.token, { onMessage });
  }
  const { frame, fps } = await call("host");
  [bytes, pictures] = [0, 0];
  const seconds = (await timeOf(() => sleep(WATCH_SECONDS * 1000))) / 1000;
  const each = (total) => Math.round(total / VIEWERS / seconds);
  report(
    `the owner's rate with ${VIEWERS} viewers / the true rate`,
    ((await call("host")).frame - frame) / seconds / fps,
    { least: 0.99, detail: `each gets ${each(pictures)} pictures and ${each(bytes / 1000)} KB a second` },
  );
}

export async function run() {
  await manyRooms();
  await manyViewers();
}
