import type { Compiler } from "../api/compiler.js";
import { Debugger, type Move, type Processor, type Progress } from "../api/debugger.js";
import type { Run, RunOptions, Signature } from "../api/run-types.js";
import { onChange, Signal, watch } from "../lib/signal.js";
import { assemblyOrigin, type Origin } from "./origin.js";
import type { Compiled, Session } from "./session.js";

/** Bytes of the program's memory. */
export interface Span {
  address: number;
  bytes: Uint8Array;
}

/** The processor and some of the memory, between two steps. */
export interface Snapshot {
  processor: Processor;
  stack: Span;
  memory: Span;
}

const spanSize = 256;

/** The other side of Compare may take this many times the steps, so that an endless loop there ends. */
const comparisonAllowance = 100;

/** Reads a list of lines, such as "3,7". */
export function linesIn(list: string): number[] {
  return list
    .split(",")
    .map(Number)
    .filter((line) => Number.isInteger(line) && line > 0);
}

/** Tells whether a run has reached its end, for better or worse. */
export function hasEnded({ status }: Run): boolean {
  return status !== "paused" && status !== "running";
}

/** Runs the session's code in a worker of its own, which starts when it is first needed. */
export class RunModel {
  readonly signatures = new Signal<Signature[]>([]);
  /** The run of what the session shows, once there is one. */
  readonly run = new Signal<Run | undefined>(undefined);
  /** Set while a move takes longer than a moment. */
  readonly progress = new Signal<Progress | undefined>(undefined);
  readonly snapshot = new Signal<Snapshot | undefined>(undefined);
  /** The snapshot before the last move, against which changes are marked. */
  previous?: Snapshot;
  /** What the last move chose in the session. */
  chosen?: Origin;
  /** Where the memory view starts: an address or a global's name. When it is empty, the first buffer is shown. */
  readonly memoryAt = new Signal("");
  /** Why the last request failed, or "". */
  readonly complaint = new Signal("");
  private readonly session: Session;
  private program?: Debugger;
  /** What the run is of. */
  private input?: Compiled;
  private onCompiled?: () => void;
  private queue: Promise<void> = Promise.resolve();
  private stopping = false;

  constructor(session: Session) {
    this.session = session;
    const { showRun, runFunction, runArguments, breakpoints, asmBreakpoints } = session.state;
    let assembly = session.shown.value?.result.assembly;
    session.shown.listen(() => {
      if (assembly !== undefined && assembly !== session.shown.value?.result.assembly) asmBreakpoints.value = "";
      assembly = session.shown.value?.result.assembly;
    });
    watch(
      [session.shown, showRun],
      session.job(() => this.loadSignatures()),
    );
    session.shown.listen(() => {
      if (this.input) this.stop();
      this.enqueue(async () => (this.input === session.shown.value ? undefined : this.discard()));
    });
    onChange([session.compiled, session.failure], () => this.onCompiled?.());
    for (const input of [showRun, runFunction, runArguments]) input.listen(() => this.reset());
    onChange([breakpoints, asmBreakpoints], () => this.program && void this.sendBreakpoints(this.program).catch(() => {}));
    onChange([this.memoryAt], () => this.enqueue(() => this.refresh()));
  }

  /** The function to run: the chosen one, or main, or the one at the cursor. */
  get signature(): Signature | undefined {
    const { runFunction, line } = this.session.state;
    const atCursor = this.session.shown.value?.result.functions.findLast((f) => f.line <= line.value);
    const named = (name?: string): Signature | undefined => this.signatures.value.find((signature) => signature.name === name);
    return named(runFunction.value) ?? named("main") ?? named(atCursor?.name) ?? this.signatures.value[0];
  }

  /** The text in each field of the form. An empty field of a parameter stands for its example. */
  get typedArguments(): string[] {
    return this.session.state.runArguments.value.split("\n");
  }

  /** Makes a move, and first starts the program if it is not under way. */
  move(move: Move): void {
    this.enqueue(async () => {
      const restarts = move !== "stepBack" && this.run.value && hasEnded(this.run.value);
      const fresh = restarts || !this.program;
      const program = fresh ? await this.start() : this.program;
      if (!program) return;
      const atBreakpoint = await this.sendBreakpoints(program);
      this.previous = this.snapshot.value;
      if (!fresh || (move === "continue" && !atBreakpoint)) await program.move(move, (progress) => this.report(progress));
      await this.refresh();
      this.lightUp();
    });
  }

  /** Pauses a move that is under way. */
  stop(): void {
    this.stopping = true;
  }

  /** Forgets the run. */
  reset(): void {
    this.stop();
    this.enqueue(() => this.discard());
  }

