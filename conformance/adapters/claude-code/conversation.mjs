// One `claude -p` process, whose main model is played so that it calls the tools that we choose.
import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import readline from 'node:readline'
import { texts } from './api.mjs'

/**
 * @typedef {object} Launch
 * @property {string} [taskId]
 * @property {string} [runId]
 * @property {string} [transcriptDir]
 * @property {string} [error]
 *
 * @typedef {object} Event a line of `--output-format stream-json`
 * @property {string} type
 * @property {string} [subtype]
 * @property {string} [task_id]
 * @property {string} [status]
 * @property {string | null} [parent_tool_use_id]
 * @property {Launch | string} [tool_use_result]
 */

export class Conversation {
  /** The model that the host uses for itself. */
  model = ''
  /** @type {Event[]} */
  #events = []
  #arrivals = new EventEmitter()
  /** @type {{ cue: string, tool: string, input: unknown } | undefined} */
  #nextCall
  #turns = 0
  #process

  /**
   * @param {string} program
   * @param {string} cwd
   * @param {NodeJS.ProcessEnv} env
   */
  constructor(program, cwd, env) {
    const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
    this.#process = spawn(program, ['-p', ...formats, '--allowedTools', 'Workflow'], {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    this.#process.on('exit', (code, signal) => {
      throw new Error(`Claude Code ended early (${code ?? signal})`)
    })
    readline.createInterface(this.#process.stdout).on('line', line => {
      const event = JSON.parse(line)
      if (event.subtype === 'task_progress') return
      this.#events.push(event)
      this.#arrivals.emit('event')
    })
  }

  /**
   * The main model's turn: the tool call that is due, once its cue has arrived.
   * @param {import('./api.mjs').Request} request
   * @returns {import('./api.mjs').Answer}
   */
  respond(request) {
    const call = this.#nextCall
    const said = request.messages.flatMap(message => texts(message.content)).join('\n')
    if (!call || !request.tools?.length || !said.includes(call.cue)) return { text: 'Done.' }
    this.#nextCall = undefined
    this.model = request.model
    return call
  }

  /**
   * Has the main model call a tool, and gives what the tool returned. An error is a string.
   * @param {string} tool
   * @param {unknown} input
   */
  async call(tool, input) {
    const cue = `Run the workflow, step ${++this.#turns}.`
    const since = this.#events.length
    this.#nextCall = { cue, tool, input }
    this.#process.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: cue } })}\n`)
    const event = await this.#find(event => 'tool_use_result' in event && !event.parent_tool_use_id, since)
    return event.tool_use_result ?? {}
  }

  /**
   * Waits for the end of a background task.
   * @param {string | undefined} taskId
   */
  ended(taskId) {
    return this.#find(event => event.subtype === 'task_notification' && event.task_id === taskId, 0)
  }

  /**
   * @param {(event: Event) => boolean} wanted
   * @param {number} since
   */
  async #find(wanted, since) {
    for (;;) {
      const event = this.#events.slice(since).find(wanted)
      if (event) return event
      await once(this.#arrivals, 'event')
    }
  }
}
