// What the adapters share for the two ports that are built on the pi agent harness.
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { Model } from '../protocol.mjs'

/** @typedef {import('../protocol.mjs').Call} Call */

const NEVER_MS = 2 ** 31 - 1

// Both ports run inside a host process. Whether that survives a stray rejection is not up to them.
process.on('unhandledRejection', () => {})

/**
 * Imports a file of the installed copy that the command line names.
 * @param {string} file
 */
export function load(file) {
  const folder = process.argv[2]
  if (!folder || folder.startsWith('--')) throw new Error('name the folder of a copy that is installed and built')
  return import(pathToFileURL(path.resolve(folder, file)).href)
}

/** @param {unknown} thrown an error of another realm, or anything else */
export function errorOf(thrown) {
  const { name = 'Error', message = String(thrown), stack = '' } = Object(thrown)
  const line = /\b(?:case|workflow)\.js:(\d+)/.exec(stack)?.[1]
  return { name, message, line: line ? Number(line) : undefined }
}

/**
 * A completed run's part of a report. Like the ports' hosts, this throws for a result that cannot be written as JSON.
 * @param {{ result: unknown, phases?: string[] }} run
 */
export function completed({ result, phases }) {
  return JSON.parse(JSON.stringify({ status: 'completed', result, phases }))
}

/** Plays the model, in pi's format of messages. */
export class PiModel extends Model {
  /** @type {Set<Call>} */
  #failed = new Set()
  #stopper = new AbortController()
  /** Aborts when a reply says to stop the run. */
  stopped = this.#stopper.signal

  /**
   * @param {Call} call
   * @param {string} submitTool the port's name for the tool that takes a structured value
   * @param {AbortSignal} [signal]
   */
  async answer(call, submitTool, signal) {
    // A failure of the API lasts, however often the port asks again.
    /** @type {import('../protocol.mjs').Reply} */
    const reply = this.#failed.has(call) ? { fail: 'api' } : this.take(call.prompt)
    if (!this.#failed.has(call)) call.attempts++
    if (reply.fail === 'api') this.#failed.add(call)

    // A port that asks again without end should not take a whole CPU while it does.
    if (call.attempts > 10) await sleep(1000)
    const delay = reply.fail === 'hang' ? NEVER_MS : (reply.delayMs ?? 0)
    await this.request(() => sleep(delay, undefined, { signal }).catch(() => {}))
    if (reply.fail === 'stop') this.#stopper.abort()

    const output = reply.tokens ?? 0
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 }
    const usage = { input: 0, output, cacheRead: 0, cacheWrite: 0, totalTokens: output, cost }
    const message = { role: 'assistant', content: [], usage, timestamp: Date.now() }
    if (signal?.aborted) return { ...message, stopReason: 'aborted' }
    if (reply.fail === 'api') return { ...message, stopReason: 'error', errorMessage: 'scripted failure' }
    if ('value' in reply) {
      const submission = { type: 'toolCall', id: `call_${call.attempts}`, name: submitTool, arguments: reply.value }
      return { ...message, stopReason: 'toolUse', content: [submission] }
    }
    return { ...message, stopReason: 'stop', content: [{ type: 'text', text: reply.text ?? '' }] }
  }
}
