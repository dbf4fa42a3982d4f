export const meta = { name: 'jumps', description: 'Jumps through a switch and a finally, and a closure in a loop' }

const later = []
rounds: for (let round = 0; round < 3; round++) {
  later.push(() => round)
  try {
    switch (args[round]) {
      case 'skip': continue
      case 'stop': break rounds
    }
  } finally {
    log('checked')
  }
}
