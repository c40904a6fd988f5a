package bind

import (
	"regexp"
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// strip follows the first operands of instructions of the given kinds, and of phis that have only one.
func strip(v ir.Value, ops ...ir.Op) ir.Value {
	for in, ok := v.(*ir.Instr); ok && (slices.Contains(ops, in.Op) || in.Op == ir.OpPhi && len(in.Args) == 1); in, ok = v.(*ir.Instr) {
		v = in.Args[0]
	}
	return v
}

// pollyName is what the file calls one of the model's arrays, or "" if only an access can tell.
func (b *binder) pollyName(array string) string {
	if name := arrayName(strip(b.region.Arrays[array].Base, ir.OpGEP)); b.file.Scop.Array(name) != nil {
		return name
	}
	return ""
}

// findArrays matches arrays by the names of their bases. Where a base has none, the first access decides.
func (b *binder) findArrays() {
	for _, a := range b.Scop.Arrays {
		if name := b.pollyName(a.Name); name != "" {
			b.arrays[name] = append(b.arrays[name], a.Name)
		}
	}
	for _, s := range b.Scop.Statements {
		sources := b.fileAccesses(s)
		for i, a := range s.Accesses {
			if source, ok := sources[i]; ok && b.pollyName(a.Array()) == "" {
				if theirs := b.file.Scop.Array(source.access().Array()); b.arrays[theirs.Name] == nil && !theirs.Storage.Added() {
					b.arrays[theirs.Name] = []string{a.Array()}
				}
			}
		}
	}
}

func (b *binder) addArray(a jscop.Array) {
	name := a.Name
	for b.Scop.Array(a.Name) != nil {
		a.Name += "_"
	}
	a.Sizes = slices.Clone(a.Sizes)
	for d, size := range a.Sizes {
		var known bool
		if a.Sizes[d].Extent, known = b.expression(size.Extent); !known {
			b.fail(jscop.Part{Array: name, Key: "sizes"}, "nothing shows which value of the program %v stands for", size)
		}
	}
	b.Scop.Arrays, b.arrays[name] = append(b.Scop.Arrays, &a), []string{a.Name}
}

// hasSameCells reports whether two arrays start at one address and have elements of one type.
func (b *binder) hasSameCells(theirs, ours *jscop.Array) bool {
	place := b.region.Arrays[ours.Name]
	base := strip(place.Base)
	return len(place.Offset) == 0 && strip(base, ir.OpGEP) == base && (valueName(base) == "" || b.pollyName(ours.Name) != "") &&
		(theirs.Type == "" || theirs.Type == ours.Type) && place.CellBytes == int64(ours.Type.Bytes())
}

// hasSameShape reports whether subscripts mean the same cells in both arrays. A size that the file leaves out is believed.
func (b *binder) hasSameShape(theirs, ours *jscop.Array) bool {
	return b.hasSameCells(theirs, ours) && slices.EqualFunc(theirs.Sizes[1:], ours.Sizes[1:], func(their, our jscop.Size) bool {
		return their.Opaque == "*" || b.isSameSize(their, our.Extent)
	})
}

// Polly writes sizes such as "(zext i32 (-1 + %h + %r)<nsw> to i64)".
var (
	decoration = regexp.MustCompile(`[sz]ext i\d+ | to i\d+|<n[suw]+>`)
	reference  = regexp.MustCompile(`%[\w.]+`)
)

// isSameSize compares two sizes as expressions of the program's named values, whatever their widths.
func (b *binder) isSameSize(theirs jscop.Size, ours isl.Aff) bool {
	var names []string
	text := reference.ReplaceAllStringFunc(decoration.ReplaceAllString(theirs.String(), ""), func(value string) string {
		name := "v" + escaper.Replace(value[1:])
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return name
	})
	extent, err := isl.Notation{Params: names}.ParseAff(text)
	return err == nil && extent.Equal(ours.Substitute(func(v isl.Var) (isl.Aff, bool) {
		return isl.Param("v" + valueName(strip(b.region.Parameters[v.Name].Value, ir.OpZExt, ir.OpSExt))), v.Kind == isl.KindParam
	}))
}

// A layout says how to compare the cells of one of the file's arrays with those of one of the model's.
type layout struct {
	// theirs and ours map cells to something that is equal where the cells are the same.
	theirs, ours isl.Map
	// convert maps the file's cells to the model's.
	convert isl.Map
}

// layoutOf compares subscripts if the shapes are the same, and else positions if all sizes are numbers.
func (b *binder) layoutOf(from isl.Tuple, ours *jscop.Array) (layout, bool) {
	theirs, to := b.file.Scop.Array(from.Name()), isl.NewTuple(ours.Name, make([]string, len(ours.Sizes))...)
	if from.Len() != len(theirs.Sizes) {
		return layout{}, false
	}
	subscripts := make([]isl.Aff, to.Len())
	for d := range subscripts {
		subscripts[d] = isl.Dim(d)
	}
	if ours.Storage.Added() || b.hasSameShape(theirs, ours) {
		same := isl.MapOf(from, to, subscripts...)
		return layout{same, same.WithIn(to), same}, true
	}
	isVariable := func(size jscop.Size) bool { return size.Opaque != "" || !size.Extent.IsConstant() }
	if !b.hasSameCells(theirs, ours) || slices.ContainsFunc(slices.Concat(theirs.Sizes[1:], ours.Sizes[1:]), isVariable) {
		return layout{}, false
	}
	subscripts[0] = position(theirs)
	for d := to.Len() - 1; d > 0; d-- {
		size := ours.Sizes[d].Extent.Constant()
		subscripts[d], subscripts[0] = subscripts[0].ModInt(size), subscripts[0].FloorDivInt(size)
	}
	line := isl.AnonymousTuple(1)
	return layout{isl.MapOf(from, line, position(theirs)), isl.MapOf(to, line, position(ours)), isl.MapOf(from, to, subscripts...)}, true
}

// position is the distance of a cell from the start of an array whose inner sizes are numbers.
func position(a *jscop.Array) isl.Aff {
	distance := isl.Dim(0)
	for d := 1; d < len(a.Sizes); d++ {
		distance = distance.ScaleInt(a.Sizes[d].Extent.Constant()).Add(isl.Dim(d))
	}
	return distance
}
