// Brings part of the page up to date in place, so that focus, scroll and a half-made choice survive.
// An element is rebuilt, and its choices dropped, only when its id or data-key changes.

const keyOf = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.key ?? ""}`;

export function patch(shown, fresh) {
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
