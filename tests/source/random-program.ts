/** Makes up a C program, and the same in JavaScript, which gives the true value of each variable at each line. */

const WIDTHS = [8, 8, 8, 16, 16, 16, 32];
const FUNCTIONS = 4;

class Writer {
  c = [
    "#include <stdint.h>",
    "volatile uint16_t out; volatile uint8_t done; uint16_t table[8]; volatile uint8_t g8; volatile uint16_t g16;",
    "void sink(uint16_t a) { out = a; }",
  ];
  js = ["const table = Array(8).fill(0), sink = () => {}; let g8 = 0, g16 = 0;"];
  functions = [];
  scope = [];
  names = 0;

  constructor(seed) {
    this.state = seed * 7919 + 1;
  }

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return (this.state >>> 8) % limit;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  declare(width = this.pick(WIDTHS), isCounter = false) {
    return { name: `v${this.names++}`, width, isCounter };
  }

  /** The JavaScript that records the variables for the next line of C, or for an earlier one. */
  trace(line = this.c.length + 1) {
    return `trace(${line}, {${this.scope.map(({ name }) => name)}, g8, g16})`;
  }

  line(c, js) {
    this.js.push(`${this.trace()}; ${js}`);
    this.c.push(c);
  }

  /** Gives an expression in both languages. Every part has the same width, so that C's promotions do not matter. */
  expression(width, depth = this.below(3), scope = this.scope) {
    const cast = (c, js) => [`(uint${width}_t)(${c})`, `wrap(${js}, ${width})`];
    const { name, width: own } = this.pick(scope);
    const number = 1 + this.below(width === 8 ? 250 : 30000);
    if (depth === 0) {
      const kind = this.below(8);
      if (kind === 0) return [`${number}u`, `${number}`];
      if (kind === 1) return cast(`table[${name} & 7]`, `table[${name} & 7]`);
      if (kind === 2) return cast(`${name} >> 2`, `${name} >>> 2`);
      return own === width ? [name, `${name}`] : cast(name, name);
    }
    const [[c, js], [c2, js2]] = [this.expression(width, depth - 1, scope), this.expression(width, 0, scope)];
    const operator = this.pick([..."++--^^|*"]);
    const left = width === 32 ? `(uint32_t)${c}` : c;
    return cast(
      `${left} ${operator} ${c2}`,
      operator === "*" ? `Math.imul(${js}, ${js2})` : `${js} ${operator} ${js2}`,
    );
  }

  call(width) {
    const callee = this.pick(this.functions);
    const parts = callee.parameters.map((parameter) => this.expression(parameter.width, this.below(2)));
    const name = this.below(4) === 0 ? `${callee.name}_pointer` : callee.name;
    return [
      `${name}(${parts.map(([c]) => c).join(", ")})`,
      `wrap(${callee.name}(${parts.map(([, js]) => js)}), ${width})`,
    ];
  }

  condition() {
    const { name, width } = this.pick(this.scope);
    const test = this.pick([`${name} & ${1 << this.below(3)}`, `${name} > ${width === 8 ? 100 : 20000}`]);
    return this.below(5) === 0 ? this.pick(["g8 & 2", "g16 > 20000"]) : test;
  }

  assignment() {
    const { name, width } = this.pick(this.scope.filter(({ isCounter }) => !isCounter));
    const kind = this.below(8);
    const [c, js] = kind === 0 && this.functions.length > 0 ? this.call(width) : this.expression(width);
    const set = (value) => `${name} = wrap(${value}, ${width});`;
    if (kind === 1) return [`${name}++;`, set(`${name} + 1`)];
    if (kind === 2)
      return [`table[${name}-- & 7] = out = 77;`, `table[${name} & 7] = 77; ${set(`${name} - 1`)}`];
    if (kind === 3 || kind === 4) return [`${name} += ${c};`, set(`${name} + ${js}`)];
    return [`${name} = ${c};`, set(js)];
  }

  simple() {
    const kind = this.below(9);
    const [c, js] = this.expression(16);
    if (kind === 7) return [`g16 = ${c};`, `g16 = ${js};`];
    if (kind === 8) return [`g8 += ${c};`, `g8 = wrap(g8 + ${js}, 8);`];
    const { name } = this.pick(this.scope);
    if (kind === 0) return [`sink(${c});`, ""];
    if (kind === 1) return [`table[${name} & 7] = ${c};`, `table[${name} & 7] = ${js};`];
    return kind === 2 ? [`out = ${name};`, ""] : this.assignment();
  }

  local() {
    const variable = this.declare();
    const [c, js] = this.expression(variable.width);
    const qualifier = this.below(6) === 0 ? "volatile " : "";
    this.line(
      `${qualifier}uint${variable.width}_t ${variable.name} = ${c};`,
      `let ${variable.name} = ${js};`,
    );
    this.scope.push(variable);
  }

