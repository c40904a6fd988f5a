package openscop

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

type writer struct {
	bytes.Buffer
	sv     *isl.Solver
	scop   *jscop.Scop
	params []string
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) rows(rows [][]isl.Int) {
	for _, row := range rows {
		for _, n := range row {
			fmt.Fprintf(w, " %4v", n)
		}
		w.line("")
	}
}

// Marshal returns a Scop as OpenScop.
func Marshal(sv *isl.Solver, scop *jscop.Scop) []byte {
	w := &writer{sv: sv, scop: scop, params: scop.Context.Space().Params()}
	w.line("<OpenScop>\n\n# Language\nC\n")
	w.relation("CONTEXT", w.context(), nil)
	if len(w.params) == 0 {
		w.line("# Parameter names are not provided\n0")
	} else {
		w.line("# Parameter names are provided\n1\n<strings>\n%s\n</strings>", strings.Join(w.params, " "))
	}
	w.line("\n# Number of statements\n%d", len(scop.Statements))
	var loops []string
	for _, s := range scop.Statements {
		iterators := s.Iterators(w.params)
		w.line("\n# ======== %s\n# Number of relations\n%d\n", s.Name, 2+len(s.Accesses))
		w.relation("DOMAIN", matrices(sv, s.Domain, 0, w.params), iterators)
		w.relation("SCATTERING", matrices(sv, s.Schedule.Flatten(), len(iterators), w.params), iterators)
		for _, a := range s.Accesses {
			number := isl.MapOf(a.Relation.Space().In(), isl.AnonymousTuple(1), isl.Const(w.number(a)))
			w.relation(accessKinds[a.Kind], matrices(sv, sv.FlatRangeProduct(number, a.Relation).Flatten(), len(iterators), w.params), iterators)
		}
		w.line("# Number of statement extensions\n1\n<body>\n# Number of iterators\n%d", len(iterators))
		w.body(s)
		w.line("</body>")
		loops = append(loops, make([]string, max(0, s.Schedule.OutDims()-len(loops)))...)
		for d, name := range s.Loops {
			if isl.IsIdentifier(name) && !slices.Contains(loops, name) {
				loops[d] = cmp.Or(loops[d], name)
			}
		}
	}
	for d := range loops {
		for name := fmt.Sprint("c", d); loops[d] == ""; name += "_" {
			if !slices.Contains(loops, name) && !slices.Contains(w.params, name) {
				loops[d] = name
			}
		}
	}
	if len(loops) > 0 {
		w.line("\n<scatnames>\n%s\n</scatnames>", strings.Join(loops, " "))
	}
	w.extensions()
	w.line("\n</OpenScop>")
	return w.Bytes()
}

var accessKinds = map[jscop.AccessKind]string{jscop.Read: "READ", jscop.MustWrite: "WRITE", jscop.MayWrite: "MAY_WRITE"}

func (w *writer) context() relation {
	return matrices(w.sv, w.sv.IntersectParams(isl.NewSet(isl.SetSpace(isl.AnonymousTuple(0))), w.scop.Context), 0, w.params)
}

// number returns that of the accessed array, from 1.
func (w *writer) number(a jscop.Access) int64 {
	return 1 + int64(slices.Index(w.scop.Arrays, w.scop.Array(a.Array())))
}

func (w *writer) relation(kind string, r relation, iterators []string) {
	w.line("%s", kind)
	if len(r) > 1 {
		w.line("%d # parts of the union", len(r))
	}
	for _, m := range r {
		w.line("%d %d %d %d %d %d", len(m.rows), 2+m.outputs+m.inputs+m.locals+len(w.params), m.outputs, m.inputs, m.locals, len(w.params))
		var columns []string
		for d := range m.outputs + m.inputs - len(iterators) {
			columns = append(columns, fmt.Sprint("o", d))
		}
		columns = append(columns, iterators...)
		for d := range m.locals {
			columns = append(columns, fmt.Sprint("e", d))
		}
		w.WriteString("# e/i")
		for _, name := range slices.Concat(columns, w.params, []string{"1"}) {
			fmt.Fprintf(w, " %4s", name)
		}
		w.line("")
		w.rows(m.rows)
	}
	w.line("")
}

// body writes the text that another tool gave the statement, or else a call, which lets its name survive such tools.
func (w *writer) body(s *jscop.Statement) {
	iterators := s.Iterators(w.params)
	if len(iterators) > 0 {
		w.line("# Iterators\n%s", strings.Join(iterators, " "))
	}
	var text string
	if json.Unmarshal(s.Extra[sourceKey], &text) != nil || text == "" || strings.ContainsAny(text, "\n#") || strings.Contains(text, "</") {
		text = fmt.Sprintf("%s(%s);", s.Name, strings.Join(iterators, ","))
	}
	w.line("# Body\n%s", text)
}

