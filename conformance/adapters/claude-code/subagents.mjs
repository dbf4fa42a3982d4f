// Answers the requests of a run's subagents from its replies, and keeps what each one was asked.
import { setTimeout as sleep } from 'node:timers/promises'
import { Model } from '../protocol.mjs'
import { texts } from './api.mjs'

/**
 * @typedef {import('./api.mjs').Request} Request
 * @typedef {import('../protocol.mjs').Reply} Reply
 * @typedef {import('../protocol.mjs').Call & { hasFailed?: boolean }} Subagent
 */

/**
 * The script's prompt ends the first message. Later versions put a line above it and indent it.
 * @param {Request} request
 */
function promptOf(request) {
  const text = texts(request.messages[0].content).findLast(part => !part.startsWith('<system-reminder>')) ?? ''
  return text.startsWith('[Workflow harness') ? text.replace(/^.*\n?/, '').replace(/^ {2}/gm, '') : text
}

export class Subagents {
  /** @type {Map<string, Subagent>} */
  byId = new Map()
  #stop

  /**
   * @param {Reply[]} replies
   * @param {() => void} stop stops the run
   */
  constructor(replies, stop) {
    this.model = new Model(replies)
    this.#stop = stop
  }

  /**
   * @param {Request} request
   * @param {string} agentId
   * @param {Promise<unknown>} closed
   * @returns {Promise<import('./api.mjs').Answer>}
   */
  async respond(request, agentId, closed) {
    const agent = this.byId.get(agentId) ?? {
      prompt: promptOf(request),
      model: request.model,
      effort: request.output_config?.effort,
      schema: request.tools?.find(tool => tool.name === 'StructuredOutput')?.input_schema,
      attempts: 0,
    }
    this.byId.set(agentId, agent)
    const lastAnswer = request.messages.findLastIndex(message => message.role === 'assistant')
    if (lastAnswer >= 0) agent.feedback ??= texts(request.messages[lastAnswer + 1]?.content).join('\n')

    // Claude Code sends a request that failed several times. Those are one attempt, and all fail.
    if (agent.hasFailed) return { error: true }
    const reply = this.model.take(agent.prompt)
    agent.attempts++
    agent.hasFailed = reply.fail === 'api'

    return this.model.request(async () => {
      await sleep(reply.delayMs ?? 0)
      if (reply.fail === 'stop') this.#stop()
      if (reply.fail === 'stop' || reply.fail === 'hang') await closed
      if (reply.fail === 'api') return { error: true }
      if (reply.fail) return { text: 'I have nothing to submit.', tokens: reply.tokens }
      if ('value' in reply) return { tool: 'StructuredOutput', input: reply.value, tokens: reply.tokens }
      return { text: reply.text ?? '', tokens: reply.tokens }
    })
  }
}
