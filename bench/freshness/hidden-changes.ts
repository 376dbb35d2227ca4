import { append, type Fixture, style } from './fixture.js';

const gap = (height: number) => `<div style="height: ${height}px"></div>`;
const dot = (fill: string) =>
  `data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22><circle cx=%228%22 cy=%228%22 r=%227%22 fill=%22${fill}%22/></svg>`;

const PANEL = `<div style="position: fixed; right: 20px; top: 120px; z-index: 9999; width: 260px; background: white; font: 13px sans-serif">
  <div id="down" style="height: 200px; overflow: auto">
    <div style="position: sticky; top: 0; height: 40px; background: silver">Head</div>${gap(165)}
    <p id="seam">Under the head</p>${gap(100)}
    <p id="fade" style="opacity: 0; transition: opacity 0.3s">Fades in</p>
    <div style="content-visibility: auto; contain-intrinsic-size: 30px"><img id="dot" alt="" width="16" height="16" src="${dot('teal')}"></div>
    <div id="nested" style="height: 50px; overflow: auto">${gap(55)}<p id="inner">Nested</p></div>
    <button id="submit-all">Submit</button></div>
  <div style="overflow: auto"><p style="width: 480px; text-align: right" id="side">Far right</p></div>
  <iframe id="framed" style="height: 80px; width: 200px" srcdoc="<p style='margin-top: 100px'>Price 4.50</p>"></iframe>
  <div id="virtual" style="height: 80px; overflow: auto"><div style="height: 160px; position: relative"></div></div>
  <div data-verify-mask id="map" style="height: 50px"></div>
  <div id="over" style="position: absolute; bottom: 10px; left: 20px; background: white">Above a mask</div></div>`;

const WIRE = `$('#map').textContent = Math.random();
  new IntersectionObserver(([seen]) => seen.isIntersecting && ($('#fade').style.opacity = window.fadeTo ?? 1)).observe($('#fade'));
  const draw = () => { const first = Math.floor($('#virtual').scrollTop / 20);
    $('#virtual div').innerHTML = [0, 1, 2, 3, 4].map((n) => first + n).filter((row) => row < 8).map((row) =>
      '<div style="position: absolute; top: ' + row * 20 + 'px">' + (row === 7 ? window.lastRow ?? 'Last row' : 'Row ' + row) + '</div>').join('') };
  $('#virtual').onscroll = draw; draw();
  await new Promise((loaded) => { $('#framed').onload = loaded })`;

/** Changes that a user meets only by scrolling, or that lie above a mask. */
export const HIDDEN: Fixture = {
  prepare: `${append(PANEL)}; ${WIRE}`,
  changes: ({ last }) => ({
    "end of the app's list: colour": style(last, 'background: #fee'),
    "end of the app's list: 2 px right": style(last, 'position: relative; left: 2px'),
    "end of the app's list: hidden": style(last, 'opacity: 0'),
    'end of a scroll area': style('#submit-all', 'color: red'),
    'under a sticky head': style('#seam', 'color: #228'),
    'scroll area in a scroll area': style('#inner', 'color: #228'),
    'far right': style('#side', 'color: #228'),
    'fades in with another colour': style('#fade', 'color: #228'),
    'never fades in': 'window.fadeTo = 0',
    'image under content-visibility': `$('#dot').src = '${dot('navy')}'`,
    'below the fold of an iframe': `$('#framed').contentDocument.body.style.color = '#228'`,
    'virtual row: text': `window.lastRow = 'Lost row'`,
    'virtual row: colour': `window.lastRow = '<span style="color: #228">Last row</span>'`,
    'above a mask': style('#over', 'color: #228'),
  }),
};
