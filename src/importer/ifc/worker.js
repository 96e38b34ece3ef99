// Opens an IFC file in web-ifc, and posts its outline and then each product's shape from
// workerData.first on. For a file that cannot be read it posts the reason.
'use strict';
const {parentPort, workerData} = require('node:worker_threads');
const {IfcModel, UnreadableFile} = require('./model.js');
const {outlineOf} = require('./outline.js');
const {repair} = require('./repair.js');
const {ShapeReader} = require('./shapes.js');

async function main() {
    const model = await IfcModel.open(workerData.path);
    repair(model);
    const outline = outlineOf(model);
    const shapes = new ShapeReader(model);
    parentPort?.postMessage({outline});
    for (const product of outline.products.slice(workerData.first))
        parentPort?.postMessage({shape: shapes.read(product)});
}

main().catch(error => {
    if (!(error instanceof UnreadableFile))
        throw error;
    parentPort?.postMessage({error: error.message});
});
