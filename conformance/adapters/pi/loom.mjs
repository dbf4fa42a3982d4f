// The adapter for betaHi/pi-loom. Usage: node loom.mjs FOLDER
import { AsyncLocalStorage } from 'node:async_hooks'
import path from 'node:path'
import { isolate } from '../isolation.mjs'
import { serve, splitLog } from '../protocol.mjs'
import { completed, errorOf, load, PiModel } from './common.mjs'

/**
 * @typedef {import('../protocol.mjs').Call} Call
 * @typedef {{ agent: (prompt: string, options?: unknown) => Promise<unknown> }} Primitives
 *
 * @typedef {object} Event
 * @property {string} type
 * @property {string} title
 * @property {string} message
 * @property {number} callIndex
 * @property {string} label
 * @property {string} phase
 * @property {boolean} [cached]
 */

const root = isolate()
const { compileWorkflowScript, RESPOND_TOOL_NAME, runWorkflow } = await load('dist/index.js')

const NOTICE = /^agent ".*" error: /s
const HOST_MODEL = { id: 'host', api: 'anthropic-messages' }

/**
 * @param {import('../protocol.mjs').Run} run
 * @returns {Promise<import('../protocol.mjs').Report>}
 */
async function launch({ script, args, options, replies }) {
  /** @type {(primitives: Primitives) => Promise<unknown>} */
  let body
  try {
    // The port refuses every `export`, so no case would get further. To it, `meta` is a variable like any other.
    body = compileWorkflowScript(script.replace('export const meta', 'const meta'))
  } catch (error) {
    return { status: 'refused', error: errorOf(error) }
  }

  const model = new PiModel(replies)
  /** @type {AsyncLocalStorage<Call>} */
  const currentCall = new AsyncLocalStorage()
  /** @type {Call[]} */
  const calls = []
  /** @type {string[]} */
  const lines = []
  /** @type {Set<string>} */
  const phases = new Set()

  // The port does not tell its model function which call a request belongs to.
  const traced = (/** @type {Primitives} */ primitives) =>
    body({
      ...primitives,
      agent(prompt, agentOptions) {
        const call = { prompt: String(prompt), attempts: 0 }
        calls.push(call)
        return currentCall.run(call, primitives.agent, prompt, agentOptions)
      },
    })

  const ending = await runWorkflow(traced, {
    args,
    model: HOST_MODEL,
    concurrency: options.concurrency,
    budget: options.budget,
    agentTypes: Object.fromEntries((options.agentTypes ?? []).map(name => [name, 'Do as you are asked.'])),
    journalPath: path.join(root, 'journal.json'),
    onEvent(/** @type {Event} */ { type, title, message, callIndex, label, phase, cached }) {
      if (type === 'log') lines.push(String(message))
      if (type === 'phase') phases.add(title)
      if (type.startsWith('agent_')) Object.assign(calls[callIndex], { label, phase: phase || null, cached })
    },
    /**
     * @param {unknown} chosen
     * @param {{ tools?: { parameters: unknown }[] }} context
     * @param {{ reasoning?: string }} [settings]
     */
    completeFn(chosen, context, settings) {
      const call = /** @type {Call} */ (currentCall.getStore())
      call.model = chosen === HOST_MODEL ? null : String(chosen)
      call.effort = settings?.reasoning
      call.schema = context.tools?.[0].parameters
      return model.answer(call, RESPOND_TOOL_NAME)
    },
  })
    .then(completed)
    .catch((/** @type {unknown} */ error) => ({ status: 'failed', error: errorOf(error) }))
  return { ...ending, ...splitLog(lines, NOTICE), phases: [...phases], calls, peakConcurrency: model.peakConcurrency }
}

// Its abort signal reaches only agents that have tools, and its journal has a format of its own.
await serve(['skip', 'stop', 'journal'], async testCase => {
  const report = await launch(testCase)
  return { ...report, resumed: testCase.resume && (await launch(testCase.resume)) }
})
