package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/search"
)

// Sizes are the values of a SCoP's parameters.
type Sizes = search.Sizes

func eval(a isl.Aff, sizes Sizes) isl.Int {
	return a.Eval(func(v isl.Var) isl.Int { return isl.NewInt(sizes[v.Name]) })
}

// Sizes that are not given stay within these bounds, so that the original loops take a fraction of a second.
const (
	typicalBytes = 48 << 20
	typicalFlops = 1.2e9
)

func chooseSizes(sv *isl.Solver, r *extract.Region, given Sizes) (Sizes, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch p, known := r.Parameters[name]; {
		case known && p.Value == nil:
			return nil, fmt.Errorf("%s follows from %s; set those instead", name, strings.Join(p.Operands(), ", "))
		case known && within(given[name], p) != given[name]:
			return nil, fmt.Errorf("%s = %d does not fit its type", name, given[name])
		}
	}
	return settle(r, search.NewSizer(sv, r.Scop, given).Largest(search.TypicalInstances, func(sizes Sizes) bool {
		im, err := layOut(sv, r, settle(r, sizes))
		return err == nil && im.size <= typicalBytes && flops(sv, r.Scop, settle(r, sizes)) <= typicalFlops
	})), nil
}

// settle returns sizes that fit their types, and in which each product or quotient is that of its operands.
func settle(r *extract.Region, sizes Sizes) Sizes {
	var value func(name string) int64
	value = func(name string) int64 {
		p, product := r.Parameters[name], int64(1)
		if p.Value != nil {
			return within(sizes[name], p)
		}
		if p.Product == nil {
			operand := func(v isl.Var) isl.Int { return isl.NewInt(value(v.Name)) }
			if divisor := p.Divisor.Eval(operand); divisor.Sign() > 0 {
				product, _ = p.Dividend.Eval(operand).FloorDiv(divisor).Int64()
			}
		}
		for _, factor := range p.Product {
			product *= value(factor)
		}
		return product
	}
	settled := Sizes{}
	for name := range sizes {
		settled[name] = value(name)
	}
	return settled
}

// within returns the nearest value that a parameter can have.
func within(value int64, p extract.Parameter) int64 {
	low, high := int64(-extract.MaxParameter), int64(extract.MaxParameter)
	if bits := p.Value.Type().Bits; p.From == nil && bits <= 32 && p.Unsigned {
		high = 1<<bits - 1
	} else if p.From == nil && bits <= 32 {
		low, high = -1<<(bits-1), 1<<(bits-1)-1
	}
	if p.Unsigned {
		low = 0
	}
	return min(max(value, low), high)
}

// flops counts floating-point operations. A fused multiply-add is two, and any other call one.
func flops(sv *isl.Solver, scop *jscop.Scop, sizes Sizes) (sum float64) {
	for _, s := range scop.Statements {
		count := 0.0
		for _, op := range s.Body {
			switch {
			case !op.Type.IsFloat():
			case op.Opcode == jscop.OpCall && (op.Text == "llvm.fmuladd" || op.Text == "llvm.fma"):
				count += 2
			case slices.Contains([]jscop.Opcode{"fadd", "fsub", "fmul", "fdiv", "frem", jscop.OpCall}, op.Opcode):
				count++
			}
		}
		sum += count * sizes.Instances(sv, s)
	}
	return sum
}
