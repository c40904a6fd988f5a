package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

const (
	maxFlatVectors   = 8    // in a vector loop that is written out
	maxFlatInstances = 1024 // in all; past this, unroll marks give loops
)

// An instance is a call with its unrolled loops at fixed values.
type instance struct {
	call  *ast.Call
	scope scope
	// conditions must hold for it to run. They are resolved, and may involve the lane.
	conditions []isl.Constraint
	// joined is set if it is independent of the instance before, and is emitted in lock step with it.
	joined bool
}

// A box holds all the iterations of a loop: count steps from first. The count is 0 if there is no small one.
type box struct {
	first isl.Aff
	count int64
}

func (e *emitter) box(loop *ast.For) box {
	best, known := e.boxes[loop]
	if known || len(loop.Lower) != 1 || len(loop.Upper) != 1 {
		return best
	}
	consider := func(first isl.Aff, length isl.Int) {
		last, fits := length.Int64()
		if count := max(last, 0)/loop.Step + 1; fits && count <= maxFlatInstances && (best.count == 0 || count < best.count) {
			best = box{first, count}
		}
	}
	if loop.Step == 1 || len(loop.Lower[0]) == 1 {
		for _, lower := range loop.Lower[0] {
			for _, upper := range loop.Upper[0] {
				if length := upper.Sub(lower); length.IsConstant() {
					consider(lower, length.Constant())
				}
			}
		}
	}
	// The tree leaves out bounds that the others imply, such as those of a tile that never fills.
	if loop.Step == 1 && (best.count == 0 || !best.first.IsConstant()) {
		if least, most, ok := e.extremes(loop); ok {
			consider(isl.ConstInt(least), most.Sub(least))
		}
	}
	e.boxes[loop] = best
	return best
}

// extremes returns the least and the greatest value of a loop's counter at which anything runs.
func (e *emitter) extremes(loop *ast.For) (least, most isl.Int, ok bool) {
	for call := range calls(loop) {
		if loop.Dim >= call.Times.Dims() {
			return least, most, false
		}
		high := e.sv.Max(call.Times, isl.Dim(loop.Dim))
		if high.Kind != isl.Finite {
			return least, most, false
		}
		low := e.sv.Min(call.Times, isl.Dim(loop.Dim))
		if low.Kind != isl.Finite {
			return least, most, false
		}
		if !ok || low.Value.Cmp(least) < 0 {
			least = low.Value
		}
		if !ok || high.Value.Cmp(most) > 0 {
			most = high.Value
		}
		ok = true
	}
	return least, most, ok
}

func (e *emitter) isShort(loop *ast.For, trips int) bool {
	count := e.box(loop).count
	return count > 0 && count <= int64(trips)
}

// flatCopies is the number of copies of a loop's body that write it out, or 0 if it is to stay a loop.
func (e *emitter) flatCopies(loop *ast.For, s scope) (copies int64, width int) {
	if s.rolled || loop.Parallel || loop.Unroll != ast.UnrollAll && loop.Vector == 0 {
		return 0, 0
	}
	count := e.box(loop).count
	width = e.width(loop, s)
	if width == 0 {
		if loop.Unroll != ast.UnrollAll {
			return 0, 0
		}
		return count, 0
	}
	if copies = (count + int64(width) - 1) / int64(width); loop.Unroll != ast.UnrollAll && copies > maxFlatVectors {
		return 0, 0
	}
	return copies, width
}

// A flattener lists the instances of a subtree that has only loops to be written out.
type flattener struct {
	*emitter
	// planning is set to learn the shape of the list without emitting anything.
	planning  bool
	instances []instance
}

func (e *emitter) flatten(node ast.Node, planning bool, scopes ...scope) ([]instance, bool) {
	f := flattener{emitter: e, planning: planning}
	for _, s := range scopes {
		if !f.add(node, s, nil) {
			return nil, false
		}
	}
	return f.instances, true
}

