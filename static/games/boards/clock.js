// Counts deadlines down.

const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
let receivedAt;

// Rounds down, except in the last tenth of a unit, so that a fresh clock shows its full time.
// foundation.text.wording.roughly does the same.
function inWords(seconds) {
  for (const [unit, size] of UNITS) {
    const count = Math.floor(seconds / size + 0.1);
    if (count >= 2) return relative.format(count, unit);
  }
  return relative.format(Math.floor(seconds), "second");
}

// The server says how long is left, because the reader's own clock may be wrong.
function tick() {
  for (const element of document.querySelectorAll("[data-seconds-left]")) {
    element.textContent = inWords(Math.max(element.dataset.secondsLeft - (Date.now() - receivedAt) / 1000, 0));
  }
}

export function setClocks() {
  receivedAt = Date.now();
  tick();
}

setInterval(tick, 1000);
