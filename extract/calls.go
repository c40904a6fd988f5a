package extract

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

// errnoSet holds the values that a call may store in errno. Calls commute as long as they can all
// store only the same one.
type errnoSet uint8

const (
	domainError errnoSet = 1 << iota
	rangeError
)

// libm lists the functions of the C library that compute a number from numbers and touch no
// memory but errno.
var libm = func() map[string]errnoSet {
	table := map[string]errnoSet{}
	for errors, names := range map[errnoSet]string{
		domainError:              "sqrt sin cos tan asin acos acosh fmod remainder",
		rangeError:               "exp exp2 exp10 expm1 sinh cosh tanh asinh atan atan2 cbrt hypot erf erfc fdim ldexp scalbn",
		domainError | rangeError: "log log2 log10 log1p pow atanh tgamma",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name], table[name+"f"], table[name+"l"] = errors, errors, errors
		}
	}
	return table
}()

// errnoOf returns what an instruction may store in errno, if it is a call that does nothing else.
func errnoOf(in *ir.Instr) errnoSet {
	if in.Op != ir.OpCall || !in.Typ.IsFloat() || in.Callee() == nil || in.IsPure() {
		return 0
	}
	if in.Callee().Kind != ir.Declaration || in.HasAttr("nobuiltin", "strictfp") || len(in.Call.Bundles) > 0 ||
		slices.ContainsFunc(in.CallArgs(), isPointer) {
		return 0
	}
	return libm[in.Callee().Name]
}

// isBulk reports whether an instruction is a memset, memcpy or memmove that is not volatile.
func isBulk(in *ir.Instr) bool {
	if in.Op != ir.OpCall {
		return false
	}
	switch in.Intrinsic() {
	case "memset", "memcpy", "memmove":
		return in.Args[3] == ir.False
	}
	return false
}

// isHint reports whether an instruction only informs the compiler or the cache, so that new code can do without it.
func isHint(in *ir.Instr) bool {
	if in.Op != ir.OpCall {
		return false
	}
	switch in.Intrinsic() {
	case "assume", "lifetime.start", "lifetime.end", "experimental.noalias.scope.decl", "prefetch", "donothing":
		return true
	}
	return false
}

func (d *detector) isDebugCall(in *ir.Instr) bool {
	return in != nil && in.Op == ir.OpCall && in.Callee() != nil && len(in.Call.Bundles) == 0 &&
		slices.Contains(d.options.DebugFunctions, in.Callee().Name)
}
