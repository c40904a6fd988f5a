package experiment

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

const (
	maxImageBytes = 4 << 30
	lineBytes     = 64
)

// An image describes all the memory that the loops see: the slots, the arrays that they may write,
// and then those that they only read.
type image struct {
	region    *extract.Region
	sizes     Sizes
	arguments []argument
	pointers  map[ir.Value]int64 // where each argument that is a pointer points
	areas     []area

	mutable, size int64 // the loops change nothing from mutable on
}

// An area is the part of an array that the loops may touch.
type area struct {
	name    string
	cell    number
	origin  int64   // where cell [0, ..., 0] is, or would be
	strides []int64 // in bytes
	// first and last are the places of the extreme cells, and step is the distance between neighbours.
	first, last, step int64
	written, boolean  bool
	// pinned are the cells, by their distance from origin, that an argument was loaded from.
	pinned map[int64]ir.Value
}

func layOut(sv *isl.Solver, r *extract.Region, sizes Sizes) (*image, error) {
	im := &image{region: r, sizes: sizes, arguments: argumentsOf(r), pointers: map[ir.Value]int64{}}
	measured := map[string]area{}
	for _, a := range r.Scop.Arrays {
		base := r.Arrays[a.Name].Base
		if base == nil {
			continue
		}
		extent, err := measure(sv, r, a, sizes)
		if err != nil {
			return nil, err
		}
		if isTable(base) && (extent.first < 0 || extent.last >= r.Function.Module.Layout.Size(base.(*ir.Global).Header().Type)) {
			return nil, fmt.Errorf("with %v the loops read past the end of %s", sizes, a.Name)
		}
		measured[a.Name] = extent
	}
	im.size = int64(len(im.arguments) * slotBytes)
	for _, out := range resultsOf(r) {
		cell := numberOf(r.Function.Module.Layout, out.Phi.Typ)
		im.areas = append(im.areas, area{name: out.Scalar, cell: cell, origin: im.size, first: im.size, last: im.size, step: slotBytes, written: true})
		im.size += slotBytes
	}
	for _, written := range []bool{true, false} {
		for _, a := range im.arguments {
			if a.arrays != nil && written == slices.ContainsFunc(a.arrays, func(name string) bool { return measured[name].written }) {
				im.place(a, measured)
			}
		}
		im.mutable = cmp.Or(im.mutable, im.size)
	}
	if im.size > maxImageBytes {
		return nil, errTooLarge(sizes)
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		p := r.Parameters[name]
		if _, isBase := im.pointers[p.Value]; p.From != nil && isBase {
			im.pointers[p.From] = cmp.Or(im.pointers[p.From], im.pointers[p.Value]-sizes[name])
		} else if p.From != nil {
			im.pointers[p.Value] = im.pointers[p.From] + sizes[name]
		}
		if p.From != nil && im.pointers[p.Value]-im.pointers[p.From] != sizes[name] {
			return nil, fmt.Errorf("%s %w", r.Scop.Name, errInseparable)
		}
	}
	return im, nil
}

func errTooLarge(sizes Sizes) error {
	return fmt.Errorf("with %v the arrays take more than %d GiB; give smaller sizes, or use --run", sizes, maxImageBytes>>30)
}

// place makes room for the arrays behind one pointer. The gaps grow, so that arrays start in different cache sets.
func (im *image) place(a argument, measured map[string]area) {
	var low, high int64
	for _, name := range a.arrays {
		extent := measured[name]
		margin := slices.Max(append([]int64{extent.step}, extent.strides...)) // the guard may take rows to be whole
		low, high = min(low, extent.first-margin), max(high, extent.last+margin)
	}
	gap := int64(3 * lineBytes * (1 + len(im.pointers)))
	base := (im.size + gap - low) / lineBytes * lineBytes
	for _, name := range a.arrays {
		extent := measured[name]
		extent.origin, extent.first, extent.last = extent.origin+base, extent.first+base, extent.last+base
		im.areas = append(im.areas, extent)
	}
	im.pointers[a.value(im.region)], im.size = base, base+high+lineBytes
}

