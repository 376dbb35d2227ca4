// Cucumber insists on a formatter. Its own would print nothing that we show, and crash when a
// worker has been lost.
export default { type: 'formatter', formatter(): void {} };
