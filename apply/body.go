package apply

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// A memory does the loads and stores of instances. The condition and the offset may be nil.
type memory interface {
	read(in instance, op *jscop.Op, when, offset ir.Value) ir.Value
	write(in instance, op *jscop.Op, v, when, offset ir.Value)
}

func (e *emitter) origin(op *jscop.Op) *ir.Instr { return e.region.Origin(op.Original()) }

// typeOf is the scalar type of an operation's result, or of the value that it stores.
func (e *emitter) typeOf(op *jscop.Op) *ir.Type {
	origin := e.origin(op)
	t := e.region.Function.Module.ScalarNamed(string(op.Type))
	switch {
	case t != nil:
		return t
	case origin == nil:
		e.fail("%s has the type %q, which is not a number or a pointer", op.Name, op.Type)
	case op.TouchesMemory():
		return origin.AccessType()
	}
	return origin.Typ
}

// execute emits instances of one call in lock step: each operation for all of them in turn.
func (e *emitter) execute(m memory, instances ...instance) {
	values := make([]map[*jscop.Op]ir.Value, len(instances))
	for i := range values {
		values[i] = map[*jscop.Op]ir.Value{}
	}
	for _, op := range instances[0].call.Statement.Body {
		if origin := e.origin(op); origin != nil && origin.Loc != nil {
			e.b().Loc = origin.Loc
		}
		for i, in := range instances {
			v := e.step(m, in, op, values[i])
			if v != nil && v.Type().Scalar().IsPointer() {
				v = e.b().PointerTo(ir.I8, v) // all typed pointers are handled as pointers to bytes
			}
			values[i][op] = v
		}
	}
}

func (e *emitter) step(m memory, in instance, op *jscop.Op, values map[*jscop.Op]ir.Value) ir.Value {
	args := make([]ir.Value, len(op.Args))
	for i, arg := range op.Args {
		args[i] = values[arg]
	}
	when := in.scope.mask
	if op.When != nil && op.CanTrap() {
		when = e.both(when, values[op.When])
	}
	switch op.Opcode {
	case jscop.OpConst:
		return e.constant(op)
	case jscop.OpInput:
		return e.frame.Input(op.Text)
	case jscop.OpIndex:
		v := e.index(in.scope.resolve(op.Index.SubstituteDims(in.call.Args)), in.scope.width)
		return e.b().Convert(v, v.Type().WithScalar(e.typeOf(op)))
	case jscop.OpLoad:
		return m.read(in, op, when, values[op.Offset])
	case jscop.OpStore:
		m.write(in, op, args[0], when, values[op.Offset])
		return nil
	default:
		result := e.compute(op, slices.Clone(args), when, in.scope.width)
		if in.scope.width == 0 {
			return result
		}
		return e.narrower.narrow(op, args, result)
	}
}

func (e *emitter) constant(op *jscop.Op) ir.Value {
	c, ok := ir.Literal(e.typeOf(op), op.Text)
	if !ok {
		e.fail("%s: %q is not a constant of type %s", op.Name, op.Text, op.Type)
	}
	return c
}

func isVector(v ir.Value) bool { return v != nil && v.Type().IsVector() }

// compute emits an operation that is not a load or a store.
func (e *emitter) compute(op *jscop.Op, args []ir.Value, when ir.Value, width int) ir.Value {
	varying := width > 0 && slices.ContainsFunc(args, isVector)
	isCall := op.Opcode == jscop.OpOpaque || op.Opcode == jscop.OpCall && !op.HasVectorForm()
	switch {
	case !varying && !op.CanTrap():
		return e.operation(op, args)
	case !varying:
		return e.only(e.anyLane(when), func() ir.Value { return e.operation(op, args) })
	case op.IsCheckedRoot():
		return e.checkedRoot(op, args[0], when)
	case isCall:
		return e.laneByLane(op, args, when, width)
	}
	for i, arg := range args {
		// A select may keep a scalar condition, and the flag of abs, ctlz or cttz must stay one.
		if keep := op.Opcode == "select" && i == 0 || op.Opcode == jscop.OpCall && i > 0 && op.Args[i].Type == "i1"; !keep {
			args[i] = e.vector(arg, width)
		}
	}
	if op.CanTrap() && when != nil {
		args[1] = e.b().Select(when, args[1], ir.SplatConst(width, ir.Int(e.typeOf(op), 1)))
	}
	return e.operation(op, args)
}

// checkedRoot takes the square roots of a vector. The library is called only to set errno.
func (e *emitter) checkedRoot(op *jscop.Op, x, when ir.Value) ir.Value {
	b := e.b()
	negative := e.anyLane(e.both(when, b.FCmp("olt", 0, x, ir.Zero(x.Type()))))
	minusOne, _ := ir.Literal(e.typeOf(op), "-1.0")
	e.branch(b.Intrinsic("expect", 0, negative, ir.False), func() { e.operation(op, []ir.Value{minusOne}) }, nil)
	return b.Intrinsic("sqrt", ir.FlagsNamed(op.Flags), x)
}

func (e *emitter) laneByLane(op *jscop.Op, args []ir.Value, when ir.Value, width int) ir.Value {
	b := e.b()
	var result ir.Value
	for i := range width {
		scalars := make([]ir.Value, len(args))
		for j, arg := range args {
			scalars[j] = e.laneOf(arg, i)
		}
		v := e.only(e.laneOf(when, i), func() ir.Value { return e.operation(op, scalars) })
		if v == nil || v.Type() == ir.Void {
			continue
		}
		if result == nil {
			result = ir.Poison(ir.VectorOf(width, v.Type()))
		}
		result = b.InsertElement(result, v, i)
	}
	return result
}

// operation emits one instruction, on scalars or on vectors.
func (e *emitter) operation(op *jscop.Op, args []ir.Value) ir.Value {
	b, flags := e.b(), ir.FlagsNamed(op.Flags)
	if op.Opcode == jscop.OpCall && op.HasVectorForm() {
		return b.Intrinsic(strings.TrimPrefix(op.Text, "llvm."), flags, args...)
	}
	if op.Opcode == jscop.OpCall || op.Opcode == jscop.OpOpaque {
		return e.frame.Opaque(op.Original(), args)
	}
	in := &ir.Instr{Op: ir.OpNamed(string(op.Opcode)), Flags: flags, Args: args, Typ: e.typeOf(op)}
	switch in.Op {
	case ir.OpUnknown:
		e.fail("%s: there is no operation %q", op.Name, op.Opcode)
	case ir.OpICmp, ir.OpFCmp:
		in.Pred = ir.Pred(op.Text)
	default:
	}
	if last := args[len(args)-1]; isVector(last) && in.Typ.IsScalar() {
		in.Typ = last.Type().WithScalar(in.Typ)
	}
	return b.Emit(in)
}
