package classic

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/sched/pluto"
)

// Constraints is a scheduling problem in isl's terms, as a .sc file gives it.
type Constraints struct {
	Domain                           isl.UnionSet
	Context                          isl.Set // may have no value
	Validity, Proximity, Coincidence isl.UnionMap
	Options                          pluto.Options
}

var (
	commentLine = regexp.MustCompile(`#.*`)
	optionsLine = regexp.MustCompile(`(?m)^\s*#\s*OPTIONS:(.*)$`)
	keyPattern  = regexp.MustCompile(`^"?(\w+)"?\s*:`)
)

// ParseConstraints reads isl's YAML for schedule constraints, with or without quotes around the
// values. A comment that starts with "OPTIONS:" may give isl's command-line options for the
// scheduler. Conditional validity is taken as validity, which is safe. Errors name the line.
func ParseConstraints(text string) (*Constraints, error) {
	c := &Constraints{Options: pluto.Options{Objective: pluto.Distance, Cluster: true}}
	lineAt := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	for _, match := range optionsLine.FindAllStringSubmatchIndex(text, -1) {
		for option := range strings.FieldsSeq(text[match[2]:match[3]]) {
			if err := c.setOption(option); err != nil {
				return nil, fmt.Errorf("line %d: %w", lineAt(match[2]), err)
			}
		}
	}
	var seen []string
	for _, f := range fields(commentLine.ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat(" ", len(s)) })) {
		err := c.setField(f.key, f.value)
		if syntax, ok := errors.AsType[*isl.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %s: %s", lineAt(f.offset+min(syntax.Offset, len(f.value))), f.key, syntax.Message)
		}
		if slices.Contains(seen, f.key) {
			err = fmt.Errorf("the key %q is given twice", f.key)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", lineAt(f.offset), err)
		}
		seen = append(seen, f.key)
	}
	if !slices.Contains(seen, "domain") {
		return nil, errors.New(`the key "domain" is missing`)
	}
	return c, nil
}

type field struct {
	key, value string
	offset     int // of the value
}

// fields splits a mapping at its keys. A YAML library cannot: the values need not be quoted, and
// are then full of braces and colons. Text before the first key comes back with the key "".
func fields(text string) (list []field) {
	start, end := len(text)-len(strings.TrimLeft(text, " \t\r\n")), len(strings.TrimRight(text, " \t\r\n"))
	if start < end && text[start] == '{' && text[end-1] == '}' {
		start, end = start+1, end-1
	}
	key, from, depth := "", start, 0
	finish := func(to int) {
		value := strings.TrimLeft(text[from:to], " \t\r\n\"")
		if offset := to - len(value); key != "" || value != "" {
			list = append(list, field{key, strings.TrimRight(value, " \t\r\n\","), offset})
		}
	}
	for i := start; i < end; i++ {
		switch c := text[i]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case i == start || text[i-1] == '\n' || depth == 0 && strings.IndexByte(" \t,", text[i-1]) >= 0:
			if match := keyPattern.FindStringSubmatch(text[i:min(end, i+64)]); match != nil && (depth == 0 || slices.Contains(keys, match[1])) {
				finish(i)
				key, from, depth = match[1], i+len(match[0]), 0
				i = from - 1
			}
		}
	}
	finish(max(from, end))
	return list
}

var keys = []string{"domain", "context", "validity", "proximity", "coincidence", "condition", "conditional_validity"}

func (c *Constraints) setField(key, value string) (err error) {
	var relation isl.UnionMap
	switch key {
	case "domain":
		c.Domain, err = isl.ParseUnionSet(value)
	case "context":
		if c.Context, err = isl.ParseSet(value); err == nil && !c.Context.Space().IsParams() {
			err = errors.New("the context must be a set of parameters, as in [n] -> { : n > 0 }")
		}
	case "proximity":
		c.Proximity, err = isl.ParseUnionMap(value)
	case "coincidence":
		c.Coincidence, err = isl.ParseUnionMap(value)
	case "condition":
		_, err = isl.ParseUnionMap(value)
	case "validity", "conditional_validity":
		relation, err = isl.ParseUnionMap(value)
		c.Validity = isl.UnionOfMaps(append(c.Validity.Maps(), relation.Maps()...)...)
	case "":
		err = fmt.Errorf("expected one of the keys %s", strings.Join(keys, ", "))
	default:
		err = fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(keys, ", "))
	}
	return err
}

