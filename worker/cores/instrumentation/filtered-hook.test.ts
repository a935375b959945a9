import { expect, test } from "vitest";
import { AddressFilter } from "./address-filter.ts";
import { FilteredHook } from "./filtered-hook.ts";
import { Hook } from "./injected-code.ts";

const CALLBACK_INDEX = 99;

function filtered(kind, ranges) {
  let calls = 0;
  const filter = new FilteredHook(
    () => calls++,
    new WebAssembly.Global({ value: "i32", mutable: true }, CALLBACK_INDEX),
  );
  filter.keepTo(kind, AddressFilter.of(ranges));
  return (...args) => {
    const before = calls;
    filter.hook(kind, ...args);
    return calls > before;
  };
}

test("of the instructions between two breakpoints, only mirrors and callbacks enter JavaScript", () => {
  const enters = filtered(Hook.INSTRUCTION, [
    { interval: [0x0010, 0x0011], mask: 0x7fff },
    { interval: [0xfff0, 0xfff0] },
  ]);
  const heard = [...Array(0x10000).keys()].filter((pc) => enters(0, 0, pc));
  expect(heard).toEqual([0x0010, 0x0011, 0x8010, 0x8011, 0xfff0]);
  expect(enters(0, CALLBACK_INDEX, 0x4000)).toBe(true);
});

test("a store enters JavaScript if it could reach a watched byte", () => {
  const enters = filtered(Hook.STORE, [{ interval: [0x120001, 0x120001] }]);
  const heard = Array.from({ length: 32 }, (_, at) => 0x11fff0 + at).filter((address) =>
    enters(address, 4, 0),
  );
  expect(heard).toEqual([0x11fffe, 0x11ffff, 0x120000, 0x120001]);
  expect(enters(0x11ff00, 512, 0)).toBe(true);
});
