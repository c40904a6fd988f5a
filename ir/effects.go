package ir

import (
	"slices"
	"strings"
)

// Access says whether memory may be read or written.
type Access uint8

// The kinds of access.
const (
	NoAccess Access = iota
	Read
	Write
	ReadWrite
)

// Effects says what a call may do to each kind of memory.
type Effects struct {
	Args         Access // what its pointer arguments point into
	Errno        Access
	Inaccessible Access // what no code in the module can name
	Other        Access
}

// Any returns the union over all kinds of memory.
func (e Effects) Any() Access { return e.Args | e.Errno | e.Inaccessible | e.Other }

func (e Effects) meet(o Effects) Effects {
	return Effects{e.Args & o.Args, e.Errno & o.Errno, e.Inaccessible & o.Inaccessible, e.Other & o.Other}
}

func everywhere(a Access) Effects { return Effects{a, a, a, a} }

var accessNames = map[string]Access{"none": NoAccess, "read": Read, "write": Write, "readwrite": ReadWrite}

// Effects reads a function's attributes, in the old spelling (readonly argmemonly) or the new.
func (a Attrs) Effects() Effects {
	e := everywhere(ReadWrite)
	for _, attr := range a {
		switch attr {
		case "readnone":
			e = Effects{}
		case "readonly":
			e = e.meet(everywhere(Read))
		case "writeonly":
			e = e.meet(everywhere(Write))
		case "argmemonly":
			e = e.meet(Effects{Args: ReadWrite})
		case "inaccessiblememonly":
			e = e.meet(Effects{Inaccessible: ReadWrite})
		case "inaccessiblemem_or_argmemonly":
			e = e.meet(Effects{Args: ReadWrite, Inaccessible: ReadWrite})
		default:
			if list, ok := strings.CutPrefix(attr, "memory("); ok {
				e = e.meet(parseMemory(strings.TrimSuffix(list, ")")))
			}
		}
	}
	return e
}

func parseMemory(list string) Effects {
	var e Effects
	for item := range strings.SplitSeq(list, ",") {
		place, name, placed := strings.Cut(item, ":")
		if !placed {
			name = place
		}
		access, known := accessNames[strings.TrimSpace(name)]
		switch place = strings.TrimSpace(place); {
		case !known:
			return everywhere(ReadWrite)
		case !placed:
			e = everywhere(access)
		case place == "argmem":
			e.Args = access
		case place == "errnomem":
			e.Errno = access
		case place == "inaccessiblemem":
			e.Inaccessible = access
		case strings.HasPrefix(place, "target_mem"):
			e.Inaccessible |= access
		default:
			e.Other |= access
		}
	}
	return e
}

// HasAttr reports whether a call, or the function that it names, has one of the attributes.
func (in *Instr) HasAttr(names ...string) bool {
	g := in.Callee()
	return in.Call.Attrs.Has(names...) || g != nil && g.Header().Attrs.Has(names...)
}

// ArgAttrs returns the attributes of a call's argument i, together with those of the parameter.
func (in *Instr) ArgAttrs(i int) Attrs {
	var attrs Attrs
	if i < len(in.Call.ParamAttrs) {
		attrs = in.Call.ParamAttrs[i]
	}
	if g := in.Callee(); g != nil && i < len(g.Header().Params) {
		return slices.Concat(attrs, g.Header().Params[i].Attrs)
	}
	return attrs
}

// Effects returns what the instruction may do to memory. A load or store counts under Args.
func (in *Instr) Effects() Effects {
	switch {
	case in.Flags.Has(Volatile) || in.text != nil:
		return everywhere(ReadWrite)
	case in.Op == OpLoad:
		return Effects{Args: Read}
	case in.Op == OpStore:
		return Effects{Args: Write}
	case in.Call == nil || isArithmetic(in.Intrinsic()):
		return Effects{}
	case len(in.Call.Bundles) > 0 && in.Intrinsic() != "assume":
		return everywhere(ReadWrite)
	}
	e := in.Call.Attrs.Effects()
	if g := in.Callee(); g != nil {
		e = e.meet(g.Header().Attrs.Effects())
	}
	return e
}

// IsPure reports whether the instruction only computes a value from its operands, so that it may
// be deleted if unused and merged with its equal. It may still trap: see [Instr.IsSpeculatable].
// Phis and allocas are not pure.
func (in *Instr) IsPure() bool {
	if in.Op != OpCall {
		return OpAdd <= in.Op && in.Op <= OpInsertValue
	}
	return isArithmetic(in.Intrinsic()) ||
		in.Callee() != nil && in.Typ != Void && in.Effects().Any() == NoAccess && in.HasAttr("nounwind") &&
			in.HasAttr("willreturn") && !in.HasAttr("convergent", "strictfp") && in.Call.Tail != "musttail"
}

// IsSpeculatable reports whether the instruction is pure and safe to run whatever its operands are.
func (in *Instr) IsSpeculatable() bool {
	switch {
	case in.Op.IsDivision():
		n, ok := IntValue(in.Args[1])
		return ok && n != 0 && (n != -1 || in.Op == OpUDiv || in.Op == OpURem)
	case in.Op == OpCall:
		return isArithmetic(in.Intrinsic()) || in.IsPure() && in.HasAttr("speculatable")
	}
	return in.IsPure()
}
