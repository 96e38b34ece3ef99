// Picks the picture's quality from the time that frames take, as a browser hides the GPU's name.

/** @typedef {{name: string, quality: number, density: number}} Level */

// `quality` is an sp_quality, and `density` the most pixels of the picture to a CSS pixel.
const LEVELS = [
    {name: "low", quality: 1, density: 1},
    {name: "", quality: 2, density: 1},
    {name: "medium", quality: 2, density: 2},
    {name: "high", quality: 3, density: 2},
];
const SLOW = 0.05, FAST = 0.02; // seconds a frame
const WARM_UP = 2; // frames that compile shaders and upload meshes
const FEWEST_FRAMES = 3, SECONDS_TO_JUDGE = 1;

export class Governor {
    /** @param {string | null} name a quality to keep to, or else it is picked */
    constructor(name) {
        const named = LEVELS.findIndex(level => name && level.name === name);
        this.index = named < 0 ? 2 : named;
        this.lowest = named < 0 ? 0 : named;
        this.highest = named < 0 ? LEVELS.length - 1 : named;
        this.skipped = 0;
        /** @type {number[]} */
        this.times = [];
    }

    /** @returns {Level} */
    get level() {
        return LEVELS[this.index];
    }

    /**
     * Counts a frame. A level that has proved too slow is not tried again.
     * @param {number} seconds
     */
    note(seconds) {
        if (this.skipped++ < WARM_UP || this.times.push(seconds) < FEWEST_FRAMES ||
            this.times.reduce((sum, time) => sum + time) < SECONDS_TO_JUDGE)
            return;
        const times = this.times.splice(0).sort((a, b) => a - b);
        const median = times[times.length >> 1];
        const before = this.index;
        if (median > SLOW)
            this.highest = this.index = Math.max(this.lowest, before - (median > 3 * SLOW ? 2 : 1));
        else if (median < FAST)
            this.index = Math.min(this.highest, before + 1);
        if (this.index !== before)
            this.skipped = 0;
    }
}
