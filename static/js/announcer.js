// What a screen reader is told: new lines of the chronicle, then whatever is newly asked of this seat.
// The chronicle itself is not live, because a resync or an undo rewrites all of it.
"use strict";

const Announcer = (() => {
  const MOST_LINES = 30;
  const KEPT = 60;
  const region = document.getElementById("announcer");
  const told = new Set();
  let shown = new Map();

  function words(element) {
    const copy = element.cloneNode(true);
    for (const each of copy.querySelectorAll("[aria-hidden=true]")) each.remove();
    for (const each of copy.querySelectorAll("small")) if (/^\s*\w/.test(each.textContent)) each.replaceWith(`(${each.textContent})`);
    return copy.textContent.replaceAll("→", "at").replace(/\s+/g, " ").trim();
  }

  const sentences = (texts) => texts.map((text) => (/[.!?:]”?$/.test(text) ? text : `${text}.`)).join(" ");

  function linesOf(entry) {
    if (!entry.matches(".writing")) return Array.from(entry.querySelectorAll("h3, p.line, .line > summary"), words);
    // Only its author can edit a writing, and they know what it says.
    return entry.querySelector(".write") ? [] : [Array.from(entry.querySelectorAll(".voice, .words"), words).join(": ")];
  }

  // Entries above one that was told are the past, which an undo or "Show earlier" has brought into view.
  function results() {
    const entries = Array.from(document.querySelectorAll('#lines [id^="entry-"]'));
    const fresh = entries.slice(entries.findIndex(({ id }) => told.has(id)) + 1).filter(({ id }) => !told.has(id));
    for (const { id } of entries) told.add(id);
    const lines = fresh.flatMap(linesOf);
    const skipped = lines.length - MOST_LINES;
    return skipped > 1 ? [`${skipped} earlier lines are in the chronicle.`, ...lines.slice(skipped)] : lines;
  }

  // A new prompt is read whole, with its choices. Of one that was there, only what has changed is read.
  function news(prompt, before) {
    const old = before.get(prompt.dataset.prompt);
    if (old && "unannounced" in prompt.dataset) {
      shown.set(prompt.dataset.prompt, old);
      return [];
    }
    const parts = Array.from(prompt.querySelectorAll("h2, p, .filled, .move .removable")).filter(
      (each) => Prompts.usable(each) && !each.closest("details, [data-unannounced]"),
    );
    shown.set(prompt.dataset.prompt, parts.map(words));
    if (old) {
      const isNew = (text) => !old.includes(text) || !old.splice(old.indexOf(text), 1);
      return parts.filter((each) => !each.closest("[role=status], [role=alert]")).map(words).filter(isNew);
    }
    const numbered = Prompts.choices();
    const choices = Array.from(prompt.querySelectorAll(".choices button:enabled"), (each) =>
      numbered.includes(each) ? `${numbered.indexOf(each) + 1}, ${words(each)}` : words(each),
    );
    return [...parts.map(words), ...(choices.length ? [`Choices: ${choices.join("; ")}`] : [])];
  }

  function prompts() {
    const before = shown;
    const headings = Array.from(document.querySelectorAll("#prompts h2")).filter((each) => !each.closest("[data-prompt]"));
    shown = new Map([["", headings.map(words)]]);
    const asked = Prompts.all().filter((each) => !each.closest(".theirs"));
    return [shown.get("").filter((text) => !before.get("")?.includes(text)), ...asked.map((each) => news(each, before))]
      .map((texts) => sentences(texts.filter(Boolean)));
  }

  function say(...texts) {
    for (const text of texts.filter(Boolean)) region.appendChild(document.createElement("p")).textContent = text;
    while (region.childElementCount > KEPT) region.firstElementChild.remove();
  }

  // What the page loads with is not news.
  results();
  prompts();
  return { tell: () => say(...results(), ...prompts()) };
})();