  block(depth, end = ["}", "}"], isInLoop = false) {
    const outer = this.scope.length;
    if (this.below(3) === 0) this.local();
    for (let count = 1 + this.below(3); count > 0; count--) this.statement(depth + 1, isInLoop);
    this.scope.length = outer;
    if (end) [this.c[this.c.length], this.js[this.js.length]] = end;
  }

  loop(depth, counter) {
    const { name, width } = counter;
    const [count, line] = [2 + this.below(2), this.c.length + 1];
    const kind = this.below(4);
    if (kind === 0) {
      const [c, js] = this.simple();
      const here = this.trace();
      this.line(
        `for (${name} = 0; ${name} < ${count}; ${name}++) ${c}`,
        `for (${name} = 0; ${name} < ${count}; ${name}++, ${here}) { ${here}; ${js} }`,
      );
    } else if (kind === 1) {
      this.line(`${name} = ${count};`, `${name} = ${count};`);
      this.js.push(
        `while (${this.trace()}, (${name} = wrap(${name} - 1, ${width})) !== wrap(-1, ${width})) {`,
      );
      this.c.push(`while (${name}--) {`);
      this.block(depth, undefined, true);
    } else if (kind === 2) {
      this.line(`${name} = ${count};`, `${name} = ${count}; do {`);
      this.c.push("do {");
      this.block(depth, null);
      this.js.push(`} while (${this.trace()}, --${name});`);
      this.c.push(`} while (--${name});`);
    } else {
      this.line(
        `for (${name} = 0; ${name} < ${count}; ${name}++) {`,
        `for (${name} = 0; ${name} < ${count}; ${this.trace(line)}, ${name}++) {`,
      );
      this.block(depth, undefined, true);
    }
  }

  statement(depth, isInLoop) {
    const kind = this.below(depth < 2 ? 12 : 7);
    const test = this.condition();
    const counter = this.counters[depth];
    if (kind === 5) {
      const [c, js] =
        isInLoop && this.below(2) ? Array(2).fill(this.pick(["break;", "continue;"])) : this.simple();
      this.line(`if (${test}) ${c}`, `if (${test}) { ${js} }`);
    } else if (kind === 7 || kind === 8) {
      this.line(`if (${test}) {`, `if (${test}) {`);
      if (kind === 8) this.block(depth, ["} else {", "} else {"], isInLoop);
      this.block(depth, undefined, isInLoop);
    } else if (kind === 9 || kind === 10) this.loop(depth, counter);
    else if (kind === 11) {
      const head = `switch (${this.pick(this.scope).name} & 7) {`;
      this.line(head, head);
      for (let index = 0, count = 2 + this.below(6); index < count; index++) {
        for (const text of [this.c, this.js]) text.push(`case ${index}:`);
        this.line(...this.simple());
        if (this.below(4)) for (const text of [this.c, this.js]) text.push("break;");
      }
      for (const text of [this.c, this.js]) text.push("}");
    } else this.line(...this.simple());
  }

  function(name) {
    const parameters = Array.from({ length: 1 + this.below(4) }, () => this.declare());
    const list = parameters.map(({ name, width }) => `uint${width}_t ${name}`).join(", ");
    const convention = this.below(5) === 0 ? " __sdcccall(0)" : "";
    this.scope = [...parameters];
    this.js.push(`function ${name}(${parameters.map(({ name }) => name)}) { ${this.trace()};`);
    this.c.push(`uint16_t ${name}(${list})${convention} {`);
    this.counters = [this.declare(this.pick([8, 16]), true), this.declare(8, true)];
    for (const counter of this.counters) {
      this.line(`uint${counter.width}_t ${counter.name} = 0;`, `let ${counter.name} = 0;`);
      this.scope.push(counter);
    }
    for (let count = this.below(4); count > 0; count--) this.local();
    for (let count = 2 + this.below(5); count > 0; count--) this.statement(0, false);
    const [c, js] = this.expression(16, 2);
    this.line(`return ${c};`, `const result = ${js}; ${this.trace(this.c.length + 2)}; return result; }`);
    this.c.push("}", `uint16_t (*${name}_pointer)(${list})${convention} = ${name};`);
    this.functions.push({ name, parameters });
  }
}

/** `truth` has the variables before each run of each line, in order. `table` is the program's result. */
export function randomProgram(seed) {
  const writer = new Writer(seed);
  for (let index = 0; index < FUNCTIONS; index++) writer.function(`f${index}`);
  const calls = [...writer.functions, ...writer.functions].map(
    ({ name, parameters }) =>
      `${name}(${parameters.map(({ width }) => writer.below(2 ** Math.min(width, 24)))});`,
  );
  const truth = new Map();
  const trace = (line, values) => (truth.get(line) ?? truth.set(line, []).get(line)).push(values);
  const wrap = (value, width) => (width === 32 ? value >>> 0 : value & (2 ** width - 1));
  const table = new Function("trace", "wrap", [...writer.js, ...calls, "return table;"].join("\n"))(
    trace,
    wrap,
  );
  return {
    truth,
    table,
    source: [...writer.c, "void main(void) {", ...calls, "done = 1;", "}", ""].join("\n"),
  };
}