// measure finds an array's area from its accesses, as if its base were at 0.
func measure(sv *isl.Solver, r *extract.Region, a *jscop.Array, sizes Sizes) (area, error) {
	place, tooLarge := r.Arrays[a.Name], false
	bounded := func(n isl.Int) int64 {
		tooLarge = tooLarge || n.Abs().Cmp(isl.NewInt(maxImageBytes)) > 0
		value, _ := n.Int64()
		return value
	}
	var address isl.Aff
	for _, product := range place.Offset {
		term := isl.NewInt(1)
		for _, factor := range product {
			term = term.Mul(eval(factor, sizes))
		}
		address = address.Add(isl.ConstInt(term))
	}
	extent := area{
		name: a.Name, cell: numberOf(r.Function.Module.Layout, place.Element), strides: make([]int64, len(a.Sizes)),
		origin: bounded(address.Constant()), first: math.MaxInt64, last: math.MinInt64, pinned: map[int64]ir.Value{},
	}
	extent.step = max(place.CellBytes, 1)
	stride := isl.NewInt(place.CellBytes)
	for d, size := range slices.Backward(a.Sizes) {
		extent.strides[d], address = bounded(stride), address.Add(isl.Dim(d).ScaleInt(stride))
		stride = stride.Mul(eval(size.Extent, sizes))
	}
	for _, s := range r.Scop.Statements {
		for i, access := range s.Accesses {
			if access.Array() != a.Name {
				continue
			}
			cells := limit(sv, sv.FixParams(sv.Apply(s.Domain, access.Relation), sizes.Ints()), sizes)
			if low := sv.Min(cells, address); low.Kind == isl.Finite {
				extent.first = min(extent.first, bounded(low.Value))
				extent.last = max(extent.last, bounded(sv.Max(cells, address).Value))
				extent.written = extent.written || access.IsWrite()
				if v := hoistedLoad(r, s, i); v != nil {
					extent.pinned[bounded(low.Value)-extent.origin] = v
				}
			}
		}
		extent.boolean = extent.boolean || slices.ContainsFunc(s.Body, func(op *jscop.Op) bool {
			return op.Opcode == jscop.OpLoad && s.Accesses[op.Access].Array() == a.Name && r.Origin(op) != nil && r.Origin(op).Attached("range") != nil
		})
	}
	if extent.first > extent.last {
		extent.first, extent.last = 0, -extent.step
	}
	if tooLarge {
		return extent, errTooLarge(sizes)
	}
	return extent, nil
}

// hoistedLoad returns the guard's copy of the load behind an access, or nil.
func hoistedLoad(r *extract.Region, s *jscop.Statement, access int) ir.Value {
	for _, op := range s.Body {
		for _, step := range r.Guard {
			if op.Opcode == jscop.OpLoad && op.Access == access && step.Hoist != nil && slices.Contains(step.Hoist.Originals, r.Origin(op)) {
				return step.Hoist.Instr
			}
		}
	}
	return nil
}

// limit bounds the subscripts that depend on data, allowing for a data value times a size, plus a size.
func limit(sv *isl.Solver, cells isl.Set, sizes Sizes) isl.Set {
	reach := int64(1000)
	for _, size := range sizes {
		reach = max(reach, size)
	}
	if cells.Dims() == 1 {
		reach *= largestInteger + 1
	}
	for d := range cells.Dims() {
		if sv.Min(cells, isl.Dim(d)).Kind == isl.Unbounded {
			cells = cells.Where(isl.Dim(d).GE(isl.Const(0)))
		}
		if sv.Max(cells, isl.Dim(d)).Kind == isl.Unbounded {
			cells = cells.Where(isl.Dim(d).LE(isl.Const(reach)))
		}
	}
	return cells
}

// subscripts returns those of the cell at a place in the image.
func (a area) subscripts(at int64) []int64 {
	subscripts, rest := make([]int64, len(a.strides)), at-a.origin
	for d, stride := range a.strides {
		if stride > 0 {
			subscripts[d], rest = rest/stride, rest%stride
		}
	}
	return subscripts
}

// reorderTolerance is the relative error allowed where the program's own flags permit other rounding.
const reorderTolerance = 1e-3

// difference names the first cell that differs between two results, and counts them. It returns "" if none does.
func (im *image) difference(want, got []byte) string {
	if bytes.Equal(want, got) {
		return ""
	}
	loose, first, count := allowsOtherRounding(im.region.Scop), "", 0
	want, got = slices.Clone(want), slices.Clone(got)
	for _, a := range im.areas {
		scale := a.magnitude(want)
		for at := a.first; at <= a.last && at < im.mutable; at += a.step {
			x, y := want[at:at+a.cell.bytes], got[at:at+a.cell.bytes]
			if bytes.Equal(x, y) {
				continue
			}
			u, v := a.cell.float(x), a.cell.float(y)
			if math.IsNaN(u) && math.IsNaN(v) || loose && a.cell.isFloat() && math.Abs(u-v) <= reorderTolerance*scale {
				copy(y, x)
				continue
			}
			if count++; count == 1 {
				first = fmt.Sprintf("%s is %s, but %s in the original", a.cellName(at), a.cell.format(y), a.cell.format(x))
			}
			copy(y, x)
		}
	}
	switch {
	case count == 1:
		return first
	case count > 1:
		return fmt.Sprintf("%s; %d cells differ", first, count)
	case !bytes.Equal(want, got):
		return "it wrote outside the cells of the original"
	}
	return ""
}

// magnitude returns the mean size of the finite values in an area.
func (a area) magnitude(memory []byte) float64 {
	sum, count := 0.0, 0.0
	for at := a.first; at <= a.last && a.written; at += a.step {
		if v := math.Abs(a.cell.float(memory[at:])); v <= math.MaxFloat64 {
			sum, count = sum+v, count+1
		}
	}
	return sum / max(count, 1)
}

func (a area) cellName(at int64) string {
	if len(a.strides) == 0 {
		return a.name
	}
	return a.name + strings.ReplaceAll(fmt.Sprint(a.subscripts(at)), " ", ", ")
}

func allowsOtherRounding(scop *jscop.Scop) bool {
	return slices.ContainsFunc(scop.Statements, func(s *jscop.Statement) bool {
		return slices.ContainsFunc(s.Body, func(op *jscop.Op) bool {
			return ir.FlagsNamed(op.Flags)&(ir.Reassoc|ir.Contract|ir.AllowReciprocal|ir.ApproxFunc) != 0
		})
	})
}
