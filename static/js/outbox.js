// Presses that the server has not yet acknowledged. They are kept in localStorage, as a phone may close the tab at any time.
// Each has a key of its own, so that two tabs never overwrite each other's.

window.Outbox = class Outbox {
  // How many earlier unanswered presses a press lists in `after`.
  static MAX_AFTER = 100;

  constructor(seat) {
    this.prefix = `ticktable-outbox-${seat}-`;
    this.presses = [];
    // A stored press is under `order`, as in every release.
    tryStorage(() => {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      const kept = keys.map((key) => JSON.parse(localStorage.getItem(key)));
      this.presses = kept.sort((one, other) => one.at - other.at).map((each) => each.order);
    });
  }

  add(fields) {
    const id = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
    const after = this.presses.slice(-Outbox.MAX_AFTER).map((each) => each.id);
    const press = { ...fields, id: `press-${id}`, after: after.join() };
    this.presses.push(press);
    tryStorage(() => localStorage.setItem(this.prefix + press.id, JSON.stringify({ order: press, at: Date.now() + this.presses.length })));
    return press;
  }

  // Returns the press to send now, which names the one that the server must answer first.
  withPredecessor(press) {
    const before = this.presses[this.presses.indexOf(press) - 1];
    return before ? { ...press, waits_for: before.id } : press;
  }

  remove(id) {
    const press = this.presses.find((each) => each.id === id);
    this.presses = this.presses.filter((each) => each !== press);
    if (press) tryStorage(() => localStorage.removeItem(this.prefix + id));
    return press;
  }
};
