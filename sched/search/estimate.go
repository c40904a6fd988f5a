package search

// An instance is limited by the slowest of several things: arithmetic, loads and stores, the latency
// of a recurrence, and the traffic into each cache. A cache holds what one iteration of some loop
// touches; then all that the loop touches comes in once for each time that the loop runs.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Round figures for a modern core. They serve to rank schedules, not to foretell times.
const (
	lineBytes      = 64
	portsPerCycle  = 2  // arithmetic operations, and likewise loads
	floatLatency   = 4  // cycles
	loopEntry      = 10 // cycles, for bounds and a mispredicted exit
	divisionWeight = 8  // in plain operations
	callWeight     = 40
	threads        = 4
	maxAutoBits    = 256 // the widest vectors that LLVM makes by itself
)

// fillRate is the bytes per cycle that come into L1, L2 and L3.
var fillRate = [3]float64{32, 16, 8}

// An estimator foretells the cycles that schedules of one SCoP take.
type estimator struct {
	sizes     Sizes
	target    jscop.Target
	instances map[string]float64 // by statement
}

func newEstimator(sv *isl.Solver, scop *jscop.Scop, sizes Sizes) *estimator {
	e := &estimator{sizes, scop.Target.OrGeneric(), map[string]float64{}}
	for _, t := range scop.Statements {
		e.instances[t.Name] = sizes.Instances(sv, t)
	}
	return e
}

func (e *estimator) cycles(sv *isl.Solver, scop *jscop.Scop) (total float64) {
	lowered, err := jscop.LowerPacks(sv, scop)
	if err != nil {
		sv.Fail(err)
	}
	tree, err := ast.Build(sv, lowered, ast.Options{})
	if err != nil {
		sv.Fail(err)
	}
	samples := takeSamples(sv, lowered, tree, e.sizes)
	seen := map[string]float64{}
	for _, s := range samples {
		seen[s.call.Statement.Name] += s.weight
	}
	held := sharedFootprints(samples)
	for _, s := range samples {
		limits := []float64{e.core(s)}
		for i, capacity := range []int{e.target.L1, e.target.L2, e.target.L3} {
			limits = append(limits, held.traffic(s, float64(capacity))/fillRate[i])
		}
		// The limits overlap, though never fully.
		cost := s.weight * (3*slices.Max(limits) + limits[0] + limits[1] + limits[2] + limits[3]) / 4
		// Chance must not favour a schedule, so the weights of a whole statement add up to its true size.
		if t := s.call.Statement; scop.Statement(t.Name) != nil && scop.Statement(t.Name).Domain.PlainEqual(t.Domain) {
			cost *= cmp.Or(e.instances[t.Name]/seen[t.Name], 1)
		}
		if slices.ContainsFunc(s.loops, func(l level) bool { return l.Parallel }) {
			cost /= threads
		}
		total += cost
	}
	return total
}

// core returns the cycles of an instance whose data is all in L1.
func (e *estimator) core(s *sample) float64 {
	operations, vectorizable := arithmetic(s.call.Statement)
	// The kernel is the innermost loop that stays one. Those inside are written out, as a tile in registers.
	kernel := len(s.loops) - 1
	for kernel > 0 && (s.loops[kernel].Unroll == ast.UnrollAll || s.loops[kernel].trips <= 4*int64(s.loops[kernel].Vector)) {
		kernel--
	}
	if kernel < 0 {
		return operations + float64(len(s.refs))
	}
	latency, tile := s.recurrence(kernel, operations), s.instances(kernel+1)
	vector, width := slices.IndexFunc(s.loops, func(l level) bool { return l.Vector > 0 }), 1
	if vector >= 0 {
		width = s.loops[vector].Vector
	} else if latency == 0 && !slices.ContainsFunc(s.refs, func(r reference) bool { return !r.inOrder(kernel) }) {
		vector, width = kernel, max(min(e.target.VectorBits, maxAutoBits)/8/s.widest(), 1)
	}
	lanes := 1.0
	if vector >= 0 && vectorizable {
		trips := float64(s.loops[vector].trips)
		lanes = trips / math.Ceil(trips/float64(width))
	}

	var transfers, registers float64
	for _, r := range s.refs {
		count := 1.0 // of instructions, for each instance
		for l := kernel + 1; l < len(s.loops); l++ {
			if !r.moves(l) {
				count /= float64(s.loops[l].trips)
			}
		}
		if vector >= 0 && r.inOrder(vector) && (r.moves(vector) || vector == kernel) {
			count /= lanes
		}
		if !r.moves(kernel) && r.write && vector == kernel {
			registers += count * tile * lanes
		} else if !r.moves(kernel) && r.write {
			registers += count * tile
		}
		if !r.moves(kernel) && registers < float64(e.target.VectorRegisters) {
			count /= float64(s.loops[kernel].trips)
		}
		if transfers += count; r.write {
			transfers += count
		}
	}
	step := tile
	if vector == kernel {
		step *= lanes
	}
	control := loopEntry/s.instances(kernel) + 0.5/step/float64(max(s.loops[kernel].Unroll, 1))
	return control + max(operations/lanes/portsPerCycle, transfers/portsPerCycle, latency/step)
}

