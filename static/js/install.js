// The site as an app: its service worker, and the offer to put it on the home screen.

// After the load, so that it takes no bandwidth from the page.
addEventListener("load", () => navigator.serviceWorker?.register("/worker.js").catch(() => {}));

const button = byId("install");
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
