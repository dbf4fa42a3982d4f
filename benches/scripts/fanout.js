export const meta = { name: 'fanout', description: 'Translate 500 pages and proofread each: 1000 agents with a schema' }

const REVIEW = {
  type: 'object',
  properties: { ok: { type: 'boolean' }, score: { type: 'number' }, notes: { type: 'array', items: { type: 'string' } } },
  required: ['ok', 'score', 'notes'],
}

const pages = Array.from({ length: 500 }, (_, number) => `manual/chapter-${number}.md`)
const translate = page => agent(`Translate ${page} into French.`, { label: page, phase: 'Translate', schema: REVIEW })
async function proofread(draft, page) {
  const prompt = `Proofread ${page}. The translator said:\n${JSON.stringify(draft, null, 2)}`
  const review = await agent(prompt, { phase: 'Proofread', schema: REVIEW })
  return review && { page, ...review }
}

const reviews = await pipeline(pages, translate, proofread)
return reviews.filter(review => review?.ok).length
