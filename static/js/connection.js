// The line to the server: a socket when there is one, HTTP when there isn't, and an outbox across both.
// An order keeps its id until it is acknowledged, and the server carries out each id once.
"use strict";

class Connection {
  static HEARTBEAT = 20000;
  static PATIENCE = 3000;
  static POLL = 2000;
  static UNSEATED = 4403;
  static RESTORED = 4409;

  // `page` has show(head, html, order) and state(name).
  constructor(url, mark, seat, page, pollsOnly) {
    Object.assign(this, { url, mark, page, socket: null, failures: 0, frames: 0, busy: false, reachable: true });
    this.unsent = new Outbox(seat);
    if (!pollsOnly) this.connect();
    setInterval(() => this.heartbeat(), Connection.HEARTBEAT);
    setInterval(() => this.overHttp(), Connection.POLL);
    addEventListener("online", () => this.heartbeat());
    document.addEventListener("visibilitychange", () => this.heartbeat());
  }

  get outbox() {
    return this.unsent.orders;
  }

  get live() {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  connect() {
    const { mark } = this;
    const address = new URL(`${this.url}socket?mark=${mark}`, location.href.replace(/^http/, "ws"));
    const socket = (this.socket = new WebSocket(address));
    const stalled = setTimeout(() => this.drop(socket), 3 * Connection.PATIENCE);
    socket.onopen = () => {
      clearTimeout(stalled);
      // A poll has moved the page on meanwhile, so the socket is wrong about what it shows.
      if (mark !== this.mark) this.refresh();
      if (document.hidden) this.heartbeat();
      this.outbox.forEach((order) => this.overSocket(order));
    };
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      this.reachable = true;
      this.receive(data);
    };
    socket.onclose = ({ code }) => {
      if (code === Connection.UNSEATED) return this.leave();
      if (code === Connection.RESTORED) {
        this.page.show({ ok: true, lasting: true, notice: "This site has been turned back to a backup." }, "");
      }
      this.drop(socket);
    };
  }

  // A dead socket may never say so, and closing it can hang, so it is simply abandoned.
  drop(socket) {
    if (socket !== this.socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.socket = null;
    const wait = Math.min(10000, 250 * 2 ** this.failures++) * (0.75 + Math.random() / 2);
    setTimeout(() => this.connect(), wait);
    this.report();
    if (this.outbox.length) this.overHttp();
  }

  leave() {
    for (const { id } of this.outbox) this.unsent.take(id);
    location.reload();
  }

  heartbeat() {
    if (this.live) this.overSocket({ op: "heartbeat", hidden: document.hidden ? "1" : "" });
    else this.overHttp();
  }

  // Asks for the whole view, as a page that has nothing would.
  refresh() {
    this.mark = "";
    if (this.live) this.overSocket({ op: "heartbeat", afresh: "1", hidden: document.hidden ? "1" : "" });
  }

  overSocket(order) {
    const { socket, frames } = this;
    socket.send(JSON.stringify(this.unsent.toSend(order)));
    const answered = () => (order.id ? !this.outbox.includes(order) : this.frames > frames);
    setTimeout(() => answered() || this.drop(socket), Connection.PATIENCE);
  }

  async overHttp() {
    if (this.live || this.busy) return;
    this.busy = true;
    const [order] = this.outbox;
    const { frames, mark } = this;
    const token = document.cookie.match(/ticktable_csrf=(\w+)/)?.[1] ?? "";
    const post = { method: "POST", headers: { "X-CSRFToken": token }, body: new URLSearchParams({ ...order, mark }) };
    try {
      const response = await fetch(order ? `${this.url}order` : `${this.url}poll?mark=${mark}${document.hidden ? "&hidden" : ""}`, {
        ...(order ? post : {}),
        signal: AbortSignal.timeout(3 * Connection.PATIENCE),
      });
      if (response.status === 403) return this.leave();
      this.reachable = response.ok;
      const text = await response.text();
      // Once a socket has taken over, it alone says what the page shows.
      if (response.ok && frames === this.frames && !this.live) this.receive(text);
    } catch {
      this.reachable = false;
    }
    this.busy = false;
    this.report();
    // One that the server has put off waits for the next poll.
    if (this.reachable && this.outbox.length && this.outbox[0] !== order) this.overHttp();
  }

  send(fields) {
    if (JSON.stringify(fields).length > 60000) {
      return this.page.show({ notice: "That is too long to send. Shorten it, and try again." }, "");
    }
    const order = this.unsent.add(fields);
    if (this.live) this.overSocket(order);
    else this.overHttp();
    this.report();
    return order;
  }

  receive(text) {
    const end = text.indexOf("\n");
    const head = JSON.parse(text.slice(0, end));
    const order = head.resend ? undefined : this.unsent.take(head.id);
    this.mark = head.mark;
    this.frames += 1;
    this.page.show(head, text.slice(end + 1), order);
    this.report();
  }

  report() {
    const down = !this.reachable ? "offline" : this.failures > 2 ? "polling" : "connecting";
    const state = this.live && !this.failures ? "live" : down;
    this.page.state(this.outbox.length && !["live", "polling"].includes(state) ? "unsent" : state, this.outbox.length);
  }
}
