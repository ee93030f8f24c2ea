// Days are written as 2026-01-31, in UTC. A report for whole days is read from daily totals, so it
// is fast however large the ledger is.

const DAY = 86_400_000;

export const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
export const today = () => dayOf(Date.now());
export const firstOfMonth = () => `${today().slice(0, 8)}01`;
export const addDays = (day, days) => dayOf(Date.parse(day) + days * DAY);
// Some browsers parse 31 November as 1 December, so a day must come back as it was written.
export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
export const lengthOf = ({ from, to }) => (Date.parse(to) - Date.parse(from)) / DAY + 1;
export const daysIn = (span) => Array.from({ length: lengthOf(span) }, (_, index) => addDays(span.from, index));
