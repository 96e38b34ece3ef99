// Loads a payload into the engine. docs/architecture.md describes the payload.
import {call, copyIn, unpack, yieldToBrowser} from "./engine.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {{id: number, name: string | null, point?: number[]}} FindingObject
 * @typedef {{code: number, file: string, line: number, message: string, time: number,
 *            distance: number | null, objects: FindingObject[]}} Finding
 * @typedef {{name: string, text?: number, files?: Record<string, number>, findings?: Finding[],
 *            maxParticles?: number}} PayloadTrace
 * @typedef {{traces: PayloadTrace[], blobs?: string[], at?: string, live?: boolean}} Payload
 */

const MOST_TRACES = 4;
const CHUNK_BYTES = 64 * 1024;

/** @type {number[]} The bytes of answers, which the engine borrows until its traces close. */
const lent = [];

/**
 * @param {Engine} engine
 * @param {Uint8Array} bytes
 * @returns {{pointer: number, length: number}}
 */
function lend(engine, bytes) {
    const copy = copyIn(engine, bytes);
    lent.push(copy.pointer);
    return copy;
}

/**
 * Gives a trace a file that its later statements name.
 * @param {Engine} engine
 * @param {number} index
 * @param {string} request such as "model truck.glb"
 * @param {Uint8Array} bytes
 */
export function addFile(engine, index, request, bytes) {
    const {pointer, length} = lend(engine, bytes);
    call(engine, "sp_web_add_answer", index, request, pointer, length);
}

/**
 * @param {Engine} engine
 * @param {number} index
 * @param {Finding} finding in seconds and metres, placed as in a frame
 */
export function addFinding(engine, index, {code, file, line, message, time, distance, objects}) {
    call(engine, "sp_web_add_finding", index, code, file, line, message, time, distance ?? NaN);
    for (const [which, {id, name, point = [NaN, NaN, NaN]}] of objects.entries())
        call(engine, "sp_web_set_finding_object", index, which, id, name ?? "", ...point);
}

/**
 * Reads more of a trace's text, cut anywhere.
 * @param {Engine} engine
 * @param {number} index
 * @param {Uint8Array | string} text
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<void>}
 */
export async function feed(engine, index, text, onProgress) {
    const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
    let yielded = performance.now();
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
        const {pointer, length} = copyIn(engine, bytes.subarray(at, at + CHUNK_BYTES));
        engine._sp_web_feed(index, pointer, length);
        engine._free(pointer);
        if (performance.now() - yielded > 30) {
            onProgress?.(at / bytes.length);
            await yieldToBrowser();
            yielded = performance.now();
        }
    }
}

/**
 * Replaces the engine's traces with the payload's. A trace with no text stays open for `feed`.
 * @param {Engine} engine
 * @param {Payload} payload
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<void>}
 */
export async function loadPayload(engine, {traces, blobs = []}, onProgress) {
    if (traces.length < 1 || traces.length > MOST_TRACES)
        throw new Error(`A page plays 1 to ${MOST_TRACES} traces; this one has ${traces.length}.`);
    const unpacked = await Promise.all(blobs.map(unpack));
    engine._sp_web_close_traces();
    lent.splice(0).forEach(pointer => engine._free(pointer));
    /** @type {{pointer: number, length: number}[]} */
    const copies = [];
    for (const {name, files = {}, findings, maxParticles = 0} of traces) {
        const index = call(engine, "sp_web_add_trace", name, Number(!findings), maxParticles);
        for (const [request, blob] of Object.entries(files)) {
            const {pointer, length} = copies[blob] ??= lend(engine, unpacked[blob]);
            call(engine, "sp_web_add_answer", index, request, pointer, length);
        }
        findings?.forEach(finding => addFinding(engine, index, finding));
    }
    for (const [index, {text}] of traces.entries()) {
        if (text === undefined)
            continue;
        await feed(engine, index, unpacked[text],
                   share => onProgress?.((index + share) / traces.length));
        engine._sp_web_finish(index);
    }
}
