// What a user does and sees.

export function at(view, state) {
  return `#${view}?${new URLSearchParams(state)}`;
}

/** A link to the drawing of a first visit, whatever has been drawn since. */
export const FIRST_DRAWING = at("graphs", { name: "Drawing", tab: "", step: 0 });

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function press(page, name) {
  return button(page, name).click();
}

export async function choose(page, menu, item) {
  await press(page, menu);
  await press(page.locator(":popover-open"), item);
}

export function see(page, text) {
  return page.getByText(text).filter({ visible: true }).first().waitFor();
}

/** Waits until a field holds this text. */
export async function holds(field, text) {
  const handle = await field.elementHandle();
  await field.page().waitForFunction(([it, text]) => it.value === text, [handle, text]);
}

export const editor = (page) => page.getByRole("textbox", { name: "Rules" });
export const vertex = (page, index) => page.locator(`[data-vertex="${index}"] .shape`);

/** Waits until the vertices of the drawing have these outcomes. */
export function outcomes(page, letters) {
  const shown = (wanted) =>
    [...document.querySelectorAll(".vertex .shape")].map((it) => it.classList[1][0]).join("") ===
    wanted;
  return page.waitForFunction(shown, letters);
}

export function openFile(page, name, contents) {
  const file = { name, mimeType: "text/plain", buffer: Buffer.from(contents) };
  return page.locator("input[type=file]").setInputFiles(file);
}

/** The move that a screen reader calls this. */
export function move(page, name) {
  return page.locator("[aria-busy=false] .stage").getByRole("button", { name });
}

/** Clicks where a move is drawn, as a player does. */
export function makeMove(move) {
  return move
    .locator(".hit")
    .or(move.and(move.page().locator("button")))
    .click();
}

/** Plays moves of this selector whenever there are some, and gives the last word. */
export async function playOut(page, selector) {
  const table = page.locator("[aria-busy=false]");
  const end = table.locator(".status h2", { hasText: "win" });
  for (;;) {
    await table.locator("[data-move]").first().or(end).waitFor();
    if (await end.isVisible()) return end.textContent();
    const preferred = page.locator(selector);
    await makeMove(((await preferred.count()) > 0 ? preferred : page.locator(".move")).last());
  }
}

export const rules = (body) => `from grundy import game\n\n@game\ndef mine(n):\n${body}\n`;
