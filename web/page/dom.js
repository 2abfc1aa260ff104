// Views describe what they show, and `render` changes the page in place to match. So a control
// that is in use keeps its focus, its caret and its place on the screen. Strings always become
// text, never markup.

/**
 * @typedef {object} Shown What an element was last made to match.
 * @property {Attributes} attributes
 * @property {Map<string, Node>} children By their keys.
 */

/** @type {WeakMap<Element, Shown>} */
const shown = new WeakMap();
let isRendering = false;
/** @type {Element | null} The control that was used last. */
let inUse = null;

/**
 * A function under `onclick` is a listener, and `style` is an object. An element is known again by
 * its `key`, or else by its place among the arguments.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function html(tag, attributes = {}, ...children) {
  return { namespace: "http://www.w3.org/1999/xhtml", tag, attributes, children };
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function svg(tag, attributes = {}, ...children) {
  return { namespace: "http://www.w3.org/2000/svg", tag, attributes, children };
}

/**
 * An element for its owner to keep. It can stand among descriptions, which leave it as it is.
 * @param {Description} description
 * @returns {any}
 */
export function create(description) {
  return update(undefined, description);
}

/**
 * Makes the contents of `parent` match. If that moves the control in use, the page scrolls with it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const before = inUse?.getBoundingClientRect();
  isRendering = true;
  try {
    updateChildren(parent, children);
  } finally {
    isRendering = false;
  }
  if (!before || !inUse?.isConnected || before.bottom <= 0 || before.top >= innerHeight) return;
  const shift = inUse.getBoundingClientRect().top - before.top;
  if (Math.abs(shift) < 1) return;
  const top = scrollY + shift;
  // A short page needs room to scroll.
  document.body.style.minHeight = `${top + innerHeight}px`;
  scrollTo(scrollX, top);
}

for (const type of ["pointerdown", "keydown"]) {
  const note = (/** @type {Event} */ { target }) => {
    const control = target instanceof Element ? target.closest("button, input, select") : null;
    inUse = control?.closest("[popover], .notices") ? null : control;
  };
  addEventListener(type, note, { capture: true });
}

/**
 * @param {Node | undefined} old
 * @param {Description} description
 */
function update(old, { namespace, tag, attributes, children }) {
  const element = /** @type {HTMLElement} */ (old ?? document.createElementNS(namespace, tag));
  updateChildren(element, children);
  const record = /** @type {Shown} */ (shown.get(element));
  for (const name of Object.keys({ ...record.attributes, ...attributes })) {
    if (attributes[name] !== record.attributes[name]) assign(element, name, attributes[name]);
  }
  record.attributes = attributes;
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 */
function assign(element, name, value) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLSelectElement;
  if (name === "key") return;
  if (name.startsWith("on")) element.addEventListener(name.slice("on".length), dispatch);
  else if (name === "style") {
    for (const property in value) element.style.setProperty(property, value[property]);
  } else if (name === "value" && isField) {
    const isBeingTyped = element === document.activeElement && isEdited(element);
    if (!isBeingTyped && element.value !== String(value)) element.value = value;
  } else if (value === false || value === null || value === undefined) {
    element.removeAttribute(name);
  } else element.setAttribute(name, value === true ? "" : value);
}

/** @param {Event} event */
function dispatch(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  const listener = /** @type {any} */ (shown.get(element)?.attributes[`on${event.type}`]);
  // An edited field reports its change while it is being removed.
  if (isRendering) queueMicrotask(() => listener?.(event));
  else listener?.(event);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function updateChildren(parent, children) {
  const record = shown.get(parent) ?? { attributes: {}, children: new Map() };
  const old = record.children;
  shown.set(parent, record);
  record.children = new Map();

  /** @type {(child: Child, place: string) => void} */
  const add = (child, place) => {
    if (child === false || child === null || child === undefined || child === "") return;
    if (Array.isArray(child)) child.forEach((it, index) => add(it, `${place}.${index}`));
    else if (child instanceof Node) record.children.set(`kept ${place}`, child);
    else if (typeof child === "object") {
      const { tag, attributes } = child;
      const wanted = `${tag} ${attributes.key ?? place}`;
      const key = record.children.has(wanted) ? `${wanted} ${place}` : wanted;
      record.children.set(key, update(old.get(key), child));
    } else {
      const text = old.get(place) ?? new Text();
      if (text.nodeValue !== String(child)) text.nodeValue = String(child);
      record.children.set(place, text);
    }
  };
  add(children, "");

  const nodes = new Set(record.children.values());
  for (const node of [...parent.childNodes]) if (!nodes.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {unknown} field Whether it holds typing that its view has not taken yet. */
export function isEdited(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  return field.value !== String(shown.get(field)?.attributes.value ?? "");
}

/** @param {Element | null | undefined} element */
export function focus(element) {
  if (element instanceof HTMLElement || element instanceof SVGElement) {
    element.focus({ preventScroll: true });
  }
}

/** @param {Record<string, unknown>} conditions The names whose values hold make the class. */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

/** @param {number} count */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/**
 * Without the item if it is there, and otherwise with it.
 * @template T
 * @param {T[]} items
 * @param {T} item
 */
export function toggled(items, item) {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

export const narrowScreen = matchMedia("(max-width: 600px)");