func (w *writer) extensions() {
	w.line("\n<arrays>\n%d", len(w.scop.Arrays))
	for i, a := range w.scop.Arrays {
		w.line("%d %s", i+1, a.Name)
	}
	w.line("</arrays>\n\n<jscop>\n%s</jscop>", bytes.ReplaceAll(jscop.Marshal(w.scop), []byte("</"), []byte(`<\/`)))
}

// MarshalScopLib returns a Scop as ScopLib. That format has no division, and needs each schedule
// and access to be one affine function; the error lists what is not.
func MarshalScopLib(sv *isl.Solver, scop *jscop.Scop) ([]byte, error) {
	w := &writer{sv: sv, scop: scop, params: scop.Context.Space().Params()}
	var faults []error
	refuse := func(format string, args ...any) {
		faults = append(faults, fmt.Errorf("ScopLib cannot say %s", fmt.Sprintf(format, args...)))
	}
	matrix := func(rows [][]isl.Int, iterators int) {
		w.line("%d %d", len(rows), 2+iterators+len(w.params))
		w.rows(rows)
	}
	hasLocals := func(r relation) bool { return slices.ContainsFunc(r, matrixHasLocals) }
	w.line("SCoP\n\n# Language\nC\n\n# Context")
	context := w.context()
	if len(context) > 1 || hasLocals(context) {
		refuse("the context, which is not one polyhedron: %v", scop.Context)
	}
	matrix(context[0].rows, 0)
	if len(w.params) == 0 {
		w.line("# Parameter names are not provided\n0")
	} else {
		w.line("# Parameter names are provided\n1\n%s", strings.Join(w.params, " "))
	}
	w.line("\n# Number of statements\n%d", len(scop.Statements))
	for _, s := range scop.Statements {
		domain, n := matrices(sv, s.Domain, 0, w.params), s.Domain.Dims()
		if hasLocals(domain) {
			refuse("the domain of %s, which needs a division: %v", s.Name, s.Domain)
		}
		w.line("\n# ======== %s\n# Domain\n%d", s.Name, len(domain))
		for _, m := range domain {
			matrix(m.rows, n)
		}
		times, ok := w.function(s, s.Schedule)
		if !ok {
			refuse("the schedule of %s, which is not one affine function: %v", s.Name, s.Schedule)
		}
		w.line("# Scattering is provided\n1")
		matrix(times, n)
		accesses := map[bool][][]isl.Int{}
		for _, a := range s.Accesses {
			rows, ok := w.function(s, a.Relation)
			if !ok {
				refuse("an access of %s that is not one affine function: %v", s.Name, a.Relation)
			}
			if len(rows) == 0 { // a scalar is cell 0
				rows = [][]isl.Int{make([]isl.Int, 2+n+len(w.params))}
			}
			rows[0][0] = isl.NewInt(w.number(a))
			accesses[a.IsWrite()] = append(accesses[a.IsWrite()], rows...)
		}
		w.line("# Accesses are provided\n1\n# Reads")
		matrix(accesses[false], n)
		w.line("# Writes")
		matrix(accesses[true], n)
		w.line("# The body is provided\n1")
		w.body(s)
	}
	w.extensions()
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return w.Bytes(), nil
}

func matrixHasLocals(m matrix) bool { return m.locals > 0 }

// function returns a row for each output of m, if it is one affine function on all the statement's domain.
func (w *writer) function(s *jscop.Statement, m isl.Map) (rows [][]isl.Int, ok bool) {
	sv := w.sv
	restricted := sv.IntersectDomain(m, s.Domain)
	pieces, _ := jscop.Functions(sv, m, s.Domain)
	if len(pieces) == 0 && sv.IsEmpty(s.Domain) {
		pieces = []isl.Piece{{Outputs: make([]isl.Aff, m.OutDims())}}
	}
	variables := matrix{inputs: m.InDims()}.variables(w.params)
	for _, piece := range pieces {
		whole := sv.IntersectDomain(isl.MapOf(m.Space().In(), m.Space().Out(), piece.Outputs...), s.Domain)
		if slices.ContainsFunc(piece.Outputs, hasFloor) || !sv.IsEqual(whole, restricted) {
			continue
		}
		for _, a := range piece.Outputs {
			rows = append(rows, matrix{}.row(isl.Constraint{Aff: a, Equality: true}, variables))
		}
		return rows, true
	}
	return nil, false
}

func hasFloor(a isl.Aff) bool {
	return a.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindFloor })
}
