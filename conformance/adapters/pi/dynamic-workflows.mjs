// The adapter for Michaelliv/pi-dynamic-workflows. Usage: node dynamic-workflows.mjs FOLDER
import { isolate, layOut } from '../isolation.mjs'
import { serve, splitLog } from '../protocol.mjs'
import { completed, errorOf, load, PiModel } from './common.mjs'

/** @typedef {import('../protocol.mjs').Call} Call */

const root = isolate()
const { parseWorkflowScript, runWorkflow, WorkflowAgent } = await load('dist/index.js')
const { registerFauxProvider } = await load('node_modules/@earendil-works/pi-ai/dist/index.js')
const { AuthStorage } = await load('node_modules/@earendil-works/pi-coding-agent/dist/index.js')

const NOTICE = /^(agent .*|(parallel|pipeline)\[\d+\]) failed: /s

/**
 * The port's own subagent, on a provider that answers for this one call.
 * @param {Call} call
 * @param {PiModel} model
 * @param {string} cwd
 */
function subagent(call, model, cwd) {
  const provider = registerFauxProvider()
  /**
   * @param {{ messages: { role: string, content: { text?: string }[] }[] }} context
   * @param {{ signal?: AbortSignal }} [options]
   */
  const respond = (context, options) => {
    provider.appendResponses([respond])
    call.feedback ??= context.messages.find(message => message.role === 'toolResult')?.content[0]?.text
    return model.answer(call, 'structured_output', options?.signal)
  }
  provider.setResponses([respond])
  const authStorage = AuthStorage.inMemory()
  authStorage.setRuntimeApiKey(provider.getModel().provider, 'unused')
  return new WorkflowAgent({ cwd, session: { model: provider.getModel(), authStorage } })
}

await serve(['skip', 'resume', 'journal'], async testCase => {
  const { script, args, options } = testCase
  try {
    parseWorkflowScript(script)
  } catch (error) {
    return { status: 'refused', error: errorOf(error) }
  }

  const cwd = layOut(root, testCase)
  const model = new PiModel(testCase.replies)
  /** @type {Call[]} */
  const calls = []
  /** @type {string[]} */
  const lines = []
  const ending = await runWorkflow(script, {
    args,
    cwd,
    concurrency: options.concurrency,
    tokenBudget: options.budget,
    signal: model.stopped,
    onLog: (/** @type {string} */ line) => lines.push(line),
    onAgentStart: (/** @type {Omit<Call, 'attempts'>} */ started) => calls.push({ ...started, attempts: 0 }),
    agent: {
      // The port calls this right after onAgentStart.
      run(/** @type {string} */ prompt, /** @type {{ schema?: unknown }} */ runOptions) {
        const call = calls[calls.length - 1]
        call.schema = runOptions.schema
        return subagent(call, model, cwd).run(prompt, runOptions)
      },
    },
  })
    .then(completed)
    .catch((/** @type {unknown} */ error) => ({
      status: model.stopped.aborted ? 'stopped' : 'failed',
      error: errorOf(error),
    }))
  return { ...ending, ...splitLog(lines, NOTICE), calls, peakConcurrency: model.peakConcurrency }
})
