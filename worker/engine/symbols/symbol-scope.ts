/** What each name means in an expression and as an address. `docs/reference/symbols.md` gives the rules. */
import { CallError, quote } from "../../base/errors.ts";
import { resolveAddress } from "../../base/expressions/address.ts";
import type { Evaluator, Scope } from "../../base/expressions/compile.ts";
import { type Node, parseExpression } from "../../base/expressions/parse.ts";
import { isAddressOf, isName, partsOf, print, termsOf } from "../../base/expressions/terms.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { kindOf } from "./code-or-data.ts";
import "../../formats/symbols/scoped-names.ts";
import type { Label } from "../../formats/symbols/symbol-file.ts";
import { type KnownSymbol, readSymbol } from "./variables.ts";

/** A constant below this that points into ROM is really an offset, a port or a count. */
const SMALL_CONSTANT = 0x400;
/** In a sum between brackets, a number at least this large is taken as the base address. */
const LEAST_BASE = 0x100;
const NEGATIVE = /<\s*0\b|>=\s*0\b|[<>=]\s*-/;

export interface NamedMachine {
  emulator: { bus: Bus; platform: Platform; rom: Uint8Array };
  frame: number;
}

interface Table {
  notes: Set<string>;
  get(name: string): KnownSymbol | undefined;
  names(): string[];
  namesakeOf(symbol: KnownSymbol): Label | undefined;
}

/** Lists the terms that are added and subtracted at the top level of an expression. */
function addendsOf(node: Node, sign = 1): { node: Node; sign: number }[] {
  if (node.type !== "BinaryExpression" || !["+", "-"].includes(node.operator)) return [{ node, sign }];
  const rightSign = node.operator === "-" ? -sign : sign;
  return [...addendsOf(node.left as Node, sign), ...addendsOf(node.right as Node, rightSign)];
}

function isScaled(node: Node, name: string): boolean {
  if (node.type !== "BinaryExpression" || !["*", "<<"].includes(node.operator)) return false;
  return partsOf(node).some((part) => isName(part) && print(part) === name);
}

export class SymbolScope implements Scope {
  #knownMap: AddressMap | undefined;

  constructor(
    private readonly table: Table,
    private readonly machine: NamedMachine,
  ) {}

  // These are fields, as the debugger spreads a scope to add its registers.
  readonly memory = (): Bus => this.machine.emulator.bus;

  readonly names = (): string[] => ["frame", ...this.table.names()];

  readonly lookup = (name: string): Evaluator | undefined => {
    if (name === "frame") return () => this.machine.frame;
    const symbol = this.#find(name);
    if (!symbol) return undefined;
    const meaning = this.meaningOf(symbol);
    if (meaning === "block")
      throw new CallError(
        `${quote(name)} is not one number, but an array, a struct or the like of ${symbol.size} bytes. Read a part, as in u8[${name} + 1], or write &${name} for its address.`,
      );
    if (meaning === undefined)
      this.table.notes.add(
        `The symbols do not tell whether ${quote(name)} is code or data, so it was taken as an address. For the byte there, write u8[${name}].`,
      );
    if (meaning !== "data") return () => symbol.address;
    this.noteAssumedType(name, symbol);
    // In C a byte is often signed, which matters only from 128 up.
    const maySign = symbol.isTypeAssumed && symbol.type === "u8" && /(^|::)_/.test(symbol.name);
    return () => {
      const value = readSymbol(this.memory(), symbol);
      if (maySign && value > 127) this.#noteSign(symbol);
      return value;
    };
  };

