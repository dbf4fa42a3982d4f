// The least that lets a workflow run on a JavaScript engine. It validates no schema, and has no caps and no report.

/** @typedef {{ prompt?: string, text?: string, value?: unknown, fail?: string }} Reply */
/** @typedef {(previous: unknown, item: unknown, index: number) => unknown} Stage */

/**
 * @param {() => Promise<unknown>} body
 * @param {Reply[]} replies
 * @param {unknown} args
 */
// biome-ignore lint/correctness/noUnusedVariables: the benchmark appends the call
function host(body, replies, args) {
  const byPrompt = new Map(replies.map(reply => [reply.prompt, reply]))
  /** @type {(() => void)[]} */
  const answers = []
  /** @type {unknown[]} */
  const lines = []
  /** @type {Set<() => void>} */
  const timers = new Set()
  let answered = 0

  /** @param {string} prompt */
  const agent = prompt =>
    new Promise(resolve => {
      const { text, value, fail } = byPrompt.get(prompt) ?? byPrompt.get(undefined) ?? {}
      answers.push(() => resolve(fail ? null : (text ?? JSON.parse(JSON.stringify(value)))))
    })

  /** @param {unknown[]} items @param {Stage[]} stages */
  const pipeline = (items, ...stages) =>
    Promise.all(
      items.map(async (item, index) => {
        let value = item
        try {
          for (const stage of stages) if (value !== null) value = await stage(value, item, index)
          return value
        } catch {
          return null
        }
      }),
    )

  Object.assign(globalThis, {
    agent,
    pipeline,
    parallel: (/** @type {(() => unknown)[]} */ thunks) => pipeline(thunks, (_, __, index) => thunks[index]?.()),
    phase: (/** @type {unknown} */ title) => lines.push(title),
    log: (/** @type {unknown} */ line) => lines.push(line),
    args,
    budget: { total: null, spent: () => 0, remaining: () => Number.POSITIVE_INFINITY },
    setTimeout: (/** @type {() => void} */ callback) => timers.add(callback) && callback,
    clearTimeout: (/** @type {() => void} */ callback) => timers.delete(callback),
    // Agents answer at once, so a timer is only due when none is left.
    step: () => {
      if ('result' in globalThis) return false
      const next = answered < answers.length ? answers[answered++] : timers.values().next().value
      if (next) timers.delete(next)
      next?.()
      return next !== undefined
    },
  })
  body().then(value => Object.assign(globalThis, { result: JSON.stringify(value ?? null) }))
}
