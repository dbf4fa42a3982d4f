// The globals of a workflow in JavaScript. docs/writing-workflows.md says how to make an editor use them.

/** What a workflow says about itself, as `export const meta`. It must be a pure literal. */
interface WorkflowMeta {
  /** The name by which a saved workflow is run. */
  name: string
  /** What the workflow does. */
  description: string
  /** When a model should choose it. */
  whenToUse?: string
  /** The groups that its agents are shown in, in order. `model` is only displayed. */
  phases?: { title: string; detail?: string; model?: string }[]
}

interface AgentOptions {
  /** How the call is shown. The default is the start of the prompt. */
  label?: string
  /** The group of this one call, whatever `phase()` has set. */
  phase?: string
  /** A draft-07 JSON Schema with `type: 'object'`. The call gives a value that meets it, or rejects. */
  schema?: object | null
  /** Replaces the host's model. */
  model?: string
  /** Replaces the host's reasoning effort. */
  effort?: 'low' | 'medium' | 'high' | 'xhigh' | 'max'
  /** Gives the agent a git worktree of its own. */
  isolation?: 'worktree'
  /** A custom subagent from `.claude/agents/`. */
  agentType?: string
  /** How long the agent may make no progress before it is restarted. The default is 180,000. */
  stallMs?: number
}

/** The shape of the values that meet a schema, as far as the schema's type shows it. */
type ValueOf<Schema> = Schema extends { properties: infer Properties }
  ? { -readonly [Key in keyof Properties]: ValueOf<Properties[Key]> }
  : Schema extends { items: infer Item }
    ? ValueOf<Item>[]
    : Schema extends { type: 'string' }
      ? string
      : Schema extends { type: 'number' | 'integer' }
        ? number
        : Schema extends { type: 'boolean' }
          ? boolean
          : any

/** A stage sees only the items that have not ended in `null`. */
type Stage<Previous, Item, Next> = (previous: Exclude<Awaited<Previous>, null>, item: Item, index: number) => Next

/** One result for each input, in order. A slot that failed holds `null`. */
type Slots<Result> = Promise<(Awaited<Result> | null)[]>

/** Starts a subagent, and gives the value that it submits. Gives `null` if the agent is skipped or its API fails. */
declare function agent<const Schema extends object>(
  prompt: string,
  options: AgentOptions & { schema: Schema },
): Promise<ValueOf<Schema> | null>
/** Starts a subagent, and gives its final text. Gives `null` if the agent is skipped or its API fails. */
declare function agent(prompt: string, options?: AgentOptions & { schema?: null }): Promise<string | null>

/** Calls the functions side by side, and waits for all. One that throws gives `null`. */
declare function parallel<const Thunks extends readonly (() => unknown)[]>(
  thunks: Thunks,
): Promise<{ -readonly [Slot in keyof Thunks]: Awaited<ReturnType<Thunks[Slot]>> | null }>

/** Sends each item through the stages at its own pace. A stage that throws or gives `null` ends its item. */
declare function pipeline<A, Item = any>(items: readonly Item[], a: Stage<Item, Item, A>): Slots<A>
declare function pipeline<A, B, Item = any>(
  items: readonly Item[],
  a: Stage<Item, Item, A>,
  b: Stage<A, Item, B>,
): Slots<B>
declare function pipeline<A, B, C, Item = any>(
  items: readonly Item[],
  a: Stage<Item, Item, A>,
  b: Stage<A, Item, B>,
  c: Stage<B, Item, C>,
): Slots<C>
declare function pipeline<Item = any>(items: readonly Item[], ...stages: Stage<any, Item, unknown>[]): Slots<any>

/** Runs a saved workflow or a file as a child, and gives its result. A child cannot have children. */
declare function workflow(child: string | { scriptPath: string }, args?: unknown): Promise<any>

/** Sets the group of the `agent()` calls that follow. */
declare function phase(title: string): void

/** Shows a line to the person watching. */
declare function log(message: string | number | boolean): void

/** The JSON value that the caller passed, or `undefined`. */
declare var args: any

/** The run's output tokens, children included. */
declare var budget: {
  /** The target, or `null` if there is none. Once it is spent, `agent()` rejects. */
  readonly total: number | null
  spent(): number
  /** `Infinity` without a total. */
  remaining(): number
}

/** Each method writes a log line, with objects as JSON. */
declare var console: Record<'log' | 'info' | 'debug' | 'warn' | 'error', (...parts: unknown[]) => void>

/** Calls `callback` once, with no arguments. */
declare function setTimeout(callback: (...none: never[]) => unknown, milliseconds?: number): number
declare function clearTimeout(timer: number | undefined): void

interface Array<T> {
  /** Drops the slots that failed, and any other falsy value. */
  filter(predicate: BooleanConstructor): NonNullable<T>[]
}
