package isl

import "slices"

// String returns p in isl's notation.
func (p PwAff) String() string { return formatExpressions(p) }

// FormatMultiUnionPwAff returns the schedule of a band as ParseMultiUnionPwAff and libisl read it.
// Each member must be single-valued, with one output.
func (sv *Solver) FormatMultiUnionPwAff(members []UnionMap) string {
	texts := make([]string, len(members))
	var params []string
	var expressions [][]PwAff
	for _, member := range members {
		var row []PwAff
		for _, m := range member.Maps() {
			row = append(row, sv.pwAffOfGraph(m.relation))
		}
		params, expressions = paramsOfExpressions(params, row), append(expressions, row)
	}
	for i, row := range expressions {
		p := printer{text: []byte("{")}
		p.expressions(params, row)
		texts[i] = p.close()
	}
	var p printer
	p.parameters(params)
	p.write("[")
	p.list(texts)
	p.write("]")
	return string(p.text)
}

func formatExpressions(expressions ...PwAff) string {
	var p printer
	params := paramsOfExpressions(nil, expressions)
	p.open(params)
	p.expressions(params, expressions)
	return p.close()
}

// paramsOfExpressions extends params by those that the expressions have.
func paramsOfExpressions(params []string, expressions []PwAff) []string {
	add := func(names ...string) {
		for _, name := range names {
			if !slices.Contains(params, name) {
				params = append(params, name)
			}
		}
	}
	for _, e := range expressions {
		add(e.space.Params()...)
		for _, piece := range e.pieces {
			add(piece.Domain.Space().Params()...)
			piece.Aff.Mentions(func(v Var) bool {
				if v.Kind == KindParam {
					add(v.Name)
				}
				return false
			})
		}
	}
	return params
}

func (p *printer) expressions(params []string, expressions []PwAff) {
	count := 0
	for _, e := range expressions {
		p.nameDimensions(SetSpace(e.space.Out(), params...))
		pieces := e.pieces
		if len(pieces) == 0 {
			pieces = []AffPiece{{Domain: EmptySet(e.space)}}
		}
		for _, piece := range pieces {
			p.separate(count)
			count++
			if p.head(e.space, p.variable); !e.space.IsParams() {
				p.write(" -> ")
			}
			p.write("[(")
			p.aff(piece.Aff)
			p.write(")]")
			p.restriction(piece.Domain)
		}
	}
}

func (p *printer) restriction(domain Set) {
	var disjuncts []solvedDisjunct
	for _, c := range domain.describe() {
		if c.isUniverse() {
			return
		}
		disjuncts = append(disjuncts, solvedDisjunct{conjunction: c})
	}
	p.write(" : ")
	if p.disjunction(disjuncts); len(disjuncts) == 0 {
		p.write("false")
	}
}
