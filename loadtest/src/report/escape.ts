/** Makes text safe inside an element or a quoted attribute. */
export function escape(text: string): string {
  return text.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
