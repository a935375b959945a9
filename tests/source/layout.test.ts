/** A program fills random structs on a real core, and romtab reads them back through its own layout of their C text. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { casesOf, isFull } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { loadProgram } from "./program.ts";

const tab = useWorkspace();

const STRUCTS = isFull ? 100 : 30;
const ENUMS = ["enum tiny", "enum wide", "enum negative"];
const SMALL = ["char", "unsigned char", "signed char", "short", "unsigned", "int", "long", "unsigned long"];
const FIELDS = { unsigned: 16, int: 16, "signed int": 16 };
const CC65 = { scalars: SMALL, fields: FIELDS, packs: [""] };
const SDCC = {
  scalars: [...SMALL, "long long", "float", "_Bool"],
  fields: { ...FIELDS, "unsigned char": 8, "signed char": 8 },
  packs: [""],
};
const GCC = {
  scalars: [...SDCC.scalars, "double"],
  fields: { ...SDCC.fields, "unsigned short": 16, short: 16, unsigned: 32, int: 32 },
  packs: ["", "", "", "attribute", "1", "2"],
};
const COMPILERS = {
  snes: CC65,
  gb: SDCC,
  sms: SDCC,
  gba: GCC,
  genesis: { ...GCC, needsEvenAddresses: true },
};

/** A member's declaration, and a value for each number in it. Only the program can tell the sign of an `isUnsure` one. */
function member({ scalars, fields }, earlier, name, [kind, choice, size, number]) {
  const pick = (list) => list[choice % list.length];
  const one = (text, value, isUnsure) => ({ text, leaves: [{ path: name, value, isUnsure }] });
  if (kind < 4) {
    const [type, most] = pick(Object.entries(fields));
    const width = 1 + (size % (number % 3 ? Math.min(most, 9) : most));
    if (kind === 3 && number % 4 === 0) return { text: `${type} : ${number % 8 ? width : 0};`, leaves: [] };
    return one(`${type} ${name} : ${width};`, 2 ** (width - 1) + (width > 1 ? number % 2 : 0), true);
  }
  if (kind === 4 && earlier.length > 0) {
    const { type, leaves } = pick(earlier);
    return {
      text: `${type} ${name};`,
      leaves: leaves.map((leaf) => ({ ...leaf, path: `${name}.${leaf.path}` })),
    };
  }
  if (kind === 5) return one(`${pick(ENUMS)} ${name};`, pick([200, 300, -1]));
  if (kind === 6)
    return { text: `char *${name};`, leaves: [{ path: name, value: 0x1234, cast: "(char *)" }] };
  const type = pick(scalars);
  const value = type === "_Bool" ? 1 : /^(unsigned|char)/.test(type) ? 128 + number : -1 - number;
  if (kind !== 7) return one(`${type} ${name};`, value, type === "char");
  const count = 1 + (size % 3);
  return {
    text: `${type} ${name}[${count}];`,
    leaves: [{ path: `${name}[${count - 1}]`, value, isUnsure: type === "char" }],
  };
}

function randomStructs(compiler) {
  const draws = fc.tuple(...[9, 99, 99, 99].map((max) => fc.noBias(fc.nat(max))));
  const seed = Number(process.env.FUZZ_SEED ?? 1);
  const made = [];
  for (const [at, shape] of fc
    .sample(fc.array(draws, { minLength: 1, maxLength: 6 }), { seed, numRuns: STRUCTS })
    .entries()) {
    const earlier = made.filter(({ leaves }) => leaves.length < 4);
    const members = shape.map((draw, index) => member(compiler, earlier, `m${index}`, draw));
    if (members[0].leaves.length === 0)
      members.unshift({ text: "char first;", leaves: [{ path: "first", value: 1 }] });
    const isUnion = at % 7 === 6;
    const type = `${isUnion ? "union" : "struct"} s${at}`;
    const pack = compiler.packs[at % compiler.packs.length];
    const body = `${type} { ${members.map(({ text }) => text).join(" ")} }`;
    const packed =
      pack === "attribute"
        ? `${body} __attribute__((packed));`
        : `#pragma pack(${pack})\n${body};\n#pragma pack()`;
    // GCC would store their words at odd addresses, which a 68000 cannot do. So only their sizes are compared.
    const isUnusable = compiler.needsEvenAddresses && ["attribute", "1"].includes(pack);
    const leaves = members.slice(0, isUnusable ? 0 : isUnion ? 1 : undefined).flatMap(({ leaves }) => leaves);
    made.push({ type, text: pack ? packed : `${body};`, leaves });
  }
  return made;
}

test.for(casesOf(["gba"], ["snes", "gb", "sms", "genesis"]))(
  "%s: declared structs are laid out as its compiler does",
  async (platform) => {
    const structs = randomStructs(COMPILERS[platform]);
    // After one byte, a struct shows its alignment.
    const sizes = structs.flatMap(({ type }, at) => [`sizeof(${type})`, `sizeof(struct after${at})`]);
    const header = `enum tiny { T = 200 }; enum wide { W = 300 }; enum negative { N = -1, P = 200 };
${structs.map(({ text, type }, at) => `${text}\nstruct after${at} { char c; ${type} v; };`).join("\n")}
struct all { ${structs.map(({ type }, at) => `${type} v${at};`).join("\n")} };`;
    const leaves = structs.flatMap(({ leaves, text }, at) =>
      leaves.map((leaf) => ({ ...leaf, text, path: `v${at}.${leaf.path}` })),
    );
    const unsure = leaves.filter(({ isUnsure }) => isUnsure);
    const main = `${header}
volatile struct all all;
volatile long seen[${unsure.length}];
const unsigned char sizes[] = {${sizes}};
volatile unsigned char done;
${leaves.map(({ path, value, cast = "" }, at) => `void set${at}(void) { all.${path} = ${cast}${value}; }`).join("\n")}
${unsure.map(({ path }, at) => `void get${at}(void) { seen[${at}] = all.${path}; }`).join("\n")}
void main(void) {
  ${leaves.map((_, at) => `set${at}();`).join(" ")}
  ${unsure.map((_, at) => `get${at}();`).join(" ")}
  for (;;) done = 77;
}`;
    const { call } = await loadProgram(tab, platform, { files: { "main.c": main } });
    expect(await call("runUntil", { condition: "u8[done] == 77" })).toMatchObject({ met: true });
    await call("symbols", { op: "declare", source: header });
    await call("symbols", { op: "define", name: "mine", address: "all", type: "struct all" });
    const evaluate = async (expressions) => {
      const { result } = await call("script", {
        code: `${JSON.stringify(expressions)}.map((each) => evaluate(each))`,
      });
      return result;
    };

    const labelled = (values) => structs.map(({ text }, at) => `${text} ${values.slice(2 * at, 2 * at + 2)}`);
    expect(labelled(await evaluate(sizes))).toEqual(
      labelled(await evaluate(sizes.map((_, at) => `u8[sizes + ${at}]`))),
    );
    const seen = await evaluate(unsure.map((_, at) => `s32[seen + ${4 * at}]`));
    // The copy in a `long` has lost only the sign of an unsigned field of 32 bits.
    const wanted = leaves.map((leaf) => (leaf.isUnsure ? seen[unsure.indexOf(leaf)] : leaf.value));
    const found = await evaluate(leaves.map(({ path }) => `mine.${path}`));
    const listed = (values) => leaves.map(({ text, path }, at) => `${path} of ${text} is ${values[at] | 0}`);
    expect(listed(found)).toEqual(listed(wanted));
  },
);
