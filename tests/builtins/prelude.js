let seed = 1
const random = () => (seed = (seed * 48271) % 2147483647)

// A digest of the comparisons that a sort makes, in their order, and of its result.
function comparisons(length, element, compare) {
  let digest = 0
  const note = n => (digest = (digest * 31 + n) % 1000000007)
  const items = Array.from({ length }, (_, index) => element(index))
  items.sort((a, b) => (note(a), note(b), compare(a, b))).forEach(note)
  return digest
}

async function outcome(evaluate) {
  try {
    return JSON.stringify(await evaluate())
  } catch (error) {
    return `throws ${JSON.stringify(String(error))}`
  }
}
