// How long something has waited, and how long is left, by the server's clock.
"use strict";

const Timers = (() => {
  let ahead = 0;
  const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];

  function span(seconds) {
    const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each) ?? UNITS.at(-1);
    return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
  }

  function tick() {
    const now = Date.now() / 1000 + ahead;
    for (const { dataset } of document.querySelectorAll("time[data-since], time[data-until]")) {
      dataset.text = dataset.since ? `· ${span(now - dataset.since)}` : `${span(dataset.until - now)} left`;
    }
  }

  setInterval(tick, 1000);
  return {
    set(now) {
      if (now) ahead = now - Date.now() / 1000;
      tick();
    },
  };
})();
