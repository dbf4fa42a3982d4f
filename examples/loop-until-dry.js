// When nobody knows how much there is to find, search until two rounds in a row add nothing.
export const meta = {
  name: 'loop-until-dry',
  description: 'Keep searching until nothing new turns up',
}

const quarry = args?.quarry ?? 'functions that nothing calls'

const MAX_ROUNDS = 8
const DRY_ROUNDS = 2
const FOUND = {
  type: 'object',
  properties: { found: { type: 'array', items: { type: 'string' }, maxItems: 10 } },
  required: ['found'],
}

const known = []
let dry = 0
for (let round = 1; round <= MAX_ROUNDS && dry < DRY_ROUNDS; round++) {
  const search = await agent(`Find ${quarry}. Leave out these, which are known: ${known.join(', ')}`, {
    label: `round ${round}`,
    schema: FOUND,
  }).catch(() => null)
  // A round that failed says nothing about what is left, so it is not a dry one.
  if (search === null) {
    log(`Round ${round} failed`)
    continue
  }
  const fresh = [...new Set(search.found)].filter(item => !known.includes(item))
  known.push(...fresh)
  dry = fresh.length === 0 ? dry + 1 : 0
}

const exhausted = dry === DRY_ROUNDS
if (!exhausted) log(`Stopped after ${MAX_ROUNDS} rounds, and there may be more`)
return { found: known, exhausted }
