// Make many candidates, drop the duplicates in code, and pay to test only what is left.
export const meta = {
  name: 'generate-and-filter',
  description: 'Brainstorm names in several styles, and keep those that pass a test',
  phases: [{ title: 'Generate' }, { title: 'Filter' }],
}

const product = args?.product ?? 'a command-line tool that tidies photo folders'

const STYLES = ['plain', 'playful', 'borrowed from nature']
const NAMES = {
  type: 'object',
  properties: { names: { type: 'array', items: { type: 'string' }, maxItems: 5 } },
  required: ['names'],
}
const VERDICT = { type: 'object', properties: { passes: { type: 'boolean' } }, required: ['passes'] }

// The barrier is needed here: duplicates show only once every batch is in.
phase('Generate')
const batches = await parallel(
  STYLES.map(style => () => agent(`Suggest names for ${product}. Style: ${style}.`, { label: style, schema: NAMES })),
)
const names = [...new Set(batches.filter(Boolean).flatMap(batch => batch.names))]

phase('Filter')
const verdicts = await pipeline(names, name =>
  agent(`Is "${name}" easy to spell, and unlike the name of any well-known tool?`, { schema: VERDICT }),
)

return {
  kept: names.filter((_, index) => verdicts[index]?.passes),
  untested: names.filter((_, index) => verdicts[index] === null),
}