  /** Changes the paused program, and shows the outcome. */
  edit(change: (program: Debugger) => Promise<void>): void {
    this.enqueue(async () => {
      if (this.program) await change(this.program).finally(() => this.refresh());
    });
  }

  /** Runs the same call as the finished run, compiled with other flags. */
  async runWith(flags: string, signal: AbortSignal): Promise<Run | undefined> {
    const [run, shown] = [this.run.value, this.session.shown.value];
    if (!run || !shown || run.status === "refused" || !hasEnded(run)) return undefined;
    const maxSteps = comparisonAllowance * run.steps + 1e6;
    return (await this.compiler()).run(shown.source, flags, { ...this.request(run.function), maxSteps, signal });
  }

  private async compiler(): Promise<Compiler> {
    return (await this.session.compilers).views;
  }

  private enqueue(job: () => Promise<void>): void {
    this.queue = this.queue.then(async () => {
      this.stopping = false;
      this.complaint.value = "";
      await job().catch((error: Error) => {
        this.complaint.value = error.message;
      });
      this.progress.value = undefined;
    });
  }

  private report(progress: Progress): boolean {
    this.progress.value = progress;
    return !this.stopping;
  }

  private async loadSignatures(): Promise<void> {
    const shown = this.session.shown.value;
    if (shown && this.session.state.showRun.value) this.signatures.value = await (await this.compiler()).signatures(shown.source);
  }

  private request(name: string | undefined): RunOptions {
    const signature = this.signatures.value.find((candidate) => candidate.name === name);
    const typed = this.typedArguments;
    const words = typed[0]?.split(/\s+/).filter(Boolean);
    const values = signature?.parameters.map(({ example }, index) => typed[index]?.trim() || example);
    return { function: name, arguments: signature?.takesCommandLine ? words : values };
  }

  private async discard(): Promise<void> {
    const { program } = this;
    this.program = this.input = this.previous = this.snapshot.value = this.run.value = undefined;
    await program?.close();
  }

  private async compilerCaughtUp(): Promise<void> {
    const { session } = this;
    const isBehind = (compiled?: Compiled): boolean =>
      compiled?.source !== session.state.source.value || compiled.flags !== session.flags;
    while (isBehind(session.compiled.value) && !session.failure.value) {
      await new Promise<void>((resolve) => {
        this.onCompiled = resolve;
      });
    }
  }

  private async start(): Promise<Debugger | undefined> {
    await this.discard();
    await this.compilerCaughtUp();
    await this.loadSignatures();
    const shown = this.session.shown.value;
    this.input = shown;
    if (!shown || this.session.stale.value) throw new Error("The text does not compile, so there is nothing to run.");
    const started = await Debugger.start(
      (await this.compiler()).runner,
      shown.source,
      shown.flags,
      this.request(this.signature?.name),
      true,
    );
    if (started instanceof Debugger) this.program = started;
    else this.run.value = started;
    return this.program;
  }

  private sendBreakpoints(program: Debugger): Promise<boolean> {
    const { breakpoints, asmBreakpoints } = this.session.state;
    return program.setBreakpoints(linesIn(breakpoints.value), linesIn(asmBreakpoints.value));
  }

  private async refresh(): Promise<void> {
    const { program } = this;
    if (!program) return;
    const [run, processor] = await Promise.all([program.state(), program.processor()]);
    const read = async (address: number): Promise<Span> => ({ address, bytes: await program.readMemory(address, spanSize) });
    const address = await this.memoryAddress(program, run).catch((error: Error) => {
      this.complaint.value = error.message;
      return 0;
    });
    this.snapshot.value = { processor, stack: await read(processor.stackPointer), memory: await read(address) };
    this.run.value = run;
  }

  private async memoryAddress(program: Debugger, { buffers }: Run): Promise<number> {
    const text = this.memoryAt.value.trim();
    if (!text) return buffers[0]?.address ?? 0;
    return /^\d/.test(text) ? Number(text) >>> 0 : program.address(text.replace(/^@/, ""));
  }

  /** Chooses the next instruction, or the one that faulted, so that its IR line and DAG node light up. */
  private lightUp(): void {
    const [lines, result] = [this.run.value?.asmLines ?? [], this.session.shown.value?.result];
    const origins = result ? lines.map((line) => assemblyOrigin(result, line)) : [];
    const origin = origins.find(({ node }) => node >= 0) ?? origins[0];
    this.chosen = origin;
    if (origin?.function) this.session.selectInstruction(origin, lines[origins.indexOf(origin)]);
    else this.session.clearSelection();
  }
}
