// One workflow as a step of another. The child's path starts at the working directory, so run this from the repository's root.
export const meta = {
  name: 'nested-workflow',
  description: 'Collect the claims that a document makes, and verify each with a child workflow',
}

const file = args?.file ?? 'README.md'

const CLAIMS = {
  type: 'object',
  properties: { claims: { type: 'array', items: { type: 'string' }, maxItems: 5 } },
  required: ['claims'],
}

const reading = await agent(`List the claims in ${file} that the code could prove wrong.`, {
  label: 'collect claims',
  schema: CLAIMS,
})
if (!reading) throw new Error(`${file} could not be read.`)

// Children share this run's concurrency limit, budget and journal. One that fails leaves null in its slot.
const checks = await pipeline(reading.claims, claim =>
  workflow({ scriptPath: 'examples/adversarial-verify.js' }, { claim }),
)

return reading.claims.map((claim, index) => ({ claim, verdict: checks[index]?.verdict ?? 'undecided' }))
