export const meta = { name: 'survey', description: 'A stored run that every release must be able to resume' }

const schema = { type: 'object', required: ['score'], properties: { score: { type: 'integer', maximum: 5 } } }
const plan = await agent(`Plan a survey of ${args.topic}.`, { model: 'haiku', effort: 'low' })
await new Promise(resolve => setTimeout(resolve, 100))
const scores = await parallel([1, 2].map(() => () => agent(`Score this plan: ${plan}`, { schema })))
const sides = await Promise.all(['for', 'against'].map(side => agent(`Argue ${side}.`)))
const review = await workflow({ scriptPath: 'review.js' }, sides)
return agent(`Sum up: ${JSON.stringify([scores, review])}`, { label: 'sum up' })
