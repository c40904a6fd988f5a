package optimize

import "slices"

// maxParallelTile is the largest tile that still leaves enough iterations to share out evenly.
const maxParallelTile = 64

// markParallel gives each leaf its outermost loop that can run on several threads.
func (pl *planner) markParallel(leaves []leaf) {
	for i, l := range leaves {
		if slices.ContainsFunc(l.path, func(lp *loop) bool { return lp.parallel }) {
			continue
		}
		inWave := false
		at := slices.IndexFunc(l.path, func(lp *loop) bool {
			inWave = inWave || lp.diagonal
			return lp.independent && !lp.diagonal && lp.mark == "" && lp.within == 0 && (inWave || lp.tile <= maxParallelTile)
		})
		if at < 0 || at == len(l.path)-1 {
			continue
		}
		l.path[at].parallel = true
		noted(leaves[i:], l.part.unit, "threads", make(direction, l.part.depth), "%s carries no dependence, and runs on several threads", l.path[at].name)
	}
}
