// node convert.js FILE
//
// Converts an IFC file to binary glTF on standard output, after progress bytes as
// base/os/process.h describes them. The document's extras hold the warnings, the map conversion, or
// the reason why the file cannot be read. web-ifc runs in a worker, so that an element which
// crashes or hangs it costs only that element.
'use strict';
const {Worker} = require('node:worker_threads');
const {GlbWriter} = require('./glb.js');

/** @typedef {import('./outline.js').Outline} Outline */
/** @typedef {import('./outline.js').Product} Product */
/** @typedef {import('./shapes.js').Shape} Shape */

/** In seconds of processor time. */
const LONGEST_ELEMENT = 20;
const QUIET_START = 3;

/** How many elements a warning names. */
const NAMED = 3;

/**
 * @typedef {object} Conversion
 * @property {Outline} [outline]
 * @property {string} [error]
 * @property {number} done How many of the outline's products have been dealt with.
 * @property {Map<string, Product[]>} faults The products that each fault befell.
 * @property {GlbWriter} glb
 */

function secondsUsed() {
    const {user, system} = process.cpuUsage();
    return (user + system) / 1e6;
}

/** @param {Conversion} conversion */
function showProgress({done, outline}) {
    const percent = outline ? Math.floor(100 * done / (outline.products.length + 1)) : 0;
    if (secondsUsed() > QUIET_START)
        process.stdout.write(Buffer.of(0x80 + percent));
}

/**
 * @param {Conversion} conversion
 * @param {Shape} shape Of the next product.
 */
function addProduct(conversion, shape) {
    const product = /** @type {Outline} */ (conversion.outline).products[conversion.done++];
    conversion.glb.addPart(product, shape.pieces);
    for (const fault of shape.faults) {
        const befallen = conversion.faults.get(fault) ?? [];
        befallen.push(product);
        conversion.faults.set(fault, befallen);
    }
}

/**
 * Runs a worker from the next product on. If it stops at a product, gives the reason.
 * @param {Conversion} conversion
 * @returns {Promise<string | undefined>}
 */
function runWorker(conversion) {
    const worker = new Worker(require.resolve('./worker.js'),
                              {workerData: {path: process.argv[2], first: conversion.done}});
    let heard = NaN; // until the file is open
    let failure = 'the IFC engine fails on the shape';
    const watch = setInterval(() => {
        showProgress(conversion);
        if (secondsUsed() - heard > LONGEST_ELEMENT) {
            failure = `the IFC engine takes more than ${LONGEST_ELEMENT} s over the shape`;
            worker.terminate();
        }
    }, 200);
    worker.on('message', ({outline, shape, error}) => {
        heard = secondsUsed();
        conversion.outline ??= outline;
        conversion.error = error;
        if (shape)
            addProduct(conversion, shape);
    });
    let crash = 'it stopped';
    worker.on('error', error => void (crash = String(error)));
    return new Promise(resolve => worker.on('exit', () => {
        clearInterval(watch);
        if (isNaN(heard))
            conversion.error = `the IFC engine cannot open it (${crash})`;
        const isDone = conversion.error || conversion.done === conversion.outline?.products.length;
        resolve(isDone ? undefined : failure);
    }));
}

/**
 * @param {[string, Product[]]} entry A fault, and the products that it befell.
 * @returns {string}
 */
function describeFault([fault, products]) {
    const names = products.slice(0, NAMED).map(product => `'${product.name}'`).join(', ');
    const more = products.length > NAMED ? ` and ${products.length - NAMED} more` : '';
    return `${names}${more}: ${fault}`;
}

/**
 * @param {Outline} outline
 * @returns {string}
 */
function describeEmptiness(outline) {
    const kinds = [...new Set(outline.undrawn)].slice(0, 6).join(', ');
    return kinds ? `it has nothing to draw, as it holds only ${kinds}` : 'it has no shapes';
}

async function main() {
    /** @type {Conversion} */
    const conversion = {done: 0, faults: new Map(), glb: new GlbWriter()};
    for (let failure; (failure = await runWorker(conversion));)
        addProduct(conversion, {pieces: [], faults: [`left out, as ${failure}`]});
    const {outline, glb} = conversion;
    const warnings = [...outline?.warnings ?? [], ...[...conversion.faults].map(describeFault)];
    const empty = outline && glb.isEmpty() && warnings.length === 0;
    const error = conversion.error ?? (empty ? describeEmptiness(outline) : undefined);
    for (const bytes of glb.finish({error, warnings, map: outline?.map}))
        process.stdout.write(bytes);
}

main();
