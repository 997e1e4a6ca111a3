// The site as an app: its service worker, and the offer to put it on the home screen.
"use strict";

(() => {
  // After the load, so that it takes no bandwidth from the page.
  addEventListener("load", async () => {
    try {
      await navigator.serviceWorker?.register("/worker.js");
    } catch {}
  });

  const button = document.getElementById("install");
  addEventListener("beforeinstallprompt", (offer) => {
    // The browser's own banner would cover the dock.
    offer.preventDefault();
    button.hidden = false;
    button.onclick = () => {
      button.hidden = true;
      offer.prompt();
    };
  });
  addEventListener("appinstalled", () => (button.hidden = true));
})();
