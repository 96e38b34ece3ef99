// Runs the viewer's loop in the page: a turn for each frame while anything moves, and none at rest.
import {copyText, editField, endFields, showControls} from "./controls.js";
import {call, element, yieldToBrowser} from "./engine.js";
import {listen} from "./input.js";
import {paint, textWidth} from "./paint.js";

/** @typedef {import("./engine.js").Engine} Engine */

const picture = /** @type {HTMLCanvasElement} */ (element("picture"));
const fingers = matchMedia("(pointer: coarse)");
const QUALITIES = ["auto", "low", "medium", "high"]; // as sp_quality
const MOST_DENSITY = 2; // of the picture's pixels, to a CSS pixel

/** @type {Engine} */
let engine;
let isOpen = false; // a trace is loaded
/** @type {unknown} Why the open trace cannot be drawn, if it cannot. */
let failure = null;
let hasRenderer = false;
let isLost = false; // the browser has taken the WebGL context away
let isSeen = true; // the page is not scrolled out of a notebook's view
let scale = 1; // the picture's pixels in a CSS pixel
let frameRequest = 0, timer = 0;

/**
 * @param {string} name
 * @returns {string | null} the value that the page's address has after #NAME= or &NAME=
 */
function fragment(name) {
    return new URLSearchParams(location.hash.slice(1)).get(name);
}

/**
 * Shows a line of text in the middle of the page, or removes it.
 * @param {string} text
 */
export function showMessage(text) {
    element("message").textContent = text;
}

/** @param {unknown} error */
function fail(error) {
    failure = error;
    showMessage(error instanceof Error ? error.message : String(error));
}

/** @param {number} reason a pointer to the reason for a failure, or 0 */
function check(reason) {
    if (reason && !picture.getContext("webgl2")?.isContextLost())
        fail(new Error(engine.UTF8ToString(reason)));
}

/** @returns {boolean} */
function canDraw() {
    return isOpen && !isLost && !failure;
}

/** @returns {object} the functions that toolkit.c, draw_list.c and view.c call */
function createHost() {
    const textAt = (/** @type {number} */ pointer) => engine.UTF8ToString(pointer);
    const decoder = new TextDecoder();
    /** @type {Record<string, (...values: number[]) => number | void>} */
    const host = {
        paint: (commands, count, texts) => showControls(paint(
            new Float64Array(engine.HEAPU8.buffer, commands, count),
            at => textAt(texts + at), scale)),
        textWidth: (height, strong, text, length) =>
            textWidth(height, strong, decoder.decode(engine.HEAPU8.subarray(text, text + length))),
        editField(name, rect, hint, text, capacity, focus) {
            const field = editField({
                name: textAt(name), hint: textAt(hint), text: textAt(text), focus: focus > 0,
                rect: [...new Float32Array(engine.HEAPU8.buffer, rect, 4)].map(n => n / scale)});
            const room = engine.HEAPU8.subarray(text, text + capacity).fill(0);
            new TextEncoder().encodeInto(field.text, room.subarray(0, -1));
            return Number(field.editing) + 2 * Number(field.entered);
        },
        endFields: covered => endFields(covered > 0),
        copyText: text => copyText(textAt(text)),
    };
    return host;
}

function fitPicture() {
    scale = Math.min(devicePixelRatio, MOST_DENSITY);
    const [width, height] = [picture.clientWidth, picture.clientHeight].map(
        length => Math.max(1, Math.round(length * scale)));
    if (picture.width !== width || picture.height !== height)
        Object.assign(picture, {width, height});
}

// A quality in the page's address is kept to, as --quality is. A phone's GPU is too weak for `high`.
function startRenderer() {
    const named = Math.max(QUALITIES.indexOf(fragment("quality") ?? ""), 0);
    const quality = named || QUALITIES.indexOf(fingers.matches ? "medium" : "auto");
    const reason = engine._sp_web_start_gl(quality, Number(!named), +document.fullscreenEnabled);
    hasRenderer = !reason;
    check(reason);
}

