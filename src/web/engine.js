// Starts the WebAssembly engine, and passes text and bytes to it.

/**
 * Emscripten's module, with the functions that src/web/*.c mark with SP_ENTRY. A pointer is a
 * number, and a boolean is 0 or 1.
 * @typedef {Record<`_${string}`, (...values: number[]) => number> &
 *           {HEAPU8: Uint8Array, UTF8ToString: (pointer: number) => string}} Engine
 */

/**
 * Decodes base64 that holds a zlib stream, as the page keeps all its bytes.
 * @param {string} packed
 * @returns {Promise<Uint8Array>}
 */
export async function unpack(packed) {
    const binary = atob(packed);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++)
        bytes[i] = binary.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {Promise<Engine>} */
export async function startEngine() {
    if (!("DecompressionStream" in window && "WebAssembly" in window))
        throw new Error("This page needs a newer browser, with WebAssembly and WebGL 2.");
    return createEngine({wasmBinary: await unpack(element("wasm").textContent ?? "")});
}

/**
 * Copies bytes, or text as UTF-8, into the engine's memory, with a zero after. Free with `_free`.
 * @param {Engine} engine
 * @param {Uint8Array | string} data
 * @returns {{pointer: number, length: number}}
 */
export function copyIn(engine, data) {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    const pointer = engine._malloc(bytes.length + 1);
    if (!pointer)
        throw new Error("This trace needs more memory than a page can have.");
    engine.HEAPU8.set(bytes, pointer);
    engine.HEAPU8[pointer + bytes.length] = 0;
    return {pointer, length: bytes.length};
}

/**
 * Calls an entry point. Each string is passed as a pointer that lasts for the call.
 * @param {Engine} engine
 * @param {string} name
 * @param {...(number | string)} values
 * @returns {number}
 */
export function call(engine, name, ...values) {
    const passed = values.map(
        value => typeof value === "string" ? copyIn(engine, value).pointer : value);
    const result = engine[`_${name}`](...passed);
    passed.filter((_, i) => typeof values[i] === "string").forEach(each => engine._free(each));
    return result;
}

/**
 * Lets the browser paint and take input. Unlike a timer, this is not slowed in a hidden tab.
 * @returns {Promise<unknown>}
 */
export function yieldToBrowser() {
    const channel = new MessageChannel();
    return new Promise(resolve => {
        channel.port1.onmessage = resolve;
        channel.port2.postMessage(null);
    });
}

/**
 * Repeats slow work until it is done, and keeps the page alive meanwhile.
 * @param {(budget: number) => number} work spends some seconds, and gives the share that is done
 * @returns {Promise<void>}
 */
export async function inSlices(work) {
    while (work(0.03) < 1)
        await yieldToBrowser();
}
