// Elements are only ever given text, never markup: much of it comes from players.
import { element, write } from '../game/dom.ts';

export { element, write };

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function svg(tag: string, attributes: object, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function button(text: string, onClick: () => unknown): HTMLButtonElement {
  const made = html('button', '', text);
  made.addEventListener('click', () => void onClick());
  return made;
}

export function onSubmit(selector: string, submit: () => unknown): void {
  element(selector).addEventListener('submit', (event) => {
    event.preventDefault();
    void submit();
  });
}

export function count(number: number, thing: string): string {
  return `${number.toLocaleString('en')} ${thing}${number === 1 ? '' : 's'}`;
}

export interface Row<T> {
  element: Element;
  update?(item: T): void;
}

/** Shows a list that keeps changing. Rows are kept, so that no click or focus is lost. */
export function liveList<T>(
  parent: Element,
  keyOf: (item: T) => string,
  create: (item: T) => Row<T>,
): (items: T[]) => void {
  const rows = new Map<string, Row<T>>();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, row] of rows) {
      if (wanted.has(key)) continue;
      row.element.remove();
      rows.delete(key);
    }
    let next = parent.firstElementChild;
    for (const [key, item] of wanted) {
      const row = rows.get(key) ?? create(item);
      rows.set(key, row);
      row.update?.(item);
      if (row.element === next) next = next.nextElementSibling;
      else parent.insertBefore(row.element, next);
    }
  };
}

export function confirmed(title: string, consequence: string, verb: string): Promise<boolean> {
  const dialog = element<HTMLDialogElement>('dialog');
  write(element('dialog h2'), title);
  write(element('dialog p'), consequence);
  write(element('dialog .danger'), verb);
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }),
  );
}
