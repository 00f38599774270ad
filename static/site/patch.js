// Brings part of the page up to date in place, so that focus, scroll and a half-made choice survive.
// An element is rebuilt, and its choices dropped, only when its id or data-key changes.

const keyOf = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.key ?? ""}`;

export async function parsePage(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Null if the server has nothing new. Throws if it fails or cannot be reached.
export async function fetchPage(url, signal) {
  const response = await fetch(url, { signal, cache: "no-store" });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.status === 204 ? null : parsePage(response);
}

// False once the reader has signed in or out, or their session has ended.
export const isSameReader = (page) => page.body.dataset.reader === document.body.dataset.reader;

// Takes the element with this id from a fresh copy of the page, with the title and the header's count of turns.
export function update(id, page) {
  document.title = page.title;
  updatePart(id, page);
  updatePart("waiting-turns", page);
  document.dispatchEvent(new Event("slowplay:swapped"));
}

// Takes that element alone, and tells no other script.
export function updatePart(id, page) {
  const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
  if (shown && fresh) patch(shown, fresh);
}

function patch(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  patchAttributes(shown, fresh);
  let cursor = shown.firstChild;
  for (const child of [...fresh.childNodes]) {
    const twin = findTwin(cursor, child);
    if (!twin) {
      shown.insertBefore(child, cursor);
      continue;
    }
    removeUpTo(cursor, twin);
    patch(twin, child);
    cursor = twin.nextSibling;
  }
  removeUpTo(cursor, null);
}

function findTwin(cursor, child) {
  for (let node = cursor; node; node = child.id ? node.nextSibling : null) {
    if (keyOf(node) === keyOf(child)) return node;
  }
  return null;
}

function removeUpTo(node, end) {
  while (node !== end) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

function patchAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue; // the reader's to decide
    const value = fresh.getAttribute(name);
    if (value === null) shown.removeAttribute(name);
    else if (value !== shown.getAttribute(name)) shown.setAttribute(name, value);
  }
}
