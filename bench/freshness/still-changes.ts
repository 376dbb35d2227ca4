import { append, type Fixture, type Parts, style } from './fixture.js';

const EXTRAS = `<div id="extras" style="position: absolute; top: 0; left: 0; z-index: 9999; width: 130px; font: 13px sans-serif">
  <canvas width="60" height="30" style="margin-top: 200px"></canvas>
  <iframe style="width: 110px; height: 50px" srcdoc="<p>Total 4.50</p>"></iframe>
  <input type="checkbox"><input id="field" value="tea" style="width: 60px">
  <img alt="" width="16" height="16" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><circle cx='8' cy='8' r='7'/></svg>">
  <div id="shadow"></div><hr><p id="foot" style="margin-top: 2500px; color: #333">Small print.</p></div>`;

const PREPARE = `const pen = $('#extras canvas').getContext('2d'); pen.fillStyle = 'teal'; pen.fillRect(5, 5, 30, 20);
  $('#shadow').attachShadow({ mode: 'closed' }).innerHTML = 'In a shadow'; window.pen = pen;
  await new Promise((loaded) => { $('#extras iframe').onload = loaded })`;

const LATE_ERROR = `document.body.insertAdjacentHTML('beforeend', '<p style="position: fixed; bottom: 0; z-index: 9999; color: red">Could not save</p>')`;

/** Most leave the ARIA text as it was, so that only the picture can tell. */
function changes({ text, button, icon, box }: Parts): Record<string, string> {
  const shade = (selector: string, property: string, by: number) =>
    `{ const [r, g, b] = getComputedStyle($('${selector}')).${property}.match(/\\d+/g).map(Number);
       for (const part of [$('${selector}'), ...$('${selector}').querySelectorAll('p')]) part.style.${property} = 'rgb(' + [r, g, b].map((c) => (c > 128 ? c - ${by} : c + ${by})) + ')' }`;
  return {
    'white on white': style(text, 'color: white'),
    'text colour by 16 levels': shade(text, 'color', 16),
    'button colour': style(button, 'background: #2a66bb'),
    'button text colour by 20 levels': shade(button, 'color', 20),
    'background by 4 levels': style(box, 'background: #fbfbfb'),
    'one character': `$('${text}').textContent = $('${text}').textContent.replace(/[at]/, 'o')`,
    'full stop to comma': `$('#foot').textContent = 'Small print,'`,
    'text 2 px right': style(text, 'position: relative; left: 2px'),
    'text 1 px down': style(text, 'position: relative; top: 1px'),
    'button 2 px down': style(button, 'position: relative; top: 2px'),
    'icon 1 px right': style(icon, 'position: relative; left: 1px'),
    'icon missing': style(icon, 'visibility: hidden'),
    'icon mirrored': style(icon, 'scale: 1 -1'),
    'image broken': `$('#extras img').src = 'data:,'`,
    'font weight': style(text, 'font-weight: 100; font-style: italic'),
    'font family': style(text, 'font-family: serif'),
    'font size by 1 px': `$('#foot').style.fontSize = '14px'`,
    'letter spacing': style(text, 'letter-spacing: 0.3px'),
    underline: style(text, 'text-decoration: underline'),
    'upper case': style(text, 'text-transform: uppercase'),
    'text clipped': style(text, 'clip-path: inset(0 0 45% 0)'),
    'text blurred': style(text, 'filter: blur(1.5px)'),
    'button faded': style(button, 'opacity: 0.9'),
    'corner radius': style(box, 'border-radius: 22px; outline: 1px solid #ccc'),
    shadow: style(button, 'box-shadow: 0 1px 3px #0004'),
    'hairline gone': style('#extras hr', 'visibility: hidden'),
    'box ticked': `$('#extras input').checked = true`,
    'field value': `$('#field').value = 'tee'`,
    'colour below the fold': style('#foot', 'color: #444'),
    'page 2 px taller': style('#extras', 'padding-bottom: 2px'),
    'one canvas pixel': `pen.fillStyle = 'red'; pen.fillRect(10, 10, 1, 1)`,
    'canvas bar 1 px longer': 'pen.fillRect(35, 5, 1, 20)',
    'iframe text': `$('#extras iframe').contentDocument.body.innerHTML = '<p>Total 4.60</p>'`,
    'iframe colour': `$('#extras iframe').contentDocument.body.style.color = '#228'`,
    'closed shadow root': style('#shadow', 'color: #822'),
    'late: an error after 300 ms': `setTimeout(() => ${LATE_ERROR}, 300)`,
    'late: a canvas after 300 ms': 'setTimeout(() => pen.clearRect(0, 0, 20, 20), 300)',
  };
}

/** Changes that one still picture of the document shows. */
export const STILL: Fixture = { prepare: `${append(EXTRAS)}; ${PREPARE}`, changes };
