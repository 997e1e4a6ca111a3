// Orders that the server has not yet acknowledged. They outlast the tab, which a phone may close at any time.
// Each has a key of its own, so that two tabs never overwrite each other's.
"use strict";

class Outbox {
  // How many of the unanswered orders before it an order names.
  static MOST_NAMED = 100;

  constructor(seat) {
    this.prefix = `ticktable-outbox-${seat}-`;
    this.orders = [];
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      const kept = keys.map((key) => JSON.parse(localStorage.getItem(key)));
      this.orders = kept.sort((one, other) => one.at - other.at).map(({ order }) => order);
    } catch {}
  }

  add(fields) {
    const id = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
    const after = this.orders.slice(-Outbox.MOST_NAMED).map((each) => each.id);
    const order = { ...fields, id: `order-${id}`, after: after.join() };
    this.orders.push(order);
    try {
      localStorage.setItem(this.prefix + order.id, JSON.stringify({ order, at: Date.now() + this.orders.length }));
    } catch {}
    return order;
  }

  // An order as it is sent now. The server holds it back until the one before it has its result.
  toSend(order) {
    const before = this.orders[this.orders.indexOf(order) - 1];
    return before ? { ...order, waits_for: before.id } : order;
  }

  take(id) {
    const order = this.orders.find((each) => each.id === id);
    this.orders = this.orders.filter((each) => each !== order);
    try {
      if (order) localStorage.removeItem(this.prefix + id);
    } catch {}
    return order;
  }
}
