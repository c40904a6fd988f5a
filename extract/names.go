package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// A namespace holds the names of a SCoP's parameters, arrays and inputs.
type namespace map[string]bool

// claim returns a new name: the wish, made distinct if need be, or else the prefix and a number.
func (taken namespace) claim(wish, prefix string) string {
	name := wish
	if wish != "" {
		prefix = wish + "_"
	}
	for i := 0; name == "" || taken[name] || !isl.IsIdentifier(name) || isStatementName(name); i++ {
		name = prefix + strconv.Itoa(i)
	}
	taken[name] = true
	return name
}

func isStatementName(name string) bool {
	return len(name) > 1 && name[0] == 'S' && withoutNumber(name) == "S"
}

func withoutNumber(name string) string { return strings.TrimRight(name, "0123456789") }

// stem strips what compilers add to the name of a variable, as in n.addr.0, and makes it an identifier.
func stem(name string) string {
	name, _, _ = strings.Cut(strings.TrimLeft(name, "._"), ".")
	name = strings.Map(func(r rune) rune {
		if r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, name)
	return strings.TrimLeft(name, "0123456789")
}

// temporaries are names that compilers make up.
var temporaries = strings.Fields(`add sub mul div rem shl shr and or xor neg fneg inc dec cmp conv cond call tobool lnot idx
	idxprom arrayidx arraydecay incdec indvars indvar wide smax smin umax umin spec lcssa pre retval ref this tmp load`)

// sourceName returns the name that the programmer gave to a value, as well as the IR tells, or "".
func (d *detector) sourceName(v ir.Value) string {
	const maxSteps = 8
	for range maxSteps {
		var name string
		in, _ := v.(*ir.Instr)
		switch v := v.(type) {
		case *ir.Param:
			name = v.Name
		case *ir.Global:
			name = v.Name[strings.LastIndex(v.Name, ".")+1:]
		case *ir.Expr:
			in = v.Instr()
		case *ir.Instr:
			if name = stem(v.Name); slices.Contains(temporaries, withoutNumber(name)) || strings.HasPrefix(name, "M_") {
				name = ""
			}
			name = d.unnumbered(name)
		}
		if name = stem(name); name == "" {
			name = stem(d.debugNames[v])
		}
		if name != "" || in == nil || in.Op != ir.OpLoad && in.Op != ir.OpGEP && !in.Op.IsCast() {
			return name
		}
		v = in.Args[0]
	}
	return ""
}

// expressionName names a value after itself or else after what it is computed from, as in n_sdiv_parts.
func (d *detector) expressionName(v ir.Value) string {
	in, ok := v.(*ir.Instr)
	if name := d.sourceName(v); name != "" || !ok || in.Op == ir.OpPhi || len(in.Args) < 2 {
		return name
	}
	if length, ok := in.Args[0].(*ir.Instr); ok && in.Flags.Has(ir.Exact) && length.Op == ir.OpSub && pointerBehind(length.Args[1]) != nil {
		return strings.TrimPrefix(d.sourceName(length.Args[1])+"_size", "_")
	}
	operation := cmp.Or(string(in.Pred), in.Intrinsic(), in.Op.String())
	if first := d.sourceName(in.Args[0]); first != "" {
		return strings.TrimSuffix(first+"_"+stem(operation)+"_"+d.sourceName(in.Args[1]), "_")
	}
	return ""
}

// unnumbered strips the number that clang appends to all but the first variable of one name.
func (d *detector) unnumbered(name string) string {
	for end := len(withoutNumber(name)); end < len(name); end++ {
		if end > 0 && d.stems[name[:end]] {
			return name[:end]
		}
	}
	return name
}

// stemsOf returns the names of a function's instructions, without suffixes.
func stemsOf(f *ir.Function) map[string]bool {
	stems := map[string]bool{}
	for in := range f.Instrs() {
		if in.Op == ir.OpPhi || in.Op == ir.OpGEP {
			stems[stem(in.Name)] = true
		}
	}
	return stems
}

// iteratorName names a loop after its counter, or else by its depth.
func (m *modeler) iteratorName(n *nest, outer []string) string {
	wishes := strings.Fields("i j k l u v w x y z")
	if n.counter != nil {
		wishes = slices.Insert(wishes, 0, m.sourceName(n.counter), stem(n.counter.Name))
		// A programmer may count i1, i2 and i3, but higher numbers are clang's.
		if number, _ := strconv.Atoi(strings.TrimPrefix(wishes[0], withoutNumber(wishes[0]))); number > 4 {
			wishes[0] = withoutNumber(wishes[0])
		} else if wishes[0] == "" {
			wishes[1] = ""
		}
	}
	for i := 0; ; i++ {
		name := "i" + strconv.Itoa(i-len(wishes))
		if i < len(wishes) {
			name = wishes[i]
		}
		if name != "" && m.byName[name] == nil && !slices.Contains(outer, name) && isl.IsIdentifier(name) {
			return name
		}
	}
}
