// Counts deadlines down.

const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
let receivedAt;

// The server says how long is left, because the reader's own clock may be wrong.
function tick() {
  for (const element of document.querySelectorAll("[data-seconds-left]")) {
    const left = Math.max(element.dataset.secondsLeft - (Date.now() - receivedAt) / 1000, 0);
    const [unit, size] = UNITS.find(([, size]) => left >= 2 * size) ?? UNITS.at(-1);
    element.textContent = relative.format(Math.floor(left / size), unit);
  }
}

export function setClocks() {
  receivedAt = Date.now();
  tick();
}

setInterval(tick, 1000);
