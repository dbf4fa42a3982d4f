// What every adapter shares: the shapes of the protocol, and the scripted replies.
import { text } from 'node:stream/consumers'

/**
 * @typedef {object} Reply
 * @property {string} [prompt]
 * @property {string} [contains]
 * @property {string} [text]
 * @property {unknown} [value]
 * @property {'api' | 'skip' | 'no-output' | 'hang' | 'stop'} [fail]
 * @property {number} [tokens]
 * @property {number} [delayMs]
 * @property {number} [times]
 *
 * @typedef {object} Options
 * @property {number} [budget]
 * @property {number | null} concurrency
 * @property {string[]} [agentTypes]
 * @property {boolean} [repository]
 * @property {string} [directory]
 *
 * @typedef {object} Run
 * @property {string} script
 * @property {unknown} [args]
 * @property {Record<string, string>} files
 * @property {Options} options
 * @property {Reply[]} replies
 * @property {string} [runId]
 *
 * @typedef {Run & { name: string, needs: string[], resume?: Run }} Case
 *
 * @typedef {object} Call
 * @property {string} prompt
 * @property {number} attempts
 * @property {boolean} [cached]
 * @property {string | null} [label]
 * @property {string | null} [phase]
 * @property {string | null} [model]
 * @property {string} [effort]
 * @property {unknown} [schema]
 * @property {string} [outcome]
 * @property {string} [feedback]
 *
 * @typedef {object} Report
 * @property {string} status
 * @property {unknown} [result]
 * @property {{ name?: string, message: string, line?: number }} [error]
 * @property {string[]} [logs]
 * @property {string[]} [notices]
 * @property {string[]} [phases]
 * @property {Call[]} [calls]
 * @property {number} [peakConcurrency]
 * @property {string} [runId]
 * @property {unknown[]} [journal]
 * @property {Report} [resumed]
 */

/**
 * Reads one case from stdin, prints its report and exits, whatever the engine has left running.
 * @param {string[]} lacking the needs that this adapter cannot meet
 * @param {(testCase: Case) => Promise<Report>} run
 */
export async function serve(lacking, run) {
  /** @type {Case} */
  const testCase = JSON.parse(await text(process.stdin))
  const unsupported = testCase.needs.find(need => lacking.includes(need))
  const answer = unsupported ? { unsupported } : await run(testCase)
  process.stdout.write(JSON.stringify(answer), () => process.exit(0))
}

/** The model's side of one run: hands out the replies, and counts the requests that are open at once. */
export class Model {
  peakConcurrency = 0
  #open = 0
  #replies

  /** @param {Reply[]} replies */
  constructor(replies) {
    this.#replies = replies.map(reply => ({ ...reply, times: reply.times ?? Infinity }))
  }

  /**
   * Uses up the first reply that matches. Every case covers the prompts that it should send, so any other gets an
   * API error, and the case fails on what follows from that.
   * @param {string} prompt
   * @returns {Reply}
   */
  take(prompt) {
    const reply = this.#replies.find(
      entry => entry.times > 0 && (entry.prompt ?? prompt) === prompt && prompt.includes(entry.contains ?? ''),
    )
    if (!reply) return { fail: 'api' }
    reply.times--
    return reply
  }

  /**
   * Counts a request as open while `work` runs.
   * @template T
   * @param {() => Promise<T>} work
   */
  async request(work) {
    this.peakConcurrency = Math.max(this.peakConcurrency, ++this.#open)
    try {
      return await work()
    } finally {
      this.#open--
    }
  }
}

/**
 * Splits the lines of an engine that keeps the script's log and its own notices in one list.
 * @param {string[]} lines
 * @param {RegExp} notice
 */
export function splitLog(lines, notice) {
  return { logs: lines.filter(line => !notice.test(line)), notices: lines.filter(line => notice.test(line)) }
}
