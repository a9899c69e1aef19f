// Numbers and times, in the reader's locale and time zone.

export const count = (number) => number.toLocaleString();

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const capitalized = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const clock = (time) =>
  new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export const day = (time) => new Date(time).toLocaleDateString([], { month: "short", day: "numeric" });

/** The time to the second, with the date unless it is today. */
export function moment(time) {
  const date = new Date(time);
  const ofDay = date.toLocaleTimeString([], { hourCycle: "h23" });
  return date.toDateString() === new Date().toDateString() ? ofDay : `${day(date)} ${ofDay}`;
}

const UNITS = [["d", 86400], ["h", 3600], ["m", 60], ["s", 1]];

/** The two largest units: "14m 5s", "1d". */
export function duration(seconds) {
  let rest = Math.max(0, Math.round(seconds));
  const parts = [];
  for (const [unit, size] of UNITS) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)}${unit}`);
    rest %= size;
  }
  return parts.slice(0, 2).join(" ") || "0s";
}