func (c *Constraints) setOption(option string) (err error) {
	name, value, _ := strings.Cut(strings.TrimPrefix(option, "--"), "=")
	name, off := strings.CutPrefix(name, "no-")
	bound := func() (n int64) {
		if n, err = strconv.ParseInt(value, 10, 32); err != nil {
			err = fmt.Errorf("%s needs a whole number", option)
		}
		return max(n, 0)
	}
	switch o := &c.Options; strings.TrimPrefix(name, "schedule-") {
	case "whole-component":
		if !off && o.Fuse == "" {
			o.Fuse = pluto.Max
		}
	case "serialize-sccs":
		if !off {
			o.Fuse = pluto.Min
		}
	case "outer-coincidence":
		o.OuterCoincidence = !off
	case "maximize-coincidence":
		o.KeepCoincidence = !off
	case "max-coefficient":
		o.MaxCoefficient = bound()
	case "max-constant-term":
		o.MaxConstant = bound()
	case "algorithm":
		if o.Feautrier = value == "feautrier"; !o.Feautrier && value != "isl" {
			err = fmt.Errorf("%s: the algorithms are isl and feautrier", option)
		}
	case "maximize-band-depth", "treat-coalescing", "split-scaled", "separate-components", "carry-self-first", "parametric":
		// These choose among valid schedules in ways that this scheduler has one answer to.
	default:
		err = fmt.Errorf("unknown option %s", option)
	}
	return err
}

// Schedule returns a schedule tree that meets the constraints.
func (c *Constraints) Schedule(sv *isl.Solver) (*schedule.Tree, error) {
	problem := pluto.Problem{Context: c.Context, Domains: c.Domain.Sets()}
	indexOf := func(t isl.Tuple) int {
		return slices.IndexFunc(problem.Domains, func(domain isl.Set) bool { return domain.Space().Out().Equal(t) })
	}
	add := func(relations isl.UnionMap, role pluto.Role) {
		for _, relation := range relations.Maps() {
			relation = untagged(sv, relation, indexOf)
			if source, sink := indexOf(relation.Space().In()), indexOf(relation.Space().Out()); source >= 0 && sink >= 0 {
				relation = sv.IntersectRange(sv.IntersectDomain(relation, problem.Domains[source]), problem.Domains[sink])
				problem.Dependences = append(problem.Dependences, pluto.Edge{Source: source, Sink: sink, Relation: relation, Only: role})
			}
		}
	}
	add(c.Validity, pluto.Validity)
	add(c.Proximity, pluto.Proximity)
	add(c.Coincidence, pluto.Coincidence)
	root, err := pluto.Schedule(sv, problem, c.Options)
	if err != nil {
		return nil, err
	}
	return Bands{Root: root, Domains: problem.Domains}.Tree(sv), nil
}

// untagged turns [S[i] -> tag[]] -> [T[j] -> tag[]] into S[i] -> T[j].
func untagged(sv *isl.Solver, relation isl.Map, indexOf func(isl.Tuple) int) isl.Map {
	for range 2 {
		if instances, tag, nested := relation.Space().Out().Nested(); nested && indexOf(relation.Space().Out()) < 0 {
			relation = sv.ProjectOutRange(relation, instances.Len(), tag.Len()).WithOut(instances)
		}
		relation = relation.Reverse()
	}
	return relation
}

// Tree returns the bands as a schedule tree.
func (b Bands) Tree(sv *isl.Solver) *schedule.Tree {
	return &schedule.Tree{Domain: isl.UnionOfSets(b.Domains...), Child: b.node(sv, b.Root)}
}

func (b Bands) node(sv *isl.Solver, n *pluto.Node) (node schedule.Node) {
	// Only the pieces of a split statement need to say where they hold.
	instances := func(part int) isl.Set {
		if b.Origins != nil && (part > 0 && b.Origins[part-1] == b.Origins[part] || part+1 < len(b.Origins) && b.Origins[part+1] == b.Origins[part]) {
			return b.Domains[part]
		}
		return isl.NewSet(b.Domains[part].Space())
	}
	if len(n.Children) == 1 {
		node = b.node(sv, n.Children[0])
	} else if len(n.Children) > 1 {
		sequence := &schedule.Sequence{}
		for _, child := range n.Children {
			var sets []isl.Set
			for _, part := range child.Statements {
				sets = append(sets, instances(part))
			}
			sequence.Children = append(sequence.Children, &schedule.Filter{Instances: isl.UnionOfSets(sets...), Child: b.node(sv, child)})
		}
		node = sequence
	}
	if len(n.Rows) == 0 {
		return node
	}
	band := &schedule.Band{Permutable: true, Child: node}
	for r, row := range n.Rows {
		var values []isl.Map
		for k, part := range n.Statements {
			values = append(values, sv.IntersectDomain(isl.MapOf(b.Domains[part].Space().Out(), isl.AnonymousTuple(1), row[k]), instances(part)))
		}
		band.Members = append(band.Members, schedule.Member{Value: isl.UnionOfMaps(values...), Coincident: n.Parallel[r]})
	}
	return band
}
