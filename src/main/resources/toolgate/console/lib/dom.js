// Builds elements. Strings only ever become text nodes, and the content security policy
// (require-trusted-types-for) makes the browser refuse any attempt to parse one as HTML.

/** `h("a.quiet.small", {href, onclick}, "text", child, [more])`. Null and false are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      Object.assign(element.style, value);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  return fill(element, rest);
}

/** Replaces an element's children. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(isPresent)) {
    element.append(child);
  }
  return element;
}

/**
 * A part of the page that is redrawn only when its data changed, so that polling does not take
 * away a selection. If the keyboard was inside, it returns to the control with the same text.
 */
export function region(draw) {
  const element = h("div");
  let shown;
  element.show = (data) => {
    const next = JSON.stringify(data);
    // Redrawing between the press and the release of a button would swallow the click.
    if (next === shown || element.matches(":active")) return;
    shown = next;
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    fill(element, draw(data));
    if (focused) {
      const twins = [...element.querySelectorAll(focused.localName)];
      twins.find((twin) => placeOf(twin) === placeOf(focused))?.focus({ preventScroll: true });
    }
  };
  return element;
}

const placeOf = (control) => `${control.closest("[data-key]")?.dataset.key} ${control.textContent}`;

const isPresent = (value) => value !== null && value !== undefined && value !== false;