/** @returns {boolean} whether the viewer has taken a turn */
function turn() {
    if (canDraw() && !hasRenderer)
        startRenderer();
    if (!canDraw() || !hasRenderer)
        return false;
    fitPicture();
    check(engine._sp_web_turn(performance.now() / 1000, picture.width, picture.height, scale,
                              Number(fingers.matches)));
    const status = engine.UTF8ToString(engine._sp_web_status());
    if (element("interface").getAttribute("aria-label") !== status)
        element("interface").setAttribute("aria-label", status);
    return canDraw();
}

function onFrame() {
    frameRequest = 0;
    if (turn())
        scheduleTurn();
}

function scheduleTurn() {
    const wait = engine._sp_web_wait(performance.now() / 1000);
    clearTimeout(timer);
    if (wait === 0)
        wake();
    else if (Number.isFinite(wait))
        timer = setTimeout(wake, 1000 * wait);
}

/** Asks for a turn, as something may have changed. */
export function wake() {
    if (canDraw() && isSeen && !frameRequest)
        frameRequest = requestAnimationFrame(onFrame);
}

/**
 * @param {import("./input.js").Input} input
 * @returns {number}
 */
function onInput({time, x, y, flags, wheel, key, released}) {
    if (!canDraw() || !hasRenderer)
        return 0;
    wake();
    return engine._sp_web_event(time / 1000, x * scale, y * scale, flags, wheel, key, released);
}

function watchContext() {
    picture.addEventListener("webglcontextlost", event => {
        event.preventDefault(); // which lets the browser restore the context
        engine._sp_web_lose_gl();
        [isLost, hasRenderer] = [true, false];
        showMessage("The browser has stopped this page's 3D picture. If it does not come back, " +
                    "reload the page.");
    });
    picture.addEventListener("webglcontextrestored", () => {
        isLost = false;
        showMessage("");
        wake();
    });
}

// Moving the window to another screen can change the pixels' density and nothing else.
function watchDensity() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
        "change", watchDensity, {once: true});
    wake();
}

function goToFragment() {
    const time = fragment("t");
    if (time && isOpen)
        call(engine, "sp_web_go_to", time);
    wake();
}

/** @param {Engine} started */
export function startView(started) {
    engine = Object.assign(started, {host: createHost()});
    listen(onInput);
    watchContext();
    watchDensity();
    new ResizeObserver(wake).observe(picture);
    new IntersectionObserver(entries => {
        isSeen = entries[entries.length - 1].isIntersecting;
        wake();
    }).observe(picture);
    // The engine aborts if memory runs out, and can do nothing afterwards.
    addEventListener("error", ({error}) => error instanceof WebAssembly.RuntimeError &&
        fail(new Error("The player has stopped. The trace may be too large for a page.")));
    fingers.addEventListener("change", wake);
    addEventListener("hashchange", goToFragment);
}

/**
 * Settles once the picture of the playhead's time is drawn, even in a hidden tab.
 * @returns {Promise<void>}
 */
export async function drawFully() {
    while (turn()) {
        if (engine._sp_web_is_drawn()) {
            scheduleTurn();
            return;
        }
        await yieldToBrowser();
    }
    if (failure)
        throw failure;
}

/**
 * Plays the traces that have been loaded, or pauses at the time in the page's address or at `time`.
 * @param {string} [time]
 */
export function openView(time) {
    engine._sp_web_open_view();
    [isOpen, failure] = [true, null];
    if (time)
        call(engine, "sp_web_go_to", time);
    goToFragment();
}

/** Lets go of the traces, which are about to be replaced. */
export function closeView() {
    isOpen = false;
    engine._sp_web_close_view();
}

/**
 * Pauses at a time, and settles once its picture is drawn.
 * @param {string} time
 * @returns {Promise<void>}
 */
export function showTime(time) {
    call(engine, "sp_web_go_to", time);
    return drawFully();
}
