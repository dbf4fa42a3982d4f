// A stand-in for the Messages API, on loopback.
import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'

/**
 * @typedef {{ type: string, text?: string, content?: Content }} Block
 * @typedef {string | Block[]} Content
 *
 * @typedef {object} Request
 * @property {string} model
 * @property {boolean} [stream]
 * @property {{ role: string, content: Content }[]} messages
 * @property {{ name: string, input_schema: unknown }[]} [tools]
 * @property {{ effort?: string }} [output_config]
 *
 * @typedef {{ error: true } | { text: string, tokens?: number } | { tool: string, input: unknown, tokens?: number }} Answer
 * @typedef {(request: Request, agentId: string | undefined, closed: Promise<unknown>) => Promise<Answer>} Responder
 */

/**
 * The texts of a message, those of tool results included.
 * @param {Content | undefined} content
 * @returns {string[]}
 */
export function texts(content = []) {
  return typeof content === 'string' ? [content] : content.flatMap(block => block.text ?? texts(block.content))
}

let lastId = 0

/**
 * @param {http.ServerResponse} response
 * @param {Request} request
 * @param {Answer} answer
 */
function send(response, request, answer) {
  if ('error' in answer) {
    const error = { type: 'invalid_request_error', message: 'scripted failure' }
    response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }))
    return
  }
  const id = ++lastId
  const usage = { input_tokens: 1, output_tokens: answer.tokens ?? 0 }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, usage }
  const { block, empty, delta, stop_reason } =
    'tool' in answer
      ? {
          block: { type: 'tool_use', id: `toolu_${id}`, name: answer.tool, input: answer.input },
          empty: { input: {} },
          delta: { type: 'input_json_delta', partial_json: JSON.stringify(answer.input) },
          stop_reason: 'tool_use',
        }
      : {
          block: { type: 'text', text: answer.text },
          empty: { text: '' },
          delta: { type: 'text_delta', text: answer.text },
          stop_reason: 'end_turn',
        }
  if (!request.stream) {
    response.writeHead(200, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ ...message, content: [block], stop_reason }))
    return
  }
  const events = [
    { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end(events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
}

/**
 * Serves until the process ends, and gives the base URL.
 * @param {Responder} respond
 */
export async function startApi(respond) {
  const server = http.createServer(async (incoming, response) => {
    if (incoming.url?.split('?')[0] !== '/v1/messages') {
      response.writeHead(404).end('{}')
      return
    }
    const closed = once(response, 'close')
    // An agent that is stopped may hang up halfway through its request.
    const request = /** @type {Request | undefined} */ (await json(incoming).catch(() => undefined))
    const agentId = incoming.headers['x-claude-code-agent-id']?.toString()
    if (request) send(response, request, await respond(request, agentId, closed))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`
}
