import * as z from "zod";
import { exactlyOne, integer } from "../../../../../worker/base/calls/fields.ts";
import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { CallError, quote, unknownName } from "../../../../../worker/base/errors.ts";
import { liveOp } from "../live-tool.ts";

interface Switch {
  name: string;
  port: string;
  mask: number;
  kind: "dipswitch" | "config";
  value: number;
  default: number;
  settings: { value: number; name: string }[];
}

const isSameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

function describe({ name, port, mask, kind, value, settings, ...rest }: Switch) {
  const nameOf = (wanted: number) => settings.find((setting) => setting.value === wanted)?.name;
  return { name, port, mask, kind, setting: nameOf(value), value, default: nameOf(rest.default), settings };
}

function findSwitch(all: Switch[], name: string, port?: string, mask?: number): Switch {
  const named = all.filter((candidate) => isSameName(candidate.name, name));
  if (named.length === 0) throw unknownName("DIP switch", name, [...new Set(all.map(({ name }) => name))]);
  const [only, other] = named.filter(
    (candidate) =>
      (port === undefined || [port, `:${port}`].includes(candidate.port)) &&
      (mask ?? candidate.mask) === candidate.mask,
  );
  if (only && !other) return only;
  const choices = named.map(({ port, mask }) => JSON.stringify({ port, mask })).join(", ");
  throw new CallError(`Give the "port" and "mask" of one switch named ${quote(name)}: ${choices}.`);
}

function findSetting({ name, settings }: Switch, wanted: string | number): number {
  const isText = typeof wanted === "string";
  const found = settings.find((setting) =>
    isText ? isSameName(setting.name, wanted) : setting.value === wanted,
  );
  if (found) return found.value;
  const names = settings.map((setting) => setting.name);
  if (isText) throw unknownName(`setting of ${name}`, wanted, names);
  const choices = settings.map(({ value, name }) => `${value} (${name})`).join(", ");
  throw new CallError(`${quote(name)} has no value ${wanted}. Choices: ${choices}.`);
}

const dips = liveOp(paging, async ({ mame }, args) =>
  pageAs("dips", (await mame.request<Switch[]>("inspect_switches")).map(describe), args),
);

const setDip = liveOp(
  {
    name: z.string().describe('A DIP switch, such as "Lives"'),
    setting: z.string().optional().describe('By its name, such as "5" or "Free Play"'),
    value: integer(0, 0xffffffff).optional().describe('Or by its bits, as op "dips" gives them'),
    port: z.string().optional().describe('With "mask", tells apart switches of one name'),
    mask: integer(1, 0xffffffff).optional().describe("The switch's bits in its port"),
  },
  async ({ mame }, args) => {
    const wanted = args[exactlyOne(args, ["setting", "value"])] as string | number;
    const found = findSwitch(await mame.request("inspect_switches"), args.name, args.port, args.mask);
    const change = { port: found.port, mask: found.mask, value: findSetting(found, wanted) };
    return describe(await mame.request("inspect_set_switch", change));
  },
);

export const switchOps = { dips, setDip };