// arithmetic weighs a statement's operations. One from another tool, without a body, has one for each read.
func arithmetic(t *jscop.Statement) (weight float64, vectorizable bool) {
	if t.Body == nil {
		return float64(max(len(t.Accesses)-1, 1)), true
	}
	vectorizable = true
	for _, op := range t.Body {
		switch {
		case op.TouchesMemory() || len(op.Args) == 0:
		case !op.HasVectorForm():
			weight, vectorizable = weight+callWeight, false
		case op.Opcode == "fdiv" || op.Text == "llvm.sqrt" || op.CanTrap():
			weight += divisionWeight
		default:
			weight++
		}
	}
	return weight, vectorizable
}

func (s *sample) widest() int {
	bytes := 1
	for _, r := range s.refs {
		bytes = max(bytes, r.bytes())
	}
	return bytes
}

// bytes is the size of a cell, which is taken for a double if its type is not known.
func (r reference) bytes() int { return max(cmp.Or(r.array.Type.Bits(), 64)/8, 1) }

// instances counts those in one run of a loop.
func (s *sample) instances(loop int) float64 {
	count := 1.0
	for _, l := range s.loops[loop:] {
		count *= float64(l.trips)
	}
	return count
}

// recurrence returns the cycles for which each iteration of a loop waits for the one before.
func (s *sample) recurrence(loop int, operations float64) (cycles float64) {
	for _, write := range s.refs {
		for _, read := range s.refs {
			if !write.write || read.write || read.array != write.array || read.strides == nil || write.strides == nil {
				continue
			}
			next := slices.Clone(read.cell)
			for d := range next {
				next[d] += read.strides[loop][d]
			}
			latency := 1.0
			if !write.array.Type.IsInteger() {
				latency = floatLatency
			}
			switch {
			case !slices.Equal(next, write.cell):
			case write.moves(loop):
				cycles = max(cycles, latency*max(operations/2, 1))
			case s.call.Statement.Reduction == nil:
				cycles = max(cycles, latency)
			}
		}
	}
	return cycles
}

// footprint returns the bytes of each array that the sample's statement touches in one run of a loop.
func (s *sample) footprint(loop int) map[*jscop.Array]float64 {
	bytes, counted := map[*jscop.Array]float64{}, map[string]bool{}
	for _, r := range s.refs {
		// References that move alike, as a stencil's do, share nearly all their cells.
		pattern := fmt.Sprint(r.array.Name, r.strides)
		if counted[pattern] || len(r.cell) == 0 {
			continue
		}
		counted[pattern] = true
		extents, cells, box := slices.Repeat([]float64{1}, len(r.cell)), 1.0, 1.0
		for l := loop; l < len(s.loops) && r.strides != nil; l++ {
			for d, stride := range r.strides[l] {
				extents[d] += math.Abs(float64(stride)) * float64(s.loops[l].trips-1)
			}
			if r.moves(l) {
				cells *= float64(s.loops[l].trips)
			}
		}
		for _, extent := range extents {
			box *= extent
		}
		row := extents[len(extents)-1]
		lines := box / row * math.Ceil(row*float64(r.bytes())/lineBytes)
		bytes[r.array] += min(cells, lines) * lineBytes
	}
	return bytes
}

// footprints has what all the statements in a loop touch together.
type footprints map[*ast.For]*loopFootprint

type loopFootprint struct {
	iteration float64 // bytes
	// own is the part of a statement's traffic that is not shared with the loop's other statements.
	own map[*jscop.Array]float64
}

func sharedFootprints(samples []*sample) footprints {
	type key struct {
		loop  *ast.For
		array *jscop.Array
	}
	var order []key // sums of floats depend on it
	iteration, users := map[key]float64{}, map[key]map[*jscop.Statement]bool{}
	for _, s := range samples {
		for i, l := range s.loops {
			touched := s.footprint(i + 1)
			for _, r := range s.refs {
				k := key{l.For, r.array}
				if users[k] == nil {
					users[k], order = map[*jscop.Statement]bool{}, append(order, k)
				}
				users[k][s.call.Statement], iteration[k] = true, max(iteration[k], touched[r.array])
			}
		}
	}
	all := footprints{}
	for _, k := range order {
		if all[k.loop] == nil {
			all[k.loop] = &loopFootprint{own: map[*jscop.Array]float64{}}
		}
		all[k.loop].iteration += iteration[k]
		all[k.loop].own[k.array] = 1 / float64(len(users[k]))
	}
	return all
}

// traffic returns the bytes that come into a cache for each instance.
func (all footprints) traffic(s *sample, capacity float64) (bytes float64) {
	const usable = 0.8 // sets conflict before a cache is full
	for i, l := range s.loops {
		if shared := all[l.For]; shared != nil && (shared.iteration <= usable*capacity || i == len(s.loops)-1) {
			touched := s.footprint(i)
			for _, r := range s.refs {
				bytes += touched[r.array] * shared.own[r.array]
				delete(touched, r.array)
			}
			return bytes / s.instances(i)
		}
	}
	return 0
}
