// Verbs for the pointer and the keyboard.
import * as z from 'zod';
import { filled, fitting, flag, oneOrMore, scalar, text, wholeNumber } from '../field-types.js';
import { option, verb } from './define.js';
import { nestedTarget, optionalTarget, targetKeys, targetOf } from './target.js';

const usage = (name: string, about: string) => ({
  about,
  short: 'selector',
  example: `${name}: "#save", or ${name}: { role: button, name: Save }`,
});

function onTarget<Form extends string>(form: Form, wording: string, about: string) {
  return verb({
    ...usage(form, about),
    keys: targetKeys,
    steps: { [form]: wording } as Record<Form, string>,
    toStep: (fields) => ({ form, values: [], target: targetOf(fields) }),
  });
}

function atPoint<Form extends string>(form: Form, wording: string, about: string) {
  const point = z.strictObject(
    { x: wholeNumber, y: wholeNumber },
    { error: 'expected a point such as { x: 10, y: 20 }' },
  );
  return verb({
    ...usage(form, about),
    keys: {
      ...targetKeys,
      position: point.optional().describe("Pixels from the element's top left corner."),
    },
    steps: { [form]: wording } as Record<Form, string>,
    options: { position: 'at x {number} and y {number}' },
    toStep: ({ position, ...fields }) => ({
      form,
      values: [],
      target: targetOf(fields),
      options: option('position', position && [position.x, position.y]),
    }),
  });
}

export const click = atPoint('click', 'I click {target}', 'Clicks an element.');
export const doubleClick = atPoint(
  'doubleClick',
  'I double-click {target}',
  'Double-clicks an element.',
);
export const rightClick = atPoint(
  'rightClick',
  'I right-click {target}',
  "Opens an element's context menu.",
);
export const hover = atPoint(
  'hover',
  'I hover over {target}',
  'Moves the pointer over an element.',
);
export const check = onTarget(
  'check',
  'I check {target}',
  'Ticks a checkbox or a radio button. To verify something, use assert.',
);
export const uncheck = onTarget('uncheck', 'I uncheck {target}', 'Clears a checkbox.');
export const download = onTarget(
  'download',
  'I download a file from {target}',
  'Clicks an element, and waits for the file that this downloads.',
);

export const drag = verb({
  about: 'Drags one element onto another.',
  example: 'drag: { from: "#card-1", to: "#done" }',
  keys: { from: nestedTarget, to: nestedTarget },
  steps: { drag: 'I drag {target} to {destination}' },
  toStep: ({ from, to }) => ({
    form: 'drag',
    values: [],
    target: targetOf(from),
    destination: targetOf(to),
  }),
});

export const fill = verb({
  about: "Replaces a field's content.",
  short: 'selector',
  example: 'fill: { selector: "#email", value: ana@example.com }',
  keys: {
    ...targetKeys,
    value: scalar('text ("" clears the field)'),
    keyByKey: flag
      .optional()
      .describe('Presses each key in turn. With no target, it types wherever the focus is.'),
  },
  steps: {
    fill: 'I fill {target} with {text}',
    type: 'I type {text} key by key',
    typeInto: 'I type {text} key by key into {target}',
  },
  toStep({ value, keyByKey, ...fields }) {
    if (keyByKey && !optionalTarget(fields)) return { form: 'type', values: [value] };
    return { form: keyByKey ? 'typeInto' : 'fill', values: [value], target: targetOf(fields) };
  },
});

export const press = verb({
  about: 'Presses a key, in a target or wherever the focus is.',
  short: 'key',
  example: 'press: Enter, or press: { label: Search, key: Enter }',
  keys: { ...targetKeys, key: fitting(/./, 'a key, such as Enter or Control+A') },
  steps: { press: 'I press {text}', pressIn: 'I press {text} in {target}' },
  toStep(fields) {
    const target = optionalTarget(fields);
    return { form: target ? 'pressIn' : 'press', values: [fields.key], target };
  },
});

export const select = verb({
  about: 'Chooses options of a <select>, by value or label.',
  short: 'selector',
  example: 'select: { label: Shelf, value: Baking }',
  keys: { ...targetKeys, value: oneOrMore(text, 'an option, or a list of options') },
  steps: { select: 'I select {texts} in {target}' },
  toStep: (fields) => ({ form: 'select', values: fields.value, target: targetOf(fields) }),
});

export const upload = verb({
  about: 'Gives files to a file input, or to the button that opens one.',
  short: 'selector',
  example: 'upload: { label: Photo, file: fixtures/photo.png }',
  keys: { ...targetKeys, file: oneOrMore(filled, 'a path, or a list of paths') },
  steps: { upload: 'I upload {texts} to {target}' },
  toStep: (fields) => ({ form: 'upload', values: fields.file, target: targetOf(fields) }),
});
