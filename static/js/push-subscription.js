// The checkbox that subscribes this device to a seat's notifications.

const [box, note] = [byId("push"), byId("push-note")];
const { url, table, seat } = box.dataset;
const store = `ticktable-push-${seat}`;
const BLOCKED = "Notifications are blocked. Allow them in the browser's settings for this site.";

class Refusal extends Error {}

function whyUnavailable() {
  if (!isSecureContext) return "Notifications need HTTPS, and this address is plain HTTP.";
  // Only Safari has `standalone`, and on a touch screen it offers push to an installed site alone.
  if (!window.PushManager && navigator.standalone === false) return "First install the site: Share, then Add to Home Screen.";
  if (!window.PushManager || !window.Notification || !navigator.serviceWorker) return "This browser has no push notifications.";
  return Notification.permission === "denied" ? BLOCKED : "";
}

function showNote(text) {
  note.textContent = text;
  note.hidden = !text;
}

async function callServer(method, body) {
  const headers = { "X-CSRFToken": csrfToken() };
  const response = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(15000) }).catch(() => null);
  if (response?.ok) return response.json();
  if (response?.status === 403) throw new Refusal("This browser no longer holds the seat. Reload the page.");
  throw new Refusal(response?.status === 400 ? (await response.json()).error : "The site could not be reached. Try again.");
}

async function subscribe() {
  const permission = Notification.permission === "granted" ? "granted" : await Notification.requestPermission();
  if (permission !== "granted") throw new Refusal(permission === "denied" ? BLOCKED : "The browser needs your permission first.");
  const { key } = await callServer("GET");
  const bytes = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  await navigator.serviceWorker.register("/worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const earlier = await pushManager.getSubscription();
  if (earlier && String(new Uint8Array(earlier.options.applicationServerKey)) !== String(bytes)) await earlier.unsubscribe();
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes })).toJSON();
  await callServer("POST", new URLSearchParams({ endpoint, ...keys }));
}

// Turning it off leaves the browser's subscription, which its other tables share.
async function apply(wanted) {
  try {
    await (wanted ? subscribe() : callServer("DELETE"));
    localStorage.setItem(store, wanted ? "on" : "");
    showNote(wanted ? "This device is told when you are not looking at the table." : "");
  } catch (error) {
    showNote(error instanceof Refusal ? error.message : "The browser could not reach its push service, or has it turned off.");
  }
}

// In turn, so that the last tap is the one that counts.
let queue = Promise.resolve();
let waiting = 0;
function request(wanted) {
  waiting += 1;
  queue = queue.then(async () => {
    await apply(wanted);
    if (!--waiting) show();
  });
}

function show() {
  const reason = whyUnavailable();
  if (reason || box.disabled) showNote(reason);
  box.disabled = Boolean(reason);
  tryStorage(() => (box.checked = !reason && Notification.permission === "granted" && Boolean(localStorage.getItem(store))));
}

async function closeNotifications() {
  if (document.hidden || location.pathname !== table) return;
  const registration = await navigator.serviceWorker?.getRegistration();
  for (const each of (await registration?.getNotifications?.({ tag: table })) ?? []) each.close();
}

box.addEventListener("change", () => request(box.checked));
document.addEventListener("visibilitychange", () => {
  if (!waiting) show();
  closeNotifications();
});
show();
// Browsers change a subscription without a word, so each visit renews it.
addEventListener("load", () => {
  if (box.checked && !waiting) request(true);
  closeNotifications();
});
