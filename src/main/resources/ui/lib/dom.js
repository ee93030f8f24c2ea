// Every element is made here, and every string becomes a text node. Nothing is ever parsed as HTML.

const properties = new WeakMap();

/**
 * Creates an element. `on…` attributes are handlers, and `.name` sets a property. `style` is an
 * object, because the page's Content-Security-Policy refuses style attributes. Attributes and
 * children that are null or false are left out.
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  element.append(...nodes(children));
  const own = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith('on') || name.startsWith('.')) {
      own[name.replace('.', '')] = value;
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  properties.set(element, own);
  return Object.assign(element, own);
}

/**
 * Updates `parent` to match `children`. It changes only what differs, so that a refresh keeps
 * focus, selection and a click in progress. Children are matched by `data-key` if they have one,
 * and by position otherwise.
 */
export function render(parent, ...children) {
  const old = [...parent.childNodes];
  const keyed = new Map(old.filter(keyOf).map((node) => [keyOf(node), node]));
  const wanted = nodes(children).map((fresh, index) => {
    const existing = keyOf(fresh) ? keyed.get(keyOf(fresh)) : old[index];
    return existing?.nodeName === fresh.nodeName && keyOf(existing) === keyOf(fresh) ? patch(existing, fresh) : fresh;
  });
  const retained = new Set(wanted);
  old.filter((node) => !retained.has(node)).forEach((node) => node.remove());
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function patch(node, fresh) {
  if (node instanceof Text) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return node;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // A button sets its own busy state, which must survive a refresh.
    if (name === 'aria-busy' && node instanceof HTMLButtonElement) continue;
    const value = fresh.getAttribute(name);
    if (value === null) node.removeAttribute(name);
    else if (name === 'style') node.style.cssText = fresh.style.cssText;
    else if (value !== node.getAttribute(name)) node.setAttribute(name, value);
  }
  for (const name in properties.get(node)) {
    if (name.startsWith('on')) node[name] = null;
  }
  properties.set(node, properties.get(fresh));
  Object.assign(node, properties.get(fresh));
  // A custom element manages its own children.
  if (!customElements.get(node.localName)) render(node, [...fresh.childNodes]);
  return node;
}

function keyOf(node) {
  return node.dataset?.key;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (child instanceof Node ? child : new Text(child)));
}
