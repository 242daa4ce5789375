// The cuts that came with a report (api/output/cut_table.c), each with its exact counts and rates.

export class Cuts {
  constructor({ dataset }) {
    const fields = dataset.fields.split(" ");
    const rows = (json = "[]") =>
      JSON.parse(json).map((row) => Object.fromEntries(fields.map((name, i) => [name, row[i]])));
    this.lower = dataset.lower === "1";
    this.ratio = dataset.ratio ? Number(dataset.ratio) : null; // null under costs in money
    this.minCostRatio = JSON.parse(dataset.minCostRatio ?? "[]");
    this.corners = rows(dataset.corners);
    [this.recommended] = rows(dataset.recommended);
    [this.current] = rows(dataset.current);

    // Of those with one threshold the last stays, which is one that has its cost.
    const all = [...rows(dataset.edges), ...this.corners, ...rows(dataset.points)];
    const cuts = [...all, this.current, this.recommended].filter((cut) => cut?.threshold != null);
    this.byThreshold = new Map(cuts.map((cut) => [cut.threshold, cut]));
    this.ascending = [...this.byThreshold.values()].sort((a, b) => a.threshold - b.threshold);
  }

  // Undefined where only the server can tell, as under a floor.
  recommendedAt(ratio) {
    if (ratio === this.ratio) return this.recommended;
    const row = this.minCostRatio.findLastIndex((least) => least < ratio);
    return this.corners[Math.max(row, 0)];
  }

  // Null for costs in money, unless the server was asked about this cut.
  cost(cut, ratio) {
    return ratio === null ? cut.cost : ratio * cut.fn + cut.fp;
  }
}

export const callAlike = (a, b) => a.fp === b?.fp && a.fn === b?.fn;
