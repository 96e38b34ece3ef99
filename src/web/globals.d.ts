// Emscripten's script defines this function.
declare function createEngine(settings: {wasmBinary: Uint8Array}): Promise<import("./engine.js").Engine>;

// The TypeScript of Debian 12 and 13 does not know this class.
declare var DecompressionStream: {new (format: "deflate"): ReadableWritablePair<Uint8Array, Uint8Array>};
