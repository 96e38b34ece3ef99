// What the page shows: the picture of its first trace at one time.
import {element, inSlices} from "./engine.js";

/** @typedef {import("./engine.js").Engine} Engine */

const QUALITIES = ["auto", "low", "medium", "high"];

let shown = NaN; // seconds; NaN for the start

/**
 * Shows a line of text in the middle of the page, or removes it.
 * @param {string} text
 */
export function showMessage(text) {
    element("message").textContent = text;
}

/**
 * @param {Engine} engine
 * @param {number} failure a pointer to the reason, or 0
 */
function check(engine, failure) {
    if (failure)
        throw new Error(engine.UTF8ToString(failure));
}

/** @param {Engine} engine */
export function redraw(engine) {
    const canvas = /** @type {HTMLCanvasElement} */ (element("picture"));
    canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
    check(engine, engine._sp_web_draw(shown, canvas.width, canvas.height));
}

/**
 * Throws if the browser cannot draw. Called once, before any trace is loaded.
 * @param {Engine} engine
 */
export function startView(engine) {
    const quality = new URLSearchParams(location.hash.slice(1)).get("quality") ?? "medium";
    check(engine, engine._sp_web_start_gl(Math.max(0, QUALITIES.indexOf(quality))));
}

/**
 * Lets go of the traces, which are about to be replaced.
 * @param {Engine} engine
 */
export function closeView(engine) {
    engine._sp_web_clear_picture();
}

/**
 * Settles once the picture of that time is drawn.
 * @param {Engine} engine
 * @param {number} seconds NaN for the start
 * @returns {Promise<void>}
 */
export async function showTime(engine, seconds) {
    shown = seconds;
    await inSlices(budget => engine._sp_web_prepare_picture(seconds, budget));
    redraw(engine);
}
