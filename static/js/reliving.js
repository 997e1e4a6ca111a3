// Steps through a fight. Each step is the same page at another address, whose parts replace those shown.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const [slider, play, problem] = ["step", "play", "problem"].map(byId);
  const viewport = new Viewport(byId("stepper"));
  // In milliseconds: how long playing stays on a step, and how much longer for each character to be read.
  const LINGER = 1400;
  const A_CHARACTER = 28;
  const LONGEST = 12000;
  const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

  let shown = slider.value;
  let loading = false;
  let timer;

  const playing = () => play.ariaPressed === "true";
  const atEnd = () => slider.value === slider.max;

  function setPlaying(on) {
    clearTimeout(timer);
    play.ariaPressed = String(on);
  }

  function label() {
    byId("place").textContent = `Step ${slider.value} of ${slider.max}`;
    for (const button of document.querySelectorAll("[data-by]")) {
      button.ariaDisabled = String(slider.value === (button.dataset.by > 0 ? slider.max : slider.min));
    }
  }

  function show(page) {
    // A sheet that someone has opened stays open.
    const callbacks = { beforeAttributeUpdated: (name) => name !== "open" };
    Idiomorph.morph(byId("field"), page.getElementById("field"), { callbacks });
    for (const id of ["clock", "lines", "lessons"]) byId(id).replaceChildren(...page.getElementById(id).childNodes);
    slider.max = page.getElementById("step").max;
    viewport.show();
  }

  // One request at a time, so that a dragged slider skips the steps that it has passed.
  async function catchUp() {
    label();
    if (loading) return;
    loading = true;
    try {
      while (shown !== slider.value) {
        const wanted = slider.value;
        const response = await fetch(`?step=${wanted}`);
        if (!response.ok) throw new Error(`the server answered ${response.status}`);
        show(new DOMParser().parseFromString(await response.text(), "text/html"));
        shown = wanted;
      }
      problem.hidden = true;
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: `Step ${slider.value} didn't load: ${error.message}. Try again.` });
      slider.value = shown;
      setPlaying(false);
    }
    loading = false;
    history.replaceState(null, "", `?step=${shown}`);
    label();
    if (atEnd()) setPlaying(false);
    clearTimeout(timer);
    if (playing()) timer = setTimeout(() => move(1), Math.min(LONGEST, LINGER + A_CHARACTER * byId("step-details").innerText.length));
  }

  function move(by) {
    slider.valueAsNumber += by;
    catchUp();
  }

  function byHand(by) {
    setPlaying(false);
    move(by);
  }

  slider.addEventListener("input", () => byHand(0));
  for (const button of document.querySelectorAll("[data-by]")) button.addEventListener("click", () => byHand(Number(button.dataset.by)));
  play.addEventListener("click", () => {
    setPlaying(!playing());
    if (playing()) move(atEnd() ? 1 - slider.max : 1);
  });
  addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.target === slider || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    byHand(KEYS[event.key]);
  });
  label();
})();
