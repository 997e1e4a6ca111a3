// Says why an htmx request failed, in the element whose id the nearest `data-errors` gives.
"use strict";

(() => {
  function show(source, problem) {
    const { errors, advice = "Try again." } = source.closest("[data-errors]")?.dataset ?? {};
    const box = document.getElementById(errors);
    const text = problem && `${problem} ${advice}`;
    // A screen reader would read the same words again after every poll.
    if (box && box.textContent !== text) box.textContent = text;
  }

  const on = (name, listener) => document.addEventListener(name, ({ detail }) => listener(detail.requestConfig.elt, detail));
  on("htmx:sendError", (source) => show(source, "The server can't be reached."));
  on("htmx:timeout", (source) => show(source, "The server doesn't answer."));
  on("htmx:responseError", (source, { xhr }) => show(source, `That didn't go through: the server answered ${xhr.status}.`));
  on("htmx:beforeSwap", (source, { isError }) => isError || show(source, ""));
})();
