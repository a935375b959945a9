/** The paths by which routines were reached, and the place in them at which the CPU is. */
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Call } from "../call-tracker.ts";
import type { Routine } from "./routines.ts";

/** A game that leaves routines without returning would otherwise make paths of any length. */
const MAX_DEPTH = 200;

/** One routine on one path. Its counts leave out its children's. */
export class CallNode {
  readonly children = new Map<Routine, CallNode>();
  isInterrupt = false;
  calls = 0;
  instructions = 0;
  cycles = 0;
  idleCycles = 0;
  /** The part of `cycles` that is in the present frame. */
  frameCycles = 0;
  readonly depth: number;

  constructor(
    readonly routine: Routine,
    public parent?: CallNode,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** The outermost routine comes first. */
  get path(): Routine[] {
    return [...(this.parent?.path ?? []), this.routine];
  }
}

/** An open call. */
export interface Activation {
  /** This is undefined for the code that was running when the profile began. */
  call: Call | undefined;
  /** The routine that was called, and the one that is running now. They differ after a tail call. */
  first: CallNode;
  node: CallNode;
  /** How many interrupts are open. */
  level: number;
  /** The node that was waiting when it made this call, directly or through others. */
  waiter: CallNode | undefined;
  /** It is, or was called by, the routine that the user named as idle. */
  isIdle: boolean;
}

export class CallTree {
  readonly roots = new Map<Routine, CallNode>();
  top!: Activation;
  #stack: Activation[] = [];
  /** The roots that the outermost activation has been in. */
  readonly #outermost = new Set<CallNode>();

  constructor(private readonly isIdleRoutine: (routine: Routine) => boolean) {}

  get depth(): number {
    return this.#stack.length;
  }

  /** The instructions that the innermost calls and interrupts came after, from the inside out. */
  callSites(count: number): Decoded[] {
    return this.#stack
      .slice(-count)
      .flatMap(({ call }) => call?.from.line ?? [])
      .reverse();
  }

  /** Starts in a routine whose callers are not known. */
  begin(routine: Routine): void {
    const node = this.#child(undefined, routine);
    this.#outermost.clear();
    this.#outermost.add(node);
    const isIdle = routine.isCertain && this.isIdleRoutine(routine);
    this.top = { call: undefined, first: node, node, level: 0, waiter: undefined, isIdle };
    this.#stack = [this.top];
  }

  /** The outermost routine has returned, which shows who had called it, or that it was an interrupt's handler. */
  beginInCaller(caller: Routine, wasInterrupt: boolean): void {
    const left = [...this.#outermost];
    const isKnown = this.roots.has(caller);
    this.begin(caller);
    for (const callee of left) {
      callee.isInterrupt ||= wasInterrupt;
      if (isKnown || callee.isInterrupt) continue;
      this.roots.delete(callee.routine);
      this.top.node.children.set(callee.routine, callee);
      callee.parent = this.top.node;
    }
  }

  /** An interrupt is a root, and owes nothing to the code that it interrupted. */
  enter(call: Call, routine: Routine, waiter: CallNode | undefined): void {
    const { top } = this;
    const { isInterrupt } = call;
    const node = this.#child(isInterrupt ? undefined : top.node, routine);
    node.isInterrupt ||= isInterrupt;
    this.top = {
      call,
      first: node,
      node,
      level: top.level + Number(isInterrupt),
      waiter: isInterrupt ? undefined : waiter,
      isIdle: (top.isIdle && !isInterrupt) || this.isIdleRoutine(routine),
    };
    this.#stack.push(this.top);
  }

  /** Closes the calls inside `call`, and returns the outermost of them. */
  returnTo(call: Call | undefined): Call | undefined {
    let closed: Call | undefined;
    while (this.top.call && this.top.call !== call) {
      closed = this.#stack.pop()?.call;
      this.top = this.#stack.at(-1) as Activation;
    }
    return closed;
  }

  /** Whether the present call has been through a routine, by tail calls. The outermost code can go anywhere. */
  canGoBackTo(routine: Routine): boolean {
    return !this.top.call || this.#passed(routine) !== undefined;
  }

  /** A tail call counts as a call that its caller waits for, unless it goes back to a routine that it came through. */
  jumpTo(routine: Routine): void {
    const { top } = this;
    if (top.call) top.node = this.#passed(routine) ?? this.#child(top.node, routine);
    else {
      top.node = this.#child(undefined, routine);
      this.#outermost.add(top.node);
    }
    const isCalledIdle = top.call && !top.call.isInterrupt && this.#stack.at(-2)?.isIdle;
    const goesOnIdling = top.call && top.isIdle && this.#passes(this.isIdleRoutine);
    // The outermost code never returns, so nothing would show where a mere label's code ends.
    const isNamed = (top.call || routine.isCertain) && this.isIdleRoutine(routine);
    top.isIdle = Boolean(isCalledIdle || goesOnIdling || isNamed);
  }

  #passed(routine: Routine): CallNode | undefined {
    return this.#passes((other) => other === routine);
  }

  #passes(test: (routine: Routine) => boolean): CallNode | undefined {
    const { first } = this.top;
    for (
      let node: CallNode | undefined = this.top.node;
      node;
      node = node === first ? undefined : node.parent
    )
      if (test(node.routine)) return node;
    return undefined;
  }

  #child(caller: CallNode | undefined, routine: Routine): CallNode {
    const parent = caller?.depth === MAX_DEPTH ? caller.parent : caller;
    const siblings = parent?.children ?? this.roots;
    let node = siblings.get(routine);
    if (!node) {
      node = new CallNode(routine, parent);
      siblings.set(routine, node);
    }
    return node;
  }
}
