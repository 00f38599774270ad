// Counts the round's time down between the page's looks at itself, and up once the limit has passed.

let readAt = performance.now();

function tick() {
  const timer = document.getElementById("timer");
  if (!timer || "paused" in timer.dataset) return;
  const left = Math.round(timer.dataset.seconds - (performance.now() - readAt) / 1000);
  const [minutes, seconds] = [Math.floor(Math.abs(left) / 60), Math.abs(left) % 60];
  timer.textContent = `${left < 0 ? "+" : ""}${minutes}:${String(seconds).padStart(2, "0")}`;
  timer.classList.toggle("down", left < 0);
}

document.addEventListener("slowplay:swapped", () => (readAt = performance.now()));
setInterval(tick, 250);
