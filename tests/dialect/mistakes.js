// What grammar/workflow.d.ts must catch. grammar/check-types.sh fails if one of these passes.
export const meta = { name: 'mistakes', description: 'One mistake a line' }

// @ts-expect-error: a misspelt option
await agent('a', { modle: 'small' })
// @ts-expect-error: an unknown effort
await agent('a', { effort: 'extreme' })
// @ts-expect-error: a promise in place of a function
await parallel([agent('a')])
// @ts-expect-error: the answer may be null
log((await agent('a')).length)
// @ts-expect-error: the schema has no such property
log((await agent('a', { schema: { type: 'object', properties: { count: { type: 'integer' } } } }))?.total ?? 0)
// @ts-expect-error: there is no network
await fetch('a')
