// What is chosen, ticked or uploaded.
import { tidy } from '../../browser/naming/in-page/matching.js';
import { listen, on, report } from './link.js';
import { isHitInTheMiddle } from './subject.js';

const LARGEST_UPLOAD = 20 * 1024 * 1024;

function onFiles(input: HTMLInputElement): void {
  const files = [...(input.files ?? [])];
  if (files.length === 0) return;
  void report({
    kind: 'upload',
    files: files.map(({ name }) => name),
    ...on(input.isConnected ? input : document.body),
  });
  for (const file of files) {
    const reader = new FileReader();
    reader.onload = () =>
      report({ kind: 'file', name: file.name, base64: String(reader.result).replace(/^.*,/s, '') });
    if (file.size <= LARGEST_UPLOAD) reader.readAsDataURL(file);
    else
      void report({
        kind: 'notice',
        text: `${file.name} is too large to copy. Put it in fixtures/ yourself.`,
      });
  }
}

function onChange(field: Element): void {
  if (field instanceof HTMLSelectElement) {
    const values = [...field.selectedOptions].map((option) => tidy(option.label) || option.value);
    if (values.length > 0) void report({ kind: 'select', values, ...on(field) });
  } else if (field.matches('input[type=file]')) onFiles(field as HTMLInputElement);
  else if (field.matches('[type=checkbox], [type=radio]')) {
    // One that is hidden behind a drawing of it cannot be clicked, so its label is.
    const { checked, labels } = field as HTMLInputElement;
    const shown = isHitInTheMiddle(field) && field.clientWidth > 1 ? field : labels?.[0];
    if (shown)
      void report({ kind: checked ? 'check' : 'uncheck', ...on(field), target: on(shown).target });
  }
}

export function watchFields(): void {
  // Files that are dropped on a page are often handed to its file field by script.
  addEventListener(
    'change',
    ({ target, isTrusted }) => {
      if (target instanceof Element && (isTrusted || target.matches('input[type=file]')))
        onChange(target);
    },
    true,
  );
  // A change event does not leave a shadow root, nor reach the window from a field that is in no
  // document.
  const heard = new WeakSet<Element>();
  const hear = (field: Element) => {
    if (heard.has(field) || field.getRootNode() === document) return;
    heard.add(field);
    field.addEventListener('change', () => onChange(field));
  };
  listen('input', (_event, field) => field.matches('select, input') && hear(field));
  HTMLInputElement.prototype.click = new Proxy(HTMLInputElement.prototype.click, {
    apply(click, field: HTMLInputElement) {
      if (field.type === 'file') hear(field);
      return Reflect.apply(click, field, []);
    },
  });
}
