// Starts the page, and gives its scripts the `siteplay` object. See docs/web.md.
import {call, element, inSlices, startEngine} from "./engine.js";
import {followServer} from "./live.js";
import {addFile, feed, loadPayload} from "./payload.js";
import {closeView, drawFully, openView, showMessage, showTime, startView, wake} from "./view.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {import("./payload.js").Payload} Payload
 */

const starting = startEngine().then(engine => {
    startView(engine);
    return engine;
});
let traceCount = 0;
/** @type {Promise<unknown>} */
let lastCall = starting;

/**
 * Runs scripts' calls one after another, in the order in which they were made.
 * @template T
 * @param {(engine: Engine) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
function inTurn(work) {
    const run = async () => work(await starting);
    const result = lastCall.then(run, run);
    lastCall = result;
    return result;
}

/**
 * @param {number} index
 * @returns {number}
 */
function checked(index) {
    if (!(Number.isInteger(index) && index >= 0 && index < traceCount))
        throw new RangeError(`there is no trace ${index}; the page has ${traceCount}, from 0`);
    return index;
}

/**
 * @param {Engine} engine
 * @param {number | string} time as for --at
 * @param {number} index
 * @returns {number}
 */
function secondsOf(engine, time, index) {
    const seconds = call(engine, "sp_web_seconds", checked(index), String(time));
    if (Number.isNaN(seconds))
        throw new RangeError(`'${time}' is not a time, such as 90 or 1.5min`);
    return seconds;
}

/**
 * @param {Engine} engine
 * @param {Payload} payload
 * @returns {Promise<void>}
 */
async function openPayload(engine, payload) {
    closeView();
    await loadPayload(engine, payload,
                      share => showMessage(`Reading… ${Math.round(100 * share)}%`));
    traceCount = payload.traces.length;
    document.title = `${payload.traces.map(trace => trace.name).join(", ")} – siteplay`;
    showMessage("");
    openView(payload.at);
}

/**
 * @param {Engine} engine
 * @param {number | string} time
 * @param {number} index
 * @param {boolean} hash
 * @returns {Promise<unknown>}
 */
async function stateAt(engine, time, index, hash) {
    const seconds = secondsOf(engine, time, index);
    await inSlices(budget => engine._sp_web_prepare_state(index, seconds, budget));
    const pointer = call(engine, "sp_web_state", index, String(time), Number(hash));
    const text = engine.UTF8ToString(pointer);
    engine._free(pointer);
    return JSON.parse(text);
}

const ready = inTurn(async engine => {
    /** @type {Payload} */
    const payload = JSON.parse(element("payload").textContent ?? "");
    await openPayload(engine, payload);
    if (payload.live)
        await followServer(engine, inTurn);
    await drawFully();
    return true;
});
ready.catch(error => showMessage(error.message));

export const siteplay = {
    ready,
    /** @type {(time: number | string) => Promise<void>} */
    seek: time => inTurn(engine => showTime(`${secondsOf(engine, time, 0)}s`)),
    /** @type {(time: number | string, trace?: number, hash?: boolean) => Promise<unknown>} */
    state: (time, trace = 0, hash = true) => inTurn(engine => stateAt(engine, time, trace, hash)),
    /** @type {(payload: Payload) => Promise<void>} */
    open: payload => inTurn(engine => openPayload(engine, payload)),
    /** @type {(text: string | Uint8Array, trace?: number) => Promise<void>} */
    feed: (text, trace = 0) =>
        inTurn(engine => feed(engine, checked(trace), text, wake).then(wake)),
    /** @type {(request: string, bytes: Uint8Array, trace?: number) => Promise<void>} */
    addFile: (request, bytes, trace = 0) =>
        inTurn(engine => addFile(engine, checked(trace), request, bytes)),
    /** @type {(trace?: number) => Promise<void>} */
    finish: (trace = 0) => inTurn(engine => engine._sp_web_finish(checked(trace))).then(wake),
};
Object.assign(window, {siteplay});
