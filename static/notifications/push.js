// Turns push on and off for this browser. The page holds a part for each state, and this shows the right one.

const section = document.getElementById("push");
const start = document.getElementById("start-push");
const stop = document.getElementById("stop-push");
const known = JSON.parse(document.getElementById("push-endpoints").textContent);

function show(state) {
  for (const part of section.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
}

async function subscribe(manager) {
  if ((await Notification.requestPermission()) !== "granted") {
    return show(Notification.permission === "denied" ? "blocked" : "off");
  }
  // A subscription that the site no longer knows may be tied to another key.
  await (await manager.getSubscription())?.unsubscribe();
  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: section.dataset.key });
  const { endpoint, keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ endpoint, ...keys })) start.elements[name].value = value;
  start.submit();
}

if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window) {
  const { pushManager } = await navigator.serviceWorker.ready;
  const current = await pushManager.getSubscription();
  stop.elements.endpoint.value = current?.endpoint ?? "";
  start.addEventListener("submit", (event) => {
    event.preventDefault();
    subscribe(pushManager).catch(() => show("failed"));
  });
  if (Notification.permission === "denied") show("blocked");
  else show(known.includes(current?.endpoint) ? "on" : "off");
}