  readonly addressOf = (name: string, brackets?: Node): number | undefined => {
    const symbol = this.#find(name);
    if (!symbol || (brackets && name === "frame" && symbol.name !== name)) return undefined;
    if (!brackets) return symbol.address;
    const addends = addendsOf(brackets);
    const others = addends.filter(({ node }) => !isName(node) || print(node) !== name);
    const hasOtherBase = others.some(({ node }) => this.#couldBeBase(node));
    if (symbol.offset !== undefined && hasOtherBase) return symbol.offset;
    if (symbol.isConstant && !hasOtherBase && others.length < addends.length) this.#refuseOffset(symbol);
    if (this.meaningOf(symbol) === "data") this.#refuseIndex(name, addends);
    return symbol.address;
  };

  readonly review = (text: string): void => {
    const { notes } = this.table;
    const terms = termsOf(text);
    if (terms.includes("frame") && this.table.get("frame"))
      notes.add("\"frame\" is the machine's frame, and not the game's variable of that name.");
    const symbols = terms.map((term) => (term === "frame" ? undefined : this.table.get(term)));
    const [first] = symbols;
    const isFixed = symbols.every((symbol) => symbol && this.meaningOf(symbol) !== "data");
    if (first && isFixed && !(isName(parseExpression(text)) && first.kind === "code"))
      notes.add(
        `${quote(text)} reads no memory, as ${quote(first.name)} is ${first.isConstant ? "a constant" : "an address"}. For the byte there, write u8[${first.name}].`,
      );
    const unsure = symbols.find((symbol) => symbol?.isTypeAssumed && symbol.type === "u8");
    if (unsure && NEGATIVE.test(text)) this.#noteSign(unsure);
  };

  /** Returns undefined if the symbol could be either code or data. */
  meaningOf(symbol: KnownSymbol): Label["kind"] | "constant" {
    return symbol.isConstant ? "constant" : kindOf(symbol, this.#addressMap, this.machine.emulator.rom);
  }

  /** Resolves a tool's `address` argument. */
  resolve(address: number | string): number {
    return resolveAddress(address, {
      names: () => this.table.names(),
      addressOf: (name) => {
        const symbol = this.#find(name);
        if (symbol?.isConstant) this.#refuseOffset(symbol);
        return symbol?.address;
      },
    });
  }

  noteAssumedType(name: string, { type, kind, size, isTypeAssumed }: KnownSymbol): void {
    const advice = `If that is wrong, define it with a type, or give one as in s16[${name}].`;
    if (kind === "block")
      this.table.notes.add(`${quote(name)} has ${size} bytes, and only the first was used.`);
    else if (!type)
      this.table.notes.add(`The size of ${quote(name)} is not known, so it was taken as one byte. ${advice}`);
    else if (isTypeAssumed && type !== "u8")
      this.table.notes.add(
        `The symbols give ${quote(name)} ${size} bytes and no type, so it was taken as a ${type}. ${advice}`,
      );
  }

  #noteSign({ name }: KnownSymbol): void {
    this.table.notes.add(
      `The symbols do not tell whether ${quote(name)} is signed, so it is never below 0. If it is, write s8[${name}].`,
    );
  }

  get #addressMap(): AddressMap {
    const { platform, rom } = this.machine.emulator;
    this.#knownMap ??= platform.addressMap(rom);
    return this.#knownMap;
  }

  #find(name: string): KnownSymbol | undefined {
    const symbol = this.table.get(name);
    const namesake = symbol && this.table.namesakeOf(symbol);
    if (namesake)
      this.table.notes.add(
        `${quote(name)} is defined as ${formatAddress(symbol.address)}, but this build has ${quote(namesake.name)} at ${formatAddress(namesake.address)}. To follow the build, give that name as its "address".`,
      );
    return symbol;
  }

  #couldBeBase(node: Node): boolean {
    if (node.type === "Literal") return Number(node.value) >= LEAST_BASE;
    // A pointer is a base, and a byte is an index.
    if (node.type === "MemberExpression" && node.computed)
      return !/^[us]8$/i.test(print(node.object as Node));
    if (!isName(node)) return isAddressOf(node);
    const symbol = this.table.get(print(node));
    return !symbol?.isConstant || symbol.address >= LEAST_BASE;
  }

  #refuseOffset({ name, address }: KnownSymbol): void {
    if (address >= SMALL_CONSTANT) return;
    if (this.#addressMap.isRom(address) || this.memory().find(address)?.region.kind === "rom")
      throw new CallError(
        `${quote(name)} is the constant ${formatAddress(address)}, and not an address. Add the address that it counts from or, for the ROM there, give the number.`,
      );
  }

  /** In `u8[table + index]` both names are addresses, and a sum or a multiple of addresses is never meant. */
  #refuseIndex(name: string, addends: ReturnType<typeof addendsOf>): void {
    const isPlace = (node: Node) => {
      const symbol = isName(node) ? this.table.get(print(node)) : undefined;
      return symbol ? !symbol.isConstant && symbol.offset === undefined : isAddressOf(node);
    };
    const places = addends.filter(({ node }) => isPlace(node));
    const isSum = places.reduce((sum, { sign }) => sum + sign, 0) > 1;
    const isAdded = ({ node, sign }: (typeof addends)[number]) =>
      sign > 0 && isName(node) && print(node) === name;
    const type = this.table.get(name)?.type ?? "u8";
    const advice = `Between brackets ${quote(name)} means its address. For its value, write ${type}[${name}] there`;
    if ((isSum && places.slice(1).some(isAdded)) || addends.some(({ node }) => isScaled(node, name)))
      throw new CallError(`${advice}; if the address is meant, &${name}.`);
    if (addends.slice(1).some(isAdded)) this.table.notes.add(`${advice}.`);
  }
}
