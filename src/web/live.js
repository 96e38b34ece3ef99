// Takes a live trace from the Python package's server, part by part. See docs/architecture.md.
import {unpack} from "./engine.js";
import {addFile, addFinding, feed} from "./payload.js";
import {showMessage, wake} from "./view.js";

/**
 * @typedef {import("./engine.js").Engine} Engine
 * @typedef {{text: string, files: Record<string, string>,
 *            findings: import("./payload.js").Finding[]}} Part
 * @typedef {{count: number, ended: boolean, parts: Part[]}} Answer
 * @typedef {(work: () => Promise<void>) => Promise<void>} InTurn runs work between scripts' calls
 */

const ATTEMPTS = 5; // a second apart, before the server counts as gone

let taken = 0; // parts so far
let isOver = false; // no more parts will come

/** @returns {Promise<Answer | null>} null once the server has gone */
async function ask() {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        try {
            return await (await fetch(`parts/${taken}`)).json();
        } catch {
            await new Promise(resolve => setTimeout(resolve, 1000));
        }
    }
    showMessage("siteplay has stopped serving this trace. What has arrived still plays.");
    setTimeout(() => showMessage(""), 6000);
    return null;
}

/**
 * @param {Engine} engine
 * @param {Answer | null} answer
 * @returns {Promise<void>}
 */
async function take(engine, answer) {
    for (const {text, files, findings} of answer?.parts ?? []) {
        for (const [request, blob] of Object.entries(files))
            addFile(engine, 0, request, await unpack(blob));
        await feed(engine, 0, await unpack(text), wake);
        findings.forEach(finding => addFinding(engine, 0, finding));
        taken++;
    }
    isOver = !answer || (answer.ended && taken >= answer.count);
    if (isOver)
        engine._sp_web_finish(0);
    wake();
}

/**
 * @param {Engine} engine
 * @param {InTurn} inTurn
 * @returns {Promise<void>}
 */
async function keepTaking(engine, inTurn) {
    while (!isOver) {
        const answer = await ask();
        await inTurn(() => take(engine, answer));
    }
}

/**
 * Settles once the trace has all that the server had at first, and goes on with the rest.
 * @param {Engine} engine
 * @param {InTurn} inTurn
 * @returns {Promise<void>}
 */
export async function followServer(engine, inTurn) {
    const first = await ask();
    await take(engine, first);
    while (!isOver && first && taken < first.count)
        await take(engine, await ask());
    keepTaking(engine, inTurn).catch(error => showMessage(error.message));
}
