package frame

import (
	"slices"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

const (
	// BufferAlign is the alignment in bytes of an array that an edit added: a cache line.
	BufferAlign = 64
	// maxStackBytes is how much of the stack a region's buffers may take. More goes to the heap.
	maxStackBytes = 32 << 10
	// maxScopes bounds the arrays that get alias scopes, each of which lists all the others.
	maxScopes = 64
)

type array struct {
	*jscop.Array
	place   extract.Array
	element *ir.Type

	base    ir.Value
	strides []number
	slot    *ir.Instr // its alloca, if it is on the stack
	// In the heap block an array has one copy of so many bytes, or one for each thread.
	bytes  ir.Value
	copies *ir.Instr

	footprint *footprint
	span      span
	scopes    []ir.Attachment
}

// heap is the one allocation that holds a region's buffers.
type heap struct {
	block ir.Value
	// threads is 1 until a parallel loop makes it ask the runtime.
	threads *ir.Instr
}

// describeArrays takes the program's arrays from the region, whatever a file says of them.
func (f *Frame) describeArrays(lowered *jscop.Scop) error {
	for _, own := range f.region.Scop.Arrays {
		if place, ok := f.region.Arrays[own.Name]; ok {
			f.arrays[own.Name] = &array{Array: own, place: place, element: place.Element}
		}
	}
	for _, added := range lowered.Arrays {
		if f.arrays[added.Name] != nil || added.Storage == jscop.Effect {
			continue
		}
		element, err := f.fn.Module.ParseType(string(added.Type))
		if err != nil || !element.Sized() {
			return refuse("array %s cannot hold values of type %s", added.Name, added.Type)
		}
		for d, size := range added.Sizes {
			unknown := func(v isl.Var) bool {
				_, isParam := f.region.Parameters[v.Name]
				return v.Kind != isl.KindFloor && (v.Kind != isl.KindParam || !isParam)
			}
			if size.Opaque != "" || size.Extent.Mentions(unknown) {
				return refuse("dimension %d of array %s needs a size in terms of the parameters", d, added.Name)
			}
		}
		f.arrays[added.Name] = &array{Array: added, element: element, place: extract.Array{CellBytes: f.fn.Module.Layout.Size(element)}}
	}
	return nil
}

// Base returns the address of an array's cell [0, ..., 0].
func (f *Frame) Base(name string) ir.Value {
	a := f.arrays[name]
	if f.worker != nil {
		return f.worker.base(a)
	}
	return a.base
}

// Stride returns the distance in bytes, as an i64, between neighbours along a dimension.
func (f *Frame) Stride(name string, dim int) ir.Value { return f.arrays[name].strides[dim].value }

// Element returns the type of an array's cells.
func (f *Frame) Element(name string) *ir.Type { return f.arrays[name].element }

// AliasMetadata returns new attachments that tell an access to the array from those to all others.
func (f *Frame) AliasMetadata(name string) []ir.Attachment {
	return slices.Clone(f.arrays[name].scopes)
}

// locate computes the base and strides of one of the program's arrays.
func (f *Frame) locate(a *array) {
	if a.base == nil {
		a.base = ir.Named(a.Name, f.b.Offset(0, f.outside(a.place.Base), f.polynomial(a.place.Offset).value))
		f.measure(a, 1)
	}
}

// measure computes the strides, and returns the bytes that the dimensions from first on take.
func (f *Frame) measure(a *array, first int) number {
	a.strides = make([]number, len(a.Sizes))
	bytes := constant(a.place.CellBytes)
	for d, size := range slices.Backward(a.Sizes) {
		if a.strides[d] = bytes; d < first {
			break
		}
		ir.Named(a.Name+".stride", bytes.value)
		extent := f.affine(size.Extent)
		if a.Storage != jscop.Memory && extent.low.Sign() < 0 { // it is unused, then
			extent = f.extreme(ir.SGT, extent, constant(0))
		}
		bytes = f.mul(bytes, extent)
	}
	return bytes
}

// allocate gives room to the scalars and the added arrays, and ends the guard.
func (f *Frame) allocate(lowered *jscop.Scop) error {
	var onHeap []*array
	var sizes []number
	stack := int64(0)
	for _, described := range lowered.Arrays {
		a := f.arrays[described.Name]
		if a == nil || a.base != nil {
			continue
		}
		size := f.measure(a, 0)
		bytes, fixed := ir.IntValue(size.value)
		switch {
		case len(a.Sizes) == 0:
			a.slot = f.b.Alloca(a.element, 0, a.Name)
		case a.Storage != jscop.Heap && fixed && bytes <= maxStackBytes-stack:
			a.slot, stack = f.b.Alloca(ir.ArrayOf(bytes, ir.I8), BufferAlign, a.Name), stack+bytes
		default:
			onHeap, sizes = append(onHeap, a), append(sizes, size)
			continue
		}
		a.base = a.slot
	}
	parallel := slices.ContainsFunc(lowered.Marks, func(m jscop.Mark) bool { return m.Kind == jscop.Parallel })
	if len(onHeap) > 0 && !f.hosted("malloc", "free") {
		return refuse("array %s needs malloc, which this function may not call (-ffreestanding or -fno-builtin)", onHeap[0].Name)
	}
	f.branch()
	if len(onHeap) > 0 || parallel {
		f.keepingErrno(func() {
			f.heap.threads = placeholder(f.b, ir.Int(ir.I32, 1))
			if len(onHeap) > 0 {
				f.allocateHeap(onHeap, sizes)
			}
		})
		f.branch()
	}
	return nil
}

// placeholder returns an instruction that equals v, and whose operand may be replaced later.
func placeholder(b *ir.Builder, v ir.Value) *ir.Instr {
	return b.Insert(&ir.Instr{Op: ir.OpFreeze, Typ: v.Type(), Args: []ir.Value{v}})
}

func (f *Frame) allocateHeap(arrays []*array, sizes []number) {
	b, m := f.b, f.fn.Module
	sizeType := ir.IntType(m.Layout.Bits(m.BytePointer()))
	offsets, total := make([]number, len(arrays)), constant(0)
	for i, a := range arrays {
		padded := f.add(sizes[i], constant(BufferAlign-1))
		padded = hull(b.And(padded.value, i64(-BufferAlign)), sizes[i].low, padded.high)
		a.bytes, a.copies = padded.value, placeholder(b, ir.Int(ir.I32, 1))
		offsets[i], total = total, f.add(total, f.mul(padded, f.widen(a.copies, true)))
	}
	total = f.add(total, constant(BufferAlign))
	f.require(f.atMost(total, isl.NewInt(1<<(sizeType.Bits-1)-1)), "the buffers fit in memory")
	// Nothing is allocated if a size has overflowed, so the fallback has nothing to free.
	var valid ir.Value = ir.True
	for _, c := range f.guard.pending {
		valid = b.And(valid, c.holds)
	}
	skipped := b.Block
	var block *ir.Instr
	f.onlyIf(valid, "jscop.allocate", func() { block = b.CallNamed("malloc", m.BytePointer(), b.Convert(total.value, sizeType)) })
	phi := b.Phi(block.Typ, "jscop.buffers")
	phi.AddIncoming(ir.Zero(block.Typ), skipped)
	phi.AddIncoming(block, block.Block)
	f.heap.block = phi
	f.require(b.ICmp(ir.NE, phi, ir.Zero(phi.Typ)), "the buffers can be allocated")
	padding := b.And(b.Sub(0, i64(0), b.Convert(phi, ir.I64)), i64(BufferAlign-1))
	for i, a := range arrays {
		a.base = ir.Named(a.Name, b.Offset(0, phi, b.Add(0, padding, offsets[i].value)))
	}
}

func (f *Frame) release() {
	if f.heap.block != nil {
		f.keepingErrno(func() { f.b.CallNamed("free", ir.Void, f.heap.block) })
	}
}

// declareScopes tells LLVM what the guard has shown, for this one run of the new code.
func (f *Frame) declareScopes(lowered *jscop.Scop) {
	var arrays []*array
	var scopes []ir.Metadata
	domain := ir.SelfNode(ir.MetaString(f.region.Scop.Name))
	for _, described := range lowered.Arrays {
		if a := f.arrays[described.Name]; a != nil && (a.Storage == jscop.Memory || len(a.Sizes) > 0) && len(arrays) < maxScopes {
			arrays, scopes = append(arrays, a), append(scopes, ir.SelfNode(domain, ir.MetaString(a.Name)))
		}
	}
	if len(arrays) < 2 {
		return
	}
	for i, a := range arrays {
		f.b.DeclareScope(scopes[i].(*ir.Node))
		a.scopes = []ir.Attachment{
			{Kind: "alias.scope", Node: ir.Tuple(scopes[i])},
			{Kind: "noalias", Node: ir.Tuple(slices.Concat(scopes[:i], scopes[i+1:])...)},
		}
	}
}
