// A client's latest state, and a way to wait for one.
const WAIT_MS = 30_000;

class Watched {
  state = null;
  #waiters = new Set();

  set(state) {
    this.state = state;
    for (const waiter of this.#waiters) waiter();
  }

  until(test) {
    if (this.state && test(this.state)) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Waited in vain for ${test}`)), WAIT_MS);
      const waiter = () => {
        if (!this.state || !test(this.state)) return;
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        resolve();
      };
      this.#waiters.add(waiter);
    });
  }
}

module.exports = { Watched };
