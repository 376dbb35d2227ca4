// Verbs that move between pages and tabs, or deal with the page as a whole.
import { filled, fitting, oneOf, oneOrMore, pixels, role, text } from '../field-types.js';
import { Mismatch, option, verb } from './define.js';
import { nestedTarget, optionalTarget, targetKeys, targetOf } from './target.js';

export const navigate = verb({
  about: 'Opens a route or a full URL.',
  short: 'url',
  example: 'navigate: /login',
  keys: { url: filled },
  steps: { navigate: 'I navigate to {text}', open: 'I open {text}' },
  toStep: ({ url }) => ({ form: 'navigate', values: [url.trim()] }),
});

export const story = verb({
  about: "Opens a Storybook's story by itself, and waits for its play function.",
  short: 'name',
  example: 'story: forms-button--primary',
  keys: { name: filled.describe("The story's id, as in its URL.") },
  steps: { story: 'I open the story {text}' },
  toStep: ({ name }) => ({ form: 'story', values: [name.trim()] }),
});

export const back = verb({
  about: 'Goes back one page.',
  example: '- back',
  keys: {},
  steps: { back: 'I go back' },
  toStep: () => ({ form: 'back', values: [] }),
});

export const reload = verb({
  about: 'Reloads the page.',
  example: '- reload',
  keys: {},
  steps: { reload: 'I reload the page' },
  toStep: () => ({ form: 'reload', values: [] }),
});

export const signIn = verb({
  about: "Signs in through the project's sign-in handler.",
  short: 'role',
  example: 'signIn: admin',
  keys: { role: role.optional().describe("Default: the flow's role.") },
  steps: { signIn: 'I am signed in as the {text} role' },
  toStep(fields, flowRole) {
    const name = fields.role ?? flowRole;
    if (name === undefined) throw new Mismatch('needs a role, here or at the top of the flow');
    return { form: 'signIn', values: [name] };
  },
});

export const viewport = verb({
  about: 'Sets the size of the page.',
  short: 'size',
  example: 'viewport: 390x844, or viewport: { width: 390, height: 844 }',
  keys: {
    size: fitting(/^[1-9]\d{0,3} ?[x×] ?[1-9]\d{0,3}$/i, 'a size such as 390x844').optional(),
    width: pixels.optional(),
    height: pixels.optional(),
  },
  steps: { viewport: 'the viewport is {number} by {number}' },
  toStep({ size, width, height }) {
    if (size && !width && !height) return { form: 'viewport', values: size.split(/\D+/) };
    if (!size && width && height) return { form: 'viewport', values: [width, height] };
    throw new Mismatch('needs a width and a height');
  },
});

export const tab = verb({
  about: 'Moves to the tab that the app opened, or back from it.',
  short: 'to',
  example: 'tab: new, or tab: previous, or tab: close',
  keys: { to: oneOf('new', 'previous', 'close') },
  steps: {
    newTab: 'I switch to the new tab',
    previousTab: 'I switch to the previous tab',
    closeTab: 'I close the tab',
  },
  toStep: ({ to }) => ({ form: `${to}Tab` as const, values: [] }),
});

export const dialog = verb({
  about: 'Answers the next alert, confirm or prompt. It goes before the step that opens it.',
  short: 'answer',
  example: 'dialog: accept, or dialog: { answer: accept, value: Ana, contains: Your name }',
  keys: {
    answer: oneOf('accept', 'dismiss'),
    value: text.optional().describe('What to type into a prompt.'),
    contains: filled.optional().describe('Text that its message must hold.'),
  },
  steps: {
    acceptDialog: 'I will accept the next dialog',
    dismissDialog: 'I will dismiss the next dialog',
  },
  options: { typing: 'typing {text}', saying: 'which says {text}' },
  toStep({ answer, value, contains }) {
    if (answer === 'dismiss' && value !== undefined)
      throw new Mismatch('has a value, which only accept can give');
    const options = [...option('saying', contains), ...option('typing', value)];
    return { form: `${answer}Dialog` as const, values: [], options };
  },
});

export const dismiss = verb({
  about: 'For the rest of the scenario, clicks this whenever it appears. It need not appear.',
  short: 'selector',
  example: 'dismiss: "#accept-cookies", or dismiss: { role: button, name: No thanks }',
  keys: targetKeys,
  steps: { dismiss: 'I dismiss {target} whenever it appears' },
  toStep: (fields) => ({ form: 'dismiss', values: [], target: targetOf(fields) }),
});

export const allow = verb({
  about: 'For the rest of the scenario, lets the page throw an error, or fail to load something.',
  short: 'error',
  example: 'allow: GET /missing (HTTP 404)',
  keys: { error: oneOrMore(filled, "part of an error's text, or a list of them") },
  steps: { allow: 'I allow the error {texts}' },
  toStep: ({ error }) => ({ form: 'allow', values: error }),
});

export const scroll = verb({
  about: 'Scrolls to an element, to top or bottom, or until an element appears.',
  short: 'selector',
  example: 'scroll: "#footer", or scroll: bottom, or scroll: { until: { text: Row 500 } }',
  keys: {
    ...targetKeys,
    to: oneOf('top', 'bottom').optional().describe('A target beside it is the area to scroll.'),
    until: nestedTarget
      .optional()
      .describe('Scrolls down until this shows. A target beside it is the area to scroll.'),
  },
  steps: {
    scroll: 'I scroll to {target}',
    scrollToTop: 'I scroll to the top',
    scrollToBottom: 'I scroll to the bottom',
    scrollUntil: 'I scroll until {target} appears',
  },
  options: { area: 'moving {target}' },
  toStep({ to, until, ...fields }) {
    if (to && until) throw new Mismatch('takes to or until, not both');
    const namedEdge = /^(top|bottom)$/i.exec(fields.selector ?? '')?.[0].toLowerCase();
    const area = optionalTarget(namedEdge ? { ...fields, selector: undefined } : fields);
    const options = area && [{ form: 'area' as const, values: [], target: area }];
    if (until) return { form: 'scrollUntil', values: [], target: targetOf(until), options };
    const edge = to ?? namedEdge;
    if (edge)
      return { form: edge === 'top' ? 'scrollToTop' : 'scrollToBottom', values: [], options };
    return { form: 'scroll', values: [], target: targetOf(fields) };
  },
});

export const waitFor = verb({
  about: 'Waits for an element or a URL.',
  short: 'selector',
  example: 'waitFor: ".dashboard", or waitFor: { url: /home }',
  keys: { ...targetKeys, state: oneOf('visible', 'hidden').optional(), url: filled.optional() },
  steps: {
    waitFor: 'I wait for {target}',
    waitForHidden: 'I wait for {target} to disappear',
    waitForUrl: 'I wait for the URL {text}',
  },
  toStep(fields) {
    const { url, state, selector = '' } = fields;
    if (/^[\d.]+ ?m?s?$/.test(selector))
      throw new Mismatch('waits for something to appear, not for a time');
    if (url === undefined)
      return {
        form: state === 'hidden' ? 'waitForHidden' : 'waitFor',
        values: [],
        target: targetOf(fields),
      };
    if (state || optionalTarget(fields)) throw new Mismatch('takes a url or a target, not both');
    return { form: 'waitForUrl', values: [url] };
  },
});

export const screenshot = verb({
  about: 'Saves a picture. It checks nothing.',
  short: 'name',
  example: 'screenshot: cart',
  keys: { name: filled.optional() },
  steps: { screenshot: 'I take a screenshot named {text}' },
  toStep: ({ name = 'screenshot' }) => ({ form: 'screenshot', values: [name] }),
});