func (f *flattener) add(node ast.Node, s scope, conditions []isl.Constraint) bool {
	switch n := node.(type) {
	case *ast.Call:
		f.instances = f.appendInstance(f.instances, instance{call: n, scope: s, conditions: conditions})
		return len(f.instances) <= maxFlatInstances
	case *ast.Block:
		return !slices.ContainsFunc(n.Nodes, func(child ast.Node) bool { return !f.add(child, s, conditions) })
	case *ast.If:
		return len(n.Cond) == 1 && n.Else == nil && f.addUnder(n.Then, s, conditions, n.Cond[0])
	case *ast.For:
		return f.addLoop(n, s, conditions)
	}
	return false
}

func (f *flattener) addLoop(loop *ast.For, s scope, conditions []isl.Constraint) bool {
	copies, width := f.flatCopies(loop, s)
	if copies == 0 {
		return false
	}
	counter := isl.Dim(loop.Dim)
	var bounds []isl.Constraint
	for _, lower := range loop.Lower[0] {
		bounds = append(bounds, counter.GE(lower))
	}
	for _, upper := range loop.Upper[0] {
		bounds = append(bounds, counter.LE(upper))
	}
	first := s.resolve(f.box(loop).first)
	for i := range copies {
		at := first.Plus(i * int64(max(width, 1)) * loop.Step)
		inner := s
		if f.planning && width > 0 {
			inner = laneScope(loop, s, at, width)
		} else {
			inner = f.enterLanes(loop, inner, at, width)
		}
		if !f.addUnder(loop.Body, inner, conditions, bounds) {
			return false
		}
	}
	return true
}

// addUnder adds a node under more conditions. Those that are constant are settled here.
func (f *flattener) addUnder(node ast.Node, s scope, conditions, more []isl.Constraint) bool {
	conditions = slices.Clip(conditions)
	for _, c := range more {
		c.Aff = s.resolve(c.Aff)
		holding := 0
		for _, at := range laneExtremes(c, s.width) {
			if !at.Aff.IsConstant() {
				holding = -1
				break
			}
			if at.Holds(nil) {
				holding++
			}
		}
		switch {
		case holding == 0 && (!c.Equality || !c.Aff.Involves(lane)):
			return true
		case holding != len(laneExtremes(c, s.width)):
			conditions = append(conditions, c)
		}
	}
	return f.add(node, s, conditions)
}

// laneExtremes returns constraints without the lane that all hold just if c holds in every lane.
func laneExtremes(c isl.Constraint, width int) []isl.Constraint {
	lanes := []int{0}
	if step, regular := laneStep(c.Aff); !regular {
		for i := 1; i < width; i++ {
			lanes = append(lanes, i)
		}
	} else if step != 0 {
		lanes = append(lanes, width-1)
	}
	extremes := make([]isl.Constraint, len(lanes))
	for i, number := range lanes {
		extremes[i] = isl.Constraint{Aff: atLane(c.Aff, number), Equality: c.Equality}
	}
	return extremes
}

// fullness returns the conditions under which every lane of every instance runs.
// It reports false if they can never all hold.
func fullness(instances []instance) (conditions []isl.Constraint, possible bool) {
	possible = true
	for _, in := range instances {
		for _, lanewise := range in.conditions {
			for _, c := range laneExtremes(lanewise, in.scope.width) {
				at := slices.IndexFunc(conditions, func(d isl.Constraint) bool { return c.Aff.Sub(d.Aff).IsConstant() && c.Equality == d.Equality })
				switch {
				case c.Aff.IsConstant():
					possible = possible && c.Holds(nil)
				case at < 0:
					conditions = append(conditions, c)
				case c.Equality:
					possible = possible && c.Aff.Equal(conditions[at].Aff)
				case c.Aff.Constant().Cmp(conditions[at].Aff.Constant()) < 0:
					conditions[at] = c
				}
			}
		}
	}
	return conditions, possible
}
