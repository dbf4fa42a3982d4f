// No one way of searching finds everything. Try several, each blind to the others, and merge the hits.
export const meta = {
  name: 'multi-modal-sweep',
  description: 'Search for a topic in four different ways',
}

const topic = args?.topic ?? 'how sessions expire'

const METHODS = ['file names', 'the text of the code', 'the commit history', 'the tests']
const HITS = {
  type: 'object',
  properties: { files: { type: 'array', items: { type: 'string' }, maxItems: 10 } },
  required: ['files'],
}

const sweeps = await pipeline(METHODS, method =>
  agent(`Find the files that bear on ${topic}. Search only by ${method}.`, { label: method, schema: HITS }),
)

const failed = METHODS.filter((_, index) => sweeps[index] === null)
if (failed.length > 0) log(`Not searched by ${failed.join(', ')}`)

const files = [...new Set(sweeps.filter(Boolean).flatMap(sweep => sweep.files))]
return files.map(file => ({ file, foundBy: METHODS.filter((_, index) => sweeps[index]?.files.includes(file)) }))
