export const meta = { name: 'classes', description: 'A derived class with a private field and a generator' }

class Queue extends Object {
  #items = [];
  *drain() {
    while (this.#items.length) yield this.#items.shift()
  }
}
return [...new Queue().drain()]
