// What the browser keeps for the next visit. It may refuse to, or be full.

const PREFIX = "grundy ";

/**
 * @param {string} name
 * @param {string | null} text Nothing removes it.
 * @returns {boolean} Whether it was done.
 */
export function store(name, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name */
export function stored(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

export function storedNames() {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return own.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
