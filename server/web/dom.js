// Short ways to find, make and listen to elements. Text goes in as text.

export const element = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// In place of what the browser would do.
export function on(id, type, listener) {
  element(id).addEventListener(type, (event) => {
    event.preventDefault();
    listener(event);
  });
}

// False if the control has no such value, as a list may not.
export function setValue(control, value) {
  const before = control.value;
  control.value = value;
  if (control.value === value) return true;
  control.value = before;
  return false;
}
