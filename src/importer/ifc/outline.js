// Lists the products of an IFC file that become parts, and how they nest.
'use strict';
const {mapConversionOf, projectUnit} = require('./map.js');

/** @typedef {import('./model.js').IfcModel} IfcModel */

/**
 * @typedef {object} Product
 * @property {number} id The entity's number in the file.
 * @property {string} name As IfcDoor_Name_GlobalId.
 * @property {number} parent An earlier product's id, or 0.
 * @property {number[]} pivot In metres, with +Y up.
 * @property {boolean} isSolid False for a space, which is only a point.
 * @property {boolean} hasParts
 */

/**
 * @typedef {object} Outline
 * @property {Product[]} products Each after its parent.
 * @property {string[]} undrawn What the file has that is no solid in a place.
 * @property {string[]} warnings
 * @property {import('./map.js').MapConversion} [map]
 */

const NOT_PARTS = [
    'IfcFeatureElementSubtraction', 'IfcVirtualElement', 'IfcAnnotation', 'IfcGrid', 'IfcPort',
    'IfcStructuralItem', 'IfcStructuralActivity', 'IfcAlignment', 'IfcLinearElement',
];
const NOT_SOLIDS = ['IfcSpace', 'IfcSpatialZone', 'IfcExternalSpatialElement'];

const [GLOBAL_ID, NAME, PLACEMENT, REPRESENTATION] = [0, 2, 5, 6];

/**
 * The parent of each product. To be a part of a whole counts before being in a storey.
 * @param {IfcModel} model
 * @returns {Map<number, number>}
 */
function findParents(model) {
    const parents = new Map();
    for (const relation of model.all('IfcRelContainedInSpatialStructure')) {
        const [contents, container] = model.attributes(relation).slice(4);
        for (const id of contents ?? [])
            parents.set(id, container);
    }
    for (const relation of model.all('IfcRelAggregates')) {
        const [whole, parts] = model.attributes(relation).slice(4);
        for (const id of parts ?? [])
            parents.set(id, whole);
    }
    return parents;
}

/**
 * A name has no spaces, so that a statement can give it as one word.
 * @param {IfcModel} model
 * @param {number} id
 * @param {number} unit The metres in the file's unit.
 * @returns {Omit<Product, 'parent' | 'isSolid' | 'hasParts'>}
 */
function describe(model, id, unit) {
    const attributes = model.attributes(id);
    const title = String(attributes[NAME] ?? 'Unnamed').replaceAll(' ', '');
    const placement = attributes[PLACEMENT];
    const matrix =
        model.type(placement) && model.api.GetWorldTransformMatrix(model.handle, placement);
    const pivot = matrix ? [matrix[12], matrix[14], -matrix[13]].map(x => x * unit) : [0, 0, 0];
    return {id, name: `${model.type(id)}_${title}_${attributes[GLOBAL_ID]}`, pivot};
}

/**
 * @param {IfcModel} model
 * @returns {Outline}
 */
function outlineOf(model) {
    const notParts = new Set(NOT_PARTS.flatMap(type => model.all(type)));
    const notSolids = new Set(NOT_SOLIDS.flatMap(type => model.all(type)));
    const sites = new Set(model.all('IfcSite'));
    const hasShape = (/** @type {number} */ id) => Boolean(model.attributes(id)[REPRESENTATION]);
    const waiting = new Set(model.all('IfcProduct').filter(
        id => !notParts.has(id) && (!sites.has(id) || hasShape(id))));
    const unit = projectUnit(model);
    const parents = findParents(model);
    const wholes = new Set(parents.values());
    /** @type {Map<number, Product>} */
    const products = new Map();
    // A site is a part with no children, so that the land can be told from the buildings.
    const add = (/** @type {number} */ id) => {
        const parent = parents.get(id) ?? 0;
        if (!waiting.delete(id))
            return;
        add(parent);
        products.set(id, {
            ...describe(model, id, unit),
            parent: products.has(parent) && !sites.has(parent) ? parent : 0,
            isSolid: !notSolids.has(id),
            hasParts: wholes.has(id),
        });
    };
    waiting.forEach(add);
    const warnings = model.isWhole ? [] : ['it is cut short, so elements may be missing'];
    return {
        products: [...products.values()],
        undrawn: [
            ...[...notParts, ...notSolids].filter(hasShape).map(id => model.type(id)),
            ...model.all('IfcTypeProduct').map(id => `an ${model.type(id)} that is placed nowhere`),
        ],
        map: mapConversionOf(model),
        warnings,
    };
}

module.exports = {outlineOf, PLACEMENT, REPRESENTATION};
